"""The sections on one game's activity, stakes and wins."""

from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta

from service.basics import formatting
from service.basics.formatting import NOTHING, money, number, percent
from service.games.house.definition import SEATS
from service.reports.charts import bar_chart
from service.reports.document import Block, ReportTable, Text
from service.reports.figures.by_game import GameFigures, NameAtVenue
from service.reports.figures.days import BREAK_MS
from service.reports.figures.report import ReportFigures
from service.reports.figures.totals import Totals

Group = list[tuple[str, Totals]]

_MOST_BARS = 100


def groups_of(report: ReportFigures, figures: GameFigures) -> dict[str, Group]:
    def named(groups: dict[NameAtVenue, Totals]) -> Group:
        return [(report.name(each), groups[each]) for each in sorted(groups, key=formatting.natural_order)]

    return {"Table": named(figures.by_table), "Dealer": named(figures.by_dealer)}


def group_table(
    figures: GameFigures, title: str, header: Sequence[str], group: Group, cells: Callable[[Totals], Sequence[str]]
) -> ReportTable:
    total = ("All", *cells(figures.total)) if len(group) > 1 else ()
    return ReportTable(title, header, [(name, *cells(totals)) for name, totals in group], total=total)


def _daily(figures: GameFigures, title: str, value: Callable[[Totals], float]) -> Iterator[Block]:
    """A bar for each gaming day, or for each run of days where there are too many."""
    by_day = {day: totals for day, totals in figures.by_day.items() if day}
    if len(by_day) > 1:
        first, last = min(by_day), max(by_day)
        stride = (last - first).days // _MOST_BARS + 1
        sums = [0.0] * ((last - first).days // stride + 1)
        for day, totals in by_day.items():
            sums[(day - first).days // stride] += value(totals)
        starts = (first + timedelta(days=place * stride) for place in range(len(sums)))
        names = [f"{day.day} {day:%b}" if stride == 1 else formatting.day(day) for day in starts]
        period = "gaming day" if stride == 1 else f"{stride} gaming days"
        yield bar_chart(f"{title}, each {period}", list(zip(names, sums, strict=True)))


def activity(report: ReportFigures, figures: GameFigures) -> Iterator[Block]:
    def cells(totals: Totals) -> Sequence[str]:
        pace = number(totals.rounds_an_hour, 1), number(totals.hands_a_round, 2)
        return number(totals.rounds), number(totals.hands), *pace, percent(totals.take_up, 1)

    yield from _daily(figures, "Rounds", lambda totals: totals.rounds)
    for kind, group in groups_of(report, figures).items():
        header = (kind, "Rounds", "Hands", "Pace", "Occupancy", "Take-up")
        yield group_table(figures, f"Activity by {kind.lower()}", header, group, cells)
    yield Text(
        "Pace is rounds an hour at one table while it is in play: a gap of more than "
        f"{formatting.duration(BREAK_MS)} is a break. "
        f"Occupancy is the number of seats played in a round, out of {SEATS}. "
        "Take-up is the share of hands with a side wager."
    )


def _staked(figures: GameFigures, totals: Totals) -> dict[str, int]:
    """By wager. A bonus has no stake of its own."""
    game, (main, *sides) = figures.game, totals.edges
    staked = {wager.name: main.staked for wager in game.placed} | {game.bet.name: totals.bets}
    return staked | {wager.name: tally.staked for wager, tally in zip(game.side_wagers, sides, strict=True)}


def _money_table(figures: GameFigures, kind: str, group: Group) -> ReportTable:
    game, capped = figures.game, bool(figures.total.withheld)
    wagers = [each for each in game.payouts if each.stake == each.name]

    def cells(totals: Totals) -> Sequence[str]:
        staked, won = _staked(figures, totals), [*totals.wins, *[totals.withheld] * capped, totals.house_win]
        return number(totals.rounds), *(money(staked[each.name]) for each in wagers), *map(money, won)

    header = [kind, "Rounds", *(f"{each.called} staked" for each in wagers)]
    header += [each.called + " win" * (each in wagers) for each in game.payouts] + ["Cap"] * capped + ["House win"]
    return group_table(figures, f"Stakes and wins by {kind.lower()}", header, group, cells)


def stakes(report: ReportFigures, figures: GameFigures) -> Iterator[Block]:
    total, currency = figures.total, report.history.currency
    staked = {name: money(amount) for name, amount in _staked(figures, total).items()}
    rows = [
        (payout.title, staked.get(payout.name, NOTHING), money(win))
        for payout, win in zip(figures.game.payouts, total.wins, strict=True)
    ]
    yield ReportTable(
        "Stakes and wins by bet",
        ("Bet", "Staked", "House win"),
        rows + [("Kept back by the table's cap", NOTHING, money(total.withheld))] * bool(total.withheld),
        total=("All", money(total.staked), money(total.house_win)),
        note="Wins are the house's: a negative one went to players. Folds count; void rounds and dead hands do not.",
    )
    yield from _daily(figures, f"House win{currency and f' in {currency}'}", lambda totals: totals.house_win / 100)
    for kind, group in groups_of(report, figures).items():
        yield _money_table(figures, kind, group)


def daily_figures(_report: ReportFigures, figures: GameFigures) -> Iterator[Block]:
    by_day = figures.by_day
    days = [*sorted(filter(None, by_day)), *([None] * (None in by_day))]
    yield _money_table(figures, "Gaming day", [(formatting.day(day).replace(" ", "\xa0"), by_day[day]) for day in days])

"""The sections on one game's activity, stakes and wins. They need only its lines."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta

from service.basics import formatting
from service.basics.formatting import NOTHING, number, percent
from service.games.banked import CAP
from service.reports.charts import bar_chart
from service.reports.document import Block, ReportTable, Text
from service.reports.figures.by_game import GameFigures, NameAtVenue
from service.reports.figures.days import BREAK_MS
from service.reports.figures.report import ReportFigures
from service.reports.figures.totals import Totals
from service.reports.links import JournalLink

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
    """Draws a bar for each gaming day, or for each run of days where there are too many."""
    by_day = {day: totals for day, totals in figures.by_day.items() if day}
    if len(by_day) > 1:
        first = min(by_day)
        last = max(by_day)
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
        f"Occupancy is the number of seats played in a round, out of {figures.game.seats}. "
        "Take-up is the share of hands with a side wager."
    )


def link_to(report: ReportFigures, figures: GameFigures) -> JournalLink:
    return report.link_to_play(figures.table_hours)


def _money_table(
    figures: GameFigures, kind: str, rows: Sequence[tuple[str, Totals, JournalLink]], whole: JournalLink
) -> ReportTable:
    wagers = figures.game.wagers
    staked_columns = {wager.name: f"{wager.short_title} staked" for wager in wagers if wager.kind != "bonus"}
    win_columns = {
        wager.name: wager.short_title if wager.kind == "bonus" else f"{wager.short_title} win" for wager in wagers
    }
    if figures.total.withheld:
        win_columns[CAP] = "Cap"

    def cells(name: str, totals: Totals, link: JournalLink) -> Sequence[str]:
        staked = [_staked_on(wager, totals, link) for wager in staked_columns]
        won = [_won_on(wager, totals, link) for wager in win_columns]
        return name, number(totals.rounds), *staked, *won, link.total(totals.house_win, total="house_win")

    header = [kind, "Rounds", *staked_columns.values(), *win_columns.values(), "House win"]
    total = cells("All", figures.total, whole) if len(rows) > 1 else ()
    return ReportTable(f"Stakes and wins by {kind.lower()}", header, [cells(*row) for row in rows], total=total)


def _staked_on(wager: str, totals: Totals, link: JournalLink) -> str:
    return link.total(totals.stakes.get(wager, 0), wager=(wager,), total="staked")


def _won_on(wager: str, totals: Totals, link: JournalLink) -> str:
    return link.total(totals.wins.get(wager, 0), wager=(wager,), total="house_win")


def stakes(report: ReportFigures, figures: GameFigures) -> Iterator[Block]:
    total = figures.total
    link = link_to(report, figures)
    rows = []
    for wager in figures.game.wagers:
        staked = NOTHING if wager.kind == "bonus" else _staked_on(wager.name, total, link)
        rows.append((wager.title, staked, _won_on(wager.name, total, link)))
    if total.withheld:
        rows.append(("Kept back by the table's cap", NOTHING, _won_on(CAP, total, link)))
    yield ReportTable(
        "Stakes and wins by bet",
        ("Bet", "Staked", "House win"),
        rows,
        total=("All", link.total(total.staked, total="staked"), link.total(total.house_win, total="house_win")),
        note="Wins are the house's: a negative one went to players. Folds count; void rounds and dead hands do not.",
    )
    currency = report.history.currency
    title = f"House win in {currency}" if currency else "House win"
    yield from _daily(figures, title, lambda totals: totals.house_win / 100)

    by_table = []
    for venue, table in sorted(figures.by_table, key=formatting.natural_order):
        by_table.append((report.name((venue, table)), figures.by_table[venue, table], link.narrowed(tables=(table,))))
    yield _money_table(figures, "Table", by_table, link)

    by_dealer = []
    for venue, dealer in sorted(figures.by_dealer, key=formatting.natural_order):
        own = link.narrowed(dealer=dealer) if dealer else JournalLink()  # no filter takes the rounds that name nobody
        by_dealer.append((report.name((venue, dealer)), figures.by_dealer[venue, dealer], own))
    yield _money_table(figures, "Dealer", by_dealer, link)


def daily_figures(report: ReportFigures, figures: GameFigures) -> Iterator[Block]:
    link = link_to(report, figures)
    rows = [
        (formatting.day(day).replace(" ", "\xa0"), figures.by_day[day], link.narrowed(first_day=day, last_day=day))
        for day in sorted(figures.by_day, key=lambda day: day or date.max)
    ]
    yield _money_table(figures, "Gaming day", rows, link)

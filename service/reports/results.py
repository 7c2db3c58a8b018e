"""The sections on play and money: activity, stakes and wins, edges, where the win came from, and the cards."""

from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta

from service.basics import formatting
from service.basics.formatting import money, money_range, number, percent, span
from service.games.three_card_draw.settlement import Decision
from service.odds.intervals import EdgeTally
from service.reports.charts import bar_chart, interval_chart, running_chart
from service.reports.document import Block, Table, Text
from service.reports.figures import BREAK_MS, Named
from service.reports.findings import wagers
from service.reports.frequencies import CONFIDENCE, HandCounts
from service.reports.play import Cost, in_money
from service.reports.survey import Survey
from service.reports.totals import Totals

Group = list[tuple[str, Totals]]

_MOST_BARS, _MOST_INTERVALS = 100, 30
_DEPARTURES: dict[tuple[Decision, Decision], str] = {
    ("fold", "draw"): "Folded instead of drawing",
    ("fold", "stand"): "Folded instead of standing",
    ("stand", "draw"): "Stood instead of drawing",
    ("stand", "fold"): "Stood instead of folding",
    ("draw", "stand"): "Drew instead of standing",
    ("draw", "fold"): "Drew instead of folding",
    ("draw", "draw"): "Discarded the wrong card",
}
_VERDICTS = {"within": "within", "above": "ABOVE", "below": "BELOW", "unknown": "cannot tell"}


def _named(survey: Survey, groups: dict[Named, Totals]) -> Group:
    return [(survey.name(named), groups[named]) for named in sorted(groups, key=formatting.natural_order)]


def _groups(survey: Survey) -> dict[str, Group]:
    return {"Table": _named(survey, survey.figures.by_table), "Dealer": _named(survey, survey.figures.by_dealer)}


def _table(
    survey: Survey, title: str, header: Sequence[str], group: Group, cells: Callable[[Totals], Sequence[str]]
) -> Table:
    total = ("All", *cells(survey.figures.total)) if len(group) > 1 else ()
    return Table(title, header, [(name, *cells(totals)) for name, totals in group], total=total)


def _daily(survey: Survey, title: str, value: Callable[[Totals], float]) -> Iterator[Block]:
    """A bar for each gaming day, or for each run of days where there are too many."""
    by_day = {day: totals for day, totals in survey.figures.by_day.items() if day}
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


def activity(survey: Survey) -> Iterator[Block]:
    def cells(totals: Totals) -> Sequence[str]:
        pace = number(totals.rounds_an_hour, 1), number(totals.hands_a_round, 2)
        return number(totals.rounds), number(totals.hands), *pace, percent(totals.take_up, 1)

    yield from _daily(survey, "Rounds", lambda totals: totals.rounds)
    for kind, group in _groups(survey).items():
        header = (kind, "Rounds", "Hands", "Pace", "Occupancy", "First 3 take-up")
        yield _table(survey, f"Activity by {kind.lower()}", header, group, cells)
    yield Text(
        "Pace is rounds an hour at one table while it is in play: a gap of more than "
        f"{formatting.duration(BREAK_MS)} is a break. "
        "Occupancy is the number of seats played in a round, out of seven. "
        "Take-up is the share of hands with a First 3 wager."
    )


def _money_table(survey: Survey, kind: str, group: Group) -> Table:
    def cells(totals: Totals) -> Sequence[str]:
        staked = totals.main.staked, totals.play_staked, totals.first3.staked
        won = totals.ante_win, totals.play_win, totals.bonus_win, totals.first3.house_win, totals.house_win
        return number(totals.rounds), *map(money, staked + won)

    staked = ("Ante staked", "Play staked", "First\xa03 staked")
    header = (kind, "Rounds", *staked, "Ante win", "Play win", "Bonus", "First\xa03 win", "House win")
    return _table(survey, f"Stakes and wins by {kind.lower()}", header, group, cells)


def stakes(survey: Survey) -> Iterator[Block]:
    total, currency = survey.figures.total, survey.history.currency
    rows = [
        ("Ante", money(total.main.staked), money(total.ante_win)),
        ("Play bet (In To Win or Draw)", money(total.play_staked), money(total.play_win)),
        ("Bonus on the play bet", formatting.NOTHING, money(total.bonus_win)),
        ("First 3 Bonus", money(total.first3.staked), money(total.first3.house_win)),
    ]
    yield Table(
        "Stakes and wins by bet",
        ("Bet", "Staked", "House win"),
        rows,
        total=("All", money(total.staked), money(total.house_win)),
        note="Every win is the house's: a negative one went to players. Folds count; voids do not.",
    )
    yield from _daily(survey, f"House win{currency and f' in {currency}'}", lambda totals: totals.house_win / 100)
    for kind, group in _groups(survey).items():
        yield _money_table(survey, kind, group)


def daily_figures(survey: Survey) -> Iterator[Block]:
    by_day = survey.figures.by_day
    days = [*sorted(filter(None, by_day)), *([None] * (None in by_day))]
    yield _money_table(survey, "Gaming day", [(formatting.day(day).replace(" ", "\xa0"), by_day[day]) for day in days])


def edges(survey: Survey) -> Iterator[Block]:
    figures = survey.figures
    rows = [
        (name, number(tally.wagers), money(tally.staked), money(tally.house_win), *_edge(tally), percent(exact))
        for name, tally, exact in wagers(figures)
    ]
    yield Table(
        "The observed edge against the exact one",
        ("Wager", "Hands", "Staked", "House win", "Observed", "95% interval", "Exact"),
        rows,
        note="The main game's edge is the win on Antes, play bets and the bonus, over the sum of Antes. Exact edges "
        "are at best play. The intervals allow for seats sharing a dealer hand and for unequal stakes.",
    )
    for field, (name, _, exact) in zip(("main", "first3"), wagers(figures), strict=False):
        steps = [(step.rounds, interval) for step in figures.steps if (interval := getattr(step, field))]
        if figures.total.rounds > 1:
            note = "The line is the edge so far and the band its 95% interval. Dashes mark the exact edge."
            yield running_chart(f"{name}: the edge as rounds were played", steps, exact, note)
    for kind, group in _groups(survey).items():
        if len(group) > 1:
            yield from _compared(survey, kind, group)


def _edge(tally: EdgeTally) -> tuple[str, str]:
    interval = tally.interval()
    return percent(interval and interval.edge), span(interval)


def _compared(survey: Survey, kind: str, group: Group) -> Iterator[Block]:
    header = (kind, "Rounds", "Main game", "95% interval", "First 3 Bonus", "95% interval")
    title = f"Observed edges by {kind.lower()}"
    yield _table(
        survey, title, header, group, lambda each: (number(each.rounds), *_edge(each.main), *_edge(each.first3))
    )
    if len(group) <= _MOST_INTERVALS:
        rows = [
            (name, interval, each.main_expected / each.main.staked)
            for name, each in group
            if (interval := each.main.interval())
        ]
        note = "A line that crosses the dashes is consistent with the exact edge. Weak players move it to the right."
        yield interval_chart(f"Main game: 95% intervals by {kind.lower()}", rows, note)


def sources_of_win(survey: Survey) -> Iterator[Block]:
    figures, currency = survey.figures, survey.history.currency
    split = figures.split
    yield Table(
        "The house's win in three parts",
        ("Part", "Meaning", "Amount"),
        [
            ("The game's edge", "What these stakes would lose on average at best play", money(split.edge)),
            ("Departures", "What players' actual choices add to that average", money_range(split.least, split.most)),
            ("Luck", "The rest: how the cards fell", money_range(*split.luck)),
        ],
        2,
        ("House win", "", money(split.house_win)),
        f"In at least 19 trials of 20 like this one, luck is within {money(split.usual_luck, currency)} either way.",
    )
    if likely := split.likely_departures:
        text = f"Unless luck was greater than that, departures were worth {money_range(*likely, currency)}."
        yield Text(text, "The ranges are outer bounds.")
    yield _departures(survey)


def _departures(survey: Survey) -> Table:
    departures, hands, split = survey.figures.departures, survey.figures.total.hands, survey.figures.split

    def row(name: str, cost: Cost) -> Sequence[str]:
        worth = money_range(in_money(cost.least), in_money(cost.most))
        return name, number(cost.hands), percent(cost.hands / hands, 1), worth

    rows = [row("Best play", Cost(departures.at_best))]
    rows += (row(name, departures.certain[kind]) for kind, name in _DEPARTURES.items() if kind in departures.certain)
    fold, stand, draw = (percent(departures.decisions[each] / hands, 1) for each in ("fold", "stand", "draw"))
    note = (
        f"Players folded {fold} of hands, stood on {stand} and drew to {draw}. "
        "Each choice is valued on the player's own three cards, whatever came next."
    )
    if departures.possible.hands:
        rows.append(row("Rightly drew; discard not observed", departures.possible))
    if split.least != split.most:
        note += (
            " An unobserved discard is valued as the best one at the low end and the worst at the high end. Discards "
            "are mostly recorded because they change the pay, so the known ones are no guide to the others."
        )
    if departures.unjudged:
        rows.append((*row("First three cards not observed", Cost(departures.unjudged))[:3], "counted as luck"))
    total = ("All", number(hands), percent(1, 1), money_range(split.least, split.most))
    return Table("Players' choices", ("Choice", "Hands", "Share", "Worth to the house"), rows, 1, total, note)


def hand_frequencies(survey: Survey) -> Iterator[Block]:
    yield _frequencies("Players' first three cards", survey.figures.dealt)
    yield _frequencies("The dealer's best three of four", survey.figures.dealer)


def _frequencies(title: str, counts: HandCounts) -> Table:
    rows: list[Sequence[str]] = [
        (
            row.hand.label,
            number(row.observed),
            percent(row.observed / counts.hands, 3),
            percent(row.chance, 3),
            number(row.expected, 1),
            f"{row.low:,} to {row.high:,}",
            _VERDICTS[row.verdict],
        )
        for row in counts.frequencies()
    ]
    note = f"A fair deck gives each count within its range in at least {CONFIDENCE:.0%} of trials."
    if counts.unobserved:
        rows.append(
            ("Not observed", number(counts.unobserved), percent(counts.unobserved / counts.hands, 3), *[""] * 4)
        )
        note += " A verdict is given only where the unobserved hands could not change it."
    header = ("Hand", "Observed", "Share", "Exact share", "Expected", "Fair range", "Verdict")
    return Table(title, header, rows, note=note)

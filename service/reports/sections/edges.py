"""The sections on one game's edges, on where its win came from, and on the cards."""

from collections.abc import Iterator, Sequence
from statistics import median

from service.basics.formatting import clipped, listed, money, number, percent, span
from service.games.house.definition import FOLD, Definition
from service.odds.intervals import EdgeTally
from service.reports.charts import interval_chart, running_chart
from service.reports.document import Block, ReportTable
from service.reports.figures.by_game import GameFigures, titles_of
from service.reports.figures.decisions import BEST, UNSEEN_CARDS, UNSEEN_DISCARD
from service.reports.figures.frequencies import CONFIDENCE, HandCounts
from service.reports.figures.report import ReportFigures
from service.reports.figures.totals import Totals
from service.reports.sections.results import Group, group_table, groups_of

_MOST_INTERVALS, _FEWEST_STEPS = 30, 4
_WIDEST = 3  # times the usual margin: a wider interval would flatten the others
_DASHES = "Dashes mark the exact edge plus the players' mistakes that were seen."
_VERDICTS = {"within": "within", "above": "ABOVE", "below": "BELOW", "unknown": "cannot tell"}
_NO_MISTAKE = {
    BEST: ("Best play", money(0)),
    UNSEEN_DISCARD: ("Rightly swapped a card; which one was not seen", "not known"),
    UNSEEN_CARDS: ("First three cards not seen", "not known"),
}


def edge_cells(tally: EdgeTally) -> tuple[str, str]:
    interval = tally.interval()
    return percent(interval and interval.edge), span(interval)


def edges(report: ReportFigures, figures: GameFigures) -> Iterator[Block]:
    rows = [
        (title, number(tally.wagers), money(tally.staked), money(tally.house_win), *edge_cells(tally), percent(exact))
        for _, title, tally, exact in figures.wagers
    ]
    yield ReportTable(
        "The observed edge against the exact one",
        ("Wager", "Hands", "Staked", "House win", "Observed", "95% interval", "Exact"),
        rows,
        note=f"The main game's edge is the win on {listed([each.title for each in figures.game.main])}, over the sum "
        "of Antes. Exact edges are at best play. The intervals allow for seats sharing a dealer hand and for unequal "
        "stakes." + " These wins are before the table's cap." * bool(figures.total.withheld),
    )
    steps = list(figures.steps())
    for wager in figures.wagers:
        place, title, tally, exact = wager
        made = [(rounds, interval) for rounds, intervals in steps if (interval := intervals[place])]
        if len(made) >= _FEWEST_STEPS:
            note = f"The line is the edge so far and the band its 95% interval. {_DASHES}"
            expected = exact + figures.mistakes_in(wager)[0] / tally.staked
            yield running_chart(f"{title}: the edge as rounds were played", made, expected, note)
    for kind, group in groups_of(report, figures).items():
        if len(group) > 1:
            yield from _compared(figures, kind, group)


def _compared(figures: GameFigures, kind: str, group: Group) -> Iterator[Block]:
    def cells(totals: Totals) -> Sequence[str]:
        return number(totals.rounds), *(cell for tally in totals.edges for cell in edge_cells(tally))

    header = (kind, "Rounds", *(cell for title in titles_of(figures.game) for cell in (title, "95% interval")))
    yield group_table(figures, f"Observed edges by {kind.lower()}", header, group, cells)
    margins = {name: each.edges[0].reach / each.edges[0].staked for name, each in group}
    usual = median(margins[name] for name, each in group for _ in range(1 + 100 * each.rounds // figures.total.rounds))
    wide = [name for name, margin in margins.items() if margin > _WIDEST * usual]
    # A group keeps one sum of mistakes, of which a few may be on side wagers.
    on_main = figures.mistakes_in(figures.wagers[0])[0] / (figures.split.mistakes or 1)
    rows = [
        (name, interval, (each.expected[0] + on_main * each.mistakes) / each.edges[0].staked)
        for name, each in group
        if name not in wide and (interval := each.edges[0].interval())
    ]
    if 1 < len(rows) <= _MOST_INTERVALS:
        note = f"{_DASHES} A line that crosses them is as expected."
        note += f" Too few rounds to draw: {clipped(', '.join(wide), 300)}." * bool(wide)
        yield interval_chart(f"Main game: 95% intervals by {kind.lower()}", rows, note)


def sources_of_win(report: ReportFigures, figures: GameFigures) -> Iterator[Block]:
    split, currency = figures.split, report.history.currency
    note = f"In at least 19 trials of 20 like this one, luck is within {money(split.usual_luck, currency)} either way."
    if split.has_unseen and split.rest > split.usual_luck:
        note += f" So at least {money(split.rest - split.usual_luck, currency)} of the rest is probably not luck."
    rest = "How the cards fell" + ", and mistakes in cards that nobody saw" * split.has_unseen
    rows = [
        ("The game's edge", "What these stakes would lose on average at best play", money(split.edge)),
        ("Mistakes seen", "What players' departures from best play add to that average", money(split.mistakes)),
        ("The rest" if split.has_unseen else "Luck", rest, money(split.rest)),
    ]
    total = ("House win", "", money(figures.total.house_win))
    yield ReportTable("The house's win in three parts", ("Part", "Meaning", "Amount"), rows, 2, total, note)
    yield _choices(figures)


def _decision(game: Definition, name: str) -> str:
    return "Fold" if name == FOLD else game.decision_named[name].title


def _choices(figures: GameFigures) -> ReportTable:
    game, departures, hands = figures.game, figures.departures, figures.total.hands
    mistakes = {
        kind: (
            "Discarded the wrong card"
            if done == best
            else f"{_decision(game, done)}, where {_decision(game, best)} was best",
            money(round(sum(departures.costs[kind].least))),
        )
        for done in game.decision_names
        for best in game.decision_names
        if (kind := f"{done} {best}") in departures.costs
    }
    rows = [
        (name, number(count), percent(count / hands, 1), worth)
        for kind, (name, worth) in ({BEST: _NO_MISTAKE[BEST]} | mistakes | _NO_MISTAKE).items()
        if (count := departures.hands(kind)) or kind == BEST
    ]
    made = (
        f"{_decision(game, each)} {percent(departures.decisions.get(each, 0) / hands, 1)}"
        for each in game.decision_names
    )
    note = f"Decisions: {', '.join(made)}. Each choice is valued on the player's own three cards, whatever came next."
    if departures.hands(UNSEEN_DISCARD):
        note += (
            " A discard that nobody saw is taken to be the best one. Discards are mostly recorded because they change "
            "the pay, so the known ones are no guide to the others."
        )
    total = ("All", number(hands), percent(1, 1), money(figures.split.mistakes))
    return ReportTable("Players' choices", ("Choice", "Hands", "Share", "Worth to the house"), rows, 1, total, note)


def hand_frequencies(_report: ReportFigures, figures: GameFigures) -> Iterator[Block]:
    yield _frequencies("Players' first three cards", figures.dealt)
    yield _frequencies(f"The dealer's {'best three of four' if figures.dealer.size == 4 else 'cards'}", figures.dealer)


def _frequencies(title: str, counts: HandCounts) -> ReportTable:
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
    return ReportTable(title, header, rows, note=note)

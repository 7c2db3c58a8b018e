"""The sections on one game's edges, on where its win came from, and on the cards. They need its analysis."""

from collections.abc import Iterator, Sequence
from itertools import product
from statistics import median

from service.basics.formatting import clipped, listed, money, number, percent, span
from service.odds.analysis import Analysis
from service.odds.intervals import EdgeTally
from service.reports.charts import interval_chart, running_chart
from service.reports.document import Block, ReportTable
from service.reports.figures.by_game import GameFigures
from service.reports.figures.decisions import BEST, UNSEEN_CARDS, UNSEEN_DISCARD, mistake_kind
from service.reports.figures.frequencies import CONFIDENCE, HandCounts
from service.reports.figures.report import ReportFigures
from service.reports.figures.totals import Totals
from service.reports.sections.results import Group, group_table, groups_of, link_to

_MOST_INTERVALS = 30
_FEWEST_STEPS = 4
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


def edges(report: ReportFigures, figures: GameFigures, analysis: Analysis) -> Iterator[Block]:
    link = link_to(report, figures)
    rows = []
    for place, title, tally, exact in figures.wagers:
        priced = analysis.wagers[place]
        staked = link.total(tally.staked, wager=(priced.staked_on,), total="staked")
        won = link.total(tally.house_win, wager=tuple(sorted(priced.paid_on)), total="house_win")
        rows.append((title, number(tally.wagers), staked, won, *edge_cells(tally), percent(exact)))
    main = [wager.title for wager in figures.game.wagers if wager.name in analysis.wagers[0].paid_on]
    note = (
        f"The main game's edge is the win on {listed(main)}, over the sum of Antes. Exact edges are at best play. "
        "The intervals allow for seats sharing a dealer hand and for unequal stakes."
    )
    if figures.total.withheld:
        note += " These wins are before the table's cap."
    header = ("Wager", "Hands", "Staked", "House win", "Observed", "95% interval", "Exact")
    yield ReportTable("The observed edge against the exact one", header, rows, note=note)
    steps = list(figures.running_edges())
    for wager in figures.wagers:
        place, title, tally, exact = wager
        made = [(rounds, interval) for rounds, intervals in steps if (interval := intervals[place])]
        if len(made) >= _FEWEST_STEPS:
            note = f"The line is the edge so far and the band its 95% interval. {_DASHES}"
            expected = exact + figures.mistakes_in(wager)[0] / tally.staked
            yield running_chart(f"{title}: the edge as rounds were played", made, expected, note)
    for kind, group in groups_of(report, figures).items():
        if len(group) > 1:
            yield from _compared(figures, analysis, kind, group)


def _compared(figures: GameFigures, analysis: Analysis, kind: str, group: Group) -> Iterator[Block]:
    def cells(totals: Totals) -> Sequence[str]:
        return number(totals.rounds), *(cell for tally in totals.edges for cell in edge_cells(tally))

    header = (kind, "Rounds", *(cell for wager in analysis.wagers for cell in (wager.title, "95% interval")))
    yield group_table(figures, f"Observed edges by {kind.lower()}", header, group, cells)
    margins = {name: each.edges[0].margin / each.edges[0].staked for name, each in group}
    # The median of the margins, weighted by the rounds behind each.
    usual = median(margins[name] for name, each in group for _ in range(1 + 100 * each.rounds // figures.total.rounds))
    wide = [name for name, margin in margins.items() if margin > _WIDEST * usual]
    # A group keeps one sum of mistakes, of which a few may be on side wagers.
    on_main = figures.mistakes_in(figures.wagers[0])[0] / (figures.win_parts.mistakes or 1)
    rows = [
        (name, interval, (each.expected[0] + on_main * each.mistakes) / each.edges[0].staked)
        for name, each in group
        if name not in wide and (interval := each.edges[0].interval())
    ]
    if 1 < len(rows) <= _MOST_INTERVALS:
        note = f"{_DASHES} A line that crosses them is as expected."
        if wide:
            note += f" Too few rounds to draw: {clipped(', '.join(wide), 300)}."
        yield interval_chart(f"Main game: 95% intervals by {kind.lower()}", rows, note)


def sources_of_win(report: ReportFigures, figures: GameFigures, analysis: Analysis) -> Iterator[Block]:
    parts = figures.win_parts
    currency = report.history.currency
    note = f"In at least 19 trials of 20 like this one, luck is within {money(parts.usual_luck, currency)} either way."
    if parts.has_unseen and parts.rest > parts.usual_luck:
        note += f" So at least {money(parts.rest - parts.usual_luck, currency)} of the rest is probably not luck."
    rest = "How the cards fell, and mistakes in cards that nobody saw" if parts.has_unseen else "How the cards fell"
    rows = [
        ("The game's edge", "What these stakes would lose on average at best play", money(parts.edge)),
        ("Mistakes seen", "What players' departures from best play add to that average", money(parts.mistakes)),
        ("The rest" if parts.has_unseen else "Luck", rest, money(parts.rest)),
    ]
    total = ("House win", "", link_to(report, figures).total(figures.total.house_win, total="house_win"))
    yield ReportTable("The house's win in three parts", ("Part", "Meaning", "Amount"), rows, 2, total, note)
    yield _choices(figures, analysis)


def _choices(figures: GameFigures, analysis: Analysis) -> ReportTable:
    departures = figures.departures
    hands = figures.total.hands
    titles = analysis.game.written.decisions
    mistakes = {}
    for done, best in product(titles, repeat=2):
        kind = mistake_kind(done, best)
        if kind in departures.costs:
            name = "Discarded the wrong card" if done == best else f"{titles[done]}, where {titles[best]} was best"
            mistakes[kind] = name, money(round(sum(departures.costs[kind].least)))
    rows = []
    for kind, (name, worth) in ({BEST: _NO_MISTAKE[BEST]} | mistakes | _NO_MISTAKE).items():
        count = departures.hands(kind)
        if count or kind == BEST:
            rows.append((name, number(count), percent(count / hands, 1), worth))
    made = [f"{title} {percent(departures.decisions.get(name, 0) / hands, 1)}" for name, title in titles.items()]
    note = f"Decisions: {', '.join(made)}. Each choice is valued on the player's own three cards, whatever came next."
    if departures.hands(UNSEEN_DISCARD):
        note += (
            " A discard that nobody saw is taken to be the best one. Discards are mostly recorded because they change "
            "the pay, so the known ones are no guide to the others."
        )
    total = ("All", number(hands), percent(1, 1), money(figures.win_parts.mistakes))
    return ReportTable("Players' choices", ("Choice", "Hands", "Share", "Worth to the house"), rows, 1, total, note)


def hand_frequencies(figures: GameFigures, analysis: Analysis) -> Iterator[Block]:
    dealers = "The dealer's best three of four" if analysis.dealer_cards == 4 else "The dealer's cards"
    yield _frequencies("Players' first three cards", figures.dealt, analysis)
    yield _frequencies(dealers, figures.dealer, analysis)


def _frequencies(title: str, counts: HandCounts, analysis: Analysis) -> ReportTable:
    rows: list[Sequence[str]] = [
        (
            row.hand,
            number(row.observed),
            percent(row.observed / counts.hands, 3),
            percent(row.chance, 3),
            number(row.expected, 1),
            f"{row.low:,} to {row.high:,}",
            _VERDICTS[row.verdict],
        )
        for row in counts.frequencies(analysis)
    ]
    note = f"A fair deck gives each count within its range in at least {CONFIDENCE:.0%} of trials."
    if counts.unobserved:
        share = percent(counts.unobserved / counts.hands, 3)
        rows.append(("Not observed", number(counts.unobserved), share, "", "", "", ""))
        note += " A verdict is given only where the unobserved hands could not change it."
    header = ("Hand", "Observed", "Share", "Exact share", "Expected", "Fair range", "Verdict")
    return ReportTable(title, header, rows, note=note)

"""The report's conclusions in plain words: what the rounds show, and as plainly what they cannot."""

from collections.abc import Iterator

from service.basics.formatting import counted, money, number, percent, span
from service.evidence.journal.query import AGAINST_THE_HOUSE
from service.odds.analysis import Analysis
from service.reports.chance import in_trials
from service.reports.document import Block, Text, Tile, Tiles
from service.reports.figures.by_game import GameFigures, WagerEdge
from service.reports.figures.decisions import UNSEEN_CARDS
from service.reports.figures.report import ReportFigures

SHORT_BELOW = 0.5  # of credibility: the paytables then count for more than the rounds in an interval's width
_UNUSUAL = 0.025  # either way, as a 95% interval has it
_TOO_RARE_TO_PASS = 0.001  # even inside the interval, which one huge pay can make very wide


def tiles(report: ReportFigures) -> Block:
    if not report.games:
        return Text("No round of a house game was played to the end in this selection.", warning=True)
    totals = [figures.total for figures in report.games]
    currency = report.history.currency
    rounds = sum(each.rounds for each in totals)
    hands = sum(each.hands for each in totals)
    expected = "expected win not known"
    if all(figures.analysis for figures in report.games):
        amount = sum(figures.win_parts.edge + figures.win_parts.mistakes for figures in report.games)
        expected = f"{money(amount, currency)} expected"
    link = report.link.only(game=(AGAINST_THE_HOUSE,), play="rounds")
    return Tiles(
        [
            Tile("Rounds", number(rounds), f"and {report.void_rounds:,} void"),
            Tile("Hands", number(hands), f"{number(hands / rounds, 1)} a round"),
            Tile("Staked", link.total(sum(each.staked for each in totals), currency, total="staked"), "on all bets"),
            Tile("House win", link.total(report.house_win, currency, total="house_win"), expected),
        ]
    )


def of_game(report: ReportFigures, figures: GameFigures) -> Iterator[Block]:
    total = figures.total
    currency = report.history.currency
    if len(report.games) > 1:
        yield Text(
            f"{counted(total.rounds, 'round')}, which won {money(total.house_win, currency)}.", f"{figures.game.title}."
        )
    if not figures.analysis:
        yield Text(figures.left_out, "Left out.", warning=True)
        return
    for wager in figures.wagers:
        yield _edge(figures, wager)
    yield _margin(figures.wagers[0])
    yield _where_from(figures, currency)
    yield _cards(figures, figures.analysis)


def _edge(figures: GameFigures, wager: WagerEdge) -> Text:
    place, title, tally, exact = wager
    interval = tally.interval()
    assert interval
    text = (
        f"The house {'won' if interval.edge >= 0 else 'lost'} {percent(abs(interval.edge))} of "
        f"{'these wagers' if place else 'the Antes'} (95% interval for its edge: {span(interval)}). "
        f"The exact edge is {percent(exact)}"
    )
    least, most = (exact + each / tally.staked for each in figures.mistakes_in(wager))
    if percent(least) != percent(exact):
        text += f" against best play, and {percent(least)} with the mistakes that players were seen to make"
    nearest = min(max(interval.edge, least), most)
    chance = figures.chance_of(wager, (interval.edge - nearest) * tally.staked)
    if chance >= _UNUSUAL or (interval.low <= nearest <= interval.high and chance >= _TOO_RARE_TO_PASS):
        alone = figures.chance_of(wager, (interval.edge - least) * tally.staked) if nearest > least else chance
        if nearest > least and alone < _UNUSUAL:
            text += f". Chance alone gives a result this far above in {in_trials(alone)}"
            return Text(f"{text}, but mistakes among the discards that nobody saw can account for it.", f"{title}.")
        if not interval.low <= nearest <= interval.high:
            text += ". That is outside the interval, which is only approximate"
            return Text(f"{text}: luck gives such a result in {in_trials(chance)}.", f"{title}.")
        return Text(f"{text}. Luck can account for the difference.", f"{title}.")
    side = "above" if interval.edge > nearest else "below"
    text += f". Chance alone gives a result this far {side} in {in_trials(chance)}"
    if interval.edge > nearest and figures.departures.hands(UNSEEN_CARDS):
        return Text(f"{text}, but mistakes in hands whose cards are not known may have raised it.", f"{title}.")
    return Text(f"{text}, so it deserves a closer look.", f"{title}.", warning=True)


def _margin(main: WagerEdge) -> Text:
    margin = main.tally.margin / main.tally.staked
    verdict = "too wide to confirm" if margin >= abs(main.exact) else "narrower than"
    text = f"The main game's margin, ±{number(margin * 100, 2)} points, is {verdict} an edge of {percent(main.exact)}."
    return Text(text, "How sure this is.")


def _where_from(figures: GameFigures, currency: str) -> Text:
    parts = figures.win_parts
    text = (
        f"The game's edge accounts for {money(parts.edge, currency)}, and the mistakes that were seen for "
        f"{money(parts.mistakes, currency)}. The remaining {money(parts.rest, currency)} is luck"
    )
    if parts.has_unseen:
        text += ", and any mistakes in cards that nobody saw"
    return Text(f"{text}.", "Where the win came from.")


def _cards(figures: GameFigures, analysis: Analysis) -> Text:
    groups = {"players'": figures.dealt, "dealer's": figures.dealer}
    rows = [(whose, row) for whose, counts in groups.items() for row in counts.frequencies(analysis)]
    outside = [
        f"{row.hand} in the {whose} hands ({row.observed:,} against {number(row.expected, 1)} expected, as in "
        f"{in_trials(row.rarity)})"
        for whose, row in rows
        if row.verdict in ("above", "below")
    ]
    if outside:
        rarest = min(row.rarity for _, row in rows if row.verdict in ("above", "below")) * 2 * len(rows)
        chance = f"Among {len(rows)} counts, a fair deck gives one so far out in {in_trials(min(rarest, 1 / 7))}."
        return Text(f"Outside a fair deck's range: {'; '.join(outside)}. {chance}", "The cards.", warning=True)
    if unknown := sum(row.verdict == "unknown" for _, row in rows):
        doubt = f"{unknown} of the {len(rows)} counts"
        text = f"None is outside a fair deck's range, but unobserved cards leave {doubt} in doubt."
        return Text(text, "The cards.")
    return Text("Every kind of hand came up as often as a fair deck allows, for players and dealer.", "The cards.")


def _precision(figures: GameFigures, wager: WagerEdge, lead: str) -> Text:
    tally = wager.tally
    exact = wager.exact
    margin = tally.margin / tally.staked
    text = f"These rounds place the edge to within {number(margin * 100, 2)} points either way"
    if margin < abs(exact) or not exact:
        text += "."
    else:
        needed = float(f"{figures.total.rounds * (tally.usual_luck / tally.staked / exact) ** 2:.2g}")
        text += (
            f", so they cannot confirm an edge of {percent(exact)}. It would take about "
            f"{number(needed)} rounds like these for the margin to be as small as the edge."
        )
    if tally.credibility < SHORT_BELOW:
        text += " Too few large pays could have come up to measure the spread, so this interval is approximate."
    return Text(text, lead)


def limits(report: ReportFigures) -> Iterator[Block]:
    for figures in report.games:
        for wager in figures.wagers:
            lead = f"{figures.game.title}: {wager.title}." if len(report.games) > 1 else f"{wager.title}."
            yield _precision(figures, wager, lead)
    yield Text(
        "The exact edges come from counting every possible deal, not from this play. A trial can show how popular and "
        "how fast a game is, that it was paid by its rules, and whether anything is grossly wrong. Agreement with the "
        "exact figures does not prove that nobody cheated, and a difference does not prove that somebody did.",
        "What a trial is for.",
    )
    yield Text(
        "About one table or dealer in twenty has an interval that misses its expected edge by chance alone. "
        "One day's win says almost nothing about the game or the staff.",
        "Comparisons.",
    )
    yield Text(
        "Stakes and decisions are as they were entered, and wins are those due under the rules, as last corrected. "
        "Only a chip count shows what changed hands. This report does not check the record against tampering: "
        "the command pitwatch verify does that, for a ledger or a bundle.",
        "The record.",
    )

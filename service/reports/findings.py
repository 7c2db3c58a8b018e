"""The report's conclusions in plain words: what the rounds show, and as plainly what they cannot."""

from collections.abc import Iterator

from service.basics.formatting import counted, money, number, percent, span
from service.odds.intervals import EdgeTally
from service.reports.document import Block, Text, Tile, Tiles
from service.reports.figures import Figures
from service.reports.play import in_money
from service.reports.survey import Survey
from service.reports.totals import Totals

SHORT_BELOW = 0.5  # of credibility: the paytables then count for more than the rounds in an interval's width


def wagers(figures: Figures) -> Iterator[tuple[str, EdgeTally, float]]:
    """Those that were made, each with its exact edge."""
    total = figures.total
    if total.expected_main_edge is not None:
        yield "Main game", total.main, total.expected_main_edge
    if total.expected_first3_edge is not None:
        yield "First 3 Bonus", total.first3, total.expected_first3_edge


def summary(survey: Survey) -> Iterator[Block]:
    figures, currency = survey.figures, survey.history.currency
    total = figures.total
    if not total.rounds:
        yield Text("No round of Three Card Draw was played to the end in this selection.", warning=True)
    else:
        yield Tiles(
            [
                Tile("Rounds", number(total.rounds), f"and {figures.void_rounds:,} void"),
                Tile("Hands", number(total.hands), f"{number(total.hands_a_round, 1)} a round"),
                Tile("Staked", money(total.staked, currency), "on all bets"),
                Tile(
                    "House win", money(total.house_win, currency), f"{percent(total.house_win / total.staked)} of that"
                ),
            ]
        )
        for name, tally, exact in wagers(figures):
            yield _edge(figures, name, tally, exact)
        yield _margin(total)
        yield _where_from(figures, currency)
        yield _cards(figures)
    if games := survey.other_games.values():
        hands, rake = sum(each.hands for each in games), sum(each.rake for each in games)
        yield Text(
            f"{counted(hands, 'hand')} between players, with {money(rake, currency)} of rake.", "Five-card draw."
        )
    yield _incidents(survey)
    if differences := [session.difference for _, session in survey.sessions if session.difference]:
        short, over = -sum(min(each, 0) for each in differences), sum(max(each, 0) for each in differences)
        text = f"short by {money(short, currency)} and over by {money(over, currency)} in all."
        yield Text(
            f"They disagree with the record in {counted(len(differences), 'session')}: {text}", "The chips.", True
        )


def _edge(figures: Figures, name: str, tally: EdgeTally, exact: float) -> Text:
    interval = tally.interval()
    assert interval
    is_main = tally is figures.total.main
    result = (
        f"The house {'won' if interval.edge >= 0 else 'lost'} {percent(abs(interval.edge))} of "
        f"{'the Antes' if is_main else 'these wagers'} (95% interval for its edge: {span(interval)})."
    )
    if interval.low <= exact <= interval.high:
        return Text(f"{result} That is consistent with the exact edge of {percent(exact)}.", f"{name}.")
    result += f" That is {'above' if interval.low > exact else 'below'} the exact edge of {percent(exact)}"
    departures = figures.departures
    cost = departures.in_main if is_main else departures.in_first3
    least, most = (exact + in_money(each) / tally.staked for each in (cost.least, cost.most))
    if least <= interval.high and interval.low <= most:
        played = "at least " * (most != least) + percent(least)
        return Text(f"{result}, but consistent with how the hands were played, which should give {played}.", f"{name}.")
    if exact < interval.low and departures.unjudged:
        return Text(f"{result}. Mistakes in hands whose cards are not known may have raised it, or chance.", f"{name}.")
    chance = "Chance alone does that in about one trial in twenty, but it deserves a closer look."
    return Text(f"{result}. {chance}", f"{name}.", warning=True)


def _margin(total: Totals) -> Text:
    reach, exact = total.main.reach / total.main.staked, total.main_expected / total.main.staked
    verdict = "too wide to confirm" if reach >= abs(exact) else "narrower than"
    text = f"The main game's margin, ±{number(reach * 100, 2)} points, is {verdict} an edge of {percent(exact)}."
    return Text(text, "How sure this is.")


def _where_from(figures: Figures, currency: str) -> Text:
    split, departures = figures.split, figures.departures
    text = f"The game's edge accounts for {money(split.edge, currency)}"
    if split.least == split.most:
        text += (
            f", players' departures from best play for {money(split.least, currency)}, "
            f"and luck for {money(split.luck[0], currency)}."
        )
    else:
        text += (
            f" and players' departures from best play for at least {money(split.least, currency)}. The remaining "
            f"{money(split.luck[1], currency)} is luck, and any mistakes among the discards that nobody observed."
        )
    if departures.unjudged:
        text += f" Any mistakes in the {counted(departures.unjudged, 'hand')} with unobserved cards count as luck."
    return Text(text, "Where the win came from.")


def _cards(figures: Figures) -> Text:
    groups = {"players'": figures.dealt, "dealer's": figures.dealer}
    rows = [(whose, row) for whose, counts in groups.items() for row in counts.frequencies()]
    outside = [
        f"{row.hand.label} in the {whose} hands ({row.observed:,} against {number(row.expected, 1)} expected)"
        for whose, row in rows
        if row.verdict in ("above", "below")
    ]
    if outside:
        chance = "With fourteen counts, up to one fair trial in seven has one outside its range."
        return Text(f"Outside a fair deck's range: {'; '.join(outside)}. {chance}", "The cards.", warning=True)
    if unknown := sum(row.verdict == "unknown" for _, row in rows):
        text = f"None is outside a fair deck's range, but unobserved cards leave {unknown} of the 14 counts in doubt."
        return Text(text, "The cards.")
    return Text("Every kind of hand came up as often as a fair deck allows, for players and dealer.", "The cards.")


def _incidents(survey: Survey) -> Text:
    registers = survey.registers
    counts = [counted(registers.voids.count, "void"), counted(registers.corrections.count, "correction")]
    if not survey.history.sources:
        return Text(f"{' and '.join(counts)}. Hand sheets record no disputes, alerts or outages.", "On record.")
    unanswered = sum(kind[False] for kind in registers.alert_kinds.values())
    counts.append(counted(registers.disputes.count, "dispute"))
    counts.append(counted(registers.alerts.count, "alert") + f" ({unanswered:,} not acknowledged)" * bool(unanswered))
    return Text(f"{', '.join(counts)} and {counted(registers.outages.count, 'device outage')}.", "On record.")


def precision(figures: Figures) -> Iterator[Text]:
    """How much these rounds can tell about each edge."""
    for name, tally, exact in wagers(figures):
        reach = tally.reach / tally.staked
        text = f"These rounds place the edge to within {number(reach * 100, 2)} points either way"
        if reach < abs(exact) or not exact:
            text += "."
        else:
            needed = float(f"{figures.total.rounds * (tally.usual_luck / tally.staked / exact) ** 2:.2g}")
            text += (
                f", so they cannot confirm an edge of {percent(exact)}, or tell it from none. It would take about "
                f"{number(needed)} rounds like these for the margin to be as small as the edge."
            )
        if tally.credibility < SHORT_BELOW:
            text += " Too few large pays could have come up to measure the spread, so this interval is approximate."
        yield Text(text, f"{name}.")


def limits(survey: Survey) -> Iterator[Block]:
    yield from precision(survey.figures)
    yield Text(
        "The exact edges come from counting every possible deal, not from this play. A trial can show how popular and "
        "how fast a game is, that it was paid by its rules, and whether anything is grossly wrong. Agreement with the "
        "exact figures does not prove that nobody cheated, and a difference does not prove that somebody did.",
        "What a trial is for.",
    )
    yield Text(
        "About one table or dealer in twenty has an interval that misses the exact edge by chance alone. "
        "One day's win says almost nothing about the game or the staff.",
        "Comparisons.",
    )
    yield Text(
        "Stakes and decisions are as they were entered, and wins are those due under the rules, as last corrected. "
        "Only a chip count shows what changed hands. This report does not check the record against tampering: "
        "the command pitwatch verify does that, for a ledger or a bundle.",
        "The record.",
    )

"""What page one says of the record itself: paper, gaps, what is pending, the chips and the registers."""

from collections import Counter
from collections.abc import Iterator

from service.basics.formatting import clipped, counted, duration, listed, moment, money
from service.evidence.bundles.reader import Bundle
from service.evidence.gaps import Gap
from service.evidence.snapshot import Snapshot
from service.reports.document import Block, Text
from service.reports.figures.report import ReportFigures
from service.reports.sections.drop import chips_in_brief


def disclosures(report: ReportFigures) -> Iterator[Block]:
    currency = report.history.currency
    for game in dict.fromkeys(game for _, game in report.rakes):
        rakes = [rake for (_, title), rake in report.rakes.items() if title == game]
        hands = sum(each.hands for each in rakes)
        rake = sum(each.rake for each in rakes)
        text = f"{counted(hands, 'hand')} between players, with {money(rake, currency)} of rake, not counted above."
        yield Text(text, f"{game}.")
    yield from _held_back(report)
    yield from _beyond_the_bundle(report)
    yield from _paper(report, currency)
    yield from _set_aside(report)
    yield from chips_in_brief(report)
    yield from _gaps([gap for _, gap in report.gaps])
    yield from _adjustments(report, currency)
    yield _registers(report)


def _held_back(report: ReportFigures) -> Iterator[Text]:
    for record, venue, *_ in report.history.sources:
        if isinstance(record, Snapshot) and record.is_held_back:
            text = (
                f"Because of the delay on unturned cards, this stands as at {moment(record.as_of_ms, venue.calendar)}. "
                "Later rounds, corrections, counts and daily figures are not in it."
            )
            yield Text(text, "Held back.", warning=True)
        elif isinstance(record, Bundle) and (text := record.manifest.stated.held_back_in_words()):
            yield Text(text, "Held back.", warning=True)


def _beyond_the_bundle(report: ReportFigures) -> Iterator[Text]:
    if selections := report.bundled_selections:
        held = "; ".join(dict.fromkeys(f"{each.mode} rounds, {each.in_words()}" for each in selections))
        text = (
            f"A bundle holds only its selection ({clipped(held, 200)}). Alerts about the whole venue or its watchlist, "
            "and adjustments and outages that are no part of the selection, are not counted here."
        )
        yield Text(text, "From a bundle.")


def _paper(report: ReportFigures, currency: str) -> Iterator[Text]:
    said = []
    if rounds := report.paper_rounds:
        won = money(sum(each.house_win for each in rounds), currency)
        said.append(f"The figures above include {counted(len(rounds), 'round')} entered from paper, which won {won}.")
    if alone := [totals for _, totals in report.paper_totals]:
        win = sum(each.house_net for each in alone)
        length_ms = sum(each.to_ms - each.from_ms for each in alone)
        counts = [each.rounds or 0 for each in alone]
        at_least = "at least " if 0 in counts else ""
        over = f" in {at_least}{counted(sum(counts), 'more round')}" if any(counts) else ""
        said.append(
            f"For {duration(length_ms)} only totals were written down: a win of {money(win, currency)}{over}. Adding "
            f"that to the house win gives {money(report.house_win + win, currency)}."
        )
    if withdrawn := sum(len(each.numbers) for day in report.days.values() for each in day.withdrawn):
        said.append(f"Left out: {counted(withdrawn, 'round')} entered from paper and then withdrawn.")
    if said:
        yield Text(" ".join(said), "Paper.", warning=True)


def _set_aside(report: ReportFigures) -> Iterator[Text]:
    if made := report.set_aside:
        places = listed([f"{each.table} round {each.round}" for each in made])
        text = (
            f"Left out, but for any result that was entered from paper: {counted(len(made), 'round')} that Pitwatch "
            f"could not work out ({clipped(places, 200)})."
        )
        yield Text(text, "Set aside.", warning=True)


def _gaps(gaps: list[Gap]) -> Iterator[Text]:
    counts = Counter(gap.cause for gap in gaps)
    said = []
    lengths = {cause: duration(sum(gap.length_ms for gap in gaps if gap.cause == cause)) for cause in counts}
    words = {
        "restore": "the ledger was restored from a backup {times}, losing any play in the {length} before",
        "failure": "the service failed {times}, with no play recorded for {length}",
        "stop": "the service was stopped {times}, for {length}",
        "clock": "the server's clock jumped {times}",
    }
    for cause, count in counts.items():
        said.append(words[cause].format(times="once" if count == 1 else f"{count:,} times", length=lengths[cause]))
    if said:
        yield Text(f"In this period {'; '.join(said)}.", "Gaps.", warning=set(counts) != {"stop"})


def _adjustments(report: ReportFigures, currency: str) -> Iterator[Text]:
    pending = [each for _, each in report.open_adjustments if each.status == "pending"]
    said = []
    if pending:
        sums = money(sum(each.sum for each in pending), currency)
        said.append(f"Left out until a second person approves: {counted(len(pending), 'adjustment')} for {sums}.")
    if owed := sum(report.chips_owed.values()):
        said.append(f"Chips worth {money(owed, currency)} were still to be paid or recovered.")
    if said:
        yield Text(" ".join(said), "Pending.", warning=True)


def _registers(report: ReportFigures) -> Text:
    found = report.incidents
    dealing = report.incidents.dealing
    elsewhere = dealing.void - report.void_rounds
    voids = counted(dealing.void, "void round")
    counts = [f"{voids} ({elsewhere:,} between players)" if elsewhere > 0 else voids]
    if dealing.dead_hands:
        counts.append(counted(dealing.dead_hands, "dead hand"))
    counts.append(counted(found.corrections.count, "correction"))
    if not report.history.sources:
        return Text(f"{listed(counts)}. Hand sheets record no disputes, alerts or outages.", "On record.")
    unanswered = sum(kind[False] for kind in found.alert_kinds.values())
    counts.append(counted(found.disputes.count, "dispute"))
    alerts = counted(found.alerts.count, "alert")
    counts.append(f"{alerts} ({unanswered:,} not acknowledged)" if unanswered else alerts)
    return Text(f"{listed([*counts, counted(found.outages.count, 'device outage')])}.", "On record.")

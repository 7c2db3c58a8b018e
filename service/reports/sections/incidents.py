"""The registers, as tables."""

from collections.abc import Iterator, Sequence

from service.basics.clock import Calendar
from service.basics.formatting import NOTHING, clipped, counted, duration, moment, money, natural_order, number, percent
from service.evidence.gaps import CAUSES
from service.evidence.journal.round_runs import runs_of
from service.reports.chance import share_interval
from service.reports.document import Block, ReportTable, Text
from service.reports.figures.reading import VenueTableDay
from service.reports.figures.registers import DealerErrors, Register, RegisterItem
from service.reports.figures.report import ReportFigures
from service.reports.links import JournalLink
from service.reports.paper_totals import PaperTotals, corrected_totals, withdrawn_totals

_LONGEST_CELL = 600  # a sheet's cell can be longer than a page


def registers(report: ReportFigures) -> Iterator[Block]:
    found = report.incidents
    yield from _error_rates(report)
    yield _listed(report, "Void rounds and dead hands", found.voids, ("Dealer", "Voided", "Reason"))
    note = ""
    if report.history.sources:
        note = "Each effect is as the correction left it. Chips still to move are under “Unfinished adjustments”."
    yield _listed(report, "Corrections", found.corrections, ("Dealer", "By", "Reason", "Effect"), note=note)
    if not report.history.sources:
        yield Text("Hand sheets do not record them.", "Disputes, alerts and device outages.")
        return
    yield _listed(report, "Disputes", found.disputes, ("Noted by", "Note"))
    if found.alert_kinds:
        rows = [
            (kind.replace("_", " ").capitalize(), number(counts.total()), number(counts[True]))
            for kind, counts in sorted(found.alert_kinds.items())
        ]
        note = "An alert is a reason to look, not a finding."
        yield ReportTable("Alerts by kind", ("Kind", "Raised", "Acknowledged"), rows, note=note)
    yield _listed(report, "Alerts", found.alerts, ("Message", "Acknowledged"))
    note = f"Those that ended came to {duration(found.offline_ms)}. Outages are listed whoever was dealing."
    yield _listed(report, "Device outages", found.outages, ("Device", "Offline for"), figures=1, note=note)
    yield from _of_the_record(report)


def _error_rates(report: ReportFigures) -> Iterator[Block]:
    def cells(each: DealerErrors) -> Sequence[str]:
        counts = map(number, (each.rounds, each.corrected, each.void, each.dead_hands))
        interval = " to ".join(map(percent, share_interval(each.faulty, each.rounds)))
        return *counts, money(each.mispaid), percent(each.faulty / each.rounds), interval

    if dealers := report.incidents.dealers:
        header = ("Dealer", "Rounds dealt", "Corrected", "Void", "Dead hands", "Mispaid", "Error rate", "95% interval")
        rows = [(report.name(dealer), *cells(dealers[dealer])) for dealer in sorted(dealers, key=natural_order)]
        note = (
            "The error rate is the share of rounds dealt, voids included, that were corrected, were void or had a dead "
            "hand. Not each of those is the dealer's fault, and a mistake that nobody found is not in it."
        )
        total = ("All", *cells(report.incidents.dealing)) if len(rows) > 1 else ()
        yield ReportTable("Errors by dealer", header, rows, total=total, note=note)


def _link_to_day(report: ReportFigures, place: VenueTableDay) -> JournalLink:
    return report.link.narrowed(tables=(place.table,), first_day=place.day, last_day=place.day)


def _link_to_totals(report: ReportFigures, totals: PaperTotals) -> JournalLink:
    return report.link.narrowed(tables=(totals.table,)).only(play="totals", event=totals.id)


def _of_the_record(report: ReportFigures) -> Iterator[Block]:
    paper = Register()
    gaps = Register()
    unfinished = Register()
    for place, day in report.days.items():
        if rounds := [result for result in day.results if result.is_paper]:
            written = ": ".join(filter(None, ("Hands", "; ".join(day.paper_reasons))))
            link = _link_to_day(report, place).only(play="paper-rounds", total="house_win")
            details = written, number(len(rounds)), link.total(sum(each.house_win for each in rounds))
            first_ms = min(each.played_ms for each in rounds)
            paper.add(RegisterItem(place.table, rounds[0].number, first_ms, details, place.venue))
    for venue, totals in report.paper_totals:
        win = _link_to_totals(report, totals).total(totals.house_net, total="house_win")
        details = f"Totals only: {totals.reason}", number(totals.rounds), win
        paper.add(RegisterItem(totals.table, None, totals.from_ms, details, venue))
    for venue, gap in report.gaps:
        gaps.add(RegisterItem("", None, gap.from_ms, (CAUSES[gap.cause], duration(gap.length_ms)), venue))
    owed = dict(report.chips_owed)
    for venue, each in report.open_adjustments:
        if each.status == "pending":
            standing = "Awaits a second person", money(each.sum)
        else:
            amount = owed.pop((venue, each.table, each.round or 0), None)  # so that a round's sum is told once
            standing = "Chips still to move", NOTHING if amount is None else money(amount)
        details = f"{each.kind.replace('_', ' ').capitalize()} by {each.by}: {each.reason}", *standing
        unfinished.add(RegisterItem(each.table, each.round, each.time_ms, details, venue))
    yield _listed(report, "Play entered from paper", paper, ("Written down", "Rounds", "House win"), figures=2)
    yield from _corrected_totals(report)
    yield from _withdrawn(report)
    yield _listed(report, "Gaps in the record", gaps, ("Cause", "For"), figures=1)
    yield _listed(report, "Unfinished adjustments", unfinished, ("What", "Standing", "Amount"), figures=1)


def _corrected_totals(report: ReportFigures) -> Iterator[Block]:
    corrected = Register()
    for source in report.latest_sources:
        calendar = source.venue.calendar
        for reversal, new in corrected_totals(source, report.history.mode):
            was = _totals_in_words(reversal, calendar)
            now = _totals_in_words(new, calendar) if new else "Moved out of this selection"
            details = reversal.by, reversal.reason, was, now
            corrected.add(RegisterItem(reversal.table, None, reversal.from_ms, details, source.venue.name))
    if corrected.count:
        yield _listed(report, "Corrections of totals from paper", corrected, ("By", "Reason", "Was", "Now"))


def _totals_in_words(totals: PaperTotals, calendar: Calendar) -> str:
    """Describes some totals, or those that a reversal takes back."""
    win = -totals.house_net if totals.is_reversal else totals.house_net
    rounds = f" in {counted(abs(totals.rounds), 'round')}" if totals.rounds else ""
    period = f"{moment(totals.from_ms, calendar)} to {moment(totals.to_ms, calendar)}"
    return f"House win {money(win)}{rounds}, {period}. Dealer: {totals.dealer or 'not known'}."


def _withdrawn(report: ReportFigures) -> Iterator[Block]:
    withdrawn = Register()
    for place, day in report.days.items():
        for each in day.withdrawn:
            link = _link_to_day(report, place).only(rounds=tuple(runs_of(place.table, each.numbers)), total="withdrawn")
            win = NOTHING if each.house_win is None else link.total(each.house_win)
            details = each.by, each.reason, number(len(each.numbers)), win
            withdrawn.add(RegisterItem(place.table, each.numbers[0], each.first_ms, details, place.venue))
    for source in report.latest_sources:
        for totals in withdrawn_totals(source, report.history.mode):
            win = _link_to_totals(report, totals).total(-totals.house_net, total="withdrawn")
            details = totals.by, totals.reason, "Totals only", win
            withdrawn.add(RegisterItem(totals.table, None, totals.from_ms, details, source.venue.name))
    if withdrawn.count:
        note = "These were entered by mistake. They count in no figure, and as nobody's error."
        headings = "By", "Reason", "Rounds", "House win as it stood"
        yield _listed(report, "Withdrawn from paper", withdrawn, headings, figures=2, note=note)


def _listed(
    report: ReportFigures, title: str, register: Register, details: Sequence[str], *, figures: int = 0, note: str = ""
) -> Block:
    if not register.count:
        return Text("None.", f"{title}.")
    rows = [
        (
            moment(item.time_ms, report.calendar(item.venue)),
            report.name((item.venue, item.table or NOTHING)),
            str(item.round or NOTHING),
            *(clipped(detail, _LONGEST_CELL) or NOTHING for detail in item.details),
        )
        for item in sorted(register.items, key=lambda item: item.time_ms or 0)
    ]
    if register.count > len(rows):
        note += f" Only {len(rows)} are listed: report on fewer days or tables to see the rest."
    header = ("When", "Table", "Round", *details)
    if not any(item.table for item in register.items):
        header = header[:1] + header[3:]
        rows = [row[:1] + row[3:] for row in rows]
    return ReportTable(f"{title} ({register.count:,})", header, rows, len(header) - figures, note=note.strip())

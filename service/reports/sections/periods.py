"""Each period of rules apart, and any play under rules that had not been declared for the trial."""

from collections import Counter
from collections.abc import Iterator

from service.basics import formatting
from service.basics.formatting import NOTHING, clipped, counted, money, natural_order, number, percent
from service.evidence.sources import HistorySource
from service.reports.document import Block, ReportTable, Text
from service.reports.figures.by_game import PlayPeriod
from service.reports.figures.declared import changes_in, lost_changes_in, undeclared
from service.reports.figures.registers import MOST_LISTED
from service.reports.figures.report import ReportFigures
from service.reports.links import JournalLink
from service.reports.sections.edges import edge_cells
from service.tables.rule_changes import GameRules

_IN_THE_FILE = "In the configuration file, with no reason or approver on record."


def in_brief(report: ReportFigures) -> Iterator[Block]:
    if len(report.periods) > len(report.games):
        last = report.periods[-1]
        day = formatting.day(report.calendar(min(last.tables)[0]).gaming_day(last.first_ms))
        text = f"Play was in {len(report.periods)} periods under different rules"
        if last.first_ms:
            text += f", the last from {day}"
        yield Text(f"{text}. Each round is judged by its own, and “Rules in force” shows them apart.", "Rules.")
    rounds = Counter[tuple[str, str]]()
    for source in report.latest_sources:
        rounds += undeclared(source, report.table_hours)
    for table in sorted(rounds, key=natural_order):
        played = f"{report.name(table)} played {counted(rounds[table], 'round')}"
        yield Text(f"{played} under paytables other than those declared for the trial at the time.", warning=True)


def _when(report: ReportFigures, period: PlayPeriod) -> str:
    if not period.last_ms:
        return NOTHING
    calendar = report.calendar(min(period.tables)[0])
    return " to ".join(formatting.moment(each, calendar) for each in (period.first_ms or None, period.last_ms))


def in_force(report: ReportFigures) -> Iterator[Block]:
    periods = list(enumerate(report.periods, 1))
    currency = report.history.currency
    if not periods:
        return
    rows = [
        (
            str(count),
            _when(report, period),
            clipped(", ".join(map(report.name, sorted(period.tables, key=natural_order))), 200),
            period.terms.game.title,
            period.terms.analysis.pays_in_words(currency) if period.terms.analysis else NOTHING,
        )
        for count, period in periods
    ]
    header = ("Period", "First and last round", "Tables", "Game", "Pays")
    yield ReportTable("Periods", header, rows, 5, note="Pays are to 1, from the lowest hand up.")
    if len(periods) > 1:
        links = {count: report.link_to_play(period.table_hours) for count, period in periods}
        yield _activity(periods, links)
        yield from _edges(periods, links)
    yield from _changes(report)


def _changes_at(report: ReportFigures, source: HistorySource) -> Iterator[tuple[int, list[str], GameRules, str]]:
    """Gives each change's time, its tables, what they then offered, and how it was made."""
    changes, edits = changes_in(source)
    yield from ((each.from_ms, list(each.was), each.offer, each.approval) for each in changes)
    yield from ((each.entry.time_ms, [each.table], each.offer, _IN_THE_FILE) for each in edits)
    told = {(each.from_ms, table) for each in changes for table in each.was}
    for each in lost_changes_in(source):
        if (each.from_ms, each.table) not in told:
            told.add((each.from_ms, each.table))
            until = formatting.moment(each.to_ms, report.calendar(source.venue.name))
            undone = f"A restore undid this, so it holds only for paper rounds up to {until}."
            yield each.from_ms, [each.table], GameRules.during(each), f"{each.approval} {undone}"


def _changes(report: ReportFigures) -> Iterator[Block]:
    found = [
        (time_ms, source.venue.name, tables, offer.in_words(report.history.currency), how)
        for source in report.latest_sources
        for time_ms, tables, offer, how in _changes_at(report, source)
    ]
    rows = [
        (
            formatting.moment(time_ms, report.calendar(venue)),
            clipped(", ".join(report.name((venue, each)) for each in tables), 200),
            *told,
        )
        for time_ms, venue, tables, *told in sorted(found)[:MOST_LISTED]
    ]
    if rows:
        yield ReportTable(f"Changes of game or pays ({len(found):,})", ("From", "Tables", "To", "How"), rows, 4)


def _activity(periods: list[tuple[int, PlayPeriod]], links: dict[int, JournalLink]) -> ReportTable:
    rows = []
    for count, period in periods:
        totals = period.totals
        expected = NOTHING if totals.expected_win is None else money(round(totals.expected_win))
        play = number(totals.rounds), number(totals.hands_a_round, 2), percent(totals.take_up, 1)
        staked = links[count].total(totals.staked, total="staked")
        won = links[count].total(totals.house_win, total="house_win")
        rows.append((str(count), *play, staked, expected, won))
    header = ("Period", "Rounds", "Occupancy", "Take-up", "Staked", "Expected win", "House win")
    return ReportTable("Play in each period", header, rows)


def _edges(periods: list[tuple[int, PlayPeriod]], links: dict[int, JournalLink]) -> Iterator[ReportTable]:
    rows = []
    for count, period in periods:
        analysis = period.terms.analysis
        for place, wager in enumerate(analysis.wagers if analysis else ()):
            tally = period.totals.edges[place]
            exact = percent(period.totals.exact_edge(place), 3)
            staked = links[count].total(tally.staked, wager=(wager.staked_on,), total="staked")
            rows.append((str(count), wager.title, staked, *edge_cells(tally), exact))
    if rows:
        header = ("Period", "Wager", "Staked", "Observed", "95% interval", "Exact")
        yield ReportTable("Edges in each period", header, rows, 2)

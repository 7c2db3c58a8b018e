"""The days of play in a selection: from a ledger's summaries where they serve, and otherwise round by round."""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from service.basics.clock import Calendar
from service.basics.formatting import counted
from service.evidence.history import History
from service.evidence.snapshot import Snapshot
from service.evidence.sources import HistorySource, closed_in
from service.evidence.summaries import read_summaries
from service.ledger.search import NEVER
from service.reports.figures.days import DAYS_OF_PLAY, DayOfPlay
from service.reports.figures.hands import Dealt

_MOST_HELD = 4000  # rounds


class VenueTableDay(NamedTuple):
    venue: str
    table: str
    day: date | None


Days = dict[VenueTableDay, DayOfPlay]


def calendar_of(source: HistorySource) -> Calendar:
    return (source.trial or source.venue).calendar


class _Gatherer:
    """Sums rounds up a batch at a time, so that memory follows the days and not the hands."""

    def __init__(self, calendar_at: Callable[[str], Calendar]) -> None:
        self._calendar_at = calendar_at
        self._days: Days = defaultdict(DayOfPlay)
        self._held: dict[VenueTableDay, list[Dealt]] = defaultdict(list)
        self._last: dict[VenueTableDay, Dealt] = {}
        self._count = 0

    def _place(self, venue: str, table: str, time_ms: int | None) -> VenueTableDay:
        return VenueTableDay(venue, table, None if time_ms is None else self._calendar_at(venue).gaming_day(time_ms))

    def day(self, venue: str, table: str, time_ms: int | None) -> DayOfPlay:
        return self._days[self._place(venue, table, time_ms)]

    def add(self, venue: str, table: str, dealt: Dealt) -> None:
        self._held[self._place(venue, table, dealt.time_ms)].append(dealt)
        self._count += 1
        if self._count % _MOST_HELD == 0:
            self.days()

    def days(self) -> Days:
        for place, rounds in self._held.items():
            starts_ms = self._calendar_at(place.venue).start_ms(place.day) if place.day else 0
            self._days[place].add_dealt(rounds, starts_ms, self._last.get(place))
            self._last[place] = rounds[-1]._replace(rows=[])
        self._held.clear()
        return dict(self._days)


def has_summaries(source: HistorySource) -> bool:
    """They are of whole gaming days, by the venue's calendar as it is now."""
    calendar, bounds = source.venue.calendar, source.filter
    edges = (each for each in (bounds.start_ms, bounds.end_ms) if abs(each) != NEVER)
    whole_days = all(calendar.start_ms(calendar.gaming_day(each)) == each for each in edges)
    return (
        isinstance(source.events, Snapshot)
        and calendar == calendar_of(source)
        and whole_days
        and not bounds.picks_rounds
    )


def days_at(
    source: HistorySource,
    mode: str,
    other_modes: Counter[str] | None = None,
    has_table: Callable[[str], bool] = lambda _: True,
) -> Days:
    record, venue, bounds = source.events, source.venue, source.filter
    if isinstance(record, Snapshot) and has_summaries(source):
        first = date.min if bounds.start_ms == -NEVER else venue.calendar.gaming_day(bounds.start_ms)
        last = date.max if bounds.end_ms == NEVER else venue.calendar.gaming_day(bounds.end_ms - 1)
        found = read_summaries(
            record,
            DAYS_OF_PLAY,
            mode,
            first_day=first,
            last_day=last,
            has_table=lambda table: bounds.has_table(table) and has_table(table),
            other_modes=other_modes,
        )
        return {VenueTableDay(venue.name, each.table, each.day): each.value for each in found}
    gatherer = _Gatherer(lambda _: calendar_of(source))
    for closed in closed_in(source):
        is_wanted = closed.mode == mode and has_table(closed.table)
        if is_wanted and gatherer.day(venue.name, closed.table, closed.played_ms).add_closed(closed):
            gatherer.add(venue.name, closed.table, Dealt.of_closed(closed))
    return gatherer.days()


def days_in(history: History, calendar_at: Callable[[str], Calendar]) -> Days:
    if len(history.sources) == 1 and has_summaries(history.sources[0]):
        other_modes = Counter[str]()
        days = days_at(history.sources[0], history.mode, other_modes)
        for mode, count in other_modes.items():
            history.note(f"Left out: {counted(count, f'{mode} round')}.")
        return days
    gatherer, recorded = _Gatherer(calendar_at), set()
    for venue, closed in history.closed():
        banked = gatherer.day(venue.name, closed.table, closed.played_ms).add_closed(closed)
        if history.sheets:
            recorded.add((venue.name, closed.epoch, closed.table, closed.number))
        elif banked:
            gatherer.add(venue.name, closed.table, Dealt.of_closed(closed))
    # Only `rounds` knows which of a sheet's rounds are in a bundle too, so beside a sheet bundles are read again.
    for played in history.rounds() if history.sheets else ():
        gatherer.add(played.venue, played.table, Dealt.of_played(played))
        if (played.venue, played.epoch, played.table, played.number) not in recorded:
            gatherer.day(played.venue, played.table, played.time_ms).add_from_sheet(played)
    return gatherer.days()

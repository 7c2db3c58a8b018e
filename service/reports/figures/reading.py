"""The days of play in a selection: from a ledger's summaries where they serve, and otherwise round by round."""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from service.basics.clock import Calendar
from service.basics.formatting import counted
from service.evidence.history import History
from service.evidence.played import RoundReading
from service.evidence.snapshot import Snapshot
from service.evidence.sources import HistorySource, closed_in
from service.evidence.summaries import read_summaries
from service.ledger.search import NEVER
from service.odds.analysis import analysis_of
from service.reports.figures.days import DAYS_OF_PLAY, DayOfPlay
from service.reports.figures.rounds import BankedRound

_FEW_HELD = 200  # rounds
_MOST_HELD = 4000  # rounds


class VenueTableDay(NamedTuple):
    venue: str
    table: str
    day: date | None


Days = dict[VenueTableDay, DayOfPlay]


def calendar_of(source: HistorySource) -> Calendar:
    """Gives the trial's calendar if a trial is selected, and otherwise the venue's."""
    calendar = source.venue.calendar
    return source.trial.calendar_at(calendar) if source.trial else calendar


class _DayGatherer:
    """Sums rounds up a batch at a time, so that memory follows the days and not the hands."""

    def __init__(self, calendar_at: Callable[[str], Calendar]) -> None:
        self._calendar_at = calendar_at
        self._days: Days = defaultdict(DayOfPlay)
        self._held: dict[VenueTableDay, list[BankedRound]] = defaultdict(list)
        self._last: dict[VenueTableDay, BankedRound] = {}
        self._held_rounds = 0

    def place(self, venue: str, table: str, time_ms: int | None) -> VenueTableDay:
        return VenueTableDay(venue, table, None if time_ms is None else self._calendar_at(venue).gaming_day(time_ms))

    def day(self, place: VenueTableDay) -> DayOfPlay:
        return self._days[place]

    def add(self, place: VenueTableDay, banked: BankedRound) -> None:
        if self._held_rounds >= _MOST_HELD:
            self._sum_up(list(self._held))
        elif self._held_rounds >= _FEW_HELD and place not in self._held:  # the table's other days are probably over
            self._sum_up([each for each in self._held if each[:2] == (place.venue, place.table)])
        self._held[place].append(banked)
        self._held_rounds += 1

    def days(self) -> Days:
        self._sum_up(list(self._held))
        return dict(self._days)

    def _sum_up(self, places: list[VenueTableDay]) -> None:
        for place in places:
            rounds = self._held.pop(place)
            self._held_rounds -= len(rounds)
            starts_ms = self._calendar_at(place.venue).start_ms(place.day) if place.day else 0
            self._days[place].add_banked(rounds, starts_ms, self._last.get(place))
            self._last[place] = rounds[-1]._replace(lines=[], played=None)


def has_summaries(source: HistorySource) -> bool:
    """Whether summaries can answer. They are of whole gaming days, by the venue's calendar."""
    calendar = source.venue.calendar
    bounds = source.filter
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
    """Gives the selected days of one ledger or bundle."""
    record = source.events
    venue = source.venue
    bounds = source.filter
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
    gatherer = _DayGatherer(lambda _: calendar_of(source))
    for closed in closed_in(source):
        if closed.mode == mode and has_table(closed.table):
            reading = RoundReading(closed)
            place = gatherer.place(venue.name, closed.table, closed.played_ms)
            gatherer.day(place).add_stored(reading)
            if reading.game.banked:
                gatherer.add(place, BankedRound.of_stored(reading))
    return gatherer.days()


def days_in(history: History, calendar_at: Callable[[str], Calendar]) -> Days:
    """Gives the selected days of a whole history, counting once a round that several files have."""
    if len(history.sources) == 1 and has_summaries(history.sources[0]):
        other_modes = Counter[str]()
        days = days_at(history.sources[0], history.mode, other_modes)
        for mode, count in other_modes.items():
            history.note(f"Left out: {counted(count, f'{mode} round')}.")
        return days
    gatherer = _DayGatherer(calendar_at)
    recorded = set()
    for venue, closed in history.closed():
        reading = RoundReading(closed)
        place = gatherer.place(venue.name, closed.table, closed.played_ms)
        gatherer.day(place).add_stored(reading)
        if history.sheets and analysis_of(closed.rules):
            recorded.add((venue.name, closed.epoch, closed.table, closed.number))
        elif reading.game.banked:
            gatherer.add(place, BankedRound.of_stored(reading))
    # Only `rounds` knows which of a sheet's rounds are in a bundle too, so beside a sheet bundles are read again.
    for played in history.rounds() if history.sheets else ():
        place = gatherer.place(played.venue, played.table, played.time_ms)
        gatherer.add(place, BankedRound.of_played(played))
        if (played.venue, played.epoch, played.table, played.number) not in recorded:
            gatherer.day(place).add_from_sheet(played)
    return gatherer.days()

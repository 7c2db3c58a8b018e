"""Time is milliseconds since 1970 in UTC. Gaming days follow the venue's wall clock, so two a year are not 24 hours."""

import time
from datetime import UTC, date, datetime, timedelta, tzinfo
from datetime import time as TimeOfDay
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, reset_tzpath

MINUTE_MS = 60_000
HOUR_MS = 60 * MINUTE_MS
DAY_MS = 24 * HOUR_MS
_A_DAY = timedelta(days=1)

# The system's zone files may be years older than the tzdata package, and would be preferred to it.
reset_tzpath([])


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def steady_ms() -> int:
    """Gives a time for measuring how long something takes. Setting the clock does not move it."""
    return time.monotonic_ns() // 1_000_000


def utc_text(time_ms: int) -> str:
    return datetime.fromtimestamp(time_ms // 1000, UTC).isoformat().replace("+00:00", "Z")


@lru_cache(maxsize=64)
def _time_ms(day: date, time_of_day: TimeOfDay, zone: ZoneInfo) -> int:
    return int(datetime.combine(day, time_of_day, zone).timestamp()) * 1000


class DayStart(NamedTuple):
    """One setting of a calendar: a time zone, and the time of day at which a gaming day starts there."""

    zone: ZoneInfo
    time_of_day: TimeOfDay

    def __str__(self) -> str:
        return f"{self.time_of_day:%H:%M} in {self.zone.key}"

    def start_ms(self, day: date) -> int:
        """Gives when a gaming day begins: the first time, if the clocks go back and show its hour twice."""
        return _time_ms(day, self.time_of_day, self.zone)

    def gaming_day(self, time_ms: int) -> date:
        day = datetime.fromtimestamp(time_ms / 1000, self.zone).date()
        while time_ms < self.start_ms(day):
            day -= _A_DAY
        return day


class DayChange(NamedTuple):
    """A new setting, and the first gaming day that starts by it."""

    first_day: date
    start: DayStart

    @property
    def from_ms(self) -> int:
        return self.start.start_ms(self.first_day)


class Calendar(NamedTuple):
    """A venue's gaming days and wall clock, through every change of their setting.

    Each day ends where the next begins, so the day before a change is longer or shorter than usual. If a change brings
    the start forward by a whole day or more, as across the date line, the date that it passes over has no time in it.
    """

    first: DayStart
    changes: tuple[DayChange, ...] = ()  # in the order of their days

    def start_on(self, day: date) -> DayStart:
        """Gives the setting by which a gaming day starts."""
        for change in reversed(self.changes):
            if change.first_day <= day:
                return change.start
        return self.first

    def start_at(self, time_ms: int) -> DayStart:
        """Gives the setting that is in force at a time."""
        for change in reversed(self.changes):
            if change.from_ms <= time_ms:
                return change.start
        return self.first

    def local(self, time_ms: int) -> datetime:
        """Gives a time as the venue's clock showed it then."""
        return datetime.fromtimestamp(time_ms / 1000, self.start_at(time_ms).zone)

    @property
    def zone(self) -> tzinfo:
        """The zone in which to read a time that was taken from the venue's clock."""
        has_one_zone = all(change.start.zone == self.first.zone for change in self.changes)
        return self.first.zone if has_one_zone else _ChangingZone(self)

    def moments_showing(self, shown: datetime) -> list[int]:
        """Gives when the venue's clock showed a time: never if the clocks skipped it, and twice if they repeated it."""
        guesses = {round(shown.replace(tzinfo=self.zone, fold=fold).timestamp() * 1000) for fold in (0, 1)}
        return sorted(time_ms for time_ms in guesses if self.local(time_ms).replace(tzinfo=None) == shown)

    def start_ms(self, day: date) -> int:
        """Gives when a gaming day begins, which is when the one before it ends."""
        start_ms = self.start_on(day).start_ms(day)
        for change in self.changes:
            if change.first_day > day:
                start_ms = min(start_ms, change.from_ms)
        return start_ms

    def gaming_day(self, time_ms: int) -> date:
        last_day = date.max
        for change in reversed(self.changes):
            if change.from_ms <= time_ms:
                return min(change.start.gaming_day(time_ms), last_day)
            last_day = change.first_day - _A_DAY
        return min(self.first.gaming_day(time_ms), last_day)

    def next_day_for(self, start: DayStart, time_ms: int) -> date:
        """Gives the first gaming day that can start by a new setting, and leave all up to a time on its day."""
        return max(self.gaming_day(time_ms), start.gaming_day(time_ms)) + _A_DAY

    def with_change(self, change: DayChange) -> "Calendar":
        """Gives the calendar with a change, which replaces any that was to come on its day or later."""
        if change.first_day == date.min:
            return Calendar(change.start)
        kept = Calendar(self.first, tuple(each for each in self.changes if each.first_day < change.first_day))
        if kept.start_on(change.first_day) == change.start:
            return kept
        return Calendar(self.first, (*kept.changes, change))


class _ChangingZone(tzinfo):
    """The clock of a venue that has changed its zone. The change skips or repeats times, as summer time does."""

    def __init__(self, calendar: Calendar) -> None:
        self._calendar = calendar

    def _in_own_zone(self, shown: datetime) -> datetime:
        """Gives a time with the zone that was in force when the clock showed it."""
        for change in reversed(self._calendar.changes):
            before = self._calendar.start_at(change.from_ms - 1).zone
            readings = [shown.replace(tzinfo=zone).timestamp() * 1000 for zone in (before, change.start.zone)]
            time_ms = max(readings) if shown.fold else min(readings)
            if time_ms >= change.from_ms:
                return shown.replace(tzinfo=change.start.zone)
        return shown.replace(tzinfo=self._calendar.first.zone)

    def utcoffset(self, shown: datetime | None) -> timedelta | None:
        return self._in_own_zone(shown).utcoffset() if shown else None

    def dst(self, shown: datetime | None) -> timedelta | None:
        return self._in_own_zone(shown).dst() if shown else None

    def tzname(self, shown: datetime | None) -> str | None:
        return self._in_own_zone(shown).tzname() if shown else None

    def fromutc(self, utc: datetime) -> datetime:
        return self._calendar.local(round(utc.replace(tzinfo=UTC).timestamp() * 1000))

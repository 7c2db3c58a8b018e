"""The venue's offsets from UTC as a table, for the pages. A browser's own zone rules may be years out of date."""

from bisect import bisect_left
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from service.basics.clock import DAY_MS, Calendar

_FIRST_YEAR = 2000
_YEARS_AHEAD = 5


class ClockOffset(NamedTuple):
    """How far the venue's clock is ahead of UTC, from a time until the next offset's."""

    from_ms: int
    offset_ms: int
    name: str  # such as BST


def clock_offsets(calendar: Calendar, now_ms: int) -> tuple[ClockOffset, ...]:
    """Gives the offsets in order, up to some years from now. The first and the last stand for all times beyond."""
    return _offsets_until(calendar, calendar.local(now_ms).year + _YEARS_AHEAD)


@lru_cache(maxsize=4)
def _offsets_until(calendar: Calendar, year: int) -> tuple[ClockOffset, ...]:
    """Finds each change of offset by looking at every day, since `zoneinfo` does not list them."""

    def offset_at(time_ms: int) -> ClockOffset:
        local = calendar.local(time_ms)
        offset_ms = (local.utcoffset() or timedelta()) // timedelta(milliseconds=1)
        return ClockOffset(time_ms, offset_ms, local.tzname() or "")

    def has_changed(time_ms: int) -> bool:
        offset = offset_at(time_ms)
        return (offset.offset_ms, offset.name) != (offsets[-1].offset_ms, offsets[-1].name)

    first_ms = _new_year_ms(_FIRST_YEAR)
    offsets = [offset_at(first_ms)]
    days = range(first_ms, _new_year_ms(year), DAY_MS)
    for time_ms in sorted([*days, *(change.from_ms for change in calendar.changes)]):
        while has_changed(time_ms):
            seconds = range(max(offsets[-1].from_ms, time_ms - DAY_MS), time_ms + 1, 1000)
            offsets.append(offset_at(seconds[bisect_left(seconds, True, key=has_changed)]))
    return tuple(offsets)


def _new_year_ms(year: int) -> int:
    return int(datetime(year, 1, 1, tzinfo=UTC).timestamp()) * 1000

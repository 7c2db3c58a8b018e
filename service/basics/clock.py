"""Time is milliseconds since 1970 in UTC. Gaming days follow the venue's wall clock, so two a year are not 24 hours."""

import time
from datetime import UTC, date, datetime, timedelta
from datetime import time as TimeOfDay
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, reset_tzpath

MINUTE_MS = 60_000
HOUR_MS = 60 * MINUTE_MS
DAY_MS = 24 * HOUR_MS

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


class Calendar(NamedTuple):
    """A venue's time zone, and the time of day at which its gaming day starts."""

    zone: ZoneInfo
    day_starts: TimeOfDay

    def local(self, time_ms: int) -> datetime:
        return datetime.fromtimestamp(time_ms / 1000, self.zone)

    def start_ms(self, day: date) -> int:
        """Gives when a gaming day begins: the first time, if the clocks go back and show its hour twice."""
        return _time_ms(day, self.day_starts, self.zone)

    def gaming_day(self, time_ms: int) -> date:
        day = self.local(time_ms).date()
        return day if time_ms >= self.start_ms(day) else day - timedelta(days=1)

"""The casino's wall clock, which the service reads too, and the gaming days that it makes."""

import time
from datetime import date, datetime, timedelta
from datetime import time as TimeOfDay
from zoneinfo import ZoneInfo

MINUTE_MS = 60_000
HOUR_MS = 60 * MINUTE_MS
_A_DAY = timedelta(days=1)

# Each is the evening before a month ends. In all but the last, the clocks change in the next day or two.
EVENINGS = (
    ("Europe/London", datetime(2024, 3, 30, 21)),
    ("America/New_York", datetime(2026, 10, 31, 21)),
    ("Europe/Berlin", datetime(2027, 10, 30, 21)),
    ("Asia/Kolkata", datetime(2026, 12, 31, 21)),
)


class WallClock:
    """Time passes only when it is told to, so that a seed always gives the same night."""

    def __init__(self, zone, evening, monkeypatch):
        self.zone = ZoneInfo(zone)
        self.day_starts = {date.min: TimeOfDay(6)}  # by the first day that starts so
        self.now_ms = _ms_of(evening.replace(tzinfo=self.zone))
        self.latest_ms = self.now_ms  # that it has ever shown
        self.last_outage_ms = 0  # when the last one ended
        self.steady_ms = 0
        monkeypatch.setattr(time, "time_ns", lambda: self.now_ms * 10**6)
        monkeypatch.setattr(time, "monotonic_ns", lambda: self.steady_ms * 10**6)

    def wait(self, ms):
        self.steady_ms += ms
        self.step(ms)

    def step(self, ms):
        """Sets the clock forward or back, with no time passing."""
        self.now_ms += ms
        self.latest_ms = max(self.latest_ms, self.now_ms)

    def local(self, time_ms):
        return datetime.fromtimestamp(time_ms / 1000, self.zone)

    @property
    def today(self):
        """The gaming day that it is now."""
        return self.day_of(self.now_ms)

    def day_of(self, time_ms):
        day = self.local(time_ms).date()
        return day if time_ms >= self.start_of(day) else day - _A_DAY

    def start_of(self, day):
        in_force = max(first_day for first_day in self.day_starts if first_day <= day)
        return self._at(day, self.day_starts[in_force])

    def start_days_at(self, time_of_day):
        """Changes the start of the gaming day, from the first later day that has that time still to come."""
        first_day = self.today + _A_DAY
        if self._at(first_day, time_of_day) <= self.now_ms:
            first_day += _A_DAY
        self.day_starts = {day: start for day, start in self.day_starts.items() if day < first_day}
        self.day_starts[first_day] = time_of_day

    def _at(self, day, time_of_day):
        return _ms_of(datetime.combine(day, time_of_day, self.zone))

    def until_midnight_ms(self):
        return self._at(self.local(self.now_ms).date() + _A_DAY, TimeOfDay(0)) - self.now_ms

    def until_next_day_ms(self):
        return self.start_of(self.today + _A_DAY) - self.now_ms


def _ms_of(moment):
    return int(moment.timestamp()) * 1000

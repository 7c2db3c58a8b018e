"""The casino's wall clock, which the service reads too, and the gaming days that it makes."""

import time
from datetime import datetime, timedelta
from datetime import time as TimeOfDay
from typing import NamedTuple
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


class Setting(NamedTuple):
    """The venue's `timezone` and `gaming_day_starts`."""

    zone: ZoneInfo
    starts: TimeOfDay

    def start_of(self, day):
        return _ms_of(datetime.combine(day, self.starts, self.zone))


class WallClock:
    """Time passes only when it is told to, so that a seed always gives the same night."""

    def __init__(self, zone, evening, monkeypatch):
        self.first_setting = Setting(ZoneInfo(zone), TimeOfDay(6))
        self.later_settings = {}  # by the first day that starts so, in order
        self.now_ms = _ms_of(evening.replace(tzinfo=ZoneInfo(zone)))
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
        """Gives a time as the clock showed it. It is set to a new zone as the first day in that zone starts."""
        begun = [setting for day, setting in self.later_settings.items() if setting.start_of(day) <= time_ms]
        return datetime.fromtimestamp(time_ms / 1000, [self.first_setting, *begun][-1].zone)

    def shows_twice(self, time_ms):
        """Whether the clock shows this time at another moment too, as summer time ends or the zone changes."""
        shown = self.local(time_ms).replace(tzinfo=None)
        others = [time_ms + halves * 30 * MINUTE_MS for halves in range(-4, 5) if halves]
        return any(self.local(other).replace(tzinfo=None) == shown for other in others)

    @property
    def today(self):
        """The gaming day that it is now."""
        return self.day_of(self.now_ms)

    def day_of(self, time_ms):
        day = self.local(time_ms).date()
        return day if time_ms >= self.start_of(day) else day - _A_DAY

    def start_of(self, day):
        begun = [setting for first_day, setting in self.later_settings.items() if first_day <= day]
        return [self.first_setting, *begun][-1].start_of(day)

    def change_to(self, setting):
        """Changes the setting, from the first later day whose start by it is still to come."""
        first_day = self.today + _A_DAY
        if setting.start_of(first_day) <= self.now_ms:
            first_day += _A_DAY
        self.later_settings = {day: each for day, each in self.later_settings.items() if day < first_day}
        self.later_settings[first_day] = setting

    def until_midnight_ms(self):
        now = self.local(self.now_ms)
        return _ms_of(datetime.combine(now.date() + _A_DAY, TimeOfDay(0), now.tzinfo)) - self.now_ms

    def until_next_day_ms(self):
        return self.start_of(self.today + _A_DAY) - self.now_ms


def _ms_of(moment):
    return int(moment.timestamp()) * 1000

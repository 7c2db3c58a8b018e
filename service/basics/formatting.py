"""Writes numbers, times and names for people. A dash stands where there is nothing to measure."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Protocol

from service.basics.clock import MINUTE_MS, Calendar
from service.games.money import Money

NOTHING = "–"
_SYMBOLS = {"GBP": "£", "EUR": "€"}


class HasBounds(Protocol):
    """Anything with a low and a high end, such as a confidence interval."""

    @property
    def low(self) -> float: ...

    @property
    def high(self) -> float: ...


def money(amount: Money, currency: str = "") -> str:
    symbol = _SYMBOLS.get(currency, currency and f"{currency}\xa0")
    sign = "−" if amount < 0 else ""
    major, minor = divmod(abs(amount), 100)
    return f"{sign}{symbol}{major:,}.{minor:02d}"


def number(value: float | None, places: int = 0) -> str:
    return NOTHING if value is None else f"{value:z,.{places}f}".replace("-", "−")


def percent(share: float | None, places: int = 2) -> str:
    return NOTHING if share is None else f"{number(share * 100, places)}%"


def span(interval: HasBounds | None) -> str:
    return f"{percent(interval.low)} to {percent(interval.high)}" if interval else NOTHING


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(items: Sequence[str]) -> str:
    """Joins items as `a, b and c`."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}"


def day(gaming_day: date | None) -> str:
    return f"{gaming_day.day} {gaming_day:%b %Y}" if gaming_day else "No date"


def days(first: date, last: date) -> str:
    return day(first) if first == last else f"{day(first)} to {day(last)}"


def moment(time_ms: int | None, calendar: Calendar) -> str:
    """Gives a local time with its zone's abbreviation, which tells apart the hour that comes twice in autumn."""
    return NOTHING if time_ms is None else f"{calendar.local(time_ms):%Y-%m-%d %H:%M %Z}".replace(" ", "\xa0")


def day_changes(calendar: Calendar, first: date, last: date) -> list[str]:
    """Gives, in words, each change of setting within a run of gaming days, or on the day after, which moves its end."""
    bearing = (change for change in calendar.changes if first <= change.first_day - timedelta(days=1) <= last)
    return [f"from {day(change.first_day)}, at {change.start}" for change in bearing]


def duration(length_ms: int) -> str:
    if length_ms < MINUTE_MS:
        return f"{length_ms // 1000} s"
    hours, minutes = divmod(round(length_ms / MINUTE_MS), 60)
    if not hours:
        return f"{minutes} min"
    return f"{hours:,} h {minutes} min" if minutes else f"{hours:,} h"


def clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def natural_order(names: tuple[str, ...]) -> list[str]:
    """Gives a sort key that puts T2 before T10."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold()) for name in names]

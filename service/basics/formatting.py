"""How numbers, times and names are written for people. A dash stands where there is nothing to measure."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Protocol

from service.basics.clock import MINUTE_MS, Calendar
from service.games.money import Money

NOTHING = "–"
_SYMBOLS = {"GBP": "£", "EUR": "€"}


class HasBounds(Protocol):
    @property
    def low(self) -> float: ...

    @property
    def high(self) -> float: ...


def money(amount: Money, currency: str = "") -> str:
    symbol = _SYMBOLS.get(currency, currency and f"{currency}\xa0")
    return f"{'−' * (amount < 0)}{symbol}{abs(amount) // 100:,}.{abs(amount) % 100:02d}"


def number(value: float | None, places: int = 0) -> str:
    return NOTHING if value is None else f"{value:z,.{places}f}".replace("-", "−")


def percent(share: float | None, places: int = 2) -> str:
    return NOTHING if share is None else f"{number(share * 100, places)}%"


def span(interval: HasBounds | None) -> str:
    return f"{percent(interval.low)} to {percent(interval.high)}" if interval else NOTHING


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Sequence[str]) -> str:
    """`a, b and c`"""
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def day(gaming_day: date | None) -> str:
    return f"{gaming_day.day} {gaming_day:%b %Y}" if gaming_day else "No date"


def days(first: date, last: date) -> str:
    return day(first) + (f" to {day(last)}" if last != first else "")


def moment(time_ms: int | None, calendar: Calendar) -> str:
    """With the zone's abbreviation, which tells apart the hour that comes twice in autumn."""
    return NOTHING if time_ms is None else f"{calendar.local(time_ms):%Y-%m-%d %H:%M %Z}".replace(" ", "\xa0")


def duration(length_ms: int) -> str:
    hours, minutes = divmod(round(length_ms / MINUTE_MS), 60)
    if length_ms < MINUTE_MS:
        return f"{length_ms // 1000} s"
    return f"{hours:,} h" + f" {minutes} min" * bool(minutes) if hours else f"{minutes} min"


def clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def natural_order(names: tuple[str, ...]) -> list[str]:
    """A sort key that puts T2 before T10."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold()) for name in names]

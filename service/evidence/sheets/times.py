"""Times as people write them. One with no offset is in the zone given, or UTC, whatever the machine's zone.

`01/03/2026` may be in March or January. It is read in the order that the sheet's other dates prove or that the user
gives, and is never guessed. Dates with dots are day first everywhere that they are used.
"""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import Literal

from dateutil import parser

DateOrder = Literal["day-first", "month-first"]

ClockStyle = Literal["dotted", "run together", "cut short"]
"""A time of day that a spreadsheet takes for a number. It cuts both `21.00` and `0021` short, to `21`."""

_NUMERIC = re.compile(r"(?<![\d:./+-])(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d)")
_SERIAL = re.compile(r"[3-7]\d{4}(?:[.,]\d+)?")  # a spreadsheet's day number, for the years 1982 to 2119
_SERIAL_DAY = re.compile(r"([3-7]\d{4})(?:[.,]0+)? (?=\d\d?:)")
_SERIAL_ZERO = datetime(1899, 12, 30)
_DOTTED_CLOCK = re.compile(r"(?:(?<=\d[ T])|(?<=\d, ))(\d\d?)[.,](\d\d?)(?:\.(\d\d))?(?![\d.,])")
_COLON_CLOCK = re.compile(r"(?<![\d+-])\d\d?:\d\d")  # but not an offset, such as +01:00
_CLOCK_ALONE: dict[ClockStyle, re.Pattern[str]] = {
    "dotted": re.compile(r"\d\d?[.,]\d\d?"),
    "run together": re.compile(r"\d{3,4}"),
    "cut short": re.compile(r"[1-9]?\d"),
}
_PART_OF_A_DATE = re.compile(r"\d+([./-] ?\d+)+\.?")
_PAST_24 = re.compile(r"(?<=\d[ T])2[4-9](?=:)")
_NAMED_OFFSET = re.compile(r"(?:UTC|GMT) ?(?=[-+]\d)")  # dateutil would reverse the sign, as POSIX does
_LONGEST = 80
_YEARS = range(1980, 2200)


@lru_cache(maxsize=256)
def date_order_in(text: str) -> DateOrder | None:
    """Gives the order that a date proves, if it proves one."""
    found = _NUMERIC.search(text)
    if not found:
        return None
    first, separator, second, _ = found.groups()
    if int(first) > 12:
        return "day-first"
    if int(second) > 12:
        return "month-first"
    return "day-first" if separator == "." else None


def has_own_date(time: str) -> bool:
    """Whether a cell in the `time` column is too long to hold only a time of day."""
    return len(time) > len("17:05:00.000000")


def clock_style_in(time: str) -> ClockStyle | None:
    """Gives the style of a cell in the `time` column, if it is a plain number."""
    if has_own_date(time):
        return None
    return next((style for style, pattern in _CLOCK_ALONE.items() if pattern.fullmatch(time)), None)


def spelt_out(time: str) -> str:
    """Gives `1:05` for a cell that has `105`, and `9:00` for one that has `9`."""
    style = clock_style_in(time)
    if style == "run together":
        return f"{time[:-2]}:{time[-2:]}"
    return f"{time}:00" if style == "cut short" else time


@lru_cache(maxsize=256)
def parse_time_ms(text: str, order: DateOrder | None = None, zone: tzinfo = UTC, days_later: int = 0) -> int:
    """Reads a date with or without a time, or raises ValueError. `days_later` moves the date and keeps the clock."""
    plain = _with_colons(text)
    if late_hour := _PAST_24.search(plain):  # as in 24:05, from somebody who carried on past midnight
        plain = _PAST_24.sub(f"{int(late_hour[0]) - 24:02}", plain)
        days_later += 1
    try:
        moment = datetime.fromisoformat(plain)
    except ValueError:
        moment = _parse_other_spelling(unicodedata.normalize("NFKC", plain), order)
    if moment.year not in _YEARS:
        raise ValueError(f"{text!r} is in the year {moment.year}")
    moment += timedelta(days=days_later)
    if not moment.tzinfo:
        moment = moment.replace(tzinfo=zone)
        if moment.utcoffset() != moment.replace(fold=1).utcoffset():
            raise ValueError(f"{text!r} is in the hour that the clocks changed: write its offset, such as +01:00")
    return round(moment.timestamp() * 1000)


def is_meant_as_date(text: str) -> bool:
    """Whether a text is a date, or tries to be one. It may lack its year, or name a day that does not exist."""
    if _PART_OF_A_DATE.fullmatch(text):
        return True
    return bool(text) and (_is_date(text) or _is_date(f"{text} 2000"))


def _is_date(text: str) -> bool:
    try:
        parse_time_ms(text, date_order_in(text) or "day-first")
    except ValueError:
        return False
    return True


def _with_colons(text: str) -> str:
    """Gives `23:58` for `23.58` after a date, which both parsers would take for 23:00.

    A spreadsheet takes `21.30` for a number, and saves it as `21.3` or `21,3`.
    """
    if _COLON_CLOCK.search(text):
        return text
    return _DOTTED_CLOCK.sub(lambda found: f"{found[1]:0>2}:{found[2]:0<2}:{found[3] or '00'}", text)


def _parse_other_spelling(text: str, order: DateOrder | None) -> datetime:
    if len(text) > _LONGEST:
        raise ValueError("is too long for a date and time")
    if _SERIAL.fullmatch(text):
        days = float(text.replace(",", "."))
        return _SERIAL_ZERO + timedelta(seconds=round(days * 86_400))
    day_number = _SERIAL_DAY.match(text)  # from a date column, with a time column after it
    if day_number:
        day = _SERIAL_ZERO + timedelta(days=int(day_number[1]))
        text = f"{day:%Y-%m-%d} {text[day_number.end() :]}"
    plain = _NUMERIC.sub(lambda found: _year_first(found, order), text)
    plain = _NAMED_OFFSET.sub("", plain)
    try:
        # Whatever the text leaves out comes from the default, so two defaults show it up.
        one = parser.parse(plain, default=datetime(1, 1, 1), tzinfos=_offset_s)
        other = parser.parse(plain, default=datetime(3, 3, 3), tzinfos=_offset_s)
    except (parser.ParserError, ArithmeticError):
        raise ValueError(f"{text!r} is not a date and time: write it as 2026-03-01 17:05") from None
    if one != other:
        raise ValueError(f"{text!r} lacks the day, month or year: write it as 2026-03-01 17:05, or add a date column")
    return one


def _year_first(found: re.Match[str], order: DateOrder | None) -> str:
    """Gives a date such as `21/03/26` as `2026-03-21`."""
    first, second, year = map(int, found.group(1, 3, 4))
    order = order or date_order_in(found[0])
    if not order and first != second:
        raise ValueError(f"{found[0]!r} may have the day or the month first: give --dates day-first or month-first")
    day, month = (second, first) if order == "month-first" else (first, second)
    if month > 12:
        raise ValueError(f"{found[0]!r} is not a {order} date")
    return f"{year + 2000 if year < 100 else year}-{month:02}-{day:02}"


def _offset_s(name: str | None, offset_s: int | None) -> int | None:
    if name and offset_s is None:
        raise ValueError(f"the zone {name!r} is not understood: write its offset, such as +01:00")
    return offset_s

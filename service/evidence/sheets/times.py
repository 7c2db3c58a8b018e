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

_NUMERIC = re.compile(r"(?<![\d:./+-])(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d)")
_SERIAL = re.compile(r"[3-7]\d{4}(?:[.,]\d+)?")  # a spreadsheet's day number, for the years 1982 to 2119
_SERIAL_DAY = re.compile(r"([3-7]\d{4})(?:[.,]0+)? (?=\d\d?:)")
_SERIAL_ZERO = datetime(1899, 12, 30)
_NAMED_OFFSET = re.compile(r"(?:UTC|GMT) ?(?=[-+]\d)")  # dateutil would reverse the sign, as POSIX does
_LONGEST = 80
_YEARS = range(1980, 2200)


@lru_cache(maxsize=256)
def date_order_in(text: str) -> DateOrder | None:
    found = _NUMERIC.search(text)
    if not found:
        return None
    if int(found[1]) > 12 or (found[2] == "." and int(found[3]) <= 12):
        return "day-first"
    return "month-first" if int(found[3]) > 12 else None


@lru_cache(maxsize=256)
def parse_time_ms(text: str, order: DateOrder | None = None, zone: tzinfo = UTC) -> int:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = _spelled(unicodedata.normalize("NFKC", text), order)
    if moment.year not in _YEARS:
        raise ValueError(f"{text!r} is in the year {moment.year}")
    if not moment.tzinfo:
        moment = moment.replace(tzinfo=zone)
        if moment.utcoffset() != moment.replace(fold=1).utcoffset():
            raise ValueError(f"{text!r} is in the hour that the clocks changed: write its offset, such as +01:00")
    return round(moment.timestamp() * 1000)


def _spelled(text: str, order: DateOrder | None) -> datetime:
    if len(text) > _LONGEST:
        raise ValueError("is too long for a date and time")
    if _SERIAL.fullmatch(text):
        return _SERIAL_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    if day := _SERIAL_DAY.match(text):  # a date column's day number, with a time column after it
        text = f"{_SERIAL_ZERO + timedelta(days=int(day[1])):%Y-%m-%d} {text[day.end() :]}"
    plain = _NAMED_OFFSET.sub("", _NUMERIC.sub(lambda found: _year_first(found, order), text))
    try:
        # Whatever the text leaves out comes from the default, so two defaults show it up.
        one, other = (parser.parse(plain, default=datetime(n, n, n), tzinfos=_offset_s) for n in (1, 3))
    except (parser.ParserError, ArithmeticError):
        raise ValueError(f"{text!r} is not a date and time: write it as 2026-03-01 17:05") from None
    if one != other:
        raise ValueError(f"{text!r} lacks the day, month or year: write it as 2026-03-01 17:05, or add a date column")
    return one


def _year_first(found: re.Match[str], order: DateOrder | None) -> str:
    first, second, year = int(found[1]), int(found[3]), int(found[4])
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

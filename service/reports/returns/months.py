"""Months as a return names them, such as `2026-03`."""

import re
from datetime import date, timedelta

from service.basics.errors import BadInput


def first_day_of(month: str) -> date:
    found = re.fullmatch(r"((?:19[7-9]|2\d\d)\d)-(0?[1-9]|1[0-2])", month.strip())
    if not found:
        raise BadInput(f"{month[:40]!r} is not a month: write it like 2026-03.")
    return date(int(found[1]), int(found[2]), 1)


def next_month(first: date) -> date:
    return (first + timedelta(days=31)).replace(day=1)


def first_and_last_day(month: str) -> tuple[date, date]:
    first = first_day_of(month)
    return first, next_month(first) - timedelta(days=1)

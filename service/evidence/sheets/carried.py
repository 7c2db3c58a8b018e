"""What a round takes from the rounds before it in a sheet: its dealer, and the night that its date stands for.

A form has one date, which is the calendar date of its first round. So where the times under one date pass midnight, the
later rounds are on the next day. A date that is written afresh starts again.

A form that was begun after midnight may have the evening's date instead. Its rounds are marked, since the sheet alone
does not show which night they are in. Nor does `24:05` for `00:05`, as that is written under either date.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import time
from typing import NamedTuple

from service.basics.clock import DAY_MS, HOUR_MS, MINUTE_MS
from service.evidence.sheets.headers import SheetRow
from service.evidence.sheets.times import has_own_date, parse_time_ms, spelt_out

_HALF_A_DAY_MS = DAY_MS // 2


class CarriedFacts(NamedTuple):
    """What one round does not say for itself."""

    dealer: str = ""  # the last that was written above it, at its table
    days_later: int = 0  # than its date says
    begun_after_midnight: bool = False  # if so, the evening's date would put it one more day later


class _RoundTime(NamedTuple):
    number: int | None
    place: int  # among the sheet's rounds
    clock_ms: int  # since midnight
    days_in_clock: int = 0  # that have been taken out of `clock_ms`, and that reading the time will add

    def on_the_clock(self, night_ends_ms: int) -> "_RoundTime":
        """Gives a time of the night that was written as 24:05 as if it were 00:05."""
        if DAY_MS <= self.clock_ms < DAY_MS + night_ends_ms:
            return self._replace(clock_ms=self.clock_ms - DAY_MS, days_in_clock=1)
        return self


class CarriedDown:
    """Takes a sheet's hands in order, and then says what each round takes from those before it."""

    def __init__(self) -> None:
        self._on_duty: dict[tuple[str, str], str] = {}  # by tab and table
        self._dealers: dict[int, str] = {}  # by the round's place
        self._times: dict[tuple[str, str, str], list[_RoundTime]] = defaultdict(list)  # by tab, table and date
        self._rounds_begun = 0

    def take(self, place: int, row: SheetRow) -> None:
        """Takes a row of the round that has this place. An export says everything in each row."""
        is_first_row = place == self._rounds_begun
        if is_first_row:
            self._rounds_begun += 1
        if row["as_of"]:
            return
        table = row.header.source.tab, row["table"].casefold()
        if row["dealer"]:
            self._on_duty[table] = row["dealer"]
        if not is_first_row:
            return
        if table in self._on_duty:
            self._dealers[place] = self._on_duty[table]
        clock_ms = _clock_ms(row)
        if clock_ms is not None:
            number = int(row["round"]) if row["round"].isdecimal() and len(row["round"]) < 16 else None
            self._times[*table, row["date"]].append(_RoundTime(number, place, clock_ms))

    def by_place(self, night_ends: time) -> dict[int, CarriedFacts]:
        """Gives the facts of each round that has any."""
        night_ends_ms = night_ends.hour * HOUR_MS + night_ends.minute * MINUTE_MS
        found = {place: CarriedFacts(dealer) for place, dealer in self._dealers.items()}
        for times in self._times.values():
            for place, facts in _nights(times, night_ends_ms):
                if any(facts):
                    found[place] = facts._replace(dealer=self._dealers.get(place, ""))
        return found


def _clock_ms(row: SheetRow) -> int | None:
    """Gives a row's time of day, if its date is in another cell. A time that cannot be read is reported later."""
    if not row["date"] or not row["time"] or has_own_date(row["time"]):
        return None
    any_midnight = "2001-01-01"
    try:
        return parse_time_ms(f"{any_midnight} {spelt_out(row['time'])}") - parse_time_ms(any_midnight)
    except ValueError:
        return None


def _nights(times: list[_RoundTime], night_ends_ms: int) -> Iterator[tuple[int, CarriedFacts]]:
    """Gives the place of each round under one date, and what the times before it say of its own date."""
    times = [each.on_the_clock(night_ends_ms) for each in times]
    if all(each.number is not None for each in times):
        times = sorted(times)  # the rows may have been sorted by something else
    days = 0
    before_midnight_ms = 0
    begun_after_midnight = False
    for above, each in zip([times[0], *times], times, strict=False):
        step_ms = each.clock_ms - above.clock_ms
        if step_ms < -_HALF_A_DAY_MS and _follows(each, above):
            days += 1
            before_midnight_ms = above.clock_ms
        elif step_ms > _HALF_A_DAY_MS and days and abs(each.clock_ms - before_midnight_ms) < HOUR_MS:
            days -= 1  # a line from before midnight that was written late
        if days == 0 and each.clock_ms < night_ends_ms:
            begun_after_midnight = True
        elif step_ms > _HALF_A_DAY_MS:
            begun_after_midnight = False
        yield each.place, CarriedFacts(days_later=days - each.days_in_clock, begun_after_midnight=begun_after_midnight)


def _follows(each: _RoundTime, above: _RoundTime) -> bool:
    """Whether a round was played after another. Numbers alone may not show it, as they may start again each morning."""
    has_next_number = above.number is not None and each.number == above.number + 1
    return each.place > above.place or has_next_number

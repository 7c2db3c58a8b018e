"""Checks that it is known which night a paper form is in, if it was begun after midnight.

Such a form has the evening's date or the calendar's. It has the calendar's if it then carries on from where another
form ends, or if the night after is still to come. Otherwise the user is asked, and one answer holds for the whole file.
"""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from service.basics.clock import DAY_MS, HOUR_MS
from service.basics.formatting import day
from service.evidence.sheets.cells import SheetOptions
from service.evidence.sheets.headers import SheetRow
from service.evidence.sheets.problems import Remarks
from service.evidence.sheets.reader import SheetRound

_ONE_DAY = timedelta(days=1)
_IF_THEY_DIFFER = "The answer is for the whole file, so put forms that are dated in different ways into separate files"


class _NightStart(NamedTuple):
    """The first of a run of rounds on a form that was begun after midnight."""

    row: SheetRow
    time_ms: int  # if the form has the calendar's date
    carries_on: bool  # whether that is just after the end of another form


def check_nights(rounds: list[SheetRound], options: SheetOptions, now_ms: int, problems: Remarks) -> None:
    """Asks about each form whose night is in doubt. Refuses the evening's date for one that shows the calendar's."""
    starts = list(_night_starts(rounds, options))
    if options.night_date == "evening":
        for start in starts:
            if start.carries_on:
                message = f"carries on from the round before, so it has the new date. {_IF_THEY_DIFFER}"
                problems.add(start.row.address, "date", message)
    elif not options.night_date:
        in_doubt = [start for start in starts if not start.carries_on and start.time_ms + DAY_MS <= now_ms]
        _ask_about(in_doubt, options, problems)


def _ask_about(starts: list[_NightStart], options: SheetOptions, problems: Remarks) -> None:
    first_of_form: dict[tuple[str, str], _NightStart] = {}  # by tab and date
    for start in starts:
        first_of_form.setdefault((start.row.address.tab, start.row["date"]), start)
    for place, start in enumerate(first_of_form.values()):
        written = datetime.fromtimestamp(start.time_ms / 1000, options.zone)
        nights = f"the night of {day(written.date() - _ONE_DAY)} or of {day(written.date())}"
        advice = f". {_IF_THEY_DIFFER}" if place else ": choose under “A sheet begun after midnight”"
        problems.add(start.row.address, "date", f"{written:%H:%M} may be in {nights}{advice}")


def _night_starts(rounds: list[SheetRound], options: SheetOptions) -> Iterator[_NightStart]:
    known = sorted(each.played.time_ms or 0 for each in rounds if not each.begun_after_midnight)
    others = [(_by_the_calendar(each, options), each.rows[0]) for each in rounds if each.begun_after_midnight]
    before_ms = 0
    for time_ms, row in sorted(others, key=lambda other: other[0]):
        if time_ms - before_ms > HOUR_MS:
            yield _NightStart(row, time_ms, _carries_on(time_ms, known))
        before_ms = time_ms


def _by_the_calendar(read: SheetRound, options: SheetOptions) -> int:
    """Gives a round's time if its form has the calendar's date."""
    moment = datetime.fromtimestamp((read.played.time_ms or 0) / 1000, options.zone)
    if options.night_date == "evening":
        moment -= _ONE_DAY
    return round(moment.timestamp() * 1000)


def _carries_on(time_ms: int, known: list[int]) -> bool:
    """Whether a time is just after a run of rounds. One that is in the midst of them may well be of another night."""
    place = bisect_right(known, time_ms)
    has_round_before = place > 0 and time_ms - known[place - 1] <= HOUR_MS
    has_round_after = place < len(known) and known[place] - time_ms <= HOUR_MS
    return has_round_before and not has_round_after

"""The venue's calendar, which the ledger keeps so that editing a setting moves no round to another day.

A start of the service records a new `timezone` or `gaming_day_starts`, with the gaming day from which it applies. Until
then an edit of the file counts nowhere.
"""

from collections.abc import Iterable
from datetime import date, time
from zoneinfo import ZoneInfo

from service.basics.clock import Calendar, DayChange, DayStart
from service.basics.formatting import day, moment
from service.ledger.clock_steps import latest_time
from service.ledger.entry import VENUE, Entry
from service.ledger.events.chips import ChipsCounted
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.events.reporting import ReturnStatement, TrialDeclared
from service.ledger.events.rounds import RoundClosed
from service.ledger.events.venue import GamingDaysSet
from service.ledger.ledger import Ledger

_ON_A_GAMING_DAY = (RoundClosed.type, ChipsCounted.type, PaperTotalsEntered.type, TrialDeclared.type)


def venue_calendar(ledger: Ledger, configured: DayStart, as_of: int | None = None) -> Calendar:
    """Gives the calendar on record, up to an event if one is named. `configured` serves if the ledger has none yet."""
    settings = list(ledger.entries(GamingDaysSet.type))
    if not settings:
        return Calendar(configured)
    known = [entry for entry in settings if as_of is None or entry.id <= as_of]
    return calendar_in(_since_old_filing(ledger, known or settings[:1]))


def recorded_calendar(ledger: Ledger) -> Calendar:
    """Gives the calendar of a ledger on which the service has started, for a process that has no configuration."""
    return calendar_in(_since_old_filing(ledger, list(ledger.entries(GamingDaysSet.type))))


def calendar_in(settings: Iterable[Entry]) -> Calendar:
    """Gives the calendar that one or more `GamingDaysSet` entries make. The first holds for all that came before it."""
    first, *later = settings
    calendar = Calendar(_start_in(first.read(GamingDaysSet)))
    for entry in later:
        event = entry.read(GamingDaysSet)
        start = _start_in(event)
        first_day = event.first_day or calendar.next_day_for(start, entry.time_ms)
        calendar = calendar.with_change(DayChange(first_day, start))
    return calendar


def _start_in(event: GamingDaysSet) -> DayStart:
    time_of_day, zone = event.start.split(" in ")
    return DayStart(ZoneInfo(zone), time.fromisoformat(time_of_day))


def _since_old_filing(ledger: Ledger, settings: list[Entry]) -> list[Entry]:
    """Leaves out the settings that had been replaced when an earlier release last filed a return.

    That release cut all of history by the setting of the day. Cutting it otherwise would restate what it filed.
    """
    undated = [entry for entry in settings if entry.read(GamingDaysSet).first_day is None]
    if len(undated) < 2:
        return settings
    filings = ledger.entries(ReturnStatement.type, after=undated[1].id)
    last_filing = max((entry.id for entry in filings if entry.read(ReturnStatement).day_changes is None), default=0)
    in_force = max((entry.id for entry in undated if entry.id < last_filing), default=0)
    return [entry for entry in settings if entry.id >= in_force]


def change_of_days(ledger: Ledger, configured: DayStart, now_ms: int) -> str | None:
    """Says what a start now would change about gaming days, and from when."""
    change = _change_due(ledger, configured, now_ms)
    if change is None:
        return None
    if change.first_day == date.min:
        return f"Gaming days will start at {configured}. Nothing has been played, so that applies from the next start."
    calendar = venue_calendar(ledger, configured).with_change(change)
    begins = moment(calendar.start_ms(change.first_day), calendar)
    return (
        f"If the service is started now, gaming days start at {configured} from {day(change.first_day)}, "
        f"which begins at {begins}. Earlier rounds keep their days."
    )


def record_days(ledger: Ledger, configured: DayStart, now_ms: int) -> Calendar:
    """Records when gaming days start, unless that is on record already, and gives the calendar."""
    if not ledger.latest(GamingDaysSet.type):
        ledger.append(VENUE, [GamingDaysSet(str(configured))])
    elif change := _change_due(ledger, configured, now_ms):
        ledger.append(VENUE, [GamingDaysSet(str(configured), change.first_day)])
    return venue_calendar(ledger, configured)


def _change_due(ledger: Ledger, configured: DayStart, now_ms: int) -> DayChange | None:
    """Gives the change that brings the calendar on record to the configured setting, if it needs one."""
    calendar = venue_calendar(ledger, configured)
    reached_ms = latest_time(ledger, now_ms, _ON_A_GAMING_DAY)
    is_to_come = any(change.from_ms > reached_ms for change in calendar.changes)
    if calendar.start_on(date.max) == configured and not is_to_come:
        return None
    if not any(ledger.latest(event_type) for event_type in _ON_A_GAMING_DAY):
        return DayChange(date.min, configured)
    # A change to come is dated again, in case the clock was far ahead when it was recorded.
    change = DayChange(calendar.next_day_for(configured, reached_ms), configured)
    return None if calendar.with_change(change) == calendar else change

"""Where the venue's days are cut. Every report cuts all of history by today's setting, so a change goes on record."""

from service.basics.clock import Calendar
from service.ledger.entry import VENUE
from service.ledger.events.venue import GamingDaysSet
from service.ledger.ledger import Ledger


def _in_words(calendar: Calendar) -> str:
    return f"{calendar.day_starts:%H:%M} in {calendar.zone.key}"


def change_of_days(ledger: Ledger, calendar: Calendar) -> str | None:
    """Gives a warning if the calendar starts gaming days at another time than the one on record."""
    was = _recorded_start(ledger)
    now = _in_words(calendar)
    if was in (None, now):
        return None
    return f"Gaming days started at {was}, and now start at {now}. Past rounds may fall on other days in reports."


def record_days(ledger: Ledger, calendar: Calendar) -> None:
    """Records when gaming days start, unless that is on record already."""
    start = _in_words(calendar)
    if start != _recorded_start(ledger):
        ledger.append(VENUE, [GamingDaysSet(start)])


def _recorded_start(ledger: Ledger) -> str | None:
    latest = ledger.latest(GamingDaysSet.type)
    return latest[0].read(GamingDaysSet).start if latest else None

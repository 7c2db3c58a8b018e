"""Where the venue's days are cut. Every report cuts all of history by today's setting, so a change goes on record."""

from service.basics.clock import Calendar
from service.ledger.entry import VENUE, Draft
from service.ledger.events.venue import GamingDaysSet
from service.ledger.ledger import Ledger


def _in_words(calendar: Calendar) -> str:
    return f"{calendar.day_starts:%H:%M} in {calendar.zone.key}"


def change_of_days(ledger: Ledger, calendar: Calendar) -> str | None:
    was, now = next((entry.data["start"] for entry in ledger.latest(GamingDaysSet.type)), None), _in_words(calendar)
    if was in (None, now):
        return None
    return f"Gaming days started at {was}, and now start at {now}. Past rounds may fall on other days in reports."


def record_days(ledger: Ledger, calendar: Calendar) -> None:
    if change_of_days(ledger, calendar) or not ledger.latest(GamingDaysSet.type):
        ledger.append(VENUE, [Draft(GamingDaysSet.type, {"start": _in_words(calendar)})])

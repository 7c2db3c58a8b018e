"""Holding the table. No message here names a card, or depends on a face-down one."""

from service.games.alerts import AlertKind, AlertRaised
from service.games.custody.state import Custody
from service.games.game import Event, Untyped
from service.games.observations import Place


def hold(custody: Custody, code: str, message: str, *, needs_supervisor: bool, **evidence: object) -> list[Event]:
    """The first cause stays on the tablet, unless a graver one follows."""
    if custody.hold and custody.hold.needs_supervisor >= needs_supervisor:
        return []
    return [Untyped("table_held", {"code": code, "message": message, "needs_supervisor": needs_supervisor, **evidence})]


def hold_and_alert(
    custody: Custody,
    kind: AlertKind,
    message: str,
    place: Place | None = None,
    after_round: str | None = None,
    **evidence: object,
) -> list[Event]:
    seat = place if isinstance(place, int) else None
    return [
        *hold(custody, kind.value, message, needs_supervisor=True, **evidence),
        AlertRaised(kind, message, seat=seat, after_round=after_round),
    ]


def name_of(place: Place) -> str:
    return "the dealer" if place == "dealer" else f"seat {place}"

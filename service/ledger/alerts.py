"""Alerts in the ledger: raising one, and how it and its acknowledgement find each other."""

from typing import NamedTuple

from service.games.game import alert as alert_event
from service.ledger.entry import VENUE, Draft, Entry
from service.ledger.ledger import Ledger

ACKNOWLEDGED = "alert_acknowledged"


class Subject(NamedTuple):
    """Alerts with the same subject are repeats. An acknowledgement closes them, up to the one that it names."""

    kind: str
    table: str | None
    about: str | int | None  # a player, else a seat; or the message, for an alert about no table
    mode: str | None  # of its round


def raise_alert(ledger: Ledger, kind: str, message: str, table: str | None = None, *, by: str = "") -> None:
    """On the venue's chain, for what belongs to no round. Whoever it is `by` cannot acknowledge it."""
    raised = alert_event(kind, message)
    ledger.append(VENUE, [Draft(raised.type, raised.data | ({"table": table} if table else {}))], by)


def place_of(alert: Entry) -> tuple[str | None, int | None]:
    """Its table and round. A table raises an alert on its own chain, and the detectors name one on the venue's."""
    if alert.chain != VENUE:
        return alert.chain, alert.round
    data = alert.data
    return data.get("table"), data.get("round")


def subject_of(alert: Entry, mode: str | None) -> Subject:
    data, (table, _) = alert.data, place_of(alert)
    return Subject(data["kind"], table, (data.get("player") or data.get("seat")) if table else data["message"], mode)


def closed_by(acknowledgement: Entry) -> tuple[Subject, int]:
    """The subject, and the id of the last of its alerts that is closed."""
    data = acknowledgement.data
    return Subject._make(data[name] for name in Subject._fields), data["through"]

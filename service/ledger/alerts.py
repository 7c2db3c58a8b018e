"""How an alert and its acknowledgement find each other in the ledger, for the live queue and for reports alike."""

from typing import NamedTuple

from service.ledger.entry import VENUE, Entry

ACKNOWLEDGED = "alert_acknowledged"


class Subject(NamedTuple):
    """Alerts with the same subject are repeats. An acknowledgement closes them, up to the one that it names."""

    kind: str
    table: str | None
    about: str | int | None  # a player, else a seat; or the message, for an alert about no table
    mode: str | None  # of its round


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

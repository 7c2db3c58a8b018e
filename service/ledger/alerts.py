"""Alerts in the ledger: raising one, and how it and its acknowledgement find each other."""

from typing import NamedTuple

from service.games.alerts import AlertKind, AlertRaised
from service.ledger.entry import VENUE, Draft, Entry
from service.ledger.ledger import Ledger


class AlertSubject(NamedTuple):
    """Alerts with the same subject are repeats. An acknowledgement closes them, up to the one that it names."""

    kind: AlertKind
    table: str | None
    about: str | int | None  # a player, else a seat; or the message, for an alert about no table
    mode: str | None  # of its round


def raise_alert(ledger: Ledger, kind: AlertKind, message: str, table: str | None = None, *, by: str = "") -> None:
    """On the venue's chain, for what belongs to no round. Whoever it is `by` cannot acknowledge it."""
    ledger.append(VENUE, [Draft.of(AlertRaised(kind, message, table))], by)


def table_and_round_of(alert: Entry) -> tuple[str | None, int | None]:
    """Its table and round. A table raises an alert on its own chain, and the detectors name one on the venue's."""
    if alert.chain != VENUE:
        return alert.chain, alert.round
    raised = alert.read(AlertRaised)
    return raised.table, raised.round


def subject_of(alert: Entry, mode: str | None) -> AlertSubject:
    raised = alert.read(AlertRaised)
    table, _ = table_and_round_of(alert)
    about = (raised.player or raised.seat) if table else raised.message
    return AlertSubject(raised.kind, table, about, mode)


def closed_by(acknowledgement: Entry) -> tuple[AlertSubject, int]:
    """The subject, and the id of the last of its alerts that is closed."""
    data = acknowledgement.data
    return AlertSubject(AlertKind(data["kind"]), data["table"], data["about"], data["mode"]), data["through"]

"""Alerts in the ledger: raising one, and how it and its acknowledgement find each other."""

from typing import NamedTuple

from service.games.alerts import AlertKind, AlertRaised
from service.ledger.entry import VENUE, Entry
from service.ledger.events.notes import AlertAcknowledged
from service.ledger.ledger import Ledger


class AlertSubject(NamedTuple):
    """What an alert is about. Alerts with the same subject are repeats, and one acknowledgement closes them."""

    kind: AlertKind
    table: str | None
    about: str | int | None  # a player, a seat or a tray session; or the message, for an alert about no table
    mode: str | None  # of its round


def raise_alert(ledger: Ledger, kind: AlertKind, message: str, table: str | None = None, *, by: str = "") -> None:
    """Raises an alert that belongs to no round, on the venue's chain. Whoever it is `by` cannot acknowledge it."""
    ledger.append(VENUE, [AlertRaised(kind, message, table)], by)


def table_and_round_of(alert: Entry) -> tuple[str | None, int | None]:
    """Gives an alert's table and round. A table's own alerts are on its chain, and the others name them."""
    if alert.chain != VENUE:
        return alert.chain, alert.round
    raised = alert.read(AlertRaised)
    return raised.table, raised.round


def subject_of(alert: Entry, mode: str | None) -> AlertSubject:
    """Gives an alert's subject. `mode` is that of its round, which the alert does not hold."""
    raised = alert.read(AlertRaised)
    table, _ = table_and_round_of(alert)
    # Earlier releases stored no difference, and acknowledged all of a table's sessions as one subject.
    session = raised.session if raised.difference else None
    about = (raised.player or raised.seat or session) if table else raised.message
    return AlertSubject(raised.kind, table, about, mode)


def closed_by(acknowledgement: Entry) -> tuple[AlertSubject, int]:
    """Gives the subject that an acknowledgement answers, and the id of the last alert that it closes."""
    answer = acknowledgement.read(AlertAcknowledged)
    return AlertSubject(answer.kind, answer.table, answer.about, answer.mode), answer.through

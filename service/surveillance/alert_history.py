"""Every alert, open or not, with its evidence and with the acknowledgement that answered it."""

from collections.abc import Collection, Iterable
from itertools import islice

from service.games.alerts import AlertRaised
from service.games.game import Json
from service.ledger.alerts import AlertSubject, closed_by
from service.ledger.entry import Entry
from service.ledger.events.notes import AlertAcknowledged
from service.ledger.ledger import Ledger
from service.ledger.lookup import newest_first
from service.ledger.notes import Notes
from service.surveillance.alerts import REPEATS_SHOWN, AlertQueue, QueuedAlert, heading

MOST_LISTED = 50


class AlertHistory:
    """Looks alerts up in the ledger, and gives them as pages show them."""

    def __init__(self, ledger: Ledger, queue: AlertQueue) -> None:
        self._ledger = ledger
        self._queue = queue
        self._notes = Notes(ledger)

    def acknowledged(self, most: int, table: str | None = None, before: int | None = None) -> list[Json]:
        """Gives the latest acknowledgements, newest first, each with the repeats that it closed."""
        at_table = {"table": [table]} if table else {}
        answers = newest_first(self._ledger, AlertAcknowledged.type, before=before, where=at_table)
        return [self._view_of_closed(answer) for answer in islice(answers, most)]

    def of_round(self, table: str, number: int) -> list[Json]:
        alerts = newest_first(self._ledger, AlertRaised.type, where={"table": [table], "round": [number]})
        return [self._view_of_one(alert) for alert in alerts]

    def of_player(self, pseudonyms: Collection[str]) -> list[Json]:
        alerts = newest_first(self._ledger, AlertRaised.type, where={"player": pseudonyms})
        return [self._view_of_one(alert) for alert in islice(alerts, MOST_LISTED)]

    def with_ids(self, ids: Iterable[int]) -> list[Json]:
        """Gives these alerts in the order asked for. An id that is not an alert's is passed over."""
        entries = map(self._ledger.entry, ids)
        return [self._view_of_one(entry) for entry in entries if entry and entry.type == AlertRaised.type]

    def _view_of_one(self, alert: Entry) -> Json:
        """Gives an alert without its repeats, and with the first acknowledgement that covers it."""
        subject = self._queue.subject(alert)
        later_answers = self._of_same_kind_and_table(AlertAcknowledged.type, subject, after=alert.id)
        answers = [answer for answer in later_answers if _closes(answer, subject, alert)]
        return self._view(subject, [alert], 1, answers[-1] if answers else None)

    def _view_of_closed(self, answer: Entry) -> Json:
        """Gives the alerts that an acknowledgement closed, as one group."""
        subject, through = closed_by(answer)
        count = answer.read(AlertAcknowledged).count
        candidates = self._of_same_kind_and_table(AlertRaised.type, subject, before=through + 1)
        repeats = (alert for alert in candidates if self._queue.subject(alert) == subject)
        shown = list(islice(repeats, min(count, REPEATS_SHOWN)))
        return self._view(subject, shown, count, answer)

    def _of_same_kind_and_table(
        self, entry_type: str, subject: AlertSubject, after: int = 0, before: int | None = None
    ) -> Iterable[Entry]:
        wanted = {"kind": [subject.kind.value]}
        if subject.table:
            wanted["table"] = [subject.table]
        return newest_first(self._ledger, entry_type, after=after, before=before, where=wanted)

    def _view(self, subject: AlertSubject, repeats: list[Entry], count: int, answer: Entry | None) -> Json:
        newest, *earlier = (self._queue.alert_view(subject.table, QueuedAlert.of(entry)) for entry in repeats)
        answer_view = self._answer_view(answer) if answer else None
        return heading(subject) | newest | {"count": count, "earlier": earlier, "answer": answer_view}

    def _answer_view(self, answer: Entry) -> Json:
        note = self._notes.view(answer)
        return {"id": answer.id, "by": answer.actor, "time_ms": answer.time_ms, "note": note["text"], "erasable": note}


def _closes(answer: Entry, subject: AlertSubject, alert: Entry) -> bool:
    closed, through = closed_by(answer)
    return closed == subject and through >= alert.id

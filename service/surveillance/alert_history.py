"""Alerts for good, open or not: each with its evidence, and with the acknowledgement that answered it."""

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
    def __init__(self, ledger: Ledger, queue: AlertQueue) -> None:
        self._ledger, self._queue = ledger, queue
        self._notes = Notes(ledger)

    def acknowledged(self, most: int, table: str | None = None, before: int | None = None) -> list[Json]:
        """Newest first, each with the repeats that it closed."""
        at_table = {"table": [table]} if table else {}
        answers = newest_first(self._ledger, AlertAcknowledged.type, before=before, where=at_table)
        return [self._closed_by(answer) for answer in islice(answers, most)]

    def of_round(self, table: str, number: int) -> list[Json]:
        return self._singly(newest_first(self._ledger, AlertRaised.type, where={"table": [table], "round": [number]}))

    def of_player(self, pseudonyms: Collection[str]) -> list[Json]:
        return self._singly(
            islice(newest_first(self._ledger, AlertRaised.type, where={"player": pseudonyms}), MOST_LISTED)
        )

    def with_ids(self, ids: Iterable[int]) -> list[Json]:
        return self._singly(entry for entry in map(self._ledger.entry, ids) if entry and entry.type == AlertRaised.type)

    def _singly(self, alerts: Iterable[Entry]) -> list[Json]:
        views = []
        for entry in alerts:
            subject = self._queue.subject(entry)
            answers = [
                each
                for each in self._like(AlertAcknowledged.type, subject, after=entry.id)
                if _closes(each, subject, entry)
            ]
            views.append(self._view(subject, [entry], 1, answers[-1] if answers else None))
        return views

    def _closed_by(self, answer: Entry) -> Json:
        (subject, through), count = closed_by(answer), answer.data["count"]
        alike = self._like(AlertRaised.type, subject, before=through + 1)
        repeats = islice((each for each in alike if self._queue.subject(each) == subject), min(count, REPEATS_SHOWN))
        return self._view(subject, list(repeats), count, answer)

    def _like(
        self, entry_type: str, subject: AlertSubject, after: int = 0, before: int | None = None
    ) -> Iterable[Entry]:
        wanted = {"kind": [subject.kind]} | ({"table": [subject.table]} if subject.table else {})
        return newest_first(self._ledger, entry_type, after=after, before=before, where=wanted)

    def _view(self, subject: AlertSubject, repeats: list[Entry], count: int, answer: Entry | None) -> Json:
        newest, *earlier = (self._queue.told(subject.table, QueuedAlert.of(entry)) for entry in repeats)
        said = answer and self._said(answer)
        return heading(subject) | newest | {"count": count, "earlier": earlier, "answer": said}

    def _said(self, answer: Entry) -> Json:
        note = self._notes.view(answer)
        return {"id": answer.id, "by": answer.actor, "time_ms": answer.time_ms, "note": note["text"], "erasable": note}


def _closes(answer: Entry, subject: AlertSubject, alert: Entry) -> bool:
    closed, through = closed_by(answer)
    return closed == subject and through >= alert.id

"""A change of shift: one supervisor's note to the next, with what was outstanding, signed for by both."""

import threading

from service.games.game import Json, Refusal
from service.ledger.entry import VENUE, Draft, Entry
from service.ledger.events.notes import ShiftHandedOver
from service.ledger.ledger import Ledger
from service.ledger.notes import Notes, note_fields
from service.ledger.once import unused_receipt


class Shifts:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._lock = ledger, threading.Lock()
        self._notes = Notes(ledger)

    def hand_over(self, request_id: str, by: str, to: str, note: str, outstanding: Json) -> None:
        if by == to:
            raise Refusal("own_action", "The supervisor who takes over must give their own name and password.")
        with self._notes.keeping(note, VENUE, request_id) as digest, self._lock:
            if receipt := unused_receipt(self._ledger, request_id, ShiftHandedOver.type, to, digest):
                data = {"to": to, "outstanding": outstanding} | note_fields(digest)
                self._ledger.append(VENUE, [Draft(ShiftHandedOver.type, data)], by, supervisor=to, receipt=receipt)

    def latest(self, most: int) -> list[Json]:
        """Newest first."""
        return [self._view(entry) for entry in self._ledger.latest(ShiftHandedOver.type, most)]

    def _view(self, entry: Entry) -> Json:
        data, note = entry.data, self._notes.view(entry)
        signed = {"by": entry.actor, "to": data["to"], "time_ms": entry.time_ms}
        return signed | {"note": note["text"], "erasable": note, "outstanding": data["outstanding"]}

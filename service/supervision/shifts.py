"""A change of shift: one supervisor's note to the next, with what was outstanding, signed for by both."""

import threading

from service.games.game import Json, Refusal
from service.ledger.entry import VENUE, Entry
from service.ledger.events.notes import ShiftHandedOver
from service.ledger.ledger import Ledger
from service.ledger.notes import Notes
from service.ledger.once import unused_receipt


class Shifts:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._lock = threading.Lock()
        self._notes = Notes(ledger)

    def hand_over(self, request_id: str, by: str, to: str, note: str, outstanding: Json) -> None:
        if by == to:
            raise Refusal("own_action", "The supervisor who takes over must give their own name and password.")
        with self._notes.keeping(note, VENUE, request_id) as digest, self._lock:
            if receipt := unused_receipt(self._ledger, request_id, ShiftHandedOver.type, to, digest):
                handover = ShiftHandedOver(to, outstanding, note="", note_sha256=digest)
                self._ledger.append(VENUE, [handover], by, supervisor=to, receipt=receipt)

    def latest(self, most: int) -> list[Json]:
        """Gives the latest handovers, newest first."""
        return [self._view(entry) for entry in self._ledger.latest(ShiftHandedOver.type, most)]

    def _view(self, entry: Entry) -> Json:
        handover = entry.read(ShiftHandedOver)
        note = self._notes.view(entry)
        return {
            "by": entry.actor,
            "to": handover.to,
            "time_ms": entry.time_ms,
            "note": note["text"],
            "erasable": note,
            "outstanding": handover.outstanding,
        }

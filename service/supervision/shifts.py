"""A change of shift: one supervisor's note to the next, with what was outstanding, signed for by both."""

import threading

from service.games.game import Json, Refusal
from service.ledger.entry import VENUE, Entry
from service.ledger.events.notes import ShiftHandedOver
from service.ledger.ledger import Ledger
from service.ledger.notes import Notes
from service.ledger.once import is_recent, unused_receipt

_COMPARED = 100  # of the latest handovers: more than a venue's pits make at one change of shift


class Shifts:
    """Records handovers, and lists the latest."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._lock = threading.Lock()
        self._notes = Notes(ledger)

    def hand_over(self, request_id: str, by: str, to: str, note: str, outstanding: Json) -> None:
        if by == to:
            raise Refusal("own_action", "The supervisor who takes over must give their own name and password.")
        with self._notes.keeping(note, VENUE, request_id) as digest, self._lock:
            if receipt := unused_receipt(self._ledger, request_id, ShiftHandedOver.type, to, digest):
                self._require_new(by, to)
                handover = ShiftHandedOver(to, outstanding, note="", note_sha256=digest)
                self._ledger.append(VENUE, [handover], by, supervisor=to, receipt=receipt)

    def _require_new(self, by: str, to: str) -> None:
        """Refuses a shift that has just been handed over, unless it has been handed back since."""
        for entry in filter(is_recent, self._ledger.latest(ShiftHandedOver.type, _COMPARED)):
            taken_by = entry.read(ShiftHandedOver).to
            if taken_by == by:
                return
            if (entry.actor, taken_by) == (by, to):
                raise Refusal("repeated", f"Your handover to {to} is on record already. See “Latest handovers”.")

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

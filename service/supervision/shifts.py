"""A change of shift: one supervisor's note to the next, with what was outstanding, signed for by both."""

import threading

from service.games.game import Json, Refusal
from service.ledger.entry import VENUE, Draft
from service.ledger.ledger import Ledger
from service.ledger.once import unused_receipt

HANDED_OVER = "shift_handed_over"


class Shifts:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._lock = ledger, threading.Lock()

    def hand_over(self, request_id: str, by: str, to: str, note: str, outstanding: Json) -> None:
        if by == to:
            raise Refusal("own_action", "The supervisor who takes over must give their own name and password.")
        with self._lock:
            if receipt := unused_receipt(self._ledger, request_id, HANDED_OVER, to, note):
                data = {"to": to, "note": note, "outstanding": outstanding}
                self._ledger.append(VENUE, [Draft(HANDED_OVER, data)], by, supervisor=to, receipt=receipt)

    def latest(self, most: int) -> list[Json]:
        """Newest first."""
        entries = self._ledger.latest(HANDED_OVER, most)
        return [entry.data | {"by": entry.actor, "time_ms": entry.time_ms} for entry in entries]

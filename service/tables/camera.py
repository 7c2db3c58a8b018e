"""A table's camera, as the service knows it: a worker elsewhere that sends heartbeats and readings.

An overhead camera may look only at a showdown, or at an empty table for a supervisor who is setting it up.
From the close of bets it may watch the betting spots, and nothing else. A dealing window never sends a picture.
"""

import secrets
import threading
from collections.abc import Callable, Mapping
from typing import Literal

from service.games.cards import Card
from service.games.game import Json, Refusal
from service.games.observations import CardRead, Fault, Observation

CameraPermit = Literal["look", "watch"]

_HEARTBEAT_S = 1.5
_SILENT_AFTER_MS = 6000


class Camera:
    def __init__(self, view: str, report: Callable[[Observation], None], changed: Callable[[], None]) -> None:
        self.view = view
        self.driver, self.kind = ("camera", "camera") if view == "overhead" else ("dealing_window", "dealing window")
        self.online, self.errors = False, 0
        self.problem = f"The {self.kind} is offline: its worker has not connected yet."
        self._report, self._changed = report, changed
        self._leaves: dict[CameraPermit, Json | None] = {"look": None, "watch": None}
        self._lent_for: dict[CameraPermit, object] = {}
        self._leaves_changed = threading.Condition()
        self._lock = threading.RLock()
        self._heard_ms = 0
        self._last_card = ("", 0)

    def start(self) -> None:
        """Its worker is another process, which comes and goes by itself."""

    def stop(self) -> None:
        self.grant("look", None)
        self.grant("watch", None)

    def grant(self, leave: CameraPermit, terms: Json | None, occasion: object = None) -> None:
        """Opens a new look or watch unless this one is already open, or closes it."""
        with self._leaves_changed:
            if self._lent_for.get(leave) != (terms, occasion):
                self._lent_for[leave] = (terms, occasion)
                self._leaves[leave] = terms and {"id": secrets.token_hex(8)} | terms
                self._leaves_changed.notify_all()

    def open_permit(self, leave: CameraPermit, leave_id: str) -> Json:
        """Raises Refusal if it has closed."""
        terms = self._leaves[leave]
        if not terms or terms["id"] != leave_id:
            raise Refusal("look_closed", "The camera may not look now.")
        return terms

    def next_permits(self, known: Mapping[CameraPermit, str | None], *, hurry: bool) -> dict[CameraPermit, Json | None]:
        """Waits a moment for a look or watch to differ from the one that the worker knows."""

        def differs() -> bool:
            return any((self._leaves[leave] or {}).get("id") != leave_id for leave, leave_id in known.items())

        with self._leaves_changed:
            self._leaves_changed.wait_for(differs, _HEARTBEAT_S / 5 if hurry else _HEARTBEAT_S)
            return dict(self._leaves)

    def heard(self, problem: str, now_ms: int) -> None:
        with self._lock:
            self._heard_ms = now_ms
            self._set_problem(problem)

    def check_alive(self, now_ms: int) -> None:
        with self._lock:
            if self.online and now_ms - self._heard_ms > _SILENT_AFTER_MS:
                self._set_problem("its worker does not answer")

    def card_passed(self, run: str, number: int, card: Card) -> None:
        """A dealing window's card. One that is sent again is let go, and one that went missing is a fault."""
        with self._lock:
            last_run, last_number = self._last_card
            if run == last_run and number <= last_number:
                return
            if run == last_run and number > last_number + 1:
                self.errors += 1
                self._report(Fault("sequence_gap", "A card passed the dealing window, but never reached the service."))
            self._last_card = (run, number)
            self._report(CardRead(card))

    def _set_problem(self, problem: str) -> None:
        was_online, said = self.online, f"The {self.kind} is offline: {problem}." if problem else ""
        if said != self.problem:
            self.online, self.problem = not problem, said
            if was_online and self.view == "window":
                self._report(Fault("link_lost", said))
            self._changed()

"""A table's camera, as the service knows it: a worker elsewhere that sends heartbeats and readings.

An overhead camera may look only at a showdown, or at an empty table for a supervisor who is setting it up. A dealing
window never sends a picture.
"""

import secrets
import threading
from collections.abc import Callable

from service.games.cards import Card
from service.games.game import Json
from service.games.observations import CardRead, Fault, Observation

_HEARTBEAT_S = 1.5
_SILENT_AFTER_MS = 6000


class Camera:
    def __init__(self, view: str, report: Callable[[Observation], None], changed: Callable[[], None]) -> None:
        self.view = view
        self.driver, self.kind = ("camera", "camera") if view == "overhead" else ("dealing_window", "dealing window")
        self.online, self.errors = False, 0
        self.problem = f"The {self.kind} is offline: its worker has not connected yet."
        self.look: Json | None = None
        self._report, self._changed = report, changed
        self._look_is_for: object = None
        self._look_changed = threading.Condition()
        self._lock = threading.RLock()
        self._heard_ms = 0
        self._last_card = ("", 0)

    def start(self) -> None:
        """Its worker is another process, which comes and goes by itself."""

    def stop(self) -> None:
        self.set_look(None, None, {})

    def set_look(self, purpose: str | None, occasion: object, zones: Json) -> None:
        """Opens a new look unless this one is already open, or closes it."""
        with self._look_changed:
            if self._look_is_for != (purpose, occasion, zones):
                self._look_is_for = (purpose, occasion, zones)
                self.look = {"id": secrets.token_hex(8), "purpose": purpose, "zones": zones} if purpose else None
                self._look_changed.notify_all()

    def next_look(self, known: str | None, *, hurry: bool) -> Json | None:
        """Waits a moment for the look to differ from the one that the worker knows."""
        wait_s = _HEARTBEAT_S / 5 if hurry else _HEARTBEAT_S
        with self._look_changed:
            self._look_changed.wait_for(lambda: (self.look["id"] if self.look else None) != known, wait_s)
            return self.look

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

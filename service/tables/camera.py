"""A table's camera, as the service knows it: a worker elsewhere that sends heartbeats and readings.

An overhead camera's worker may report only under a permit, of which there are two. It may *look* at the cards at a
showdown, or at an empty table for a supervisor who is setting it up. From the close of bets it may *watch* the betting
spots, and nothing else. A dealing window never sends a picture.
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
_HURRIED_HEARTBEAT_S = 0.3
_SILENT_AFTER_MS = 6000


class Camera:
    """One camera: whether its worker is there, and what that worker is now permitted to do."""

    def __init__(self, view: str, report: Callable[[Observation], None], changed: Callable[[], None]) -> None:
        self.view = view  # overhead or window
        self.driver = "camera" if view == "overhead" else "dealing_window"
        self.kind = "camera" if view == "overhead" else "dealing window"
        self.online = False
        self.errors = 0  # cards that never reached the service
        self.problem = f"The {self.kind} is offline: its worker has not connected yet."
        self._report = report
        self._changed = changed

        self._permits: dict[CameraPermit, Json | None] = {"look": None, "watch": None}  # each one's id and terms
        self._granted_for: dict[CameraPermit, object] = {}
        self._permits_changed = threading.Condition()

        self._lock = threading.RLock()
        self._heard_ms = 0
        self._run = ""  # a worker numbers its cards afresh each time it runs
        self._last_number = 0

    def start(self) -> None:
        """Does nothing, since the worker is another process, which comes and goes by itself."""

    def stop(self) -> None:
        """Withdraws both permits."""
        self.grant("look", None)
        self.grant("watch", None)

    def grant(self, permit: CameraPermit, terms: Json | None, occasion: object = None) -> None:
        """Grants a permit, or withdraws it if `terms` is None. New terms or a new occasion give it a new id."""
        with self._permits_changed:
            if self._granted_for.get(permit) != (terms, occasion):
                self._granted_for[permit] = (terms, occasion)
                self._permits[permit] = {"id": secrets.token_hex(8), **terms} if terms else None
                self._permits_changed.notify_all()

    def require_permit(self, permit: CameraPermit, permit_id: str) -> Json:
        """Gives a permit's terms. Raises Refusal if it has been withdrawn or replaced."""
        terms = self._permits[permit]
        if not terms or terms["id"] != permit_id:
            raise Refusal("look_closed", "The camera may not look now.")
        return terms

    def next_permits(self, known: Mapping[CameraPermit, str | None], *, hurry: bool) -> dict[CameraPermit, Json | None]:
        """Gives the permits, as soon as one has another id than the worker knows, or else after a moment."""

        def has_changed() -> bool:
            return any(self._id_of(permit) != known_id for permit, known_id in known.items())

        with self._permits_changed:
            self._permits_changed.wait_for(has_changed, _HURRIED_HEARTBEAT_S if hurry else _HEARTBEAT_S)
            return dict(self._permits)

    def heard(self, problem: str, now_ms: int) -> None:
        """Takes a heartbeat. The camera is online if that reports no problem."""
        with self._lock:
            self._heard_ms = now_ms
            self._set_problem(problem)

    def check_alive(self, now_ms: int) -> None:
        """Takes the camera offline if its heartbeats have stopped."""
        with self._lock:
            if self.online and now_ms - self._heard_ms > _SILENT_AFTER_MS:
                self._set_problem("its worker does not answer")

    def card_passed(self, run: str, number: int, card: Card) -> None:
        """Reports a dealing window's card. One that is sent again is ignored, and one that went missing is a fault."""
        with self._lock:
            if run == self._run and number <= self._last_number:
                return
            if run == self._run and number > self._last_number + 1:
                self.errors += 1
                self._report(Fault("sequence_gap", "A card passed the dealing window, but never reached the service."))
            self._run = run
            self._last_number = number
            self._report(CardRead(card))

    def _id_of(self, permit: CameraPermit) -> str | None:
        terms = self._permits[permit]
        return terms["id"] if terms else None

    def _set_problem(self, problem: str) -> None:
        sentence = f"The {self.kind} is offline: {problem}." if problem else ""
        if sentence == self.problem:
            return
        was_online = self.online
        self.online = not problem
        self.problem = sentence
        if was_online and self.view == "window":
            self._report(Fault("link_lost", sentence))
        self._changed()

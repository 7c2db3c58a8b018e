"""The worker's line to the service, which alone knows whether the cards are face up.

The service opens a *look* for a showdown or for setting up, and a *watch* of the betting spots alone from the close of
bets. Both are permits that lapse unless renewed, so a worker that loses the service stops by itself.
"""

import http.client
import json
import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from hardware.camera.connection import Connector

log = logging.getLogger(__name__)

_LOOK_LAPSES_S = 4
_RETRY_S = 0.5


class TokenRefused(Exception):
    """The service does not know this token, so trying again is no use."""


class LookPermit(NamedTuple):
    """The service's permission to read the cards in these zones."""

    id: str
    purpose: str  # showdown or setup
    zones: dict[str, list[list[float]]]
    opened_s: float


class WatchPermit(NamedTuple):
    """The service's permission to read the betting spots, and nothing else."""

    id: str
    purpose: str | None  # wagers or setup; none when only pictures are wanted
    round: int
    revealed: bool
    layout: int  # its version
    wanted: list[str]  # pictures
    opened_s: float


Permit = TypeVar("Permit", LookPermit, WatchPermit)


def _renewed(kind: type[Permit], known: Permit | None, given: dict[str, Any] | None) -> Permit | None:
    """Gives the permit that the service now grants. One that is already known keeps its opening time."""
    if not given:
        return None
    return known if known and known.id == given["id"] else kind(**given, opened_s=time.monotonic())


class Uplink:
    """Sends a worker's reports to the service, and keeps the permits that the service grants."""

    def __init__(self, url: str, token: str, certificate: Path | None) -> None:
        self._connector = Connector(url, certificate)
        self._token = token
        self._look: LookPermit | None = None
        self._watch: WatchPermit | None = None
        self._renewed_s = 0.0
        self._reached = True
        self.refused = threading.Event()

    @property
    def look(self) -> LookPermit | None:
        return self._look if time.monotonic() - self._renewed_s < _LOOK_LAPSES_S else None

    @property
    def watch(self) -> WatchPermit | None:
        return self._watch if time.monotonic() - self._renewed_s < _LOOK_LAPSES_S else None

    def send(self, path: str, body: dict[str, Any]) -> dict[str, Any] | None:
        """Gives the service's answer, or None if it did not take the message."""
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        try:
            with closing(self._connector.connect()) as line:
                line.request("POST", f"/api/camera/{path}", json.dumps(body).encode(), headers)
                reply = line.getresponse()
                answer: dict[str, Any] = json.load(reply)
        except (OSError, ValueError, http.client.HTTPException) as problem:
            if self._reached:
                log.warning("Cannot reach the service at %s: %s", self._connector.host, problem)
            self._reached = False
            return None
        self._reached = True
        if reply.status == 401:
            self.refused.set()
        return answer if reply.status == 200 else None

    def introduce(self) -> str:
        """Waits for the service, and gives this camera's view: `overhead` or `window`."""
        while not (answer := self.send("heartbeat", {"problem": "it is starting"})):
            if self.refused.wait(_RETRY_S):
                raise TokenRefused
        return str(answer["view"])

    def keep_in_touch(self, problem: Callable[[], str]) -> None:
        """Sends heartbeats until the token is refused. Each is answered when a permit changes, or after a moment."""
        while not self.refused.is_set():
            known = {"look": self._look and self._look.id, "watch": self._watch and self._watch.id}
            answer = self.send("heartbeat", {"problem": problem()} | known) or {}
            self._look = _renewed(LookPermit, self._look, answer.get("look"))
            self._watch = _renewed(WatchPermit, self._watch, answer.get("watch"))
            self._renewed_s = time.monotonic()
            if not answer:
                time.sleep(_RETRY_S)

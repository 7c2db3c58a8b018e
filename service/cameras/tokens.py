"""Issues and checks cameras' tokens. One lets a worker report for one camera, and every other route refuses it."""

import secrets
import threading
from typing import NamedTuple

from service.ledger.entry import VENUE
from service.ledger.events.cameras import CameraTokenIssued
from service.ledger.ledger import Ledger
from service.ledger.staff import token_hash


class CameraId(NamedTuple):
    """Names one of the venue's cameras."""

    table: str
    view: str  # overhead or window


def issue_token(ledger: Ledger, camera: CameraId) -> str:
    """Gives a new token, which ends the camera's earlier one."""
    token = secrets.token_hex(32)
    ledger.append(VENUE, [CameraTokenIssued(camera.table, camera.view, token_hash(token))])
    return token


class CameraTokens:
    """The tokens that are now good: those on record, and those of the workers that this process started."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._read_up_to = 0
        self._issued: dict[CameraId, str] = {}  # the hash of each camera's latest token
        self._own_workers: dict[str, CameraId] = {}  # by the hash of its token
        self._lock = threading.Lock()

    def for_own_worker(self, camera: CameraId) -> str:
        """Gives a token that lasts as long as this process."""
        token = secrets.token_hex(32)
        self._own_workers[token_hash(token)] = camera
        return token

    def camera_of(self, token: str) -> CameraId | None:
        """Gives the camera that a token is for, if it is good."""
        sent = token_hash(token)
        if sent in self._own_workers:
            return self._own_workers[sent]
        with self._lock:
            # The command line issues tokens from another process, so there may be new ones.
            for entry in self._ledger.entries(CameraTokenIssued.type, after=self._read_up_to):
                issued = entry.read(CameraTokenIssued)
                self._issued[CameraId(issued.table, issued.view)] = issued.token_hash
                self._read_up_to = entry.id
            return next((camera for camera, latest in self._issued.items() if latest == sent), None)

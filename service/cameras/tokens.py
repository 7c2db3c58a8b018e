"""Device tokens. One lets a worker report for one camera, and is no login: every other route refuses it."""

import secrets
import threading
from typing import NamedTuple

from service.ledger.entry import VENUE, Draft
from service.ledger.ledger import Ledger
from service.ledger.staff import token_hash

_ISSUED = "camera_token_issued"


class CameraId(NamedTuple):
    """Which camera."""

    table: str
    view: str


def issue_token(ledger: Ledger, post: CameraId) -> str:
    """A new token, which ends the camera's earlier one."""
    token = secrets.token_hex(32)
    ledger.append(VENUE, [Draft(_ISSUED, post._asdict() | {"token_hash": token_hash(token)})])
    return token


class CameraTokens:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._read_up_to = ledger, 0
        self._hashes: dict[CameraId, str] = {}
        self._passing: dict[str, CameraId] = {}
        self._lock = threading.Lock()

    def for_own_worker(self, post: CameraId) -> str:
        """A token that lasts as long as this process."""
        token = secrets.token_hex(32)
        self._passing[token_hash(token)] = post
        return token

    def post_of(self, token: str) -> CameraId | None:
        sent = token_hash(token)
        with self._lock:
            for entry in self._ledger.entries(_ISSUED, after=self._read_up_to):  # the command line issues them
                issued, self._read_up_to = entry.data, entry.id
                self._hashes[CameraId(issued["table"], issued["view"])] = issued["token_hash"]
            return self._passing.get(sent) or next((post for post, own in self._hashes.items() if own == sent), None)

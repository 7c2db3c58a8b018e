"""Pictures of play: private files beside the ledger, which holds only their hashes, so they can be deleted in time."""

import os
import shutil
from hashlib import sha256
from pathlib import Path

from service.basics.clock import HOUR_MS, utc_text
from service.games.game import Event, Json, Refusal, Untyped
from service.ledger.events.cameras import StillKept


def _day(time_ms: int) -> str:
    return utc_text(time_ms)[:10]


class Stills:
    def __init__(self, folder: Path, keep_days: int) -> None:
        self._folder, self._keep_ms = folder, keep_days * 24 * HOUR_MS

    def keep(self, jpeg: bytes, now_ms: int) -> Event:
        """Stores a still, and gives the event that vouches for it."""
        kept = {"day": _day(now_ms), "sha256": sha256(jpeg).hexdigest()}
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self._path(kept).parent.mkdir(mode=0o700, exist_ok=True)
        self._path(kept).touch(mode=0o600)
        with self._path(kept).open("wb") as file:
            file.write(jpeg)
            file.flush()
            os.fsync(file.fileno())
        return Untyped(StillKept.type, kept)

    def is_there(self, kept: Json) -> bool:
        return self._path(kept).exists()

    def picture(self, kept: Json) -> bytes:
        try:
            jpeg = self._path(kept).read_bytes()
        except FileNotFoundError:
            raise Refusal("no_such_still", "That still has been deleted.") from None
        if sha256(jpeg).hexdigest() != kept["sha256"]:
            raise Refusal("still_altered", "That still no longer matches its hash in the ledger.")
        return jpeg

    def prune(self, now_ms: int) -> None:
        for day in self._folder.glob("????-??-??"):
            if day.name < _day(now_ms - self._keep_ms):
                shutil.rmtree(day, ignore_errors=True)

    def _path(self, kept: Json) -> Path:
        return self._folder / f"{kept['day']}/{kept['sha256']}.jpg"

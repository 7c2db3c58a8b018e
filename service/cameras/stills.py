"""Keeps pictures of play in private files. The ledger holds only their hashes, so they can be deleted in time."""

import shutil
from hashlib import sha256
from pathlib import Path

from hardware.whole_files import write_whole
from service.basics.clock import DAY_MS, utc_text
from service.games.game import Refusal
from service.ledger.events.cameras import StillKept


class Stills:
    """The folder of pictures, with a folder inside it for each day."""

    def __init__(self, folder: Path, keep_days: int) -> None:
        self._folder = folder
        self._keep_ms = keep_days * DAY_MS

    def keep(self, jpeg: bytes, now_ms: int) -> StillKept:
        """Stores a picture, and gives the event that vouches for it."""
        kept = StillKept(_day(now_ms), sha256(jpeg).hexdigest())
        path = self._path(kept)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        write_whole(path, jpeg)
        return kept

    def is_there(self, kept: StillKept) -> bool:
        return self._path(kept).exists()

    def picture(self, kept: StillKept) -> bytes:
        """Reads a picture. Raises Refusal if it has been deleted or altered."""
        try:
            jpeg = self._path(kept).read_bytes()
        except FileNotFoundError:
            raise Refusal("no_such_still", "That still has been deleted.") from None
        if sha256(jpeg).hexdigest() != kept.sha256:
            raise Refusal("still_altered", "That still no longer matches its hash in the ledger.")
        return jpeg

    def prune(self, now_ms: int) -> None:
        """Deletes the days that are no longer to be kept."""
        first_kept = _day(now_ms - self._keep_ms)
        for day in self._folder.glob("????-??-??"):
            if day.name < first_kept:
                shutil.rmtree(day, ignore_errors=True)

    def _path(self, kept: StillKept) -> Path:
        return self._folder / kept.day / f"{kept.sha256}.jpg"


def _day(time_ms: int) -> str:
    return utc_text(time_ms)[:10]

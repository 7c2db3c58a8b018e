"""What bundles and workbooks share as ZIP files that somebody else made."""

import lzma
import zipfile
import zlib
from pathlib import Path

from service.basics.errors import BadInput

DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, OSError, ValueError, OverflowError)
"""The errors that `zipfile` raises on a damaged or encrypted archive."""

_MOST_GROWTH = 100  # real ones grow 5 to 30 times
_ANY_MAY_HOLD = 4 << 20


def room_in(path: Path, archive: zipfile.ZipFile) -> int:
    """Gives the most bytes that the archive may unpack to, and refuses one that holds more or has a password."""
    members = archive.infolist()
    if any(member.flag_bits & 1 for member in members):
        raise BadInput(f"{path} has a password: save a copy without one.")
    room = _ANY_MAY_HOLD + _MOST_GROWTH * archive.start_dir
    if sum(member.file_size for member in members) > room:
        raise too_much(path)
    return room


def too_much(path: Path) -> BadInput:
    return BadInput(f"{path} unpacks to over {_MOST_GROWTH} times its size, as no real one does. It was not read.")

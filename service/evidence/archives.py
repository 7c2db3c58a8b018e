"""What bundles and workbooks share as ZIP files that somebody else made."""

import lzma
import zipfile
import zlib
from pathlib import Path
from typing import IO, cast

from zlib_ng import zlib_ng

from service.basics.errors import BadInput

_BAD_STREAM = (zlib.error, cast(type[Exception], zlib_ng.error), lzma.LZMAError, EOFError)
DAMAGE = (zipfile.BadZipFile, *_BAD_STREAM, RuntimeError, OSError, ValueError, OverflowError)
"""All that the library raises on a damaged or encrypted archive."""

_MOST_GROWTH = 100  # real ones grow 5 to 30 times
_ANY_MAY_HOLD = 4 << 20


def room_in(path: Path, archive: zipfile.ZipFile) -> int:
    """The most that reading it may give, so that time follows the file's size. Refuses one that says it holds more."""
    members = archive.infolist()
    if any(member.flag_bits & 1 for member in members):
        raise BadInput(f"{path} has a password: save a copy without one.")
    room = _ANY_MAY_HOLD + _MOST_GROWTH * archive.start_dir
    if sum(member.file_size for member in members) > room:
        raise too_much(path)
    return room


def open_member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    """As `archive.open`, but it unpacks twice as quickly. Should `zipfile` change, it will only be slower."""
    file = archive.open(name)
    if archive.getinfo(name).compress_type == zipfile.ZIP_DEFLATED:
        vars(file)["_decompressor"] = zlib_ng.decompressobj(-zlib_ng.MAX_WBITS)
    return file


def too_much(path: Path) -> BadInput:
    return BadInput(f"{path} unpacks to over {_MOST_GROWTH} times its size, as no real one does. It was not read.")

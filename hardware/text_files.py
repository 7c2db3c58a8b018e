"""Reads text as editors and spreadsheets save it. The service uses this too, since hardware may not import it."""

import codecs
import re
from pathlib import Path

from charset_normalizer import from_bytes

_UNMISTAKABLE = ["utf_8", "utf_16"]  # the library tries "utf_16" only after a byte-order mark
_ENCODINGS = [*_UNMISTAKABLE, "utf_16_le", "utf_16_be", "cp1252"]
# The library judges by samples, so it would take UTF-8 with one bad byte for Windows-1252 and spoil every accent.
_UTF8_LETTER = re.compile(rb"[\xc2-\xc5\xce-\xd1][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")
_UTF16_WORD = re.compile(rb"\x00(?:[ -~]\x00){3}")
_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\ufeff\u200b\x1a\x00")


def decode_text(data: bytes) -> str:
    """Gives the text in a user's file. Raises ValueError with the cause, to be put after the file's name."""
    match = from_bytes(
        _with_utf16_mark(data),
        cp_isolation=_UNMISTAKABLE if _UTF8_LETTER.search(data) else _ENCODINGS,
        threshold=0.5,  # rows of amounts and suits look less like prose than the default allows
    ).best()
    if match is None:
        raise ValueError("it is not text, or it mixes two encodings: save it again as UTF-8")
    return str(match)


def _with_utf16_mark(data: bytes) -> bytes:
    """Gives UTF-16 its byte-order mark. Without one, the library takes a file with many suits for UTF-8."""
    word = _UTF16_WORD.search(data[:1024])
    if not word or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data
    mark = codecs.BOM_UTF16_LE if word.start() % 2 else codecs.BOM_UTF16_BE
    return mark + data


def read_lines(path: Path, most_bytes: int) -> list[str]:
    """Gives a file's lines, without invisible characters. Raises ValueError, naming the file, if it cannot be read."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > most_bytes:
        raise ValueError(f"{path} is too large: the limit is {most_bytes // 2**20} MB")
    try:
        text = decode_text(data)
    except ValueError as problem:
        raise ValueError(f"cannot read {path}: {problem}") from None
    return re.split(r"\r{0,2}\n|\r", text.translate(_INVISIBLE))

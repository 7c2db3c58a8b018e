"""Keeps a device's raw bytes for support: one read a line in hex, with `pause` and `lost` where those happened.

A capture holds live cards. It is a private file, and its content never goes into a message.
"""

import os
import re
from datetime import UTC, datetime
from pathlib import Path

from hardware.protocols.parser import Piece
from hardware.text_files import read_lines

MOST_BYTES = 64 * 2**20
_HEADER = b"# Pitwatch capture. It holds cards: keep it private.\n"
_SEPARATORS = re.compile(r"0x|[,;:\"-]")


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


class CaptureFile:
    """A private file to which a device's bytes are added as they arrive."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def add(self, piece: Piece) -> str | None:
        """Appends a line, or says why it cannot. The file is opened each time, so it may be moved away at any time."""
        text = piece.hex(" ").upper() if isinstance(piece, bytes) else piece
        return self._append(f"{text}  # {datetime.now(UTC).isoformat(timespec='milliseconds')}\n".encode())

    def check(self) -> str | None:
        """Gives the reason why nothing could be added, or None."""
        return self._append(b"")

    def _append(self, line: bytes) -> str | None:
        try:
            with open(self._path, "ab+", opener=_private) as file:
                size = file.tell()
                if size and os.pread(file.fileno(), len(_HEADER), 0) != _HEADER:
                    return f"{self._path} holds something other than a capture"
                if size + len(line) > MOST_BYTES:
                    return f"{self._path} has reached {MOST_BYTES // 2**20} MB"
                if not self._path.is_file():
                    return f"{self._path} is not a file"
                os.fchmod(file.fileno(), 0o600)
                file.write(line if size else _HEADER + line)
        except OSError as error:
            return f"cannot write {self._path}: {error.strerror or 'it is not a file'}"
        return None


def read_capture(path: Path) -> list[Piece]:
    """Reads a capture, or any file of hex bytes. Raises ValueError."""
    pieces: list[Piece] = []
    for number, line in enumerate(read_lines(path, 2 * MOST_BYTES), 1):
        text = _SEPARATORS.sub(" ", line.partition("#")[0].lower()).strip()
        if text in ("pause", "lost"):
            pieces.append("pause" if text == "pause" else "lost")
        elif text:
            try:
                pieces.append(bytes.fromhex(text))
            except ValueError:
                raise ValueError(f"{path}, line {number}: expected bytes in hex, as in 05 30 53") from None
    if not pieces:
        raise ValueError(f"{path} holds no bytes")
    return pieces

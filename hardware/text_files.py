"""Text as editors and spreadsheets save it: UTF-8 or UTF-16, with any line ending."""

import codecs
import re
from pathlib import Path

_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\ufeff\u200b\x1a\x00")


def read_lines(path: Path, most_bytes: int) -> list[str]:
    """Raises ValueError, naming the file, if it cannot be read."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > most_bytes:
        raise ValueError(f"{path} is too large: the limit is {most_bytes // 2**20} MB")
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"
    lines = re.split(r"\r{0,2}\n|\r", data.decode(encoding, "replace").translate(_INVISIBLE))
    return ["" if line.startswith("```") else line for line in lines]  # such lines come with a copy from a chat

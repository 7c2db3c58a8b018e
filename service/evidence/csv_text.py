"""CSV as it leaves Pitwatch, in which typed text never becomes a formula, and that text as it is read back."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

_BLOCK_LENGTH = 1 << 20
_FORMULA = re.compile(r"""(^|;)(?='*[\s"]*[=+\-@＝＋－＠])|^(?='*[\t\r\n])""")  # noqa: RUF001
_GUARDED = re.compile(r"""(^|;)'(?='*[\s"]*[=+\-@＝＋－＠])|^'(?='*[\t\r\n])""")  # noqa: RUF001


def csv_blocks(rows: Iterable[Sequence[str]]) -> Iterator[bytes]:
    """Gives the rows as CSV in UTF-8, about a megabyte at a time."""
    block = io.StringIO()
    writer = csv.writer(block, lineterminator="\n")
    for row in rows:
        writer.writerow(row)
        if block.tell() >= _BLOCK_LENGTH:
            yield block.getvalue().encode()
            block = io.StringIO()
            writer = csv.writer(block, lineterminator="\n")
    yield block.getvalue().encode()


@lru_cache(maxsize=4096)
def guard_text(text: str) -> str:
    """Gives typed text for a CSV cell, with an apostrophe before whatever a spreadsheet would run as a formula.

    That includes text after a semicolon, where a spreadsheet in much of Europe starts a new cell.
    """
    return _FORMULA.sub(lambda found: f"{found[0]}'", re.sub(r"\r\n?", "\n", text))


@lru_cache(maxsize=4096)
def read_text(text: str) -> str:
    """Gives a cell's text as it was typed, without the apostrophes of `guard_text`."""
    return unicodedata.normalize("NFC", _GUARDED.sub(lambda found: found[0][:-1], text))

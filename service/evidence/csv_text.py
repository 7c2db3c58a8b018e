"""CSV as it leaves Pitwatch, in which typed text never becomes a formula, and that text as it is read back."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

_BATCH_ROWS = 5000
_FORMULA = re.compile(r"""(^|;)(?='*[\s"]*[=+\-@＝＋－＠])|^(?='*[\t\r\n])""")  # noqa: RUF001
_GUARDED = re.compile(r"""(^|;)'(?='*[\s"]*[=+\-@＝＋－＠])|^'(?='*[\t\r\n])""")  # noqa: RUF001


def csv_blocks(rows: Iterable[Sequence[str]]) -> Iterator[bytes]:
    rows = iter(rows)
    while batch := list(islice(rows, _BATCH_ROWS)):
        yield lines_block(map(csv_line, batch))


def lines_block(lines: Iterable[str]) -> bytes:
    return "\n".join([*lines, ""]).encode()


def csv_line(row: Sequence[str]) -> str:
    """Without its ending."""
    # Nearly every row needs no quotes, and a join is several times quicker than the csv module.
    line = ",".join(row)
    if line.count(",") < len(row) and '"' not in line and "\n" not in line and "\r" not in line:
        return line
    text = io.StringIO()
    csv.writer(text).writerow(row)
    return text.getvalue().removesuffix("\r\n")


@lru_cache(maxsize=4096)
def guard_text(text: str) -> str:
    """Typed text for a CSV cell: an apostrophe goes before whatever a spreadsheet would run as a formula.

    That includes text after a semicolon, where a spreadsheet in much of Europe starts a new cell.
    """
    return _FORMULA.sub(lambda found: f"{found[0]}'", re.sub(r"\r\n?", "\n", text))


@lru_cache(maxsize=4096)
def read_text(text: str) -> str:
    return unicodedata.normalize("NFC", _GUARDED.sub(lambda found: found[0][:-1], text))

"""Reads and writes an enrolled deck: a CSV file with the columns `code` and `card`, for one deck or several.

People open such files in spreadsheets, which change the delimiter and spoil long numbers. The first is harmless. The
second would make every card foreign, so it is refused where it can be seen. The file turns a capture into cards and
lets someone forge a tag, so it is private.
"""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from hardware.protocols.codebook import LONGEST_CODE, is_text, plain_code
from hardware.readings import CARDS, card_named
from hardware.text_files import read_lines
from hardware.whole_files import write_whole

_MOST_BYTES = 4 * 2**20
_SUIT_LETTERS = str.maketrans("♣♦♥♠", "cdhs", " \ufe0f")
_ROUNDED = re.compile(r"\d[.,]\d+E\+?\d+|\dE\+\d+", re.IGNORECASE)


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
    except csv.Error:
        return []


def _rows(path: Path) -> Iterator[tuple[int, str, str]]:
    """Gives the line number, code and card of each row below the header, wherever that is."""
    lines = read_lines(path, _MOST_BYTES)
    for top, line in enumerate(lines, 1):
        for delimiter in ",;\t|":
            header = [cell.lower() for cell in _cells(line, delimiter)]
            if "code" not in header or "card" not in header:
                continue
            for number, row in enumerate(lines[top:], top + 1):
                cells = _cells(row, delimiter) + [""] * len(header)
                code = cells[header.index("code")]
                card = cells[header.index("card")]
                if (code or card) and (code.lower(), card.lower()) != ("code", "card"):
                    yield number, code, card
            return
    raise ValueError(f"{path} is not an enrolled deck: it has no header with the columns code and card")


def _entry(code: str, name: str) -> tuple[str, str]:
    code = plain_code(code.removeprefix("'"))
    card = card_named(name.translate(_SUIT_LETTERS))
    if card is None:
        raise ValueError(f"{name!r} is not a card: write the rank, then the suit, as in As or 10h")
    if _ROUNDED.fullmatch(code):
        raise ValueError(f"a spreadsheet has rounded the code to {code}: enrol the deck again")
    if not code or not is_text(code) or len(code) >= LONGEST_CODE:
        raise ValueError(f"the code must be 1 to {LONGEST_CODE - 1} ASCII characters")
    return code, card


def read_deck(path: Path) -> dict[str, str]:
    """Gives the card for each code, or raises ValueError."""
    codes: dict[str, str] = {}
    for number, *cells in _rows(path):
        try:
            code, card = _entry(*cells)
        except ValueError as problem:
            raise ValueError(f"{path}, line {number}: {problem}") from None
        if codes.setdefault(code, card) != card:
            raise ValueError(f"{path}, line {number}: the code {code} is both {codes[code]} and {card}")
    if missing := [card for card in CARDS if card not in codes.values()]:
        raise ValueError(f"{path} is not a whole deck: it has no code for {' '.join(missing)}")
    return codes


def write_deck(path: Path, codes: Mapping[str, str]) -> None:
    """Replaces the file in one step. An apostrophe keeps a code as text in a spreadsheet, with its leading zeros."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(("code", "card"))
    writer.writerows((f"'{code}", card) for code, card in codes.items())
    write_whole(path, text.getvalue().encode())

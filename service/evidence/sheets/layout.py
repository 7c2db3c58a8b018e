"""Which rows of a hand sheet are hands, and which round each belongs to.

Notes, totals and empty seats are passed over, but never a row that may hold a hand.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from service.evidence.sheets.headers import SheetRow, carry_down, fits_header, plain_word
from service.evidence.sheets.problems import SheetRemarks
from service.evidence.sheets.times import is_meant_as_date
from service.evidence.sheets.values import plain_number
from service.games.house.definition import SEATS

RowsByRound = defaultdict[tuple[str, ...], list[SheetRow]]
RoundKey = tuple[str, ...] | int
"""What the rows of one round share. Where rounds have no numbers, it is a count of them."""

CARRIED_DOWN = ("table", "round", "date")
_TOTAL = re.compile(r"(grand|sub)?totals?|sum")
_STAKE = re.compile(r"[1-9]")
_TABLE_NAME = re.compile(r"\D{0,12}\d+\w?")


class _Heading(NamedTuple):
    """What a line with no hand says about the hands below it."""

    tab: str
    cells: dict[str, str]  # by column

    def fill_in(self, row: SheetRow) -> None:
        """Fills the empty cells of a hand, unless that is in another tab or at another table."""
        tables = {row["table"].casefold(), self.cells.get("table", "").casefold()} - {""}
        if self.tab == row.header.source.tab and len(tables) < 2:
            row.update({column: text for column, text in self.cells.items() if not row[column]})


def hand_rows(
    rows: Iterable[SheetRow], remarks: SheetRemarks, taken_out: RowsByRound
) -> Iterator[tuple[RoundKey, SheetRow]]:
    """Gives each row that holds a hand, after the key of its round.

    A seat that has no hand, but has chips still to move, is put in `taken_out`.
    """
    above = None
    unnumbered_rounds = 0
    unnumbered: list[SheetRow] = []  # the rows so far of the latest such round
    headings: list[_Heading] = []  # since the last hand
    for row in rows:
        if not _is_hand(row):
            if row["still_to_move"] and row["seat"].isdigit():
                taken_out[round_key(row)].append(row)
            elif cells := _heading_in(row):
                headings.append(_Heading(row.header.source.tab, cells))
            else:
                _note_passed_over(row, remarks)
            continue
        if not fits_header(row, remarks.problems):
            continue
        while headings:  # the nearest comes first
            headings.pop().fill_in(row)
        carry_down(row, above, CARRIED_DOWN)
        above = row
        if row["round"]:
            row["round"] = plain_number(row["round"])
            yield round_key(row), row
            continue
        if not _continues_round(unnumbered, row):
            unnumbered_rounds += 1
            unnumbered = []
        unnumbered.append(row)
        yield unnumbered_rounds, row


def _is_hand(row: SheetRow) -> bool:
    if row["decision"] and row["cards"] and row["ante"][-1:].isdigit():
        return True
    decision = plain_word(row["decision"])
    written = row.written()
    says_total = any(_TOTAL.fullmatch(plain_word(cell)) for cell in written)
    if says_total and (not decision or _TOTAL.fullmatch(decision)):
        return False
    if len(written) == 1 and not row["ante"]:
        return False
    return bool(decision or plain_word(row["outcome"]) or plain_word(row["cards"]) or _STAKE.search(row["ante"]))


def _heading_in(row: SheetRow) -> dict[str, str]:
    """Gives the table, date, round and dealer that a row with no hand sets for those below. A note sets none."""
    if row["as_of"]:  # each row of an export has its own
        return {}
    is_empty_seat = row["seat"].isdigit()
    where_and_when = sum(bool(row[column]) for column in ("dealer", "time", "seat", "dealer_cards", *CARRIED_DOWN))
    if len(row.written()) > where_and_when and not is_empty_seat:
        return {}
    if any(_TOTAL.fullmatch(plain_word(row[column])) for column in ("table", "dealer")):
        return {}
    is_usable = {
        "table": where_and_when > 1 or bool(_TABLE_NAME.fullmatch(row["table"])),  # by itself, it may be a note
        "date": is_meant_as_date(row["date"]),
        "round": plain_number(row["round"]).isdecimal(),
        "dealer": True,
    }
    return {column: row[column] for column, usable in is_usable.items() if usable and row[column]}


def _note_passed_over(row: SheetRow, remarks: SheetRemarks) -> None:
    text = " ".join(row.written())
    is_empty_seat = row["seat"].isdigit()
    if plain_word(text) and not is_empty_seat:
        remarks.rows_passed_over += 1
        remarks.notes.add(row.address, "", f"passed over, as it holds no hand: {text[:60]!r}")


def round_key(row: SheetRow) -> tuple[str, ...]:
    """Gives the cells that tell rounds apart. The date is among them, since numbers may start again each day."""
    return row["table"].casefold(), row["round"], row["date"], row["venue"], row["venue_id"], row["epoch"]


def _continues_round(rows: list[SheetRow], row: SheetRow) -> bool:
    """Whether a row with no round number goes on from these, at a later seat against the same dealer's hand."""
    if not rows or len(rows) == SEATS:
        return False
    first = rows[0]
    if row.header is not first.header or round_key(row) != round_key(first):
        return False
    return "" < rows[-1]["seat"] < row["seat"] and row["dealer_cards"] in ("", first["dealer_cards"])

"""Prints a sheet again with its results worked out, in the one spelling that exports have too."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import IO

from service.basics.clock import utc_text
from service.basics.processes import run_in_background
from service.evidence.csv_text import csv_blocks, guard_text, read_text
from service.evidence.played import PlayedHand, PlayedRound
from service.evidence.sheets.amounts import parse_amount
from service.evidence.sheets.columns import REQUIRED, columns_of
from service.evidence.sheets.games import given_pays
from service.evidence.sheets.headers import SheetRow
from service.evidence.sheets.problems import SheetRemarks
from service.evidence.sheets.reader import Sheet
from service.evidence.sheets.results import pay_cells, result_cells, stake_cells
from service.evidence.sheets.values import WITHDRAWN, is_blank
from service.games.cards import UNKNOWN
from service.games.money import to_major

LONG_ROUNDS = 3000  # from which a second process is worth starting
_FIRST_SHARE = 0.52  # over half, as the other process must first start, and pass over these rounds
_NEEDS_NO_GUARD = re.compile(r"-?(\d+\.?\d*|\.\d+)|[A-Za-z0-9 ]*")  # a number, or plain words


def write_settled(sheet: Sheet, file: IO[bytes]) -> None:
    """Writes the sheet's rows in their own order, with the user's own columns last. Raises BadInput at the end."""
    file.writelines(csv_blocks([[*_columns(sheet), *map(guard_text, _own_headings(sheet))]]))
    if sheet.round_count < LONG_ROUNDS or sheet.has_scattered_rounds:
        file.writelines(csv_blocks(_settled_rows(sheet, sheet.remarks, 0, None)))
    else:
        _write_in_two_parts(sheet, file)
    sheet.remarks.problems.raise_any()


def _write_in_two_parts(sheet: Sheet, file: IO[bytes]) -> None:
    split = int(sheet.round_count * _FIRST_SHARE)
    with run_in_background(partial(_last_part, sheet), split, is_long=True) as last_part:
        file.writelines(csv_blocks(_settled_rows(sheet, sheet.remarks, 0, split)))
        last_blocks, last_remarks = last_part()
    file.writelines(last_blocks)
    sheet.remarks.extend(last_remarks)


def _last_part(sheet: Sheet, start: int) -> tuple[list[bytes], SheetRemarks]:
    remarks = SheetRemarks(sheet.name)
    return list(csv_blocks(_settled_rows(sheet, remarks, start, None))), remarks


def _columns(sheet: Sheet) -> list[str]:
    wanted = {*REQUIRED, "outcome", "net"}
    for header in sheet.headers:
        wanted.update(header.positions)
    for game in sheet.games.all:
        wanted.update(game.net_names, given_pays(game, sheet.options.paytables))
    if "cap" in wanted:
        wanted.add("withheld")
    return [name for name in columns_of(sheet.games.all) if name in wanted]


def _own_headings(sheet: Sheet) -> list[str]:
    return list(dict.fromkeys(heading for header in sheet.headers for heading in header.own))


def _settled_rows(sheet: Sheet, remarks: SheetRemarks, start: int, stop: int | None) -> Iterator[list[str]]:
    columns = _columns(sheet)
    own_headings = _own_headings(sheet)
    waiting: dict[int, list[str]] = {}  # by place, for a row above whose round ends further down
    next_place = 0
    for played, rows, places, _ in sheet.sound_rounds(remarks, start, stop):
        if remarks.problems.count:  # nothing will be printed
            continue
        if not sheet.has_scattered_rounds:
            next_place = places[0]
        of_round = _round_cells(played)
        for row, hand, place in zip(rows, played.hands, places, strict=True):
            respelt = _row_cells(row, played, hand, of_round, sheet.conventions.decimal_mark)
            cells = [respelt[name] if name in respelt else _as_written(row[name]) for name in columns]
            for heading in own_headings:
                cells.append(_as_written(row[row.header.own.get(heading, "")]))
            waiting[place] = cells
        while next_place in waiting:
            yield waiting.pop(next_place)
            next_place += 1


def _round_cells(played: PlayedRound) -> dict[str, str]:
    cells = {"dealer_cards": " ".join(played.dealer_cards), **pay_cells(played.game)}
    if played.time_ms is not None:
        cells["time"] = utc_text(played.time_ms)
    return cells


def _row_cells(
    row: SheetRow, played: PlayedRound, hand: PlayedHand, of_round: dict[str, str], decimal_mark: str
) -> dict[str, str]:
    """Gives the cells that are spelt afresh. One that the user left empty stays so, unless it is a result."""
    cells = {**of_round, **stake_cells(played.game, hand.stakes), **result_cells(played.game, hand.settlement)}
    for wager in played.game.wager_names[1:]:
        if not row[wager]:
            cells[wager] = ""
    if played.withdrawn:
        cells["outcome"] = WITHDRAWN
    if row["date"] or not row["time"]:
        cells["time"] = _as_written(row["time"])
    if is_blank(row["dealer_cards"]):
        cells["dealer_cards"] = ""
    cells["seat"] = str(hand.seat) if row["seat"] else ""
    cells["cards"] = "" if is_blank(row["cards"]) else " ".join(hand.cards)
    cells["decision"] = hand.decision or ""
    cells["discard"] = hand.discard or ""
    cells["drawn"] = "" if is_blank(row["drawn"]) else hand.drawn or UNKNOWN
    for column in ("paid_net", "still_to_move", "cap"):
        if column in row:
            cells[column] = _as_amount(row[column], decimal_mark)
    return cells


@lru_cache(maxsize=4096)
def _as_amount(text: str, decimal_mark: str) -> str:
    try:
        return to_major(parse_amount(text, decimal_mark))
    except ValueError:
        return _as_written(text)


@lru_cache(maxsize=32_768)
def _as_written(text: str) -> str:
    return text if _NEEDS_NO_GUARD.fullmatch(text) else guard_text(read_text(text))

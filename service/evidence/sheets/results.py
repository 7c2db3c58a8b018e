"""A hand's stakes and result as a sheet's cells, and how the result that a sheet states compares with what was due."""

from collections.abc import Mapping
from functools import lru_cache

from service.evidence.played import PlayedRound
from service.evidence.sheets.cells import CellReader
from service.evidence.sheets.columns import pay_columns
from service.evidence.sheets.headers import SheetRow
from service.evidence.sheets.problems import SheetRemarks
from service.evidence.sheets.values import OUTCOMES, read_word
from service.games.house.definition import Definition, Stakes
from service.games.house.paytables import paytables_of
from service.games.house.settlement import Settlement
from service.games.money import to_major


@lru_cache(maxsize=64)
def pay_cells(game: Definition) -> Mapping[str, str]:
    settings = paytables_of(game)
    cells = {}
    for column, name in pay_columns(game).items():
        setting = settings[name]
        if isinstance(setting, list):
            separator = "/" if len(setting) > 3 else "|"  # a spreadsheet would take 1/4/5 for a date
            setting = separator.join(map(str, setting))
        cells[column] = setting
    return cells


@lru_cache(maxsize=4096)
def stake_cells(game: Definition, stakes: Stakes) -> Mapping[str, str]:
    return {name: to_major(stake) for name, stake in game.by_name(stakes).items()}


@lru_cache(maxsize=4096)
def result_cells(game: Definition, settlement: Settlement) -> Mapping[str, str]:
    nets = dict(zip(game.net_names, map(to_major, settlement.nets), strict=True))
    return nets | {
        "withheld": to_major(settlement.withheld),
        "net": to_major(settlement.net),
        "outcome": settlement.outcome,
    }


def compare_results(played: PlayedRound, rows: list[SheetRow], cells: CellReader, remarks: SheetRemarks) -> None:
    """Names each `net` that is not what was due. Another result that differs gets a note, unless its `net` does too."""
    for row, hand in zip(rows, played.hands, strict=True):
        due = result_cells(played.game, hand.settlement)
        differing = {}
        for column, due_text in due.items():
            if row.get(column, due_text) != due_text:
                stated = _stated(row, column, cells)
                if stated and stated != due_text:
                    differing[column] = stated
        if "net" in differing:
            remarks.differences.add(row.address, "net", f"is {differing['net']}, but {due['net']} was due")
            continue
        for column, stated in differing.items():
            works_out = "works out as" if column == "outcome" else "works out at"
            remarks.notes.add(row.address, column, f"is {stated}, but {works_out} {due[column]}")


def check_results_can_be_read(games: list[Definition], rows: list[SheetRow], cells: CellReader) -> None:
    """Tells the problems in the results of a round that has none to compare them with."""
    nets = dict.fromkeys(name for game in games for name in game.net_names)
    for row in rows:
        for column in ("outcome", *nets, "withheld", "net"):
            _stated(row, column, cells)


def _stated(row: SheetRow, column: str, cells: CellReader) -> str | None:
    """Gives a result as `result_cells` would spell it, or None if it is empty or cannot be read."""
    if column == "outcome":
        return cells.optional(row, column, read_word, OUTCOMES)
    amount = cells.amount(row, column)
    return None if amount is None else to_major(amount)

"""How each export format is written."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO

from service.basics.clock import utc_text
from service.basics.formatting import counted
from service.evidence.csv_text import csv_blocks
from service.evidence.exports import adjustments
from service.evidence.exports.any_game import HAND_COLUMNS, hand_histories, hand_table, json_lines
from service.evidence.exports.bundle import sign_checkpoint, write_bundle
from service.evidence.exports.hand_sheet import HandSheet
from service.evidence.exports.paper_totals import TOTALS_COLUMNS, totals_rows
from service.evidence.exports.xlsx import CellType, Column, Worksheet, write_workbook
from service.evidence.history import History
from service.evidence.snapshot import Snapshot, Venue
from service.ledger.closed import ClosedRound
from service.odds.analysis import analysis_of

_CELL_TYPES: dict[str, CellType] = {
    "time": "time",
    "round": "count",
    "seat": "count",
    "epoch": "count",
    "as_of": "count",
}
_WIDTHS = {"time": 20, "dealer": 14, "player": 14, "cards": 10, "net": 11, "venue": 16, "epoch": 12, "reason": 30}


class Export:
    """One selection of a ledger, ready to be written in any format."""

    def __init__(self, history: History, snapshot: Snapshot, key_path: Path) -> None:
        self.history = history
        self.snapshot = snapshot
        self._key_path = key_path
        self._adjustments = adjustments.SelectedAdjustments(history.sources[0], history.mode)
        self._totals = list(totals_rows(history.sources[0], history.mode))
        self._rounds_written = 0
        self._rounds_without_wager = 0
        self._other_games = Counter[str]()  # the rounds of games that have no hand sheet, by title

    def _rounds(self) -> Iterator[tuple[Venue, ClosedRound]]:
        """Gives the selected rounds, counts them as they pass, and at the end notes what counts nowhere."""
        for venue, closed in self.history.closed():
            self._rounds_written += 1
            self._adjustments.of(closed)
            if not closed.record["seats"]:
                self._rounds_without_wager += 1
            elif not analysis_of(closed.rules):
                self._other_games[closed.played_game.title] += 1
            yield venue, closed
        pending = sum(each.status == "pending" for each in self._adjustments.selected)
        if pending:
            self.history.note(f"Not counted until a second supervisor agrees: {counted(pending, 'adjustment')}.")
        if self._totals:
            self.history.note("Totals from paper belong to no round. The report and XLSX (tab Paper totals) have them.")

    def _note_empty_rounds(self) -> None:
        if self._rounds_without_wager:
            voids = counted(self._rounds_without_wager, "void round")
            self.history.note(f"Left out: {voids} with no wager. JSON Lines and hand histories have every round.")

    def csv(self, file: IO[bytes]) -> None:
        file.writelines(csv_blocks(HandSheet(self.history).csv_rows(self._rounds())))
        for title, count in self._other_games.items():
            rounds = counted(count, "round")
            self.history.note(
                f"Left out: {rounds} of {title}, which is not in the hand sheet. XLSX and JSON Lines have it."
            )
        self._note_empty_rounds()

    def xlsx(self, file: IO[bytes]) -> None:
        write_workbook(file, self._worksheets())

    def _worksheets(self) -> Iterator[Worksheet]:
        sheet = HandSheet(self.history)
        columns = []
        for name in sheet.columns:
            cell_type = "amount" if name in sheet.amounts else _CELL_TYPES.get(name, "text")
            columns.append(Column(name, cell_type, _WIDTHS.get(name, 0)))
        yield Worksheet("Hands", columns, sheet.rows(self._rounds(), str))
        self._note_empty_rounds()
        if self._other_games:
            yield Worksheet("Other games", HAND_COLUMNS, self._other_games_rows())
        if self._totals:
            yield Worksheet("Paper totals", TOTALS_COLUMNS, self._totals)
        if self._adjustments.selected:
            rows = chain.from_iterable(map(adjustments.as_rows, self._adjustments.selected))
            yield Worksheet("Adjustments", adjustments.COLUMNS, rows)
        about = [
            ("Venue", self.snapshot.venue.name),
            ("Selection", self.history.selection.in_words()),
            ("Mode", self.history.mode),
            ("Rounds", str(self._rounds_written)),
            ("Rounds with no wager, and so no row", str(self._rounds_without_wager)),
            ("Last event", f"{self.snapshot.as_of}, at {utc_text(self.snapshot.as_of_ms)}"),
            ("Times", "UTC"),
            ("Amounts", f"{self.snapshot.venue.currency}, as the player's gain or loss, but for house_net"),
        ]
        yield Worksheet("About", (Column("item", width=36), Column("value", width=60)), about)

    def _other_games_rows(self) -> Iterator[Sequence[str]]:
        for venue, closed in self.history.closed():
            if not analysis_of(closed.rules):
                yield from hand_table(closed, venue.currency)

    def jsonl(self, file: IO[bytes]) -> None:
        file.writelines(json_lines(self._rounds(), self.snapshot.as_of, self._adjustments))

    def hand_histories(self, file: IO[bytes]) -> None:
        file.writelines(hand_histories(self._rounds(), self.snapshot, self._adjustments))

    def bundle(self, file: IO[bytes]) -> None:
        write_bundle(file, self.history, self.snapshot, self._key_path)
        self.history.note("The bundle holds the selected rounds whole, with their folded cards, and no others.")

    def checkpoint(self, file: IO[bytes]) -> None:
        sign_checkpoint(file, self.snapshot, self._key_path)
        self.history.note("A checkpoint holds no rounds. It signs for every table, whatever was selected.")


FORMATS: dict[str, Callable[[Export, IO[bytes]], None]] = {
    "csv": Export.csv,
    "xlsx": Export.xlsx,
    "jsonl": Export.jsonl,
    "history": Export.hand_histories,
    "bundle": Export.bundle,
    "checkpoint": Export.checkpoint,
}

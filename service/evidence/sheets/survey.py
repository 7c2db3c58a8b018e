"""The first pass over a hand sheet, which learns all that must be known before any round can be read."""

from collections import defaultdict
from operator import itemgetter

from service.evidence.sheets.columns import column_words
from service.evidence.sheets.games import GameCells
from service.evidence.sheets.grid import Grid
from service.evidence.sheets.headers import RowsUnderHeaders, SheetRow, plain_word
from service.evidence.sheets.layout import RoundKey, hand_rows
from service.evidence.sheets.problems import Remarks, SheetRemarks
from service.evidence.sheets.times import DateOrder, date_order_in

_LABELS = itemgetter("currency", "mode", "as_of", "game", "game_version", "definition")
_LONGEST_EVENT_ID = 18  # digits


class SheetSurvey:
    """A sheet's games, currencies and modes, its amounts and dates, and where each round ends."""

    def __init__(self, grid: Grid, remarks: SheetRemarks) -> None:
        self.last_hands: dict[RoundKey, int] = {}  # the place of each round's last row among the hands, from 0
        self.has_scattered_rounds = False  # whether any round's rows stand apart
        self.game_cells: list[GameCells] = []
        self.currencies: set[str] = set()
        self.modes: set[str] = set()
        self.as_of = 0  # the last event that an export covers
        self.date_orders: set[DateOrder | None] = set()
        self.possible_amounts: dict[str, set[str]] = defaultdict(set)  # the cells of such columns, by heading

        untold = Remarks(remarks.problems.name)  # headers are judged once the games are known
        rows = RowsUnderHeaders(grid, column_words(), untold)
        labels: dict[tuple[str, ...], None] = {}  # each once, in order
        for place, (round_key, row) in enumerate(hand_rows(rows, remarks)):
            if self.last_hands.get(round_key, place - 1) != place - 1:
                self.has_scattered_rounds = True
            self.last_hands[round_key] = place
            self._note_spelling(row)
            labels[_LABELS(row)] = None
        self.headers = list(rows.headers.values())

        for currency, mode, as_of, game, game_version, definition in labels:
            self.currencies.add(currency.upper())
            self.modes.add(plain_word(mode) or "live")
            self.game_cells.append(GameCells(game, game_version, definition))
            if as_of.isdecimal() and len(as_of) <= _LONGEST_EVENT_ID:
                self.as_of = int(as_of)

    def _note_spelling(self, row: SheetRow) -> None:
        self.date_orders.add(date_order_in(row["date"] or row["time"]))
        self.possible_amounts["ante"].add(row["ante"])
        self.possible_amounts["net"].add(row["net"])
        # Which of the other columns hold amounts is not known until the games are.
        for heading, key in row.header.own.items():
            self.possible_amounts[heading].add(row[key])

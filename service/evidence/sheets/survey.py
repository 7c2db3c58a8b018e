"""The first pass over a hand sheet, which learns all that must be known before any round can be read."""

from collections import defaultdict
from operator import itemgetter

from msgspec import Struct

from service.evidence.sheets.carried import CarriedDown
from service.evidence.sheets.columns import column_words
from service.evidence.sheets.games import GameCells
from service.evidence.sheets.grid import Grid
from service.evidence.sheets.headers import RowsUnderHeaders, SheetRow, plain_word
from service.evidence.sheets.layout import CARRIED_DOWN, RoundKey, RowsByRound, hand_rows
from service.evidence.sheets.problems import Remarks, SheetRemarks
from service.evidence.sheets.times import ClockStyle, DateOrder, clock_style_in, date_order_in

_LABELS = itemgetter("currency", "mode", "as_of", "game", "game_version", "definition")
_CARRIED = itemgetter(*CARRIED_DOWN)
_LONGEST_EVENT_ID = 18  # digits


class RowRun(Struct, gc=False):
    """Hands of one round that stand in consecutive rows. In most sheets a round is one run."""

    round: int  # from 0, in the order that rounds begin
    tab: str
    header_row: int
    first_row: int
    carried: tuple[str, ...]  # its cells in the columns that are carried down
    length: int = 1


class SheetSurvey:
    """A sheet's games, currencies and modes, its amounts and dates, and the rows of each round."""

    def __init__(self, grid: Grid, remarks: SheetRemarks) -> None:
        self.runs: list[RowRun] = []
        self.carried = CarriedDown()
        self._rounds: dict[RoundKey, int] = {}
        self.has_scattered_rounds = False  # whether any round's rows stand apart
        self.taken_out: RowsByRound = defaultdict(list)  # seats whose hands a correction took away
        self.game_cells: list[GameCells] = []
        self.currencies: set[str] = set()
        self.modes: set[str] = set()
        self.as_of = 0  # the last event that an export covers
        self.date_orders: set[DateOrder | None] = set()
        self.clock_styles: set[ClockStyle | None] = set()
        self.possible_amounts: dict[str, set[str]] = defaultdict(set)  # the cells of such columns, by heading

        untold = Remarks(remarks.problems.name)  # headers are judged once the games are known
        rows = RowsUnderHeaders(grid, column_words(), untold)
        labels: dict[tuple[str, ...], None] = {}  # each once, in order
        for round_key, row in hand_rows(rows, remarks, self.taken_out):
            self._note_place(round_key, row)
            self._note_spelling(row)
            labels[_LABELS(row)] = None
        self.headers = list(rows.headers.values())

        for currency, mode, as_of, game, game_version, definition in labels:
            self.currencies.add(currency.upper())
            self.modes.add(plain_word(mode) or "live")
            self.game_cells.append(GameCells(game, game_version, definition))
            if as_of.isdecimal() and len(as_of) <= _LONGEST_EVENT_ID:
                self.as_of = int(as_of)

    def _note_place(self, round_key: RoundKey, row: SheetRow) -> None:
        round_index = self._rounds.setdefault(round_key, len(self._rounds))
        self.carried.take(round_index, row)
        if round_index < len(self._rounds) - 1:
            self.has_scattered_rounds = True
        header = row.header.source
        carried = _CARRIED(row)
        if self.runs:
            run = self.runs[-1]
            follows_on = row.number == run.first_row + run.length and header.tab == run.tab
            if follows_on and round_index == run.round and carried == run.carried:
                run.length += 1
                return
        self.runs.append(RowRun(round_index, header.tab, header.number, row.number, carried))

    def _note_spelling(self, row: SheetRow) -> None:
        self.date_orders.add(date_order_in(row["date"] or row["time"]))
        self.clock_styles.add(clock_style_in(row["time"]))
        self.possible_amounts["ante"].add(row["ante"])
        self.possible_amounts["net"].add(row["net"])
        # Which of the other columns hold amounts is not known until the games are.
        for heading, key in row.header.own.items():
            self.possible_amounts[heading].add(row[key])

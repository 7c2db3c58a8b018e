"""What rows say apart from their cards. A sheet says the same again and again, so each wording is read once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TypeVar

from service.evidence.csv_text import read_text
from service.evidence.sheets.cells import CellReader
from service.evidence.sheets.columns import pay_columns, plain_word
from service.evidence.sheets.games import SheetGames, settings_for
from service.evidence.sheets.layout import Row
from service.evidence.sheets.values import (
    DEALS,
    MODES,
    OUTCOMES,
    VOID,
    decision_words,
    is_blank,
    read_count,
    read_setting,
    read_word,
)
from service.games.house.definition import Definition, Stakes, definition_from
from service.games.house.paytables import with_paytables
from service.games.house.settlement import Settlement
from service.games.money import Money, to_major

_MOST_REMEMBERED = 20_000

T = TypeVar("T")
Wording = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Terms:
    """What a round was played under."""

    game: Definition
    cap: Money | None
    venue: str
    epoch: int
    mode: str
    deal: str


@dataclass(frozen=True, slots=True)
class Claim:
    """One seat's wagers and decision, and the result that is written for it."""

    stakes: Stakes
    decision: str | None  # None in a void that has none
    void: bool
    may_draw: bool
    outcome: str | None
    amounts: tuple[Money | None, ...]  # each net, what was withheld, and `net`
    borne_out_by: set[Settlement]


class Claims:
    def __init__(self, cells: CellReader, games: SheetGames, paytables: Mapping[str, object]) -> None:
        self._cells, self._games, self._paytables = cells, games, paytables
        self._wagers = [name for game in games.all for name in game.wager_names[1:]]
        results = (column for game in games.all for column in _result_columns(game))
        self.columns = tuple(dict.fromkeys(("decision", "outcome", "ante", *self._wagers, *results)))  # of a claim
        pays = (column for game in games.all for column in pay_columns(game))
        self._term_columns = ("game", "game_version", "cap", "venue", "epoch", "mode", "deal", *pays)
        self._terms: dict[Wording, Terms] = {}

    def terms(self, row: Row) -> Terms | None:
        wording = row.texts(self._term_columns)
        return self._terms.get(wording) or self._remembered(self._terms, wording, partial(self._read_terms, row))

    def of(self, rows: Sequence[Row], game: Definition) -> list[Claim | None]:
        known = _claims_read(game, self.columns, self._cells.decimal_mark)
        return [
            known.get(row.claimed) or self._remembered(known, row.claimed, partial(self._read_claim, row, game))
            for row in rows
        ]

    def _remembered(self, known: dict[Wording, T], wording: Wording, read: Callable[[], T | None]) -> T | None:
        """A wording with a problem is not kept, so that each row that has it is named."""
        before, found = self._cells.problems.count, read()
        if found is None or self._cells.problems.count > before:
            return None
        if len(known) > _MOST_REMEMBERED:
            known.clear()
        return known.setdefault(wording, found)

    def _read_terms(self, row: Row) -> Terms | None:
        cells = self._cells
        if not (game := cells.read(row, "game", self._games.named, row.text("game_version"))):
            return None
        given, settings = settings_for(game, self._paytables), {}
        for column, name in pay_columns(game).items():
            if setting := given.get(column) or cells.optional(row, column, read_setting, game, name):
                settings[name] = setting
        return Terms(
            # One object for equal games, even in a worker, so that what is remembered by game is found quickly.
            game=definition_from(with_paytables(game, settings).to_json()),
            cap=cells.wager(row, "cap") or None,
            venue=read_text(row.text("venue")),
            epoch=cells.optional(row, "epoch", read_count) or 1,
            mode=cells.optional(row, "mode", read_word, MODES) or "live",
            deal=cells.optional(row, "deal", read_word, DEALS) or "packets",
        )

    def _read_claim(self, row: Row, game: Definition) -> Claim:
        cells, words = self._cells, decision_words(game)
        void = is_void(row)
        decision = None if void and is_blank(row.text("decision")) else cells.read(row, "decision", read_word, words)
        return Claim(
            outcome=cells.optional(row, "outcome", read_word, OUTCOMES),
            stakes=self._stakes(row, game, void),
            decision=None if decision == VOID else decision,
            void=void,
            may_draw=void or decision in game.swapping,
            amounts=tuple(cells.amount(row, column) for column in _result_columns(game)),
            borne_out_by=set(),
        )

    def _stakes(self, row: Row, game: Definition, void: bool) -> Stakes:
        cells = self._cells
        written = {name: cells.wager(row, name) for name in dict.fromkeys((*game.wager_names, *self._wagers))}
        stakes = game.stakes(written)
        for wager, stake in zip(game.placed, stakes, strict=True):
            if wager.placed == "required" and written[wager.name] == 0 and not void:
                article = "an" if wager.called[0] in "AEIOU" else "a"
                cells.problems.add(row.place, wager.name, f"a hand needs {article} {wager.called}")
            elif not wager.chosen and written[wager.name] and written[wager.name] != stake:
                cells.problems.add(row.place, wager.name, f"must equal the Ante, {to_major(stakes[0])}")
        for name in written.keys() - set(game.wager_names):
            if written[name]:
                cells.problems.add(row.place, name, f"must be empty: {game.title} has no such wager")
        return stakes

    def compare(self, row: Row, claim: Claim, game: Definition, due: Settlement) -> None:
        """A part that differs is worth a note only where the `net` does not already say that the row is wrong."""
        findings, amounts = self._cells.findings, (*due.nets, due.withheld, due.net)
        stated = zip(_result_columns(game), claim.amounts, amounts, strict=True)
        differing = {column: (written, amount) for column, written, amount in stated if written not in (None, amount)}
        if "net" in differing:
            findings.differences.add(row.place, "net", "is {}, but {} was due".format(*_in_major(differing["net"])))
            return
        for column, pair in differing.items():
            findings.notes.add(row.place, column, "is {}, but works out at {}".format(*_in_major(pair)))
        if claim.outcome not in (None, due.outcome):
            findings.notes.add(row.place, "outcome", f"is {claim.outcome}, but works out as {due.outcome}")
        elif not differing:
            claim.borne_out_by.add(due)


@lru_cache(maxsize=16)
def _claims_read(game: Definition, columns: tuple[str, ...], decimal_mark: str) -> dict[Wording, Claim]:
    """By wording, which with these is all that a claim depends on. A worker keeps them from one part to the next."""
    return {}


def _in_major(amounts: tuple[Money | None, Money]) -> list[str]:
    return [to_major(amount or 0) for amount in amounts]


def _result_columns(game: Definition) -> tuple[str, ...]:
    return (*game.net_names, "withheld", "net")


def is_void(row: Row) -> bool:
    return VOID in (OUTCOMES.get(plain_word(row.text("outcome"))), OUTCOMES.get(plain_word(row.text("decision"))))

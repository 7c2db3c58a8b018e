"""Rounds that are over.

Each closing entry holds the whole result, so reports read the ledger itself, with no copy that could drift from it.
A bundle's entries read the same way.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from service.games.game import AnyGame, Json
from service.games.registry import game_of
from service.games.shapes import Record
from service.ledger.entry import Entry
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.ledger.ledger import Ledger


class ClosedRound(NamedTuple):
    """A round that is over, with its place in the ledger and its corrections."""

    table: str
    epoch: int
    number: int
    closed_id: int
    started_ms: int
    closed_ms: int
    game: str
    mode: str  # live, practice or simulated
    rules: Json
    dealer: str
    players: dict[str, str]  # pseudonyms by seat
    record: Record  # as last corrected
    supervisor: str = ""  # who signed for its closing, if anybody had to
    corrections: tuple[Entry, ...] = ()  # each is a RoundCorrected

    @classmethod
    def of(cls, closing: Entry, corrections: Iterable[Entry] = ()) -> "ClosedRound":
        closed = closing.read(RoundClosed)
        corrections = tuple(corrections)
        return cls(
            table=closing.chain,
            epoch=closing.epoch,
            number=closing.round or 0,
            closed_id=closing.id,
            started_ms=closed.started_ms,
            closed_ms=closing.time_ms,
            game=closed.game,
            mode=closed.mode,
            rules=closed.rules,
            dealer=closed.dealer,
            players=closed.players,
            record=corrections[-1].read(RoundCorrected).record if corrections else closed.record,
            supervisor=closing.supervisor,
            corrections=corrections,
        )

    @property
    def played_game(self) -> AnyGame:
        return game_of(self.game, self.rules)

    @property
    def played_ms(self) -> int:
        """The time when it ended at the table, which for a round entered from paper is before it was closed."""
        return self.record.get("played_at_ms") or self.closed_ms


def with_corrections(closings: Iterable[Entry], corrections: Iterable[Entry]) -> Iterator[ClosedRound]:
    by_round: dict[tuple[str, int | None], list[Entry]] = {}
    for entry in corrections:
        by_round.setdefault((entry.chain, entry.round), []).append(entry)
    return (ClosedRound.of(entry, by_round.get((entry.chain, entry.round), ())) for entry in closings)


def closed_round(ledger: Ledger, table: str, number: int) -> ClosedRound | None:
    entries = ledger.round_entries(table, number)
    closings = (entry for entry in entries if entry.type == RoundClosed.type)
    return next(with_corrections(closings, (entry for entry in entries if entry.type == RoundCorrected.type)), None)

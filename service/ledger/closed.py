"""Rounds that are over.

Each closing entry holds the whole result, so reports read the ledger itself, with no copy that could drift from it.
A bundle's entries read the same way.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from service.games.game import AnyGame, Json
from service.games.registry import game_of
from service.games.shapes import Record
from service.ledger.adjustments import steps_about
from service.ledger.entry import Entry
from service.ledger.events.adjustments import AdjustmentMade, AdjustmentStep, ChipsMoved
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.ledger.ledger import Ledger

MONEY_STEPS = (AdjustmentMade.type, ChipsMoved.type)
"""The steps of an adjustment that bear on a round's money."""

ROUND_AMENDMENTS = (RoundCorrected.type, *MONEY_STEPS)
"""The types of event that change a round's money after it is over."""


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
    players: dict[str, str]  # pseudonyms by seat, as last corrected
    record: Record  # as last corrected
    first_players: dict[str, str]  # these two are as it was closed
    first_record: Record
    supervisor: str = ""  # who signed for its closing, if anybody had to
    corrections: tuple[Entry, ...] = ()  # each is a RoundCorrected
    steps: tuple[Entry, ...] = ()  # by which its corrections were signed for, and their chips ticked off
    paid_ms: int | None = None  # if it was paid in a time that a restore lost

    @classmethod
    def of(cls, closing: Entry, amendments: Collection[Entry] = ()) -> "ClosedRound":
        """Reads a round. Of the `amendments`, only those of the types in ROUND_AMENDMENTS count."""
        closed = closing.read(RoundClosed)
        corrections = tuple([entry for entry in amendments if entry.type == RoundCorrected.type])
        record = closed.record
        players = closed.players
        for entry in corrections:
            corrected = entry.read(RoundCorrected)
            record = corrected.record
            if corrected.players is not None:
                players = corrected.players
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
            players=players,
            record=record,
            first_players=closed.players,
            first_record=closed.record,
            supervisor=closing.supervisor,
            corrections=corrections,
            steps=tuple([entry for entry in amendments if entry.type in MONEY_STEPS]) if corrections else (),
            paid_ms=closed.paid_ms,
        )

    @property
    def played_game(self) -> AnyGame:
        return game_of(self.game, self.rules)

    @property
    def played_ms(self) -> int:
        """The time when it ended at the table, which after paper or a restore is before it was closed."""
        return self.record.get("played_at_ms") or self.paid_ms or self.closed_ms


def round_of(entry: Entry) -> int:
    """Gives the round that an entry is about. An adjustment's steps are stored in no round, but name one."""
    number = entry.read(AdjustmentStep).round if entry.type in MONEY_STEPS else entry.round
    return number or 0


def by_round(entries: Iterable[Entry]) -> dict[tuple[str, int], list[Entry]]:
    """Groups entries by the table and round that they are about."""
    groups: dict[tuple[str, int], list[Entry]] = {}
    for entry in entries:
        groups.setdefault((entry.chain, round_of(entry)), []).append(entry)
    return groups


def with_amendments(closings: Iterable[Entry], amendments: Iterable[Entry]) -> Iterator[ClosedRound]:
    """Reads each closing with its own share of the amendments."""
    groups = by_round(amendments)
    return (ClosedRound.of(entry, groups.get((entry.chain, entry.round or 0), ())) for entry in closings)


def closed_round(ledger: Ledger, table: str, number: int, as_of: int | None = None) -> ClosedRound | None:
    """Reads a round as it stood at entry `as_of`, or as it stands now. Gives None if it was not over."""
    results = ledger.round_entries(table, number, RoundClosed.type, RoundCorrected.type)
    results = [entry for entry in results if as_of is None or entry.id <= as_of]
    if not results:
        return None
    closing, *corrections = results
    steps = steps_about(ledger, table, number, as_of) if corrections else []
    return ClosedRound.of(closing, [*corrections, *steps])

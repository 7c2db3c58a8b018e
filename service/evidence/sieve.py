"""Choosing rounds by what happened in them: who played, how much was won, and what went out of the ordinary."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from service.evidence.played import PlayedRound
from service.games.money import Money
from service.ledger.closed import ROUND_CORRECTED, ClosedRound
from service.ledger.entry import Entry
from service.ledger.events.notes import DisputeNoted
from service.ledger.paper import PAPER_ROUND
from service.ledger.players import PLAYER_EVENTS, Players

Mark = Literal["corrected", "disputed", "void", "paper", "held"]

MARKED_BY: Mapping[Mark | None, tuple[str, ...]] = {
    "corrected": (ROUND_CORRECTED,),
    "disputed": (DisputeNoted.type,),
    "paper": (PAPER_ROUND,),
    "held": ("table_held", "held"),  # the second is in released five-card rounds
}
"""The events that give a round each mark. A void shows in its record."""

Entries = Callable[..., Iterator[Entry]]
"""Gives a record's entries of the types that it is given."""


class Sieve(NamedTuple):
    players: frozenset[str] = frozenset()  # one person's pseudonyms
    least_win: Money | None = None  # at some seat: that person's, if there is one
    void: bool = False
    marked: frozenset[tuple[str, int | None]] | None = None

    @classmethod
    def of(cls, player: str, least_win: Money | None, only: Mark | None, entries: Entries) -> "Sieve":
        players = Players(entries(*PLAYER_EVENTS)).pseudonyms(player) if player else ()
        types = MARKED_BY.get(only)
        marked = frozenset((entry.chain, entry.round) for entry in entries(*types)) if types else None
        return cls(frozenset(players), least_win, only == "void", marked)

    def keeps(self, closed: ClosedRound) -> bool:
        record = closed.record
        hands = ((closed.players.get(str(seat["seat"]), ""), seat["net"]) for seat in record["seats"])
        is_marked = self.marked is None or (closed.table, closed.number) in self.marked
        return is_marked and self._fits(record["status"] == "void", hands)

    def keeps_played(self, played: PlayedRound) -> bool:
        return self._fits(played.void, ((hand.player, hand.settlement.net) for hand in played.hands))

    def _fits(self, is_void: bool, hands: Iterable[tuple[str, Money]]) -> bool:
        if self.void and not is_void:
            return False
        if not self.players and self.least_win is None:
            return True
        nets = (net for player, net in hands if not self.players or player in self.players)
        return any(self.least_win is None or net >= self.least_win for net in nets)

"""A round of a house game as statistics and detectors see it, from a ledger, a bundle or a hand sheet alike."""

from typing import NamedTuple

from service.games.cards import Card
from service.games.house.definition import Definition, Stakes
from service.games.house.settlement import Settlement
from service.games.money import Money


class PlayedHand(NamedTuple):
    seat: int
    player: str  # a pseudonym; empty if nobody was put on the seat
    stakes: Stakes
    cards: tuple[Card, ...]  # the first three, as dealt; `??` for any that nobody observed
    decision: str | None  # None only in a void
    discard: Card | None  # None if there was none, or nobody observed it
    drawn: Card | None
    settlement: Settlement
    discard_asked: str = ""  # why it is known: `always`, `for_pay` or `camera`; empty if the source does not say
    final: tuple[Card, ...] = ()  # the three that played, where the source states them

    @property
    def ante(self) -> Money:
        return self.stakes[0]


class PlayedRound(NamedTuple):
    venue: str
    epoch: int
    table: str
    number: int
    time_ms: int | None  # when it ended, in UTC
    dealer: str
    game: Definition  # with the pays in force
    dealer_cards: tuple[Card, ...]
    hands: tuple[PlayedHand, ...]
    void: bool = False
    mode: str = "live"  # or `practice` or `simulated`
    deal: str = "packets"  # or `one_at_a_time`
    deck: tuple[Card, ...] = ()  # from the top, as far as a device read it
    source: str = ""  # where the cards came from
    correction: str = ""  # the reason for the latest correction
    cap: Money | None = None  # the most that a seat could win

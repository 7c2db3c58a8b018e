"""The one model of a played hand of a house game, from a ledger, a bundle or a hand sheet alike.

`hand_arrays.py` turns many of them into NumPy arrays. Whatever needs only money reads the game's lines instead.
"""

from collections.abc import Mapping
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from service.games.banked import WagerLine
from service.games.cards import UNKNOWN, Card
from service.games.house.definition import FOLD, Definition, Stakes
from service.games.house.lines import seat_lines
from service.games.house.settlement import Settlement, staked, standing_decision
from service.games.house.shapes import HouseSeat, house_record, result_reader
from service.games.money import Money
from service.games.shapes import is_withdrawn

if TYPE_CHECKING:  # settling a sheet needs neither the ledger nor the odds, which take long to import
    from service.journal.transfers import Transfer
    from service.ledger.closed import ClosedRound
    from service.odds.analysis import Analysis


class PlayedHand(Struct, frozen=True, gc=False):
    """One seat's wagers, cards, decision and result."""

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
    ruled: bool = False  # a supervisor folded it or declared it dead, so the decision was not the player's

    @property
    def ante(self) -> Money:
        return self.stakes[0]


class PlayedRound(NamedTuple):
    """A round that is over, as last corrected."""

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
    withdrawn: bool = False  # entered from paper by mistake. It is `void` too, but was never played

    @property
    def analysis(self) -> "Analysis":
        from service.odds.analysis import Analysis

        return Analysis(self.game, self.cap)

    @property
    def hands_by_seat(self) -> list[PlayedHand]:
        """The hands in seat order, which a sheet's rows need not be in."""
        return sorted(self.hands, key=attrgetter("seat"))

    def lines(self) -> list[WagerLine]:
        """Gives the round's money, as `Game.lines` does for a stored record."""
        lines: list[WagerLine] = []
        for hand in self.hands:
            if not self.void and hand.settlement.outcome != "void":
                decision = standing_decision(self.game, hand.decision or FOLD, hand.cards)
                on_felt = staked(self.game, hand.stakes, decision)
                lines += seat_lines(self.game, hand.seat, hand.stakes, on_felt, hand.settlement)
        return lines


def played_round(venue: str, closed: "ClosedRound") -> PlayedRound | None:
    """Reads a stored round's hands. Gives None for a game that has no analysis to judge them by."""
    from service.odds.analysis import analysis_of

    analysis = analysis_of(closed.rules)
    if not analysis:
        return None
    game = analysis.definition
    read_result = result_reader(game)
    record = house_record(closed.record)
    corrections = closed.record["corrections"]
    return PlayedRound(
        venue=venue,
        epoch=closed.epoch,
        table=closed.table,
        number=closed.number,
        time_ms=closed.played_ms,
        dealer=closed.dealer,
        game=game,
        dealer_cards=tuple(record["dealer_cards"]),
        hands=tuple([_hand(seat, closed.players, *read_result(seat)) for seat in record["seats"]]),
        void=closed.record["status"] == "void",
        mode=closed.mode,
        deal=record["deal"],
        deck=tuple(record["deck"]),
        source=record["source"],
        correction=corrections[-1]["reason"] if corrections else "",
        cap=analysis.cap,
        withdrawn=is_withdrawn(closed.record),
    )


class RoundReading:
    """A stored round's game, results and hands. Each is worked out once, however many summaries ask for it."""

    def __init__(self, closed: "ClosedRound") -> None:
        self.closed = closed
        self.game = closed.played_game

    @cached_property
    def results(self) -> list["Transfer"]:
        """The transfers that tell who won what."""
        from service.journal.rounds import round_results

        return round_results(self.closed, self.game)

    @cached_property
    def played(self) -> PlayedRound | None:
        return played_round("", self.closed)


def _hand(seat: HouseSeat, players: Mapping[str, str], stakes: Stakes, settlement: Settlement) -> PlayedHand:
    return PlayedHand(
        seat["seat"],
        players.get(str(seat["seat"]), ""),
        stakes,
        tuple(seat["cards"]),
        seat["decision"],
        seat["discard"],
        None if seat["drawn"] == UNKNOWN else seat["drawn"],
        settlement,
        seat["discard_asked"],
        tuple(seat["final"] or ()),
        bool(seat.get("ruling")),
    )

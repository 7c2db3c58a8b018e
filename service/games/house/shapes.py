"""A house game's record, for whatever reads more of it than every game has.

A seat also has its game's `wager_names` and `net_names`, which `stakes_of` and `settlement_of` read.
"""

from typing import NotRequired, TypedDict, cast

from service.games.cards import Card
from service.games.house.definition import Definition, Stakes
from service.games.house.settlement import Outcome, Settlement
from service.games.money import Money
from service.games.shapes import Fields, Record, SeatRecord


class HouseSeat(SeatRecord):
    cards: list[Card]  # the first three
    decision: str | None
    discard: Card | None
    drawn: Card | None
    final: list[Card] | None
    discard_asked: str
    standing: NotRequired[str]  # the decision as settled, where the hand did not allow the one made
    withheld: NotRequired[Money]  # by the cap


class HouseRecord(TypedDict):
    source: str
    deal: str
    dealer_cards: list[Card]
    deck: list[Card]
    seats: list[HouseSeat]


def house_record(record: Record) -> HouseRecord:
    """For a game that is `banked`, and a record that is not concealed."""
    return cast(HouseRecord, record)


def stakes_of(game: Definition, seat: Fields) -> Stakes:
    return tuple(map(seat.__getitem__, game.wager_names))


def settlement_of(game: Definition, seat: Fields) -> Settlement:
    outcome: Outcome = seat["outcome"]
    return Settlement(outcome, tuple(map(seat.__getitem__, game.net_names)), seat.get("withheld", 0))

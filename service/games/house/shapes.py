"""A house game's record, for whatever reads more of it than every game has.

A seat also has its game's `wager_names` and `net_names`, which `result_reader` reads.
"""

from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter
from typing import Any, NotRequired, TypedDict, cast

from service.games.cards import Card
from service.games.house.definition import Definition, Stakes
from service.games.house.settlement import Settlement
from service.games.money import Money
from service.games.shapes import Fields, Record, SeatRecord


class HouseSeat(SeatRecord):
    """One seat in a house game's record."""

    cards: list[Card]  # the first three
    decision: str | None
    discard: Card | None
    drawn: Card | None
    final: list[Card] | None
    discard_asked: str
    standing: NotRequired[str]  # the decision as settled, where the hand did not allow the one made
    withheld: NotRequired[Money]  # by the cap


class HouseRecord(TypedDict):
    """The fields that a house game adds to its record."""

    source: str
    deal: str
    dealer_cards: list[Card]
    deck: list[Card]
    seats: list[HouseSeat]


def house_record(record: Record) -> HouseRecord:
    """Gives a house game's record under its own type. It must not be concealed."""
    return cast(HouseRecord, record)


@lru_cache(maxsize=64)
def result_reader(game: Definition) -> Callable[[Fields], tuple[Stakes, Settlement]]:
    """Gives a function that reads a seat's stakes and settlement from its record."""
    fields_of = itemgetter("outcome", *game.wager_names, *game.net_names)
    first_net = 1 + len(game.wager_names)

    @lru_cache(maxsize=4096)  # the same few results come up again and again
    def result(fields: tuple[Any, ...], withheld: Money) -> tuple[Stakes, Settlement]:
        return fields[1:first_net], Settlement(fields[0], fields[first_net:], withheld)

    return lambda seat: result(fields_of(seat), seat.get("withheld", 0))

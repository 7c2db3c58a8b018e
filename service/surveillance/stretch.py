"""Some rounds of any game, in the order of play, reduced to what the detectors read.

Making a stretch needs no earlier round and no odds, and it is small, so a scan has other processes make them.
"""

from collections.abc import Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from service.evidence.played import PlayedRound
from service.evidence.records import played_round
from service.games.cards import Card
from service.games.house.definition import Definition
from service.ledger.closed import ClosedRound
from service.odds.counting import Integers
from service.surveillance.detectors.hands import Hands, dealing_order, keeps_order, read_hands
from service.surveillance.detectors.shuffle import by_place

if TYPE_CHECKING:
    from service.evidence.closings import VenueRounds

_SEAT, _SEAT_AND_PLAYER = attrgetter("seat"), attrgetter("seat", "player")

Place = tuple[str, str, int]
"""A round's venue, table and number."""


class Heading(NamedTuple):
    """A round without its cards and money. The defaults are for a game between players, whose deck alone is watched."""

    venue: str
    mode: str
    table: str
    number: int
    time_ms: int
    game: Definition | None = None
    dealer: str = ""
    seats: tuple[tuple[int, str], ...] = ()  # with their players, in order
    keeps_order: bool = True
    unchosen: int = 52  # of the deck's cards; players choose which later ones come out, which would pass for a bias
    is_one_row: bool = False  # its deck is no more than one row of a sheet

    @classmethod
    def of(cls, played: PlayedRound) -> "Heading":
        return cls(
            played.venue,
            played.mode,
            played.table,
            played.number,
            played.time_ms or 0,
            played.game,
            played.dealer,
            seats=tuple(map(_SEAT_AND_PLAYER, sorted(played.hands, key=_SEAT))),
            keeps_order=keeps_order(played),
            unchosen=52 if len(played.deck) == 52 else 3 * len(played.hands) + played.game.dealer.cards,
            is_one_row=not played.deck and len(played.hands) <= 1,
        )

    @property
    def place(self) -> Place:
        return self.venue, self.table, self.number


class OtherRound(NamedTuple):
    """Of a game between players."""

    heading: Heading
    deck: Sequence[Card]


def any_round(venue: str, closed: ClosedRound) -> PlayedRound | OtherRound:
    if closed.played_game.banked:
        return played_round(venue, closed)
    deck = closed.record.get("deck") if closed.record["status"] == "finished" else None
    heading = Heading(venue, closed.mode, closed.table, closed.number, closed.closed_ms)
    return OtherRound(heading, (deck or [])[:52])  # later cards are discards that were shuffled again


class Stretch(NamedTuple):
    headings: list[Heading]
    hands: Hands  # in the order of the headings' seats
    decks: Integers  # by round, as `by_place` gives them

    @classmethod
    def of(cls, rounds: Sequence[PlayedRound | OtherRound]) -> "Stretch":
        rounds = [_in_seat_order(each) if isinstance(each, PlayedRound) else each for each in rounds]
        house = {place: each for place, each in enumerate(rounds) if isinstance(each, PlayedRound)}
        hands = read_hands([*house.values()])
        hands = hands._replace(round=np.array([*house], int)[hands.round])
        whole = set(hands.round[hands.whole].tolist())
        return cls(
            [Heading.of(each) if isinstance(each, PlayedRound) else each.heading for each in rounds],
            hands,
            by_place([_deck(each, place in whole) for place, each in enumerate(rounds)]),
        )


def stretch_of_closed(rounds: "VenueRounds") -> Stretch:
    return Stretch.of([any_round(venue.name, closed) for venue, closed in rounds])


def _in_seat_order(played: PlayedRound) -> PlayedRound:
    hands = tuple(sorted(played.hands, key=_SEAT))
    return played if hands == played.hands else played._replace(hands=hands)


def _deck(each: PlayedRound | OtherRound, is_whole: bool) -> Sequence[Card | None]:
    """From the top. A void has none, since it may leave its deck, unused, to the next round."""
    if isinstance(each, OtherRound):
        return each.deck
    if each.void:
        return ()
    return each.deck or (list(dealing_order(each)) if is_whole and keeps_order(each) else ())

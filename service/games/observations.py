"""What devices and the clock tell a game. An observation is never refused, though it may hold the table."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from service.games.cards import Card
from service.games.money import Money

Place = int | Literal["dealer"]


class Sources(NamedTuple):
    """What a table's devices can tell."""

    shoe: bool = False  # each card as it leaves the deck: a shoe, a scanner or a dealing window
    order: bool = False  # the whole order in advance: a card-reading shuffler
    deck_count: bool = False  # that the deck is complete: any shuffler
    camera: bool = False  # what lies face up at the showdown


class CardRead(NamedTuple):
    """A card left the deck. It is `??` if the device could not, or would not yet, say which."""

    card: Card


class FaceRead(NamedTuple):
    """The face of a card that left as `??`. `cards_since` is 0 for the latest card."""

    card: Card
    cards_since: int


class DeckReady(NamedTuple):
    """A shuffler handed over a complete deck, for the next deal. `order` is top card first, if it reads cards."""

    order: tuple[Card, ...] | None


FaultCode = Literal[
    "link_lost",  # cards may be missing after any of these five
    "restart",
    "write_failed",
    "device_restarted",
    "sequence_gap",
    "restored",  # from a backup, which may have been made before this round was finished and paid
    "jam",
    "foreign_card",
    "short_deck",
    "long_deck",
]


class Fault(NamedTuple):
    """Something went wrong. The message is for the dealer, and names no card."""

    code: FaultCode
    message: str


class Seen(NamedTuple):
    """An overhead camera's steady reading of one zone."""

    place: Place
    cards: tuple[Card, ...]
    glimpsed: tuple[Card, ...] = ()  # further cards, of which only the rank and the colour are sure


Spot = tuple[int, str]
"""A seat, and the game's name for one of its betting spots."""


class OnSpot(NamedTuple):
    """The value of each chip that shows from above, or None where the camera cannot name it. Never an amount."""

    tops: tuple[Money | None, ...]  # those that show clearly
    under: tuple[Money | None, ...] = ()  # those that are mostly hidden
    picture: str = ""  # the name under which the camera's worker holds its picture

    @property
    def chips(self) -> tuple[Money | None, ...]:
        return self.tops + self.under

    def same_chips(self, other: "OnSpot") -> bool:
        return self.tops == other.tops and self.under == other.under


class SpotsSeen(NamedTuple):
    """An overhead camera's steady readings of some spots. One that is covered has none."""

    spots: Mapping[Spot, OnSpot]


class Tick(NamedTuple):
    """The game's deadline has passed, or the clock was set, so that a running deadline must start afresh."""

    clock_was_set: bool = False


Observation = CardRead | FaceRead | DeckReady | Fault | Seen | SpotsSeen | Tick

"""The readings that a parser makes of a device's bytes.

Cards are written as everywhere else, `As` or `Td`. A `message` may reach a screen or a log, so it never depends on a
card and never quotes the bytes. Readings are dataclasses, so that two of different kinds are never equal.
"""

from dataclasses import dataclass
from typing import Literal

RANKS = "A23456789TJQK"
SUITS = "cdhs"
CARDS = tuple(rank + suit for suit in SUITS for rank in RANKS)

CARD_NAMES = {name: card for card in CARDS for name in (card.upper(), card.upper().replace("T", "10"))}

TroubleCode = Literal["device_restarted", "sequence_gap", "jam", "foreign_card", "short_deck", "long_deck"]


def card_named(name: str) -> str | None:
    """The card that a device calls `TH`, `10H` or `th`."""
    return CARD_NAMES.get(name.upper())


@dataclass(frozen=True, slots=True)
class Pulled:
    """A card left the deck. It is None if the device could not, or would not yet, say which."""

    card: str | None


@dataclass(frozen=True, slots=True)
class Face:
    """The face of a card that was pulled without one. `cards_since` is 0 for the latest card."""

    card: str
    cards_since: int


@dataclass(frozen=True, slots=True)
class Deck:
    """A shuffler handed over a complete deck. `order` is top card first, if the machine reads cards."""

    order: tuple[str, ...] | None


@dataclass(frozen=True, slots=True)
class Code:
    """A barcode or tag as scanned. Only enrolment sees these: at a table they become cards."""

    text: str


@dataclass(frozen=True, slots=True)
class Trouble:
    """Something that the game must hear of."""

    code: TroubleCode
    message: str


@dataclass(frozen=True, slots=True)
class Caution:
    """A warning for whoever looks after the device. It changes no card."""

    message: str
    lasting: bool = False  # otherwise it ends when the device next works


@dataclass(frozen=True, slots=True)
class Status:
    """A sound message that matters only to someone testing the device."""

    message: str
    all_clear: bool = False  # the device says that its last trouble is over


@dataclass(frozen=True, slots=True)
class Noise:
    """One bad frame, or one run of stray bytes."""


@dataclass(frozen=True, slots=True)
class Reply:
    """Bytes for the device, to be sent once the readings before this one are safely stored."""

    data: bytes


Reading = Pulled | Face | Deck | Code | Trouble | Caution | Status | Noise | Reply

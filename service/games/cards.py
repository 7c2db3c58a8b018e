"""Cards, written rank then suit: `As`, `Td`. `??` is a card that nobody observed."""

import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator

Card = str

RANKS = "23456789TJQKA"
_RANK_WORDS = "two three four five six seven eight nine ten jack queen king ace"
RANK_NAMES = dict(zip(RANKS, _RANK_WORDS.split(), strict=True))
SUITS = "cdhs"
DECK: tuple[Card, ...] = tuple(rank + suit for rank in RANKS for suit in SUITS)
UNKNOWN: Card = "??"

_SPELLING = str.maketrans("♣♧♦♢♥♡♠♤", "ccddhhss", "\ufe0e\ufe0f")
_CARDS = frozenset(DECK)
_TOKEN = re.compile(r"(?:10|[2-9tjqka])[cdhs]|\?\?|[^\s,;/|-]+", re.IGNORECASE)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_SPELLING)


def parse_card(text: str) -> Card:
    """Reads a card as people write it: `Th`, `10h`, `TH` or `T♥`."""
    if text in _CARDS:
        return text
    card = _plain(text).strip().replace("10", "T").capitalize()
    if card not in _CARDS:
        raise ValueError(f"{text!r} is not a card: write the rank, then the suit, as in As or 10h")
    return card


def parse_cards(text: str) -> tuple[Card, ...]:
    """Reads cards set off by spaces, commas or nothing. `??` keeps its place."""
    return tuple(word if word == UNKNOWN else parse_card(word) for word in _TOKEN.findall(_plain(text)))


TypedCard = Annotated[str, AfterValidator(parse_card)]
"""A card in a command."""

"""Five-card ranking, high and ace-to-five low. PokerKit ranks; this module remembers its answers and names the hands.

Suits are equal, so a hand's worth depends only on its ranks and on whether it is suited: 7,462 cases.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from service.games.cards import RANK_NAMES, RANKS, SUITS, Card

_LOW_RANKS = "A23456789TJQK"


class Ranked(NamedTuple):
    """A hand's strength, and the name of its kind."""

    strength: int  # higher beats lower, in lowball too
    category: str


@cache
def _ranked(ranks: str, suited: bool, low: bool) -> Ranked:
    from pokerkit import RegularLowHand, StandardHighHand  # a quarter of a second, which other games need not pay

    cards = "".join(rank + SUITS[0 if suited else place % len(SUITS)] for place, rank in enumerate(ranks))
    entry = (RegularLowHand if low else StandardHighHand)(cards).entry
    royal = suited and not low and set(ranks) == set("AKQJT")
    return Ranked(-entry.index if low else entry.index, "Royal flush" if royal else entry.label.value)


def rank(hand: Sequence[Card], low: bool = False) -> Ranked:
    """Ranks five different cards."""
    a, b, c, d, e = sorted(hand)
    return _ranked(a[0] + b[0] + c[0] + d[0] + e[0], a[1] == b[1] == c[1] == d[1] == e[1], low)


def has_openers(hand: Sequence[Card]) -> bool:
    """Whether a hand is a pair of jacks or better."""
    return rank(hand).strength >= rank(("Jc", "Jd", "4c", "3c", "2c")).strength


def surely_kept_openers(hand: Sequence[Card], drew: int) -> bool:
    """Whether the kept cards were a pair of jacks or better, whichever of these cards were drawn."""
    if not drew:
        return has_openers(hand)
    return all(_are_openers(kept) for kept in combinations(hand, len(hand) - drew))


def _are_openers(cards: Sequence[Card]) -> bool:
    paired = {rank: count for rank, count in Counter(card[0] for card in cards).items() if count > 1}
    return sum(paired.values()) > 2 or any(rank in "JQKA" for rank in paired)


def is_seven_or_better(hand: Sequence[Card]) -> bool:
    return rank(hand, low=True).strength >= rank(("7c", "6c", "5c", "4c", "3c"), low=True).strength


def arranged(hand: Sequence[Card], low: bool = False) -> list[Card]:
    """Gives the cards as a dealer lays them out, with what decides the hand first."""
    counts = Counter(card[0] for card in hand)
    order = _LOW_RANKS if low or set(counts) == set("A2345") else RANKS
    return sorted(hand, key=lambda card: (counts[card[0]], order.index(card[0]), card[1]), reverse=True)


def _plural(card: Card) -> str:
    return "sixes" if card[0] == "6" else f"{RANK_NAMES[card[0]]}s"


def hand_name(hand: Sequence[Card], low: bool = False) -> str:
    """Gives the hand's name as the dealer announces it."""
    cards = arranged(hand, low)
    top = RANK_NAMES[cards[0][0]]
    return {
        "High card": "-".join(card[0].replace("T", "10") for card in cards) + " low" if low else f"{top.title()} high",
        "One pair": f"Pair of {_plural(cards[0])}",
        "Two pair": f"Two pair, {_plural(cards[0])} and {_plural(cards[2])}",
        "Three of a kind": f"Three {_plural(cards[0])}",
        "Straight": f"Straight, {top} high",
        "Flush": f"Flush, {top} high",
        "Full house": f"{_plural(cards[0]).title()} full of {_plural(cards[3])}",
        "Four of a kind": f"Four {_plural(cards[0])}",
        "Straight flush": f"Straight flush, {top} high",
        "Royal flush": "Royal flush",
    }[rank(hand, low).category]

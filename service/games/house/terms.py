"""The values in a game file, read as people write them: names, hands and odds."""

import re
from fractions import Fraction
from functools import cache
from typing import Annotated
from unicodedata import normalize

from pydantic import PlainSerializer, PlainValidator

from service.games.cards import RANK_NAMES
from service.games.house.ranking import Category, Strength, weakest
from service.games.names import is_readable

MOST_PAY = 5000
PARTS = 60  # every pay is a whole number of sixtieths, which keeps the odds in integers

_RANKS_WRITTEN = {word: rank for rank, name in RANK_NAMES.items() for word in (name, rank.lower())} | {"10": "T"}
_HANDS_WRITTEN = {hand.label.lower(): hand for hand in Category} | {"trips": Category.THREE_OF_A_KIND}


class Mistake(ValueError):
    """A mistake in a game file that can be placed more exactly than the value being read."""

    def __init__(self, message: str, *location: int | str) -> None:
        super().__init__(message)
        self.location = location


def words(written: object) -> str:
    """Gives plain words, in which case, underscores and dashes make no difference. Only a short scalar has any."""
    text = str(written)[:80] if isinstance(written, str | int | float) else ""
    return " ".join(re.sub(r"[_-]", " ", normalize("NFKC", text)).casefold().removesuffix(".").split())


def one_of(*choices: str) -> PlainValidator:
    def read(written: object) -> str:
        choice = words(written).replace(" ", "_")
        if choice not in choices:
            raise ValueError(f"must be {', '.join(choices[:-1])} or {choices[-1]}")
        return choice

    return PlainValidator(read)


def _name(written: object) -> str:
    if not isinstance(written, str) or not re.fullmatch(r"[a-z][a-z0-9_]{0,31}", written):
        raise ValueError("a name is up to 32 small letters, digits and underscores, such as pair_plus")
    return written


def _title(written: object) -> str:
    title = normalize("NFC", " ".join(str(written).split())) if isinstance(written, str | int) else ""
    if not 0 < len(title) <= 40 or not is_readable(title):
        raise ValueError("must be text of 1 to 40 characters, such as Pair Plus")
    return title


def read_pay(written: object) -> Fraction:
    """Reads odds written as `3`, `3 to 1`, `3 to 2`, `3:2` or `push`."""
    text = str(written)[:80].strip().casefold() if isinstance(written, str | int | Fraction) else ""
    match = re.fullmatch(r"(\d{1,3},\d{3}|\d{1,9})(?:\s*(?:to|[:/-])\s*(\d{1,9}))?", "0" if text == "push" else text)
    if not match or not int(match[2] or 1):
        raise ValueError("must be odds, such as 6, 6 to 1 or 3 to 2")
    pay = Fraction(int(match[1].replace(",", "")), int(match[2] or 1))
    if pay > MOST_PAY:
        raise ValueError(f"must be at most {MOST_PAY} to 1")
    if PARTS % pay.denominator:
        raise ValueError(f"must be odds whose second number divides {PARTS}, such as 3 to 2, 6 to 5 or 19 to 20")
    return pay


def odds_text(pay: Fraction) -> str:
    return f"{pay.numerator} to {pay.denominator}"


def pay_as_json(pay: Fraction) -> int | str:
    return pay.numerator if pay.denominator == 1 else odds_text(pay)


def read_hand(written: object) -> Category:
    hand = _HANDS_WRITTEN.get(words(written))
    if hand is None:
        raise ValueError(f"is not a hand: choose from {', '.join(hand.key for hand in Category)}")
    return hand


def _least_hand(written: object) -> tuple[Category, str]:
    text = words(written).removeprefix("a ").removesuffix(" or better") if words(written) != "a high" else "ace high"
    high = re.fullmatch(r"(\w+) high", text)
    if high and high[1] in _RANKS_WRITTEN:
        return Category.HIGH_CARD, _RANKS_WRITTEN[high[1]]
    pair = re.fullmatch(r"pair of (six(?=es)|\w+)e?s", text)
    if pair and pair[1] in _RANKS_WRITTEN:
        return Category.PAIR, _RANKS_WRITTEN[pair[1]]
    if text not in _HANDS_WRITTEN:
        raise ValueError("must be a hand, such as queen high, pair, pair of fours or flush")
    return _HANDS_WRITTEN[text], ""


def _least_hand_in_words(written: object) -> str:
    hand, rank = _least_hand(written)
    if not rank:
        return hand.label.lower()
    name = RANK_NAMES[rank]
    return f"{name} high" if hand is Category.HIGH_CARD else f"pair of {name}{'es' if name == 'six' else 's'}"


@cache
def least_strength(hand: str | None) -> Strength:
    """Gives the strength that a hand must reach to be this one or better. Every hand reaches None."""
    return weakest(*_least_hand(hand)) if hand else 0


Name = Annotated[str, PlainValidator(_name)]
Title = Annotated[str, PlainValidator(_title)]
Pay = Annotated[Fraction, PlainValidator(read_pay), PlainSerializer(pay_as_json)]
LeastHand = Annotated[str, PlainValidator(_least_hand_in_words)]

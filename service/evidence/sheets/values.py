"""One cell's text as a value. Each reader raises ValueError with the cause, and remembers the common spellings."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from typing import TypeVar

from service.evidence.sheets.columns import plain_word
from service.games.cards import DECK, UNKNOWN, Card, parse_cards
from service.games.house.definition import FOLD, Definition
from service.games.house.paytables import listed_pays, with_paytables
from service.games.house.terms import Mistake

T = TypeVar("T")

_NOTHING = frozenset({"", "-", "–", "—", "n/a", "none", "no"})
_CARDS = frozenset(DECK)
_A_DATE = re.compile(r"\d\d?/\d\d?/(19|20)\d\d|\d{4}[-/]\d\d[-/]\d\d.*")
_WHOLE = re.compile(r"#?([0-9]{1,13}(?:[.,]0{1,2}|[.,]0{4,9}|(?:[.,][0-9]{1,13})?[eE]\+?[0-9]{1,2})?)")
_PAST = {"stand": "stood stay", "draw": "drew"}
_VOIDED = "voided dead"

VOID = "void"


def _words(**spellings: str) -> dict[str, str]:
    return {plain_word(word): name for name, words in spellings.items() for word in (name, *words.split())}


OUTCOMES = _words(win="won", lose="lost loss", push="tie", fold="folded", void=_VOIDED)
MODES = _words(live="", practice="", simulated="")
DEALS = _words(packets="", one_at_a_time="")


@lru_cache(maxsize=64)
def decision_words(game: Definition) -> dict[str, str]:
    """Each by its name or title, in the past, by the bet that it places, or by its first letter if that is its own."""
    initials, bets = Counter(name[0] for name in game.decision_names), game.bet.title.split("/")
    spellings = {FOLD: "folded", VOID: _VOIDED}
    for place, (name, decision) in enumerate(game.decision_named.items()):
        bet = plain_word(bets[place]) if len(bets) == len(game.decisions) else ""
        spellings[name] = f"{plain_word(decision.title)} {name.removesuffix('e')}ed {_PAST.get(name, '')} {bet}"
    names = (*game.decision_names, VOID)
    words = _words(
        **{name: spellings[name] + f" {name[0]}" * (name != VOID and initials[name[0]] == 1) for name in names}
    )
    return words | {plain_word(name): name for name in names}


def is_blank(text: str) -> bool:
    return text.casefold() in _NOTHING


@lru_cache(maxsize=64)
def read_keyword(text: str) -> str:
    """One that settles nothing, so any is allowed."""
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".")


def read_word(text: str, words: Mapping[str, T]) -> T:
    if (word := words.get(plain_word(text))) is None:
        raise ValueError(f"{text!r} is not one of {', '.join(map(str, dict.fromkeys(words.values())))}")
    return word


def plain_number(text: str) -> str:
    """`#03`, `3.0` and `3E+00` are all `3`, in digits of any width. Other text stays as it is."""
    if text.isascii() and text.isdigit() and text[0] != "0":
        return text
    found = _WHOLE.fullmatch(unicodedata.normalize("NFKC", text))
    value = Decimal(found[1].replace(",", ".")) if found else None
    return str(int(value)) if value is not None and value == int(value) else text


@lru_cache(maxsize=1024)
def read_count(text: str, most: int = 10**12) -> int:
    number = plain_number(text)
    if not (number.isdecimal() and len(number) < 14 and 1 <= int(number) <= most):
        raise ValueError(f"{text!r} is not a whole number from 1" + f" to {most}" * (most < 10**12))
    return int(number)


@lru_cache(maxsize=1024)
def _card_word(word: str) -> tuple[Card, ...]:
    return parse_cards(word)


def read_cards(text: str, count: int | None = None) -> tuple[Card, ...]:
    """Exactly `count` cards; where the cell is empty, that many that nobody observed."""
    if len(words := text.split()) == count and _CARDS.issuperset(words):
        return tuple(words)
    if is_blank(text):
        return (UNKNOWN,) * (count or 0)
    cards = tuple(card for word in words for card in _card_word(word))
    if count and len(cards) != count:
        raise ValueError(f"{text!r} is {len(cards)} card{'s' * (len(cards) != 1)}, not {count}")
    return cards


def read_setting(text: str, game: Definition, name: str) -> object:
    """A paytable's pays from the lowest hand up, or the cards that a wager is judged on."""
    if _A_DATE.fullmatch(text):
        raise ValueError(f"{text!r} looks like pays that a spreadsheet has made into a date: write them as 1|4|5")
    setting = "_".join(re.split(r"[\s_-]+", text.casefold())) if name.endswith("_on") else listed_pays(text)
    try:
        with_paytables(game, {name: setting})
    except Mistake as mistake:
        raise ValueError(f"{'each pay ' * (len(mistake.location) > 1)}{mistake}") from None
    return setting

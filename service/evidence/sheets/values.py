"""Reads one cell's text as a value. Each reader raises ValueError with the cause."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache

from service.evidence.sheets.amounts import parse_amount
from service.evidence.sheets.headers import SheetRow, plain_word, words_for
from service.games.cards import UNKNOWN, Card, parse_cards
from service.games.house.definition import FOLD, Definition
from service.games.house.paytables import listed_pays, with_paytables
from service.games.house.terms import Mistake
from service.games.money import Money

VOID = "void"
WITHDRAWN = "withdrawn"  # as an `outcome`. It settles as a void does

_NOTHING = frozenset({"", "-", "–", "—", "n/a", "none", "no"})
_A_DATE = re.compile(r"\d\d?/\d\d?/(19|20)\d\d|\d{4}[-/]\d\d[-/]\d\d.*")
_WHOLE = re.compile(r"#?([0-9]{1,13}(?:[.,]0{1,2}|[.,]0{4,9}|(?:[.,][0-9]{1,13})?[eE]\+?[0-9]{1,2})?)")
_PAST = {"stand": "stood stay", "draw": "drew"}
_VOIDED = "voided dead"
_MOST_COUNT = 10**12


OUTCOMES = words_for(win="won", lose="lost loss", push="tie", fold="folded", void=f"{_VOIDED} {WITHDRAWN}")
MODES = words_for(live="", practice="", simulated="")
DEALS = words_for(packets="", one_at_a_time="")


@lru_cache(maxsize=64)
def decision_words(game: Definition) -> dict[str, str]:
    """Gives each decision by its name, title, past tense, the bet that it places, or a first letter that is its own."""
    bets = game.bet.title.split("/")
    spellings = {FOLD: "folded"}
    for place, (name, decision) in enumerate(game.decision_named.items()):
        bet = plain_word(bets[place]) if len(bets) == len(game.decisions) else ""
        spellings[name] = f"{plain_word(decision.title)} {name.removesuffix('e')}ed {_PAST.get(name, '')} {bet}"
    initials = Counter(name[0] for name in game.decision_names)
    for name in game.decision_names:
        if initials[name[0]] == 1:
            spellings[name] += f" {name[0]}"
    spellings[VOID] = _VOIDED
    own_names = {plain_word(name): name for name in spellings}  # which win over another decision's spellings
    return words_for(**spellings) | own_names


def is_blank(text: str) -> bool:
    return text.casefold() in _NOTHING


def is_void(row: SheetRow) -> bool:
    return _says_void(row["outcome"], row["decision"])


def says_withdrawn(row: SheetRow) -> bool:
    return plain_word(row["outcome"]) == WITHDRAWN


@lru_cache(maxsize=256)
def _says_void(*texts: str) -> bool:
    return any(OUTCOMES.get(plain_word(text)) == VOID for text in texts)


@lru_cache(maxsize=64)
def read_keyword(text: str) -> str:
    """Reads a word that settles nothing, so that any is allowed."""
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".")


def read_word(text: str, words: Mapping[str, str]) -> str:
    word = words.get(plain_word(text))
    if word is None:
        raise ValueError(f"{text!r} is not one of {', '.join(dict.fromkeys(words.values()))}")
    return word


@lru_cache(maxsize=1024)
def plain_number(text: str) -> str:
    """Gives `3` for `#03`, `3.0` or `3E+00`, in digits of any width. Other text stays as it is."""
    found = _WHOLE.fullmatch(unicodedata.normalize("NFKC", text))
    if not found:
        return text
    value = Decimal(found[1].replace(",", "."))
    return str(int(value)) if value == int(value) else text


@lru_cache(maxsize=1024)
def read_count(text: str, most: int = _MOST_COUNT) -> int:
    number = plain_number(text)
    if number.isdecimal() and len(number) < 14 and 1 <= int(number) <= most:
        return int(number)
    limit = f" to {most}" if most < _MOST_COUNT else ""
    raise ValueError(f"{text!r} is not a whole number from 1{limit}")


@lru_cache(maxsize=1024)
def read_wager(text: str, decimal_mark: str, noun: str = "wager") -> Money:
    amount = 0 if is_blank(text) else parse_amount(text, decimal_mark)
    if amount < 0:
        raise ValueError(f"a {noun} cannot be negative")
    return amount


@lru_cache(maxsize=1024)
def _cards_in_word(word: str) -> tuple[Card, ...]:
    return parse_cards(word)


def read_cards(text: str, count: int | None = None) -> tuple[Card, ...]:
    """Reads exactly `count` cards. An empty cell gives that many that nobody observed."""
    if is_blank(text):
        return (UNKNOWN,) * (count or 0)
    cards: list[Card] = []
    for word in text.split():
        cards += _cards_in_word(word)
    if count and len(cards) != count:
        noun = "card" if len(cards) == 1 else "cards"
        raise ValueError(f"{text!r} is {len(cards)} {noun}, not {count}")
    return tuple(cards)


@lru_cache(maxsize=256)
def read_card(text: str) -> Card | None:
    """Reads one card. Gives None if nobody observed it."""
    (card,) = read_cards(text, 1)
    return None if card == UNKNOWN else card


def read_setting(text: str, game: Definition, name: str) -> object:
    """Reads a paytable's pays from the lowest hand up, or the cards that a wager is judged on."""
    if _A_DATE.fullmatch(text):
        raise ValueError(f"{text!r} looks like pays that a spreadsheet has made into a date: write them as 1|4|5")
    setting = "_".join(re.split(r"[\s_-]+", text.casefold())) if name.endswith("_on") else listed_pays(text)
    try:
        with_paytables(game, {name: setting})
    except Mistake as mistake:
        each = "each pay " if len(mistake.location) > 1 else ""
        raise ValueError(f"{each}{mistake}") from None
    return setting

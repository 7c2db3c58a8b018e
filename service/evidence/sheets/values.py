"""One cell's text as a value. Each reader raises ValueError with the cause, and remembers the common spellings."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import TypeVar

from pydantic import ValidationError

from service.evidence.sheets.columns import plain_word
from service.games.cards import UNKNOWN, Card, parse_cards
from service.games.three_card_draw.settlement import Paytables

T = TypeVar("T")

_NOTHING = frozenset({"", "-", "–", "—", "n/a", "none", "no"})
_FORMULA = re.compile(r"""(^|;)(?='*[\s"]*[=+\-@＝＋－＠])|^(?='*[\t\r\n])""")  # noqa: RUF001
_GUARDED = re.compile(r"""(^|;)'(?='*[\s"]*[=+\-@＝＋－＠])|^'(?='*[\t\r\n])""")  # noqa: RUF001


def _words(**spellings: str) -> dict[str, str]:
    return {plain_word(word): name for name, words in spellings.items() for word in (name, *words.split())}


DECISIONS = _words(fold="f folded", stand="s stood stay intowin", draw="d drew", void="voided dead")
OUTCOMES = _words(win="won", lose="lost loss", push="tie", fold="folded", void="voided dead")
MODES = _words(live="", practice="", simulated="")
DEALS = _words(packets="", one_at_a_time="")
FIRST3_ON = _words(first_three="", kept_cards="")


def is_blank(text: str) -> bool:
    return text.casefold() in _NOTHING


def read_word(text: str, words: Mapping[str, T]) -> T:
    if (word := words.get(plain_word(text))) is None:
        raise ValueError(f"{text!r} is not one of {', '.join(map(str, dict.fromkeys(words.values())))}")
    return word


@lru_cache(maxsize=1024)
def read_count(text: str, most: int = 10**12) -> int:
    found = re.fullmatch(r"(\d{1,13})(?:[.,]0+)?", unicodedata.normalize("NFKC", text))
    if not found or not 1 <= int(found[1]) <= most:
        raise ValueError(f"{text!r} is not a whole number from 1" + f" to {most}" * (most < 10**12))
    return int(found[1])


@lru_cache(maxsize=1024)
def _card_word(word: str) -> tuple[Card, ...]:
    return parse_cards(word)


@lru_cache(maxsize=4096)
def read_cards(text: str, count: int | None = None) -> tuple[Card, ...]:
    """Exactly `count` cards; where the cell is empty, that many that nobody observed."""
    if is_blank(text):
        return (UNKNOWN,) * (count or 0)
    cards = sum(map(_card_word, text.split()), ())
    if count and len(cards) != count:
        raise ValueError(f"{text!r} is {len(cards)} card{'s' * (len(cards) != 1)}, not {count}")
    return cards


@lru_cache(maxsize=64)
def read_pays(text: str, bet: str) -> tuple[int, ...]:
    """`1,5,10,20` or `1/5/10/20`: the pays of `first3` or `bonus`, from the lowest hand up."""
    usual: tuple[int, ...] = getattr(Paytables(), bet)
    try:
        pays = tuple(map(int, re.split(r"[\s,;/]+", text.strip())))
        Paytables.model_validate({bet: pays})
    except (ValueError, ValidationError):
        raise ValueError(
            f"{text!r} is not {len(usual)} pays from the lowest hand up, such as {','.join(map(str, usual))}"
        ) from None
    return pays


@lru_cache(maxsize=4096)
def guard_text(text: str) -> str:
    """Typed text for a CSV cell: an apostrophe goes before whatever a spreadsheet would run as a formula.

    That includes text after a semicolon, where a spreadsheet in much of Europe starts a new cell.
    """
    return _FORMULA.sub(lambda found: f"{found[0]}'", re.sub(r"\r\n?", "\n", text))


@lru_cache(maxsize=4096)
def read_text(text: str) -> str:
    return unicodedata.normalize("NFC", _GUARDED.sub(lambda found: found[0][:-1], text))

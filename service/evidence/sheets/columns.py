"""The hand sheet's columns, and how a header is recognised in any case, order or common wording.

Some columns are the same for every game. The others are named after a game's own wagers: what was staked on each,
what each gained, and the pays in force.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from service.games.house.definition import Definition
from service.games.house.paytables import paytables_of


class Cells(NamedTuple):
    """One row's text under the columns of every game, in the order printed. A missing column is empty."""

    table: str = ""
    round: str = ""
    date: str = ""
    time: str = ""
    dealer: str = ""
    seat: str = ""
    player: str = ""
    ante: str = ""
    cards: str = ""
    decision: str = ""
    discard: str = ""
    drawn: str = ""
    dealer_cards: str = ""
    outcome: str = ""
    withheld: str = ""
    net: str = ""
    paid_net: str = ""
    final_cards: str = ""
    discard_asked: str = ""
    source: str = ""
    venue: str = ""
    venue_id: str = ""
    epoch: str = ""
    gaming_day: str = ""
    mode: str = ""
    currency: str = ""
    deal: str = ""
    reason: str = ""
    correction: str = ""
    as_of: str = ""
    cap: str = ""
    game: str = ""
    game_version: str = ""
    definition: str = ""


REQUIRED = ("ante", "cards", "decision", "dealer_cards")

_OTHER_WORDS = {
    "table": "tableid tableno",
    "round": "roundno roundnumber",
    "time": "datetime timestamp",
    "seat": "seatno seatnumber box",
    "player": "playerid",
    "ante": "antebet antewager",
    "cards": "playercards playerscards playerhand",
    "decision": "action",
    "discard": "discarded discardedcard",
    "drawn": "drawcard drawncard carddrawn",
    "dealer_cards": "dealerscards dealerhand dealershand",
}
_NAMES = {name.replace("_", ""): name for name in Cells._fields} | {
    word: name for name, words in _OTHER_WORDS.items() for word in words.split()
}
_DECORATION = re.compile(r"\((?:[^a-z]{1,3}|[a-z]{3})\)$|[^a-z0-9]")  # a unit such as (£) or (UTC), and punctuation


@lru_cache(maxsize=256)
def plain_word(text: str) -> str:
    return _DECORATION.sub("", unicodedata.normalize("NFKC", text).strip().casefold().replace("+", "plus"))


def column_named(heading: str) -> str | None:
    return _NAMES.get(plain_word(heading))


def header_score(cells: list[str]) -> int:
    """How many columns the row names, or 0 if it is not a header. A title may mention a table or a dealer too."""
    names = {column_named(cell) for cell in cells} - {None}
    return len(names) if len(names.intersection(REQUIRED)) >= 2 else 0


@lru_cache(maxsize=64)
def pay_columns(game: Definition) -> dict[str, str]:
    """Each column that states a game's pays, with the name of its setting."""
    settings = paytables_of(game)
    return {f"{name}_pays" if isinstance(value, list) else name: name for name, value in settings.items()}


@lru_cache(maxsize=64)
def headings_of(game: Definition) -> dict[str, str]:
    """A game's own columns, by each plain word that may head them."""
    written = {
        plain_word(spelled + ending): wager.name
        for wager in game.placed[1:]
        for name in (wager.name, wager.title, wager.called)
        for spelled in (name, name.replace("3", "three"))
        for ending in ("", "bet", "wager")
    }
    return written | {plain_word(name): name for name in (*game.wager_names[1:], *game.net_names, *pay_columns(game))}


def columns_of(games: Iterable[Definition]) -> list[str]:
    """Every column that a sheet of these games may have, in order."""
    after: dict[str, list[str]] = {"ante": [], "outcome": [], "currency": []}
    for game in games:
        after["ante"] += game.wager_names
        after["outcome"] += game.net_names
        after["currency"] += pay_columns(game)
    return list(dict.fromkeys(name for common in Cells._fields for name in (common, *after.get(common, ()))))


def amount_columns(games: Iterable[Definition]) -> set[str]:
    return {"withheld", "net", "paid_net", "cap"}.union(*((*game.wager_names, *game.net_names) for game in games))

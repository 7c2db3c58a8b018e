"""The hand sheet's columns, and how a header is recognised in any case, order or common wording."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple


class Cells(NamedTuple):
    """One row's text under each column that Pitwatch knows, in the order printed. A missing column is empty."""

    table: str = ""
    round: str = ""
    date: str = ""
    time: str = ""
    dealer: str = ""
    seat: str = ""
    player: str = ""
    ante: str = ""
    first3: str = ""
    cards: str = ""
    decision: str = ""
    discard: str = ""
    drawn: str = ""
    dealer_cards: str = ""
    outcome: str = ""
    ante_net: str = ""
    play_net: str = ""
    bonus_net: str = ""
    first3_net: str = ""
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
    first3_pays: str = ""
    bonus_pays: str = ""
    first3_on: str = ""
    deal: str = ""
    reason: str = ""
    correction: str = ""
    as_of: str = ""


NETS = ("ante_net", "play_net", "bonus_net", "first3_net", "net")
AMOUNTS = ("ante", "first3", *NETS)
REQUIRED = ("ante", "cards", "decision", "dealer_cards")

_OTHER_WORDS = {
    "table": "tableid tableno",
    "round": "roundno roundnumber",
    "time": "datetime timestamp",
    "seat": "seatno seatnumber box",
    "player": "playerid",
    "ante": "antebet antewager",
    "first3": "first3bonus first3bet first3wager firstthree firstthreebonus",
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
    return _DECORATION.sub("", unicodedata.normalize("NFKC", text).strip().casefold())


def column_named(heading: str) -> str | None:
    return _NAMES.get(plain_word(heading))


def header_score(cells: list[str]) -> int:
    """How many columns the row names, or 0 if it is not a header. A title may mention a table or a dealer too."""
    names = {column_named(cell) for cell in cells} - {None}
    return len(names) if len(names.intersection(REQUIRED)) >= 2 else 0

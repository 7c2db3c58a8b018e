"""The hand sheet's columns, and the words that may head them.

Some columns are the same for every game. The others are named after a game's own wagers: what was staked on each,
what each gained, and the pays in force.
"""

from collections.abc import Iterable
from functools import lru_cache

from service.evidence.sheets.headers import ColumnWords, plain_word, words_for
from service.games.house.definition import Definition
from service.games.house.paytables import paytables_of

REQUIRED = ("ante", "cards", "decision", "dealer_cards")

# Every game's columns, in the order printed.
_COMMON = (
    *("table", "round", "date", "time", "dealer", "seat", "player"),
    *("ante", "cards", "decision", "discard", "drawn", "dealer_cards"),
    *("outcome", "withheld", "net", "paid_net", "still_to_move", "final_cards", "discard_asked", "source"),
    *("venue", "venue_id", "epoch", "gaming_day", "mode", "currency", "deal", "reason", "correction", "as_of"),
    *("cap", "game", "game_version", "definition"),
)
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


def column_words(games: Iterable[Definition] = ()) -> ColumnWords:
    """Gives the words for the columns that every game has, and for these games' own."""
    columns: dict[str, str] = {}
    for game in games:
        columns |= headings_of(game)
    columns |= {plain_word(name): name for name in _COMMON}
    columns |= words_for(**_OTHER_WORDS)
    return ColumnWords(columns, REQUIRED)


@lru_cache(maxsize=64)
def pay_columns(game: Definition) -> dict[str, str]:
    """Gives each column that states a game's pays, with the name of its setting."""
    settings = paytables_of(game)
    return {f"{name}_pays" if isinstance(value, list) else name: name for name, value in settings.items()}


def headings_of(game: Definition) -> dict[str, str]:
    """Gives a game's own columns, by each plain word that may head them."""
    headings = {}
    for wager in game.placed[1:]:
        spellings = {wager.name, wager.title, wager.called}
        spellings |= {spelling.replace("3", "three") for spelling in spellings}
        for spelling in spellings:
            for ending in ("", "bet", "wager"):
                headings[plain_word(spelling + ending)] = wager.name
    for name in (*game.wager_names[1:], *game.net_names, *pay_columns(game)):
        headings[plain_word(name)] = name
    return headings


def columns_of(games: Iterable[Definition]) -> list[str]:
    """Gives every column that a sheet of these games may have, in order."""
    after: dict[str, list[str]] = {"ante": [], "outcome": [], "currency": []}
    for game in games:
        after["ante"] += game.wager_names
        after["outcome"] += game.net_names
        after["currency"] += pay_columns(game)
    columns = []
    for name in _COMMON:
        columns += [name, *after.get(name, ())]
    return list(dict.fromkeys(columns))


def amount_columns(games: Iterable[Definition]) -> set[str]:
    columns = {"withheld", "net", "paid_net", "still_to_move", "cap"}
    for game in games:
        columns.update(game.wager_names, game.net_names)
    return columns

"""What the house expects of a round, for a game that has odds. A game played between players has none."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import orjson

from service.games.cards import DECK
from service.games.game import Json
from service.games.shapes import Fields
from service.games.three_card_draw.settlement import Paytables
from service.odds import odds_for
from service.odds.counting import HANDS, deals


class Expectation(NamedTuple):
    """Of the house's win against best play, in minor units. These are statistics, never amounts to pay."""

    mean: float
    variance: float


class _Prices(NamedTuple):
    """For one unit on each wager."""

    main: Expectation
    first3: Expectation
    between_wagers: float  # the covariance at one seat, whose first three cards bear on both
    between_seats: float  # the main game's covariance, since all seats face one dealer


@lru_cache(maxsize=64)
def _prices(paytables_json: bytes) -> _Prices:
    odds = odds_for(Paytables.model_validate_json(paytables_json))
    main, first3 = (Expectation(float(wager.edge), float(wager.variance)) for wager in (odds.main, odds.first3))
    plays = (odds.choices(DECK[position] for position in hand).best() for hand in deals().hands.tolist())
    weighted = zip(deals().weights.tolist(), plays, strict=True)
    together = sum(weight * play.value * play.first3_pay for weight, play in weighted) / HANDS
    return _Prices(main, first3, together - main.mean * first3.mean, odds.seat_covariance)


def _three_card_draw(rules: Json, record: Fields) -> Expectation:
    main, first3, between_wagers, between_seats = _prices(orjson.dumps(rules["paytables"]))
    antes = ante_squares = sides = side_squares = products = 0
    for seat in record["seats"]:
        if seat["outcome"] != "void":
            ante, side = seat["ante"], seat["first3"]
            antes, ante_squares = antes + ante, ante_squares + ante * ante
            sides, side_squares, products = sides + side, side_squares + side * side, products + ante * side
    variance = main.variance * ante_squares + first3.variance * side_squares + 2 * between_wagers * products
    variance += between_seats * (antes * antes - ante_squares)
    return Expectation(main.mean * antes + first3.mean * sides, variance)


EXPECTATIONS: dict[str, Callable[[Json, Fields], Expectation]] = {"three_card_draw": _three_card_draw}
"""By game, from a round's rules and its record."""

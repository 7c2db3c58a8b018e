"""A table's own pays, laid over a game's file: `paytables: {first3: [1, 3, 6, 30, 50, 200], first3_on: kept_cards}`.

Each paytable is a list of pays from its lowest hand up. `<wager>_on` says which cards a side wager is judged on.
"""

import re
from collections.abc import Mapping

from service.games.game import Json
from service.games.house.definition import Definition, definition_from
from service.games.house.ranking import Category
from service.games.house.terms import Mistake, pay_as_json, read_pay
from service.games.house.wagers import Payout

_JUDGED_ON = ("first_three", "kept_cards", "final_hand")


def paytables_of(game: Definition) -> Json:
    settings: Json = {
        payout.name: [pay_as_json(pay) for _, pay in payout.paytable]
        for payout in (*game.side_wagers, *game.main)
        if payout.paytable
    }
    judged = (wager for wager in game.side_wagers if wager.paytable and game.swapping)
    return settings | {f"{wager.name}_on": wager.judged_on for wager in judged}


def with_paytables(game: Definition, settings: Mapping[str, object]) -> Definition:
    """Gives the game with these pays. Raises Mistake, whose location is the setting's name."""
    present = paytables_of(game)
    changes = {name: value for name, value in settings.items() if name not in present or value != present[name]}
    if not changes:
        return game
    stored = game.to_json()
    written = {keys["name"]: keys for keys in (*stored["wagers"], *stored.get("bonuses", ()))}
    payouts = {payout.name: payout for payout in game.payouts}
    for name, value in changes.items():
        if name not in present:
            raise Mistake(f"is not a paytable of {game.title}, which has {', '.join(present) or 'none'}", name)
        if name in payouts:
            written[name]["paytable"] = _paytable(payouts[name], value, bool(game.rounding))
        elif value in _JUDGED_ON:
            written[name.removesuffix("_on")]["judged_on"] = value
        else:
            raise Mistake("must be first_three, kept_cards or final_hand", name)
    return definition_from(stored)


def _paytable(payout: Payout, pays: object, rounds: bool) -> Json:
    hands = [hand for hand, _ in payout.paytable]
    if isinstance(pays, list | tuple) and len(pays) == len(hands) + 1 and Category.MINI_ROYAL not in hands:
        hands.append(Category.MINI_ROYAL)
    if not isinstance(pays, list | tuple) or len(pays) != len(hands):
        span = f"from {hands[0].label.lower()} up to {hands[-1].label.lower()}"
        raise Mistake(f"takes {len(hands)} pays, {span} (write 1000, not 1,000)", payout.name)
    paytable = {}
    for place, (hand, written) in enumerate(zip(hands, pays, strict=True)):
        try:
            pay = read_pay(written)
        except ValueError as problem:
            raise Mistake(str(problem), payout.name, place) from None
        if pay.denominator > 1 and not rounds:
            raise Mistake("must be a whole number, since the game's file states no rounding", payout.name, place)
        paytable[hand.key] = pay_as_json(pay)
    return paytable


def listed_pays(text: str) -> list[str]:
    """Splits a list of pays, written as `1,5,10`, `1/5/10` or `3 to 2, 5, 10`."""
    return re.split(r"[\s,;/|]+", re.sub(r" ?(?:to|:) ?", ":", " ".join(text.split())))

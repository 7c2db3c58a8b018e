"""Pots, and how they are shared out.

The stakes are cut into layers at every amount that somebody put in, and a layer is played for by the live hands that
covered it. So nobody wins more from a player than they could match. Three house rules† cover a layer that has no live
hand: it is the last contributor's who gave up, as the others had left it to them; if that hand was fouled or had false
openers, the layer goes back; and a main pot that nobody can win stays for the next hand.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from service.games.five_card_draw.rules import FiveCardRules
from service.games.five_card_draw.state import HandPlay
from service.games.money import Money

Fate = Literal["won", "returned", "carried"]


class StakedPot(NamedTuple):
    """A main or side pot, with what each seat put into it."""

    fate: Fate
    seats: tuple[int, ...]  # who plays for it, from the button's left
    amount: Money
    paid_in: Counter[int]
    after_draw: Counter[int]  # the part of `paid_in` that was bet after the draw


def _fate(play: HandPlay, floor: Money, top: Money) -> tuple[Fate, tuple[int, ...]]:
    if covering := tuple(seat.number for seat in play.live if seat.in_pot + seat.stack >= top):
        return "won", covering
    if not play.live and all(seat.in_pot >= top or seat.stack for seat in play.dealt):
        return "carried", ()
    last = max((seat for seat in play.dealt if seat.in_pot > floor), key=lambda seat: seat.out_at)
    return ("won", (last.number,)) if last.out in ("folded", "mucked") else ("returned", ())


def _layer(play: HandPlay, floor: Money, top: Money) -> StakedPot:
    def part(amount: Money) -> Money:
        return max(min(amount, top) - floor, 0)

    paid_in = Counter({seat.number: part(seat.in_pot) for seat in play.dealt})
    before_draw = Counter({seat.number: part(seat.in_pot - seat.second_bets) for seat in play.dealt})
    return StakedPot(*_fate(play, floor, top), paid_in.total(), +paid_in, paid_in - before_draw)


def _returned_if_unmatched(layer: StakedPot) -> StakedPot:
    """Hands a layer back if the only seat that would win it is the only one that paid into it."""
    is_unmatched = len(layer.seats) == 1 and layer.seats == tuple(layer.paid_in)
    return layer._replace(fate="returned", seats=()) if is_unmatched else layer


def pots(play: HandPlay, *, returns_unmatched: bool = False) -> list[StakedPot]:
    """Gives the main pot, then each side pot. Until the betting is over, an unmatched stake may yet be matched."""
    levels = sorted({seat.in_pot for seat in play.dealt})
    main, *layers = (_layer(play, floor, top) for floor, top in pairwise([0, *levels]))
    if returns_unmatched:
        layers = [_returned_if_unmatched(layer) for layer in layers]
    found = [main._replace(amount=main.amount + play.dead_money + sum(seat.forfeit for seat in play.dealt))]
    for layer in layers:
        last = found[-1]
        if (last.fate, last.seats) == (layer.fate, layer.seats):
            found[-1] = last._replace(
                amount=last.amount + layer.amount,
                paid_in=last.paid_in + layer.paid_in,
                after_draw=last.after_draw + layer.after_draw,
            )
        else:
            found.append(layer)
    return found


def split(amount: Money, winners: Sequence[int], smallest_chip: Money) -> Mapping[int, Money]:
    """Shares a pot out. Odd chips go one each to the winners, who are listed clockwise from the button†."""
    whole_chips, fraction = divmod(amount, smallest_chip)
    each, odd = divmod(whole_chips, len(winners))
    shares = dict.fromkeys(winners, each * smallest_chip)
    for seat in winners[:odd]:
        shares[seat] += smallest_chip
    shares[winners[0]] += fraction  # only if the smallest chip was changed with chips on the table
    return shares


def rake_on(rules: FiveCardRules, play: HandPlay, amount: Money) -> Money:
    """Gives the rake on an amount, rounded down to a whole chip and no more than the cap."""
    if rules.rake is None or not (play.draw_begun or rules.rake.before_draw):
        return 0
    exact = amount * round(rules.rake.percent * 100) // 10_000
    return min(exact - exact % rules.smallest_chip, rules.rake.cap)

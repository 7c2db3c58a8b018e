"""`dealer_favours_player`: one dealer's voids, corrections or discard answers keep suiting one player.

An honest void is assumed not to depend on the cards, and an honest correction to go either way alike. Discard answers
need no assumption: among the draw cards for which the discard matters, an honest one is blind to which came.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from operator import or_

import numpy as np

from service.games.game import Json
from service.games.money import Money
from service.games.three_card_draw.ranking import Category
from service.odds.counting import HANDS, deals
from service.surveillance.detectors.deal import Deal, Seat, Three, best_level, level, levels
from service.surveillance.detectors.dealer_hand import level_chances
from service.surveillance.detectors.draw_card import discard_position
from service.surveillance.detectors.fair_bets import FORFEIT, NO_BET, Proof, Result, bet_on, counted

_SKILL = 0.9
_POOR_SHARE = 0.3


@cache
def _bonus_levels() -> list[int]:
    return [int(np.searchsorted(deals().categories, hand)) for hand in Category if hand >= Category.STRAIGHT]


@cache
def _ladder(a: int, b: int) -> tuple[list[int], list[int]]:
    """The levels that two cards can make, rising, and the third cards that make each or better."""
    finals = sorted((final, 1 << card) for card, final in enumerate(levels(a, b)))
    reaching = list(accumulate((bit for _, bit in reversed(finals)), or_, initial=0))
    return [final for final, _ in finals], reaching[::-1]


def _outpaid_at(three: Three, steps: Sequence[int], outpaid: tuple[int, ...]) -> tuple[int, ...]:
    high, middle, low = three
    (levels_a, cards_a), (levels_b, cards_b), (levels_c, cards_c) = (
        _ladder(middle, low),
        _ladder(high, low),
        _ladder(high, middle),
    )
    first, second, third = outpaid
    for step in steps:
        a, b, c = (
            cards_a[bisect_left(levels_a, step)],
            cards_b[bisect_left(levels_b, step)],
            cards_c[bisect_left(levels_c, step)],
        )
        some = a | b | c
        first, second, third = first | some ^ a, second | some ^ b, third | some ^ c
    return first, second, third


@cache
def _outpaid_on_bonus(three: Three) -> tuple[int, ...]:
    return _outpaid_at(three, _bonus_levels(), (0, 0, 0))


def outpaid(three: Three, dealer_level: int) -> tuple[int, ...]:
    """For each discard, the draw cards with which another discard would be paid more."""
    return _outpaid_at(three, [dealer_level, dealer_level + 1], _outpaid_on_bonus(three))


def answer_bets(seat: Seat, drawn: int, dealer_level: int) -> tuple[Result] | None:
    """None where the discard makes no difference to the pay."""
    worse = outpaid(seat.cards, dealer_level)
    matters = (worse[0] | worse[1] | worse[2]) & seat.stub
    if not matters >> drawn & 1:
        return None
    position = discard_position(seat)
    if position is None:
        return (FORFEIT,)
    best = matters & ~worse[position]
    return (bet_on(bool(best >> drawn & 1), best.bit_count() / matters.bit_count(), _SKILL),)


@cache
def _poor_hands() -> tuple[int, float]:
    """The level below which first hands count as poor, and their exact share."""
    deck = deals()
    shares = np.bincount(deck.level[tuple(deck.hands.T)], deck.weights).cumsum() / HANDS
    highest = int(np.searchsorted(shares, _POOR_SHARE))
    return highest + 1, float(shares[highest])


def void_bets(three: Three, deal: Deal | None) -> tuple[Result, Result]:
    """On a void that rescues a poor first hand, and on one that rescues a hand that the dealer beats."""
    bar, share = _poor_hands()
    poor = bet_on(level(three) < bar, share, _SKILL)
    if deal is None:
        return poor, NO_BET
    seat = next(seat for seat in deal.seats if seat.cards == three)
    drawn = seat.next_card if seat.hand.decision == "draw" else None
    best = level(three) if drawn is None else best_level((*three, drawn))
    return poor, bet_on(deal.dealer_level > best, float(level_chances(deal.held)[best + 1 :].sum()), _SKILL)


def correction_gains(record: Json) -> dict[int, Money]:
    """By seat, how much better off the latest correction left the player than the settlement before it."""
    seats = record["corrections"][-1]["seats"]
    return {seat["seat"]: seat["paid"] + seat["repaid"] - seat["recovered"] - seat["was"] for seat in seats}


def correction_bets(gain: Money) -> tuple[Result]:
    return (bet_on(gain > 0, 0.5, _SKILL),)


def explain_answers(proof: Proof) -> str:
    return (
        f"The discard entered was the one that pays most in {counted(proof, 'hands in which it mattered')}. "
        "A player who sees the draw card looks the same: check the discards on CCTV."
    )


def explain_voids(proof: Proof) -> str:
    return f"The player's cards were {('poor', 'beaten')[proof.bet]} in {counted(proof, 'voided hands')}."


def explain_corrections(proof: Proof) -> str:
    return f"The player gained from {counted(proof, 'corrections that changed the result')}."

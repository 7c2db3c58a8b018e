"""How often each hand is dealt, and how often each line of a game pays."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from service.games.house.ranking import Category
from service.games.house.wagers import Payout
from service.odds.counting import Integers, deals
from service.odds.dealer import STANDINGS, dealer_hands
from service.odds.gains import priced_wagers
from service.odds.pricing import Odds


class PayLine(NamedTuple):
    """One way that a wager can end, with its chance."""

    label: str
    gain: Fraction  # for each unit staked
    chance: Fraction  # of all hands, at best play


def hand_counts(cards: int) -> dict[Category, int]:
    """Counts how many hands of three cards, or of four that play their best three, are of each category."""
    hands = np.diff(dealer_hands(cards).all_below)
    return {hand: int(hands[deals().categories == hand].sum()) for hand in Category}


def lines(odds: Odds) -> Iterator[tuple[Payout, list[PayLine]]]:
    """Gives each wager and bonus with its lines, the best first. A wager's chances add up to 1."""
    for name, payouts in priced_wagers(odds.game).items():
        for payout in payouts:
            yield payout, _lines(odds, payout, odds.best[name])


def _lines(odds: Odds, payout: Payout, best: Integers) -> list[PayLine]:
    played = best != len(odds.moves) - 1
    ways = odds.ways(best)
    judged = ways[played].sum(axis=0)
    if payout.judged_on != "final_hand":
        hands = odds.gains.first if payout.judged_on == "first_three" else odds.gains.kept[np.arange(len(best)), best]
        judged = np.array([ways[played & (hands == hand)].sum(axis=(0, 1)) for hand in Category])
    found: Counter[tuple[str, Fraction]] = Counter()
    for hand in reversed(Category):
        for (comparison, qualified), count in zip(STANDINGS, judged[hand].tolist(), strict=True):
            gain = payout.gain(hand, comparison, qualified)
            found[_label(payout, hand, gain, qualified), gain] += count
    lost_by_folding = 1 if payout.name in odds.game.wager_names else 0
    found["Fold", Fraction(-lost_by_folding)] = int(ways[~played].sum())
    ordered = sorted(found.items(), key=lambda each: (each[0][0] == "Fold", -each[0][1]))
    return [PayLine(label, gain, Fraction(count, odds.deals)) for (label, gain), count in ordered if count]


def _label(payout: Payout, hand: Category, gain: Fraction, qualified: bool) -> str:
    if gain > 0 and payout.paytable:
        return (hand if hand in dict(payout.paytable) else Category.STRAIGHT_FLUSH).label
    if not qualified and payout.if_dealer_does_not_qualify != "compare":
        return "Dealer does not qualify"
    if gain:
        return "Win" if gain > 0 else "Lose"
    return "Push" if payout.stake == payout.name else "No bonus"

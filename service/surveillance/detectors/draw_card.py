"""`knows_draw_card`: the player's moves suit the top card of the deck.

Given every hand on the table, the next card is equally likely to be any in the stub, and an honest move, however
bad, does not depend on it. So the share of the stub that suits the move is the exact chance that this card does.
After a fold or a stand the card is known from a later seat's draw or from the deck's order, and neither depends on it.

A discard that is asked only for pay is missing *because of* the draw card, so betting on the known ones alone would
be unfair. The detector chooses beforehand, from the seat's earlier hands, whether to bet on the decision alone or on
the discard too. If it chose the discard and none is given, it forfeits.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from service.evidence.hand_arrays import HandArrays
from service.games.alerts import AlertKind
from service.odds.analysis import Analysis
from service.odds.card_arrays import WHOLE_DECK, mask_of
from service.odds.counting import CARDS, Flags, Floats, Integers, deals
from service.odds.dealer import dealer_hands
from service.surveillance.detectors.e_values import FORFEIT, NO_BET, BetRecord, Bets, factor, habit, results
from service.surveillance.detectors.inspection import FULL_ROUND, Detector, Inspection

FALSE_ALARM_BUDGET = 7e-7  # each hand

_MESSAGE = "seems to know the draw card before deciding."
_SUGGESTION = "may know the draw card. Put the seat on watch, so that every discard is asked."
_SUGGEST_AT = 1 / 50  # of the evidence that a finding needs
_SUGGEST_AGAIN_BELOW = 1e-5
_NEEDLESS_DISCARDS = 3  # this many in a row, given though the pay did not need them, mean that all are being asked

_SHARES = (0.55, 0.05, 0.4)  # of the budget, for each of `bets`
_DISCARD_BET = 2
_ALWAYS = 0.98
_AT_TIMES = 0.45
_SHORTFALLS = (1e-9, 0.1)  # in Antes, of a move that is the best and one that is nearly so
_NEAR_WEIGHT = 0.1
_CLUBS = WHOLE_DECK // 15


class _Suited(NamedTuple):
    """Sets of draw cards, by shortfall, shape and decision."""

    decision: Integers  # those for which it is the best
    discard: Integers  # also by discard: those for which it is the best of the decision's three
    usual_discard: Integers  # by shape and decision, for a player who sees nothing


@lru_cache(maxsize=16)
def _suited(analysis: Analysis) -> _Suited:
    payoffs = analysis.payoffs
    deck = deals()
    levels = np.arange(len(deck.categories))
    ways = np.stack(dealer_hands(analysis.dealer_cards).standings(levels, payoffs.qualifier, ()), axis=-1)
    by_level = (payoffs.gains * ways).sum(axis=2) / ways[0].sum()
    values = by_level[payoffs.rows[:, :, None], payoffs.finals(deck.hands, CARDS)]
    decided = payoffs.by_decision(values)
    short = decided.max(axis=1, keepdims=True) - decided
    discard_short = decided[:, :, None] - values[:, payoffs.swaps]
    return _Suited(
        np.array([mask_of(short <= most) for most in _SHORTFALLS]),
        np.array([mask_of(discard_short <= most) for most in _SHORTFALLS]),
        payoffs.usual[:, payoffs.swaps].argmax(axis=2),
    )


@cache
def _renamings() -> Integers:
    """Gives what each of the four suits becomes, by three suits and the three that they are to become."""
    found = np.zeros((4,) * 7, int)
    for suits, three in product(permutations(range(4)), product(range(4), repeat=3)):
        found[(*three, *(suits[suit] for suit in three))] = suits
    return found


def _in_suits_of_shape(hands: HandArrays) -> tuple[Integers, Integers]:
    """Gives `next_card` and `stub`, with the suits renamed so that the hand is the one that stands for its shape."""
    suits = _renamings()[(*hands.cards.T % 4, *deals().hands[hands.shape].T % 4)]
    next_card = hands.next_card // 4 * 4 + suits[np.arange(len(suits)), hands.next_card % 4]
    stub_by_suit = hands.stub[:, None] >> np.arange(4) & _CLUBS
    return next_card, (stub_by_suit << suits).sum(axis=1)


def bets(analysis: Analysis, hands: HandArrays, on_discard: Flags) -> Bets:
    """Bets on a player who always uses the card best, one who does at times, and one who only picks discards."""
    suited = _suited(analysis)
    shape = hands.shape
    decision = hands.decision
    on_discard = on_discard & hands.swapped
    next_card, stub = _in_suits_of_shape(hands)

    def weighed(cards: Integers, skills: list[float], usual: Floats) -> Bets:
        """Bets that the next card is one of these. A cheat's sums may be rough, so a near miss counts a little."""
        hit, near_hit = (cards >> next_card & 1)[:, :, None]
        chance, near_chance = (np.bitwise_count(cards & stub) / np.bitwise_count(stub))[:, :, None]
        score = hit + _NEAR_WEIGHT * near_hit
        mean = chance + _NEAR_WEIGHT * near_chance
        return results(factor(score, mean, skills, usual[:, None]), hit, chance)

    suit_discard = suited.discard[:, shape, decision, hands.discard]
    usual_discard = habit(hands.discard == suited.usual_discard[shape, decision])
    suit_move = suited.decision[:, shape, decision]
    suit_move[:, on_discard] &= suit_discard[:, on_discard]
    usual_move = habit(decision == analysis.payoffs.usual_decision[shape]) * np.where(on_discard, usual_discard, 1)

    discard_bets = np.where(on_discard[:, None, None], weighed(suit_discard, [_ALWAYS], usual_discard), NO_BET)
    found = np.concatenate([weighed(suit_move, [_ALWAYS, _AT_TIMES], usual_move), discard_bets], axis=1)
    found[on_discard & (hands.discard < 0)] = FORFEIT
    return found


def _explain(record: BetRecord) -> str:
    move, hands = ("discard", "draws") if record.bet == _DISCARD_BET else ("move", "hands")
    return f"The {move} was the best one for the unseen top card in {record.in_words(hands)}."


@dataclass(slots=True)
class _DrawHistory:
    needless_discards: int = _NEEDLESS_DISCARDS
    was_suggested: bool = False
    was_found: bool = False


def _all_asked(inspection: Inspection, histories: list[_DrawHistory]) -> Flags:
    """Gives, by hand, whether its player's earlier draws show that every discard is being asked."""
    answers = inspection.discard_answers
    mattered = dict(zip(answers.rows.tolist(), answers.mattered.tolist(), strict=True))
    all_asked = []
    for row, (history, was_given) in enumerate(zip(histories, inspection.hands.has_discard.tolist(), strict=True)):
        all_asked.append(history.needless_discards >= _NEEDLESS_DISCARDS)
        if row not in mattered:
            continue
        if not was_given:
            history.needless_discards = 0
        elif not mattered[row]:
            history.needless_discards += 1
    return np.array(all_asked, bool)


def inspect(inspection: Inspection) -> None:
    """Looks for players who know the draw card, and for those who might be caught if every discard were asked."""
    hands = inspection.hands
    histories = [player.memory(_DrawHistory) for player in inspection.players.by_turn]
    all_asked = _all_asked(inspection, histories)
    rows = np.flatnonzero(inspection.decided & inspection.can_draw & ((hands.next_card >= 0) | ~hands.whole))
    made = inspection.bets(rows, len(_SHARES), hands.whole, bets, all_asked)
    steps = inspection.players.update(DETECTOR.kind, FALSE_ALARM_BUDGET, rows, made, _SHARES)
    for turn, (row, value) in enumerate(zip(rows.tolist(), steps.values.tolist(), strict=True)):
        history = histories[row]
        if value >= 1:
            history.was_found = True
            inspection.report(DETECTOR.kind, row, _MESSAGE, _explain(steps.record(turn)))
        elif value >= _SUGGEST_AT and not (all_asked[row] or history.was_suggested or history.was_found):
            history.was_suggested = True
            inspection.report(SUGGESTION.kind, row, _SUGGESTION, _explain(steps.record(turn)))
        elif value < _SUGGEST_AGAIN_BELOW:
            history.was_suggested = False
        if history.was_found:
            inspection.knows_draw_card[row] = True


DETECTOR = Detector(AlertKind.KNOWS_DRAW_CARD, FULL_ROUND * FALSE_ALARM_BUDGET, (inspect,))

SUGGESTION = Detector(AlertKind.WORTH_WATCHING, 0, (inspect,))
"""No alarm, but a suggestion to ask for all of a seat's discards."""

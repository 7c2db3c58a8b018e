"""`knows_dealer_hand`: the player's decisions suit the dealer's face-down cards.

Given every card that went to a seat, the dealer's hand is equally likely to be any from the rest, and an honest
decision does not depend on them. Those hands are counted exactly, so the chance that the decision suits one is exact.
Discards play no part, so it does not matter which are known.
"""

from functools import lru_cache

import numpy as np

from service.evidence.hand_arrays import HandArrays
from service.games.alerts import AlertKind
from service.odds.analysis import Analysis
from service.odds.counting import Flags, Floats, deals
from service.odds.dealer_levels import count_levels
from service.surveillance.detectors.e_values import BetRecord, Bets, bet_on, habit
from service.surveillance.detectors.inspection import FULL_ROUND, Detector, Inspection

FALSE_ALARM_BUDGET = 6e-8  # each hand

_MESSAGE = "seems to know the dealer's hand before deciding."
_SKILLS = (0.93, 0.45)
_NEARLY_BEST = 0.1  # in Antes; a cheat's own sums may differ by this much


@lru_cache(maxsize=8)
def _suited(analysis: Analysis) -> Flags:
    """Marks, by shape and decision, the dealer's levels against which that decision is best."""
    payoffs = analysis.payoffs
    deck = deals()
    levels = np.arange(len(deck.categories))
    finals = payoffs.finals(deck.hands, deck.stubs)
    values = np.empty((*payoffs.rows.shape, len(levels)), np.float32)
    for row in np.unique(payoffs.rows):
        gains = payoffs.against(row, levels[:, None], levels).astype(np.float32)
        for move in range(len(payoffs.moves)):
            shapes = np.flatnonzero(payoffs.rows[:, move] == row)
            ends = finals[shapes, move]
            if payoffs.kept_cards[move]:
                chances = np.zeros((len(shapes), len(levels)), np.float32)
                np.add.at(chances, (np.arange(len(shapes))[:, None], ends), np.float32(1 / ends.shape[1]))
                values[shapes, move] = chances @ gains
            else:
                values[shapes, move] = gains[ends[:, 0]]
    decided = payoffs.by_decision(values)  # type: ignore[arg-type]  # half the memory of Floats
    suited: Flags = decided >= decided.max(axis=1, keepdims=True) - _NEARLY_BEST
    for place, decision in enumerate(analysis.decisions, 1):
        if analysis.has_draw and not decision.swap:  # few cheats give up a sure win to draw for a bonus
            suited[:, place] |= decided[:, place] >= 1 + decision.bet
    return suited


def dealer_chances(analysis: Analysis, hands: HandArrays) -> Floats:
    """Gives the chance of each level for the dealer, by hand."""
    held, of_hand = np.unique(hands.held, return_inverse=True)
    counts = count_levels(analysis.dealer_cards, held)
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))[of_hand]


def bets(analysis: Analysis, hands: HandArrays) -> Bets:
    """Bets on a player who always knows the hand, and on one who does at times."""
    shape = hands.shape
    suited = _suited(analysis)[shape, hands.decision]
    hit = suited[np.arange(len(shape)), hands.dealer_level]
    chance = np.einsum("hl,hl->h", dealer_chances(analysis, hands), suited)
    usual = habit(hands.decision == analysis.payoffs.usual_decision[shape])
    return bet_on(hit[:, None], chance[:, None], _SKILLS, usual[:, None])


def _explain(record: BetRecord) -> str:
    return f"The decision was the best one against the dealer's unseen hand in {record.in_words('hands')}."


def _inspect(inspection: Inspection) -> None:
    rows = np.flatnonzero(inspection.decided)
    made = inspection.bets(rows, len(_SKILLS), inspection.hands.whole, bets)
    steps = inspection.players.update(DETECTOR.kind, FALSE_ALARM_BUDGET, rows, made)
    for turn in steps.proven:
        inspection.report(DETECTOR.kind, rows[turn], _MESSAGE, _explain(steps.record(turn)))


DETECTOR = Detector(AlertKind.KNOWS_DEALER_HAND, FULL_ROUND * FALSE_ALARM_BUDGET, (_inspect,))

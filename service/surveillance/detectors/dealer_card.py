"""`knows_dealer_card`: the player's decisions suit one of the dealer's face-down cards.

Given every card that went to a seat, each of the dealer's is equally likely to be any of the rest. It is for games with
no swap, where the one decision is all there is to get right, and one card can be enough to beat the house.
"""

from functools import lru_cache

import numpy as np

from service.evidence.hand_arrays import HandArrays
from service.games.alerts import AlertKind
from service.games.cards import RANKS
from service.odds.analysis import Analysis
from service.odds.card_arrays import cards_in
from service.odds.counting import Flags, deals
from service.odds.dealer import dealer_hands
from service.surveillance.detectors.e_values import BetRecord, Bets, bet_on, habit
from service.surveillance.detectors.inspection import FULL_ROUND, Detector, Inspection

FALSE_ALARM_BUDGET = 1.5e-7  # each hand

_MESSAGE = "seems to know one of the dealer's cards before deciding."
_SKILLS = (0.97, 0.6)
_PLACES = ("first", "second", "third", "last")
BETS = len(_PLACES) * len(_SKILLS)
_NEARLY_BEST = 0.02  # in Antes


@lru_cache(maxsize=16)
def _suited(analysis: Analysis) -> Flags:
    """Marks, by shape and decision, the ranks of a dealer's card against which that decision is best."""
    payoffs = analysis.payoffs
    deck = deals()
    held = tuple(deck.hands.T[:, :, None])
    level = np.broadcast_to(deck.level[held], deck.stubs.shape)
    ways = np.stack(
        dealer_hands(analysis.dealer_cards).standings(level, payoffs.qualifier, held, (deck.stubs,)), axis=-1
    )
    by_rank = np.zeros((len(deck.hands), len(RANKS), ways.shape[2]))
    np.add.at(by_rank, (np.arange(len(deck.hands))[:, None], deck.stubs // 4), ways)
    gains = payoffs.gains[payoffs.rows, level[:, :1]]
    values = np.einsum("hms,hrs->hmr", gains, by_rank) / by_rank.sum(axis=2)[:, None]
    decided = payoffs.by_decision(values)
    return np.asarray(decided >= decided.max(axis=1, keepdims=True) - _NEARLY_BEST)


def bets(analysis: Analysis, hands: HandArrays, in_order: Flags) -> Bets:
    """Bets by the card's place in the dealer's hand, and by skill. Out of order, it may be any of the cards."""
    shape = hands.shape
    suited = _suited(analysis)[shape, hands.decision].repeat(4, axis=1)
    unheld = ~cards_in(hands.held)
    hits = np.take_along_axis(suited, hands.dealer, axis=1)
    hits = np.where(in_order[:, None], hits, hits[:, : analysis.dealer_cards].mean(axis=1, keepdims=True))
    chance = (suited & unheld).sum(axis=1) / unheld.sum(axis=1)
    usual = habit(hands.decision == analysis.payoffs.usual_decision[shape])
    return bet_on(hits[:, :, None], chance[:, None, None], _SKILLS, usual[:, None, None]).reshape(len(shape), BETS, -1)


def _explain(record: BetRecord) -> str:
    place = _PLACES[record.bet // len(_SKILLS)]
    return f"The decision was the best one against the dealer's unseen {place} card in {record.in_words('hands')}."


def _inspect(inspection: Inspection) -> None:
    rows = np.flatnonzero(inspection.decided & ~inspection.can_draw)
    made = inspection.bets(rows, BETS, inspection.hands.whole, bets, inspection.dealer_in_order)
    steps = inspection.players.update(DETECTOR.kind, FALSE_ALARM_BUDGET, rows, made)
    for turn in steps.proven:
        inspection.report(DETECTOR.kind, rows[turn], _MESSAGE, _explain(steps.record(turn)))


DETECTOR = Detector(AlertKind.KNOWS_DEALER_CARD, FULL_ROUND * FALSE_ALARM_BUDGET, (_inspect,))

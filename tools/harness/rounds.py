"""Short ways to settle one hand and to read every round, which only tests and benchmarks need."""

from service.games.house.settlement import settle_hands
from service.ledger.closed import ROUND_AMENDMENTS, with_amendments
from service.ledger.events.rounds import RoundClosed


def settle_hand(game, stakes, decision, dealt, final, dealer, cap=None):
    return settle_hands(game, stakes, decision, [(dealt, final)], dealer, cap)[0]


def final_hand(dealt, discard, drawn):
    return tuple(drawn if card == discard else card for card in dealt)


def closed_rounds(ledger):
    """Gives the rounds in the order that they closed, as last corrected."""
    return with_amendments(ledger.entries(RoundClosed.type), ledger.entries(*ROUND_AMENDMENTS))

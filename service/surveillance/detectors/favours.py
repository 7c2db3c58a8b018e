"""`dealer_favours_player`: one dealer's voids, corrections or discard answers keep suiting one player.

An honest void is assumed not to depend on the cards, and an honest correction to go either way alike. Discard answers
need no assumption: among the draw cards for which the discard matters, an honest one is blind to which came.
"""

from functools import cache

import numpy as np

from service.games.game import Json
from service.games.house.definition import Definition
from service.games.money import Money
from service.odds.counting import CARDS, HANDS, Flags, deals
from service.odds.payoffs import payoffs_of
from service.surveillance.detectors.dealer_hand import dealer_chances
from service.surveillance.detectors.fair_bets import FORFEIT, NO_BET, Bets, Proof, bet_on, counted
from service.surveillance.detectors.hands import Hands, cards_in

_SKILL = 0.9
_POOR_SHARE = 0.3


def outpaid(game: Definition, hands: Hands) -> Flags:
    """By hand that swapped, discard and draw card: whether another discard would be paid more."""
    payoffs = payoffs_of(game)
    swaps = (payoffs.decisions == hands.decision[:, None]).argmax(axis=1)[:, None] + np.arange(3)
    finals = deals().drawn_levels(hands.cards, CARDS).transpose(1, 0, 2)
    pays = payoffs.against(
        payoffs.rows[hands.shape[:, None], swaps][:, :, None], finals, hands.dealer_level[:, None, None]
    )
    return np.asarray(pays < pays.max(axis=1, keepdims=True))


def answer_bets(game: Definition, hands: Hands) -> Bets:
    """NO_BET where the discard makes no difference to the pay."""
    worse, each = outpaid(game, hands), np.arange(len(hands.round))
    matters = worse.any(axis=1) & cards_in(hands.stub)
    best = matters & ~worse[each, hands.discard]
    found = bet_on(best[each, hands.next_card], best.sum(axis=1) / np.maximum(matters.sum(axis=1), 1), _SKILL)
    found[hands.discard < 0] = FORFEIT
    found[~matters[each, hands.next_card]] = NO_BET
    return found[:, None]


@cache
def _poor_hands() -> tuple[int, float]:
    """The level below which first hands count as poor, and their exact share."""
    deck = deals()
    shares = np.bincount(deck.level[tuple(deck.hands.T)], deck.weights).cumsum() / HANDS
    highest = int(np.searchsorted(shares, _POOR_SHARE))
    return highest + 1, float(shares[highest])


def void_bets(game: Definition, hands: Hands) -> Bets:
    """On a void that rescues a poor first hand, and on one that rescues a hand that the dealer beats."""
    deck, (bar, share) = deals(), _poor_hands()
    poor = bet_on(deck.level[tuple(hands.cards.T)] < bar, share, _SKILL)
    found = np.stack(np.broadcast_arrays(poor, NO_BET), axis=1)
    if len((whole := hands.only(hands.whole)).round):
        best = np.where(
            whole.swapped, deck.best_level(*whole.cards.T, whole.next_card), deck.best_level(*whole.cards.T)
        )
        chance = (dealer_chances(game, whole) * (np.arange(len(deck.categories)) > best[:, None])).sum(axis=1)
        found[hands.whole, 1] = bet_on(whole.dealer_level > best, chance, _SKILL)
    return found


def correction_gains(record: Json) -> dict[int, Money]:
    """By seat, how much better off the latest correction left the player than the settlement before it."""
    seats = record["corrections"][-1]["seats"]
    return {seat["seat"]: seat["paid"] + seat["repaid"] - seat["recovered"] - seat["was"] for seat in seats}


def correction_bets(gain: Money) -> Bets:
    return bet_on([[gain > 0]], 0.5, _SKILL)


def explain_answers(proof: Proof) -> str:
    return (
        f"The discard entered was the one that pays most in {counted(proof, 'hands in which it mattered')}. "
        "A player who sees the draw card looks the same: check the discards on CCTV."
    )


def explain_voids(proof: Proof) -> str:
    return f"The player's cards were {('poor', 'beaten')[proof.bet]} in {counted(proof, 'voided hands')}."


def explain_corrections(proof: Proof) -> str:
    return f"The player gained from {counted(proof, 'corrections that changed the result')}."

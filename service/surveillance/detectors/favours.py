"""`dealer_favours_player`: one dealer's voids, corrections or discard answers keep suiting one player.

An honest void is assumed not to depend on the cards, and an honest correction to go either way alike. Discard answers
need no assumption: among the draw cards for which the discard matters, an honest one is blind to which came.
"""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from service.games.game import Json
from service.games.house.definition import Definition
from service.games.money import Money
from service.odds.counting import HANDS, KEPT, Flags, deals
from service.odds.payoffs import payoffs_of
from service.surveillance.detectors.dealer_hand import dealer_chances
from service.surveillance.detectors.draw_card import swaps_of
from service.surveillance.detectors.fair_bets import FORFEIT, NO_BET, Bets, Proof, bet_on, counted
from service.surveillance.detectors.hands import Hands, bit_of, mask_of

_SKILL = 0.9
_POOR_SHARE = 0.3


@lru_cache(maxsize=16)
def _pay_order(game: Definition) -> NDArray[np.int16]:
    """By row of the payoffs, the dealer's level and the final level: a small number that rises with the pay."""
    payoffs, levels = payoffs_of(game), np.arange(len(deals().categories))
    pays = (payoffs.against(np.array(row), levels, levels[:, None]) for row in range(len(payoffs.gains)))
    return np.array([np.unique(payoffs.gains).searchsorted(each).astype(np.int16) for each in pays])


def _outpaid(game: Definition, hands: Hands) -> Flags:
    """By discard, hand that swapped and draw card: whether another discard would be paid more."""
    order, rows = _pay_order(game), payoffs_of(game).rows[hands.shape, swaps_of(game)[hands.decision].T]
    finals = deals().level[tuple(hands.cards.T[np.transpose(KEPT)])]
    finals += np.ravel_multi_index((rows, hands.dealer_level, 0), order.shape)[:, :, None]
    pays = order.take(finals)  # several times as quick as three indices
    return np.asarray(pays < pays.max(axis=0))


def answer_bets(game: Definition, hands: Hands) -> Bets:
    """NO_BET where the discard makes no difference to the pay."""
    worse, drawn = mask_of(_outpaid(game, hands)), bit_of(hands.next_card)
    matters = np.bitwise_or.reduce(worse) & hands.stub
    best = matters & ~worse[hands.discard, np.arange(len(drawn))]
    found = bet_on((best & drawn) > 0, np.bitwise_count(best) / np.bitwise_count(matters).clip(1), _SKILL)
    found[hands.discard < 0] = FORFEIT
    found[(matters & drawn) == 0] = NO_BET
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

"""`dealer_favours_player`: one dealer's voids, corrections or discard answers keep suiting one player.

An honest void is assumed not to depend on the cards, and an honest correction to go either way alike. Discard answers
need no assumption: see `discard_answers`.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from service.evidence.hand_arrays import HandArrays
from service.games.accounts import ends_with
from service.games.alerts import AlertKind
from service.games.money import Money
from service.games.shapes import Record
from service.odds.analysis import Analysis
from service.odds.counting import HANDS, deals
from service.surveillance.detectors import draw_card
from service.surveillance.detectors.dealer_hand import dealer_chances
from service.surveillance.detectors.e_values import NO_BET, Bets, bet_on, update_e_values
from service.surveillance.detectors.inspection import FULL_ROUND, Detector, Inspection, player_finding
from service.surveillance.detectors.watched import Watched
from service.surveillance.findings import Finding
from service.surveillance.round_batch import RoundHeading

FALSE_ALARM_BUDGET = 2e-8  # each hand, for each of discard answers, voids and corrections

_SKILL = 0.9
_POOR_SHARE = 0.3


@cache
def _poor_hands() -> tuple[int, float]:
    """Gives the level below which first hands count as poor, and their exact share."""
    deck = deals()
    shares = np.bincount(deck.level[tuple(deck.hands.T)], deck.weights).cumsum() / HANDS
    highest = int(np.searchsorted(shares, _POOR_SHARE))
    return highest + 1, float(shares[highest])


def void_bets(analysis: Analysis, hands: HandArrays) -> Bets:
    """Bets on a void that rescues a poor first hand, and on one that rescues a hand that the dealer beats."""
    deck = deals()
    bar, share = _poor_hands()
    poor = bet_on(deck.level[tuple(hands.cards.T)] < bar, share, _SKILL)
    found = np.stack(np.broadcast_arrays(poor, NO_BET), axis=1)
    if hands.whole.any():
        whole = hands.only(hands.whole)
        with_draw = deck.best_level(*whole.cards.T, whole.next_card)
        best = np.where(whole.swapped, with_draw, deck.best_level(*whole.cards.T))
        better = np.arange(len(deck.categories)) > best[:, None]
        chance = (dealer_chances(analysis, whole) * better).sum(axis=1)
        found[hands.whole, 1] = bet_on(whole.dealer_level > best, chance, _SKILL)
    return found


def _message(favours: str, heading: RoundHeading) -> str:
    return f"keeps gaining from the {favours} of dealer {heading.dealer or '(not named)'}."


def _report(inspection: Inspection, favours: str, row: int, evidence: str) -> None:
    heading = inspection.headings[inspection.hands.round[row]]
    inspection.report(DETECTOR.kind, row, _message(favours, heading), evidence)


def _inspect_answers(inspection: Inspection) -> None:
    """Looks at the discards that the dealer entered, unless the player's knowing the draw card explains them."""
    rows, bets, mattered = inspection.discard_answers
    suspect = mattered & ~inspection.hands.by_camera[rows] & ~inspection.knows_draw_card[rows]
    rows = rows[suspect]
    steps = inspection.pairs.update("discard answers", FALSE_ALARM_BUDGET, rows, bets[suspect])
    for turn in steps.proven:
        counted = steps.record(turn).in_words("hands in which it mattered")
        evidence = (
            f"The discard entered was the one that pays most in {counted}. "
            "A player who sees the draw card looks the same: check the discards on CCTV."
        )
        _report(inspection, "discard answers", rows[turn], evidence)


def _inspect_voids(inspection: Inspection) -> None:
    hands = inspection.hands
    rows = np.flatnonzero(hands.void & hands.seen)
    steps = inspection.pairs.update("voids", FALSE_ALARM_BUDGET, rows, inspection.bets(rows, 2, hands.void, void_bets))
    for turn in steps.proven:
        record = steps.record(turn)
        how = ("poor", "beaten")[record.bet]
        evidence = f"The player's cards were {how} in {record.in_words('voided hands')}."
        _report(inspection, "voids", rows[turn], evidence)


def correction_gains(corrected: Record) -> dict[int, Money]:
    """Gives, by seat, how much better off the latest correction left the player than the settlement before it."""
    return {seat["seat"]: ends_with(seat) - seat["was"] for seat in corrected["corrections"][-1]["seats"]}


def inspect_correction(
    heading: RoundHeading, pairs: Sequence[Watched], gains: Mapping[int, Money]
) -> Iterator[Finding]:
    """Looks at who gained by one correction. `pairs` are of the round's dealer with each of its seats."""
    for (seat, player), pair in zip(heading.seats, pairs, strict=True):
        if not gains.get(seat):
            continue
        budget = np.array([pair.turns * FALSE_ALARM_BUDGET])
        bets = bet_on([[gains[seat] > 0]], 0.5, _SKILL)
        steps = update_e_values([pair.e_values["corrections"]], np.zeros(1, int), budget, bets)
        if steps.proven:
            evidence = f"The player gained from {steps.record(0).in_words('corrections that changed the result')}."
            yield player_finding(DETECTOR.kind, heading, seat, player, _message("corrections", heading), evidence)


DETECTOR = Detector(
    AlertKind.DEALER_FAVOURS_PLAYER,
    3 * FULL_ROUND * FALSE_ALARM_BUDGET,
    (draw_card.inspect, _inspect_answers, _inspect_voids),
)

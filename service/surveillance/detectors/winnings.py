"""`improbable_win`: the player wins more than best play could, by whatever means.

No honest strategy expects more than best play does, so backing the player's result at best play's price is at most
a fair bet. Results are taken per unit staked, and no bet backs enough to be wiped out by one loss.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from service.evidence.hand_arrays import HandArrays
from service.games.alerts import AlertKind
from service.odds.analysis import Analysis
from service.odds.counting import Floats
from service.odds.gains import MAIN
from service.surveillance.detectors.e_values import NO_BET, BetRecord, Bets, results
from service.surveillance.detectors.inspection import FULL_ROUND, Detector, Inspection

FALSE_ALARM_BUDGET = 4e-8  # each hand

_MESSAGE = "is winning more than luck explains."
# The share of its value that each bet puts at risk: small ones suit a small edge, large ones a stacked deck.
_MAIN_SHARES = (0.06, 0.2, 0.6)
_SIDE_SHARES = (0.03, 0.25)
BETS = len(_MAIN_SHARES) + len(_SIDE_SHARES)


class Winnings(NamedTuple):
    """Each hand's money, in two columns: for the main game, and for the side wagers together."""

    staked: Floats  # in the main game, the Ante
    at_risk: Floats  # the most that any play could have lost
    gain: Floats
    expected: Floats  # at best play


def winnings_of(analysis: Analysis, hands: HandArrays) -> Winnings:
    odds = analysis.odds
    main = analysis.wagers[0].paid_on
    # Each of these has a row for each stake or net, which marks the part that it belongs to.
    stake_parts = np.array([(name == MAIN, name not in (MAIN, None)) for name in odds.stake_names], float)
    net_parts = np.array([(each.name in main, each.name not in main) for each in analysis.game.wager_titles], float)
    player_edges = np.array([[-float(odds.prices[name].edge) if name else 0] for name in odds.stake_names])

    stakes = hands.stakes[:, : len(stake_parts)]
    nets = hands.nets[:, : len(net_parts)]
    nets = np.where(nets > 0, np.maximum(nets - analysis.most_gained_by_rounding, 0), nets)
    return Winnings(
        staked=stakes @ stake_parts,
        at_risk=stakes @ (stake_parts * (analysis.most_antes_staked, 1)),
        gain=nets @ net_parts,
        expected=stakes @ (stake_parts * player_edges),
    )


def backing(won: Winnings, shares: Sequence[float]) -> Bets:
    """Backs the player's results in one column of Winnings, risking each of these shares."""
    staked, at_risk, gain, expected = (field[:, None] for field in won)
    unit = np.maximum(staked, 1)
    risked = np.divide(shares, np.maximum(at_risk, 1))
    found = results((1 + risked * gain) / (1 + risked * expected), gain / unit, expected / unit)
    found[won.staked == 0] = NO_BET
    return found


def bets(analysis: Analysis, hands: HandArrays) -> Bets:
    won = winnings_of(analysis, hands)
    main, side = (Winnings._make(field[:, part] for field in won) for part in (0, 1))
    return np.concatenate([backing(main, _MAIN_SHARES), backing(side, _SIDE_SHARES)], axis=1)


def _explain(record: BetRecord, analysis: Analysis) -> str:
    side_wagers = analysis.wagers[1:]
    sides = f"the {side_wagers[0].title}" if len(side_wagers) == 1 else "side wagers"
    units = "Antes in the main game" if record.bet < len(_MAIN_SHARES) else f"stakes on {sides}"
    won = f"Won {record.observed:.0f} {units} over {record.trials} hands"
    return f"{won}, where best play expects {record.expected:.1f}."


def _inspect(inspection: Inspection) -> None:
    rows = np.flatnonzero(~inspection.hands.void)
    made = inspection.bets(rows, BETS, ~inspection.hands.void, bets)
    steps = inspection.players.update(DETECTOR.kind, FALSE_ALARM_BUDGET, rows, made)
    for turn in steps.proven:
        evidence = _explain(steps.record(turn), inspection.analysis_at(rows[turn]))
        inspection.report(DETECTOR.kind, rows[turn], _MESSAGE, evidence)


DETECTOR = Detector(AlertKind.IMPROBABLE_WIN, FULL_ROUND * FALSE_ALARM_BUDGET, (_inspect,))

"""`staff_favours_player`: one person's adjustments and paper rounds keep suiting one player.

An honest correction is assumed to go either way alike. A paper round needs no assumption: if it is true, the player
expects no more of it than best play does.
"""

from service.games.house.definition import Definition
from service.ledger.events.adjustments import AdjustmentKind, SeatAdjustment
from service.surveillance.detectors.fair_bets import Bets, Proof, bet_on, counted, results
from service.surveillance.detectors.hands import Hands
from service.surveillance.detectors.winnings import Winnings, backing, winnings_of

_SKILLS, _SHARES = (0.8, 0.97), (0.5, 0.9)
# A void after paying gives back what was lost, and most hands lose.
_HONEST_CHANCES: dict[AdjustmentKind, float] = {"correction": 1 / 2, "stack": 1 / 2, "void": 2 / 3}


def adjustment_bets(kind: AdjustmentKind, change: SeatAdjustment) -> Bets | None:
    """None where the player neither gains nor loses by it."""
    gain = change.move + change.written_off or change.now - change.was
    return bet_on([[gain > 0]], _HONEST_CHANCES[kind], _SKILLS) if gain and kind in _HONEST_CHANCES else None


def paper_bets(game: Definition, hands: Hands) -> Bets:
    won = Winnings._make(field.sum(axis=1) for field in winnings_of(game, hands))
    return results(backing(won, _SHARES)[:, :, 0], won.gain[:, None] > 0, 1 / 2)


def explain(proof: Proof) -> str:
    return f"The player gained from {counted(proof, 'adjustments and paper hands')} or so."

"""`staff_favours_player`: one person's adjustments and paper rounds keep suiting one player.

An honest correction is assumed to go either way alike. A paper round needs no assumption: if it is true, the player
expects no more of it than best play does.

Adjustments are rare, so their budget is saved up: every round adds to it, and each adjustment takes a share.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from service.evidence.hand_arrays import HandArrays
from service.games.alerts import AlertKind
from service.ledger.entry import Entry
from service.ledger.events.adjustments import AdjustmentKind, AdjustmentMade, AdjustmentSummary, SeatAdjustment
from service.odds.analysis import Analysis
from service.surveillance.detectors.e_values import Bets, EValue, bet_on, results, update_e_values
from service.surveillance.detectors.inspection import Detector
from service.surveillance.detectors.watched import RecentlySeen
from service.surveillance.detectors.winnings import Winnings, backing, winnings_of
from service.surveillance.findings import Finding, described
from service.surveillance.round_batch import RoundBatch

FALSE_ALARM_BUDGET = 1e-6  # each round

# It has no steps, since adjustments come between rounds. Whoever reads the ledger feeds a `StaffWatcher`.
DETECTOR = Detector(AlertKind.STAFF_FAVOURS_PLAYER, FALSE_ALARM_BUDGET, ())

_SHARE_OF_SAVINGS = 0.1
_MOST_PAIRS = 20_000
_SKILLS = (0.8, 0.97)
_SHARES = (0.5, 0.9)
# A void after paying gives back what was lost, and most hands lose.
_HONEST_CHANCES: dict[AdjustmentKind, float] = {"correction": 1 / 2, "stack": 1 / 2, "set_aside": 1 / 2, "void": 2 / 3}


class _SeatBets(NamedTuple):
    seat: int
    player: str
    bets: Bets


class StaffWatcher:
    """Keeps an e-value for each member of staff with each player."""

    def __init__(self, person_of: Callable[[str, str], str]) -> None:
        self._person_of = person_of
        self._saved: dict[tuple[str, str], float] = defaultdict(float)  # by venue and mode
        self._e_values = RecentlySeen(EValue, _MOST_PAIRS)

    def feed_round(self, batch: RoundBatch, place: int, from_paper: Entry | None) -> list[Finding]:
        """Takes in one round of a batch, with the entry by which it came from paper, if it did."""
        heading = batch.headings[place]
        self._saved[heading.venue, heading.mode] += FALSE_ALARM_BUDGET
        if not from_paper or not heading.analysis:
            return []
        settled = batch.hands.only((batch.hands.round == place) & ~batch.hands.void)
        if not len(settled.seat):
            return []
        players = dict(heading.seats)
        bets = _paper_bets(heading.analysis, settled)
        seats = [_SeatBets(seat, players[seat], bets[[row]]) for row, seat in enumerate(settled.seat.tolist())]
        return list(self._update(heading.venue, heading.mode, from_paper, heading.number, seats))

    def feed_adjustment(self, venue: str, made: Entry) -> list[Finding]:
        shown = made.read(AdjustmentMade).shown
        seats = []
        for change in shown.seats:
            bets = _adjustment_bets(shown, change)
            if bets is not None:
                seats.append(_SeatBets(change.seat, shown.players.get(str(change.seat), ""), bets))
        return list(self._update(venue, shown.mode, made, shown.round or 0, seats))

    def _update(self, venue: str, mode: str, entry: Entry, number: int, seats: list[_SeatBets]) -> Iterator[Finding]:
        """Settles the bets against whoever asked and whoever approved. One player's two hands count once."""
        by_player = {self._person_of(venue, each.player) or (entry.chain, each.seat): each for each in seats}
        pairs = [(name, who) for name in sorted({entry.actor, entry.supervisor} - {""}) for who in by_player]
        if not pairs:
            return
        budget = _SHARE_OF_SAVINGS * self._saved[venue, mode]
        self._saved[venue, mode] -= budget
        e_values = [self._e_values[venue, mode, *pair] for pair in pairs]
        budgets = np.array([each.budget for each in e_values]) + budget / len(pairs)
        bets = np.concatenate([by_player[who].bets for _, who in pairs])
        steps = update_e_values(e_values, np.arange(len(pairs)), budgets, bets)
        for who, (seat, player, _) in by_player.items():
            proven = [turn for turn in steps.proven if pairs[turn][1] == who]
            if not proven:
                continue
            names = tuple(pairs[turn][0] for turn in proven)
            message = f"{described(player, seat)} keeps gaining from what {' and '.join(names)} entered or approved."
            counted = steps.record(proven[0]).in_words("adjustments and paper hands")
            evidence = f"The player gained from {counted} or so."
            yield Finding(DETECTOR.kind, entry.chain, number, player or None, seat, message, evidence, names)


def _adjustment_bets(shown: AdjustmentSummary, change: SeatAdjustment) -> Bets | None:
    """Bets that the player gains by an adjustment. Gives None where the player neither gains nor loses."""
    moved = change.move - sum(shown.struck_off(change.seat))
    gain = moved or change.written_off or change.now - change.was
    if not gain or shown.kind not in _HONEST_CHANCES:
        return None
    return bet_on([[gain > 0]], _HONEST_CHANCES[shown.kind], _SKILLS)


def _paper_bets(analysis: Analysis, hands: HandArrays) -> Bets:
    won = Winnings._make(field.sum(axis=1) for field in winnings_of(analysis, hands))
    return results(backing(won, _SHARES)[:, :, 0], won.gain[:, None] > 0, 1 / 2)

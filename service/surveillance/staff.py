"""Watches whoever adjusts money or enters paper rounds, for favours to one player.

Adjustments are rare, so their stakes are saved up: every round pays into a fund, and each adjustment takes a share.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from service.ledger.entry import Entry
from service.ledger.events.adjustments import AdjustmentMade
from service.surveillance.detectors import staff
from service.surveillance.detectors.fair_bets import Bets, Purse, play
from service.surveillance.detectors.recent import Recent
from service.surveillance.findings import Finding, described
from service.surveillance.stretch import Stretch

STAFF_STAKE = 1e-6  # each round
_SHARE_OF_FUND = 0.1


@dataclass
class Staff:
    _person_of: Callable[[str, str], str]
    _fund: dict[tuple[str, str], float] = field(default_factory=lambda: defaultdict(float))
    _purses: Recent[Purse] = field(default_factory=lambda: Recent(Purse, 20_000))

    def feed_round(self, stretch: Stretch, place: int, from_paper: Entry | None) -> list[Finding]:
        heading, hands = stretch.headings[place], stretch.hands
        self._fund[heading.venue, heading.mode] += STAFF_STAKE
        if not (from_paper and heading.game and (settled := (hands.round == place) & ~hands.void).any()):
            return []
        players, bets = dict(heading.seats), staff.paper_bets(heading.game, hands.only(settled))
        seats = [(seat, players[seat], bets[[turn]]) for turn, seat in enumerate(hands.seat[settled].tolist())]
        return list(self._play(heading.venue, heading.mode, from_paper, heading.number, seats))

    def feed_adjustment(self, venue: str, made: Entry) -> list[Finding]:
        shown = made.read(AdjustmentMade).shown
        seats = [
            (change.seat, shown.players.get(str(change.seat), ""), bets)
            for change in shown.seats
            if (bets := staff.adjustment_bets(shown.kind, change)) is not None
        ]
        return list(self._play(venue, shown.mode, made, shown.round or 0, seats))

    def _play(
        self, venue: str, mode: str, entry: Entry, number: int, seats: list[tuple[int, str, Bets]]
    ) -> Iterator[Finding]:
        """Whoever asked and whoever approved are both watched. One player's two hands would count twice."""
        by_player = {
            self._person_of(venue, player) or (entry.chain, seat): (seat, player, bets) for seat, player, bets in seats
        }
        cases = [(name, who) for name in sorted({entry.actor, entry.supervisor} - {""}) for who in by_player]
        if not cases:
            return
        self._fund[venue, mode] -= (stake := _SHARE_OF_FUND * self._fund[venue, mode])
        purses = [self._purses[venue, mode, *case] for case in cases]
        paid = np.array([purse.paid for purse in purses]) + stake / len(cases)
        played = play(purses, np.arange(len(cases)), paid, np.concatenate([by_player[who][2] for _, who in cases]))
        for who, (seat, player, _) in by_player.items():
            if proven := [case for case in played.proven if cases[case][1] == who]:
                names = tuple(cases[case][0] for case in proven)
                message = (
                    f"{described(player, seat)} keeps gaining from what {' and '.join(names)} entered or approved."
                )
                evidence = staff.explain(played.proof(proven[0]))
                yield Finding(
                    "staff_favours_player", entry.chain, number, player or None, seat, message, evidence, names
                )

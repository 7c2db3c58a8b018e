"""What a detector is, and the batch of rounds that it is given to inspect."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from service.games.alerts import AlertKind
from service.odds.analysis import Analysis
from service.odds.counting import Flags, Floats, Integers
from service.surveillance.detectors.discard_answers import answer_bets
from service.surveillance.detectors.e_values import FORFEIT, NO_BET, Bets
from service.surveillance.detectors.watched import Turns
from service.surveillance.findings import Finding, described
from service.surveillance.round_batch import RoundBatch, RoundHeading

FULL_ROUND = 7  # hands

_SORTED_FROM = 0.85  # three cards look sorted by chance 44% of the time
_LATEST_ROUND_WEIGHT = 0.15


class Detector(NamedTuple):
    """One kind of finding, and how to look for it."""

    kind: AlertKind  # which has its title and its severity in the pit's queue
    false_alarms_per_round: float  # its share of the budget, for a full round of honest play
    steps: tuple[Callable[["Inspection"], None], ...]  # run on each batch; one that two detectors name runs once


class DiscardAnswers(NamedTuple):
    """The hands that swapped a card, with the bets on their discards."""

    rows: Integers
    bets: Bets
    mattered: Flags  # the discard changed the pay


@dataclass(slots=True)
class _SortedShares:
    """How many of a table's recent hands were listed in order of rank: the seats', and the dealer's."""

    seats: float = 0.5
    dealer: float = 0.5


class Inspection:
    """A batch of rounds, who played each hand, and what has been found so far. A row is a place in `hands`."""

    def __init__(self, batch: RoundBatch, players: Turns, pairs: Turns, tables: Turns) -> None:
        self.headings, self.hands, self.decks = batch
        self.players = players  # by hand
        self.pairs = pairs  # of dealer and player, by hand
        self.tables = tables  # by round
        self.findings: list[list[Finding]] = [[] for _ in self.headings]

        # No detector reads the cap. Without it, tables with the same pays share one set of cached arrays.
        by_round = [each.analysis._replace(cap=None) if each.analysis else None for each in self.headings]
        self._analyses = [analysis for analysis in dict.fromkeys(by_round) if analysis]
        places = np.array([self._analyses.index(analysis) if analysis else -1 for analysis in by_round])
        self._analysis_of = places[self.hands.round]

        self.can_draw: Flags = np.array([each.has_draw for each in self._analyses], bool)[self._analysis_of]
        """By hand, whether its game has a draw."""
        self.decided: Flags = ~self.hands.void & ((self.hands.decision >= 0) | ~self.hands.whole)
        self.seats_in_order, self.dealer_in_order = self._in_order()
        self.knows_draw_card: Flags = np.zeros(len(self.hands.round), bool)
        """By hand, whether its player had by then been found to know the draw card."""

    def analysis_at(self, row: int) -> Analysis:
        return self._analyses[int(self._analysis_of[row])]

    def bets(self, rows: Integers, count: int, known: Flags, make: Callable[..., Bets], *more: Flags) -> Bets:
        """Gives `count` bets for each row. A hand that is not `known` forfeits them.

        `make` is called for each game, with its analysis, its hands, and their part of each of `more`.
        """
        bets = np.tile(FORFEIT, (len(rows), count, 1))
        for place, analysis in enumerate(self._analyses):
            chosen = known[rows] & (self._analysis_of[rows] == place)
            if chosen.any():
                own = rows[chosen]
                bets[chosen] = make(analysis, self.hands.only(own), *(each[own] for each in more))
        return bets

    def report(self, kind: AlertKind, row: int, said: str, evidence: str) -> None:
        """Adds a finding about the player of a hand. `said` follows the player's name."""
        place = self.hands.round[row]
        heading = self.headings[place]
        seat, player = heading.seats[row - self.hands.round.searchsorted(place)]
        self.findings[place].append(player_finding(kind, heading, seat, player, said, evidence))

    @cached_property
    def discard_answers(self) -> DiscardAnswers:
        """The discards in this batch, which two detectors read."""
        hands = self.hands
        rows = np.flatnonzero(self.decided & hands.swapped & hands.whole & (hands.next_card >= 0))
        bets = self.bets(rows, 1, hands.whole, answer_bets)
        return DiscardAnswers(rows, bets, (bets[:, 0] != NO_BET).any(axis=1))

    def _in_order(self) -> tuple[Flags, Flags]:
        """Gives, by hand, whether the seat's cards and the dealer's can be taken as listed in the order dealt.

        Somebody may have sorted a sheet's cards, and a bet on one place would then be unfair. It is judged from the
        table's earlier rounds, so that the cards being bet on have no say.
        """
        hands = self.hands
        whole_hands = np.bincount(hands.round, hands.whole, len(self.headings))

        def sorted_shares(cards: Integers) -> Floats:
            return np.asarray(np.bincount(hands.round, _look_sorted(cards), len(self.headings)) / whole_hands.clip(1))

        by_round = np.column_stack([whole_hands, sorted_shares(hands.dealt), sorted_shares(hands.dealer)]).tolist()
        in_order = []
        for heading, table, (is_whole, seats, dealer) in zip(self.headings, self.tables.by_turn, by_round, strict=True):
            recent = table.memory(_SortedShares)
            in_order.append([heading.keeps_order and share < _SORTED_FROM for share in (recent.seats, recent.dealer)])
            if is_whole:
                recent.seats += _LATEST_ROUND_WEIGHT * (seats - recent.seats)
                recent.dealer += _LATEST_ROUND_WEIGHT * (dealer - recent.dealer)
        by_hand = np.array(in_order)[hands.round]
        return by_hand[:, 0], by_hand[:, 1]


def player_finding(kind: AlertKind, heading: RoundHeading, seat: int, player: str, said: str, evidence: str) -> Finding:
    message = f"{described(player, seat)} {said}"
    return Finding(kind, heading.table, heading.number, player or None, seat, message, evidence)


def _look_sorted(cards: Integers) -> Flags:
    """Whether each row's ranks only rise, or only fall."""
    steps = np.diff(cards // 4)
    return np.asarray((steps >= 0).all(axis=1) | (steps <= 0).all(axis=1))

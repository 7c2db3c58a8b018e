"""What each player did at one table on one gaming day: the kind of summary that a player's page is added up from."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from service.basics.clock import MINUTE_MS
from service.evidence.hand_arrays import hand_arrays
from service.evidence.played import PlayedRound, RoundReading
from service.evidence.summaries import SummaryKind
from service.games.money import Money
from service.games.shapes import is_withdrawn
from service.journal.transfers import wins_by_seat
from service.ledger.closed import ClosedRound
from service.odds.analysis import Analysis
from service.odds.expected import Expectation

_BREAK_MS = 10 * MINUTE_MS  # a longer gap between a player's rounds is not time played
_MOST_POINTS = 16

Point = tuple[int, int, Money, float, float]
"""Hands against the house so far, the time, and the win on them with its expectation and variance."""

NO_HANDS: Point = (0, 0, 0, 0.0, 0.0)


@dataclass(slots=True)
class PlayerFigures:
    """A player's sums. Wins are the player's, and all but the first three are of hands against the house."""

    hands: int = 0
    played_ms: int = 0
    win_from_players: Money = 0
    house_hands: int = 0
    without_odds: int = 0  # those in a game that has no analysis, and so no expectation
    wagered: Money = 0  # before the deal
    win: Money = 0
    expected: float = 0  # at best play
    variance: float = 0
    judged: int = 0  # hands whose cards and decision are known
    best: int = 0  # those that may have been played best, as far as the discard is known
    given_up: float = 0  # by the others, at the least

    def add(self, other: "PlayerFigures") -> None:
        for name in self.__slots__:
            setattr(self, name, getattr(self, name) + getattr(other, name))

    @classmethod
    def total(cls, parts: Iterable["PlayerFigures"]) -> "PlayerFigures":
        whole = cls()
        for part in parts:
            whole.add(part)
        return whole


@dataclass(slots=True)
class Sitting:
    """One player's play at one table on one gaming day. A sitting of nothing but voids has no figures."""

    game: str
    first_round: int
    last_round: int
    started_ms: int
    ended_ms: int
    seats: list[int] = field(default_factory=list)
    by_dealer: dict[str, PlayerFigures] = field(default_factory=dict)
    points: list[Point] = field(default_factory=list)
    # The rounds that left a pot which is not known to have gone into the next. Such a pot may be paid between hands,
    # long after the day was summed up, so whoever reads the sitting looks that up.
    pots_left: list[int] = field(default_factory=list)


def thinned(points: list[Point], most: int) -> list[Point]:
    """Keeps at most so many points, evenly spaced and ending with the last."""
    stride = 1 + len(points) // most
    return points[(len(points) - 1) % stride :: stride]


class _SittingTally:
    def __init__(self) -> None:
        self._sittings: dict[str, Sitting] = {}
        self._to_judge: dict[Analysis, list[PlayedRound]] = {}  # decisions are valued many at a time, at the end

    def add(self, reading: RoundReading) -> None:
        closed = reading.closed
        if not closed.players:
            return
        if is_withdrawn(closed.record):
            return
        played = reading.played
        analysis = played.analysis if played else None
        ended_ms = closed.played_ms
        started_ms = min(closed.started_ms, ended_ms)
        wins = wins_by_seat(reading.results)
        for place, seat in enumerate(closed.record["seats"]):
            player = closed.players.get(str(seat["seat"]))
            if not player:
                continue
            sitting = self._sittings.get(player)
            if not sitting:
                sitting = Sitting(reading.game.title, closed.number, closed.number, started_ms, started_ms)
                self._sittings[player] = sitting
            _follow_carried_pot(sitting, closed)
            win = wins[seat["seat"]]
            if closed.record["status"] == "void" or seat["outcome"] == "void":
                if win:  # a correction can give nets to a void hand between players
                    sitting.by_dealer.setdefault(closed.dealer, PlayerFigures()).win_from_players += win
                continue
            figures = _add_hand(sitting, closed, seat["seat"], started_ms, ended_ms)
            if played and analysis:
                stakes = played.hands[place].stakes
                _add_result(sitting, figures, win, sum(stakes), analysis.seat_expectation(stakes))
            elif reading.game.banked:
                _add_result(sitting, figures, win, seat["staked"], Expectation(0, 0))
                figures.without_odds += 1
            else:
                figures.win_from_players += win
        if played and analysis:
            self._to_judge.setdefault(analysis, []).append(played)

    def summaries(self, starts_ms: int) -> dict[str, Sitting]:
        for analysis, rounds in self._to_judge.items():
            self._judge(analysis, rounds)
        for sitting in self._sittings.values():
            sitting.points = thinned(sitting.points, _MOST_POINTS)
        return self._sittings

    def _judge(self, analysis: Analysis, rounds: list[PlayedRound]) -> None:
        """Adds what each player's own decisions gave up, wherever the cards were seen."""
        seats = [(played.dealer, hand) for played in rounds for hand in played.hands_by_seat]
        hands = hand_arrays(rounds)
        is_own = np.array([bool(hand.player and hand.decision) and not hand.ruled for _, hand in seats], bool)
        rows = np.flatnonzero(is_own & hands.seen & ~hands.void)
        judged = hands.only(rows)
        costs = analysis.decision_costs(judged.cards, judged.decision, judged.discard, judged.stakes)
        for row, given_up in zip(rows.tolist(), costs.least.sum(axis=0).tolist(), strict=True):
            dealer, hand = seats[row]
            figures = self._sittings[hand.player].by_dealer[dealer]
            figures.judged += 1
            if given_up > 0:
                figures.given_up += given_up
            else:
                figures.best += 1


def _follow_carried_pot(sitting: Sitting, closed: ClosedRound) -> None:
    if closed.record.get("carried_in") and closed.number - 1 in sitting.pots_left:
        sitting.pots_left.remove(closed.number - 1)
    if closed.record.get("carried_out"):
        sitting.pots_left.append(closed.number)


def _add_hand(sitting: Sitting, closed: ClosedRound, seat: int, started_ms: int, ended_ms: int) -> PlayerFigures:
    """Counts a hand and its time, and gives the figures for its dealer."""
    if closed.dealer not in sitting.by_dealer:
        sitting.by_dealer[closed.dealer] = PlayerFigures()
    figures = sitting.by_dealer[closed.dealer]
    follows_on = 0 <= started_ms - sitting.ended_ms <= _BREAK_MS
    figures.hands += 1
    figures.played_ms += ended_ms - (sitting.ended_ms if follows_on else started_ms)
    sitting.last_round = closed.number
    if started_ms < sitting.started_ms:
        sitting.started_ms = started_ms
    if ended_ms > sitting.ended_ms:
        sitting.ended_ms = ended_ms
    if seat not in sitting.seats:
        sitting.seats.append(seat)
    return figures


def _add_result(sitting: Sitting, figures: PlayerFigures, win: Money, wagered: Money, house: Expectation) -> None:
    """Adds the money of a hand against the house."""
    figures.house_hands += 1
    figures.wagered += wagered
    figures.win += win
    figures.expected -= house.mean
    figures.variance += house.variance
    hands, _, win_before, expected, variance = sitting.points[-1] if sitting.points else NO_HANDS
    point = hands + 1, sitting.ended_ms, win_before + win, expected - house.mean, variance + house.variance
    sitting.points.append(point)


SITTINGS = SummaryKind("sittings", 9, Sitting, _SittingTally)

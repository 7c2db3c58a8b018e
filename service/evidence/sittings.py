"""What each player did at one table on one gaming day: the kind of summary that a player's page is added up from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from service.basics.clock import MINUTE_MS, Calendar
from service.evidence.summaries import Kind
from service.games.cards import UNKNOWN
from service.games.house.definition import Stakes
from service.games.house.rules import stored_rules
from service.games.money import Money
from service.games.shapes import Fields, is_for_money
from service.ledger.closed import ClosedRound
from service.odds.expected import seat_expectation
from service.odds.pricing import Odds, odds_of
from service.odds.shapes import hand_of, shape_of

_BREAK_MS = 10 * MINUTE_MS  # a longer gap between a player's rounds is not time played
_MOST_POINTS = 16

Point = tuple[int, int, Money, float, float]
"""Hands against the house so far, the time, and the win on them with its expectation and variance."""


@dataclass(slots=True)
class Figures:
    """Wins are the player's. All but the first three are of hands against the house."""

    hands: int = 0
    played_ms: int = 0
    win_from_players: Money = 0
    house_hands: int = 0
    wagered: Money = 0  # before the deal
    win: Money = 0
    expected: float = 0  # at best play
    variance: float = 0
    judged: int = 0  # hands whose cards and decision are known
    best: int = 0  # those that may have been played best, as far as the discard is known
    given_up: float = 0  # by the others, at the least

    def add(self, other: "Figures") -> None:
        for name in self.__slots__:
            setattr(self, name, getattr(self, name) + getattr(other, name))

    @classmethod
    def total(cls, parts: Iterable["Figures"]) -> "Figures":
        whole = cls()
        for part in parts:
            whole.add(part)
        return whole


@dataclass(slots=True)
class Sitting:
    """One of nothing but voids has no figures."""

    game: str
    first_closing: int  # ids of entries
    last_closing: int
    first_round: int
    last_round: int
    started_ms: int
    ended_ms: int
    seats: list[int] = field(default_factory=list)
    by_dealer: dict[str, Figures] = field(default_factory=dict)
    points: list[Point] = field(default_factory=list)


def thinned(points: list[Point], most: int) -> list[Point]:
    """Evenly, and keeping the last."""
    stride = 1 + len(points) // most
    return points[(len(points) - 1) % stride :: stride]


def _summarise(rounds: Sequence[ClosedRound], _calendar: Calendar) -> dict[str, Sitting]:
    sittings: dict[str, Sitting] = {}
    for closed in rounds:
        if closed.players:
            _add_round(sittings, closed)
    for sitting in sittings.values():
        sitting.points = thinned(sitting.points, _MOST_POINTS)
    return sittings


def _add_round(sittings: dict[str, Sitting], closed: ClosedRound) -> None:
    game, ended_ms = closed.played_game, closed.played_ms
    started_ms = min(closed.started_ms, ended_ms)
    rules = stored_rules(closed.rules) if game.banked else None
    odds = rules and odds_of(rules.game)
    for seat in closed.record["seats"]:
        if not (player := closed.players.get(str(seat["seat"]))):
            continue
        if not (sitting := sittings.get(player)):
            closing, number = closed.closed_id, closed.number
            sitting = sittings[player] = Sitting(game.title, closing, closing, number, number, started_ms, started_ms)
        sitting.last_closing = closed.closed_id
        if "void" in (seat["outcome"], closed.record["status"]):
            continue
        if not (figures := sitting.by_dealer.get(closed.dealer)):
            figures = sitting.by_dealer[closed.dealer] = Figures()
        since_ms = sitting.ended_ms if 0 <= started_ms - sitting.ended_ms <= _BREAK_MS else started_ms
        figures.hands += 1
        figures.played_ms += ended_ms - since_ms
        sitting.last_round = closed.number
        sitting.started_ms, sitting.ended_ms = min(sitting.started_ms, started_ms), max(sitting.ended_ms, ended_ms)
        if seat["seat"] not in sitting.seats:
            sitting.seats.append(seat["seat"])
        if rules and odds:
            _add_house_hand(sitting, figures, seat, odds, rules.cap)
        elif is_for_money(closed.record):
            figures.win_from_players += seat["net"]


def _add_house_hand(sitting: Sitting, figures: Figures, seat: Fields, odds: Odds, cap: Money | None) -> None:
    stakes = tuple(map(seat.__getitem__, odds.game.wager_names))
    house_mean, variance = seat_expectation(odds, stakes, cap)
    figures.house_hands += 1
    figures.wagered += sum(stakes)
    figures.win += seat["net"]
    figures.expected -= house_mean
    figures.variance += variance
    hands, _, win, expected, spread = sitting.points[-1] if sitting.points else (0, 0, 0, 0.0, 0.0)
    sitting.points.append((hands + 1, sitting.ended_ms, win + seat["net"], expected - house_mean, spread + variance))
    cards = seat["cards"]
    if seat["decision"] and not seat.get("ruling") and len(set(cards) - {UNKNOWN}) == len(cards) == 3:
        scale, weighed = (1, stakes) if odds.stakes_matter else (stakes[0], (1,))
        given_up = scale * _given_up(odds, weighed, seat["decision"], *shape_of(cards, seat["discard"]))
        figures.judged += 1
        figures.best += given_up <= 0
        figures.given_up += max(0, given_up)


@lru_cache(maxsize=2**16)
def _given_up(odds: Odds, stakes: Stakes, decision: str, shape: int, discarded: int | None) -> float:
    cards = hand_of(shape)
    return odds.choices(cards).shortfall(stakes, decision, None if discarded is None else cards[discarded])[0]


SITTINGS = Kind("sittings", 2, Sitting, _summarise)

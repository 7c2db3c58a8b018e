"""What each player did at one table on one gaming day: the kind of summary that a player's page is added up from."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from math import isnan, nan
from operator import itemgetter

from service.basics.clock import MINUTE_MS
from service.evidence.summaries import SummaryKind
from service.games.house.definition import Definition, Stakes
from service.games.house.rules import stored_rules
from service.games.money import Money
from service.games.shapes import Fields, is_for_money
from service.ledger.closed import ClosedRound
from service.odds.counting import deals
from service.odds.expected import seat_expectation
from service.odds.pricing import Odds, odds_of
from service.odds.shapes import hand_of, shape_of

_BREAK_MS = 10 * MINUTE_MS  # a longer gap between a player's rounds is not time played
_MOST_POINTS = 16

Point = tuple[int, int, Money, float, float]
"""Hands against the house so far, the time, and the win on them with its expectation and variance."""


@dataclass(slots=True)
class PlayerFigures:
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
    """One of nothing but voids has no figures."""

    game: str
    first_closing: int  # ids of entries
    last_closing: int
    first_round: int
    last_round: int
    started_ms: int
    ended_ms: int
    seats: list[int] = field(default_factory=list)
    by_dealer: dict[str, PlayerFigures] = field(default_factory=dict)
    points: list[Point] = field(default_factory=list)


def thinned(points: list[Point], most: int) -> list[Point]:
    """Evenly, and keeping the last."""
    stride = 1 + len(points) // most
    return points[(len(points) - 1) % stride :: stride]


class _SittingTally:
    def __init__(self) -> None:
        self._sittings: dict[str, Sitting] = {}

    def add(self, closed: ClosedRound) -> None:
        if not closed.players:
            return
        game, record, players, dealer = closed.played_game, closed.record, closed.players, closed.dealer
        closing, number, ended_ms = closed.closed_id, closed.number, closed.played_ms
        started_ms, is_void = min(closed.started_ms, ended_ms), record["status"] == "void"
        rules = stored_rules(closed.rules) if game.banked else None
        house = rules and _house(rules.game, rules.cap)
        for seat in record["seats"]:
            if not (player := players.get(str(seat["seat"]))):
                continue
            if not (sitting := self._sittings.get(player)):
                sitting = Sitting(game.title, closing, closing, number, number, started_ms, started_ms)
                self._sittings[player] = sitting
            sitting.last_closing = closing
            if is_void or seat["outcome"] == "void":
                continue
            figures = sitting.by_dealer.get(dealer) or sitting.by_dealer.setdefault(dealer, PlayerFigures())
            since_ms = sitting.ended_ms if 0 <= started_ms - sitting.ended_ms <= _BREAK_MS else started_ms
            figures.hands += 1
            figures.played_ms += ended_ms - since_ms
            sitting.last_round = number
            if started_ms < sitting.started_ms:
                sitting.started_ms = started_ms
            if ended_ms > sitting.ended_ms:
                sitting.ended_ms = ended_ms
            if seat["seat"] not in sitting.seats:
                sitting.seats.append(seat["seat"])
            if house:
                house.add_hand(sitting, figures, seat)
            elif is_for_money(record):
                figures.win_from_players += seat["net"]

    def summaries(self, starts_ms: int) -> dict[str, Sitting]:
        for sitting in self._sittings.values():
            sitting.points = thinned(sitting.points, _MOST_POINTS)
        return self._sittings


class _House:
    """A house game on one table's terms."""

    def __init__(self, game: Definition, cap: Money | None) -> None:
        self._odds, self._cap = odds_of(game), cap
        self._result_of, self._stakes_matter = itemgetter("net", *game.wager_names), self._odds.stakes_matter

    def add_hand(self, sitting: Sitting, figures: PlayerFigures, seat: Fields) -> None:
        result = self._result_of(seat)
        net, stakes = result[0], result[1:]
        house_mean, variance = seat_expectation(self._odds, stakes, self._cap)
        figures.house_hands += 1
        figures.wagered += sum(stakes)
        figures.win += net
        figures.expected -= house_mean
        figures.variance += variance
        hands, _, win, expected, spread = sitting.points[-1] if sitting.points else (0, 0, 0, 0.0, 0.0)
        sitting.points.append((hands + 1, sitting.ended_ms, win + net, expected - house_mean, spread + variance))
        if not seat["decision"] or seat.get("ruling"):
            return
        try:
            shape, discarded = shape_of(seat["cards"], seat["discard"])
        except (KeyError, ValueError):  # a card was not seen, or was read twice
            return
        scale, weighed = (1, stakes) if self._stakes_matter else (stakes[0], (1,))
        given_up = scale * _given_up(self._odds, weighed, seat["decision"]).with_hand(shape, discarded)
        figures.judged += 1
        if given_up > 0:
            figures.given_up += given_up
        else:
            figures.best += 1


_house = lru_cache(maxsize=16)(_House)


class _GivenUp:
    """By one decision on these stakes, at the least. A dict of every case would be too large to stay in the cache."""

    def __init__(self, odds: Odds, stakes: Stakes, decision: str) -> None:
        self._odds, self._stakes, self._decision = odds, stakes, decision
        self._known = array("d", [nan]) * (4 * len(deals().hands))

    def with_hand(self, shape: int, discarded: int | None) -> float:
        at = 4 * shape + (3 if discarded is None else discarded)
        if isnan(self._known[at]):
            cards = hand_of(shape)
            discard = None if discarded is None else cards[discarded]
            self._known[at] = self._odds.choices(cards).shortfall(self._stakes, self._decision, discard)[0]
        return self._known[at]


_given_up = lru_cache(maxsize=256)(_GivenUp)

SITTINGS = SummaryKind("sittings", 2, Sitting, _SittingTally)

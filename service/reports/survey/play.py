"""What players' departures from best play were worth to the house, in expectation and whatever came next.

A discard is usually recorded only when it changes the pay, so the known ones are no fair sample of the rest. An unknown
discard is therefore never estimated: it costs between nothing more than the best discard and as much as the worst.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from operator import mul, sub

from service.evidence.played import PlayedHand
from service.games.cards import UNKNOWN
from service.games.house.definition import Stakes
from service.games.money import Money
from service.odds.pricing import SCALE, Odds
from service.odds.shapes import hand_of, shape_of
from service.reports.survey.totals import summed

BEST, UNSEEN_DISCARD, UNSEEN_CARDS = "best", "unseen discard", "unseen cards"

Loss = tuple[int, ...]  # for each unit of each stake, times SCALE


@dataclass(slots=True)
class Cost:
    """On each placed wager, in money times SCALE, so that sums stay exact."""

    hands: int = 0
    least: list[int] = field(default_factory=list)
    most: list[int] = field(default_factory=list)

    def add(self, other: "Cost") -> None:
        self.hands += other.hands
        self.least, self.most = summed(self.least, other.least), summed(self.most, other.most)


@lru_cache(maxsize=50_000)
def _judge(odds: Odds, shape: int, place: int | None, decision: str, stakes: Stakes) -> tuple[str, Loss, Loss]:
    """The kind of play, and the least and the most that it can have lost against the best."""
    hand = hand_of(shape)
    choices = odds.choices(hand)
    best = choices.best(stakes)
    plays = sorted(choices.matching(decision, None if place is None else hand[place]), key=lambda p: -p.worth(stakes))
    least, most = (tuple(map(sub, best.gains, play.gains)) for play in (plays[0], plays[-1]))
    if not any(most):
        return BEST, least, most
    return f"{decision} {best.decision}" if any(least) else UNSEEN_DISCARD, least, most


@dataclass
class Departures:
    decisions: dict[str, int] = field(default_factory=dict)
    costs: dict[str, Cost] = field(default_factory=dict)  # a mistake is under what was done and what was best

    @classmethod
    def of(cls, hands: Iterable[PlayedHand], odds: Odds) -> "Departures":
        found, judged = cls(), defaultdict[str, list[tuple[Stakes, Loss, Loss]]](list)
        decisions, stakes_matter = found.decisions, odds.stakes_matter
        for _, _, stakes, cards, decision, discard, *_ in hands:
            if decision:
                decisions[decision] = decisions.get(decision, 0) + 1
            if decision is None or len(cards) != 3 or UNKNOWN in cards:
                judged[UNSEEN_CARDS].append(((), (), ()))
            else:
                # Mostly the stakes have no bearing on which play is best, and one judgement serves them all.
                kind, least, most = _judge(odds, *shape_of(cards, discard), decision, stakes if stakes_matter else (1,))
                judged[kind].append((stakes, least, most))
        for kind, plays in judged.items():
            down, *bounds = (list(zip(*column, strict=True)) for column in zip(*plays, strict=True))
            sums = ([sum(map(mul, *pair)) for pair in zip(down, losses, strict=True)] for losses in bounds)
            found.costs[kind] = Cost(len(plays), *sums)
        return found

    def add(self, other: "Departures") -> None:
        for decision, count in other.decisions.items():
            self.decisions[decision] = self.decisions.get(decision, 0) + count
        for kind, cost in other.costs.items():
            self.costs.setdefault(kind, Cost()).add(cost)

    def hands(self, kind: str) -> int:
        return self.costs.get(kind, Cost()).hands

    @property
    def whole(self) -> Cost:
        whole = Cost()
        for cost in self.costs.values():
            whole.add(cost)
        return whole

    @property
    def bounds(self) -> tuple[Money, Money]:
        """The least and the most that all departures were worth, to the nearest minor unit."""
        whole = self.whole
        return in_money(sum(whole.least)), in_money(sum(whole.most))


def in_money(cost: int) -> Money:
    return (cost + SCALE // 2) // SCALE

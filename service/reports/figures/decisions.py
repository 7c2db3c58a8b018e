"""What players' departures from best play were worth to the house, by kind of departure."""

from dataclasses import dataclass, field

import numpy as np

from service.evidence.hand_arrays import HandArrays
from service.games.money import Money
from service.odds.analysis import Analysis
from service.odds.counting import Floats
from service.reports.figures.totals import add_counts, summed

BEST = "best"
UNSEEN_DISCARD = "unseen discard"
UNSEEN_CARDS = "unseen cards"


def mistake_kind(made: str, best: str) -> str:
    """Names the mistake of making one decision where another was best. With both the same, the discard was wrong."""
    return f"{made} {best}"


@dataclass(slots=True)
class DepartureCost:
    """What the hands of one kind gave up. The bounds differ where a discard was not seen."""

    hands: int = 0
    least: list[float] = field(default_factory=list)  # on each of `Analysis.wagers`
    most: list[float] = field(default_factory=list)

    def add(self, other: "DepartureCost") -> None:
        self.hands += other.hands
        self.least = summed(self.least, other.least)
        self.most = summed(self.most, other.most)


@dataclass
class Departures:
    """How often each decision was made, and what each kind of departure from best play cost."""

    decisions: dict[str, int] = field(default_factory=dict)
    costs: dict[str, DepartureCost] = field(default_factory=dict)  # by a `mistake_kind`, or one of the three above

    def add(self, other: "Departures") -> None:
        add_counts(self.decisions, other.decisions)
        for kind, cost in other.costs.items():
            self.costs.setdefault(kind, DepartureCost()).add(cost)

    def hands(self, kind: str) -> int:
        return self.costs.get(kind, DepartureCost()).hands

    @property
    def has_unseen(self) -> bool:
        """Whether cards that nobody saw may hide more mistakes."""
        return any(kind == UNSEEN_CARDS or cost.most != cost.least for kind, cost in self.costs.items())

    @property
    def whole(self) -> DepartureCost:
        whole = DepartureCost()
        for cost in self.costs.values():
            whole.add(cost)
        return whole

    @property
    def bounds(self) -> tuple[Money, Money]:
        """The least and the most that all departures were worth, to the nearest minor unit."""
        whole = self.whole
        return round(sum(whole.least)), round(sum(whole.most))


def judge_decisions(hands: HandArrays, analysis: Analysis) -> tuple[Departures, Floats]:
    """Gives the departures in these hands, and the least that each hand's was worth."""
    names = analysis.decision_names
    found = Departures({name: int((hands.decision == place).sum()) for place, name in enumerate(names)})
    seen = hands.only(hands.seen)
    costs = analysis.decision_costs(seen.cards, seen.decision, seen.discard, seen.stakes)
    least = costs.least.sum(axis=0)
    most = costs.most.sum(axis=0)

    is_mistake = least > 0
    kinds = {BEST: ~is_mistake & (most <= 0), UNSEEN_DISCARD: ~is_mistake & (most > 0)}
    for made, made_name in enumerate(names):
        for best, best_name in enumerate(names):
            these = is_mistake & (seen.decision == made) & (costs.best_decision == best)
            kinds[mistake_kind(made_name, best_name)] = these
    for kind, these in kinds.items():
        if these.any():
            sums = (bound[:, these].sum(axis=1).tolist() for bound in (costs.least, costs.most))
            found.costs[kind] = DepartureCost(int(these.sum()), *sums)
    if not hands.seen.all():
        found.costs[UNSEEN_CARDS] = DepartureCost(int((~hands.seen).sum()))

    by_hand = np.zeros(len(hands.round))
    by_hand[hands.seen] = least
    return found, by_hand

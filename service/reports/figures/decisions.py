"""What players' departures from best play were worth to the house, in expectation and whatever came next.

A discard is usually recorded only when it changes the pay, so the known ones are no fair sample of the rest. An unknown
discard is therefore never estimated: it costs between nothing more than the best discard and as much as the worst.
"""

from collections import Counter
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np

from service.games.cards import UNKNOWN
from service.games.house.definition import FOLD
from service.games.money import Money
from service.odds.counting import Flags, Floats, Integers, deals
from service.odds.pricing import SCALE, Odds
from service.reports.figures.hands import Hands, positions_of
from service.reports.figures.totals import summed

BEST, UNSEEN_DISCARD, UNSEEN_CARDS = "best", "unseen discard", "unseen cards"


@dataclass(slots=True)
class DecisionCost:
    hands: int = 0
    least: list[float] = field(default_factory=list)  # on each placed wager
    most: list[float] = field(default_factory=list)

    def add(self, other: "DecisionCost") -> None:
        self.hands += other.hands
        self.least, self.most = summed(self.least, other.least), summed(self.most, other.most)


@dataclass
class Departures:
    decisions: dict[str, int] = field(default_factory=dict)
    costs: dict[str, DecisionCost] = field(default_factory=dict)  # a mistake is under what was done and what was best

    def add(self, other: "Departures") -> None:
        for decision, count in other.decisions.items():
            self.decisions[decision] = self.decisions.get(decision, 0) + count
        for kind, cost in other.costs.items():
            self.costs.setdefault(kind, DecisionCost()).add(cost)

    def hands(self, kind: str) -> int:
        return self.costs.get(kind, DecisionCost()).hands

    @property
    def has_unseen(self) -> bool:
        return any(kind == UNSEEN_CARDS or cost.most != cost.least for kind, cost in self.costs.items())

    @property
    def whole(self) -> DecisionCost:
        whole = DecisionCost()
        for cost in self.costs.values():
            whole.add(cost)
        return whole

    @property
    def bounds(self) -> tuple[Money, Money]:
        """The least and the most that all departures were worth, to the nearest minor unit."""
        whole = self.whole
        return round(sum(whole.least)), round(sum(whole.most))


def judged(hands: Hands, cards: Integers, known: Flags, odds: Odds) -> tuple[Departures, Floats]:
    """The departures, and the least that each hand's was worth. `cards` and `known` are as `observed` gives them."""
    names = odds.game.decision_names
    places = {name: place for place, name in enumerate(names)}
    decided = np.fromiter(map(places.get, hands.decisions, repeat(places[FOLD])), np.int64)[known]
    shapes = deals().shape[tuple(cards.T)]
    discards = positions_of([card or UNKNOWN for card in hands.discards])[known, None]
    gone = np.where((cards == discards).any(axis=1), (cards > discards).sum(axis=1), -1)[:, None]

    # By wager, hand and move.
    nothing = np.zeros((len(shapes), len(odds.moves)), np.int64)
    gains = np.array([odds.values[name][shapes] if name else nothing for name in odds.stake_names])
    stakes = np.array(hands.stakes, float)[:, known]
    worths = (gains * stakes[:, :, None]).sum(axis=0)
    makes = np.array([places[move.decision] for move in odds.moves])
    throws = np.array([-1 if move.discard is None else move.discard for move in odds.moves])
    fits = (makes == decided[:, None]) & ((throws == gone) | (gone < 0) | (throws < 0))
    best, *made = (
        np.where(allowed, way * worths, -np.inf).argmax(axis=1)
        for allowed, way in ((odds.gains.allowed[shapes], 1), (fits, 1), (fits, -1))
    )
    each = np.arange(len(shapes))
    least, most = ((gains[:, each, best] - gains[:, each, moves]) * stakes / SCALE for moves in made)

    kinds = [BEST, UNSEEN_DISCARD, *(f"{done} {right}" for done in names for right in names)]
    kind = np.where(least.sum(axis=0) > 0, 2 + decided * len(names) + makes[best], most.sum(axis=0) > 0)
    found = Departures(Counter(filter(None, hands.decisions)))
    for place in np.unique(kind).tolist():
        these = kind == place
        found.costs[kinds[place]] = DecisionCost(
            int(these.sum()), *(x[:, these].sum(axis=1).tolist() for x in (least, most))
        )
    if not known.all():
        found.costs[UNSEEN_CARDS] = DecisionCost(int((~known).sum()))
    by_hand = np.zeros(len(known))
    by_hand[known] = least.sum(axis=0)
    return found, by_hand

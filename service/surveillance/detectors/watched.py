"""Whoever the detectors watch, and what they remember of each."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from service.odds.counting import Floats, Integers
from service.surveillance.detectors.e_values import Bets, EValue, EValueSteps, update_e_values

T = TypeVar("T")


@dataclass(slots=True, eq=False)
class Watched:
    """A player, or one dealer with one player, whose turns are hands; or a table, whose turns are rounds."""

    e_values: dict[str, EValue] = field(default_factory=lambda: defaultdict(EValue))  # by suspicion
    turns: int = 0
    _memories: dict[type, Any] = field(default_factory=dict)

    def memory(self, kind: type[T]) -> T:
        """Gives what a detector keeps here, which is one object of a class of its own."""
        if kind not in self._memories:
            self._memories[kind] = kind()
        found: T = self._memories[kind]
        return found


class Turns:
    """Who took each turn in a batch. Every turn adds its budget to all of that one's e-values."""

    def __init__(self, watched: Iterable[Watched] = ()) -> None:
        self.by_turn: list[Watched] = []
        self._turns_so_far: list[int] = []
        self.take(watched)

    def take(self, watched: Iterable[Watched]) -> None:
        for each in watched:
            each.turns += 1
            self.by_turn.append(each)
            self._turns_so_far.append(each.turns)

    @cached_property
    def _arrays(self) -> tuple[list[Watched], Integers, Floats]:
        places = {each: place for place, each in enumerate(dict.fromkeys(self.by_turn))}
        owners = np.array([places[each] for each in self.by_turn], int)
        return list(places), owners, np.array(self._turns_so_far, float)

    def update(
        self, suspicion: str, budget: float, rows: Integers, bets: Bets, shares: Sequence[float] | None = None
    ) -> EValueSteps:
        """Settles bets on some of the turns, once all have been taken. `budget` is for each turn."""
        watched, owners, turns_so_far = self._arrays
        e_values = [each.e_values[suspicion] for each in watched]
        return update_e_values(e_values, owners[rows], turns_so_far[rows] * budget, bets, shares)


class RecentlySeen(Generic[T]):
    """Keeps an object for each key, and forgets the one seen longest ago. That can only delay a finding."""

    def __init__(self, new: Callable[[], T], most: int) -> None:
        self._new = new
        self._most = most
        self._kept: OrderedDict[Hashable, T] = OrderedDict()

    def __getitem__(self, key: Hashable) -> T:
        if key in self._kept:
            self._kept.move_to_end(key)
            return self._kept[key]
        made = self._new()
        self._kept[key] = made
        if len(self._kept) > self._most:
            self._kept.popitem(last=False)
        return made

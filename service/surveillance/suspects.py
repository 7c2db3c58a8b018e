"""Whoever is being watched, and the purses into which each of their turns pays."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from service.odds.counting import Floats, Integers
from service.surveillance.detectors.fair_bets import Bets, Played, Purse, play


@dataclass(slots=True, eq=False)
class Suspect:
    """A player, or one dealer with one player, whose turns are hands; or a table, whose turns are rounds."""

    purses: dict[str, Purse] = field(default_factory=lambda: defaultdict(Purse))
    turns: int = 0


S = TypeVar("S", bound=Suspect)


class Suspects(Generic[S]):
    """Who is behind each of some turns. Every turn pays into all of its suspect's purses."""

    def __init__(self, by_turn: Iterable[S] = ()) -> None:
        self.by_turn: list[S] = []
        self._turns: list[int] = []
        self.take_turns(by_turn)

    def take_turns(self, suspects: Iterable[S]) -> None:
        for suspect in suspects:
            suspect.turns += 1
            self.by_turn.append(suspect)
            self._turns.append(suspect.turns)

    @cached_property
    def _arrays(self) -> tuple[list[S], Integers, Floats]:
        places = {each: place for place, each in enumerate(dict.fromkeys(self.by_turn))}
        return [*places], np.array([places[each] for each in self.by_turn], int), np.array(self._turns, float)

    def play(
        self, purse: str, stake: float, rows: Integers, bets: Bets, shares: Sequence[float] | None = None
    ) -> Played:
        """Bets on some of the turns, once all have been taken."""
        suspects, owners, turns = self._arrays
        return play([each.purses[purse] for each in suspects], owners[rows], turns[rows] * stake, bets, shares)

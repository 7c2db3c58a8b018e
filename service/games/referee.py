"""Judging stored moves and corrections again, for `verify`. Each kind of game has a `referee.REFEREE`.

`apply` takes any event, so replay alone would pass an invented move that was paid consistently. A referee refuses it.
It is not the game's `check`, which may grow stricter: a referee must pass all that any version has ever stored. It
also sees no sealed card.
"""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from service.games.game import Command, Event, Refusal
from service.games.shapes import Record


class Referee(NamedTuple):
    """One kind of game's judges of its stored moves and corrections."""

    moves: Mapping[type[Event], Callable[[Any, Any], None]]
    """A judge for each class of event, given the state before it. It raises Refusal, and names no card."""

    needs_supervisor: Callable[[Any, Event], bool]
    """Whether one of those moves takes a supervisor's authority in this state."""

    correction: Callable[[Any, Record, Command], object]
    """A judge of a stored correction, given the round's last state and the record that was corrected."""

    def judge(self, state: Any, event: Event, *, supervised: bool) -> None:
        """Raises Refusal if the game would not have taken this move."""
        if judge_move := self.moves.get(type(event)):
            require(supervised or not self.needs_supervisor(state, event), "It needs a supervisor.")
            judge_move(state, event)


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Refusal("not_allowed", otherwise)


@cache
def referee_of(kind: str) -> Referee:
    """Gives the referee of the games with this `Game.kind`."""
    referee: Referee = import_module(f"service.games.{kind}.referee").REFEREE
    return referee

"""What the service also knows of a game in which players keep stacks at the table from one round to the next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from service.games.game import Event, Game, RulesT, StateT
from service.games.money import Money

StackMoveKind = Literal["buy_in", "top_up", "cash_out"]


class StackMove(NamedTuple):
    """Chips that a player brought to the table or took from it."""

    kind: StackMoveKind
    seat: int
    amount: Money


@dataclass(frozen=True, kw_only=True)
class GameWithStacks(Game[RulesT, StateT]):
    """A game in which players keep stacks at the table."""

    stack_moves: Callable[[StateT], Sequence[StackMove]]
    """Gives the moves since the round before, in order. An undo takes the last one off."""

    cash_out_all: Callable[[StateT, int], list[Event]]
    """Gives the events that cash every seat out, as the table closes at this time."""

    cash_out: str
    """The command that cashes one seat out. It can be given at a closed table too."""

"""What the service also knows of a game in which players keep stacks at the table from one round to the next."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from service.games.game import Event, Game, Json, RulesT, StateT
from service.games.money import Money

StackMoveKind = Literal["buy_in", "top_up", "cash_out", "carried_pot", "stack_corrected"]


class StackMove(NamedTuple):
    """Chips that went into a stack between hands, or that left the table in a cash-out."""

    kind: StackMoveKind
    seat: int
    amount: Money  # negative where a correction lowers a stack


def moves_between(before: Sequence[StackMove], after: Sequence[StackMove]) -> list[StackMove]:
    """Gives the moves that lead from one state's `stack_moves` to the next's. An undo reverses the amount."""
    undone = [move._replace(amount=-move.amount) for move in reversed(before[len(after) :])]
    return [*after[len(before) :], *undone]


@dataclass(frozen=True, kw_only=True)
class GameWithStacks(Game[RulesT, StateT]):
    """A game in which players keep stacks at the table."""

    stack_moves: Callable[[StateT], Sequence[StackMove]]
    """Gives the moves since the round before, in order. An undo takes its tap's moves off the end."""

    cash_out_all: Callable[[StateT, int], list[Event]]
    """Gives the events that cash every seat out, as the table closes at this time."""

    carry_stacks: Callable[[StateT, Mapping[int, Money], Sequence[StackMove]], Json]
    """Gives what `carry` would for an idle state, but with no card, and with these stacks after these further moves."""

    sat_down: str
    """The type of the event by which a player takes a seat."""

    cash_out: str
    """The command that cashes one seat out. It can be given at a closed table too."""

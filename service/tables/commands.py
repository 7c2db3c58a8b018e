"""The commands that every table has, whatever its game. They are pure: each gives events or a refusal."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, Field, Strict, StringConstraints

from service.games.game import Command, Event, Json, Reason, Refusal
from service.games.money import Money
from service.games.names import readable
from service.games.stacks import GameWithStacks
from service.ledger.events.table import CallAnswered, DealerChanged, LimitsSet, StatusSet, SupervisorCalled, TableStatus
from service.ledger.players import Players
from service.tables import seating
from service.tables.rounds import Round
from service.tables.setup import TableSetup
from service.tables.stack_moves import with_stack_moves

SeatNumber = Annotated[int, Strict(), Field(ge=1)]
RoundNumber = Annotated[int, Strict(), Field(ge=1, lt=2**53)]
Pseudonym = Annotated[str, StringConstraints(strip_whitespace=True, max_length=40), AfterValidator(readable)]


class Caller(NamedTuple):
    name: str
    role: str
    supervisor: str = ""  # whose authority the command has: the caller's own, or credentials given with it


class CommandContext(NamedTuple):
    """What a table command's decision rests on."""

    round: Round
    setup: TableSetup
    caller: Caller
    now_ms: int
    seq: int
    unapproved: dict[str, Money]  # by seat, the nets that wait for approval
    players: Players


class SupervisorCommand(Command):
    supervisors_only = True


class TakeTable(Command):
    """The caller becomes the dealer on duty. At a table that nobody has, the first command in play does the same."""


class CallSupervisor(Command):
    """Shows the table as calling on the floor page, until a supervisor answers."""


class AnswerCall(SupervisorCommand):
    """Clears the call."""


class ApprovePayout(SupervisorCommand):
    """Approves the payouts now shown that wait for approval."""


class SetStatus(SupervisorCommand):
    status: TableStatus


class SetLimits(SupervisorCommand):
    """Takes effect between rounds, and lasts until the configured limits change."""

    limits: Json


class NewPlayer(Command):
    """Someone else has taken the seat: it gets a fresh pseudonym, and comes off watch."""

    seat: SeatNumber


class SeatPlayer(SupervisorCommand):
    """Names a seat's player by pseudonym. An empty one clears the seat."""

    seat: SeatNumber
    player: Pseudonym


class WatchSeat(SupervisorCommand):
    """A seat on watch is asked for every discard. Its player, if it names one, goes on the watchlist."""

    seat: SeatNumber
    watched: Annotated[bool, Strict()] = True


class AboutRound(SupervisorCommand):
    """A command about a round that is over. `correct` has its game's correction fields as well."""

    target_round: RoundNumber


class NoteDispute(AboutRound):
    note: Reason


def _set_status(now: CommandContext, command: SetStatus) -> list[Event]:
    current = now.round
    if command.status != "open" or current.arrangements.status == "practice":
        if not current.game.is_idle(current.state):
            raise Refusal("round_in_play", "Finish or void the round first.")
        if now.unapproved:
            raise Refusal("needs_approval", "A result waits for another supervisor's approval first.")
        if (command.status == "practice") != (current.arrangements.status == "practice") and not current.is_empty():
            raise Refusal("players_seated", "Practice and live play never mix: every player must leave first.")
    events: list[Event] = [StatusSet(command.status)]
    if command.status == "closed" and isinstance(current.game, GameWithStacks):
        return with_stack_moves(current, current.game.cash_out_all(current.state, now.now_ms), now.players) + events
    return events


def _set_limits(now: CommandContext, command: SetLimits) -> list[Event]:
    configured = now.setup.rules.model_dump(mode="json")
    if "limits" not in configured:
        raise Refusal("no_limits", "This game's stakes are set in the configuration.")
    rules = now.setup.terms(now.round.arrangements)["rules"]
    checked = now.setup.game.rules.model_validate(rules | {"limits": rules["limits"] | command.limits})
    return [LimitsSet(checked.model_dump(mode="json")["limits"], configured["limits"])]


def _seat(now: CommandContext, seat: int) -> int:
    if seat > now.round.game.seats:
        raise Refusal("no_such_seat", f"This table has seats 1 to {now.round.game.seats}.")
    return seat


def _seat_player(now: CommandContext, command: SeatPlayer) -> list[Event]:
    return seating.name_player(now.round.arrangements, now.players, _seat(now, command.seat), command.player)


def _new_player(now: CommandContext, command: NewPlayer) -> list[Event]:
    guest = f"guest-{now.seq + 1}-{now.now_ms % 4096:03x}"
    return seating.seat_player(now.round.arrangements, now.players, _seat(now, command.seat), guest)


def _watch_seat(now: CommandContext, command: WatchSeat) -> list[Event]:
    return seating.watch_seat(now.round.arrangements, now.players, _seat(now, command.seat), command.watched)


TABLE_COMMANDS: dict[str, tuple[type[Command], Callable[[CommandContext, Any], list[Event]]]] = {
    "take_table": (TakeTable, lambda now, _: [DealerChanged(now.caller.name)]),
    "call_supervisor": (
        CallSupervisor,
        lambda now, _: [
            SupervisorCalled(**now.round.arrangements.call or {"by": now.caller.name, "at_ms": now.now_ms})
        ],
    ),
    "answer_call": (AnswerCall, lambda _now, _: [CallAnswered()]),
    "set_status": (SetStatus, _set_status),
    "set_limits": (SetLimits, _set_limits),
    "new_player": (NewPlayer, _new_player),
    "seat_player": (SeatPlayer, _seat_player),
    "watch_seat": (WatchSeat, _watch_seat),
}

PAST_COMMANDS: dict[str, type[Command]] = {"correct": AboutRound, "note_dispute": NoteDispute}

"""The commands that every table has, whatever its game, and who gives them. `dispatch.py` carries them out."""

from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, Field, Strict, StrictBool, StringConstraints

from service.games.accounts import Net
from service.games.game import Command, Json, Model, Reason
from service.games.names import readable
from service.ledger.events.table import TableStatus

SeatNumber = Annotated[int, Strict(), Field(ge=1)]
RoundNumber = Annotated[int, Strict(), Field(ge=1, lt=2**53)]
PaperEntryNumber = Annotated[int, Strict(), Field(ge=1, lt=2**53)]  # as the table's list of entries from paper has it
TimeMs = Annotated[int, Strict(), Field(gt=0, lt=2**53)]
Pseudonym = Annotated[str, StringConstraints(strip_whitespace=True, max_length=40), AfterValidator(readable)]
ShortText = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]
PreviewName = Annotated[str, StringConstraints(max_length=60)]

MOST_PAPER_ROUNDS = 2500


class Caller(NamedTuple):
    """The person who gives a command."""

    name: str
    role: str
    supervisor: str = ""  # whose authority the command has: the caller's own, or that of credentials sent with it


class SupervisorCommand(Command):
    """A command that needs a supervisor's authority."""

    supervisors_only = True


class TakeTable(Command):
    """Makes the caller the dealer on duty. At a table that nobody has, the first command in play does the same."""


class CallSupervisor(Command):
    """Shows the table as calling on the floor page, until a supervisor answers."""


class AnswerCall(SupervisorCommand):
    """Clears the call."""


class SetStatus(SupervisorCommand):
    """Opens or closes the table, leaves it idle, or gives it over to practice."""

    status: TableStatus


class SetLimits(SupervisorCommand):
    """Sets other limits from the next round on. They last until the configured limits change."""

    limits: Json


class NewPlayer(Command):
    """Says that someone else has taken the seat. It gets a fresh pseudonym, and comes off watch."""

    seat: SeatNumber


class SeatPlayer(SupervisorCommand):
    """Names a seat's player by pseudonym. An empty one clears the seat.

    `from_round` says whose hand is in play there: it is this round if they are playing it, and otherwise the next.
    """

    seat: SeatNumber
    player: Pseudonym
    from_round: RoundNumber | None = None


class WatchSeat(SupervisorCommand):
    """Puts a seat on watch, so that its every discard is asked for. Its player, if named, goes on the watchlist."""

    seat: SeatNumber
    watched: StrictBool = True


class AboutRound(SupervisorCommand):
    """A command about a round that is over. `correct` has its game's correction fields as well."""

    target_round: RoundNumber


class NoteDispute(AboutRound):
    """Notes that a finished round was disputed."""

    note: Reason


class ApprovePayout(SupervisorCommand):
    """Approves the payouts now shown that wait for approval."""


class EnterPaperRounds(SupervisorCommand):
    """Enters all of a sheet's rounds, or none. Each has the fields of `enter_paper_round` but its reason."""

    reason: Reason
    rounds: Annotated[list[Json], Field(min_length=1, max_length=MOST_PAPER_ROUNDS)]
    left_out: Annotated[tuple[ShortText, ...], Field(max_length=300)] = ()  # what else the sheet held, in words


class EnterPaperTotals(SupervisorCommand):
    """Enters the house's win over a period for which no hands were written down. The same period again corrects it."""

    reason: Reason
    from_ms: TimeMs
    to_ms: TimeMs
    house_net: Net
    rounds: Annotated[int, Strict(), Field(ge=1, le=100_000)] | None = None
    dealer: ShortText | None = None
    replaces: PaperEntryNumber | None = None  # the totals that these correct, whatever their period


class WithdrawPaper(SupervisorCommand):
    """Takes back a whole entry from paper: a sheet, a single round, or totals."""

    entry: PaperEntryNumber
    reason: Reason


class TryAgain(SupervisorCommand):
    """Brings a table that is out of service back in its round, if that can now be played."""


class CountedStack(Model):
    """One seat's stack, as a supervisor has counted it."""

    seat: SeatNumber
    stack: Annotated[Net, Field(ge=0)]


class SetRoundAside(SupervisorCommand):
    """Sets aside a round that cannot be played, and opens it afresh. Without `stacks`, they stay as booked."""

    reason: Reason
    stacks: Annotated[tuple[CountedStack, ...], Field(max_length=20)] | None = None


class ApproveAdjustment(SupervisorCommand):
    """Makes a pending adjustment, if it still comes to what was shown."""

    adjustment: PreviewName


class DeclineAdjustment(SupervisorCommand):
    """Turns a pending adjustment down."""

    adjustment: PreviewName
    reason: Reason


class TickOffChips(Command):
    """Ticks off one seat's chips. With `stack`, they went into or came out of that seat's stack."""

    adjustment: PreviewName
    seat: SeatNumber
    stack: StrictBool = False
    moved_ms: TimeMs | None = None  # when, if that was in a time that a restore lost


class CheckRound(SupervisorCommand):
    """Says whether a round that came back in a restore was paid."""

    answer: Literal["not_paid", "paid"]
    seats: Annotated[tuple[SeatNumber, ...], Field(max_length=20)] = ()  # those that were paid, if not all


class VoidLostRound(SupervisorCommand):
    """Voids a round that came back in a restore, and was paid, but whose result nobody knows."""


class CheckStacks(SupervisorCommand):
    """Says that the stacks that came back in a restore are right, and which of their players have been cashed out."""

    cashed_out: Annotated[tuple[SeatNumber, ...], Field(max_length=20)] = ()


class CheckChips(SupervisorCommand):
    """Says that the chips which an adjustment from before a restore still lists have not been moved."""

    adjustment: PreviewName


TABLE_COMMANDS: dict[str, type[Command]] = {
    "take_table": TakeTable,
    "call_supervisor": CallSupervisor,
    "answer_call": AnswerCall,
    "set_status": SetStatus,
    "set_limits": SetLimits,
    "new_player": NewPlayer,
    "seat_player": SeatPlayer,
    "watch_seat": WatchSeat,
    "correct": AboutRound,
    "note_dispute": NoteDispute,
    "approve_payout": ApprovePayout,
    "enter_paper_rounds": EnterPaperRounds,
    "enter_paper_totals": EnterPaperTotals,
    "withdraw_paper": WithdrawPaper,
    "try_again": TryAgain,
    "set_round_aside": SetRoundAside,
    "approve_adjustment": ApproveAdjustment,
    "decline_adjustment": DeclineAdjustment,
    "chips_moved": TickOffChips,
    "check_round": CheckRound,
    "void_lost_round": VoidLostRound,
    "check_stacks": CheckStacks,
    "check_chips": CheckChips,
}
"""Each command's fields, by the `type` under which it is sent."""

ENTER_PAPER_ROUND = "enter_paper_round"
"""The command by which a game against the house takes one round from paper."""

"""The fields that the table adds to a game's own, and the commands that follow an adjustment up."""

from typing import Annotated

from pydantic import Field, Strict, StrictBool, StringConstraints

from service.games.accounts import Net, Paid
from service.games.game import Command, Json, Model, Reason
from service.tables.commands import Pseudonym, SeatNumber, SupervisorCommand

PreviewName = Annotated[str, StringConstraints(max_length=60)]
Moment = Annotated[int, Strict(), Field(gt=0, lt=2**53)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]

SeatKey = Annotated[str, StringConstraints(pattern=r"^[1-9]$")]

MOST_PAPER_ROUNDS = 2500


class PreviewField(Model):
    preview: PreviewName | None = None


class AlreadyPaid(Model):
    """Beside `void`: nets that were paid but not ticked off, and what cannot be undone."""

    seats: tuple[Paid, ...] = ()


class PaperRoundFields(Model):
    """Beside `enter_paper_round`. What is left out is taken from the record of that time."""

    played_at_ms: Moment
    dealer: Name | None = None
    players: dict[SeatKey, Pseudonym] = Field(default_factory=dict)


class SheetRowFields(Model):
    """Beside a round of `enter_paper_rounds`."""

    where: Name = ""  # such as its row, for refusals
    exported: StrictBool = False  # then its time is when it was finished, and it may be on record
    nets: dict[SeatKey, Net] = Field(default_factory=dict)  # as written; they must be what was due
    paid: dict[SeatKey, Net] = Field(
        default_factory=dict
    )  # where a seat was paid otherwise; the difference is written off


class EnterPaperRounds(SupervisorCommand):
    """All or none. Each has the fields of `enter_paper_round` but its reason."""

    reason: Reason
    rounds: Annotated[list[Json], Field(min_length=1, max_length=MOST_PAPER_ROUNDS)]
    left_out: Annotated[tuple[Name, ...], Field(max_length=300)] = ()  # what else the sheet held, in words


class EnterPaperTotals(SupervisorCommand):
    """The house's win over a period for which no hands were written down. The same period again corrects it."""

    reason: Reason
    from_ms: Moment
    to_ms: Moment
    house_net: Net
    rounds: Annotated[int, Strict(), Field(ge=1, le=100_000)] | None = None
    dealer: Name | None = None


class ApproveAdjustment(SupervisorCommand):
    """Makes a pending adjustment, if it still comes to what was shown."""

    adjustment: PreviewName


class DeclineAdjustment(SupervisorCommand):
    adjustment: PreviewName
    reason: Reason


class TickOffChips(Command):
    """Ticks off one seat's chips. With `stack`, they went into or came out of that seat's stack."""

    adjustment: PreviewName
    seat: SeatNumber
    stack: StrictBool = False


FROM_PAPER: dict[str, type[Command]] = {"enter_paper_rounds": EnterPaperRounds, "enter_paper_totals": EnterPaperTotals}
FOLLOW_UPS: dict[str, type[Command]] = {
    "approve_adjustment": ApproveAdjustment,
    "decline_adjustment": DeclineAdjustment,
    "chips_moved": TickOffChips,
}

"""The steps of an adjustment. They are on a table's chain, in no round, and no sum is ever made from them.

Money counts through the events that are stored in the same write as `AdjustmentMade`, such as a round's correction.
So an adjustment that is pending counts nowhere.
"""

from typing import Literal

from msgspec import Struct, field

from service.games.game import Event, Json
from service.games.money import Money

AdjustmentKind = Literal[
    "correction", "void", "paper_round", "paper_day", "paper_totals", "paper_withdrawal", "stack", "payout", "set_aside"
]


class SeatAdjustment(Struct, frozen=True):
    """What an adjustment does to one seat."""

    seat: int
    was: Money  # its net, or its stack
    now: Money
    move: Money  # chips to pay the player, or to recover if negative
    written_off: Money


class AdjustmentSummary(Struct, frozen=True):
    """What a person is shown and signs for. Every role may see it, so it has no card that was not turned over.

    A preview is named by a digest of these fields, so changing them would strand the adjustments that are pending.
    """

    kind: AdjustmentKind
    round: int | None
    reason: str
    mode: str
    for_money: bool
    dealer: str
    players: dict[str, str]  # pseudonyms by seat
    sum: Money  # what is set against the table's threshold
    seats: list[SeatAdjustment]
    before: list[Json]  # the hands, for display
    after: list[Json]
    facts: Json  # whatever else this kind shows, such as when a paper round was played

    def struck_off(self, seat: int) -> list[Money]:
        """Gives the chips that earlier adjustments left to move at a seat, and whose place this one takes."""
        return [each["move"] for each in self.facts.get("replaces", ()) if each["seat"] == seat]


class AdjustmentStep(Event, frozen=True):
    """The fields that every step of an adjustment has."""

    adjustment: str  # the name of its preview
    round: int | None  # the round that it is about
    open_after_seq: int  # no adjustment that is still open began at or before this entry of the table's chain


class AdjustmentProposed(AdjustmentStep, frozen=True):
    """A supervisor confirmed an adjustment that must wait for a second person."""

    type = "adjustment_proposed"
    request: str  # a digest of the command, by which the same one is known if it is sent again
    shown: AdjustmentSummary
    subject: str  # only one adjustment with this subject may be pending
    command_type: str = field(name="type")
    command_fields: Json = field(name="fields")


class AdjustmentMade(AdjustmentStep, frozen=True):
    """An adjustment took effect."""

    type = "adjustment_made"
    request: str
    shown: AdjustmentSummary
    approved_by: str  # the second person, or empty if none was needed


class AdjustmentDeclined(AdjustmentStep, frozen=True):
    """A supervisor turned a pending adjustment down."""

    type = "adjustment_declined"
    reason: str


class EarlierUndo(Struct, frozen=True):
    """The undo of a tick's change to a stack, for which an earlier release stored no `chips_moved`."""

    event: int  # the id of its `adjustment_made`
    time_ms: int
    by: str  # the supervisor who signed for it


class ChipsMoved(AdjustmentStep, frozen=True):
    """The chips that an adjustment left to move at one seat were ticked off, or such a tick was undone."""

    type = "chips_moved"
    seat: int
    amount: Money  # paid to the player, or recovered if negative. An undo has the opposite of its tick's
    stack: int | None = None  # the seat whose stack was changed by it. Earlier releases did not say
    undoes: bool = False
    earlier_undo: EarlierUndo | None = None  # when the chips went back, if this is stored only after an upgrade
    moved_ms: int | None = None  # when the chips moved, if that was in a time that a restore lost


ADJUSTMENT_EVENTS = (AdjustmentProposed.type, AdjustmentMade.type, AdjustmentDeclined.type, ChipsMoved.type)

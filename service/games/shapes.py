"""What the rest of the service may read of any game's view and record. A game adds fields of its own beside these."""

from collections.abc import Mapping
from typing import Any, Literal, NotRequired, TypeVar, cast

from typing_extensions import TypedDict  # before Python 3.12, pydantic can describe only this one

from service.games.cards import Card
from service.games.money import Money

Fields = Mapping[str, Any]
"""A view, record or seat with its game's own fields, such as those named after its wagers."""


class HoldView(TypedDict):
    """Why the table is held, and what to do."""

    code: str
    message: str
    advice: str
    needs_supervisor: bool
    position: int | None  # of the card at fault


class Reminder(TypedDict):
    """Something for the dealer to check, which does not stop play."""

    code: str
    message: str


class DeckView(TypedDict):
    """The part of a view that is about the deck."""

    hold: HoldView | None
    cards_read: int
    cards_due: int | None  # None where no shoe counts them
    unverified: bool
    by_hand: bool
    by_shoe: bool
    positions: list[str]
    out_of_turn: int
    stub_read: int | None
    reminders: list[Reminder]


class SeatView(TypedDict):
    """One seat in a view."""

    seat: int
    net: Money | None  # None until it is certain
    staked: Money
    paid_net: NotRequired[Money | None]  # what the dealer has ticked off, in a game that pays seat by seat
    # In a game with stacks:
    stack: NotRequired[Money]
    returned: NotRequired[Money]  # bets that went back before the end


class View(DeckView):
    """What the screens may see of a round in play. It is the same for every role."""

    phase: str  # for people and metrics: code asks the game instead
    staked: Money
    seats: list[SeatView]
    to_pay: dict[str, Money]  # by settled seat, what the felt says to pay. Stakes and lost bets are not taken off
    undo: str | None  # the step that would be taken back, as a sentence


class SeatRecord(TypedDict):
    """One seat in a record."""

    seat: int
    staked: Money
    net: Money  # what was due
    paid_net: Money  # what the player ended with
    outcome: str  # `void` where the stakes went back; the others are the game's own words
    stack: NotRequired[Money]  # after the round


class Share(TypedDict):
    """One seat's part of a pot."""

    seat: int
    amount: Money


class Pot(TypedDict):
    """A pot in a record, and what became of it."""

    amount: Money
    seats: list[int]  # that could win it
    fate: str
    won: list[Share]
    returned: list[Share]
    rake: Money


class Account(TypedDict):
    """One seat in a correction. The first three are nets."""

    seat: int
    was: Money
    due: Money
    paid: Money
    repaid: Money
    recovered: Money
    written_off: Money


class Correction(TypedDict):
    """One correction, as the record keeps it."""

    reason: str
    void: NotRequired[bool]
    seats: list[Account]


class Record(TypedDict):
    """A round's result in full. It is stored for good, so its shape never changes."""

    status: Literal["finished", "void"]
    reason: str | None  # for a void or a round from paper
    staked: Money
    house_net: Money  # the house's win where it banks the game, and otherwise its rake
    seats: list[SeatRecord]
    corrections: list[Correction]
    cash: NotRequired[bool]  # False for play chips
    deck: NotRequired[list[Card] | None]  # from the top, as far as it was read
    pots: NotRequired[list[Pot]]
    carried_in: NotRequired[Money]  # a pot that the round before left
    carried_out: NotRequired[Money]
    held: NotRequired[bool]
    played_at_ms: NotRequired[int]  # only in a round from paper
    withdrawn: NotRequired[bool]  # a round from paper whose entry was taken back. Its status is `void`


def is_for_money(record: Record) -> bool:
    return record.get("cash", True)


def is_withdrawn(record: Record) -> bool:
    """Whether a round was entered from paper by mistake. It was never played, so it is nobody's void or error."""
    return record.get("withdrawn", False)


Shape = TypeVar("Shape", bound=Mapping[str, object])


def with_own(common: Shape, own: Fields) -> Shape:
    """Joins the common fields, which the type checker holds a game to, with the game's own."""
    return cast(Shape, {**common, **own})

"""A table's own events: what happens at it, whatever its game. They are on the table's chain."""

from typing import Literal

from msgspec import field

from service.games.game import Event, Json
from service.games.money import Money
from service.games.stacks import StackMoveKind

TableStatus = Literal["open", "idle", "closed", "practice"]


class StatusSet(Event, frozen=True):
    """The table was opened, closed, left idle or given over to practice."""

    type = "status_set"
    status: TableStatus


class DealerChanged(Event, frozen=True):
    """A dealer took the table over."""

    type = "dealer_changed"
    dealer: str  # a login


class SupervisorCalled(Event, frozen=True):
    """Somebody called a supervisor. A second call before the answer repeats the first one's fields."""

    type = "supervisor_called"
    by: str
    at_ms: int


class CallAnswered(Event, frozen=True):
    """A supervisor answered the call."""

    type = "call_answered"


class LimitsSet(Event, frozen=True):
    """A supervisor chose other limits than the configured ones."""

    type = "limits_set"
    set: Json  # by wager, the least and the most that may be staked
    instead_of: Json  # the configured limits. The choice lapses when they change


class PlayerSeated(Event, frozen=True):
    """A seat's player was named."""

    type = "player_seated"
    seat: int
    player: str  # a pseudonym, or empty to clear the seat
    hands_stay: bool = False  # whether the hands in play stay with the people to whom they were dealt


class WatchSet(Event, frozen=True):
    """A seat was put on watch, or taken off it."""

    type = "watch_set"
    seat: int
    watched: bool


class StackMoved(Event, frozen=True):
    """A stack changed between hands: by a buy-in, a top-up, a cash-out, a carried pot or a correction."""

    type = "stack_moved"
    kind: StackMoveKind
    seat: int
    amount: Money  # an undo has the opposite of the move that it undoes
    player: str
    mode: str
    cash: bool  # False for play chips


class PayoutWithheld(Event, frozen=True):
    """A payout of this round first had to wait for approval."""

    type = "payout_withheld"
    above: Money | None  # the threshold at that time, which no later setting can raise for this round


class PayoutApproved(Event, frozen=True):
    """A supervisor approved the payouts that were waiting."""

    type = "payout_approved"
    nets: dict[str, Money]  # by seat


class RulingNoted(Event, frozen=True):
    """A supervisor gave a command that may change a result of the round in play."""

    type = "ruling_noted"
    people: list[str]  # all who could be using the supervisor's login
    before: dict[str, Money]  # by seat, its net before the ruling


class RulingCounted(Event, frozen=True):
    """What the round's rulings have moved was counted against their makers' allowance for the day."""

    type = "ruling_counted"
    people: list[str]
    sum: Money
    mode: str
    for_money: bool


class DeviceChanged(Event, frozen=True):
    """A device came online or went offline."""

    type = "device_changed"
    driver: str
    online: bool
    device: int  # its place among the table's devices, from 0


class WritesResumed(Event, frozen=True):
    """The table can write to the ledger again, after a write failed."""

    type = "writes_resumed"


class RestoreNoted(Event, frozen=True):
    """A restore lost some of the table's record. This says what must be asked before any chips move for it."""

    type = "restore_noted"
    round: bool = False  # whether the round in play may have been paid
    stacks: bool = False  # whether the stacks may have changed, or been cashed out
    last_stacks: dict[int, Money] | None = None  # by seat, as the replaced ledger had them
    cashed_out: dict[int, Money] = field(default_factory=dict)  # by seat, what that ledger says was taken away
    adjustments: list[str] = field(default_factory=list)  # the open ones whose chips may have moved
    earlier_rounds: bool = False  # whether those may have been corrected, and the chips moved
    paid_ms: int | None = None  # when the round in play was paid, if it was: as that ledger tells, or at the earliest


class RestoreChecked(Event, frozen=True):
    """A supervisor answered one of the questions that a restore left."""

    type = "restore_checked"
    answer: Literal["not_paid", "paid", "lost", "stacks_counted", "not_moved"]
    seats: list[int] = field(default_factory=list)  # those that were paid, or that had cashed out
    adjustment: str = ""  # whose chips were not moved


class RoundTriedAgain(Event, frozen=True):
    """A supervisor brought a table that was out of service back, in the same round."""

    type = "round_tried_again"


class RoundSetAside(Event, frozen=True):
    """All that came before in this round counts nowhere, but for its changes to stacks and to the arrangements.

    The next entry opens the round afresh.
    """

    type = "round_set_aside"
    reason: str

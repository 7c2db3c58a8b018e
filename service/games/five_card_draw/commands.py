"""What the dealer can say. A move names its seat, so that a double tap is never played by the next seat."""

from typing import Annotated

from pydantic import Field, Strict
from pydantic.json_schema import SkipJsonSchema

from service.games.accounts import Net, Paid
from service.games.cards import TypedCard
from service.games.five_card_draw.rules import HAND, SEATS, Stake
from service.games.game import Command, Json, Reason
from service.games.money import Amount

SeatNumber = Annotated[int, Strict(), Field(ge=1, le=SEATS)]
Hand = Annotated[tuple[TypedCard, ...], Field(min_length=HAND, max_length=HAND)]


class AtSeat(Command):
    seat: SeatNumber


class SitDown(AtSeat):
    amount: Stake | None = None  # the buy-in, in cash play


class TopUp(AtSeat):
    amount: Stake


class MarkLeaving(AtSeat):
    leaving: Annotated[bool, Strict()] = True


class SetStack(AtSeat):
    supervisors_only = True
    stack: Amount
    reason: Reason


class Bet(AtSeat):
    to: Stake | None = None  # the seat's whole bet in this betting round; the least allowed if left out


class Fold(AtSeat):
    out_of_turn: bool = False


class Draw(AtSeat):
    cards: Annotated[int, Strict(), Field(ge=0, le=HAND)]  # how many are thrown away
    ace: TypedCard | None = None


class ShortHand(AtSeat):
    holds: Annotated[int, Strict(), Field(ge=1, lt=HAND)] = HAND - 1


class Foul(AtSeat):
    supervisors_only = True
    reason: Reason


class ShowHand(AtSeat):
    cards: Hand | None = None


class WithReason(Command):
    reason: Reason | None = None


class Void(Command):
    supervisors_only = True
    reason: Reason


class SeatDue(Paid):
    seat: SeatNumber
    net: Net | None = None
    cards: Hand | None = None  # as they were really shown


class CorrectHand(Command):
    supervisors_only = True
    reason: Reason
    seats: Annotated[tuple[SeatDue, ...], Field(min_length=1, max_length=SEATS)]
    rake: Amount | None = None  # as it was, if left out
    pots: SkipJsonSchema[list[Json] | None] = None  # worked out, whatever is sent

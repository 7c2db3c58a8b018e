"""The commands and their fields. Names and fields are public, so they never change."""

from typing import Annotated, ClassVar, Literal, Self, TypeVar

from pydantic import AfterValidator, Field, Strict, StrictBool, model_validator

from service.games.accounts import Paid
from service.games.cards import DECK, Card, TypedCard
from service.games.game import Command, Model, Reason
from service.games.money import Amount
from service.games.three_card_draw.rules import SEATS
from service.games.three_card_draw.settlement import Decision


def _distinct(cards: tuple[Card, ...]) -> tuple[Card, ...]:
    if len(set(cards)) < len(cards):
        raise ValueError("a card is named twice")
    return cards


Seat = Annotated[int, Strict(), Field(ge=1, le=SEATS)]
Position = Annotated[int, Strict(), Field(ge=1, le=len(DECK))]
Cards = Annotated[tuple[TypedCard, ...], AfterValidator(_distinct)]
Three = Annotated[Cards, Field(min_length=3, max_length=3)]
Four = Annotated[Cards, Field(min_length=4, max_length=4)]
RepairKind = Literal["read_twice", "missed", "burned"]
Ruling = Literal["fold", "dead"]
Problem = Literal["exposed_card", "foreign_card", "jam", "misdeal"]


class Supervised(Command):
    supervisors_only: ClassVar[bool] = True
    reason: Reason


class PlaceWager(Command):
    seat: Seat
    ante: Amount
    first3: Amount = 0


class RepeatWagers(Command):
    pass


class CloseBets(Command):
    pass


class Decide(Command):
    seat: Seat
    decision: Decision


class Undo(Command):
    pass


class Reveal(Command):
    pass


class Discard(Command):
    seat: Seat
    card: TypedCard


class Show(Command):
    seat: Seat | Literal["dealer"]
    cards: Cards
    drawn: TypedCard | None = None

    @model_validator(mode="after")
    def _a_whole_hand(self) -> Self:
        if self.seat == "dealer" and (len(self.cards) != 4 or self.drawn):
            raise ValueError("the dealer shows four cards, and draws none")
        if self.seat != "dealer" and len(self.cards) != 3:
            raise ValueError("a seat shows its final three cards")
        if self.drawn and self.drawn not in self.cards:
            raise ValueError("the drawn card must be one of the cards shown")
        return self


class MarkPaid(Command):
    seat: Seat
    paid: StrictBool = True


class Finish(Command):
    pass


class CardsDontMatch(Command):
    seat: Seat | Literal["dealer"] | None = None


class StopPlay(Command):
    problem: Problem


class Resume(Command):
    by_hand: StrictBool = False


class GoByHand(Command):
    pass


class Repair(Command):
    kind: RepairKind
    position: Position | None = None


class TakeCards(Command):
    last: Position | None = None


class DropCards(Command):
    pass


class StartStubCount(Command):
    pass


class CountStub(Command):
    cards: Annotated[int, Strict(), Field(ge=0, le=2 * len(DECK))] | None = None


class Void(Supervised):
    pass


class ChangeWager(Supervised, PlaceWager):
    pass


class ChangeDecision(Supervised, Decide):
    pass


class RuleHand(Supervised):
    seat: Seat
    ruling: Ruling
    drew: StrictBool | None = None


class WrittenHand(Model):
    """A hand as a person writes it down. Whatever does not change the pay may be left out."""

    seat: Seat
    cards: Three | None = None
    discard: TypedCard | None = None
    drawn: TypedCard | None = None
    final: Three | None = None


HandT = TypeVar("HandT", bound=WrittenHand)


def _one_per_seat(hands: tuple[HandT, ...]) -> tuple[HandT, ...]:
    if len({hand.seat for hand in hands}) < len(hands):
        raise ValueError("a seat is named twice")
    return hands


class PaperHand(WrittenHand):
    ante: Annotated[Amount, Field(gt=0)]
    first3: Amount = 0
    decision: Decision


class EnterPaperRound(Supervised):
    played_at_ms: Annotated[int, Strict(), Field(gt=0, lt=2**53)]
    dealer_cards: Four | None = None
    seats: Annotated[tuple[PaperHand, ...], Field(min_length=1), AfterValidator(_one_per_seat)]


class CorrectedHand(WrittenHand, Paid):
    ante: Amount | None = None  # 0 takes the seat out of the round
    first3: Amount | None = None
    decision: Decision | None = None


class Correct(Supervised):
    void: StrictBool = False
    dealer_cards: Four | None = None
    seats: Annotated[tuple[CorrectedHand, ...], AfterValidator(_one_per_seat)] = ()

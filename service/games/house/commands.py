"""The commands and their fields. Names and fields are public, so they never change.

These classes have what all house games share. `for_game` adds a game's own wagers, decisions and dealer's cards.
"""

from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import AfterValidator, Field, Strict, StrictBool, create_model, model_validator

from service.games.accounts import Paid
from service.games.cards import Card, TypedCard
from service.games.game import Command, Json, Model, Reason
from service.games.house.definition import SEATS, Definition
from service.games.house.events import Ruling
from service.games.house.state import HAND
from service.games.money import Amount


def _distinct(cards: tuple[Card, ...]) -> tuple[Card, ...]:
    if len(set(cards)) < len(cards):
        raise ValueError("a card is named twice")
    return cards


Seat = Annotated[int, Strict(), Field(ge=1, le=SEATS)]
Cards = Annotated[tuple[TypedCard, ...], AfterValidator(_distinct)]
Three = Annotated[Cards, Field(min_length=HAND, max_length=HAND)]


class SupervisorsRuling(Command):
    supervisors_only: ClassVar[bool] = True
    reason: Reason


class GameFields(Model):
    game: ClassVar[Definition]


class WagerFields(GameFields):
    @model_validator(mode="after")
    def _equal_to_the_ante(self) -> Self:
        amounts = dict(self)
        for wager in self.game.placed:
            if not wager.chosen and amounts["ante"] != 0 and amounts[wager.name] not in (None, amounts["ante"]):
                raise ValueError(f"the {wager.called} must equal the Ante")
        return self


class PlaceWager(Command, WagerFields):
    seat: Seat
    ante: Amount


class Decide(Command):
    seat: Seat
    decision: str


class Discard(Command):
    seat: Seat
    card: TypedCard


class ShowCards(Command, GameFields):
    seat: Seat | Literal["dealer"]
    cards: Cards
    drawn: TypedCard | None = None

    @model_validator(mode="after")
    def _a_whole_hand(self) -> Self:
        dealers = self.game.dealer.cards
        if self.seat == "dealer" and (len(self.cards) != dealers or self.drawn):
            raise ValueError(f"the dealer shows {'three' if dealers == HAND else 'four'} cards, and draws none")
        if self.seat != "dealer" and len(self.cards) != HAND:
            raise ValueError("a seat shows its final three cards")
        if self.drawn and self.drawn not in self.cards:
            raise ValueError("the drawn card must be one of the cards shown")
        return self


class MarkPaid(Command):
    seat: Seat
    paid: StrictBool = True


class ChangeWager(SupervisorsRuling, PlaceWager):
    pass


class ChangeDecision(SupervisorsRuling, Decide):
    pass


class RuleHand(SupervisorsRuling):
    seat: Seat
    ruling: Ruling
    drew: StrictBool | None = None


class WrittenHand(WagerFields):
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
    decision: str


class EnterPaperRound(SupervisorsRuling):
    played_at_ms: Annotated[int, Strict(), Field(gt=0, lt=2**53)]
    dealer_cards: Cards | None = None
    seats: tuple[PaperHand, ...]


class CorrectedHand(WrittenHand, Paid):
    ante: Amount | None = None  # 0 takes the seat out of the round
    decision: str | None = None


class Correct(SupervisorsRuling):
    void: StrictBool = False
    dealer_cards: Cards | None = None
    seats: tuple[CorrectedHand, ...] = ()


ModelT = TypeVar("ModelT", bound=Model)


def for_game(game: Definition, name: str, shared: type[ModelT]) -> type[ModelT]:
    """Gives a command's class for one game. `dispatch` tells commands apart by class, so each has its own name."""
    fields = shared.model_fields
    own = Json()
    # Built from the file, so beyond the type checker.
    literal: Any = Literal
    listed: Any = tuple
    optional = shared is CorrectedHand
    if issubclass(shared, WagerFields):
        own = {w.name: (Amount, 0) if w.chosen and not optional else (Amount | None, None) for w in game.placed[1:]}
    if "decision" in fields:
        decision = literal[game.decision_names]
        own["decision"] = (decision | None, None) if optional else (decision, ...)
    if "dealer_cards" in fields:
        size = game.dealer.cards
        own["dealer_cards"] = (Annotated[Cards, Field(min_length=size, max_length=size)] | None, None)
        hand: type[WrittenHand] = CorrectedHand if shared is Correct else PaperHand
        seats: Any = Annotated[listed[for_game(game, hand.__name__, hand), ...], AfterValidator(_one_per_seat)]
        own["seats"] = (seats, ()) if shared is Correct else (seats, Field(min_length=1))
    model = create_model(name, __base__=shared, **own)
    if issubclass(model, GameFields):
        model.game = game
    return model

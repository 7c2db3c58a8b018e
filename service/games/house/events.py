"""The events of a house game. It also stores the deck's events, SpotChanged and PaperRoundEntered."""

from typing import Literal, NamedTuple

import msgspec

from service.games.cards import Card
from service.games.custody.state import Cards
from service.games.game import EVENT_CLASSES, Event, Json
from service.games.money import Money
from service.games.observations import Place

Ruling = Literal["fold", "dead"]


class WagerSet(Event, frozen=True):
    """The dealer enters a seat's wagers while bets are open."""

    type = "wager_set"
    version = 2
    seat: int
    stakes: dict[str, Money]  # by the wager's name; an Ante of 0 clears the seat


class WagersRepeated(Event, frozen=True):
    """The last round's wagers are put down again."""

    type = "wagers_repeated"
    wagers: list[list[int]]  # all that are now down: each row is a seat, then its Stakes


class BetsClosed(Event, frozen=True):
    """Bets close, and the deal begins."""

    type = "bets_closed"
    shoe_offline: bool = False  # so the shoe will not count this deal
    first_card_due_ms: int | None = None  # when a shoe that has read nothing is called silent
    order: Cards = ()  # the shuffler's, which now belongs to this round and is no longer sealed
    order_doubted: bool = False  # the order is in doubt, and no shoe will check it


class DecisionMade(Event, frozen=True):
    """The dealer enters a seat's decision."""

    type = "decision_made"
    seat: int
    decision: str


class SpotRow(NamedTuple):
    """A betting spot, followed by the fields of its OnSpot."""

    seat: int
    spot: str
    tops: tuple[Money | None, ...]
    under: tuple[Money | None, ...]
    picture: str


class SpotsRead(Event, frozen=True):
    """The camera has new readings of some betting spots."""

    type = "spots_seen"
    spots: list[SpotRow]


class DecisionSeen(Event, frozen=True):
    """The chips on a seat's spots show its decision."""

    type = "decision_seen"
    seat: int
    decision: str | None  # None if they no longer show one


class StepUndone(Event, frozen=True):
    """The dealer takes back the last step."""

    type = "step_undone"
    version = 2
    step_type: str = msgspec.field(name="type")  # the type of the event that is taken back
    step_fields: Json = msgspec.field(name="data")

    @classmethod
    def of(cls, step: Event) -> "StepUndone":
        return cls(step.type, msgspec.json.decode(msgspec.json.encode(step)))

    @property
    def step(self) -> Event:
        """The event that is taken back."""
        return msgspec.convert(self.step_fields, EVENT_CLASSES[self.step_type])


class CardsRevealed(Event, frozen=True):
    """The hands are turned over, and the decisions are locked."""

    type = "cards_revealed"
    ask_discard: tuple[int, ...] = ()  # the seats whose discard is asked for even if it cannot change the pay


class CardsShown(Event, frozen=True):
    """The dealer enters a hand as it lies face up."""

    type = "cards_shown"
    seat: Place
    cards: Cards
    drawn: Card | None = None  # which of them was drawn, if that is known
    discard: Card | None = None  # one entered before, which still fits
    changed: bool = False  # this replaces a different answer


class DiscardEntered(Event, frozen=True):
    """The dealer enters the card that a seat threw away."""

    type = "discard_entered"
    seat: int
    card: Card
    changed: bool = False  # this replaces a different answer


class CardsSeen(Event, frozen=True):
    """The camera sees all or part of a hand."""

    type = "cards_seen"
    seat: Place
    cards: Cards
    ask_again: bool = False  # it differs from what the dealer entered, which no longer stands


class CameraOverruled(Event, frozen=True):
    """The camera's reading of a hand no longer counts."""

    type = "camera_overruled"
    seat: Place
    cards: Cards  # what it saw


class SeatPaid(Event, frozen=True):
    """The dealer ticks a seat off as settled."""

    type = "seat_paid"
    seat: int
    amount: Money  # the player's gain or loss, less anything that was ticked off before


class PaidMarkRemoved(Event, frozen=True):
    """The dealer takes a seat's last tick away."""

    type = "paid_mark_removed"
    seat: int
    amount: Money  # what had been ticked off
    earlier_stand: bool = False  # whether the seat keeps ticks from before its pay changed


class WagerChanged(Event, frozen=True):
    """A supervisor changes a seat's wagers after bets closed."""

    type = "wager_changed"
    version = 2
    seat: int
    stakes: dict[str, Money]  # by the wager's name; an Ante of 0 takes the seat out of the round
    reason: str


class DecisionChanged(Event, frozen=True):
    """A supervisor changes a seat's decision."""

    type = "decision_changed"
    seat: int
    decision: str
    reason: str


class HandRuled(Event, frozen=True):
    """A supervisor folds a hand, or declares it dead so that its wagers go back."""

    type = "hand_ruled"
    reason: str
    seat: int
    ruling: Ruling
    drew: bool  # the hand took a draw card, which stays with it


class RoundFinished(Event, frozen=True):
    """The dealer says that the cards match the felt, and that all is paid."""

    type = "round_finished"


class RoundVoided(Event, frozen=True):
    """A supervisor voids the round, and every wager goes back."""

    type = "round_voided"
    reason: str

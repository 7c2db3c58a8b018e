"""The events of five-card draw. It also stores the deck's events and StackSet. Each carries its time, for the clock."""

from typing import Literal

from msgspec import Struct

from service.games.cards import Card
from service.games.common_events import SeatEvent, TimedEvent
from service.games.custody.state import Cards
from service.games.money import Money

BettingAction = Literal["check", "call", "bet", "raise"]
ShownBy = Literal["typed", "read", "camera"]


class SatDown(SeatEvent, frozen=True):
    """A player takes a seat."""

    type = "sat_down"
    amount: Money  # the buy-in, or the starting stack of play chips


class ToppedUp(SeatEvent, frozen=True):
    """A player buys more chips."""

    type = "topped_up"
    amount: Money


class SatOut(SeatEvent, frozen=True):
    """A player keeps the seat, but is not dealt in."""

    type = "sat_out"


class SatIn(SeatEvent, frozen=True):
    """A player who sat out is dealt in again."""

    type = "sat_in"


class LeftTable(SeatEvent, frozen=True):
    """A player leaves with their stack."""

    type = "left"
    amount: Money  # the change to the stack, so never above 0


class MarkedLeaving(SeatEvent, frozen=True):
    """A player will leave after this hand."""

    type = "marked_leaving"


class MarkedStaying(SeatEvent, frozen=True):
    """A player who was to leave will stay."""

    type = "marked_staying"


class ClaimGivenUp(SeatEvent, frozen=True):
    """A player who sits out or leaves can no longer win a pot that was carried over."""

    type = "claim_given_up"


class CarriedPotTaken(SeatEvent, frozen=True):
    """The last player with a claim to a carried pot takes it."""

    type = "carried_pot_taken"
    amount: Money


class SeatCashedOut(Struct, frozen=True):
    """What one seat leaves with as the table closes."""

    seat: int
    stack: Money
    share: Money  # of a pot that was carried over


class AllCashedOut(TimedEvent, frozen=True):
    """The table closes, and every player leaves."""

    type = "all_cashed_out"
    seats: list[SeatCashedOut]


class ButtonMoved(SeatEvent, frozen=True):
    """The dealer gives a seat the button for the next hand."""

    type = "button_moved"


class GameBegun(TimedEvent, frozen=True):
    """A new game for play chips begins."""

    type = "game_begun"
    stack: Money  # what each player starts with


class HandDealt(TimedEvent, frozen=True):
    """The antes are taken, and the deal begins."""

    type = "dealt"
    seats: list[int]
    button: int | None
    again: bool  # it follows a misdeal, so the antes are in already
    counted: bool  # a shoe will read this deal
    cards: Cards  # pulled out of turn, and taken as the start of this deal
    order: Cards  # the shuffler's, which now belongs to this hand and is no longer sealed


class Misdealt(TimedEvent, frozen=True):
    """The cards are gathered up, to be dealt again."""

    type = "misdealt"
    reason: str | None


class SeatActed(SeatEvent, frozen=True):
    """A seat checks, calls, bets or raises."""

    type = "acted"
    action: BettingAction
    to: Money  # the seat's whole bet in this betting round
    all_in: bool
    timed_out: bool = False


class SeatFolded(SeatEvent, frozen=True):
    """A seat folds."""

    type = "folded"
    in_turn: bool
    timed_out: bool = False


class SeatDrew(SeatEvent, frozen=True):
    """A seat draws, or stands pat."""

    type = "drew"
    cards: int  # how many it threw away
    ace: Card | None  # the one that it showed in order to draw four
    timed_out: bool = False


class FoundShort(SeatEvent, frozen=True):
    """A hand has too few cards, and will be made up in the draw."""

    type = "found_short"
    missing: int


class FifthCardGiven(SeatEvent, frozen=True):
    """The button had four cards, and gets its fifth."""

    type = "fifth_card_given"
    in_order: bool  # it is the deal's own last card, so the readings still hold


class HandFouled(SeatEvent, frozen=True):
    """A supervisor rules a hand dead."""

    type = "fouled"
    reason: str


class OpenersFalse(SeatEvent, frozen=True):
    """The seat that opened the pot turns out not to have had jacks or better."""

    type = "openers_false"


class DeclaredOpen(SeatEvent, frozen=True):
    """After false openers, another seat declares the pot open."""

    type = "declared_open"


class LeftUnopened(TimedEvent, frozen=True):
    """After false openers, nobody declares the pot open."""

    type = "left_unopened"


class OpenersShown(TimedEvent, frozen=True):
    """The opener proves to have had jacks or better."""

    type = "openers_shown"


class HandTurnedUp(SeatEvent, frozen=True):
    """A seat turns its hand up, and its five cards have yet to be entered."""

    type = "turned_up"


class HandShown(SeatEvent, frozen=True):
    """All five cards of a face-up hand are known."""

    type = "shown"
    cards: Cards
    by: ShownBy


class HandMucked(SeatEvent, frozen=True):
    """A seat gives up at the showdown without showing."""

    type = "mucked"


class HandSeen(SeatEvent, frozen=True):
    """The camera sees five cards at a seat."""

    type = "hand_seen"
    cards: Cards


class ClockPaused(TimedEvent, frozen=True):
    """The dealer stops the clock on a move."""

    type = "clock_paused"


class ClockStarted(TimedEvent, frozen=True):
    """The dealer starts the clock again."""

    type = "clock_started"


class ClockReset(TimedEvent, frozen=True):
    """The time for a move starts afresh, after an outage or a change of the server's clock."""

    type = "clock_reset"


class TimeRanOut(SeatEvent, frozen=True):
    """A seat's time is up, and the dealer may now make its move for it."""

    type = "time_ran_out"


class TapUndone(TimedEvent, frozen=True):
    """The dealer takes back the last step."""

    type = "undone"
    step: int  # its place in the hand's history, from 1
    text: str  # its sentence
    reason: str | None


class HandFinished(TimedEvent, frozen=True):
    """The dealer says that the pots are paid."""

    type = "finished"


class HandVoided(TimedEvent, frozen=True):
    """A supervisor voids the hand, and every stack goes back to what it was."""

    type = "voided"
    reason: str

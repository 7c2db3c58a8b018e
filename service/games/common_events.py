"""The events of games that code outside `games/` reads, and the base of those that carry their time."""

from service.games.cards import Card
from service.games.game import Event, Json
from service.games.money import Money


class TimedEvent(Event, frozen=True, kw_only=True):
    """An event that can carry its own time, for a game with a clock on each move. Other games leave it out."""

    at_ms: int | None = None


class SeatEvent(TimedEvent, frozen=True):
    """A timed event about one seat."""

    seat: int


class StackSet(SeatEvent, frozen=True):
    """A seat's stack is corrected, in a game with stacks."""

    type = "stack_set"
    amount: Money  # what is added, or taken off if it is negative
    reason: str


class SpotChanged(Event, frozen=True):
    """The camera saw a wager change after bets closed."""

    type = "spot_changed"
    seat: int
    spot: str  # the game's name for the betting spot
    label: str  # what people call it
    before: str  # the name of the camera's picture from before the change
    after: str


class PaperRoundEntered(Event, frozen=True):
    """A supervisor enters a whole round that was played on paper."""

    type = "paper_round_entered"
    reason: str
    played_at_ms: int
    dealer_cards: list[Card] | None
    seats: list[Json]  # each hand as the command gave it, with a key for each of the game's wagers

"""What is known during one hand.

`HandPlay` is what the dealer tapped, and `Custody` is what devices read. They are apart because an undo takes back a
tap but cannot put a card back in the shoe, and because all of `HandPlay` is public while the deck's cards are secret.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from service.games.cards import Card
from service.games.custody.state import Custody
from service.games.five_card_draw.rules import SEATS, FiveCardRules
from service.games.game import Json
from service.games.money import Money

Stage = Literal["waiting", "misdeal", "first_bets", "openers", "drawing", "second_bets", "showdown", "paying"]
BETTING: tuple[Stage, ...] = ("first_bets", "second_bets")
TURNS: tuple[Stage, ...] = (*BETTING, "drawing")
ENDED: tuple[Stage, ...] = ("showdown", "paying")
CARDS_OUT: tuple[Stage, ...] = (*TURNS, "openers", *ENDED)

Out = Literal["folded", "mucked", "fouled", "false_openers"]


class PokerSeat(NamedTuple):
    """One seat's chips, and all that it has done in this hand."""

    number: int
    stack: Money
    sitting_out: bool = False
    claim: bool = False  # may play for a pot that was carried over
    carried: Money = 0  # this seat's antes in that pot
    dealt_in: bool = False
    ante: Money = 0
    first_bets: Money = 0
    second_bets: Money = 0
    forfeit: Money = 0  # a false opener's opening bet
    handed_back: Money = 0  # bets that have just been returned to the stack
    returned: Money = 0  # all that were, in this hand
    acted_at: Money | None = None  # the bet to match when this seat last acted in this betting round
    last_action: str | None = None
    passed: bool = False
    checked_after_draw: bool = False
    out: Out | None = None
    out_at: int = 0  # the step at which the hand was given up
    missing: int = 0  # cards short of five before the draw
    discarded: int | None = None
    ace: Card | None = None
    turned_up: bool = False
    shown: tuple[Card, ...] = ()  # all five, once they are known
    shown_by: str = ""

    @property
    def live(self) -> bool:
        return self.dealt_in and self.out is None

    @property
    def in_pot(self) -> Money:
        return self.carried + self.ante + self.first_bets + self.second_bets

    @property
    def staked(self) -> Money:
        return self.ante + self.first_bets + self.second_bets + self.forfeit

    @property
    def drew(self) -> int:
        return 0 if self.discarded is None else self.discarded + self.missing


class HandPlay(NamedTuple):
    """The hand as the dealer's taps have made it. All of this is public."""

    seats: Mapping[int, PokerSeat]
    button: int | None = None  # between hands: the button goes to the first player at or after this seat
    dead_money: Money = 0  # in the main pot, and matched by nobody
    under_way: bool = False  # a game for play chips has begun
    chip_moves: tuple[Json, ...] = ()  # chips brought to the table or taken from it before this hand
    stage: Stage = "waiting"
    turn: int | None = None
    bet: Money = 0  # to be matched in this betting round
    full_raise: Money = 0
    raises: int = 0
    had_action: bool = False
    draw_begun: bool = False
    action_after_draw: bool = False
    opener: int | None = None
    opening_bet: Money = 0
    openers_shown: bool = False
    interrupted: Stage = "first_bets"  # where play goes on once a pot is declared open
    unopened: bool = False
    history: tuple[Json, ...] = ()

    def with_seat(self, number: int, /, **changes: Any) -> "HandPlay":
        return self.with_seats([self.seats[number]._replace(**changes)])

    def with_seats(self, changed: Iterable[PokerSeat]) -> "HandPlay":
        seats = {**self.seats, **{seat.number: seat for seat in changed}}
        return self._replace(seats=dict(sorted(seats.items())))

    def with_chip_move(self, kind: str, seat: int, amount: Money) -> "HandPlay":
        return self._replace(chip_moves=(*self.chip_moves, {"kind": kind, "seat": seat, "amount": amount}))

    def round_from(self, first: int) -> list[PokerSeat]:
        """Gives every seat, clockwise from this one."""
        return sorted(self.seats.values(), key=lambda seat: (seat.number - first) % SEATS)

    @property
    def dealt(self) -> list[PokerSeat]:
        """The seats in this hand, from the button's left."""
        return [seat for seat in self.round_from((self.button or 0) + 1) if seat.dealt_in]

    @property
    def live(self) -> list[PokerSeat]:
        return [seat for seat in self.dealt if seat.live]

    @property
    def pot(self) -> Money:
        return self.dead_money + sum(seat.in_pot + seat.forfeit for seat in self.seats.values())


class MoveClock(NamedTuple):
    """The time that is left for the move."""

    deadline_ms: int | None = None
    paused: bool = False
    left_ms: int = 0  # while paused
    expired: bool = False


class FiveCardState(NamedTuple):
    """The state of one hand of five-card draw."""

    rules: FiveCardRules
    rules_version: int
    custody: Custody
    play: HandPlay
    rules_once_empty: FiveCardRules | None = None  # a change between cash and play chips waits for the players to leave
    earlier: tuple[HandPlay, ...] = ()  # the play before each tap that can be undone
    before_deal: HandPlay | None = None  # what a void goes back to
    seen: tuple[tuple[int, tuple[Card, ...]], ...] = ()  # the camera's latest reading of each seat
    revealed: bool = False
    steps_at_news: int = 0  # the history's length when the players last learnt more: at a draw, or the hand's end
    leaving: frozenset[int] = frozenset()  # seats that will go after this hand
    clock: MoveClock = MoveClock()
    status: Literal["finished", "void"] | None = None
    void_reason: str | None = None

"""Where the chips are, and what the people know of them. Every amount at a seat is the player's gain."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date


@dataclass(eq=False)
class Pile:
    """A pocket, a pot, a drop box or the cage. A pocket starts at nothing, and may go below it."""

    chips: int = 0

    def give(self, other, amount):
        """Moves chips to another pile, or from it if the amount is negative."""
        self.chips -= amount
        other.chips += amount


@dataclass(eq=False)
class Tray(Pile):
    """The chips that a table pays from for one shift."""

    drop_box: Pile = field(default_factory=Pile)
    session: int | None = None  # its number on the Chips page, once its opener is entered
    day: date | None = None  # the gaming day of its opener
    from_cage: int = 0  # the opener and the fills, less the credits
    is_closed: bool = False
    is_dropped: bool = False
    miscounted: int = 0  # what the closer says, less what was there
    slip_left_out: int = 0  # a fill that came, and has not been entered

    @property
    def counted_win(self):
        """The win that the counts on record come to."""
        return self.chips + self.drop_box.chips + self.miscounted - self.from_cage + self.slip_left_out


@dataclass(eq=False)
class Stack(Pile):
    """A player's chips on the table, in a game between players."""

    error: int = 0  # what the tablet says, less what is there

    @property
    def on_tablet(self):
        return self.chips + self.error


@dataclass(eq=False)
class RealHand:
    """The money of one seat in one round."""

    player: str  # empty if nobody named them
    due: int = 0  # as a screen last gave it
    paid: int = 0  # the chips that really moved
    told: int = 0  # those that the service has been told of
    written_off: int = 0
    stack: Stack | None = field(default=None, repr=False)  # that played it, in a game between players
    took_pot: Counter = field(default_factory=Counter)  # of a pot that this round left, by the day it was paid out
    ticks: list[int] = field(default_factory=list)  # the chips that each tap moved, while the round is in play

    @property
    def unfound(self):
        """What the player has had and the service does not know of."""
        return self.paid - self.told

    @property
    def owed(self):
        return self.due - self.told - self.written_off


@dataclass(eq=False)
class RealRound:
    """A round, or a spell of play of which only the house's win was written down. That has one hand, at no seat."""

    tray: Tray  # from which it was paid
    hands: dict[int | None, RealHand] = field(default_factory=dict)  # by seat
    number: int | None = None  # once it is over and on record
    day: date | None = None
    rake: int = 0  # as due
    is_withdrawn: bool = False


@dataclass(eq=False)
class RealTable:
    """A table as somebody who stood beside it all night would know it."""

    id: str
    is_banked: bool
    loose: Tray = field(default_factory=Tray)  # pays while no counted tray is on the table
    trays: list[Tray] = field(default_factory=list)  # the counted ones, oldest first
    rounds: list[RealRound] = field(default_factory=list)  # those that are over, entered or not
    in_play: RealRound | None = None
    dealer: str = "dealer"
    seated: dict[int, str] = field(default_factory=dict)
    stacks: dict[int, Stack] = field(default_factory=dict)
    pot: Pile = field(default_factory=Pile)
    papers: list = field(default_factory=list)  # from outages
    pending: dict = field(default_factory=dict)  # what to do once each adjustment is approved, by its id

    @property
    def tray(self):
        """The tray that is on the table now."""
        return next((tray for tray in self.trays if not tray.is_closed), self.loose)

    @property
    def numbered(self):
        """The rounds that are on record, by number."""
        return {played.number: played for played in self.rounds if played.number}

    def house_win(self, played):
        """Gives what the rules give the house in one round."""
        if self.is_banked or None in played.hands:
            return -sum(hand.due for hand in played.hands.values())
        return played.rake

    def win_on(self, day):
        return sum(self.house_win(played) for played in self.rounds if played.day == day)

    def difference_of(self, tray):
        """Gives how far a tray must be out: by the mispays, the paper and the slips that nobody has entered."""
        hands = [hand for played in self.rounds if played.tray is tray for hand in played.hands.values()]
        return tray.miscounted + tray.slip_left_out - sum(hand.unfound for hand in hands)

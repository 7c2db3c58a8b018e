"""A transfer of chips between two accounts, and the sums that are made of transfers.

What the rules make due and the chips that moved are separate transfers, and they meet in `owed`. A win of 30 is:

    due      owed -> player   30
    paid     tray -> owed     30

If a correction finds that it was worth 20, the player owes 10 until that is recovered or written off:

    due        player -> owed   10
    made_good  owed   -> tray   10

Each transfer takes from one account what it gives to another, so the accounts always sum to zero.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Final, Literal, NamedTuple

from msgspec import Struct

from service.games.banked import WagerLine
from service.games.money import Money
from service.games.stacks import StackMoveKind
from service.ledger.events.chips import CountKind

ChipAccount = Literal["player", "owed", "stack", "pot", "tray", "no_session", "cage", "written_off", "sundry"]
"""The kinds of account. A transfer's other fields say which player, seat or tray session is meant."""

PLAYER: Final = "player"  # a person, never a seat: what the rules have given them
OWED: Final = "owed"  # at one seat in one round: what is due and has not moved
STACK: Final = "stack"  # a player's chips on the table, in a game between players
POT: Final = "pot"  # between hands it holds what was carried over
TRAY: Final = "tray"  # one session's. What is left in it after the drop is what the tray was short
NO_SESSION: Final = "no_session"  # stands for the tray where no session was open
CAGE: Final = "cage"
WRITTEN_OFF: Final = "written_off"
SUNDRY: Final = "sundry"  # for chips that are paid out or taken in apart from play

PlayKind = Literal[
    "due",  # what the rules give a seat, or the change that a correction makes to it
    "paid",  # chips that moved as the round ended
    "rake",
    "mispaid",  # chips that a supervisor says moved otherwise than the record had it
    "made_good",  # chips that were recovered or repaid afterwards, and ticked off
    "written_off",
]
TransferKind = Literal[PlayKind, StackMoveKind, CountKind]

_PLAYERS_CHIPS = frozenset({PLAYER, STACK, POT})


class TransferOrigin(NamedTuple):
    """The stored event behind some transfers, and the play that it is about."""

    entry: int  # its id
    entered_ms: int
    by: str  # the supervisor who signed for it, or else whoever caused it
    table: str
    mode: str
    booked_ms: int  # decides the gaming day: a round's end, a tick's own time, or the opening of a count's session
    game: str = ""
    round: int | None = None
    dealer: str = ""
    reason: str = ""
    paper: tuple[int, int] | None = None  # when play that was kept on paper began and ended
    before_round: int | None = None  # for a change to a stack, which is in no round
    moved_at: int | None = None  # the id of the event at which the chips moved, if that was before this one
    is_withdrawal: bool = False  # whether the event takes back an entry from paper

    @property
    def is_totals(self) -> bool:
        """Whether it is play from paper of which only the house's win was written down."""
        return self.paper is not None and self.round is None


class Transfer(Struct, frozen=True, gc=False):
    """An amount that goes from one account to another. A negative amount goes the other way."""

    origin: TransferOrigin
    kind: TransferKind
    source: ChipAccount
    target: ChipAccount
    amount: Money
    seat: int | None = None
    player: str = ""  # a pseudonym, or empty for somebody who was not named
    wager: str = ""
    stake: Money = 0  # on which this was due, or the change that a correction makes to that
    session: int | None = None  # the id of the tray session's opener: see `SessionFinder.book`

    def into(self, account: ChipAccount) -> Money:
        """Gives what this adds to an account, which is negative if it takes from it."""
        if self.target == account:
            return self.amount
        return -self.amount if self.source == account else 0

    def as_it_went(self) -> tuple[ChipAccount, ChipAccount, Money]:
        """Gives the account that gave, the one that got, and the amount, which is then never negative."""
        if self.amount < 0:
            return self.target, self.source, -self.amount
        return self.source, self.target, self.amount

    @property
    def player_win(self) -> Money:
        """What this adds to its player's win."""
        return self.amount if self.kind in ("due", "carried_pot") else 0

    @property
    def house_win(self) -> Money:
        """What this adds to the house's win under the rules: whatever leaves the players, their stacks and the pot."""
        leaves_them = self.source in _PLAYERS_CHIPS
        if leaves_them == (self.target in _PLAYERS_CHIPS):
            return 0
        return self.amount if leaves_them else -self.amount


def balance(transfers: Iterable[Transfer], account: ChipAccount) -> Money:
    """Gives all that these transfers add to an account."""
    return sum([transfer.into(account) for transfer in transfers])


def house_win(transfers: Iterable[Transfer]) -> Money:
    """Gives the house's win under the rules, which in a game between players is its rake."""
    return sum([transfer.house_win for transfer in transfers])


def wager_lines(of_round: Iterable[Transfer]) -> list[WagerLine]:
    """Gives what is due on each wager at each seat of one round, as its corrections leave it."""
    lines: dict[tuple[int, str], WagerLine] = {}
    for transfer in of_round:
        if transfer.kind != "due" or not transfer.seat:
            continue
        place = transfer.seat, transfer.wager
        if earlier := lines.get(place):
            lines[place] = WagerLine(*place, earlier.stake + transfer.stake, earlier.net + transfer.amount)
        else:
            lines[place] = WagerLine(*place, transfer.stake, transfer.amount)
    return [line for line in lines.values() if line.stake or line.net]


def wins_by_seat(of_round: Iterable[Transfer]) -> defaultdict[int | None, Money]:
    """Gives what the rules give each seat's player in one round."""
    wins: defaultdict[int | None, Money] = defaultdict(int)
    for transfer in of_round:
        wins[transfer.seat] += transfer.player_win
    return wins


class SeatMoney(NamedTuple):
    """Where one seat of one round stands. Each amount is the player's gain, and `due` is the sum of the next three."""

    due: Money
    paid: Money  # the chips that have really moved
    owed: Money  # still to be paid, or to be recovered if negative
    written_off: Money
    made_good: Money  # the part of `paid` that was ticked off afterwards

    @property
    def mispaid(self) -> Money:
        """What was paid at the time, less what was due."""
        return self.paid - self.made_good - self.due

    @classmethod
    def of(cls, of_round: Iterable[Transfer], seat: int) -> "SeatMoney":
        own = [transfer for transfer in of_round if transfer.seat == seat]
        due = sum(transfer.player_win for transfer in own)
        owed = -balance(own, OWED)
        written_off = -balance(own, WRITTEN_OFF)
        made_good = sum(transfer.amount for transfer in own if transfer.kind == "made_good")
        return cls(due, due - owed - written_off, owed, written_off, made_good)

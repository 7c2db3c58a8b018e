"""What the pit has arranged at a table, whatever its game: status, dealer, players, watches, limits and calls.

Each round's opening entry carries these, so they too are rebuilt from one round.
"""

from typing import NamedTuple, TypedDict

from service.games.alerts import AlertRaised
from service.games.game import Event, Json
from service.games.money import Money
from service.ledger.events.adjustments import ADJUSTMENT_EVENTS
from service.ledger.events.cameras import SpotPicturesKept, StillKept
from service.ledger.events.notes import DisputeNoted
from service.ledger.events.paper import PaperCredited, PaperTotalsEntered
from service.ledger.events.players import PlayerWatched
from service.ledger.events.table import (
    CallAnswered,
    DealerChanged,
    DeviceChanged,
    LimitsSet,
    PayoutApproved,
    PayoutWithheld,
    PlayerSeated,
    RestoreChecked,
    RestoreNoted,
    RoundSetAside,
    RoundTriedAgain,
    RulingCounted,
    RulingNoted,
    StackMoved,
    StatusSet,
    SupervisorCalled,
    TableStatus,
    WatchSet,
    WritesResumed,
)

TABLE_EVENTS = frozenset(
    {
        StatusSet.type,
        DealerChanged.type,
        SupervisorCalled.type,
        CallAnswered.type,
        PlayerSeated.type,
        WatchSet.type,
        LimitsSet.type,
        PayoutApproved.type,
        # The rest leave the arrangements as they are.
        AlertRaised.type,
        DeviceChanged.type,
        DisputeNoted.type,
        PaperCredited.type,
        PaperTotalsEntered.type,
        PayoutWithheld.type,
        PlayerWatched.type,
        RestoreChecked.type,
        RestoreNoted.type,
        RoundSetAside.type,
        RoundTriedAgain.type,
        RulingCounted.type,
        RulingNoted.type,
        SpotPicturesKept.type,
        StackMoved.type,
        StillKept.type,
        WritesResumed.type,
        *ADJUSTMENT_EVENTS,
    }
)
"""The types on a table's chain that are not its game's, apart from a round's opening, closing and correction."""


class OpenCall(TypedDict):
    """A call for a supervisor that has not been answered."""

    by: str
    at_ms: int


class ChosenLimits(TypedDict):
    """The limits that a supervisor has set, and the configured ones that they replace."""

    set: Json
    instead_of: Json


class Arrangements(NamedTuple):
    """A table's state apart from its game's. It is stored as JSON, under `pit`, when a round opens."""

    status: TableStatus
    on_duty: str  # the dealer's login
    call: OpenCall | None
    players: dict[str, str]  # pseudonyms by seat
    watched: list[int]  # the seats on watch
    limits: ChosenLimits | None
    approved: dict[str, Money]  # this round's approved payouts, by seat

    def after(self, event: Event) -> "Arrangements":
        """Gives the arrangements as an event leaves them."""
        match event:
            case StatusSet(status="closed"):
                return NEW_TABLE._replace(status="closed", limits=self.limits)
            case StatusSet():
                return self._replace(status=event.status)
            case DealerChanged():
                return self._replace(on_duty=event.dealer)
            case SupervisorCalled():
                return self._replace(call=OpenCall(by=event.by, at_ms=event.at_ms))
            case CallAnswered():
                return self._replace(call=None)
            case PlayerSeated():
                return self._with_player(str(event.seat), event.player)
            case WatchSet(watched=True):
                return self._replace(watched=sorted({*self.watched, event.seat}))
            case WatchSet():
                return self._replace(watched=[seat for seat in self.watched if seat != event.seat])
            case LimitsSet():
                return self._replace(limits=ChosenLimits(set=event.set, instead_of=event.instead_of))
            case PayoutApproved():
                return self._replace(approved=self.approved | event.nets)
        return self

    def _with_player(self, seat: str, player: str) -> "Arrangements":
        """Seats a player, who leaves any other seat. An empty pseudonym clears the seat."""
        players = {other: name for other, name in self.players.items() if other != seat and name != player}
        if player:
            players[seat] = player
        return self._replace(players=players)


NEW_TABLE = Arrangements(status="open", on_duty="", call=None, players={}, watched=[], limits=None, approved={})

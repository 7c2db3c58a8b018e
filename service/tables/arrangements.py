"""What the pit has arranged at a table, whatever its game: status, dealer, players, watches, limits and calls.

Each round's opening entry carries this state, so it too is rebuilt from one round.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

from service.games.game import Json
from service.ledger.adjustments import ADJUSTMENT_EVENTS
from service.ledger.paper import PAPER_CREDITED, PAPER_TOTALS

PAYOUT_WITHHELD = "payout_withheld"
RESTORE_NOTED = "restore_noted"
RULING_NOTED = "ruling_noted"
RULING_COUNTED = "ruling_counted"

STACK_MOVED = "stack_moved"

Status = Literal["open", "idle", "closed", "practice"]


class Arrangements(NamedTuple):
    status: Status
    on_duty: str
    call: Json | None  # who called the supervisor, and when
    players: dict[str, str]  # pseudonyms by seat
    watched: list[int]
    limits: Json | None  # a supervisor's limits (`set`), and the configured ones that they replace (`instead_of`)
    approved: dict[str, int]  # this round's approved payouts by seat


NEW_TABLE = Arrangements(status="open", on_duty="", call=None, players={}, watched=[], limits=None, approved={})


def _seat_player(arrangements: Arrangements, data: Json) -> Arrangements:
    others = {
        seat: name
        for seat, name in arrangements.players.items()
        if seat != str(data["seat"]) and name != data["player"]
    }
    return arrangements._replace(players=others | ({str(data["seat"]): data["player"]} if data["player"] else {}))


def _watch(arrangements: Arrangements, data: Json) -> Arrangements:
    others = set(arrangements.watched) - {data["seat"]}
    return arrangements._replace(watched=sorted(others | {data["seat"]} if data["watched"] else others))


def _set_status(arrangements: Arrangements, data: Json) -> Arrangements:
    if data["status"] == "closed":
        return NEW_TABLE._replace(status="closed", limits=arrangements.limits)
    return arrangements._replace(status=data["status"])


def _unchanged(arrangements: Arrangements, _data: Json) -> Arrangements:
    return arrangements


TABLE_EVENTS: dict[str, Callable[[Arrangements, Json], Arrangements]] = {
    "status_set": _set_status,
    "dealer_changed": lambda arrangements, data: arrangements._replace(on_duty=data["dealer"]),
    "supervisor_called": lambda arrangements, data: arrangements._replace(call=data),
    "call_answered": lambda arrangements, _: arrangements._replace(call=None),
    "player_seated": _seat_player,
    "watch_set": _watch,
    "limits_set": lambda arrangements, data: arrangements._replace(limits=data),
    "payout_approved": lambda arrangements, data: arrangements._replace(approved=arrangements.approved | data["nets"]),
    "alert_raised": _unchanged,
    "device_changed": _unchanged,
    "dispute_noted": _unchanged,
    "player_watched": _unchanged,
    STACK_MOVED: _unchanged,
    RULING_NOTED: _unchanged,
    RULING_COUNTED: _unchanged,
    "spot_pictures_kept": _unchanged,
    "still_kept": _unchanged,
    "writes_resumed": _unchanged,
    **dict.fromkeys((PAYOUT_WITHHELD, RESTORE_NOTED, PAPER_CREDITED, PAPER_TOTALS, *ADJUSTMENT_EVENTS), _unchanged),
}
"""The events on a table's chain that are not its game's, apart from a round's opening, closing and correction."""

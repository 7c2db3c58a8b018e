"""Adjustments as the ledger keeps them: who asked, what they were shown, who agreed, and which chips have moved.

These entries are on a table's chain but in no round, and no sum is ever made from them. Money counts through the
entries stored in the same write as `adjustment_made`, such as `round_corrected`, so what is pending counts nowhere.
"""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple, TypedDict

from service.games.game import Json
from service.games.money import Money
from service.ledger.entry import Entry
from service.ledger.events.adjustments import (
    ADJUSTMENT_EVENTS,
    AdjustmentKind,
    AdjustmentMade,
    AdjustmentProposed,
    ChipsMoved,
)
from service.ledger.ledger import Ledger


class SeatChange(TypedDict):
    seat: int
    was: Money  # a net, or a stack
    now: Money
    move: Money  # chips to pay the player, or to recover if negative
    written_off: Money


class Shown(TypedDict):
    """What a person signs for. Every role may see it, so it has no card that was not turned over."""

    kind: AdjustmentKind
    round: int | None
    reason: str
    mode: str
    for_money: bool
    dealer: str
    players: dict[str, str]
    sum: Money  # what is set against the table's threshold
    seats: list[SeatChange]
    before: list[Json]  # hands
    after: list[Json]
    facts: Json  # by kind, such as when a paper round was played


class Adjustment(NamedTuple):
    id: str  # the name of its preview
    table: str
    status: Literal["pending", "made", "declined"]
    kind: AdjustmentKind
    round: int | None
    reason: str
    mode: str
    for_money: bool
    dealer: str
    players: dict[str, str]
    sum: Money
    seats: list[SeatChange]
    before: list[Json]
    after: list[Json]
    facts: Json
    first: Entry
    to_move: Mapping[int, Money] = {}  # by seat, until it is ticked off
    resolved_by: str = ""  # the second person, or whoever declined it
    resolved_ms: int | None = None

    @property
    def by(self) -> str:
        return (
            self.first.actor if self.first.type == AdjustmentMade.type and self.resolved_by else self.first.supervisor
        )

    @property
    def time_ms(self) -> int:
        return self.first.time_ms

    @property
    def is_open(self) -> bool:
        return self.status == "pending" or bool(self.to_move)


Adjustments = dict[tuple[str, str], Adjustment]
"""By table and id."""


def _tick_off(known: Adjustments, key: tuple[str, str], seat: int) -> None:
    if found := known.get(key):
        known[key] = found._replace(to_move={other: move for other, move in found.to_move.items() if other != seat})


def follow(known: Adjustments, entry: Entry) -> None:
    """Takes one entry in. News of an adjustment that began before the entries given is passed over."""
    data = entry.data
    key = (entry.chain, data["adjustment"])
    earlier = known.get(key)
    if entry.type == AdjustmentProposed.type:
        known[key] = Adjustment(key[1], entry.chain, "pending", first=entry, **data["shown"])
    elif entry.type == AdjustmentMade.type:
        made = Adjustment(key[1], entry.chain, "made", first=earlier.first if earlier else entry, **data["shown"])
        to_move = {seat["seat"]: seat["move"] for seat in made.seats if seat["move"]}
        known[key] = made._replace(to_move=to_move, resolved_by=data["approved_by"], resolved_ms=entry.time_ms)
        for replaced in made.facts.get("replaces", ()):
            _tick_off(known, (entry.chain, replaced["adjustment"]), replaced["seat"])
    elif entry.type == ChipsMoved.type:
        _tick_off(known, key, data["seat"])
    elif earlier:
        known[key] = earlier._replace(status="declined", resolved_by=entry.supervisor, resolved_ms=entry.time_ms)


def adjustments_in(entries: Iterable[Entry]) -> list[Adjustment]:
    """In the order begun, each as the last of these entries leaves it."""
    known: Adjustments = {}
    for entry in entries:
        if entry.type in ADJUSTMENT_EVENTS:
            follow(known, entry)
    return list(known.values())


def _entries(ledger: Ledger, table: str, clauses: str, *values: object) -> list[Entry]:
    query = (
        "SELECT id FROM events INDEXED BY events_by_round WHERE chain = ? AND round IS NULL "
        f"AND type IN (?, ?, ?, ?) {clauses}"
    )
    return ledger.with_ids([found for (found,) in ledger.store.rows(query, [table, *ADJUSTMENT_EVENTS, *values])])


def adjustments_since(ledger: Ledger, table: str, seq: int) -> list[Adjustment]:
    """Those begun after this entry of the table's chain."""
    ids = ledger.store.rows("SELECT id FROM events WHERE chain = ? AND seq = ?", [table, seq])
    return adjustments_in(_entries(ledger, table, "AND id > ?", ids[0][0])) if ids else []


def adjustments_of(ledger: Ledger, table: str, number: int, as_of: int | None = None) -> list[Adjustment]:
    entries = _entries(ledger, table, "AND json_extract(data, '$.round') = ?", number)
    return adjustments_in(entry for entry in entries if as_of is None or entry.id <= as_of)


def open_adjustments(ledger: Ledger, table: str) -> list[Adjustment]:
    """Each entry says how far back the open ones go, so a start reads no further."""
    latest = _entries(ledger, table, "ORDER BY id DESC LIMIT 1")
    since = adjustments_since(ledger, table, latest[0].data["open_after_seq"]) if latest else []
    return [each for each in since if each.is_open]

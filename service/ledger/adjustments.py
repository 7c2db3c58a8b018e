"""Reads adjustments back from their events: who asked, what they were shown, who agreed, and which chips have moved."""

from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import field
from msgspec.structs import asdict, replace

from service.games.money import Money
from service.ledger.entry import Entry
from service.ledger.events.adjustments import (
    ADJUSTMENT_EVENTS,
    AdjustmentDeclined,
    AdjustmentMade,
    AdjustmentProposed,
    AdjustmentStep,
    AdjustmentSummary,
    ChipsMoved,
)
from service.ledger.ledger import Ledger


class Adjustment(AdjustmentSummary, frozen=True):
    """An adjustment as its steps so far leave it. It has the fields of what was shown for it, and these."""

    id: str  # the name of its preview
    table: str
    status: Literal["pending", "made", "declined"]
    request: str  # a digest of its command
    first: Entry  # its proposal, or its making if it needed no second person
    to_move: dict[int, Money]  # by seat, until it is ticked off
    resolved_by: str = ""  # the second person, or whoever declined it
    resolved_ms: int | None = None
    made_id: int = 0  # of the entry by which it took effect
    ticked: dict[int, Money] = field(default_factory=dict)  # by seat, what was ticked off

    @property
    def by(self) -> str:
        """The supervisor who asked for it."""
        if self.first.type == AdjustmentMade.type and self.resolved_by:  # its proposal was not among the entries read
            return self.first.actor
        return self.first.supervisor

    @property
    def time_ms(self) -> int:
        return self.first.time_ms

    @property
    def is_open(self) -> bool:
        """Whether it is pending, or has chips to move."""
        return self.status == "pending" or bool(self.to_move)

    def has_lapsed(self, round_in_play: int) -> bool:
        """Whether it is pending but can no longer be made, since its round is over."""
        is_for_one_round = self.kind in ("stack", "payout", "set_aside")
        return self.status == "pending" and is_for_one_round and self.round != round_in_play


Adjustments = dict[tuple[str, str], Adjustment]
"""Adjustments by table and id."""


def follow(known: Adjustments, entry: Entry) -> None:
    """Updates `known` with one step of an adjustment. It passes over news of one that began before those known."""
    step = entry.read(AdjustmentStep)
    key = (entry.chain, step.adjustment)
    earlier = known.get(key)
    match step:
        case AdjustmentProposed():
            known[key] = _begun(step, entry)
        case AdjustmentMade():
            known[key] = replace(
                _begun(step, earlier.first if earlier else entry),
                status="made",
                to_move={change.seat: change.move for change in step.shown.seats if change.move},
                resolved_by=step.approved_by,
                made_id=entry.id,
                resolved_ms=entry.time_ms,
            )
            for replaced in step.shown.facts.get("replaces", ()):
                _strike_off(known, (entry.chain, replaced["adjustment"]), replaced["seat"])
        case AdjustmentDeclined() if earlier:
            known[key] = replace(earlier, status="declined", resolved_by=entry.supervisor, resolved_ms=entry.time_ms)
        case ChipsMoved(undoes=True) if earlier:
            to_move = dict(sorted({**earlier.to_move, step.seat: -step.amount}.items()))
            known[key] = replace(earlier, to_move=to_move, ticked=_without(earlier.ticked, step.seat))
        case ChipsMoved() if earlier:
            ticked = {**earlier.ticked, step.seat: step.amount}
            known[key] = replace(earlier, to_move=_without(earlier.to_move, step.seat), ticked=ticked)


def _begun(step: AdjustmentProposed | AdjustmentMade, first: Entry) -> Adjustment:
    return Adjustment(
        **asdict(step.shown),
        id=step.adjustment,
        table=first.chain,
        status="pending",
        request=step.request,
        first=first,
        to_move={},
    )


def _strike_off(known: Adjustments, key: tuple[str, str], seat: int) -> None:
    if key in known:
        known[key] = replace(known[key], to_move=_without(known[key].to_move, seat))


def _without(amounts: Mapping[int, Money], seat: int) -> dict[int, Money]:
    return {other: amount for other, amount in amounts.items() if other != seat}


def adjustments_in(entries: Iterable[Entry]) -> list[Adjustment]:
    """Gives the adjustments in the order begun, each as the last of these entries leaves it."""
    known: Adjustments = {}
    for entry in entries:
        if entry.type in ADJUSTMENT_EVENTS:
            follow(known, entry)
    return list(known.values())


def adjustments_since(ledger: Ledger, table: str, seq: int) -> list[Adjustment]:
    """Gives the adjustments that were begun after this entry of the table's chain."""
    after = ledger.chain_entry(table, seq)
    return adjustments_in(_steps(ledger, table, "AND id > ? ORDER BY id", after.id)) if after else []


def adjustments_of(ledger: Ledger, table: str, number: int, as_of: int | None = None) -> list[Adjustment]:
    """Gives the adjustments that are about one round."""
    return adjustments_in(steps_about(ledger, table, number, as_of))


def steps_about(ledger: Ledger, table: str, number: int, as_of: int | None = None) -> list[Entry]:
    """Gives the steps of the adjustments that are about one round."""
    entries = _steps(ledger, table, "AND json_extract(data, '$.round') = ? ORDER BY id", number)
    return [entry for entry in entries if as_of is None or entry.id <= as_of]


def open_adjustments(ledger: Ledger, table: str) -> list[Adjustment]:
    """Gives a table's open adjustments. Its latest step says how far back they go, so this reads no further."""
    latest = _steps(ledger, table, "ORDER BY id DESC LIMIT 1")
    if not latest:
        return []
    since = adjustments_since(ledger, table, latest[0].read(AdjustmentStep).open_after_seq)
    return [each for each in since if each.is_open]


def _steps(ledger: Ledger, table: str, clauses: str, *values: object) -> list[Entry]:
    steps = "INDEXED BY events_by_round WHERE chain = ? AND round IS NULL AND type IN (?, ?, ?, ?)"
    return ledger.select(f"{steps} {clauses}", table, *ADJUSTMENT_EVENTS, *values)

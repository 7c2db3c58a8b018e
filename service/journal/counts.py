"""A count of a table's chips, and the transfers that a session's counts make."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from service.games.money import Money
from service.journal.transfers import CAGE, SUNDRY, TRAY, ChipAccount, Transfer, TransferOrigin
from service.ledger.entry import Entry
from service.ledger.events.chips import ChipsCounted, CountKind

# The drop holds the cash for which chips left the tray, so it goes to the cage with the closer.
_FROM_AND_TO: dict[CountKind, tuple[ChipAccount, ChipAccount]] = {
    "opener": (CAGE, TRAY),
    "fill": (CAGE, TRAY),
    "credit": (TRAY, CAGE),
    "closer": (TRAY, CAGE),
    "drop": (TRAY, CAGE),
    "paid_out": (TRAY, SUNDRY),
    "taken_in": (SUNDRY, TRAY),
}


class ChipCount(NamedTuple):
    """A `ChipsCounted` event, with who entered it and when it was made."""

    id: int  # of its entry
    time_ms: int
    by: str
    table: str
    kind: CountKind
    chips: list[list[int]]  # each a denomination in minor units, and how many
    confirmed_by: str
    mode: str  # live or simulated
    next_round: int  # the table's first round that was not yet over
    replaces: int | None  # the count that this one corrects
    reason: str
    slip: str = ""  # the number on its paper
    entered_ms: int | None = None  # only where that is later than `time_ms`

    @classmethod
    def of(cls, entry: Entry) -> "ChipCount":
        counted = entry.read(ChipsCounted)
        return cls(
            id=entry.id,
            time_ms=counted.counted_at_ms or entry.time_ms,
            by=entry.actor,
            table=counted.table,
            kind=counted.kind,
            chips=counted.chips,
            confirmed_by=counted.confirmed_by,
            mode=counted.mode,
            next_round=counted.next_round,
            replaces=counted.replaces,
            reason=counted.reason,
            slip=counted.slip,
            entered_ms=entry.time_ms if counted.counted_at_ms else None,
        )

    def comes_before(self, origin: TransferOrigin) -> bool:
        """Whether the count was made before some chips were ticked off."""
        is_ticked_late = origin.booked_ms < origin.entered_ms and not origin.moved_at
        if self.entered_ms or is_ticked_late:
            return self.time_ms <= origin.booked_ms
        return self.id < (origin.moved_at or origin.entry)

    @property
    def amount(self) -> Money:
        return sum(value * number for value, number in self.chips)


def count_transfers(opening: ChipCount, counts: Sequence[ChipCount]) -> Iterator[Transfer]:
    """Gives the transfers of one session's counts. One that corrects another moves only the difference."""
    amounts = {count.id: count.amount for count in counts}
    for count in counts:
        origin = TransferOrigin(
            entry=count.id,
            entered_ms=count.entered_ms or count.time_ms,
            by=count.by,
            table=count.table,
            mode=opening.mode,
            booked_ms=opening.time_ms,
            reason=count.reason,
        )
        replaced = amounts.get(count.replaces or 0, 0)
        yield Transfer(origin, count.kind, *_FROM_AND_TO[count.kind], count.amount - replaced, session=opening.id)

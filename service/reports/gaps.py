"""Where the record may not be all that happened: restores, times when the service was down, and jumps of the clock."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from service.basics.clock import Calendar
from service.basics.formatting import duration, moment
from service.evidence.snapshot import Record, Snapshot
from service.ledger.clock_steps import CLOCK_STEPPED
from service.ledger.entry import Entry
from service.ledger.ledger import EPOCH_BEGAN

_STARTED, _STOPPED = "service_started", "service_stopped"

Cause = Literal["restore", "failure", "stop", "clock"]
CAUSES: dict[Cause, str] = {
    "restore": "Restored from a backup: any play between is not on record, unless entered from paper",
    "failure": "The service ended without being stopped",
    "stop": "The service was stopped",
    "clock": "The server's clock jumped",
}


class Gap(NamedTuple):
    cause: Cause
    from_ms: int
    to_ms: int

    @property
    def length_ms(self) -> int:
        return abs(self.to_ms - self.from_ms)

    def touches(self, start_ms: int, end_ms: int) -> bool:
        return min(self.from_ms, self.to_ms) < end_ms and start_ms <= max(self.from_ms, self.to_ms)

    def in_words(self, calendar: Calendar) -> str:
        when = f"{moment(self.from_ms, calendar)} to {moment(self.to_ms, calendar)}"
        return f"{CAUSES[self.cause]} ({when}, {duration(self.length_ms)})."


def entries_of(record: Record, *types: str) -> Iterator[Entry]:
    """For types that hold no card, which a ledger need not keep back until the round in play is over."""
    return record.ledger.entries(*types, as_of=record.as_of) if isinstance(record, Snapshot) else record.entries(*types)


def gaps_in(record: Record) -> Iterator[Gap]:
    before: Entry | None = None
    for entry in entries_of(record, EPOCH_BEGAN, _STARTED, _STOPPED, CLOCK_STEPPED):
        if entry.type == CLOCK_STEPPED:
            yield Gap("clock", entry.data["from_ms"], entry.data["to_ms"])
            continue
        if entry.type == EPOCH_BEGAN and entry.data["cause"] == "restored":
            yield Gap("restore", _time_before(record, entry), entry.time_ms)
        elif entry.type == _STARTED and before and before.type == _STARTED:
            yield Gap("failure", _time_before(record, entry), entry.time_ms)
        elif entry.type == _STARTED and before and before.type == _STOPPED:
            yield Gap("stop", before.time_ms, entry.time_ms)
        before = entry


def _time_before(record: Record, entry: Entry) -> int:
    """Of the last sign of life."""
    if isinstance(record, Snapshot):
        return (record.ledger.entry(entry.id - 1) or entry).time_ms
    time_ms = entry.time_ms
    for earlier in record.entries():
        if earlier.id >= entry.id:
            break
        time_ms = earlier.time_ms
    return time_ms

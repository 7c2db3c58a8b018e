"""Where the record may not be all that happened: restores, times when the service was down, and jumps of the clock."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from service.basics.clock import Calendar
from service.basics.formatting import duration, moment
from service.evidence.bundles.reader import Bundle
from service.evidence.snapshot import EventSource, Snapshot
from service.ledger.entry import VENUE, Entry
from service.ledger.events.venue import ClockStepped, EpochBegan, ServiceStarted, ServiceStopped
from service.ledger.round_filter import RoundFilter

_LONGEST_START_MS = 30_000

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

    def in_words(self, calendar: Calendar) -> str:
        when = f"{moment(self.from_ms, calendar)} to {moment(self.to_ms, calendar)}"
        return f"{CAUSES[self.cause]} ({when}, {duration(self.length_ms)})."


def entries_of(record: EventSource, *types: str) -> Iterator[Entry]:
    """For types that hold no card, which a ledger need not keep back until the round in play is over."""
    return record.ledger.entries(*types, as_of=record.as_of) if isinstance(record, Snapshot) else record.entries(*types)


def gaps_in(record: EventSource, bounds: RoundFilter) -> list[Gap]:
    if isinstance(record, Bundle) and record.manifest.has_trees:
        gaps = [Gap(*stated) for stated in record.manifest.stated.gaps]
    else:
        gaps = _all_gaps(record)
    return [gap for gap in gaps if bounds.overlaps(gap.from_ms, gap.to_ms)]


def _all_gaps(record: EventSource) -> list[Gap]:
    gaps, unannounced = list[Gap](), dict[Entry, Cause]()
    before: Entry | None = None
    for entry in entries_of(record, EpochBegan.type, ServiceStarted.type, ServiceStopped.type, ClockStepped.type):
        if entry.type == ClockStepped.type:
            step = entry.read(ClockStepped)
            gaps.append(Gap("clock", step.from_ms, step.to_ms))
            continue
        if entry.type == EpochBegan.type and entry.read(EpochBegan).cause == "restored":
            unannounced[entry] = "restore"
        elif entry.type == ServiceStarted.type and before and before.type == ServiceStarted.type:
            unannounced[entry] = "failure"
        elif entry.type == ServiceStarted.type and before and before.type == ServiceStopped.type:
            gaps.append(Gap("stop", before.time_ms, entry.time_ms))
        before = entry
    for (end, cause), last in zip(unannounced.items(), _signs_of_life(record, [*unannounced]), strict=True):
        gaps.append(Gap(cause, last.time_ms, end.time_ms))
    return gaps


def _signs_of_life(record: EventSource, ends: Sequence[Entry]) -> Iterator[Entry]:
    """The last before each of these entries. A bundle can be read only from its start, so that is done once."""
    if isinstance(record, Snapshot):
        for end in ends:
            newest_first = filter(None, map(record.ledger.entry, range(end.id - 1, 0, -1)))
            yield next((entry for entry in newest_first if _is_sign_of_life(entry, end)), end)
        return
    entries, last = iter(record.entries()), None
    for end in ends:
        for entry in entries:
            if entry.id >= end.id:
                break
            last = entry if _is_sign_of_life(entry, end) else last
        yield last or end
        last = end


def _is_sign_of_life(entry: Entry, end: Entry) -> bool:
    """Commands write to the venue's chain while the service is down, and a start holds tables before it says so."""
    if end.type == EpochBegan.type or entry.type == ServiceStarted.type:
        return True
    return entry.chain != VENUE and bool(entry.actor or abs(end.time_ms - entry.time_ms) > _LONGEST_START_MS)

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

GapCause = Literal["restore", "failure", "stop", "clock"]
CAUSES: dict[GapCause, str] = {
    "restore": "Restored from a backup or the replica: any play between is not on record, unless entered from paper",
    "failure": "The service ended without being stopped",
    "stop": "The service was stopped",
    "clock": "The server's clock jumped",
}


class Gap(NamedTuple):
    """A period that the record may not cover."""

    cause: GapCause
    from_ms: int
    to_ms: int

    @property
    def length_ms(self) -> int:
        return abs(self.to_ms - self.from_ms)

    def in_words(self, calendar: Calendar) -> str:
        when = f"{moment(self.from_ms, calendar)} to {moment(self.to_ms, calendar)}"
        return f"{CAUSES[self.cause]} ({when}, {duration(self.length_ms)})."


def entries_of(source: EventSource, *types: str) -> Iterator[Entry]:
    """Gives entries of types that hold no card, which a ledger need not keep back until the round in play is over."""
    if isinstance(source, Snapshot):
        return source.ledger.entries(*types, as_of=source.as_of)
    return source.entries(*types)


def gaps_in(source: EventSource, wanted: RoundFilter) -> list[Gap]:
    """Gives the gaps that touch the wanted days."""
    if isinstance(source, Bundle) and source.manifest.has_trees:
        gaps = [Gap(*stated) for stated in source.manifest.stated.gaps]
    else:
        gaps = _all_gaps(source)
    return [gap for gap in gaps if wanted.overlaps(gap.from_ms, gap.to_ms)]


def _all_gaps(source: EventSource) -> list[Gap]:
    gaps: list[Gap] = []
    unannounced: dict[Entry, GapCause] = {}  # the ends of gaps whose start no event marks
    before: Entry | None = None
    for entry in entries_of(source, EpochBegan.type, ServiceStarted.type, ServiceStopped.type, ClockStepped.type):
        if entry.type == ClockStepped.type:
            step = entry.read(ClockStepped)
            gaps.append(Gap("clock", step.from_ms, step.to_ms))
            continue
        if entry.type == EpochBegan.type and entry.read(EpochBegan).follows_a_loss:
            unannounced[entry] = "restore"
        elif entry.type == ServiceStarted.type and before and before.type == ServiceStarted.type:
            unannounced[entry] = "failure"
        elif entry.type == ServiceStarted.type and before and before.type == ServiceStopped.type:
            gaps.append(Gap("stop", before.time_ms, entry.time_ms))
        before = entry
    for (end, cause), last in zip(unannounced.items(), _signs_of_life(source, [*unannounced]), strict=True):
        gaps.append(Gap(cause, last.time_ms, end.time_ms))
    return gaps


def _signs_of_life(source: EventSource, ends: Sequence[Entry]) -> Iterator[Entry]:
    """Gives the last sign of life before each of these entries. A bundle is read once, from its start."""
    if isinstance(source, Snapshot):
        for end in ends:
            newest_first = filter(None, map(source.ledger.entry, range(end.id - 1, 0, -1)))
            yield next((entry for entry in newest_first if _is_sign_of_life(entry, end)), end)
        return
    entries = iter(source.entries())
    last = None
    for end in ends:
        for entry in entries:
            if entry.id >= end.id:
                break
            if _is_sign_of_life(entry, end):
                last = entry
        yield last or end
        last = end


def _is_sign_of_life(entry: Entry, end: Entry) -> bool:
    """Whether an entry shows that the service was still running.

    Commands write to the venue's chain while the service is down, and a start holds tables before it says so.
    """
    if end.type == EpochBegan.type or entry.type == ServiceStarted.type:
        return True
    return entry.chain != VENUE and bool(entry.actor or abs(end.time_ms - entry.time_ms) > _LONGEST_START_MS)

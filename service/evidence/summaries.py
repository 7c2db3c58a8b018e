"""Summaries of each table's gaming days, so that a report or a player's page costs as much as its answer.

    PLAYERS = SummaryKind("players", 1, PlayerDay, PlayerTally)
    for day, table, key, value in read_summaries(snapshot, PLAYERS, "live", keys=["p7"]): ...

The answer never depends on what is stored. A stored day is used only if it takes in exactly the entries that the
snapshot releases; one with a later round or correction, or cut short by the card delay or an as-of event, is summarised
from the ledger on the spot.

Hands between players are summarised while their unturned cards are still hidden, so no kind may tell of those cards.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import orjson
from pydantic import TypeAdapter, ValidationError

from service.basics.clock import Calendar
from service.basics.errors import BadInput
from service.basics.formatting import counted
from service.evidence.bundles.manifest import Discrepancy
from service.evidence.snapshot import Snapshot
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED, ClosedRound, with_corrections
from service.ledger.entry import Entry
from service.ledger.ledger import Ledger
from service.ledger.summary_file import (
    DayEntries,
    Mark,
    Stored,
    SummaryFile,
    TableDay,
    empty_summaries,
    path_of,
    reading_summaries,
    writing_summaries,
)

T = TypeVar("T")
Summed = TypeVar("Summed", covariant=True)

_ENTRIES_A_COMMIT = 2_000_000  # so that a first summary of years of play survives being stopped
_MODE = re.compile(r'\{"game":"[^"\\]*","mode":"(\w+)"')
_MEND = "`pitwatch summarise --afresh` makes the summaries again."


class Tally(Protocol[Summed]):
    """Sums up one table's rounds on one gaming day in one mode. Every kind takes a round while it is in the cache."""

    def add(self, closed: ClosedRound) -> None:
        """In the order closed."""

    def summaries(self, starts_ms: int) -> Mapping[str, Summed]:
        """One for each key. The day began at `starts_ms`."""


@dataclass(frozen=True)
class SummaryKind(Generic[T]):
    name: str
    version: int  # raise it whenever its tally would give something else
    shape: type[T]
    tally: Callable[[], Tally[T]]
    tells_of_cards: bool = True  # if not, it takes in even the rounds that a deck yet to be dealt keeps from exports

    @property
    def label(self) -> str:
        return f"{self.name}/{self.version}"

    @cached_property
    def adapter(self) -> TypeAdapter[T]:
        return TypeAdapter(self.shape)


class Summary(NamedTuple, Generic[T]):
    day: date
    table: str
    key: str
    value: T


def read_summaries(
    snapshot: Snapshot,
    kind: SummaryKind[T],
    mode: str,
    *,
    keys: Sequence[str] | None = None,
    first_day: date = date.min,
    last_day: date = date.max,
    has_table: Callable[[str], bool] = lambda _: True,
    other_modes: Counter[str] | None = None,
) -> Iterator[Summary[T]]:
    """By day, then table. A summary with one of the `keys` may depend only on rounds whose entry names that key.

    `other_modes` is told how many rounds of each were passed over.
    """
    ledger, calendar, as_of = snapshot.ledger, snapshot.venue.calendar, snapshot.as_of
    names = None if keys is None else [orjson.dumps(key).decode() for key in keys]
    with _usable(ledger, calendar, kind) as file:
        later, extents = _days_in(ledger, calendar, file.mark.id, as_of, names), file.days(first_day, last_day)
        keyed: dict[TableDay, list[tuple[str, bytes]]] = defaultdict(list)
        for place, key, value in file.with_keys(kind.name, keys or (), mode):
            keyed[place].append((key, value))
        for place in sorted(extents.keys() | later.keys()):
            if not (first_day <= place.day <= last_day and has_table(place.table)):
                continue
            end, extent = _last_released(snapshot, place.table) if kind.tells_of_cards else as_of, extents.get(place)
            found: Iterable[tuple[str, T]] = ()
            if extent and place not in later and extent.through <= as_of and extent.last_closing <= end:
                rounds = extent.rounds
                if place.mode == mode:
                    found = _parsed(kind, file.values(place, kind.name) if keys is None else keyed.get(place, ()))
            else:
                entries = _within(_joined(file.entries(place), later.get(place)), end, as_of)
                rounds = len(entries.closings)
                if place.mode == mode:
                    (made,) = _tallied([kind], _rounds(ledger, entries, names), calendar.start_ms(place.day))
                    found = sorted(made.items())
            if place.mode != mode and rounds and other_modes is not None:
                other_modes[place.mode] += rounds
            yield from (Summary(place.day, place.table, *pair) for pair in found if keys is None or pair[0] in keys)


def summary_keys(
    ledger: Ledger, calendar: Calendar, kind: SummaryKind[Any], containing: str = "", most: int = -1
) -> list[str]:
    """Keys that have a stored summary, shortest first. Those of the last few minutes' play may be missing."""
    with _usable(ledger, calendar, kind) as file:
        return file.keys(kind.name, containing, most)


def modes_played(snapshot: Snapshot) -> set[str]:
    ledger, calendar = snapshot.ledger, snapshot.venue.calendar
    with _usable(ledger, calendar) as file:
        modes = file.modes(snapshot.as_of)
        later = () if "live" in modes else _days_in(ledger, calendar, file.mark.id, snapshot.as_of)
        return modes | {place.mode for place in later}


def is_behind(ledger: Ledger, calendar: Calendar) -> bool:
    with _usable(ledger, calendar) as file:
        return any(ledger.entries(ROUND_CLOSED, ROUND_CORRECTED, after=file.mark.id))


def refresh_summaries(
    ledger: Ledger, calendar: Calendar, kinds: Sequence[SummaryKind[Any]], *, afresh: bool = False
) -> int:
    """Summarises again each table's day that has a new round or correction, and says how many there were."""
    recipe, last, done = " ".join(_recipe(calendar, kinds)), ledger.last_id(), set[TableDay]()
    with writing_summaries(ledger.store.path, afresh=afresh) as file:
        if file.mark.recipe != recipe or not _is_of(ledger, file.mark):
            file.clear()
        while file.mark.id < last and (reached := ledger.entry(min(last, file.mark.id + _ENTRIES_A_COMMIT))):
            for place, new in _days_in(ledger, calendar, file.mark.id, reached.id).items():
                entries = _joined(file.entries(place), new)
                file.put(place, entries, _summarised(ledger, calendar, kinds, place, entries))
                done.add(place)
            file.commit(Mark(recipe, reached.id, reached.hash))
    return len(done)


def check_summaries(ledger: Ledger, calendar: Calendar, kinds: Sequence[SummaryKind[Any]], *, after: int = 0) -> int:
    """Makes again every stored day with an entry past `after`, and says how many. Raises Discrepancy."""

    def differs(place: TableDay) -> Discrepancy:
        return Discrepancy(f"The summary of {place.table} on {place.day} is not what the events give. {_MEND}")

    with _usable(ledger, calendar) as file:
        kinds = [kind for kind in kinds if kind.label in file.mark.recipe.split()]
        due, extents = _days_in(ledger, calendar, after, file.mark.id), file.days()
        places = sorted(
            due.keys() | {place for place, extent in extents.items() if not after or extent.through > after}
        )
        names = {kind.name for kind in kinds}
        for place in places:
            try:
                entries = file.entries(place)
                recent = DayEntries(*([number for number in ids if number > after] for ids in entries))
                if recent != due.get(place) or entries.extent != extents[place]:
                    raise differs(place)
                stored = sorted(each for each in file.stored(place) if each.kind in names)
                made = sorted(_summarised(ledger, calendar, kinds, place, entries))
                if stored != made and not _alike(
                    *([[*s[:2], orjson.loads(s.value)] for s in x] for x in (stored, made))
                ):
                    raise differs(place)
            except (TypeError, ValueError):
                raise differs(place) from None
        if not after and file.strays():
            raise Discrepancy(f"{path_of(ledger.store.path)} has summaries of days with no play. {_MEND}")
    return len(places)


def checked_in_words(days: int) -> list[str]:
    return [f"The summaries of {counted(days, 'table day')} follow from the events."] * bool(days)


def _alike(one: object, other: object) -> bool:
    """Another machine may round a statistic's last digits differently. Money is in integers, and must be equal."""
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-6)
    if isinstance(one, dict) and isinstance(other, dict):
        return _alike([*map(list, one.items())], [*map(list, other.items())])
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_alike, one, other))
    return one == other


def _recipe(calendar: Calendar, kinds: Iterable[SummaryKind[Any]]) -> list[str]:
    return [f"{calendar.zone.key}@{calendar.day_starts}", *sorted(kind.label for kind in kinds)]


def _is_of(ledger: Ledger, mark: Mark) -> bool:
    """False once the ledger has been replaced by an earlier backup, or by another."""
    entry = ledger.entry(mark.id)
    return bool(entry and entry.hash == mark.hash)


@contextmanager
def _usable(ledger: Ledger, calendar: Calendar, *kinds: SummaryKind[Any]) -> Iterator[SummaryFile]:
    with reading_summaries(ledger.store.path) as file, empty_summaries() as empty:
        fits = set(_recipe(calendar, kinds)) <= set(file.mark.recipe.split()) and _is_of(ledger, file.mark)
        yield file if fits else empty


def _last_released(snapshot: Snapshot, table: str) -> int:
    closing = snapshot.last_closings.get(table)
    return closing.id if closing else 0


def _parsed(kind: SummaryKind[T], stored: Iterable[tuple[str, bytes]]) -> list[tuple[str, T]]:
    try:
        return [(key, kind.adapter.validate_json(value)) for key, value in sorted(stored)]
    except ValidationError:
        raise BadInput(f"A stored summary is damaged. {_MEND}") from None


def _place_of(closing: Entry, calendar: Calendar) -> TableDay:
    if (mode := _MODE.match(closing.data_json)) and '"played_at_ms"' not in closing.data_json:
        return TableDay(calendar.gaming_day(closing.time_ms), closing.chain, mode[1])  # much quicker than parsing
    closed = ClosedRound.of(closing)
    return TableDay(calendar.gaming_day(closed.played_ms), closed.table, closed.mode)


def _mentions(closing: Entry, names: Sequence[str] | None) -> bool:
    return names is None or any(name in closing.data_json for name in names)


def _days_in(
    ledger: Ledger, calendar: Calendar, after: int, as_of: int, names: Sequence[str] | None = None
) -> dict[TableDay, DayEntries]:
    """The closings and corrections in a stretch of the ledger, by the day on which their round was played."""
    days: dict[TableDay, DayEntries] = defaultdict(lambda: DayEntries([], []))
    for closing in ledger.entries(ROUND_CLOSED, after=after, as_of=as_of):
        if _mentions(closing, names):
            days[_place_of(closing, calendar)].closings.append(closing.id)
    for correction in ledger.entries(ROUND_CORRECTED, after=after, as_of=as_of):
        for closing in ledger.round_entries(correction.chain, correction.round or 0, ROUND_CLOSED):
            days[_place_of(closing, calendar)].corrections.append(correction.id)
    return dict(days)


def _joined(stored: DayEntries, later: DayEntries | None) -> DayEntries:
    return DayEntries(stored.closings + later.closings, stored.corrections + later.corrections) if later else stored


def _within(entries: DayEntries, last_closing: int, as_of: int) -> DayEntries:
    return DayEntries(
        [n for n in entries.closings if n <= last_closing], [n for n in entries.corrections if n <= as_of]
    )


def _rounds(ledger: Ledger, entries: DayEntries, names: Sequence[str] | None = None) -> Iterator[ClosedRound]:
    closings = (closing for closing in ledger.with_ids(entries.closings) if _mentions(closing, names))
    return with_corrections(closings, ledger.with_ids(entries.corrections))


def _tallied(kinds: Sequence[SummaryKind[T]], rounds: Iterable[ClosedRound], starts_ms: int) -> list[Mapping[str, T]]:
    tallies, closed = [kind.tally() for kind in kinds], None
    for closed in rounds:
        for tally in tallies:
            tally.add(closed)
    return [tally.summaries(starts_ms) if closed else {} for tally in tallies]


def _summarised(
    ledger: Ledger, calendar: Calendar, kinds: Sequence[SummaryKind[Any]], place: TableDay, entries: DayEntries
) -> list[Stored]:
    made = zip(kinds, _tallied(kinds, _rounds(ledger, entries), calendar.start_ms(place.day)), strict=True)
    return [Stored(kind.name, key, kind.adapter.dump_json(value)) for kind, each in made for key, value in each.items()]

"""Summaries of each table's gaming days, so that a report or a player's page costs as much as its answer.

    PLAYERS = SummaryKind("players", 1, PlayerDay, PlayerTally)
    for day, table, key, value in read_summaries(snapshot, PLAYERS, "live", keys=["p7"]): ...

The answer never depends on what is stored. A stored day is used only if it takes in exactly the entries that the
snapshot discloses. A day with a later round or correction, or one cut short by the card delay or an as-of event, is
summarised from the ledger on the spot. The index of rounds is stored, refreshed and checked along with the summaries.

Hands between players are summarised while their unturned cards are still hidden, so no kind may tell of those cards.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property, partial
from itertools import chain
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import orjson
from pydantic import TypeAdapter, ValidationError

from service.basics.clock import Calendar, DayStart
from service.basics.errors import BadInput
from service.basics.formatting import counted
from service.evidence.bundles.manifest import Discrepancy
from service.evidence.played import RoundReading
from service.evidence.snapshot import Snapshot
from service.ledger.closed import ClosedRound
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.ledger.ledger import Ledger
from service.ledger.round_filter import RoundFilter, WantedHand
from service.ledger.round_index import RoundFacts
from service.ledger.search import closings_amended, closings_between, entries_with_ids, marked_rounds
from service.ledger.summary_file import (
    DayExtent,
    StoredSummary,
    SummaryFile,
    SummaryProgress,
    TableDay,
    path_of,
    reading_summaries,
    writing_summaries,
)

T = TypeVar("T")
Summed = TypeVar("Summed", covariant=True)

_ENTRIES_PER_COMMIT = 2_000_000  # so that a first summary of years of play survives being stopped
_REMEDY = "`pitwatch summarise --afresh` makes the summaries again."


class DayTally(Protocol[Summed]):
    """Sums up one table's rounds on one gaming day, in one mode."""

    def add(self, reading: RoundReading) -> None:
        """Takes the next round, in the order closed."""

    def summaries(self, starts_ms: int) -> Mapping[str, Summed]:
        """Gives one summary for each key. The day began at `starts_ms`."""


@dataclass(frozen=True)
class SummaryKind(Generic[T]):
    """One way of summing up a table's day."""

    name: str
    version: int  # raise it whenever its tally would give something else
    shape: type[T]
    tally: Callable[[], DayTally[T]]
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


def open_summaries(ledger: Ledger, calendar: Calendar, *kinds: SummaryKind[Any]) -> AbstractContextManager[SummaryFile]:
    """Opens the stored summaries and index. They read as empty unless made by this calendar and with these kinds."""
    return reading_summaries(ledger, partial(_is_made_by, calendar, kinds))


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
    """Gives the summaries by day, then table.

    `keys` are for a kind whose keys are pseudonyms, and whose summaries depend only on that player's rounds.
    `other_modes` is told how many rounds of each were passed over.
    """
    ledger = snapshot.ledger
    calendar = snapshot.venue.calendar
    as_of = snapshot.as_of
    with open_summaries(ledger, calendar, kind) as file:
        stored_days = file.days(first_day, last_day)
        changed_days = _days_changed(ledger, calendar, min(file.progress.id, as_of), as_of, keys)
        values_by_day = file.values_by_day(kind.name, keys or (), mode)

        def is_stored(place: TableDay, last_closing: int) -> bool:
            return place not in changed_days and stored_days[place].last_closing <= last_closing

        def closings_on(place: TableDay, last_closing: int) -> list[int]:
            closings = {*_indexed_closings(file, calendar, place, keys), *changed_days.get(place, ())}
            return sorted(closing for closing in closings if closing <= last_closing)

        for place in sorted(stored_days.keys() | changed_days.keys()):
            if not (first_day <= place.day <= last_day and has_table(place.table)):
                continue
            last = _last_disclosable_closing(snapshot, place.table) if kind.tells_of_cards else as_of
            if place.mode != mode:
                rounds = stored_days[place].rounds if is_stored(place, last) else len(closings_on(place, last))
                if rounds and other_modes is not None:
                    other_modes[place.mode] += rounds
                continue
            if is_stored(place, last):
                values = file.values(place, kind.name) if keys is None else values_by_day.get(place, [])
                found: Mapping[str, T] = _parsed(kind, values)
            else:
                found = _tallied(ledger, kind, closings_on(place, last), as_of, calendar.start_ms(place.day))
            for key in sorted(found):
                if keys is None or key in keys:
                    yield Summary(place.day, place.table, key, found[key])


def summary_keys(
    ledger: Ledger, calendar: Calendar, kind: SummaryKind[Any], containing: str = "", most: int = -1
) -> list[str]:
    """Gives the keys that have a stored summary, shortest first. Those of the last few minutes' play may be missing."""
    with open_summaries(ledger, calendar, kind) as file:
        return file.keys(kind.name, containing, most)


def main_mode(snapshot: Snapshot) -> str | None:
    """Gives `live` if a live round has been played, or else `simulated` if a simulated one has."""
    ledger = snapshot.ledger
    with open_summaries(ledger, snapshot.venue.calendar) as file:
        modes = file.modes(snapshot.as_of)
        later_closings = ledger.entries(RoundClosed.type, after=file.progress.id, as_of=snapshot.as_of)
    return main_mode_among(chain(modes, (closing.read(RoundClosed).mode for closing in later_closings)))


def main_mode_among(modes: Iterable[str]) -> str | None:
    """Gives `live` as soon as that comes, or else `simulated` if that came."""
    found = None
    for mode in modes:
        if mode == "live":
            return mode
        if mode == "simulated":
            found = mode
    return found


def is_behind(ledger: Ledger, calendar: Calendar) -> bool:
    """Whether a round has been closed, corrected or disputed since the last refresh."""
    with open_summaries(ledger, calendar) as file:
        done = file.progress.id
    return any(closings_between(ledger, done + 1, ledger.last_id())) or bool(closings_amended(ledger, done))


def refresh_summaries(
    ledger: Ledger, calendar: Calendar, kinds: Sequence[SummaryKind[Any]], *, afresh: bool = False
) -> int:
    """Summarises and indexes each table day that has changed, and says how many there were."""
    recipe = " ".join(_recipe(calendar, kinds))
    last_id = ledger.last_id()
    refreshed: set[TableDay] = set()
    with writing_summaries(ledger.store.path, afresh=afresh) as file:
        if not (file.is_of(ledger) and _is_made_by(calendar, kinds, file) and _has_only(kinds, file)):
            file.clear()
        while file.progress.id < last_id:
            (reached,) = ledger.with_ids([min(last_id, file.progress.id + _ENTRIES_PER_COMMIT)])
            for place, changed in _days_changed(ledger, calendar, file.progress.id, reached.id).items():
                closings = sorted(changed.union(_indexed_closings(file, calendar, place)))
                rounds, summaries = _summarised(ledger, kinds, closings, reached.id, calendar.start_ms(place.day))
                file.put(place, DayExtent.of(closings), summaries)
                for facts in rounds:
                    if facts.closing in changed:
                        file.index.put(facts)
                refreshed.add(place)
            file.commit(SummaryProgress(recipe, reached.id, reached.hash))
    return len(refreshed)


def check_summaries(ledger: Ledger, calendar: Calendar, kinds: Sequence[SummaryKind[Any]], *, after: int = 0) -> int:
    """Makes again every stored day that has changed since entry `after`, and says how many. Raises Discrepancy."""
    with open_summaries(ledger, calendar) as file:
        after = min(after, file.progress.id)
        kinds = [kind for kind in kinds if kind.label in file.progress.recipe.split()]
        stored_days = file.days()
        places = {place for place, extent in stored_days.items() if extent.last_closing > after or not after}
        places.update(_days_changed(ledger, calendar, after, after))
        checked = 0
        for place in sorted(places):
            closings = list(_indexed_closings(file, calendar, place))
            is_whole = stored_days.get(place) == DayExtent.of(closings)
            if not (is_whole and _is_right(ledger, file, kinds, place, closings, calendar.start_ms(place.day))):
                raise Discrepancy(f"The summary of {place.table} on {place.day} is not what the events give. {_REMEDY}")
            checked += sum(closing > after for closing in closings)
        path = path_of(ledger.store.path)
        played = sum(1 for _ in closings_between(ledger, after + 1, file.progress.id))
        if not checked == played == file.index.count(after):
            raise Discrepancy(f"{path} does not have the same rounds as the ledger. {_REMEDY}")
        if not after and file.has_strays():
            raise Discrepancy(f"{path} has summaries of days with no play. {_REMEDY}")
    return len(places)


def checked_in_words(days: int) -> list[str]:
    """Gives the line, if any, that `verify` prints about the summaries."""
    return [f"The summaries of {counted(days, 'table day')} follow from the events."] if days else []


def _is_right(
    ledger: Ledger,
    file: SummaryFile,
    kinds: Sequence[SummaryKind[Any]],
    place: TableDay,
    closings: list[int],
    starts_ms: int,
) -> bool:
    """Whether a day's rows in the index, and its summaries, are what the ledger gives for these closings."""
    if not closings or max(closings) > file.progress.id:
        return False
    names = {kind.name for kind in kinds}
    try:
        rounds, made = _summarised(ledger, kinds, closings, file.progress.id, starts_ms)
        stored = [summary for summary in file.summaries(place) if summary.kind in names]
        are_equal = sorted(stored) == sorted(made) or _alike(_as_json(stored), _as_json(made))
    except (LookupError, TypeError, ValueError):  # what is stored names no closing, or is not JSON
        return False
    return are_equal and file.index.holds(rounds)


def _as_json(summaries: list[StoredSummary]) -> list[object]:
    return [[kind, key, orjson.loads(value)] for kind, key, value in sorted(summaries)]


def _alike(one: object, other: object) -> bool:
    """Whether two pieces of JSON are equal, but for a statistic's last digits, which machines may round differently."""
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-6)
    if isinstance(one, dict) and isinstance(other, dict):
        return list(one) == list(other) and all(_alike(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_alike, one, other))
    return one == other


def _recipe(calendar: Calendar, kinds: Iterable[SummaryKind[Any]]) -> list[str]:
    days = [_word_for(calendar.first), *(f"{first_day}:{_word_for(start)}" for first_day, start in calendar.changes)]
    return [*days, *sorted(kind.label for kind in kinds)]


def _word_for(start: DayStart) -> str:
    return f"{start.zone.key}@{start.time_of_day}"


def _is_made_by(calendar: Calendar, kinds: Iterable[SummaryKind[Any]], file: SummaryFile) -> bool:
    """Whether a file has these kinds and this calendar's days. A change after its last day spoils none of them."""
    last_day = file.last_day()
    so_far = calendar._replace(changes=tuple(each for each in calendar.changes if each.first_day <= last_day))
    return set(_recipe(so_far, kinds)) <= set(file.progress.recipe.split())


def _has_only(kinds: Iterable[SummaryKind[Any]], file: SummaryFile) -> bool:
    """Whether a file has no other kind of summary, which a refresh would leave behind."""
    stored = {word for word in file.progress.recipe.split() if "@" not in word}
    return stored <= {kind.label for kind in kinds}


def _last_disclosable_closing(snapshot: Snapshot, table: str) -> int:
    closing = snapshot.last_closings.get(table)
    return closing.id if closing else 0


def _parsed(kind: SummaryKind[T], stored: Iterable[tuple[str, bytes]]) -> dict[str, T]:
    try:
        return {key: kind.adapter.validate_json(value) for key, value in stored}
    except ValidationError:
        raise BadInput(f"A stored summary is damaged. {_REMEDY}") from None


def _days_changed(
    ledger: Ledger, calendar: Calendar, after: int, as_of: int, players: Sequence[str] | None = None
) -> dict[TableDay, set[int]]:
    """Gives the closings up to `as_of` of the rounds that were closed or amended since `after`, by day of play."""
    closings = chain(sorted(closings_amended(ledger, after)), closings_between(ledger, after + 1, as_of))
    # A correction may have given a hand to one of the players.
    corrected = {(entry.chain, entry.round) for entry in ledger.entries(RoundCorrected.type, after=after)}
    days = defaultdict(set)
    for closed in map(ClosedRound.of, entries_with_ids(ledger, closings)):
        is_theirs = players is None or any(player in players for player in closed.players.values())
        if is_theirs or (closed.table, closed.number) in corrected:
            place = TableDay(calendar.gaming_day(closed.played_ms), closed.table, closed.mode)
            days[place].add(closed.closed_id)
    return dict(days)


def _indexed_closings(
    file: SummaryFile, calendar: Calendar, place: TableDay, players: Sequence[str] | None = None
) -> Iterator[int]:
    """Gives the closings that the index has for a table day, or only those in which one of the players had a hand."""
    wanted = RoundFilter(
        start_ms=calendar.start_ms(place.day),
        end_ms=calendar.start_ms(place.day + timedelta(days=1)),
        hands=frozenset([WantedHand(frozenset(players))] if players else []),
        mode=place.mode,
        chain=place.table,
    )
    return wanted.find_in(file.index)


def _tallied(ledger: Ledger, kind: SummaryKind[T], closings: list[int], as_of: int, starts_ms: int) -> Mapping[str, T]:
    """Gives one kind's summaries of a day's rounds."""
    tally = kind.tally()
    for marked in marked_rounds(ledger, closings, as_of):
        tally.add(RoundReading(marked.read()))
    return tally.summaries(starts_ms) if closings else {}


def _summarised(
    ledger: Ledger, kinds: Sequence[SummaryKind[Any]], closings: list[int], as_of: int, starts_ms: int
) -> tuple[list[RoundFacts], list[StoredSummary]]:
    """Gives all that is stored about a day's rounds, reading each round only once."""
    rounds = []
    tallies = [kind.tally() for kind in kinds]
    for marked in marked_rounds(ledger, closings, as_of):
        reading = RoundReading(marked.read())
        rounds.append(RoundFacts.of(reading.closed, marked.marking))
        for tally in tallies:
            tally.add(reading)
    summaries = []
    for kind, tally in zip(kinds, tallies, strict=True):
        for key, value in tally.summaries(starts_ms).items():
            summaries.append(StoredSummary(kind.name, key, kind.adapter.dump_json(value)))
    return rounds, summaries

"""Summaries of each table's gaming days, so that a report or a player's page costs as much as its answer.

    PLAYERS = SummaryKind("players", 1, PlayerDay, PlayerTally)
    for day, table, key, value in read_summaries(snapshot, PLAYERS, "live", keys=["p7"]): ...

The answer never depends on what is stored. A stored day is used only if it takes in exactly the entries that the
snapshot discloses. A day with a later round or correction, or one cut short by the card delay or an as-of event, is
summarised from the ledger on the spot. The index of rounds is stored, refreshed and checked along with the summaries.
If the file proves damaged, it is thrown away, and the rest of the answer comes from the ledger.

Hands between players are summarised while their unturned cards are still hidden, so no kind may tell of those cards.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from pydantic import TypeAdapter, ValidationError

from service.basics.clock import Calendar, DayStart
from service.evidence.played import RoundReading
from service.evidence.snapshot import Snapshot
from service.ledger.checked_file import DamagedFile
from service.ledger.closed import ClosedRound
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.ledger.ledger import Ledger
from service.ledger.round_filter import RoundFilter, WantedHand
from service.ledger.round_index import RoundFacts
from service.ledger.search import closings_amended, closings_between, entries_with_ids, marked_rounds, pseudonyms_since
from service.ledger.summary_file import (
    DaySummaries,
    SummaryFile,
    SummaryProgress,
    TableDay,
    reading_summaries,
    update_summaries,
)

T = TypeVar("T")
Summed = TypeVar("Summed", covariant=True)

_ENTRIES_PER_COMMIT = 2_000_000  # so that a first summary of years of play survives being stopped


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


def stream_from_summaries(
    ledger: Ledger, calendar: Calendar, read: Callable[[SummaryFile], Iterable[T]], *kinds: SummaryKind[Any]
) -> Generator[T, None, None]:
    """Gives what `read` finds with the stored file, which is empty unless made by this calendar and with these kinds.

    If the file proves damaged, `read` starts again with an empty one. It must then give the same items in the same
    order, since those that were given already are passed over.
    """
    given = 0
    try:
        with reading_summaries(ledger, partial(_is_made_by, calendar, kinds)) as file:
            for item in read(file):
                yield item
                given += 1
    except DamagedFile:
        yield from islice(read(SummaryFile()), given, None)


def ask_summaries(ledger: Ledger, calendar: Calendar, read: Callable[[SummaryFile], T], *kinds: SummaryKind[Any]) -> T:
    """Works like `stream_from_summaries`, for a single answer."""
    (answer,) = stream_from_summaries(ledger, calendar, lambda file: [read(file)], *kinds)
    return answer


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

    def read(file: SummaryFile) -> Iterator[Summary[T]]:
        stored_days = file.days(first_day, last_day)
        changed_days = days_changed(ledger, calendar, min(file.progress.id, as_of), as_of, keys)
        their_days = stored_days.keys() if keys is None else file.days_of(keys)
        passed_over: Counter[str] = Counter()

        def is_stored(place: TableDay, last_closing: int) -> bool:
            return place not in changed_days and stored_days[place].last_closing <= last_closing

        def closings_on(place: TableDay, last_closing: int) -> list[int]:
            closings = {*indexed_closings(file, calendar, place, keys), *changed_days.get(place, ())}
            return sorted(closing for closing in closings if closing <= last_closing)

        for place in sorted(stored_days.keys() | changed_days.keys()):
            if not (first_day <= place.day <= last_day and has_table(place.table)):
                continue
            last = _last_disclosable_closing(snapshot, place.table) if kind.tells_of_cards else as_of
            if place.mode != mode:
                rounds = stored_days[place].rounds if is_stored(place, last) else len(closings_on(place, last))
                if rounds:
                    passed_over[place.mode] += rounds
                continue
            if is_stored(place, last):
                values = file.values(place, kind.name) if place in their_days else {}
                found: Mapping[str, T] = _parsed(file, kind, values, keys)
            else:
                found = _tallied(ledger, kind, closings_on(place, last), as_of, calendar.start_ms(place.day))
            for key in sorted(found):
                if keys is None or key in keys:
                    yield Summary(place.day, place.table, key, found[key])
        if other_modes is not None:
            other_modes.update(passed_over)

    return stream_from_summaries(ledger, calendar, read, kind)


def summary_keys(
    ledger: Ledger, calendar: Calendar, kind: SummaryKind[Any], containing: str = "", most: int | None = None
) -> list[str]:
    """Gives the pseudonyms that have a summary of this kind, and those seen since the last refresh, shortest first."""
    stored, done = ask_summaries(ledger, calendar, lambda file: (file.key_counts(kind.name), file.progress.id), kind)
    keys = {*stored, *pseudonyms_since(ledger, done)}
    wanted = containing.lower()
    found = [key for key in keys if wanted in key.lower()]
    return sorted(found, key=lambda key: (len(key), key))[:most]


def main_mode(snapshot: Snapshot) -> str | None:
    """Gives `live` if a live round has been played, or else `simulated` if a simulated one has."""
    ledger = snapshot.ledger
    as_of = snapshot.as_of
    modes, done = ask_summaries(ledger, snapshot.venue.calendar, lambda file: (file.modes(as_of), file.progress.id))
    later_closings = ledger.entries(RoundClosed.type, after=done, as_of=as_of)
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
    done = ask_summaries(ledger, calendar, lambda file: file.progress.id)
    return any(closings_between(ledger, done + 1, ledger.last_id())) or bool(closings_amended(ledger, done))


def refresh_summaries(
    ledger: Ledger, calendar: Calendar, kinds: Sequence[SummaryKind[Any]], *, afresh: bool = False
) -> int:
    """Summarises and indexes each table day that has changed, and says how many there were."""
    recipe = " ".join(_recipe(calendar, kinds))
    last_id = ledger.last_id()

    def refresh(file: SummaryFile) -> int:
        refreshed: set[TableDay] = set()
        if not (file.is_of(ledger) and _is_made_by(calendar, kinds, file) and _has_only(kinds, file)):
            file.clear()
        while file.progress.id < last_id:
            (reached,) = ledger.with_ids([min(last_id, file.progress.id + _ENTRIES_PER_COMMIT)])
            for place, changed in days_changed(ledger, calendar, file.progress.id, reached.id).items():
                closings = sorted(changed.union(indexed_closings(file, calendar, place)))
                rounds, summaries = summarise_day(ledger, kinds, closings, reached.id, calendar.start_ms(place.day))
                file.put(place, rounds, summaries)
                refreshed.add(place)
            file.commit(SummaryProgress(recipe, reached.id, reached.hash))
        return len(refreshed)

    return update_summaries(ledger.store.path, refresh, afresh=afresh)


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


def _parsed(
    file: SummaryFile, kind: SummaryKind[T], stored: Mapping[str, bytes], keys: Sequence[str] | None
) -> dict[str, T]:
    try:
        return {key: kind.adapter.validate_json(value) for key, value in stored.items() if keys is None or key in keys}
    except ValidationError as error:
        file.condemn()
        raise DamagedFile("a summary is not of its kind") from error


def days_changed(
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


def indexed_closings(
    file: SummaryFile, calendar: Calendar, place: TableDay, players: Sequence[str] | None = None
) -> list[int]:
    """Gives the closings that the index has for a table day, or only those in which one of the players had a hand."""
    wanted = RoundFilter(
        start_ms=calendar.start_ms(place.day),
        end_ms=calendar.start_ms(place.day + timedelta(days=1)),
        hands=frozenset([WantedHand(frozenset(players))] if players else []),
        mode=place.mode,
        chain=place.table,
    )
    with file.index(place) as index:
        return wanted.find_in(index)


def _tallied(ledger: Ledger, kind: SummaryKind[T], closings: list[int], as_of: int, starts_ms: int) -> Mapping[str, T]:
    """Gives one kind's summaries of a day's rounds."""
    tally = kind.tally()
    for marked in marked_rounds(ledger, closings, as_of):
        tally.add(RoundReading(marked.read()))
    return tally.summaries(starts_ms) if closings else {}


def summarise_day(
    ledger: Ledger, kinds: Sequence[SummaryKind[Any]], closings: list[int], as_of: int, starts_ms: int
) -> tuple[list[RoundFacts], DaySummaries]:
    """Gives all that is stored about a day's rounds, reading each round only once."""
    rounds = []
    tallies = [kind.tally() for kind in kinds]
    for marked in marked_rounds(ledger, closings, as_of):
        reading = RoundReading(marked.read())
        rounds.append(RoundFacts.of(reading.closed, marked.marking))
        for tally in tallies:
            tally.add(reading)
    summaries = {}
    for kind, tally in zip(kinds, tallies, strict=True):
        values = tally.summaries(starts_ms)
        summaries[kind.name] = {key: kind.adapter.dump_json(value) for key, value in values.items()}
    return rounds, summaries

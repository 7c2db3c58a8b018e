"""The file beside the ledger that holds the summaries of days and the index of rounds.

It is never evidence, and may be deleted at any time. It is a file of its own so that writing it never holds up a table,
and so that backups and migrations leave it out. It is a checked file, so any read may raise DamagedFile. It holds:

    ("progress",)               a SummaryProgress
    ("months",)                 the first day of each month with play
    ("days", month)             the DayExtent of each table day in that month
    ("index", place)            a table day's RoundIndex
    ("summaries", place, kind)  a table day's summaries of one kind, by key
    ("places", key)             the table days on which a pseudonym has had a hand or a summary
    ("keys", kind)              the number of table days on which each key has a summary
"""

import heapq
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

from msgspec import msgpack

from service.ledger.checked_file import CheckedFile, Name, reading, update
from service.ledger.ledger import Ledger
from service.ledger.round_filter import RoundFilter
from service.ledger.round_index import DayExtent, RoundFacts, RoundIndex
from service.ledger.search import NEVER

T = TypeVar("T")

_VERSION = 4  # raise it whenever the layout or the facts of a round change

DaySummaries = Mapping[str, Mapping[str, bytes]]
"""A table day's summaries as JSON, by kind and then by key."""


class SummaryProgress(NamedTuple):
    """How the file was made, and the last entry of the ledger that it takes in."""

    recipe: str = ""  # words for the calendar and for each kind of summary
    id: int = 0
    hash: str = ""


class TableDay(NamedTuple):
    """One table's play on one gaming day, in one mode."""

    day: date
    table: str
    mode: str

    @property
    def month(self) -> date:
        return self.day.replace(day=1)


def path_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.summaries")


class SummaryFile:
    """The stored summaries and index. Without a file, it is empty."""

    def __init__(self, file: CheckedFile | None = None) -> None:
        self._file = file or CheckedFile()
        self._unsaved: dict[Name, object] = {}  # values that many days change, which are written once at the commit
        self.progress = self._get(("progress",), SummaryProgress)

    def is_of(self, ledger: Ledger) -> bool:
        """Whether it was made from this ledger, which may since have been replaced by a backup or by another."""
        entry = ledger.entry(self.progress.id)
        return entry is not None and entry.hash == self.progress.hash

    def days(self, first: date = date.min, last: date = date.max) -> dict[TableDay, DayExtent]:
        found = {}
        for month in sorted(self._get(("months",), set[date])):
            if first.replace(day=1) <= month <= last:
                for place, extent in self._get(("days", month), dict[TableDay, DayExtent]).items():
                    if place.month == month and first <= place.day <= last:
                        found[place] = extent
        return found

    def last_day(self) -> date:
        """Gives the latest day with play, or `date.min` if there is none."""
        last_month = max(self._get(("months",), set[date]), default=date.min)
        return max((place.day for place in self.days(last_month)), default=date.min)

    def modes(self, as_of: int) -> set[str]:
        """Gives the modes in which a round had been closed by entry `as_of`."""
        return {place.mode for place, extent in self.days().items() if extent.first_closing <= as_of}

    def values(self, place: TableDay, kind: str) -> dict[str, bytes]:
        """Gives a day's summaries of one kind, by key."""
        return self._get(("summaries", place, kind), dict[str, bytes])

    def key_counts(self, kind: str) -> dict[str, int]:
        """Gives the number of table days on which each key has a summary of one kind."""
        return self._get(("keys", kind), dict[str, int])

    def days_of(self, pseudonyms: Collection[str]) -> set[TableDay]:
        """Gives every day on which one of these players has a hand or a summary, and perhaps a few more."""
        if "" in pseudonyms:  # hands with no name are everywhere, so their days are not listed
            return set(self.days())
        return {place for player in pseudonyms for place in self._get(("places", player), set[TableDay])}

    def index(self, place: TableDay) -> RoundIndex:
        """Gives a day's index, which the caller must close."""
        return RoundIndex(self._file.get(("index", place)))

    def find(
        self, wanted: RoundFilter, first: int = 1, last: int = NEVER, *, newest_first: bool = False
    ) -> Iterator[int]:
        """Gives the closings, from `first` to `last`, of the indexed rounds that pass. It reads days lazily."""
        sign = -1 if newest_first else 1
        starts = {
            place: sign * (extent.last_closing if newest_first else extent.first_closing)
            for place, extent in self._days_to_search(wanted, first, last).items()
        }
        waiting: list[int] = []  # found, but a day that is yet to be read may have rounds that come before them
        for place in sorted(starts, key=starts.__getitem__):
            while waiting and waiting[0] < starts[place]:
                yield sign * heapq.heappop(waiting)
            with self.index(place) as index:
                for closing in wanted.find_in(index, first, last):
                    heapq.heappush(waiting, sign * closing)
        for closing in sorted(waiting):
            yield sign * closing

    def put(self, place: TableDay, rounds: Sequence[RoundFacts], summaries: DaySummaries) -> None:
        """Stores a day's index and summaries in place of those that it had."""
        self._changing(("months",), set[date]).add(place.month)
        self._changing(("days", place.month), dict[TableDay, DayExtent])[place] = DayExtent.of(rounds)
        with RoundIndex.of(rounds) as index:
            self._file.put(("index", place), index.as_bytes())
        for player in players_in(rounds, summaries):
            self._changing(("places", player), set[TableDay]).add(place)
        for kind, values in summaries.items():
            self._count_keys(kind, self.values(place, kind), values)
            self._file.put(("summaries", place, kind), msgpack.encode(values))

    def commit(self, progress: SummaryProgress) -> None:
        self._unsaved["progress",] = progress
        for name, value in self._unsaved.items():
            self._file.put(name, msgpack.encode(value))
        self._unsaved.clear()
        self._file.commit()
        self.progress = progress

    def clear(self) -> None:
        self._file.clear()
        self._unsaved.clear()
        self.commit(SummaryProgress())

    def condemn(self) -> None:
        """Has the file thrown away when it is closed."""
        self._file.condemn()

    def _days_to_search(self, wanted: RoundFilter, first: int, last: int) -> dict[TableDay, DayExtent]:
        days_of_each_hand = [self.days_of(hand.players) for hand in wanted.hands if hand.players]
        return {
            place: extent
            for place, extent in self.days().items()
            if first <= extent.last_closing
            and extent.first_closing <= last
            and wanted.may_take_from(place.table, extent)
            and all(place in days for days in days_of_each_hand)
        }

    def _count_keys(self, kind: str, old: Iterable[str], new: Iterable[str]) -> None:
        changes = Counter(list(new))
        changes.subtract(list(old))
        for key, change in changes.items():
            if change:
                counts = self._changing(("keys", kind), dict[str, int])
                counts[key] = counts.get(key, 0) + change
                if not counts[key]:
                    del counts[key]

    def _get(self, name: Name, shape: type[T]) -> T:
        """Gives a stored value, or an empty one of its shape."""
        if name in self._unsaved:
            return cast(T, self._unsaved[name])
        stored = self._file.get(name)
        return shape() if stored is None else msgpack.decode(stored, type=shape)

    def _changing(self, name: Name, shape: type[T]) -> T:
        """Gives a value to be changed in place. The commit stores it."""
        value = self._unsaved[name] = self._get(name, shape)
        return value


def players_in(rounds: Iterable[RoundFacts], summaries: DaySummaries) -> set[str]:
    """Gives the pseudonyms under which a day is listed."""
    players = {player for facts in rounds for player, _ in facts.hands}
    return players.union(*summaries.values()) - {""}


@contextmanager
def reading_summaries(ledger: Ledger, suits: Callable[[SummaryFile], bool]) -> Iterator[SummaryFile]:
    """Opens the file as it stands now, whatever is written meanwhile.

    An empty one stands in for a file that is not of this ledger, or that does not suit the reader.
    """
    with reading(path_of(ledger.store.path), _VERSION) as checked:
        file = SummaryFile(checked)
        yield file if file.is_of(ledger) and suits(file) else SummaryFile()


def update_summaries(database: Path, write: Callable[[SummaryFile], T], *, afresh: bool = False) -> T:
    """Runs `write` while any other writer waits. If it meets damage, it is run again on an empty file."""
    return update(path_of(database), _VERSION, lambda file: write(SummaryFile(file)), afresh=afresh)

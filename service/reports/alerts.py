"""The alerts that belong to a selection, each with its acknowledgement.

A table raises an alert on its own chain. The detectors raise theirs on the venue's, naming a table and a round. Either
goes with its round, whenever it was raised or answered; one about no round goes by its time.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from service.evidence.history import History
from service.evidence.snapshot import Venue
from service.games.game import ALERT
from service.ledger.alerts import ACKNOWLEDGED, Subject, closed_by, place_of, subject_of
from service.ledger.closed import ClosedRound
from service.ledger.entry import VENUE, Entry


class Alert(NamedTuple):
    venue: Venue
    entry: Entry
    table: str | None
    round: int | None
    answer: Entry | None


class Alerts:
    def __init__(self, history: History) -> None:
        self._history = history
        # Entries are keyed so that overlapping bundles give each once.
        self._chosen: dict[tuple[str, int, int], tuple[Venue, Entry]] = {}
        self._waiting: dict[tuple[str, str, int], list[Entry]] = defaultdict(list)
        for source in history.sources:
            venue, bounds = source.venue, source.bounds
            for entry in source.record.entries(ALERT):
                table, number = place_of(entry)
                if table and number:
                    if entry.chain == VENUE:
                        self._waiting[venue.id, table, number].append(entry)
                elif bounds.has_time(entry.time_ms) and not bounds.dealers and (not table or bounds.has_table(table)):
                    self._choose(venue, entry)

    def _choose(self, venue: Venue, entry: Entry) -> None:
        self._chosen[venue.id, entry.epoch, entry.id] = venue, entry

    def add_closed(self, venue: Venue, closed: ClosedRound) -> None:
        for entry in self._waiting.pop((venue.id, closed.table, closed.number), ()):
            self._choose(venue, entry)

    def __iter__(self) -> Iterator[Alert]:
        """Once every round has been added."""
        answers = self._answers()
        for stream in (self._chosen.values(), self._history.round_entries(ALERT)):
            for venue, entry in stream:
                candidates = answers.get((venue.id, subject_of(entry, None)), ())
                answer = next((each for through, each in candidates if through >= entry.id), None)
                yield Alert(venue, entry, *place_of(entry), answer)

    def _answers(self) -> dict[tuple[str, Subject], list[tuple[int, Entry]]]:
        """By venue and subject. A report is of one mode, so that is left out of the subject."""
        answers: dict[tuple[str, Subject], list[tuple[int, Entry]]] = defaultdict(list)
        for source in self._history.sources:
            for entry in source.record.entries(ACKNOWLEDGED):
                subject, through = closed_by(entry)
                if subject.mode in (None, self._history.mode):
                    answers[source.venue.id, subject._replace(mode=None)].append((through, entry))
        return answers

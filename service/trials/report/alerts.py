"""The alerts that belong to a selection, each with its acknowledgement.

A table raises an alert on its own chain. The detectors raise theirs on the venue's, naming a table and a round. Either
goes with its round, whenever it was raised or answered; one about no round goes by its time.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from service.games.game import ALERT
from service.ledger.closed import ClosedRound
from service.ledger.entry import VENUE, Entry
from service.trials.history import History
from service.trials.release import Venue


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
                table, number = _place(entry)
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
                data, (table, number) = entry.data, _place(entry)
                about = (data.get("player") or data.get("seat")) if table else data["message"]
                candidates = answers.get((venue.id, data["kind"], table, about), ())
                answer = next((each for through, each in candidates if through >= entry.id), None)
                yield Alert(venue, entry, table, number, answer)

    def _answers(self) -> dict[tuple[object, ...], list[tuple[int, Entry]]]:
        """An acknowledgement closes every alert on the same subject, up to the one that it names."""
        answers: dict[tuple[object, ...], list[tuple[int, Entry]]] = defaultdict(list)
        for source in self._history.sources:
            for entry in source.record.entries("alert_acknowledged"):
                data = entry.data
                if data["mode"] in (None, self._history.mode):
                    answers[source.venue.id, data["kind"], data["table"], data["about"]].append(
                        (data["through"], entry)
                    )
        return answers


def _place(entry: Entry) -> tuple[str | None, int | None]:
    if entry.chain != VENUE:
        return entry.chain, entry.round
    data = entry.data
    return data.get("table"), data.get("round")

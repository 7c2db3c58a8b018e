"""The alerts that belong to a selection, each with its acknowledgement.

A table raises an alert on its own chain. The detectors raise theirs on the venue's, naming a table and a round. Either
goes with its round, whenever it was raised or answered; one about no round goes by its time.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from service.evidence.history import History
from service.evidence.snapshot import Venue
from service.evidence.sources import HistorySource
from service.games.alerts import AlertRaised
from service.ledger.alerts import AlertSubject, closed_by, subject_of, table_and_round_of
from service.ledger.entry import Entry
from service.ledger.events.notes import AlertAcknowledged

Rounds = dict[tuple[str, str], set[int]]  # the selected numbers, by venue and table


class ReportedAlert(NamedTuple):
    venue: Venue
    entry: Entry
    table: str | None
    round: int | None
    answer: Entry | None


def entries_about(history: History, rounds: Rounds, entry_type: str) -> Iterator[tuple[Venue, Entry]]:
    """Gives the entries of a type that belong to the selection, once each though bundles overlap."""
    found = {
        (source.venue.id, entry.epoch, entry.id): (source.venue, entry)
        for source in history.sources
        for entry in source.events.entries(entry_type)
        if _belongs(source, entry, rounds)
    }
    return iter(found.values())


def _belongs(source: HistorySource, entry: Entry, rounds: Rounds) -> bool:
    table, number = table_and_round_of(entry)
    bounds = source.filter
    if table and number:
        return number in rounds.get((source.venue.name, table), ())
    return bounds.has_time(entry.time_ms) and not bounds.picks_rounds and (not table or bounds.has_table(table))


def alerts_of(history: History, rounds: Rounds) -> Iterator[ReportedAlert]:
    answers = _answers(history)
    for venue, entry in entries_about(history, rounds, AlertRaised.type):
        candidates = answers.get((venue.id, subject_of(entry, None)), ())
        answer = next((each for through, each in candidates if through >= entry.id), None)
        yield ReportedAlert(venue, entry, *table_and_round_of(entry), answer)


def _answers(history: History) -> dict[tuple[str, AlertSubject], list[tuple[int, Entry]]]:
    """Gives the acknowledgements by venue and subject. A report is of one mode, so the subject leaves that out."""
    answers: dict[tuple[str, AlertSubject], list[tuple[int, Entry]]] = defaultdict(list)
    for source in history.sources:
        for entry in source.events.entries(AlertAcknowledged.type):
            subject, through = closed_by(entry)
            if subject.mode in (None, history.mode):
                answers[source.venue.id, subject._replace(mode=None)].append((through, entry))
    return answers

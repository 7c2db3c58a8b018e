"""Runs the detectors over a history, and reports each suspicion once, where its evidence first sufficed."""

from collections import defaultdict
from collections.abc import Collection

from service.evidence.history import History
from service.games.game import Json
from service.ledger.closed import ROUND_CORRECTED
from service.surveillance.detectors.favours import correction_gains
from service.surveillance.findings import Subject
from service.surveillance.watcher import Watcher


def scan_history(history: History, kinds: Collection[str]) -> tuple[list[Json], int]:
    """The findings, and how many rounds were scanned. A finding also says how often its evidence sufficed afresh."""
    watcher, corrections, rounds = Watcher(kinds), _corrections(history), 0
    rows: dict[tuple[str, Subject], Json] = {}
    for played in history.rounds():
        rounds += 1
        findings = watcher.feed(played)
        for record in corrections.get((played.venue, played.table, played.number), ()):
            findings += watcher.feed_correction(played, correction_gains(record))
        for finding in findings:
            first = finding._asdict() | {"venue": played.venue or None, "times": 0}
            row = rows.setdefault((played.venue, finding.subject), first)
            row.update(times=row["times"] + 1, last_round=finding.round)
    return list(rows.values()), rounds


def _corrections(history: History) -> dict[tuple[str, str, int | None], list[Json]]:
    records = defaultdict(list)
    for venue, entry in history.entries(ROUND_CORRECTED):
        records[venue.name, entry.chain, entry.round].append(entry.data["record"])
    return records

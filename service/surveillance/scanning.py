"""Runs the detectors over a history, and reports each suspicion once, where its evidence first sufficed."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from itertools import islice
from math import inf

from service.evidence.history import History
from service.games.common_events import PaperRoundEntered
from service.games.game import Json
from service.ledger.closed import ROUND_CORRECTED
from service.ledger.players import PLAYER_EVENTS, Players
from service.surveillance.findings import Finding, Subject
from service.surveillance.staff import Staff
from service.surveillance.stretch import Stretch, stretch_of_closed
from service.surveillance.watcher import BATCH_ROUNDS, PersonOf, Watcher


def scan_history(history: History, kinds: Collection[str]) -> tuple[list[Json], int]:
    """The findings, and how many rounds were scanned. A finding also says how often its evidence sufficed afresh."""
    rows: dict[tuple[str, Subject], Json] = {}

    def found(venue: str, findings: list[Finding]) -> None:
        for each in findings:
            if each.kind in kinds:
                row = rows.setdefault((venue, each.subject), each.as_json() | {"venue": venue or None, "times": 0})
                row.update(times=row["times"] + 1, last_round=each.round)

    person_of, corrections, rounds = _persons_in(history), defaultdict(list), 0
    watcher, staff = Watcher(kinds, person_of), Staff(person_of)
    for venue, entry in history.entries(ROUND_CORRECTED):
        corrections[venue.name, entry.chain, entry.round or 0].append(entry.data["record"])
    on_paper = {
        (venue.name, entry.chain, entry.round): entry for venue, entry in history.entries(PaperRoundEntered.type)
    }
    adjustments = deque(sorted(history.adjustments_made(), key=lambda each: each[1].time_ms))

    def adjust_until(time_ms: float) -> None:
        while adjustments and adjustments[0][1].time_ms < time_ms:
            venue, entry = adjustments.popleft()
            found(venue.name, staff.feed_adjustment(venue.name, entry))

    for stretch in _stretches(history):
        rounds += len(stretch.headings)
        for place, findings in enumerate(watcher.watch(stretch, corrections)):
            heading = stretch.headings[place]
            paper = on_paper.get(heading.place)
            adjust_until(paper.time_ms if paper else heading.time_ms)
            found(heading.venue, staff.feed_round(stretch, place, paper) + findings)
    adjust_until(inf)
    return list(rows.values()), rounds


def _stretches(history: History) -> Iterator[Stretch]:
    if not history.sheets:
        return history.map_batches(stretch_of_closed, BATCH_ROUNDS)
    rounds = history.rounds()  # sheets have only house games, and may overlap the bundles
    return map(Stretch.of, iter(lambda: list(islice(rounds, BATCH_ROUNDS)), []))


def _persons_in(history: History) -> PersonOf:
    joinings = defaultdict(list)
    for venue, entry in history.entries(*PLAYER_EVENTS):
        joinings[venue.name].append(entry)
    players = defaultdict(Players, {name: Players(entries) for name, entries in joinings.items()})
    return lambda venue, player: players[venue].pseudonyms(player)[0]

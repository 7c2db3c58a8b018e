"""Runs the detectors over a history, and reports each suspicion once, where its evidence first sufficed."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from itertools import islice
from math import inf

from service.evidence.history import History
from service.games.common_events import PaperRoundEntered
from service.games.game import Json
from service.ledger.events.rounds import RoundCorrected
from service.ledger.players import PLAYER_EVENTS, Players
from service.surveillance.detectors.staff import StaffWatcher
from service.surveillance.findings import Finding, RepeatKey
from service.surveillance.round_batch import RoundBatch, batch_of_closed
from service.surveillance.watcher import BATCH_ROUNDS, PersonOf, Watcher


def scan_history(history: History, kinds: Collection[str]) -> tuple[list[Json], int]:
    """Gives the findings, each with how often its evidence sufficed afresh, and how many rounds were scanned."""
    rows: dict[tuple[str, RepeatKey], Json] = {}

    def found(venue: str, findings: list[Finding]) -> None:
        for each in findings:
            if each.kind in kinds:
                row = rows.setdefault((venue, each.repeat_key), each.as_json() | {"venue": venue or None, "times": 0})
                row.update(times=row["times"] + 1, last_round=each.round)

    person_of = _persons_in(history)
    watcher = Watcher(kinds, person_of)
    staff = StaffWatcher(person_of)
    corrections = defaultdict(list)
    for venue, entry in history.entries(RoundCorrected.type):
        corrections[venue.name, entry.chain, entry.round or 0].append(entry.read(RoundCorrected).record)
    on_paper = {
        (venue.name, entry.chain, entry.round): entry for venue, entry in history.entries(PaperRoundEntered.type)
    }
    adjustments = deque(sorted(history.adjustments_made(), key=lambda each: each[1].time_ms))

    def adjust_until(time_ms: float) -> None:
        while adjustments and adjustments[0][1].time_ms < time_ms:
            venue, entry = adjustments.popleft()
            found(venue.name, staff.feed_adjustment(venue.name, entry))

    rounds = 0
    unjudged_games = set()
    for batch in _batches(history):
        rounds += len(batch.headings)
        unjudged_games |= {heading.unjudged_game for heading in batch.headings}
        for place, findings in enumerate(watcher.watch(batch, corrections)):
            heading = batch.headings[place]
            paper = on_paper.get(heading.key)
            adjust_until(paper.time_ms if paper else heading.time_ms)
            found(heading.venue, staff.feed_round(batch, place, paper) + findings)
    adjust_until(inf)
    for title in sorted(unjudged_games - {""}):
        history.note(
            f"Left out: the hands of {title}, whose odds are not known. Its decks and adjustments are scanned."
        )
    return list(rows.values()), rounds


def _batches(history: History) -> Iterator[RoundBatch]:
    if not history.sheets:
        return history.map_batches(batch_of_closed, BATCH_ROUNDS)
    # Sheets have only house games, and may overlap the bundles.
    rounds = (played for played in history.rounds() if not played.withdrawn)
    return map(RoundBatch.of, iter(lambda: list(islice(rounds, BATCH_ROUNDS)), []))


def _persons_in(history: History) -> PersonOf:
    joinings = defaultdict(list)
    for venue, entry in history.entries(*PLAYER_EVENTS):
        joinings[venue.name].append(entry)
    players = defaultdict(Players, {name: Players(entries) for name, entries in joinings.items()})
    return lambda venue, player: players[venue].pseudonyms(player)[0]

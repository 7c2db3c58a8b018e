"""Runs the detectors over a history, and reports each suspicion once, where its evidence first sufficed."""

from collections import defaultdict, deque
from collections.abc import Collection
from math import inf

from service.evidence.history import History
from service.evidence.played import PlayedRound
from service.evidence.records import played_round
from service.games.game import Json
from service.ledger.adjustments import MADE
from service.ledger.closed import ROUND_CORRECTED
from service.ledger.paper import PAPER_ROUND
from service.ledger.players import PLAYER_EVENTS, Players
from service.surveillance.findings import Finding, Subject
from service.surveillance.inspection import Inspection


def scan_history(history: History, kinds: Collection[str]) -> tuple[list[Json], int]:
    """The findings, and how many rounds were scanned. A finding also says how often its evidence sufficed afresh."""
    rows: dict[tuple[str, Subject], Json] = {}

    def found(venue: str, finding: Finding) -> None:
        row = rows.setdefault((venue, finding.subject), finding.as_json() | {"venue": venue or None, "times": 0})
        row.update(times=row["times"] + 1, last_round=finding.round)

    joinings, corrections = defaultdict(list), defaultdict(list)
    for venue, entry in history.entries(*PLAYER_EVENTS):
        joinings[venue.name].append(entry)
    players = defaultdict(Players, {name: Players(entries) for name, entries in joinings.items()})
    inspection = Inspection(kinds, lambda venue, player: players[venue].pseudonyms(player)[0], found)
    for venue, entry in history.entries(ROUND_CORRECTED):
        corrections[venue.name, entry.chain, entry.round].append(entry.data["record"])
    on_paper = {(venue.name, entry.chain, entry.round): entry for venue, entry in history.entries(PAPER_ROUND)}
    made = (each for each in history.entries(MADE) if each[1].data["shown"]["mode"] == history.mode)
    adjustments = deque(sorted(made, key=lambda each: each[1].time_ms))

    def adjust_until(time_ms: float) -> None:
        while adjustments and adjustments[0][1].time_ms < time_ms:
            venue, entry = adjustments.popleft()
            inspection.adjustment(venue.name, entry)

    def house_round(played: PlayedRound) -> None:
        paper = on_paper.get(place := (played.venue, played.table, played.number))
        adjust_until(paper.time_ms if paper else played.time_ms or 0)
        inspection.house_round(played, paper)
        for record in corrections.get(place, ()):
            inspection.correction(played, record)

    if history.sheets:  # they have only house games, and may overlap the bundles
        for played in history.rounds():
            house_round(played)
    else:
        for venue, closed in history.closed():
            if closed.played_game.banked:
                house_round(played_round(venue.name, closed))
            else:
                adjust_until(closed.closed_ms)
                inspection.other_round(venue.name, closed)
    adjust_until(inf)
    inspection.flush()
    return list(rows.values()), inspection.rounds

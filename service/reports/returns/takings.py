"""The summary of a table's day that a return needs: each game's win, and whatever was entered or changed afterwards."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from service.evidence.summaries import SummaryKind
from service.games.money import Money
from service.games.shapes import is_for_money
from service.ledger.closed import ClosedRound


class Change(NamedTuple):
    id: int  # of its entry
    time_ms: int
    round: int
    is_paper: bool  # otherwise a correction
    by: str
    reason: str
    win: Money  # what it added to the house's


@dataclass
class Takings:
    title: str
    banked: bool
    rounds: int = 0
    win: Money = 0
    paper_win: Money = 0
    changes: list[Change] = field(default_factory=list)


def _changes(closed: ClosedRound) -> Iterator[Change]:
    corrected = 0
    for entry in closed.corrections:
        correction = entry.data["record"]["corrections"][-1]
        win = sum(account["was"] - account["due"] for account in correction["seats"])
        corrected += win
        yield Change(entry.id, entry.time_ms, closed.number, False, entry.supervisor, correction["reason"], win)
    if "played_at_ms" in closed.record:
        reason, win = closed.record["reason"] or "", closed.record["house_net"] - corrected
        yield Change(closed.closed_id, closed.closed_ms, closed.number, True, closed.supervisor, reason, win)


class _Tally:
    def __init__(self) -> None:
        self._games: dict[str, Takings] = {}

    def add(self, closed: ClosedRound) -> None:
        record = closed.record
        if not is_for_money(record):
            return
        if (takings := self._games.get(closed.game)) is None:
            takings = self._games[closed.game] = Takings(closed.played_game.title, closed.played_game.banked)
        takings.rounds += record["status"] == "finished"
        takings.win += record["house_net"]
        takings.paper_win += record["house_net"] * ("played_at_ms" in record)
        takings.changes += _changes(closed)

    def summaries(self, starts_ms: int) -> dict[str, Takings]:
        return self._games


TAKINGS = SummaryKind("takings", 2, Takings, _Tally, tells_of_cards=False)

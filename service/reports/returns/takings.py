"""The summary of a table's day that a return needs: each game's win, and whatever was entered or changed afterwards."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from service.basics.clock import Calendar
from service.evidence.summaries import Kind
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
        yield Change(closed.closed_id, closed.closed_ms, closed.number, True, "", reason, win)


def _summarise(rounds: Sequence[ClosedRound], _calendar: Calendar) -> dict[str, Takings]:
    games: dict[str, Takings] = {}
    for closed in rounds:
        record = closed.record
        if not is_for_money(record):
            continue
        if (takings := games.get(closed.game)) is None:
            takings = games[closed.game] = Takings(closed.played_game.title, closed.played_game.banked)
        takings.rounds += record["status"] == "finished"
        takings.win += record["house_net"]
        takings.paper_win += record["house_net"] * ("played_at_ms" in record)
        takings.changes += _changes(closed)
    return games


TAKINGS = Kind("takings", 1, Takings, _summarise, tells_of_cards=False)

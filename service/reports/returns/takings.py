"""The summary of a table's day that a return needs: each game's win, and whatever was entered or changed afterwards."""

from dataclasses import dataclass, field
from typing import NamedTuple

from service.evidence.played import RoundReading
from service.evidence.summaries import SummaryKind
from service.games.money import Money
from service.games.shapes import is_for_money
from service.ledger.closed import ClosedRound
from service.ledger.entry import Entry
from service.ledger.events.rounds import RoundCorrected


class LateEntry(NamedTuple):
    """A correction or a round from paper, which changed a day's win after the play."""

    id: int  # of its entry
    time_ms: int
    round: int
    is_paper: bool  # otherwise a correction
    by: str
    reason: str
    win: Money  # what it added to the house's


@dataclass
class Takings:
    """What the house won at one game, on one table day."""

    title: str
    banked: bool  # otherwise the win is rake
    rounds: int = 0
    win: Money = 0
    paper_win: Money = 0  # the part that was entered from paper
    changes: list[LateEntry] = field(default_factory=list)


class _TakingsTally:
    def __init__(self) -> None:
        self._games: dict[str, Takings] = {}

    def add(self, reading: RoundReading) -> None:
        closed = reading.closed
        record = closed.record
        if not is_for_money(record):
            return
        if closed.game not in self._games:
            self._games[closed.game] = Takings(reading.game.title, reading.game.banked)
        takings = self._games[closed.game]
        win = _house_win(reading)
        takings.win += win
        if record["status"] == "finished":
            takings.rounds += 1
        corrections = [_correction(closed, entry) for entry in closed.corrections]
        takings.changes += corrections
        if "played_at_ms" in record:
            takings.paper_win += win
            takings.changes.append(_paper_round(closed, win - sum(each.win for each in corrections)))

    def summaries(self, starts_ms: int) -> dict[str, Takings]:
        return self._games


def _house_win(reading: RoundReading) -> Money:
    """Gives what the players lost on a round's lines, or the rake where they play each other."""
    if reading.game.banked:
        return -sum(line.net for line in reading.lines)
    return reading.closed.record["house_net"]


def _correction(closed: ClosedRound, entry: Entry) -> LateEntry:
    correction = entry.read(RoundCorrected).record["corrections"][-1]
    win = sum(account["was"] - account["due"] for account in correction["seats"])
    return LateEntry(entry.id, entry.time_ms, closed.number, False, entry.supervisor, correction["reason"], win)


def _paper_round(closed: ClosedRound, win_as_entered: Money) -> LateEntry:
    reason = closed.record["reason"] or ""
    return LateEntry(closed.closed_id, closed.closed_ms, closed.number, True, closed.supervisor, reason, win_as_entered)


TAKINGS = SummaryKind("takings", 2, Takings, _TakingsTally, tells_of_cards=False)

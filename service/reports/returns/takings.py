"""The summary of a table's day that a return needs: each game's win, and whatever was entered or changed afterwards."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

from service.evidence.played import RoundReading
from service.evidence.summaries import SummaryKind
from service.games.money import Money
from service.games.shapes import is_for_money
from service.journal.transfers import Transfer, TransferOrigin, house_win


class LateEntry(NamedTuple):
    """A correction or some play from paper, which changed a day's win after the play."""

    id: int  # of its entry
    time_ms: int
    round: int | None
    what: Literal["correction", "paper_round", "paper_totals", "round_withdrawn", "totals_withdrawn"]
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

    @property
    def is_all_withdrawn(self) -> bool:
        """Whether nothing is left of it, since it was entered from paper by mistake."""
        has_withdrawal = any(change.what in ("round_withdrawn", "totals_withdrawn") for change in self.changes)
        return has_withdrawal and not (self.rounds or self.win)

    def add(self, transfers: Iterable[Transfer], closing: int | None = None) -> None:
        """Adds the transfers of the round whose closing has this id, or of some totals from paper."""
        of_results = (transfer for transfer in transfers if transfer.kind != "made_good")
        for origin, of_entry in groupby(of_results, lambda transfer: transfer.origin):
            win = house_win(of_entry)
            self.win += win
            if origin.paper:
                self.paper_win += win
            if origin.paper or origin.entry != closing:
                self.changes.append(_late_entry(origin, win, closing))


def _late_entry(origin: TransferOrigin, win: Money, closing: int | None) -> LateEntry:
    late = LateEntry(origin.entry, origin.entered_ms, origin.round, "correction", origin.by, origin.reason, win)
    if origin.is_withdrawal:
        return late._replace(what="totals_withdrawn" if origin.is_totals else "round_withdrawn")
    if origin.is_totals:
        return late._replace(what="paper_totals")
    return late._replace(what="paper_round") if origin.entry == closing else late


class _TakingsTally:
    def __init__(self) -> None:
        self._games: dict[str, Takings] = {}

    def add(self, reading: RoundReading) -> None:
        closed = reading.closed
        if not is_for_money(closed.record):
            return
        if closed.game not in self._games:
            self._games[closed.game] = Takings(reading.game.title, reading.game.banked)
        takings = self._games[closed.game]
        takings.add(reading.results, closed.closed_id)
        if closed.record["status"] == "finished":
            takings.rounds += 1

    def summaries(self, starts_ms: int) -> dict[str, Takings]:
        return self._games


TAKINGS = SummaryKind("takings", 4, Takings, _TakingsTally, tells_of_cards=False)

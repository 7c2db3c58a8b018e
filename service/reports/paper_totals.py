"""Play of which only the house's win was written down. It counts in the win, and in no statistic of hands."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from service.evidence.gaps import entries_of
from service.evidence.snapshot import EventSource
from service.evidence.sources import HistorySource
from service.games.money import Money
from service.journal.paper import totals_transfers
from service.journal.transfers import Transfer, house_win
from service.ledger.events.paper import PaperTotalsEntered


class PaperTotals(NamedTuple):
    id: int
    table: str
    from_ms: int
    to_ms: int
    rounds: int | None
    transfers: list[Transfer]
    game: str
    mode: str
    dealer: str
    reason: str
    by: str  # who asked for them, and who signed
    is_reversal: bool
    stands: bool  # False for a reversal, and for totals of nothing

    @property
    def house_net(self) -> Money:
        return house_win(self.transfers)

    @property
    def is_withdrawal(self) -> bool:
        return self.transfers[0].origin.is_withdrawal


def paper_totals_in(record: EventSource) -> Iterator[PaperTotals]:
    """Gives all the totals, with the reversals by which they are corrected, so that they add up."""
    for entry in entries_of(record, PaperTotalsEntered.type):
        entered = entry.read(PaperTotalsEntered)
        yield PaperTotals(
            id=entry.id,
            table=entry.chain,
            from_ms=entered.from_ms,
            to_ms=entered.to_ms,
            rounds=entered.rounds,
            transfers=totals_transfers(entry),
            game=entered.game,
            mode=entered.mode,
            dealer=entered.dealer,
            reason=entered.reason,
            by=" and ".join(dict.fromkeys(filter(None, [entry.actor, entry.supervisor]))),
            is_reversal=entered.reversal,
            stands=entered.stands,
        )


def latest_totals(source: HistorySource, mode: str) -> list[PaperTotals]:
    """Gives the last word on each selected period, which may be that its totals no longer stand."""
    latest = {(each.table, each.from_ms, each.to_ms): each for each in paper_totals_in(source.events)}
    return [each for each in latest.values() if _is_selected(each, source, mode)]


def selected_totals(source: HistorySource, mode: str) -> list[PaperTotals]:
    """Gives the selected totals as last corrected."""
    return [each for each in latest_totals(source, mode) if each.stands]


def withdrawn_totals(source: HistorySource, mode: str) -> list[PaperTotals]:
    """Gives the reversals by which selected totals were withdrawn."""
    withdrawals = (each for each in paper_totals_in(source.events) if each.is_withdrawal)
    return [each for each in withdrawals if _is_selected(each, source, mode)]


def corrected_totals(source: HistorySource, mode: str) -> Iterator[tuple[PaperTotals, PaperTotals | None]]:
    """Gives each correction of selected totals as its reversal and the new totals, which a bundle may leave out."""
    for reversal, following in pairwise([*paper_totals_in(source.events), None]):
        if reversal is None or not reversal.is_reversal or reversal.is_withdrawal:
            continue
        new = following if following and following.id == reversal.id + 1 else None
        if _is_selected(reversal, source, mode) or (new and _is_selected(new, source, mode)):
            yield reversal, new


def _is_selected(totals: PaperTotals, source: HistorySource, mode: str) -> bool:
    """Whether a selection has some totals. They belong to the gaming day on which they begin."""
    return totals.mode == mode and source.filter.has_round(totals.table, totals.from_ms, totals.dealer)

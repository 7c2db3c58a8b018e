"""Play of which only the house's win was written down. It counts in the win, and in no statistic of hands."""

from collections.abc import Iterator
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
    stands: bool  # False for a reversal, and for totals of nothing

    @property
    def house_net(self) -> Money:
        return house_win(self.transfers)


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
            stands=entered.stands,
        )


def selected_totals(source: HistorySource, mode: str) -> list[PaperTotals]:
    """Gives the selected totals as last corrected. They belong to the gaming day on which they begin."""
    latest = {(each.table, each.from_ms, each.to_ms): each for each in paper_totals_in(source.events)}
    return [
        each
        for each in latest.values()
        if each.stands and each.mode == mode and source.filter.has_round(each.table, each.from_ms, each.dealer)
    ]


def withdrawn_totals(source: HistorySource, mode: str) -> list[PaperTotals]:
    """Gives the reversals by which selected totals were withdrawn."""
    return [
        each
        for each in paper_totals_in(source.events)
        if each.transfers[0].origin.is_withdrawal
        and each.mode == mode
        and source.filter.has_round(each.table, each.from_ms, each.dealer)
    ]

"""Play of which only the house's win was written down. It counts in the win, and in no statistic of hands."""

from collections.abc import Iterator
from typing import NamedTuple

from service.evidence.gaps import entries_of
from service.evidence.snapshot import EventSource
from service.evidence.sources import HistorySource
from service.games.money import Money
from service.ledger.events.paper import PaperTotalsEntered


class PaperTotals(NamedTuple):
    id: int
    time_ms: int
    by: str
    table: str
    from_ms: int
    to_ms: int
    rounds: int | None
    house_net: Money
    game: str
    mode: str
    dealer: str
    reason: str


def paper_totals_in(record: EventSource) -> Iterator[PaperTotals]:
    """With the negated entries by which they are corrected, so that they add up."""
    for entry in entries_of(record, PaperTotalsEntered.type):
        data = entry.data
        yield PaperTotals(
            entry.id, entry.time_ms, entry.actor, entry.chain, *(data[f] for f in PaperTotals._fields[4:])
        )


def selected_totals(source: HistorySource, mode: str) -> list[PaperTotals]:
    """As last corrected. They belong to the gaming day on which they begin."""
    latest = {(each.table, each.from_ms, each.to_ms): each for each in paper_totals_in(source.events)}
    return [
        each
        for each in latest.values()
        if (each.house_net or each.rounds)
        and each.mode == mode
        and source.filter.has_round(each.table, each.from_ms, each.dealer)
    ]

"""Play of which only the house's win was written down. It counts in the win, and in no statistic of hands."""

from collections.abc import Iterator
from typing import NamedTuple

from service.evidence.snapshot import Record
from service.games.money import Money
from service.reports.gaps import entries_of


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

    @property
    def title(self) -> str:
        return self.game.replace("_", " ").title()


def paper_totals_in(record: Record) -> Iterator[PaperTotals]:
    for entry in entries_of(record, "paper_totals_entered"):
        data = entry.data
        yield PaperTotals(
            entry.id, entry.time_ms, entry.actor, entry.chain, *(data[f] for f in PaperTotals._fields[4:])
        )

"""Totals from paper as a worksheet. A correction or a withdrawal first takes the old ones back, so the rows add up."""

from collections.abc import Iterator, Sequence

from service.basics.clock import utc_text
from service.evidence.exports.xlsx import Column
from service.evidence.sources import HistorySource
from service.games.money import to_major
from service.journal.paper import totals_transfers
from service.journal.transfers import house_win
from service.ledger.events.paper import PaperTotalsEntered

TOTALS_COLUMNS = (
    Column("table"),
    Column("gaming_day", width=12),
    Column("from", "time", 20),
    Column("to", "time", 20),
    Column("game", width=16),
    Column("dealer", width=14),
    Column("kind", width=12),
    Column("rounds", "count"),
    Column("house_net", "amount", 12),
    Column("entered", "time", 20),
    Column("by", width=14),
    Column("reason", width=36),
)


def totals_rows(source: HistorySource, mode: str) -> Iterator[Sequence[str]]:
    """Gives a row under TOTALS_COLUMNS for each selected entry of totals."""
    for entry in source.events.entries(PaperTotalsEntered.type):
        totals = entry.read(PaperTotalsEntered)
        if totals.mode != mode or not source.filter.has_round(entry.chain, totals.from_ms, totals.dealer):
            continue
        transfers = totals_transfers(entry)
        day = source.venue.calendar.gaming_day(totals.from_ms)
        when = (day.isoformat(), utc_text(totals.from_ms), utc_text(totals.to_ms))
        rounds = "" if totals.rounds is None else str(totals.rounds)
        play = (totals.game, totals.dealer, _kind_of(totals), rounds, to_major(house_win(transfers)))
        yield (entry.chain, *when, *play, utc_text(entry.time_ms), transfers[0].origin.by, totals.reason)


def _kind_of(totals: PaperTotalsEntered) -> str:
    if totals.withdrawn:
        return "withdrawal"
    return "reversal" if totals.reversal else "entry"

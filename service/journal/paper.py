"""Turns totals from paper into transfers. They are play of which only the house's win was written down."""

from service.journal.rounds import as_one_sum
from service.journal.transfers import Transfer, TransferOrigin
from service.ledger.entry import Entry
from service.ledger.events.paper import PaperTotalsEntered


def totals_transfers(entry: Entry) -> list[Transfer]:
    """Gives the transfers of one entry of totals. A correction is two entries, of which the first is a reversal."""
    totals = entry.read(PaperTotalsEntered)
    origin = TransferOrigin(
        entry=entry.id,
        entered_ms=entry.time_ms,
        by=entry.supervisor or entry.actor,
        table=entry.chain,
        mode=totals.mode,
        booked_ms=totals.from_ms,
        game=totals.game,
        dealer=totals.dealer,
        reason=totals.reason,
        paper=(totals.from_ms, totals.to_ms),
        is_withdrawal=totals.withdrawn,
    )
    return as_one_sum(origin, totals.house_net)

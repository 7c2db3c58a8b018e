"""The periods whose records a restore or a recovery has lost."""

from service.ledger.events.venue import EpochBegan
from service.ledger.ledger import Ledger


def lost_periods(ledger: Ledger) -> list[tuple[int, int]]:
    """Gives the start and end of each: from the last entry that was kept, to the new epoch."""
    periods = []
    for began in ledger.entries(EpochBegan.type):
        if began.read(EpochBegan).follows_a_loss and (last := ledger.entry(began.id - 1)):
            periods.append((last.time_ms, began.time_ms))
    return periods

"""Opens a venue's ledger for a command that may be the first to use it."""

from service.config.settings import Config
from service.ledger.ledger import Ledger
from service.ledger.traces import require_no_lost_ledger


def open_or_begin(config: Config) -> Ledger:
    """Gives the ledger, or a new one. Raises BadInput if there has been one, which is now missing."""
    require_no_lost_ledger(config.database, config.backup_folder, config.replica)
    return Ledger(config.database, create=True)

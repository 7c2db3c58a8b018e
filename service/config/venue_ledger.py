"""Opens a venue's ledger for a command that may be the first to use it."""

from service.config.settings import Config
from service.ledger.ledger import Ledger
from service.ledger.traces import require_no_lost_ledger


def open_or_begin(config: Config) -> Ledger:
    """Gives the ledger, or a new one. Raises BadInput if there has been one, which is now missing."""
    require_no_lost_ledger(config.database, config.backup_folder, config.replica)
    if not config.database.exists() and any(each.is_in("replica") or each.is_in("backups") for each in config.mistakes):
        config.require_no_mistakes()  # a copy that cannot be looked at may be all that is left of a ledger
    return Ledger(config.database, create=True)

"""The ledger's own secret, from which the salts in bundles and checkpoints are made. Only backups take it along."""

from service.basics.errors import BadInput
from service.ledger.ledger import Ledger


def salt_secret(ledger: Ledger) -> bytes:
    rows = ledger.store.rows("SELECT secret FROM salt")
    if not rows:
        raise BadInput(f"{ledger.store.path} is damaged: it has lost the secret that salts its bundles. Restore it.")
    return str(rows[0][0]).encode()

"""Checks that the database is sound before tables run on it, or before it is trusted as a backup.

Start-up must stay quick at any size, so a large file has only the end of each chain checked then. Each backup checks
the whole file, and `pitwatch verify` the whole history.
"""

from collections.abc import Iterable

from service.basics.errors import BadInput
from service.ledger.entry import GENESIS, Entry, chain_hash
from service.ledger.ledger import Ledger

_CHECK_WHOLE_UP_TO_BYTES = 64 * 2**20
_TAIL = 100


def check_at_start(ledger: Ledger) -> None:
    if ledger.store.path.stat().st_size <= _CHECK_WHOLE_UP_TO_BYTES:
        _check_file(ledger)
    for chain in ledger.chains():
        first, *rest = reversed(ledger.chain_latest(chain, count=_TAIL))
        if first.seq == 1:
            _check_links(ledger, GENESIS, [first, *rest])
        else:
            _check_links(ledger, first.hash, rest)


def check_whole(ledger: Ledger) -> None:
    _check_file(ledger)
    for chain in ledger.chains():
        _check_links(ledger, GENESIS, ledger.chain(chain))


def _check_file(ledger: Ledger) -> None:
    ((finding,),) = ledger.store.rows("PRAGMA quick_check(1)")
    if finding != "ok":
        raise _damaged(ledger, finding.splitlines()[-1])


def _check_links(ledger: Ledger, link: str, entries: Iterable[Entry]) -> None:
    for entry in entries:
        if chain_hash(link, entry.body) != entry.hash:
            raise _damaged(ledger, f"event {entry.seq} of {entry.chain} does not follow from the one before")
        link = entry.hash


def _damaged(ledger: Ledger, finding: str) -> BadInput:
    return BadInput(f"The ledger {ledger.store.path} is damaged: {finding}. Keep the file, and restore a sound backup.")

"""Checks that the database is sound before tables run on it, or before it is trusted as a backup.

Start-up must stay quick at any size, so a large file has only the end of each chain checked then. A whole backup checks
the whole file, daily backups a part at a time, and `pitwatch verify` the whole history.
"""

from collections.abc import Iterable, Iterator

from service.basics.errors import BadInput
from service.ledger.entry import GENESIS, Entry, chain_hash
from service.ledger.ledger import Ledger

_CHECK_WHOLE_UP_TO_BYTES = 64 * 2**20
_TAIL = 100


def check_at_start(ledger: Ledger) -> None:
    if ledger.store.path.stat().st_size <= _CHECK_WHOLE_UP_TO_BYTES:
        _check_file(ledger)
    for chain in ledger.chains():
        _check_links(ledger, reversed(ledger.chain_latest(chain, count=_TAIL)))


def check_whole(ledger: Ledger) -> None:
    _check_file(ledger)
    _check_links(ledger, ledger.entries())


def _check_links(ledger: Ledger, entries: Iterable[Entry]) -> None:
    for _ in linked(ledger, entries):
        pass


def _check_file(ledger: Ledger) -> None:
    ((finding,),) = ledger.store.rows("PRAGMA quick_check(1)")
    if finding != "ok":
        raise damaged(ledger, finding.splitlines()[-1])


def linked(ledger: Ledger, entries: Iterable[Entry]) -> Iterator[Entry]:
    """Passes on a run of entries, as long as each follows from the one before it in its chain."""
    links: dict[str, str] = {}
    for entry in entries:
        link = links.get(entry.chain) or _link_before(ledger, entry)
        if chain_hash(link, entry.body) != entry.hash:
            raise damaged(ledger, f"event {entry.seq} of {entry.chain} does not follow from the one before")
        links[entry.chain] = entry.hash
        yield entry


def _link_before(ledger: Ledger, entry: Entry) -> str:
    before = ledger.chain_entry(entry.chain, entry.seq - 1)
    return before.hash if before else GENESIS


def damaged(ledger: Ledger, finding: str) -> BadInput:
    return BadInput(f"The ledger {ledger.store.path} is damaged: {finding}. Keep the file, and restore a sound backup.")

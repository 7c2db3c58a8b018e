"""Checks that a history with whole chains still holds what a signed manifest saw: its own, or an earlier one.

Hashes alone cannot show a history that was cut short, or written again by someone with the database. A manifest kept
elsewhere can, since it pins the last entry of each chain.
"""

from collections.abc import Callable, Iterable

from service.evidence.bundles.ledger_trees import LedgerTrees
from service.evidence.bundles.manifest import ChainHead, Discrepancy, body_digest
from service.evidence.bundles.reader import Bundle
from service.evidence.bundles.table_parts import agree
from service.evidence.bundles.trees import as_published
from service.evidence.verify.chains import BadEvent, place_in_words
from service.ledger.entry import VENUE, Entry

ASK_THE_LEDGER = "check it against the ledger, with --config"


class PinnedEntries:
    """The entries that one manifest signs for directly: each chain's head, and those that it lists after them."""

    def __init__(self, signed: Bundle, covers: Callable[[str], bool], trees: LedgerTrees | None = None) -> None:
        """`covers` says which chains the history under check should have. Salted hashes need its ledger's `trees`."""
        self.signed = signed
        self._covers = covers
        manifest = signed.manifest
        self._trees = trees if manifest.has_trees else None
        self.heads = {chain: head for chain, head in manifest.heads.items() if covers(chain)}
        if self._trees and VENUE in self.heads:  # its head names the `as_of` event, which may be a table's
            last = self._trees.last_by(VENUE, manifest.as_of)
            self.heads[VENUE] = self.heads[VENUE].model_copy(update={"id": last.id if last else 1})
        self._heads_by_id = {head.id: (chain, head) for chain, head in self.heads.items()}
        self._unchained = {
            entry_id: (chain, digest) for entry_id, (chain, digest) in manifest.unchained.items() if covers(chain)
        }
        self.unseen_ids = {*self._heads_by_id, *self._unchained}
        self._left_out = sorted(chain for chain in manifest.heads if not covers(chain))

    def take(self, entry: Entry) -> None:
        """Checks an entry whose id is in `unseen_ids`."""
        self.unseen_ids.remove(entry.id)
        if entry.id in self._heads_by_id:
            chain, head = self._heads_by_id[entry.id]
            is_same = chain == entry.chain and self._is_head(entry, head)
        else:
            digest = self._trees.leaf(entry).hex() if self._trees else body_digest(entry)
            is_same = self._unchained[entry.id] == (entry.chain, digest)
        if not is_same:
            raise BadEvent(entry, f"is not what {self.signed.path} signs for: the history was rewritten here or before")

    def _is_head(self, entry: Entry, head: ChainHead) -> bool:
        return head.hash == (self._trees.salted_hash(entry, head.seq) if self._trees else entry.hash)

    def check_end(self) -> None:
        """Checks that the history had every pinned entry."""
        if not self.unseen_ids:
            return
        first = min(self.unseen_ids)
        chain, _ = self._heads_by_id.get(first) or self._unchained[first]
        raise Discrepancy(
            f"Event {first} ({place_in_words(chain)}) is missing, though {self.signed.path} signs for it: "
            "the history was cut short."
        )

    def check_peaks(self) -> None:
        """Checks that the signed peaks, to which bundles are held, are of the same history as the signed hashes."""
        for chain, head in self.heads.items():
            if self._trees and self._trees.peaks(chain, head.seq) != head.peaks:
                raise Discrepancy(f"The tree of {place_in_words(chain)} in {self.signed.path} is not the ledger's.")

    def unchanged_in_words(self) -> str:
        apart = f", apart from {', '.join(self._left_out)}, which this bundle leaves out" if self._left_out else ""
        return f"All that {self.signed.path} signs for, up to event {self.signed.as_of}, is unchanged{apart}."

    def first_change(self, entries: Iterable[Entry]) -> BadEvent | None:
        """Finds where the history first parts from an earlier bundle's. A checkpoint holds too little to say."""
        if self.signed.manifest.kind != "bundle":
            return None
        later = iter(entries)
        for earlier in self.signed.entries():
            if self._covers(earlier.chain):
                entry = next((entry for entry in later if entry.id >= earlier.id), None)
                if entry is None or entry.id > earlier.id:
                    return missing_since(self.signed, earlier)
                if not agree(as_published(entry), as_published(earlier)):
                    return changed_since(self.signed, entry)
        return None


def missing_since(signed: Bundle, earlier: Entry) -> BadEvent:
    return BadEvent(earlier, f"is missing, though {signed.path} has it: the history was cut short")


def changed_since(signed: Bundle, entry: Entry) -> BadEvent:
    return BadEvent(entry, f"is not as it is in {signed.path}: the history was rewritten")


def rewritten_since(signed: Bundle, entry_id: int, chain: str) -> Discrepancy:
    return Discrepancy(
        f"Event {entry_id} ({place_in_words(chain)}) is not what {signed.path} signs for: "
        "the history was rewritten here or before."
    )

"""That a history still holds what a signed manifest saw: its own, or an earlier bundle's or checkpoint's.

Hashes alone cannot show a history that was cut short, or written again by someone with the database. A manifest kept
elsewhere can, since it pins the last entry of each chain.
"""

from collections.abc import Callable, Iterable

from service.evidence.bundles.manifest import Discrepancy, body_digest
from service.evidence.bundles.reader import Bundle
from service.evidence.verify.chains import BadEvent
from service.ledger.entry import VENUE, Entry


class Pins:
    def __init__(self, signed: Bundle, covers: Callable[[str], bool]) -> None:
        """`covers` says which chains the history under check should have."""
        self.signed, self._covers = signed, covers
        manifest = signed.manifest
        self._heads = {head.id: (chain, head.hash) for chain, head in manifest.heads.items() if covers(chain)}
        self._unchained = {number: pin for number, pin in manifest.unchained.items() if covers(pin[0])}
        self.ids = {*self._heads, *self._unchained}
        self.left_out = sorted(chain for chain in manifest.heads if not covers(chain))

    def take(self, entry: Entry) -> None:
        """Takes an entry whose id is in `ids`."""
        self.ids.remove(entry.id)
        if head := self._heads.get(entry.id):
            is_same = head == (entry.chain, entry.hash)
        else:
            is_same = self._unchained[entry.id] == (entry.chain, body_digest(entry))
        if not is_same:
            raise BadEvent(entry, f"is not what {self.signed.path} signs for: the history was rewritten here or before")

    def check_end(self) -> None:
        if self.ids:
            first = min(self.ids)
            chain = (self._heads.get(first) or self._unchained[first])[0]
            place = "the venue's chain" if chain == VENUE else f"table {chain}"
            signed = f"though {self.signed.path} signs for it"
            raise Discrepancy(f"Event {first} ({place}) is missing, {signed}: the history was cut short.")

    def first_change(self, entries: Iterable[Entry]) -> BadEvent | None:
        """Where the history first parts from an earlier bundle's. A checkpoint holds too little to say."""
        if self.signed.manifest.kind != "bundle":
            return None
        later = iter(entries)
        for earlier in self.signed.entries():
            if self._covers(earlier.chain):
                entry = next((entry for entry in later if entry.id >= earlier.id), None)
                if entry is None or entry.id > earlier.id:
                    return BadEvent(earlier, f"is missing, though {self.signed.path} has it: the history was cut short")
                if entry.body != earlier.body:
                    return BadEvent(entry, f"is not as it is in {self.signed.path}: the history was rewritten")
        return None

"""Checks that a bundle's events are leaves of the trees that its manifest signs."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from service.evidence.bundles.manifest import PROOF, Discrepancy
from service.evidence.bundles.reader import Bundle
from service.evidence.bundles.trees import SALT_DIGITS, Climb, Node, leaf_digest, nodes_over, place_of, proof_text
from service.evidence.verify.chains import AFTER_THE_HEAD, BadEvent, place_in_words
from service.ledger.closed import ROUND_CLOSED
from service.ledger.entry import VENUE, Entry


class ClosingLeaf(NamedTuple):
    """A round's closing, and its place in its table's tree."""

    chain: str
    place: int
    round: int
    time_ms: int


class Leaf(NamedTuple):
    chain: str
    place: int
    digest: str


class StretchLeaves:
    """A stretch's events as the trees see them."""

    def __init__(self) -> None:
        # Each is an id, chain, place, type and digest. Plain tuples pass between processes much more quickly.
        self.leaves: list[tuple[int, str, int, str, bytes]] = []
        self.closings: list[ClosingLeaf] = []

    def take(self, entry: Entry) -> None:
        """Adds the leaf of a bundle's entry, or raises BadEvent if it does not match the proof on its own line."""
        salt = entry.hash[:SALT_DIGITS]
        digest = leaf_digest(salt, entry.body)
        if entry.hash != proof_text(salt, digest):
            raise BadEvent(entry, "does not match its proof: it was changed")
        place = place_of(entry)
        self.leaves.append((entry.id, entry.chain, place, entry.type, digest))
        if entry.type == ROUND_CLOSED:
            self.closings.append(ClosingLeaf(entry.chain, place, entry.round or 0, entry.time_ms))


class Proof:
    """Climbs a bundle's trees as its leaves come, with the nodes of its proof for all that lies between them."""

    def __init__(self, bundle: Bundle, checkpoints: Sequence[Bundle]) -> None:
        self._bundle, self._heads = bundle, bundle.manifest.heads
        self._nodes = defaultdict(lambda: iter(()), {chain: iter(nodes) for chain, nodes in bundle.proof().items()})
        self._climbs: dict[str, Climb] = {}
        for chain in self._heads:
            sizes = [each.manifest.heads[chain].seq for each in checkpoints if chain in each.manifest.heads]
            self._climbs[chain] = Climb({peak for size in sizes for peak in nodes_over(0, size)})
        manifests = [each.manifest for each in (bundle, *checkpoints)]
        self._listed_ids = {number for each in manifests for number in (*each.unchained, *each.corrections)}
        self.listed: dict[int, Leaf] = {}  # by id, the bundle's events that one of the manifests lists
        self.closings: dict[str, list[ClosingLeaf]] = {}  # by table

    def take(self, stretch: StretchLeaves) -> None:
        for number, chain, place, kind, digest in stretch.leaves:
            if number in self._listed_ids:
                self.listed[number] = Leaf(chain, place, digest.hex())
            head = self._heads.get(chain)
            if head is None or place > head.seq:
                self._require_listed(number, chain, kind)
                continue
            climb = self._climbs[chain]
            if place <= climb.size:
                raise Discrepancy(f"Event {number} ({place_in_words(chain)}) is out of order.")
            if place > climb.size + 1:
                self._pass_over(chain, place - 1)
            climb.add(digest)
        for closing in stretch.closings:
            self.closings.setdefault(closing.chain, []).append(closing)

    def _require_listed(self, number: int, chain: str, kind: str) -> None:
        """An event after its table's last finished round is in no tree yet, so the manifest lists its leaf."""
        leaf = self.listed.get(number)
        is_listed = leaf is not None and self._bundle.manifest.unchained.get(number) == (chain, leaf.digest)
        if not is_listed or chain == VENUE or kind not in AFTER_THE_HEAD:
            raise Discrepancy(f"Event {number} ({place_in_words(chain)}) is outside what the manifest signs for.")

    def _pass_over(self, chain: str, end: int) -> None:
        climb = self._climbs[chain]
        for node in nodes_over(climb.size, end):
            if (digest := next(self._nodes[chain], None)) is None:
                raise self._unproven(chain)
            climb.add(digest, node.level)

    def _unproven(self, chain: str) -> Discrepancy:
        return Discrepancy(
            f"The events of {place_in_words(chain)}, with {PROOF}, are not what the manifest signs for: "
            "some were changed, added or taken out."
        )

    def check_end(self) -> None:
        for chain, head in self._heads.items():
            self._pass_over(chain, head.seq)
            if tuple(peak.hex() for peak in self._climbs[chain].peaks) != head.peaks or any(self._nodes[chain]):
                raise self._unproven(chain)
        for number, (chain, _) in self._bundle.manifest.unchained.items():
            if number not in self.listed:
                raise Discrepancy(f"Event {number} ({place_in_words(chain)}) is missing, though the manifest lists it.")

    @property
    def rounds(self) -> int:
        return sum(map(len, self.closings.values()))

    def nodes_passed(self, chain: str) -> dict[Node, bytes]:
        """The checkpoints' peaks that the climb worked out. Those over any of the bundle's events are among them."""
        return self._climbs[chain].passed

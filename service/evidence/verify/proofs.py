"""Checks that a bundle's events are leaves of the trees that its manifest signs."""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from service.evidence.bundles.manifest import PROOF, Discrepancy
from service.evidence.bundles.reader import Bundle
from service.evidence.bundles.trees import (
    SALT_DIGITS,
    PeakBuilder,
    TreeNode,
    leaf_digest,
    nodes_over,
    place_of,
    proof_text,
)
from service.evidence.verify.chains import AFTER_THE_HEAD, BadEvent, place_in_words
from service.ledger.entry import VENUE, Entry
from service.ledger.events.rounds import RoundClosed


class ClosingLeaf(NamedTuple):
    """A round's closing, and its place in its table's tree."""

    chain: str
    place: int
    round: int
    time_ms: int


class ListedLeaf(NamedTuple):
    """The leaf of an event that a manifest lists by its id."""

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
        if entry.type == RoundClosed.type:
            self.closings.append(ClosingLeaf(entry.chain, place, entry.round or 0, entry.time_ms))


def _peaks_signed_in(checkpoints: Sequence[Bundle], chain: str) -> set[TreeNode]:
    peaks: set[TreeNode] = set()
    for checkpoint in checkpoints:
        if head := checkpoint.manifest.heads.get(chain):
            peaks.update(nodes_over(0, head.seq))
    return peaks


class ProofCheck:
    """Works out a bundle's trees as its leaves come, with the nodes of its proof for all that lies between them."""

    def __init__(self, bundle: Bundle, checkpoints: Sequence[Bundle]) -> None:
        self._bundle = bundle
        self._heads = bundle.manifest.heads
        self._unused_nodes = defaultdict(deque, {chain: deque(nodes) for chain, nodes in bundle.proof().items()})
        self._trees = {chain: PeakBuilder(_peaks_signed_in(checkpoints, chain)) for chain in self._heads}
        self._listed_ids: set[int] = set()
        for signed in (bundle, *checkpoints):
            self._listed_ids.update(signed.manifest.unchained, signed.manifest.corrections)
        self.listed: dict[int, ListedLeaf] = {}  # by id, the bundle's events that one of the manifests lists
        self.closings: dict[str, list[ClosingLeaf]] = {}  # by table

    def take(self, stretch: StretchLeaves) -> None:
        for entry_id, chain, place, event_type, digest in stretch.leaves:
            if entry_id in self._listed_ids:
                self.listed[entry_id] = ListedLeaf(chain, place, digest.hex())
            head = self._heads.get(chain)
            if head is None or place > head.seq:
                self._require_listed(entry_id, chain, event_type)
                continue
            tree = self._trees[chain]
            if place <= tree.size:
                raise Discrepancy(f"Event {entry_id} ({place_in_words(chain)}) is out of order.")
            if place > tree.size + 1:
                self._pass_over(chain, place - 1)
            tree.add(digest)
        for closing in stretch.closings:
            self.closings.setdefault(closing.chain, []).append(closing)

    def _require_listed(self, entry_id: int, chain: str, event_type: str) -> None:
        """Checks that the manifest lists an event that is in no tree yet, being after its table's last round."""
        leaf = self.listed.get(entry_id)
        is_listed = leaf is not None and self._bundle.manifest.unchained.get(entry_id) == (chain, leaf.digest)
        if not is_listed or chain == VENUE or event_type not in AFTER_THE_HEAD:
            raise Discrepancy(f"Event {entry_id} ({place_in_words(chain)}) is outside what the manifest signs for.")

    def _pass_over(self, chain: str, end: int) -> None:
        """Fills a chain's tree up to `end` with nodes from the proof."""
        tree = self._trees[chain]
        unused = self._unused_nodes[chain]
        for node in nodes_over(tree.size, end):
            if not unused:
                raise self._unproven(chain)
            tree.add(unused.popleft(), node.level)

    def _unproven(self, chain: str) -> Discrepancy:
        return Discrepancy(
            f"The events of {place_in_words(chain)}, with {PROOF}, are not what the manifest signs for: "
            "some were changed, added or taken out."
        )

    def check_end(self) -> None:
        """Checks that each tree comes to its signed peaks, and that every event that the manifest lists was there."""
        for chain, head in self._heads.items():
            self._pass_over(chain, head.seq)
            peaks = tuple(peak.hex() for peak in self._trees[chain].peaks)
            if peaks != head.peaks or self._unused_nodes[chain]:
                raise self._unproven(chain)
        for entry_id, (chain, _) in self._bundle.manifest.unchained.items():
            if entry_id not in self.listed:
                raise Discrepancy(
                    f"Event {entry_id} ({place_in_words(chain)}) is missing, though the manifest lists it."
                )

    @property
    def rounds(self) -> int:
        return sum(map(len, self.closings.values()))

    def nodes_passed(self, chain: str) -> dict[TreeNode, bytes]:
        """Gives the checkpoints' peaks that were worked out, which include all that are over the bundle's events."""
        return self._trees[chain].passed

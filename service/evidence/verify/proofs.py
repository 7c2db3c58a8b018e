"""That a bundle's events are leaves of the trees that its manifest signs, and of earlier checkpoints' trees."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from service.basics.clock import HOUR_MS
from service.basics.formatting import counted, listed
from service.evidence.bundles.manifest import PROOF, Discrepancy, Head
from service.evidence.bundles.reader import Bundle
from service.evidence.bundles.trees import SALT_DIGITS, Climb, leaf_digest, nodes_over, proof_text
from service.evidence.verify.chains import BadEvent, place_in_words
from service.ledger.clock_steps import CLOCK_STEPPED
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED
from service.ledger.columns import Columns
from service.ledger.entry import VENUE
from service.tables.arrangements import TABLE_EVENTS

_MOST_RUNS_NAMED = 6
_AFTER_THE_HEAD = frozenset({ROUND_CORRECTED, *TABLE_EVENTS})


class Closing(NamedTuple):
    chain: str
    place: int
    round: int
    time_ms: int


class Leaves(NamedTuple):
    """A stretch's events as the trees see them, field by field."""

    ids: Sequence[int] = ()
    chains: Sequence[str] = ()
    places: Sequence[int] = ()
    types: Sequence[str] = ()
    digests: Sequence[bytes] = ()
    closings: Sequence[Closing] = ()


def leaves_of(entries: Columns) -> tuple[Leaves, BadEvent | None]:
    """The leaves as far as each line matches its own proof, and what is wrong with the next."""
    digests, finding = list[bytes](), None
    for proof, body in zip(entries.hashes, entries.bodies, strict=True):
        salt = proof[:SALT_DIGITS]
        digest = leaf_digest(salt, body.encode())
        if proof != proof_text(salt, digest):
            finding = BadEvent(entries.entry(len(digests)), "does not match its proof: it was changed")
            break
        digests.append(digest)
    good = entries.part(0, len(digests))
    places = [
        number if chain == VENUE else seq for number, chain, seq in zip(good.ids, good.chains, good.seqs, strict=True)
    ]
    closings = [
        Closing(good.chains[at], places[at], good.rounds[at] or 0, good.times_ms[at])
        for at, kind in enumerate(good.types)
        if kind == ROUND_CLOSED
    ]
    return Leaves(good.ids, good.chains, places, good.types, digests, closings), finding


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
        self._pinned = {number for each in manifests for number in (*each.unchained, *each.corrections)}
        self._seen: dict[int, tuple[str, str]] = {}  # the chain and leaf of each of those
        self._places: dict[int, tuple[str, int]] = {}  # and its chain and place
        self._closings: dict[str, list[Closing]] = defaultdict(list)

    def take(self, leaves: Leaves) -> None:
        for number, chain, place, kind, digest in zip(*leaves[:-1], strict=True):
            if number in self._pinned:
                self._seen[number] = chain, digest.hex()
                self._places[number] = chain, place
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
        for closing in leaves.closings:
            self._closings[closing.chain].append(closing)

    def _require_listed(self, number: int, chain: str, kind: str) -> None:
        """An event after its table's last finished round is in no tree yet, so the manifest lists its leaf."""
        is_listed = number in self._seen and self._bundle.manifest.unchained.get(number) == self._seen[number]
        if not is_listed or chain == VENUE or kind not in _AFTER_THE_HEAD:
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
            if number not in self._seen:
                raise Discrepancy(f"Event {number} ({place_in_words(chain)}) is missing, though the manifest lists it.")

    @property
    def rounds(self) -> int:
        return sum(map(len, self._closings.values()))

    def held_in_words(self) -> Iterator[str]:
        """No proof shows that a round was rightly left out, so the reader is told which are there."""
        for table, closings in sorted(self._closings.items()):
            runs: list[list[int]] = []
            for number in (closing.round for closing in closings):
                if runs and runs[-1][1] == number - 1:
                    runs[-1][1] = number
                else:
                    runs.append([number, number])
            named = [str(first) if first == last else f"{first} to {last}" for first, last in runs[:_MOST_RUNS_NAMED]]
            if more := sum(last - first + 1 for first, last in runs[_MOST_RUNS_NAMED:]):
                named.append(f"{more:,} more")
            said = f"Of table {table} it holds round{'s' if len(closings) > 1 else ''} {listed(named)}"
            between = runs[-1][1] - runs[0][0] + 1 - len(closings)
            yield f"{said}, and leaves out {between:,} between them." if between else f"{said}."

    def check_against(self, checkpoint: Bundle) -> str:
        """Raises unless the bundle agrees with a checkpoint that has trees. Says how much of it that vouches for."""
        signed, whole = checkpoint.manifest, []
        for chain, head in signed.heads.items():
            if self._bundle.manifest.covers(chain) and self._check_tree(checkpoint, chain, head) and chain != VENUE:
                whole.append(chain)
        for number, pin in signed.unchained.items():
            if self._seen.get(number, pin) != pin:
                raise Discrepancy(f"Event {number} ({place_in_words(pin[0])}) {_rewritten(checkpoint)}.")
        self._check_corrections(checkpoint)
        vouched = sum(
            closing.place <= signed.heads[table].seq
            for table in self._closings.keys() & signed.heads.keys()
            for closing in self._closings[table]
        )
        said = vouches_for(checkpoint, vouched, self.rounds)
        return f"{said} All that it signs for at {listed(whole)} is unchanged." if whole else said

    def _check_corrections(self, checkpoint: Bundle) -> None:
        """A round's corrections must come with it, each from the part of its tree that the checkpoint has it in."""
        held = {(table, closing.round) for table, closings in self._closings.items() for closing in closings}
        for number, (table, corrected) in checkpoint.manifest.corrections.items():
            head = checkpoint.manifest.heads.get(table)
            chain, place = self._places.get(number, ("", 0))
            is_there = head is not None and chain == table and (number > head.id or place <= head.seq)
            if (table, corrected) in held and not is_there:
                raise Discrepancy(
                    f"Event {number} (table {table}, round {corrected}, {ROUND_CORRECTED}) is missing, "
                    f"though {checkpoint.path} signs for it."
                )

    def _check_tree(self, checkpoint: Bundle, chain: str, head: Head) -> bool:
        """Whether all of the checkpoint's tree could be checked. The peaks over this bundle's events always can."""
        place = place_in_words(chain)
        if chain not in self._heads or self._heads[chain].seq < head.seq:
            raise Discrepancy(
                f"Event {head.id} ({place}) is missing, though {checkpoint.path} signs for it: "
                "the history was cut short, or this bundle is the earlier of the two."
            )
        passed, peaks = self._climbs[chain].passed, [*nodes_over(0, head.seq)]
        if len(peaks) != len(head.peaks):
            raise Discrepancy(f"{checkpoint.path}: its manifest is damaged.")
        for peak, digest in zip(peaks, head.peaks, strict=True):
            if peak in passed and passed[peak].hex() != digest:
                raise Discrepancy(f"Event {head.id} ({place}) {_rewritten(checkpoint)}.")
        for closing in self._closings.get(chain, ()):
            is_backdated = closing.place > head.seq and closing.time_ms < head.time_ms - HOUR_MS
            if is_backdated and not self._clock_went_back(after=head.id):
                raise Discrepancy(
                    f"Round {closing.round} at {place} is dated before {checkpoint.path} was made, "
                    "but was recorded after it: the history was rewritten."
                )
        return all(peak in passed for peak in peaks)

    def _clock_went_back(self, after: int) -> bool:
        steps = (step for step in self._bundle.entries(CLOCK_STEPPED) if step.id > after)
        return any(step.data["to_ms"] < step.data["from_ms"] for step in steps)


def _rewritten(checkpoint: Bundle) -> str:
    return f"is not what {checkpoint.path} signs for: the history was rewritten here or before"


def vouches_for(checkpoint: Bundle, vouched: int, rounds: int) -> str:
    share = f"{vouched:,} of the {counted(rounds, 'round')} here"
    said = f"{checkpoint.path}, of event {checkpoint.as_of}, vouches for {share}"
    return f"{said}." if vouched == rounds else f"{said}; the others need a later checkpoint."

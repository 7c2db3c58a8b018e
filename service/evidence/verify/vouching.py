"""That a bundle of a selection agrees with an earlier checkpoint or bundle, and how much of it that vouches for.

One of version 2 is compared by its trees' peaks. One of version 1 has chain hashes instead: a bundle is compared event
by event, and a checkpoint by working each table's hash out again, where the bundle has all that went into it.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from service.basics.clock import HOUR_MS
from service.basics.formatting import counted, listed
from service.evidence.bundles.manifest import Discrepancy, Head, body_digest
from service.evidence.bundles.reader import Bundle
from service.evidence.bundles.trees import nodes_over
from service.evidence.verify.chains import place_in_words
from service.evidence.verify.overlap import rounds_in_common
from service.evidence.verify.proofs import Proof
from service.ledger.closed import ROUND_CORRECTED
from service.ledger.entry import GENESIS, VENUE, chain_hash
from service.ledger.events.venue import ClockStepped
from service.ledger.round_filter import RoundFilter

_ASK_THE_LEDGER = "check it against the ledger, with --config"


class _ChainEnd(NamedTuple):
    id: int = 0
    seq: int = 0
    hash: str = GENESIS


class CheckpointCheck:
    """Holds a bundle, whose `proof` has been climbed, to one earlier checkpoint or bundle."""

    def __init__(self, bundle: Bundle, bounds: RoundFilter, proof: Proof, earlier: Bundle) -> None:
        self._bundle, self._bounds, self._proof, self._earlier = bundle, bounds, proof, earlier
        self._heads = {chain: head for chain, head in earlier.manifest.heads.items() if self._speaks_for(chain)}
        self._tables = sorted(self._heads.keys() - {VENUE})

    def _speaks_for(self, chain: str) -> bool:
        """Goes by the selection, so that a table cannot be dropped from the manifest along with its rounds."""
        is_selected = self._bounds.has_table(chain) and not self._bounds.picks_rounds
        return is_selected or chain == VENUE or chain in self._bundle.manifest.heads

    def run(self) -> list[str]:
        """Raises if the two disagree. An earlier bundle is compared first, since it can name the event that changed."""
        earlier = self._earlier
        if earlier.venue.id != self._bundle.venue.id:
            raise Discrepancy(f"{earlier.path} is of another ledger ({earlier.venue.id}) than this bundle.")
        self._require_not_held_back()
        is_bundle = earlier.manifest.kind == "bundle"
        in_common = rounds_in_common(self._bundle, self._bounds, earlier) if is_bundle else 0
        self._require_no_shorter()
        if earlier.manifest.has_trees:
            lines = self._check_trees()
        elif is_bundle:
            lines = [self._vouches_for(in_common)]
        else:
            lines = self._check_chain_hashes()
        return [*lines, *self._check_dates()]

    def _require_not_held_back(self) -> None:
        """An upgrade or a longer delay may hide hands again that had been signed for."""
        for table in self._bundle.manifest.stated.held_back:
            if table in self._heads and self._is_shorter(table):
                raise Discrepancy(
                    f"At table {table}, this bundle stops before hands that {self._earlier.path} signs for. It says "
                    "that they were within the delay on unturned cards. Export it again once that has passed."
                )

    def _require_no_shorter(self) -> None:
        for chain, head in self._heads.items():
            if self._is_shorter(chain):
                raise Discrepancy(
                    f"Event {head.id} ({place_in_words(chain)}) is missing, though {self._earlier.path} signs for it: "
                    "the history was cut short, or this bundle is the earlier of the two."
                )

    def _is_shorter(self, chain: str) -> bool:
        now, then = self._bundle.manifest.heads.get(chain), self._heads[chain]
        return now is None or now.id < then.id or now.seq < then.seq

    def _check_trees(self) -> list[str]:
        whole = [chain for chain, head in self._heads.items() if self._check_peaks(chain, head)]
        for number, (chain, digest) in self._earlier.manifest.unchained.items():
            leaf = self._proof.listed.get(number)
            if leaf and (leaf.chain, leaf.digest) != (chain, digest):
                raise self._rewritten(number, chain)
        self._check_corrections()
        lines = [self._vouches_for(self._rounds_signed_for(self._tables))]
        if unchanged := [table for table in self._tables if table in whole]:
            lines.append(f"All that it signs for at {listed(unchanged)} is unchanged.")
        if unreached := [table for table in self._tables if table not in whole]:
            lines.append(
                f"This bundle cannot show whether the play outside it at {listed(unreached)} was rewritten since. "
                f"For that, {_ASK_THE_LEDGER}."
            )
        return lines

    def _check_peaks(self, chain: str, head: Head) -> bool:
        """Whether the bundle's proof passed through all of them."""
        passed, peaks = self._proof.nodes_passed(chain), [*nodes_over(0, head.seq)]
        if len(peaks) != len(head.peaks):
            raise Discrepancy(f"{self._earlier.path}: its manifest is damaged.")
        for peak, digest in zip(peaks, head.peaks, strict=True):
            if peak in passed and passed[peak].hex() != digest:
                raise self._rewritten(head.id, chain)
        return all(peak in passed for peak in peaks)

    def _check_corrections(self) -> None:
        """A round's corrections must come with it, each from the part of its tree that the checkpoint has it in."""
        held = {(table, closing.round) for table, closings in self._proof.closings.items() for closing in closings}
        for number, (table, corrected) in self._earlier.manifest.corrections.items():
            head, leaf = self._heads.get(table), self._proof.listed.get(number)
            is_there = head and leaf and leaf.chain == table and (number > head.id or leaf.place <= head.seq)
            if (table, corrected) in held and not is_there:
                raise Discrepancy(
                    f"Event {number} (table {table}, round {corrected}, {ROUND_CORRECTED}) is missing, "
                    f"though {self._earlier.path} signs for it."
                )

    def _check_chain_hashes(self) -> list[str]:
        """For a checkpoint of version 1."""
        matched = self._tables_hashed_to_their_heads()
        vouched = self._rounds_signed_for(matched)
        broken = [table for table in self._tables if table not in matched and self._rounds_signed_for([table])]
        cannot = (
            f"{self._earlier.path} is in format 1, so it cannot vouch for the rounds at {listed(broken)}: that takes "
            f"every event that it signs for there, and this bundle leaves some out. For those, {_ASK_THE_LEDGER}."
        )
        if broken and not vouched:
            raise Discrepancy(f"{cannot} A bundle with no filter but --table may do too.")
        return [
            self._vouches_for(vouched),
            *([cannot] if broken else []),
            "Being in format 1, it cannot vouch for the venue's own events, such as rules and chip counts.",
        ]

    def _tables_hashed_to_their_heads(self) -> list[str]:
        """Chains each table's events again, from its first for as long as none is left out."""
        unseen = dict(self._earlier.manifest.unchained)
        ends = dict.fromkeys(self._tables, _ChainEnd())
        matched = []
        for entry in self._bundle.entries():
            if (pin := unseen.pop(entry.id, None)) and pin != (entry.chain, body_digest(entry)):
                raise self._rewritten(entry.id, pin[0])
            end = ends.get(entry.chain)
            if end is None or entry.seq != end.seq + 1:
                continue
            end = ends[entry.chain] = _ChainEnd(entry.id, entry.seq, chain_hash(end.hash, entry.body))
            head = self._heads[entry.chain]
            if entry.seq == head.seq:
                if end.hash != head.hash:
                    raise self._rewritten(head.id, entry.chain)
                matched.append(entry.chain)
        for number, (table, _) in unseen.items():
            if table in ends and number < ends[table].id:
                raise self._rewritten(number, table)
        return matched

    def _check_dates(self) -> Iterator[str]:
        """Rounds could otherwise escape a checkpoint by being recorded again after it, under their old dates."""
        for table in self._tables:
            head = self._heads[table]
            later = (each for each in self._proof.closings.get(table, ()) if each.place > head.seq)
            backdated = next((each for each in later if each.time_ms < head.time_ms - HOUR_MS), None)
            if not backdated:
                continue
            said = (
                f"Round {backdated.round} at table {table} is dated before {self._earlier.path} was made, "
                "but was recorded after it"
            )
            if not self._clock_went_back(after=head.id):
                raise Discrepancy(f"{said}: the history was rewritten.")
            yield f"{said}. The bundle says that the server's clock was put back: have the venue show that it was."

    def _clock_went_back(self, after: int) -> bool:
        steps = (entry.read(ClockStepped) for entry in self._bundle.entries(ClockStepped.type) if entry.id > after)
        return any(step.to_ms < step.from_ms for step in steps)

    def _rounds_signed_for(self, tables: Collection[str]) -> int:
        closings = (closing for table in tables for closing in self._proof.closings.get(table, ()))
        return sum(closing.place <= self._heads[closing.chain].seq for closing in closings)

    def _rewritten(self, number: int, chain: str) -> Discrepancy:
        return Discrepancy(
            f"Event {number} ({place_in_words(chain)}) is not what {self._earlier.path} signs for: "
            "the history was rewritten here or before."
        )

    def _vouches_for(self, vouched: int) -> str:
        rounds = self._proof.rounds
        said = f"{self._earlier.path}, of event {self._earlier.as_of}, vouches for"
        share = f"{vouched:,} of the {counted(rounds, 'round')} here"
        if vouched == rounds:
            return f"{said} {share}."
        if vouched:
            return f"{said} {share}. The others could have been rewritten, for all that it shows."
        return f"{said} NONE of the rounds here. They could have been rewritten, for all that it shows."

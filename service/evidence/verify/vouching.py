"""Checks that a bundle of a selection agrees with an earlier checkpoint or bundle, and says how much that vouches for.

An earlier file in format 2 is compared by its trees' peaks. An earlier bundle is also compared event by event.
"""

from collections.abc import Iterator

from service.basics.clock import HOUR_MS
from service.basics.formatting import counted, listed
from service.evidence.bundles.manifest import ChainHead, Discrepancy
from service.evidence.bundles.reader import Bundle
from service.evidence.bundles.trees import nodes_over
from service.evidence.verify import format_1
from service.evidence.verify.chains import place_in_words
from service.evidence.verify.overlap import rounds_in_common
from service.evidence.verify.pins import ASK_THE_LEDGER, rewritten_since
from service.evidence.verify.proofs import ProofCheck
from service.ledger.entry import VENUE
from service.ledger.events.rounds import RoundCorrected
from service.ledger.events.venue import ClockStepped
from service.ledger.round_filter import RoundFilter


class CheckpointCheck:
    """Holds a bundle, whose `proof` has been checked, to one earlier checkpoint or bundle."""

    def __init__(self, bundle: Bundle, selected: RoundFilter, proof: ProofCheck, earlier: Bundle) -> None:
        self._bundle = bundle
        self._selected = selected
        self._proof = proof
        self._earlier = earlier
        self._heads = {chain: head for chain, head in earlier.manifest.heads.items() if self._speaks_for(chain)}
        self._tables = sorted(self._heads.keys() - {VENUE})

    def _speaks_for(self, chain: str) -> bool:
        """Whether the bundle should have a chain. Its selection counts too, so that no table can just be dropped."""
        is_selected = self._selected.has_table(chain) and not self._selected.picks_rounds
        return is_selected or chain == VENUE or chain in self._bundle.manifest.heads

    def run(self) -> list[str]:
        """Says what the earlier file vouches for, or raises Discrepancy if the two disagree."""
        earlier = self._earlier
        if earlier.venue.id != self._bundle.venue.id:
            raise Discrepancy(f"{earlier.path} is of another ledger ({earlier.venue.id}) than this bundle.")
        self._require_not_held_back()
        is_bundle = earlier.manifest.kind == "bundle"
        # An earlier bundle's events are compared first, since they can show which one changed.
        in_common = rounds_in_common(self._bundle, self._selected, earlier) if is_bundle else 0
        self._require_no_shorter()
        if earlier.manifest.has_trees:
            lines = self._check_trees()
        elif is_bundle:
            lines = [self._vouches_for(in_common)]
        else:
            rounds = {table: self._rounds_signed_for(table) for table in self._tables}
            vouched, limits = format_1.rounds_vouched_for(self._bundle, earlier, rounds)
            lines = [self._vouches_for(vouched), *limits]
        return [*lines, *self._check_dates()]

    def _require_not_held_back(self) -> None:
        """Refuses a bundle that hides hands that had been signed for, as an upgrade or a longer delay may."""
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
        now = self._bundle.manifest.heads.get(chain)
        then = self._heads[chain]
        return now is None or now.id < then.id or now.seq < then.seq

    def _check_trees(self) -> list[str]:
        whole = [chain for chain, head in self._heads.items() if self._check_peaks(chain, head)]
        for entry_id, (chain, digest) in self._earlier.manifest.unchained.items():
            leaf = self._proof.listed.get(entry_id)
            if leaf and (leaf.chain, leaf.digest) != (chain, digest):
                raise rewritten_since(self._earlier, entry_id, chain)
        self._check_corrections()
        vouched = sum(map(self._rounds_signed_for, self._tables))
        unchanged = [table for table in self._tables if table in whole]
        unreached = [table for table in self._tables if table not in whole]
        lines = [self._vouches_for(vouched)]
        if unchanged:
            lines.append(f"All that it signs for at {listed(unchanged)} is unchanged.")
        if unreached:
            lines.append(
                f"This bundle cannot show whether the play outside it at {listed(unreached)} was rewritten since. "
                f"For that, {ASK_THE_LEDGER}."
            )
        return lines

    def _check_peaks(self, chain: str, head: ChainHead) -> bool:
        """Checks the earlier peaks that the bundle's proof passed through, and says whether that was all of them."""
        passed = self._proof.nodes_passed(chain)
        peaks = list(nodes_over(0, head.seq))
        if len(peaks) != len(head.peaks):
            raise Discrepancy(f"{self._earlier.path}: its manifest is damaged.")
        for peak, digest in zip(peaks, head.peaks, strict=True):
            if peak in passed and passed[peak].hex() != digest:
                raise rewritten_since(self._earlier, head.id, chain)
        return all(peak in passed for peak in peaks)

    def _check_corrections(self) -> None:
        """Checks that each round has the corrections that the checkpoint lists, from the same part of its tree."""
        held = {(table, closing.round) for table, closings in self._proof.closings.items() for closing in closings}
        for entry_id, (table, corrected) in self._earlier.manifest.corrections.items():
            head = self._heads.get(table)
            leaf = self._proof.listed.get(entry_id)
            is_there = head and leaf and leaf.chain == table and (entry_id > head.id or leaf.place <= head.seq)
            if (table, corrected) in held and not is_there:
                raise Discrepancy(
                    f"Event {entry_id} (table {table}, round {corrected}, {RoundCorrected.type}) is missing, "
                    f"though {self._earlier.path} signs for it."
                )

    def _check_dates(self) -> Iterator[str]:
        """Checks that no round escaped the checkpoint by being recorded again after it, under its old date."""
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

    def _rounds_signed_for(self, table: str) -> int:
        """Counts the bundle's rounds at a table that were closed before the earlier file's head."""
        closings = self._proof.closings.get(table, ())
        return sum(closing.place <= self._heads[table].seq for closing in closings)

    def _vouches_for(self, vouched: int) -> str:
        rounds = self._proof.rounds
        said = f"{self._earlier.path}, of event {self._earlier.as_of}, vouches for"
        share = f"{vouched:,} of the {counted(rounds, 'round')} here"
        if vouched == rounds:
            return f"{said} {share}."
        if vouched:
            return f"{said} {share}. The others could have been rewritten, for all that it shows."
        return f"{said} NONE of the rounds here. They could have been rewritten, for all that it shows."

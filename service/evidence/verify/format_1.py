"""The checks that only bundles and checkpoints in format 1 need. They have chain hashes in place of hash trees."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from service.basics.formatting import listed
from service.evidence.bundles.manifest import ChainHead, Discrepancy, body_digest
from service.evidence.bundles.reader import Bundle
from service.evidence.verify.histories import Progress, check_history, history_in_bundle
from service.evidence.verify.pins import ASK_THE_LEDGER, PinnedEntries, rewritten_since
from service.ledger.entry import GENESIS, Entry, chain_hash


def check_bundle(bundle: Bundle, earlier: Sequence[Bundle], progress: Progress | None) -> list[str]:
    """Checks the events of a bundle in format 1 against its own manifest and earlier ones, and says what holds."""
    for signed in earlier:
        if signed.manifest.has_trees:
            raise Discrepancy(
                f"{signed.path} is in format 2, and cannot vouch for a bundle in format 1. "
                f"Export a new bundle, and give {bundle.path} as a --checkpoint too."
            )
    own_pins = PinnedEntries(bundle, bundle.manifest.covers)
    earlier_pins = [PinnedEntries(signed, bundle.manifest.covers) for signed in earlier]
    history = history_in_bundle(bundle)._replace(own_pins=own_pins, earlier_pins=earlier_pins)
    return check_history(history, progress) + [pins.unchanged_in_words() for pins in earlier_pins]


def would_hold(bundle: Bundle, entry: Entry) -> bool:
    """Whether a bundle is in format 1 and so must have this entry, as it has all of its chains up to their heads."""
    head = bundle.manifest.heads.get(entry.chain)
    return not bundle.manifest.has_trees and head is not None and entry.id <= head.id


def rounds_vouched_for(bundle: Bundle, checkpoint: Bundle, rounds: Mapping[str, int]) -> tuple[int, list[str]]:
    """Holds a bundle in format 2 to a checkpoint in format 1.

    `rounds` says, by table, how many of the bundle's rounds came before the checkpoint. The result is how many of those
    it vouches for, and lines that say what it cannot vouch for.
    """
    heads = {table: checkpoint.manifest.heads[table] for table in rounds}
    matched = _tables_hashed_to_their_heads(bundle, checkpoint, heads)
    vouched = sum(rounds[table] for table in matched)
    unmatched = [table for table, count in rounds.items() if count and table not in matched]
    lines = []
    if unmatched:
        cannot = (
            f"{checkpoint.path} is in format 1, so it cannot vouch for the rounds at {listed(unmatched)}: that takes "
            f"every event that it signs for there, and this bundle leaves some out. For those, {ASK_THE_LEDGER}."
        )
        if not vouched:
            raise Discrepancy(f"{cannot} A bundle with no filter but --table may do too.")
        lines.append(cannot)
    lines.append("Being in format 1, it cannot vouch for the venue's own events, such as rules and chip counts.")
    return vouched, lines


class _ChainEnd(NamedTuple):
    id: int = 0
    seq: int = 0
    hash: str = GENESIS


def _tables_hashed_to_their_heads(bundle: Bundle, checkpoint: Bundle, heads: Mapping[str, ChainHead]) -> list[str]:
    """Chains each table's events again, from its first for as long as none is left out."""
    unseen = dict(checkpoint.manifest.unchained)
    ends = dict.fromkeys(heads, _ChainEnd())
    matched = []
    for entry in bundle.entries():
        if entry.id in unseen:
            chain, digest = unseen.pop(entry.id)
            if chain != entry.chain or digest != body_digest(entry):
                raise rewritten_since(checkpoint, entry.id, chain)
        end = ends.get(entry.chain)
        if end is None or entry.seq != end.seq + 1:
            continue
        entry_hash = chain_hash(end.hash, entry.body)
        ends[entry.chain] = _ChainEnd(entry.id, entry.seq, entry_hash)
        head = heads[entry.chain]
        if entry.seq == head.seq:
            if entry_hash != head.hash:
                raise rewritten_since(checkpoint, head.id, entry.chain)
            matched.append(entry.chain)
    for entry_id, (table, _) in unseen.items():
        if table in ends and entry_id < ends[table].id:
            raise rewritten_since(checkpoint, entry_id, table)
    return matched

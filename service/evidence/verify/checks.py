"""`verify` for a ledger and for a bundle, in flat memory and on every core. Raises Discrepancy."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from service.basics.clock import Calendar
from service.basics.errors import BadInput
from service.basics.formatting import counted
from service.basics.processes import parallel_map, run_in_background
from service.config.settings import Config
from service.evidence.bundles.ledger_trees import LedgerTrees
from service.evidence.bundles.manifest import Discrepancy
from service.evidence.bundles.reader import Bundle, fingerprint, open_bundle, read_key
from service.evidence.history import History
from service.evidence.selection import Selection
from service.evidence.summaries import SummaryKind, check_summaries, checked_in_words
from service.evidence.verify.chains import BadEvent
from service.evidence.verify.changes import FOLLOWED, Changes, Results, RoundKey
from service.evidence.verify.completeness import check_rounds_held
from service.evidence.verify.contents import check_contents
from service.evidence.verify.pins import Pins
from service.evidence.verify.proofs import Proof
from service.evidence.verify.stretches import (
    BundleStretch,
    HistoryKind,
    LedgerStretch,
    StretchJob,
    Walk,
    check_stretch,
    earliest,
)
from service.evidence.verify.vouching import CheckpointCheck
from service.ledger.closed import ROUND_OPENED
from service.ledger.digest_file import Digests
from service.ledger.entry import VENUE, Entry
from service.ledger.events.venue import EpochBegan
from service.ledger.ledger import Ledger
from service.ledger.round_filter import RoundFilter
from service.ledger.signing import public_key_path
from service.tables.recorded_rules import RecordedRules

Progress = Callable[[int, int], None]
"""Told now and then the id of the entry reached, and of the last."""

Kinds = Callable[[], Sequence[SummaryKind[Any]]]
"""Loads the kinds of summary, in the process that checks them."""

STRETCH_EVENTS = 15_000
STRETCH_BLOCKS = 16
_GET_THE_KEY = "Get signing.key.pub from the venue yourself, and give it as --key."
_NO_CHECKPOINT = "With no --checkpoint, a history that was rewritten whole or cut short would pass."
_UNRECORDED = "Some rounds are from before this ledger recorded its rules, so nothing shows that theirs were approved."


class Evidence(NamedTuple):
    """A history to check."""

    kind: HistoryKind
    stretches: Iterable[LedgerStretch | BundleStretch]
    entries: Callable[[], Iterable[Entry]]
    results: Results
    rules: RecordedRules
    as_of: int
    pins: Sequence[Pins] = ()
    proof: Proof | None = None  # only of a selection
    lead_in: Callable[[Walk, Callable[[Entry], None]], None] | None = None
    """Brings a walk to the first stretch, where that is not the start."""

    earlier_changes: Iterable[Entry] = ()


def verify_ledger(
    config: Config,
    keys: Sequence[Path] = (),
    checkpoints: Sequence[Path] = (),
    progress: Progress | None = None,
    *,
    since: Path | None = None,
    kinds: Kinds = list,
) -> list[str]:
    """What was found to be in order, as lines. Tables may go on playing meanwhile."""
    own_key = public_key_path(config.signing_key_path)
    if not keys and own_key.exists():
        keys = [own_key]
    trusted = [read_key(path) for path in keys]
    if (since or checkpoints) and not trusted:
        raise Discrepancy(
            f"There is no {own_key}, so nothing shows who signed {since or checkpoints[0]}. "
            "Give the venue's public key as --key."
        )
    try:
        ledger = Ledger(config.database)
    except (LookupError, TypeError, ValueError):
        raise Discrepancy(f"The ledger's {EpochBegan.type} event was changed.") from None
    with ledger, _opened([since] if since else checkpoints, trusted) as earlier:
        as_of, after = ledger.last_id(), earlier[0].as_of if since else 0
        starts = range(after, as_of, STRETCH_EVENTS)
        trees = LedgerTrees(ledger, Digests()) if earlier else None  # afresh, trusting no file beside the ledger
        pins = [Pins(signed, lambda _: True, trees) for signed in earlier]
        evidence = Evidence(
            "ledger",
            (LedgerStretch(config.database, start, min(start + STRETCH_EVENTS, as_of)) for start in starts),
            lambda: ledger.entries(as_of=as_of),
            partial(_results_in_ledger, ledger),
            RecordedRules(ledger.entries(*RecordedRules.TYPES, as_of=as_of)),
            as_of,
            pins,
            lead_in=partial(_lead_in, ledger, pins[0]) if since else None,
            earlier_changes=_changes_signed_for(ledger, pins[0]) if since else (),
        )
        summaries = partial(_check_summaries, config.calendar, kinds, after)
        with run_in_background(summaries, config.database, is_long=len(starts) > 1) as days:
            found = _check(evidence, progress)
            for each in () if since else pins:
                each.check_peaks()
                found.append(_unchanged(each))
            found += checked_in_words(days())
    if since:
        return [
            f"The ledger is in order from event {after} up to event {as_of}.",
            *found,
            f"Each chain goes on from where {since} signs for it.",
            f"Events before {after} were not read again: without --since, they are.",
        ]
    unpinned = [] if earlier else [_NO_CHECKPOINT]
    return [f"The ledger is in order, up to event {as_of}.", *found, *unpinned]


def _results_in_ledger(ledger: Ledger, rounds: Collection[RoundKey]) -> Iterator[Entry]:
    for table, number in rounds:
        yield from ledger.round_entries(table, number or 0)


def _check_summaries(calendar: Calendar, kinds: Kinds, after: int, database: Path) -> int:
    with Ledger(database) as ledger:
        return check_summaries(ledger, calendar, kinds(), after=after)


def _changes_signed_for(ledger: Ledger, pins: Pins) -> Iterator[Entry]:
    heads, entries = pins.heads, ledger.entries(*FOLLOWED, as_of=pins.signed.as_of)
    return (entry for entry in entries if entry.chain in heads and entry.id < heads[entry.chain].id)


def _lead_in(ledger: Ledger, pins: Pins, walk: Walk, note: Callable[[Entry], None]) -> None:
    """Walks each chain up to the checkpoint, from the last round that it signs for. Its hash vouches for that round."""
    for chain in ledger.chains():
        after_seq = 0
        if head := pins.heads.get(chain):
            first = next(ledger.chain_back(chain, None if chain == VENUE else ROUND_OPENED, as_of=head.id), None)
            for before in islice(ledger.chain_back(chain, as_of=first.id - 1), 1) if first else ():
                walk.hashes.begin_at(before)
                after_seq = before.seq
        for entry in ledger.chain(chain, after_seq=after_seq, as_of=pins.signed.as_of):
            if after_seq and entry.seq == after_seq + 1 and chain != VENUE:
                walk.hashes.take(entry)
                walk.begin_at(entry)
            else:
                walk.take(entry)
            if finding := earliest(walk.bad_events.values()):
                raise finding
            if not head or entry.id >= head.id:
                note(entry)
    if last := ledger.entry(pins.signed.as_of):
        walk.order.begin_at(last)


def verify_bundle(
    path: Path, keys: Sequence[Path] = (), checkpoints: Sequence[Path] = (), progress: Progress | None = None
) -> list[str]:
    """Never succeeds without a key, but still says what else is wrong."""
    trusted = [read_key(key) for key in keys]
    with open_bundle(path) as bundle, _opened(checkpoints, trusted or [bundle.key]) as earlier:
        manifest, signer = bundle.manifest, fingerprint(bundle.key)
        if manifest.kind != "bundle":
            raise BadInput(f"{path} is a checkpoint. Give it as --checkpoint, with a later bundle or with --config.")
        check = _check_selection if manifest.has_trees else _check_chains
        # A broken seal says only that something changed, so the events are checked too, to say which.
        found: list[str] = []
        findings = _finding(lambda: bundle.check_signature(trusted))
        findings += _finding(lambda: found.extend(check(bundle, earlier, progress)))
        findings += _finding(bundle.check_files)
        if not findings:
            findings = _finding(lambda: check_contents(bundle))
    if not keys:
        findings.append(
            f"Anybody could have made {path}: it carries the key {signer}, and you gave none. {_GET_THE_KEY}"
        )
    if findings:
        raise Discrepancy("\n".join(dict.fromkeys(findings)))
    return [
        f"The bundle is in order: {manifest.venue.name}, up to event {manifest.as_of} of {manifest.as_of_time}.",
        f"Signed with the key {signer}, which you gave.",
        *found,
        f"Its hand sheet ({manifest.selection.mode} rounds, {manifest.selection.in_words()}) follows from the events.",
        *([] if checkpoints else [_NO_CHECKPOINT]),
    ]


def _in_bundle(kind: HistoryKind, bundle: Bundle) -> Evidence:
    entries = list[Entry]()
    with suppress(Discrepancy):  # the walk will meet it too, and can say where
        entries.extend(bundle.entries(*RecordedRules.TYPES))
    results = partial(_results_in_bundle, bundle)
    return Evidence(kind, _stretches_in(bundle), bundle.entries, results, RecordedRules(entries), bundle.as_of)


def _check_chains(bundle: Bundle, earlier: Sequence[Bundle], progress: Progress | None) -> list[str]:
    """For a bundle of version 1."""
    for signed in earlier:
        if signed.manifest.has_trees:
            raise Discrepancy(
                f"{signed.path} is in format 2, and cannot vouch for a bundle in format 1. "
                f"Export a new bundle, and give {bundle.path} as a --checkpoint too."
            )
    own, *pins = (Pins(signed, bundle.manifest.covers) for signed in (bundle, *earlier))
    return [*_check(_in_bundle("format_1", bundle)._replace(pins=[own, *pins]), progress, own), *map(_unchanged, pins)]


def _check_selection(bundle: Bundle, earlier: Sequence[Bundle], progress: Progress | None) -> list[str]:
    """For a bundle of version 2."""
    proof = Proof(bundle, [each for each in earlier if each.manifest.has_trees])
    lines = _check(_in_bundle("selection", bundle)._replace(proof=proof), progress)
    bounds = _bounds_of(bundle)
    vouched = [line for signed in earlier for line in CheckpointCheck(bundle, bounds, proof, signed).run()]
    return [*lines, *check_rounds_held(bundle, bounds, proof), *vouched]


def _bounds_of(bundle: Bundle) -> RoundFilter:
    if bundle.selection.mode is None:
        raise Discrepancy(f"{bundle.path}: its selection names no mode.")
    try:
        return History([bundle], [], Selection()).sources[0].filter
    except BadInput as problem:
        raise Discrepancy(f"{bundle.path}: its selection does not fit its events. {problem}") from None


def _stretches_in(bundle: Bundle) -> Iterator[BundleStretch]:
    blocks = bundle.events.blocks()
    while some := list(islice(blocks, STRETCH_BLOCKS)):
        yield BundleStretch(b"".join(some))


def _results_in_bundle(bundle: Bundle, rounds: Collection[RoundKey]) -> Iterator[Entry]:
    numbered = bundle.round_entries({number or 0 for _, number in rounds})
    return (each for each in numbered if (each.chain, each.round) in rounds)


def _finding(check: Callable[[], None]) -> list[str]:
    try:
        check()
    except Discrepancy as finding:
        return [str(finding)]
    return []


@contextmanager
def _opened(paths: Sequence[Path], trusted: Sequence[Ed25519PublicKey]) -> Iterator[list[Bundle]]:
    with ExitStack() as stack:
        checkpoints = [stack.enter_context(open_bundle(path)) for path in paths]
        for checkpoint in checkpoints:
            checkpoint.check_signature(trusted)
        yield checkpoints


def _check(evidence: Evidence, progress: Progress | None, own: Pins | None = None) -> list[str]:
    """`own` is the one of the evidence's pins that comes from its own manifest."""
    walk = Walk(evidence.kind, evidence.rules)
    changes = Changes(evidence.earlier_changes, has_all=evidence.kind == "ledger")
    try:
        _walk(evidence, walk, changes, progress)
    except Discrepancy as finding:
        raise _first(finding, evidence, changes, [each for each in evidence.pins if each is not own]) from None
    changes.check_corrections(evidence.results, evidence.rules)
    bound = "proved" if evidence.proof else "chained"
    lines = [
        f"{walk.events:,} events are numbered and {bound}; {counted(walk.rounds, 'round')} and "
        f"{counted(len(changes.corrections), 'correction')} were settled again, with the same results."
    ]
    if changes.made:
        lines[0] += f" What was signed for in {counted(changes.made, 'adjustment')} holds."
    if walk.replay.has_unrecorded_rules:
        lines.append(_UNRECORDED)
    return lines


def _unchanged(pins: Pins) -> str:
    apart = f", apart from {', '.join(pins.left_out)}, which this bundle leaves out" if pins.left_out else ""
    return f"All that {pins.signed.path} signs for, up to event {pins.signed.as_of}, is unchanged{apart}."


def _walk(evidence: Evidence, walk: Walk, changes: Changes, progress: Progress | None) -> None:
    def note(entry: Entry) -> None:
        changes.take(entry)
        for each in evidence.pins:
            if entry.id in each.ids:
                each.take(entry)

    if evidence.lead_in:
        evidence.lead_in(walk, note)
    pinned = {number for each in evidence.pins for number in each.ids}
    stretches = (StretchJob(each, evidence.kind, evidence.rules, pinned, changes.TYPES) for each in evidence.stretches)
    for checked in parallel_map(check_stretch, stretches):
        walk.join(checked, note)
        if evidence.proof:
            evidence.proof.take(checked.leaves)
        if progress and checked.last:
            progress(checked.last.id, evidence.as_of)
    if evidence.kind == "ledger":
        walk.replay.check_ends()
    if evidence.proof:
        evidence.proof.check_end()
    for each in evidence.pins:
        each.check_end()
    if evidence.kind != "format_1":
        changes.check_end()


def _first(finding: Discrepancy, evidence: Evidence, changes: Changes, pins: list[Pins]) -> Discrepancy:
    """The finding, or an earlier one: a history may go wrong long before the pass over it stops."""
    found = [finding]
    try:
        changes.check_corrections(evidence.results, evidence.rules)
    except Discrepancy as correction:
        found.append(correction)
    for each in pins:
        with suppress(Discrepancy):
            each.signed.check_files()
            found += filter(None, [each.first_change(evidence.entries())])
    return min(found, key=lambda each: each.id if isinstance(each, BadEvent) else math.inf)

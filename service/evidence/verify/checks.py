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
from service.basics.cores import in_order, meanwhile
from service.basics.errors import BadInput
from service.basics.formatting import counted
from service.config.settings import Config
from service.evidence.bundles.manifest import Discrepancy
from service.evidence.bundles.reader import Bundle, fingerprint, open_bundle, read_key
from service.evidence.summaries import Kind, check_summaries, checked_in_words
from service.evidence.verify.chains import BadEvent
from service.evidence.verify.changes import FOLLOWED, Changes, Results, RoundKey
from service.evidence.verify.contents import check_contents
from service.evidence.verify.pins import Pins
from service.evidence.verify.stretches import InBundle, InLedger, Stretch, Walk, check_stretch
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED, ROUND_OPENED
from service.ledger.columns import Columns
from service.ledger.entry import VENUE, Entry
from service.ledger.ledger import EPOCH_BEGAN, Ledger
from service.ledger.signing import public_key_path

Progress = Callable[[int, int], None]
"""Told now and then the id of the entry reached, and of the last."""

Kinds = Callable[[], Sequence[Kind[Any]]]
"""Loads the kinds of summary, in the process that checks them."""

STRETCH_EVENTS = 15_000
STRETCH_BLOCKS = 16
_RESULTS = (ROUND_CLOSED, ROUND_CORRECTED)


class Evidence(NamedTuple):
    """A history to check."""

    stretches: Iterable[InLedger | InBundle]
    entries: Callable[[], Iterable[Entry]]
    results: Results
    covers: Callable[[str], bool]
    as_of: int
    whole: bool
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
    trusted = [read_key(path) for path in keys or [own_key] * own_key.exists()]
    try:
        ledger = Ledger(config.database)
    except (LookupError, TypeError, ValueError):
        raise Discrepancy(f"The ledger's {EPOCH_BEGAN} event was changed.") from None
    with ledger, _opened([since] if since else checkpoints, trusted) as earlier:
        as_of, after = ledger.last_id(), earlier[0].as_of if since else 0
        starts = range(after, as_of, STRETCH_EVENTS)
        evidence = Evidence(
            (InLedger(config.database, start, min(start + STRETCH_EVENTS, as_of)) for start in starts),
            lambda: ledger.entries(as_of=as_of),
            partial(_results_in_ledger, ledger),
            lambda _: True,
            as_of,
            whole=True,
            lead_in=partial(_lead_in, ledger, earlier[0]) if since else None,
            earlier_changes=_changes_signed_for(ledger, earlier[0]) if since else (),
        )
        summaries = partial(_check_summaries, config.calendar, kinds, after)
        with meanwhile(summaries, config.database, is_long=len(starts) > 1) as days:
            found = _check(evidence, None, earlier, progress) + checked_in_words(days())
    if since:
        return [
            f"The ledger is in order from event {after} up to event {as_of}.",
            *found[:1],
            f"Each chain goes on from where {since} signs for it.",
            *found[2:],
            f"Events before {after} were not read again: without --since, they are.",
        ]
    unpinned = [] if earlier else ["With no --checkpoint, a history that was rewritten whole or cut short would pass."]
    return [f"The ledger is in order, up to event {as_of}.", *found, *unpinned]


def _results_in_ledger(ledger: Ledger, rounds: Collection[RoundKey]) -> Iterator[Entry]:
    for table, number in rounds:
        yield from (each for each in ledger.round_entries(table, number or 0) if each.type in _RESULTS)


def _check_summaries(calendar: Calendar, kinds: Kinds, after: int, database: Path) -> int:
    with Ledger(database) as ledger:
        return check_summaries(ledger, calendar, kinds(), after=after)


def _changes_signed_for(ledger: Ledger, signed: Bundle) -> Iterator[Entry]:
    heads, entries = signed.manifest.heads, ledger.entries(*FOLLOWED, as_of=signed.as_of)
    return (entry for entry in entries if entry.chain in heads and entry.id < heads[entry.chain].id)


def _lead_in(ledger: Ledger, signed: Bundle, walk: Walk, note: Callable[[Entry], None]) -> None:
    """Walks each chain up to the checkpoint, from the last round that it signs for. Its hash vouches for that round."""
    for chain in ledger.chains():
        after_seq = 0
        if head := signed.manifest.heads.get(chain):
            first = next(ledger.chain_back(chain, None if chain == VENUE else ROUND_OPENED, as_of=head.id), None)
            for before in islice(ledger.chain_back(chain, as_of=first.id - 1), 1) if first else ():
                walk.chains.begin_at(before)
                after_seq = before.seq
        for entry in ledger.chain(chain, after_seq=after_seq, as_of=signed.as_of):
            if after_seq and entry.seq == after_seq + 1 and chain != VENUE:
                if finding := walk.chains.take(chain, Columns.of([entry]))[1]:
                    raise finding
                walk.replay.begin_at(entry)
            else:
                walk.take(chain, Columns.of([entry]))
            if not head or entry.id >= head.id:
                note(entry)
    if last := ledger.entry(signed.as_of):
        walk.order.begin_at(last)


def verify_bundle(
    path: Path, keys: Sequence[Path] = (), checkpoints: Sequence[Path] = (), progress: Progress | None = None
) -> list[str]:
    trusted = [read_key(key) for key in keys]
    with open_bundle(path) as bundle, _opened(checkpoints, trusted or [bundle.key]) as earlier:
        manifest = bundle.manifest
        if manifest.kind != "bundle":
            raise BadInput(f"{path} is a checkpoint. Give it as --checkpoint, with a later bundle or with --config.")
        evidence = Evidence(
            _stretches_in(bundle),
            bundle.entries,
            partial(_results_in_bundle, bundle),
            manifest.covers,
            manifest.as_of,
            whole=False,
        )
        with meanwhile(check_contents, path, is_long=manifest.as_of > STRETCH_EVENTS) as contents:
            # A broken seal says only that something changed, so the events are checked too, to say which.
            findings, found = _finding(lambda: bundle.check_signature(trusted)), list[str]()
            findings += _finding(lambda: found.extend(_check(evidence, bundle, earlier, progress)))
            findings += _finding(bundle.check_files)
            if findings := findings or _finding(contents):
                raise Discrepancy("\n".join(dict.fromkeys(findings)))
        signer = f"Signed with the key {fingerprint(bundle.key)}"
    signer += ", which you gave." if keys else ", which it carries. Give the venue's own as --key to prove who signed."
    return [
        f"The bundle is in order: {manifest.venue.name}, up to event {manifest.as_of} of {manifest.as_of_time}.",
        signer,
        *found,
        f"Its hand sheet ({manifest.selection.mode} rounds, {manifest.selection.in_words()}) follows from the events.",
    ]


def _stretches_in(bundle: Bundle) -> Iterator[InBundle]:
    blocks = bundle.event_blocks()
    while some := list(islice(blocks, STRETCH_BLOCKS)):
        yield InBundle(some)


def _results_in_bundle(bundle: Bundle, rounds: Collection[RoundKey]) -> Iterator[Entry]:
    numbered = bundle.entries(*_RESULTS, rounds={number for _, number in rounds})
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


def _check(evidence: Evidence, own: Bundle | None, earlier: Sequence[Bundle], progress: Progress | None) -> list[str]:
    walk, changes = Walk(whole=evidence.whole), Changes(evidence.earlier_changes)
    own_pins = [Pins(own, evidence.covers)] if own else []
    pins = [Pins(signed, evidence.covers) for signed in earlier]
    try:
        _walk(evidence, walk, changes, own_pins + pins, progress)
    except Discrepancy as finding:
        raise _first(finding, evidence, changes, pins) from None
    changes.check_corrections(evidence.results)
    lines = [
        f"{walk.events:,} events are numbered and chained; {counted(walk.rounds, 'round')} and "
        f"{counted(len(changes.corrections), 'correction')} were settled again, with the same results."
    ]
    if changes.made:
        lines[0] += f" What was signed for in {counted(changes.made, 'adjustment')} holds."
    for each in pins:
        apart = f", apart from {', '.join(each.left_out)}, which this bundle leaves out" * bool(each.left_out)
        lines.append(f"All that {each.signed.path} signs for, up to event {each.signed.as_of}, is unchanged{apart}.")
    return lines


def _walk(evidence: Evidence, walk: Walk, changes: Changes, pins: list[Pins], progress: Progress | None) -> None:
    def note(entry: Entry) -> None:
        changes.take(entry)
        for each in pins:
            if entry.id in each.ids:
                each.take(entry)

    if evidence.lead_in:
        evidence.lead_in(walk, note)
    pinned = {number for each in pins for number in each.ids}
    for checked in in_order(check_stretch, (Stretch(each, pinned, changes.TYPES) for each in evidence.stretches)):
        walk.join(checked, note)
        if progress and checked.ends:
            progress(checked.ends[-1].id, evidence.as_of)
    if evidence.whole:
        walk.replay.check_ends()
    for each in pins:
        each.check_end()
    if evidence.whole:
        changes.check_end()


def _first(finding: Discrepancy, evidence: Evidence, changes: Changes, pins: list[Pins]) -> Discrepancy:
    """The finding, or an earlier one: a history may go wrong long before the pass over it stops."""
    found = [finding]
    try:
        changes.check_corrections(evidence.results)
    except Discrepancy as correction:
        found.append(correction)
    for each in pins:
        with suppress(Discrepancy):
            each.signed.check_files()
            found += filter(None, [each.first_change(evidence.entries())])
    return min(found, key=lambda each: each.id if isinstance(each, BadEvent) else math.inf)

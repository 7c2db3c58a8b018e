"""`verify` for a ledger and for a bundle: one pass over the entries, in flat memory. Raises Discrepancy."""

import csv
import io
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from service.basics.errors import BadInput
from service.basics.formatting import counted
from service.config.settings import Config
from service.evidence.bundles.manifest import EVENTS, HANDS, RULES, Discrepancy, entry_of
from service.evidence.bundles.reader import Bundle, fingerprint, open_bundle, read_key
from service.evidence.exports.bundle import Contents
from service.evidence.history import History
from service.evidence.selection import Selection
from service.evidence.verify.chains import BadEvent, Chains
from service.evidence.verify.pins import Pins
from service.evidence.verify.replay import Replay
from service.ledger.closed import ROUND_CLOSED
from service.ledger.entry import Entry
from service.ledger.ledger import EPOCH_BEGAN, Ledger
from service.ledger.signing import public_key_path

Progress = Callable[[int, int], None]
"""Told now and then the id of the entry reached, and of the last."""

_PROGRESS_EVERY = 10_000


class Evidence(NamedTuple):
    """A history to check."""

    entries: Callable[[], Iterable[Entry]]
    closings: Callable[[], Iterable[Entry]]
    covers: Callable[[str], bool]
    as_of: int
    whole: bool


def verify_ledger(
    config: Config, keys: Sequence[Path] = (), checkpoints: Sequence[Path] = (), progress: Progress | None = None
) -> list[str]:
    """What was found to be in order, as lines. Tables may go on playing meanwhile."""
    own_key = public_key_path(config.signing_key_path)
    trusted = [read_key(path) for path in keys or [own_key] * own_key.exists()]
    try:
        ledger = Ledger(config.database)
    except (LookupError, TypeError, ValueError):
        raise Discrepancy(f"The ledger's {EPOCH_BEGAN} event was changed.") from None
    with ledger, _opened(checkpoints, trusted) as earlier:
        as_of = ledger.last_id()
        evidence = Evidence(
            lambda: ledger.entries(as_of=as_of),
            lambda: ledger.entries(ROUND_CLOSED, as_of=as_of),
            lambda _: True,
            as_of,
            whole=True,
        )
        found = _check(evidence, None, earlier, progress)
    unpinned = [] if earlier else ["With no --checkpoint, a history that was rewritten whole or cut short would pass."]
    return [f"The ledger is in order, up to event {as_of}.", *found, *unpinned]


def verify_bundle(
    path: Path, keys: Sequence[Path] = (), checkpoints: Sequence[Path] = (), progress: Progress | None = None
) -> list[str]:
    trusted = [read_key(key) for key in keys]
    with open_bundle(path) as bundle, _opened(checkpoints, trusted or [bundle.key]) as earlier:
        manifest = bundle.manifest
        if manifest.kind != "bundle":
            raise BadInput(f"{path} is a checkpoint. Give it as --checkpoint, with a later bundle or with --config.")
        evidence = Evidence(
            lambda: _entries_in(bundle),
            lambda: bundle.entries(ROUND_CLOSED),
            manifest.covers,
            manifest.as_of,
            whole=False,
        )
        # A broken seal says only that something changed, so the events are checked too, to say which.
        findings, found = _finding(lambda: bundle.check_signature(trusted)), list[str]()
        findings += _finding(lambda: found.extend(_check(evidence, bundle, earlier, progress)))
        findings += _finding(bundle.check_files)
        if findings := findings or _finding(lambda: _check_contents(bundle)):
            raise Discrepancy("\n".join(dict.fromkeys(findings)))
        signer = f"Signed with the key {fingerprint(bundle.key)}"
    signer += ", which you gave." if keys else ", which it carries. Give the venue's own as --key to prove who signed."
    return [
        f"The bundle is in order: {manifest.venue.name}, up to event {manifest.as_of} of {manifest.as_of_time}.",
        signer,
        *found,
        f"Its hand sheet ({manifest.selection.mode} rounds, {manifest.selection.in_words()}) follows from the events.",
    ]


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


def _entries_in(bundle: Bundle) -> Iterator[Entry]:
    entry = None
    for number, line in enumerate(bundle.event_lines(), 1):
        try:
            entry = entry_of(line)
        except ValueError:
            after = f", after event {entry.id}," if entry else ""
            raise Discrepancy(f"Line {number} of {EVENTS}{after} is not an event.") from None
        yield entry


def _check(evidence: Evidence, own: Bundle | None, earlier: Sequence[Bundle], progress: Progress | None) -> list[str]:
    chains, replay = Chains(whole=evidence.whole), Replay()
    own_pins = [Pins(own, evidence.covers)] if own else []
    pins = [Pins(signed, evidence.covers) for signed in earlier]
    try:
        _walk(evidence, chains, replay, own_pins + pins, progress)
    except Discrepancy as finding:
        raise _first(finding, evidence, replay, pins) from None
    replay.check_corrections(evidence.closings())
    lines = [
        f"{chains.count:,} events are numbered and chained; {counted(replay.rounds, 'round')} and "
        f"{counted(len(replay.corrections), 'correction')} were settled again, with the same results."
    ]
    for each in pins:
        apart = f", apart from {', '.join(each.left_out)}, which this bundle leaves out" * bool(each.left_out)
        lines.append(f"All that {each.signed.path} signs for, up to event {each.signed.as_of}, is unchanged{apart}.")
    return lines


def _walk(evidence: Evidence, chains: Chains, replay: Replay, pins: list[Pins], progress: Progress | None) -> None:
    pinned = {number for each in pins for number in each.ids}
    for entry in evidence.entries():
        chains.take(entry)
        replay.take(entry)
        if entry.id in pinned:
            for each in pins:
                if entry.id in each.ids:
                    each.take(entry)
        if progress and not chains.count % _PROGRESS_EVERY:
            progress(entry.id, evidence.as_of)
    if evidence.whole:
        replay.check_ends()
    for each in pins:
        each.check_end()


def _first(finding: Discrepancy, evidence: Evidence, replay: Replay, pins: list[Pins]) -> Discrepancy:
    """The finding, or an earlier one: a history may go wrong long before the pass over it stops."""
    found = [finding]
    try:
        replay.check_corrections(evidence.closings())
    except Discrepancy as correction:
        found.append(correction)
    for each in pins:
        if not _finding(each.signed.check_files) and (change := each.first_change(evidence.entries())):
            found.append(change)
    return min(found, key=lambda each: each.id if isinstance(each, BadEvent) else math.inf)


def _check_contents(bundle: Bundle) -> None:
    """The hand sheet and the rules are what the events give, column by column."""
    contents = Contents(History([bundle], [], Selection()))
    due = contents.hand_rows()
    header = next(due)
    with bundle.member(HANDS) as file:
        found = csv.reader(io.TextIOWrapper(file, "utf-8", errors="replace", newline=""))
        columns = next(found, [])
        if not columns or not set(columns).issubset(header):
            raise Discrepancy(f"{HANDS} does not have the columns of a hand sheet.")
        places = [header.index(column) for column in columns]
        for number, (row, due_row) in enumerate(zip_longest(found, due), 2):
            if not row or not due_row or row != [due_row[place] for place in places]:
                raise Discrepancy(f"Row {number} of {HANDS} is not what the events give.")
    if bundle.read(RULES) != contents.rules_json():
        raise Discrepancy(f"{RULES} is not what the events give.")

"""`verify` for a ledger and for a bundle. Each says what it found in order, or raises Discrepancy."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from service.basics.clock import DayStart
from service.basics.errors import BadInput
from service.basics.processes import run_in_background
from service.config.settings import Config
from service.evidence.bundles.ledger_trees import LedgerTrees
from service.evidence.bundles.manifest import Discrepancy
from service.evidence.bundles.reader import Bundle, fingerprint, open_bundle, read_key
from service.evidence.history import History
from service.evidence.selection import Selection
from service.evidence.summaries import SummaryKind
from service.evidence.verify import format_1
from service.evidence.verify.completeness import check_rounds_held
from service.evidence.verify.contents import check_calendar, check_contents
from service.evidence.verify.histories import (
    STRETCH_EVENTS,
    Progress,
    check_history,
    history_in_bundle,
    history_in_ledger,
)
from service.evidence.verify.pins import PinnedEntries
from service.evidence.verify.proofs import ProofCheck
from service.evidence.verify.since import LedgerSince
from service.evidence.verify.summary_checks import check_summaries, checked_in_words
from service.evidence.verify.vouching import CheckpointCheck
from service.ledger.digest_file import DigestCache
from service.ledger.events.venue import EpochBegan
from service.ledger.gaming_days import venue_calendar
from service.ledger.ledger import Ledger
from service.ledger.round_filter import RoundFilter
from service.ledger.signing import public_key_path

Kinds = Callable[[], Sequence[SummaryKind[Any]]]
"""A function that loads the kinds of summary, in the process that checks them."""

_GET_THE_KEY = "Get signing.key.pub from the venue yourself, and give it as --key."
_NO_CHECKPOINT = "With no --checkpoint, a history that was rewritten whole or cut short would pass."


def verify_ledger(
    config: Config,
    keys: Sequence[Path] = (),
    checkpoints: Sequence[Path] = (),
    progress: Progress | None = None,
    *,
    since: Path | None = None,
    kinds: Kinds = list,
) -> list[str]:
    """Gives what was found to be in order, as lines. Tables may go on playing meanwhile."""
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
        as_of = ledger.last_id()
        after = earlier[0].as_of if since else 0
        trees = LedgerTrees(ledger, DigestCache()) if earlier else None  # afresh, trusting no file beside the ledger
        earlier_pins = [PinnedEntries(signed, lambda _: True, trees) for signed in earlier]
        history = history_in_ledger(ledger, after, as_of)._replace(earlier_pins=earlier_pins)
        if since:
            history = history._replace(since=LedgerSince(ledger, earlier_pins[0]))
        summaries = partial(_check_summaries, config.day_start, kinds, after)
        is_long = as_of - after > STRETCH_EVENTS
        with run_in_background(summaries, config.database, is_long=is_long) as wait_for_summaries:
            found = check_history(history, progress)
            if not since:
                for pins in earlier_pins:
                    pins.check_peaks()
                    found.append(pins.unchanged_in_words())
            found += checked_in_words(wait_for_summaries())
    if since:
        return [
            f"The ledger is in order from event {after} up to event {as_of}.",
            *found,
            f"Each chain goes on from where {since} signs for it.",
            f"Events before {after} were not read again: without --since, they are.",
        ]
    unpinned = [] if earlier else [_NO_CHECKPOINT]
    return [f"The ledger is in order, up to event {as_of}.", *found, *unpinned]


def _check_summaries(configured: DayStart, kinds: Kinds, after: int, database: Path) -> int:
    with Ledger(database) as ledger:
        return check_summaries(ledger, venue_calendar(ledger, configured), kinds(), after=after)


def verify_bundle(
    path: Path, keys: Sequence[Path] = (), checkpoints: Sequence[Path] = (), progress: Progress | None = None
) -> list[str]:
    """Gives what was found to be in order, as lines. Without a key it always fails, and says what else is wrong."""
    trusted = [read_key(key) for key in keys]
    with open_bundle(path) as bundle, _opened(checkpoints, trusted or [bundle.key]) as earlier:
        manifest = bundle.manifest
        signer = fingerprint(bundle.key)
        if manifest.kind != "bundle":
            raise BadInput(f"{path} is a checkpoint. Give it as --checkpoint, with a later bundle or with --config.")
        check_events = _check_selection if manifest.has_trees else format_1.check_bundle
        # A bad signature or digest says only that something changed, so the events are checked too, to say which.
        found: list[str] = []
        bad_signature = _findings_of(lambda: bundle.check_signature(trusted))
        bad_files = _findings_of(bundle.check_files)
        is_as_signed = not (bad_signature or bad_files)
        bad_contents = _begin_checking_contents(bundle) if is_as_signed else None
        bad_events = _findings_of(lambda: found.extend(check_events(bundle, earlier, progress)))
        findings = [*bad_signature, *bad_events, *bad_files]
        if bad_contents and not findings:
            findings = bad_contents.result()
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


def _begin_checking_contents(bundle: Bundle) -> Future[list[str]]:
    """Checks the hand sheet in a thread, since this process would otherwise only wait for those that check events.

    A finding or Ctrl-C does not wait for the thread. It ends at its next read once the bundle has been closed.
    """
    thread = ThreadPoolExecutor(1)
    findings = thread.submit(_findings_of, partial(check_contents, bundle))
    thread.shutdown(wait=False)
    return findings


def _check_selection(bundle: Bundle, earlier: Sequence[Bundle], progress: Progress | None) -> list[str]:
    """Checks the events of a bundle in format 2 against its own manifest and earlier ones, and says what holds."""
    proof = ProofCheck(bundle, [signed for signed in earlier if signed.manifest.has_trees])
    lines = check_history(history_in_bundle(bundle)._replace(proof=proof), progress)
    check_calendar(bundle)
    selected = _filter_of(bundle)
    vouched = []
    for signed in earlier:
        vouched += CheckpointCheck(bundle, selected, proof, signed).run()
    return [*lines, *check_rounds_held(bundle, selected, proof), *vouched]


def _filter_of(bundle: Bundle) -> RoundFilter:
    if bundle.selection.mode is None:
        raise Discrepancy(f"{bundle.path}: its selection names no mode.")
    try:
        return History([bundle], [], Selection()).sources[0].filter
    except BadInput as problem:
        raise Discrepancy(f"{bundle.path}: its selection does not fit its events. {problem}") from None


def _findings_of(check: Callable[[], None]) -> list[str]:
    """Runs a check, and gives its finding, if it has one, in place of raising it."""
    try:
        check()
    except Discrepancy as finding:
        return [str(finding)]
    return []


@contextmanager
def _opened(paths: Sequence[Path], trusted: Sequence[Ed25519PublicKey]) -> Iterator[list[Bundle]]:
    """Opens earlier checkpoints or bundles, each of which must be signed with a trusted key."""
    with ExitStack() as stack:
        checkpoints = [stack.enter_context(open_bundle(path)) for path in paths]
        for checkpoint in checkpoints:
            checkpoint.check_signature(trusted)
        yield checkpoints

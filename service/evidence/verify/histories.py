"""The pass over a whole history, whether it is in a ledger or in a bundle. It runs on every core."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from service.basics.formatting import counted
from service.basics.processes import parallel_map
from service.evidence.bundles.manifest import Discrepancy
from service.evidence.bundles.reader import Bundle
from service.evidence.verify.chains import BadEvent
from service.evidence.verify.changes import ChangeCheck
from service.evidence.verify.pins import PinnedEntries
from service.evidence.verify.proofs import ProofCheck
from service.evidence.verify.replay import SetAsideRounds
from service.evidence.verify.set_aside import SetAsideCheck, set_aside_rounds
from service.evidence.verify.since import LedgerSince
from service.evidence.verify.stretches import (
    BundleStretch,
    HistoryKind,
    HistoryWalk,
    LedgerStretch,
    StretchJob,
    check_stretch,
)
from service.evidence.verify.withdrawals import EntriesOfRounds, RoundKey
from service.ledger.entry import Entry
from service.ledger.events.table import RoundSetAside
from service.ledger.ledger import Ledger
from service.tables.recorded_rules import RecordedRules

Progress = Callable[[int, int], None]
"""A callback that is told, now and then, the id of the entry reached and the id of the last."""

STRETCH_EVENTS = 15_000  # of a ledger
STRETCH_BLOCKS = 16  # of a bundle
_UNRECORDED = "Some rounds are from before this ledger recorded its rules, so nothing shows that theirs were approved."


class HistoryToCheck(NamedTuple):
    """A history's entries, and what they are to be held to."""

    kind: HistoryKind
    stretches: Iterable[LedgerStretch | BundleStretch]
    entries: Callable[[], Iterable[Entry]]
    entries_of_rounds: EntriesOfRounds
    rules: RecordedRules
    set_aside: SetAsideRounds
    as_of: int
    earlier_pins: Sequence[PinnedEntries] = ()  # from earlier checkpoints and bundles
    own_pins: PinnedEntries | None = None  # only of a bundle in format 1
    proof: ProofCheck | None = None  # only of a selection
    since: LedgerSince | None = None  # only if the stretches begin at a checkpoint


def history_in_ledger(ledger: Ledger, after: int, as_of: int) -> HistoryToCheck:
    stretches = [
        LedgerStretch(ledger.store.path, start, min(start + STRETCH_EVENTS, as_of))
        for start in range(after, as_of, STRETCH_EVENTS)
    ]
    return HistoryToCheck(
        kind="ledger",
        stretches=stretches,
        entries=partial(ledger.entries, as_of=as_of),
        entries_of_rounds=partial(_rounds_in_ledger, ledger),
        rules=RecordedRules(ledger.entries(*RecordedRules.TYPES, as_of=as_of)),
        set_aside=set_aside_rounds(ledger.entries(RoundSetAside.type, as_of=as_of)),
        as_of=as_of,
    )


def _rounds_in_ledger(ledger: Ledger, rounds: Collection[RoundKey]) -> Iterator[Entry]:
    for table, number in rounds:
        yield from ledger.round_entries(table, number or 0)


def history_in_bundle(bundle: Bundle) -> HistoryToCheck:
    read_first: list[Entry] = []
    with suppress(Discrepancy):  # the walk will meet it too, and can say where
        read_first.extend(bundle.entries(*RecordedRules.TYPES, RoundSetAside.type))
    return HistoryToCheck(
        kind="selection" if bundle.manifest.has_trees else "format_1",
        stretches=_stretches_in(bundle),
        entries=bundle.entries,
        entries_of_rounds=partial(_rounds_in_bundle, bundle),
        rules=RecordedRules([entry for entry in read_first if entry.type != RoundSetAside.type]),
        set_aside=set_aside_rounds(read_first),
        as_of=bundle.as_of,
    )


def _stretches_in(bundle: Bundle) -> Iterator[BundleStretch]:
    blocks = bundle.events.blocks()
    while some := list(islice(blocks, STRETCH_BLOCKS)):
        yield BundleStretch(b"".join(some))


def _rounds_in_bundle(bundle: Bundle, rounds: Collection[RoundKey]) -> Iterator[Entry]:
    at_any_table = bundle.round_entries({number or 0 for _, number in rounds})
    return (entry for entry in at_any_table if (entry.chain, entry.round) in rounds)


def check_history(history: HistoryToCheck, progress: Progress | None) -> list[str]:
    """Gives what was found to be in order, as lines, or raises Discrepancy for the first thing that is not."""
    walk = HistoryWalk(history.kind, history.rules, history.set_aside)
    set_aside = SetAsideCheck()
    trusted_changes = history.since.trusted_changes() if history.since else ()
    changes = ChangeCheck(trusted_changes, has_every_adjustment=history.kind == "ledger")
    try:
        _walk_to_the_end(history, walk, changes, set_aside, progress)
    except Discrepancy as finding:
        raise _earliest_finding(finding, history, changes) from None
    changes.check_corrections(history.entries_of_rounds, history.rules)
    changes.check_withdrawals(history.entries_of_rounds)
    in_journal = changes.check_journal(history.entries_of_rounds)

    how = "proved" if history.proof else "chained"
    summary = (
        f"{walk.events:,} events are numbered and {how}; {counted(walk.rounds, 'round')} and "
        f"{counted(len(changes.corrections), 'correction')} were settled again, with the same results."
    )
    if changes.adjustments_made:
        summary += f" What was signed for in {counted(changes.adjustments_made, 'adjustment')} holds."
    if in_journal:
        summary += f" The chips to move in {counted(in_journal, 'corrected round')} are what the journal says is owed."
    lines = [summary, *set_aside.check_end(history.entries_of_rounds, has_every_round=history.kind == "ledger")]
    return [*lines, _UNRECORDED] if walk.replay.has_unrecorded_rules else lines


def _walk_to_the_end(
    history: HistoryToCheck,
    walk: HistoryWalk,
    changes: ChangeCheck,
    set_aside: SetAsideCheck,
    progress: Progress | None,
) -> None:
    all_pins = [history.own_pins, *history.earlier_pins] if history.own_pins else history.earlier_pins

    def take_wanted(entry: Entry) -> None:
        changes.take(entry)
        set_aside.take(entry)
        for pins in all_pins:
            if entry.id in pins.unseen_ids:
                pins.take(entry)

    if history.since:
        history.since.lead_in(walk, take_wanted)
    pinned_ids = {entry_id for pins in all_pins for entry_id in pins.unseen_ids}
    types = changes.TYPES | set_aside.TYPES
    jobs = (
        StretchJob(each, history.kind, history.rules, history.set_aside, pinned_ids, types)
        for each in history.stretches
    )
    for checked in parallel_map(check_stretch, jobs):
        walk.join(checked, take_wanted)
        if history.proof:
            history.proof.take(checked.leaves)
        if progress and checked.last:
            progress(checked.last.id, history.as_of)

    if history.kind == "ledger":
        walk.replay.check_ends()
    if history.proof:
        history.proof.check_end()
    for pins in all_pins:
        pins.check_end()
    if history.kind != "format_1":  # which may leave out the correction of a round that it holds back
        changes.check_end()


def _earliest_finding(finding: Discrepancy, history: HistoryToCheck, changes: ChangeCheck) -> Discrepancy:
    """Gives this finding or an earlier one, since a history may go wrong long before the walk over it stops."""
    findings = [finding]
    try:
        changes.check_corrections(history.entries_of_rounds, history.rules)
    except Discrepancy as bad_correction:
        findings.append(bad_correction)
    for pins in history.earlier_pins:
        with suppress(Discrepancy):
            pins.signed.check_files()
            if change := pins.first_change(history.entries()):
                findings.append(change)
    return min(findings, key=lambda each: each.id if isinstance(each, BadEvent) else math.inf)

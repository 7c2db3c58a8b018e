"""Checks a history in stretches, several at once, and then joins the stretches.

Each round opens with all that it inherits, so a stretch can check a table from the first opening that it meets. What
comes before that, and the opening itself, it leaves to the `HistoryWalk` that joins them, which has seen all that went
before. So every entry is checked, against the one before it, exactly as in one pass.
"""

import io
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Literal, NamedTuple

from service.evidence.bundles.lines import entry_in
from service.evidence.bundles.manifest import EVENTS, Discrepancy
from service.evidence.verify.chains import BadEvent, HashCheck, OrderCheck
from service.evidence.verify.proofs import StretchLeaves
from service.evidence.verify.replay import RoundReplay, SetAsideRounds
from service.ledger.entry import VENUE, Entry
from service.ledger.events.rounds import RoundClosed, RoundOpened
from service.ledger.ledger import Ledger
from service.tables.recorded_rules import RecordedRules

HistoryKind = Literal["ledger", "format_1", "selection"]
"""What a history is: a whole ledger, a bundle in format 1, or a bundle in format 2, which holds a selection."""


class LedgerStretch(NamedTuple):
    """A ledger's entries between two ids."""

    database: Path
    after: int
    as_of: int

    def entries(self) -> Iterator[Entry]:
        with Ledger(self.database) as ledger:
            yield from ledger.entries(after=self.after, as_of=self.as_of)


class BundleStretch(NamedTuple):
    """Some whole lines of a bundle's events."""

    lines: bytes

    def entries(self) -> Iterator[Entry | None]:
        """Gives None for a line that is not an event."""
        return map(entry_in, io.BytesIO(self.lines))


class StretchJob(NamedTuple):
    """What a process needs in order to check one stretch."""

    stretch: LedgerStretch | BundleStretch
    kind: HistoryKind
    rules: RecordedRules
    set_aside: SetAsideRounds
    wanted_ids: Set[int]  # entries to send back, for the checks that follow the whole history
    wanted_types: Set[str]


@dataclass
class CheckedStretch:
    """What was found in one stretch, and what is left to check when it is joined to those before it."""

    first: Entry | None = None
    last: Entry | None = None
    events: int = 0
    rounds: int = 0
    wanted: list[Entry] = field(default_factory=list)
    unchecked: list[Entry] = field(default_factory=list)  # each chain's entries up to its first opening
    last_rounds: dict[str, list[Entry]] = field(default_factory=dict)  # each table's entries from its last opening on
    leaves: StretchLeaves = field(default_factory=StretchLeaves)  # only of a selection
    bad_events: list[BadEvent] = field(default_factory=list)  # the first of each chain
    stopped_at: BadEvent | None = None  # the entry after `last`, if it is out of order or does not match its proof
    stopped_at_unreadable_line: bool = False
    has_unrecorded_rules: bool = False


class HistoryWalk:
    """Takes a history's entries one at a time, checks their hashes and plays them again.

    A round's closing can show that its opening was bad. So a finding stops only its own chain, in case another chain
    has an earlier one.
    """

    def __init__(self, kind: HistoryKind, rules: RecordedRules, set_aside: SetAsideRounds) -> None:
        self.order = OrderCheck(has_every_id=kind == "ledger")
        self.hashes = HashCheck(has_every_hash=kind == "ledger")
        self.replay = RoundReplay(rules, set_aside, skips_rounds=kind == "selection")
        self._has_hashes = kind != "selection"
        self.bad_events: dict[str, BadEvent] = {}  # the first of each chain
        self.events = 0
        self.rounds = 0

    def take(self, entry: Entry) -> None:
        if entry.chain in self.bad_events:
            return
        try:
            if self._has_hashes:
                self.hashes.take(entry)
            self.replay.take(entry)
        except BadEvent as finding:
            self.bad_events[entry.chain] = finding

    def begin_at(self, opening: Entry) -> None:
        """Takes a round's opening on trust, and goes on from there."""
        self.hashes.begin_at(opening)
        try:
            self.replay.begin_at(opening)
        except BadEvent as finding:
            self.bad_events.setdefault(opening.chain, finding)

    def join(self, stretch: CheckedStretch, take_wanted: Callable[[Entry], None]) -> None:
        """Goes on to the end of the next stretch. Raises Discrepancy for the first thing that is wrong in it."""
        if stretch.first:
            self.order.take(stretch.first)
        for entry in stretch.unchecked:
            self.take(entry)
        first_bad = earliest([*self.bad_events.values(), *stretch.bad_events])
        for entry in stretch.wanted:
            if not first_bad or entry.id < first_bad.id:
                take_wanted(entry)
        if first_bad:
            raise first_bad
        if stretch.stopped_at:
            raise stretch.stopped_at

        self.events += stretch.events
        self.rounds += stretch.rounds
        self.replay.has_unrecorded_rules |= stretch.has_unrecorded_rules
        if stretch.stopped_at_unreadable_line:
            after = f", after event {stretch.last.id}," if stretch.last else ""
            raise Discrepancy(f"Line {self.events + 1} of {EVENTS}{after} is not an event.")

        for opening, *rest in stretch.last_rounds.values():
            self.begin_at(opening)
            for entry in rest:
                self.take(entry)
        if stretch.last:
            self.order.begin_at(stretch.last)


def earliest(findings: Iterable[BadEvent]) -> BadEvent | None:
    return min(findings, key=attrgetter("id"), default=None)


def check_stretch(job: StretchJob) -> CheckedStretch:
    """Checks all that can be checked of a stretch without the stretches before it."""
    walk = HistoryWalk(job.kind, job.rules, job.set_aside)
    checked = CheckedStretch()
    for entry in job.stretch.entries():
        if entry is None:
            checked.stopped_at_unreadable_line = True
            break
        try:
            if checked.first:
                walk.order.take(entry)
            else:
                walk.order.begin_at(entry)
            if job.kind == "selection":
                checked.leaves.take(entry)
        except BadEvent as finding:
            checked.stopped_at = finding
            break
        _check_or_leave(entry, walk, checked)
        checked.first = checked.first or entry
        checked.last = entry
        checked.events += 1
        if entry.type == RoundClosed.type:
            checked.rounds += 1
        if entry.type in job.wanted_types or entry.id in job.wanted_ids:
            checked.wanted.append(entry)
    checked.bad_events = list(walk.bad_events.values())
    checked.has_unrecorded_rules = walk.replay.has_unrecorded_rules
    return checked


def _check_or_leave(entry: Entry, walk: HistoryWalk, checked: CheckedStretch) -> None:
    """Walks an entry if the stretch has met an opening at its table, and otherwise leaves it for the join."""
    opens_a_round = entry.type == RoundOpened.type and entry.chain != VENUE
    if entry.chain in checked.last_rounds:
        walk.take(entry)
        checked.last_rounds[entry.chain].append(entry)
    else:
        checked.unchecked.append(entry)
        if opens_a_round:
            walk.begin_at(entry)
    if opens_a_round:
        checked.last_rounds[entry.chain] = [entry]

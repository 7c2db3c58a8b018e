"""A history is checked in stretches, several at once, and the stretches are then joined.

Each round opens with all that it inherits, so a stretch can check a table from the first opening that it meets. What
comes before that, and the opening itself, it leaves to the `Walk` that joins them, which has seen all that went
before. So every entry is checked, against the one before it, exactly as in one pass.
"""

from collections.abc import Callable, Iterable, Iterator, Set
from operator import attrgetter
from pathlib import Path
from typing import Literal, NamedTuple, TypeVarTuple

from service.evidence.bundles.manifest import EVENTS, Discrepancy, entries_in
from service.evidence.verify.chains import BadEvent, Chains, Order
from service.evidence.verify.proofs import Leaves, leaves_of
from service.evidence.verify.replay import Replay
from service.ledger.closed import ROUND_CLOSED, ROUND_OPENED
from service.ledger.columns import Columns, places_of
from service.ledger.entry import VENUE, Entry
from service.ledger.ledger import Ledger
from service.tables.recorded_rules import RecordedRules

Given = TypeVarTuple("Given")

Read = tuple[Columns, bool]
"""The entries up to the first that cannot be read, and whether that is all of them."""


Form = Literal["ledger", "chains", "selection"]
"""What a history is: a whole ledger, a bundle of version 1, or a bundle of version 2."""


class InLedger(NamedTuple):
    database: Path
    after: int
    as_of: int

    def read(self) -> Read:
        with Ledger(self.database) as ledger:
            return Columns.between(ledger, self.after, self.as_of), True


class InBundle(NamedTuple):
    blocks: list[bytes]

    def read(self) -> Read:
        return entries_in(*self.blocks)


class Stretch(NamedTuple):
    source: InLedger | InBundle
    form: Form
    rules: RecordedRules
    noted_ids: Set[int]  # entries that the joiner wants to see
    noted_types: Set[str]


class Checked(NamedTuple):
    ends: list[Entry]  # the first and the last
    events: int
    rounds: int
    noted: list[Entry]
    unchecked: dict[str, Columns]  # each chain's entries up to its first opening
    last_rounds: list[Columns]  # each table's from its last opening on
    bad_events: list[BadEvent]  # the first of each chain
    out_of_order: BadEvent | None  # the entry after the last, or one that does not match its proof
    is_all_read: bool
    leaves: Leaves = Leaves()  # only of a selection
    has_unrecorded_rules: bool = False


class Walk:
    def __init__(self, form: Form, rules: RecordedRules) -> None:
        self.order, self.chains = Order(whole=form == "ledger"), Chains(whole=form == "ledger")
        self.replay = Replay(rules, skips_rounds=form == "selection")
        self._has_hashes = form != "selection"
        self.events = self.rounds = 0

    def take(self, chain: str, entries: Columns) -> None:
        """Raises for the first bad one of that chain."""
        good, finding = self.chains.take(chain, entries) if self._has_hashes else (0, None)
        self.replay.take(chain, entries.part(0, good) if finding else entries)
        if finding:
            raise finding

    def take_from(self, entries: Columns, opening: int) -> None:
        """One chain's, from an opening that is taken on trust."""
        self.chains.begin_at(first := entries.entry(opening))
        self.replay.begin_at(first)
        self.take(first.chain, entries.part(opening + 1))

    def join(self, stretch: Checked, note: Callable[[Entry], None]) -> None:
        if finding := self.order.take(Columns.of(stretch.ends[:1]))[1]:
            raise finding
        found = [*_findings(self.take, stretch.unchecked.items()), *stretch.bad_events]
        first = min(found, key=attrgetter("id"), default=None)
        for entry in stretch.noted:
            if not first or entry.id < first.id:
                note(entry)
        if earliest := first or stretch.out_of_order:
            raise earliest
        self.events += stretch.events
        self.rounds += stretch.rounds
        self.replay.has_unrecorded_rules |= stretch.has_unrecorded_rules
        if not stretch.is_all_read:
            after = "".join(f", after event {entry.id}," for entry in stretch.ends[1:])
            raise Discrepancy(f"Line {self.events + 1} of {EVENTS}{after} is not an event.")
        for entries in stretch.last_rounds:
            self.take_from(entries, 0)
        for entry in stretch.ends[1:]:
            self.order.begin_at(entry)


def _findings(check: Callable[[*Given], None], cases: Iterable[tuple[*Given]]) -> Iterator[BadEvent]:
    for case in cases:
        try:
            check(*case)
        except BadEvent as finding:
            yield finding


def check_stretch(stretch: Stretch) -> Checked:
    source, form, rules, noted_ids, noted_types = stretch
    walk, (entries, is_all_read) = Walk(form, rules), source.read()
    if not entries.ids:
        return Checked([], 0, 0, [], {}, [], [], None, is_all_read)
    walk.order.begin_at(entries.entry(0)._replace(id=entries.ids[0] - 1))
    count, out_of_order = walk.order.take(entries)
    if out_of_order:
        entries = entries.part(0, count)
    leaves, changed = leaves_of(entries) if form == "selection" else (Leaves(), None)
    if changed:
        count, out_of_order = len(leaves.ids), changed
        entries = entries.part(0, count)
    if not count:
        return Checked([], 0, 0, [], {}, [], [], out_of_order, is_all_read)
    unchecked, opened, last_rounds = entries.by_chain(), [], []
    for chain, own in unchecked.items():
        if chain != VENUE and ROUND_OPENED in own.types:
            first, last = own.types.index(ROUND_OPENED), -1 - own.types[::-1].index(ROUND_OPENED)
            unchecked[chain] = own.part(0, first + 1)
            opened.append((own, first))
            last_rounds.append(own.part(last))
    bad_events = [*_findings(walk.take_from, opened)]
    ends, rounds = [entries.entry(0), entries.entry(-1)], entries.types.count(ROUND_CLOSED)
    places = {*places_of(entries.types, noted_types), *places_of(entries.ids, noted_ids)}
    noted = [*map(entries.entry, sorted(places))]
    checked = Checked(ends, count, rounds, noted, unchecked, last_rounds, bad_events, out_of_order, is_all_read)
    return checked._replace(leaves=leaves, has_unrecorded_rules=walk.replay.has_unrecorded_rules)

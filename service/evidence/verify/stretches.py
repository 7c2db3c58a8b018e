"""A history is checked in stretches, several at once, and the stretches are then joined.

Each round opens with all that it inherits, so a stretch can check a table from the first opening that it meets. What
comes before that, and the opening itself, it leaves to the `Walk` that joins them, which has seen all that went
before. So every entry is checked, against the one before it, exactly as in one pass.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from itertools import takewhile
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from service.evidence.bundles.manifest import EVENTS, Bodies, Discrepancy, entries_in
from service.evidence.verify.chains import BadEvent, Chains, Order
from service.evidence.verify.replay import Replay
from service.ledger.closed import ROUND_CLOSED, ROUND_OPENED
from service.ledger.entry import VENUE, Entry
from service.ledger.ledger import Ledger


class Read(NamedTuple):
    entries: list[Entry]
    bodies: Bodies | None = None
    finding: Discrepancy | None = None  # about what follows them


class InLedger(NamedTuple):
    database: Path
    after: int
    as_of: int

    def read(self) -> Read:
        with Ledger(self.database) as ledger:
            return Read(ledger.between(self.after, self.as_of))


class InBundle(NamedTuple):
    blocks: list[bytes]
    first_line: int

    def read(self) -> Read:
        entries, bodies = list[Entry](), Bodies()
        for found, their_bodies, is_all in map(entries_in, self.blocks):
            entries += found
            bodies |= their_bodies
            if not is_all:
                line, after = self.first_line + len(entries), f", after event {entries[-1].id}," if entries else ""
                return Read(entries, bodies, Discrepancy(f"Line {line} of {EVENTS}{after} is not an event."))
        return Read(entries, bodies)


class Stretch(NamedTuple):
    source: InLedger | InBundle
    noted_ids: Container[int]  # entries that the joiner wants to see, whether or not they are checked here
    noted_types: Container[str]


class Checked(NamedTuple):
    ends: list[Entry]  # the first and the last
    events: int
    rounds: int
    set_aside: list[tuple[Entry, bool]]  # in order, each with whether it is still to be checked
    last_rounds: list[list[Entry]]  # each table's entries from its last opening on
    finding: Discrepancy | None


class Walk:
    def __init__(self, *, whole: bool) -> None:
        self.order, self.chains, self.replay = Order(whole=whole), Chains(whole=whole), Replay()
        self.events = self.rounds = 0

    def take(self, chain: str, entries: Sequence[Entry], bodies: Bodies | None = None) -> None:
        """Raises for the first bad one."""
        try:
            self.chains.take(chain, entries, bodies)
        except BadEvent as finding:
            self.replay.take(chain, _before(finding, entries))
            raise
        self.replay.take(chain, entries)

    def begin_at(self, opening: Entry) -> None:
        """Takes an opening on trust."""
        self.chains.begin_at(opening)
        self.replay.begin_at(opening)

    def join(self, stretch: Checked, note: Callable[[Entry], None]) -> None:
        self.order.take(stretch.ends[:1])
        for entry, is_unchecked in stretch.set_aside:
            if is_unchecked:
                self.take(entry.chain, [entry])
            note(entry)
        if stretch.finding:
            raise stretch.finding
        for opening, *later in stretch.last_rounds:
            self.begin_at(opening)
            self.take(opening.chain, later)
        for entry in stretch.ends[1:]:
            self.order.begin_at(entry)
        self.events += stretch.events
        self.rounds += stretch.rounds


def _before(finding: BadEvent, entries: Sequence[Entry]) -> list[Entry]:
    return list(takewhile(lambda entry: entry is not finding.entry, entries))


def check_stretch(stretch: Stretch) -> Checked:
    source, noted_ids, noted_types = stretch
    walk, (entries, bodies, finding) = Walk(whole=isinstance(source, InLedger)), source.read()
    if not entries:
        return Checked([], 0, 0, [], [], finding)
    try:
        walk.order.begin_at(entries[0])
        walk.order.take(entries[1:])
    except BadEvent as found:
        entries, finding = _before(found, entries), found
    chains = defaultdict[str, list[Entry]](list)
    for entry in entries:
        chains[entry.chain].append(entry)
    set_aside, last_rounds, bad, rounds = list[tuple[Entry, bool]](), [], list[BadEvent](), 0
    for chain, own in chains.items():
        types = [entry.type for entry in own]
        rounds += types.count(ROUND_CLOSED)
        has_opening = chain != VENUE and ROUND_OPENED in types
        start = types.index(ROUND_OPENED) + 1 if has_opening else len(own)
        set_aside += [(entry, True) for entry in own[:start]]
        set_aside += [(entry, False) for entry in own[start:] if entry.type in noted_types or entry.id in noted_ids]
        if has_opening:
            last_rounds.append(own[-1 - types[::-1].index(ROUND_OPENED) :])
            try:
                walk.begin_at(own[start - 1])
                walk.take(chain, own[start:], bodies)
            except BadEvent as found:
                bad.append(found)
    if bad:
        finding = first = min(bad, key=attrgetter("id"))
        set_aside = [(entry, unchecked) for entry, unchecked in set_aside if entry.id < first.id + unchecked]
    set_aside.sort(key=lambda each: each[0].id)
    return Checked([entries[0], entries[-1]], len(entries), rounds, set_aside, last_rounds, finding)

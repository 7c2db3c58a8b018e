"""A history is checked in stretches, several at once, and the stretches are then joined.

Each round opens with all that it inherits, so a stretch can check a table from the first opening that it meets. What
comes before that, and the opening itself, it leaves to the `Walk` that joins them, which has seen all that went
before. So every entry is checked, against the one before it, exactly as in one pass.
"""

from collections.abc import Callable, Container, Iterable, Iterator
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from service.evidence.bundles.manifest import EVENTS, Discrepancy, entry_of, type_of
from service.evidence.verify.chains import Chains, Order
from service.evidence.verify.replay import Replay
from service.ledger.closed import ROUND_CLOSED, ROUND_OPENED
from service.ledger.entry import VENUE, Entry
from service.ledger.ledger import Ledger


class InLedger(NamedTuple):
    database: Path
    after: int
    as_of: int

    def entries(self) -> Iterable[Entry]:
        with Ledger(self.database) as ledger:
            return ledger.between(self.after, self.as_of)


class InBundle(NamedTuple):
    lines: bytes
    first_line: int

    def entries(self) -> Iterator[Entry]:
        entry = None
        for number, line in enumerate(BytesIO(self.lines), self.first_line):
            try:
                if (found := entry_of(line)).type.encode() != type_of(line):
                    raise ValueError("reports, which go by the text, would miss it")
            except ValueError:
                after = f", after event {entry.id}," if entry else ""
                raise Discrepancy(f"Line {number} of {EVENTS}{after} is not an event.") from None
            yield (entry := found)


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

    def take(self, entry: Entry) -> None:
        self.chains.take(entry)
        self.replay.take(entry)

    def begin_at(self, opening: Entry) -> None:
        """Takes an opening on trust."""
        self.chains.begin_at(opening)
        self.replay.begin_at(opening)

    def join(self, stretch: Checked, note: Callable[[Entry], None]) -> None:
        for entry in stretch.ends[:1]:
            self.order.take(entry)
        for entry, is_unchecked in stretch.set_aside:
            if is_unchecked:
                self.take(entry)
            note(entry)
        if stretch.finding:
            raise stretch.finding
        for opening, *later in stretch.last_rounds:
            self.begin_at(opening)
            for entry in later:
                self.take(entry)
        for entry in stretch.ends[-1:]:
            self.order.begin_at(entry)
        self.events += stretch.events
        self.rounds += stretch.rounds


def check_stretch(stretch: Stretch) -> Checked:
    source, noted_ids, noted_types = stretch
    walk = Walk(whole=isinstance(source, InLedger))
    in_order, chained, replayed = walk.order.take, walk.chains.take, walk.replay.take
    ends, set_aside, last_rounds, finding = list[Entry](), [], dict[str, list[Entry]](), None
    events = rounds = 0
    try:
        for entry in source.entries():
            if events:
                in_order(entry)
            else:
                walk.order.begin_at(entry)
                ends.append(entry)
            events, kind, last_round = events + 1, entry.type, last_rounds.get(entry.chain)
            if last_round is None:
                set_aside.append((entry, True))
                if kind == ROUND_OPENED and entry.chain != VENUE:
                    walk.begin_at(entry)
                    last_rounds[entry.chain] = [entry]
            else:
                chained(entry)
                replayed(entry)
                if kind == ROUND_OPENED:
                    last_round.clear()
                last_round.append(entry)
                if kind in noted_types or entry.id in noted_ids:
                    set_aside.append((entry, False))
            rounds += kind == ROUND_CLOSED
        ends += [entry] if events else []
    except Discrepancy as found:
        finding = found
    return Checked(ends, events, rounds, set_aside, list(last_rounds.values()), finding)

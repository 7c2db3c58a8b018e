"""Closed rounds on their way out of a ledger or bundles. They are parsed last, since that can be done on any core."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from service.evidence.bundles.manifest import Discrepancy
from service.evidence.selection import RoundFilter
from service.evidence.snapshot import Venue
from service.ledger.closed import ClosedRound
from service.ledger.entry import Entry

T = TypeVar("T")

VenueRounds = Iterator[tuple[Venue, ClosedRound]]


class Closing(NamedTuple):
    """A round as one ledger or bundle has it."""

    venue: Venue
    bounds: RoundFilter
    entry: Entry
    corrections: Sequence[Entry]


@dataclass
class LeftOut:
    other_modes: Counter[str] = field(default_factory=Counter)
    repeats: int = 0


def selected(rounds: Iterable[list[Closing]], mode: str, left_out: LeftOut) -> VenueRounds:
    """Each round comes as all its copies, the latest first."""
    for copies in rounds:
        read = [(copy.bounds, ClosedRound.of(copy.entry, copy.corrections)) for copy in copies]
        if not (kept := [closed for bounds, closed in read if bounds.has_closed(closed)]):
            continue
        venue, (latest, *others) = copies[0].venue, kept
        left_out.repeats += len(others)
        if any(len(other.corrections) == len(latest.corrections) and other[:-1] != latest[:-1] for other in others):
            raise Discrepancy(
                f"The bundles disagree about {latest.table} round {latest.number} at {venue.name}. "
                "Run `pitwatch verify` on the later one, with the earlier one as --checkpoint."
            )
        if latest.mode == mode:
            yield venue, latest
        else:
            left_out.other_modes[latest.mode] += 1


def digested(digest: Callable[[VenueRounds], T], mode: str, rounds: list[list[Closing]]) -> tuple[T, LeftOut]:
    left_out = LeftOut()
    return digest(selected(rounds, mode, left_out)), left_out

"""Choosing among the copies of each round that several bundles may hold. This part can be done on any core."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from service.evidence.bundles.manifest import Discrepancy
from service.evidence.snapshot import Venue
from service.evidence.sources import CandidateRound
from service.ledger.closed import ClosedRound

T = TypeVar("T")

VenueRounds = Iterator[tuple[Venue, ClosedRound]]

Copies = list[CandidateRound]
"""One round as each ledger or bundle has it, from the latest to the earliest."""


@dataclass
class LeftOut:
    """The selected rounds that were not given. They are kept by identity, so that none is ever counted twice."""

    other_modes: dict[Hashable, str] = field(default_factory=dict)  # each round's mode
    has_repeats: bool = False

    def add(self, more: "LeftOut") -> None:
        self.other_modes.update(more.other_modes)
        self.has_repeats = self.has_repeats or more.has_repeats


def selected(rounds: Iterable[Copies], mode: str, left_out: LeftOut) -> VenueRounds:
    """Gives the latest copy of each selected round in this mode, and tells `left_out` of the rest."""
    for copies in rounds:
        kept = list(filter(None, (copy.if_selected() for copy in copies)))
        if not kept:
            continue
        venue = copies[0].venue
        latest, *earlier = kept
        if earlier:
            left_out.has_repeats = True
        if any(_disagree(latest, other) for other in earlier):
            raise Discrepancy(
                f"The bundles disagree about {latest.table} round {latest.number} at {venue.name}. "
                "Run `pitwatch verify` on the later one, with the earlier one as --checkpoint."
            )
        if latest.mode == mode:
            yield venue, latest
        else:
            left_out.other_modes[venue.id, latest.epoch, latest.table, latest.number] = latest.mode


def work_on_batch(work: Callable[[VenueRounds], T], mode: str, batch: list[Copies]) -> tuple[T, LeftOut]:
    """Gives what `work` makes of a batch's selected rounds, and what was left out of them."""
    left_out = LeftOut()
    return work(selected(batch, mode, left_out)), left_out


def _disagree(one: ClosedRound, other: ClosedRound) -> bool:
    """Whether two copies of a round differ, though neither knows of more corrections."""
    if len(one.corrections) != len(other.corrections):
        return False
    return one._replace(corrections=(), steps=()) != other._replace(corrections=(), steps=())

"""Turns the play in a ledger or a bundle into transfers."""

from collections.abc import Iterator
from typing import Protocol

from service.journal.paper import totals_transfers
from service.journal.rounds import round_transfers
from service.journal.transfers import Transfer
from service.ledger.closed import ROUND_AMENDMENTS, with_amendments
from service.ledger.entry import Entry
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.events.rounds import RoundClosed


class EntriesOfTypes(Protocol):
    """A function that gives the entries of some types, in the order written."""

    def __call__(self, *types: str) -> Iterator[Entry]: ...


def play_in(entries: EntriesOfTypes) -> Iterator[Transfer]:
    """Gives the transfers of rounds and of totals from paper. They have no session yet."""
    for closed in with_amendments(entries(RoundClosed.type), entries(*ROUND_AMENDMENTS)):
        yield from round_transfers(closed)
    for entry in entries(PaperTotalsEntered.type):
        yield from totals_transfers(entry)

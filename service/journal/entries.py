"""Turns the stored events of a ledger or a bundle into the journal.

for transfer in transfers_in(ledger.entries): ...
"""

from collections.abc import Collection, Iterator
from typing import Protocol

from service.journal.paper import totals_transfers
from service.journal.rounds import round_transfers
from service.journal.sessions import SessionFinder, sessions_of
from service.journal.stacks import STACK_EVENTS, TableRound, stack_transfers
from service.journal.transfers import Transfer
from service.ledger.closed import ROUND_AMENDMENTS, by_round, with_amendments
from service.ledger.entry import Entry
from service.ledger.events.chips import ChipsCounted
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.events.rounds import RoundClosed


class EntriesOfTypes(Protocol):
    """A function that gives the entries of some types, in the order written."""

    def __call__(self, *types: str) -> Iterator[Entry]: ...


def transfers_in(entries: EntriesOfTypes) -> Iterator[Transfer]:
    """Gives every transfer: those of play, then of counts, then of stacks."""
    sessions = sessions_of(entries(ChipsCounted.type))
    yield from map(SessionFinder(sessions).book, play_in(entries))
    for session in sessions:
        yield from session.counted
    yield from stacks_in(entries)


def stacks_in(entries: EntriesOfTypes) -> list[Transfer]:
    """Gives the transfers that change stacks between hands."""

    def of_rounds(rounds: Collection[TableRound], types: Collection[str]) -> Iterator[Entry]:
        return (entry for entry in entries(*types) if (entry.chain, entry.round) in rounds)

    return stack_transfers(by_round(entries(*STACK_EVENTS)).keys(), of_rounds)


def play_in(entries: EntriesOfTypes) -> Iterator[Transfer]:
    """Gives the transfers of rounds and of totals from paper. They have no session yet."""
    for closed in with_amendments(entries(RoundClosed.type), entries(*ROUND_AMENDMENTS)):
        yield from round_transfers(closed)
    for entry in entries(PaperTotalsEntered.type):
        yield from totals_transfers(entry)

"""The journal of a whole ledger, worked out in one pass, for tests to set pages against."""

from service.journal.play import play_in
from service.journal.sessions import SessionFinder, sessions_of
from service.journal.stacks import STACK_EVENTS, stack_transfers
from service.ledger.closed import by_round
from service.ledger.events.chips import ChipsCounted


def transfers_in(entries):
    """Gives every transfer: those of play, then of counts, then of stacks."""
    sessions = sessions_of(entries(ChipsCounted.type))
    yield from map(SessionFinder(sessions).book, play_in(entries))
    for session in sessions:
        yield from session.counted
    yield from stacks_in(entries)


def stacks_in(entries):
    """Gives the transfers that change stacks between hands."""

    def of_rounds(rounds, types):
        return (entry for entry in entries(*types) if (entry.chain, entry.round) in rounds)

    return stack_transfers(by_round(entries(*STACK_EVENTS)).keys(), of_rounds)


def sessions_with_play(ledger):
    sessions = sessions_of(ledger.entries(ChipsCounted.type))
    SessionFinder(sessions).add_up(play_in(ledger.entries))
    return sessions

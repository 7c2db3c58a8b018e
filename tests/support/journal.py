"""The journal of a whole ledger, worked out in one pass, for tests to set pages against."""

from service.journal.entries import play_in
from service.journal.sessions import SessionFinder, sessions_of
from service.ledger.events.chips import ChipsCounted


def sessions_with_play(ledger):
    sessions = sessions_of(ledger.entries(ChipsCounted.type))
    SessionFinder(sessions).add_up(play_in(ledger.entries))
    return sessions

"""Reads one tray session's play from a ledger, at a cost that follows the session and not the history."""

from collections.abc import Iterator

from service.games.common_events import PaperRoundEntered
from service.journal.paper import totals_transfers
from service.journal.rounds import round_transfers
from service.journal.sessions import ChipSession
from service.journal.transfers import Transfer
from service.ledger.clock_steps import last_id_before
from service.ledger.closed import closed_round, round_of
from service.ledger.entry import Entry
from service.ledger.events.adjustments import ChipsMoved
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.ledger.ledger import Ledger
from service.ledger.search import NEVER

LATE_PLAY = (PaperRoundEntered.type, PaperTotalsEntered.type, RoundCorrected.type, ChipsMoved.type)
"""The types of event that can change a session's play after its closer."""


def late_entries(ledger: Ledger, session: ChipSession, as_of: int | None = None) -> list[Entry]:
    """Gives the table's entries that could change a session apart from its counts and the rounds dealt in it."""
    after = session.id
    if session.opening.entered_ms:  # it was counted before it was entered
        after = min(after, last_id_before(ledger, session.opening.time_ms, NEVER))
    return [entry for entry in ledger.entries(*LATE_PLAY, after=after, as_of=as_of) if entry.chain == session.table]


def play_around(ledger: Ledger, session: ChipSession, as_of: int | None = None) -> Iterator[list[Transfer]]:
    """Gives, a round at a time, all the play that could be a session's. `SessionFinder` decides which of it is."""
    latest = ledger.chain_latest(session.table, RoundClosed.type)
    after_latest = (latest[0].round or 0) + 1 if latest else 0
    numbers = set(range(session.opening.next_round, min(session.next_round, after_latest)))
    for entry in late_entries(ledger, session, as_of):
        if entry.type == PaperTotalsEntered.type:
            yield totals_transfers(entry)
        else:
            numbers.add(round_of(entry))
    for number in sorted(numbers):
        if closed := closed_round(ledger, session.table, number, as_of):
            yield round_transfers(closed)


def totals_during(ledger: Ledger, session: ChipSession, as_of: int | None = None) -> list[tuple[int, int]]:
    """Gives the start and end of each entry of totals from paper during which a session was open."""
    entries = [entry for entry in late_entries(ledger, session, as_of) if entry.type == PaperTotalsEntered.type]
    periods = {transfer.origin.paper for entry in entries for transfer in totals_transfers(entry)}
    return [period for period in periods if period and session.overlap_ms(*period)]


def play_touched_by(ledger: Ledger, entry: Entry, before: int, after: int) -> list[Transfer]:
    """Gives the transfers that an entry of LATE_PLAY is about, as of the ids `before` and `after` it."""
    if entry.type == PaperTotalsEntered.type:
        return totals_transfers(entry)
    versions = [closed_round(ledger, entry.chain, round_of(entry), as_of) for as_of in (before, after)]
    return [transfer for closed in versions if closed for transfer in round_transfers(closed)]

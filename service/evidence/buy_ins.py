"""Buy-ins, top-ups and cash-outs for money. They happen between hands, so the night's last belong to no round."""

from collections.abc import Iterator, Sequence
from typing import IO

from service.basics.clock import Calendar, utc_text
from service.evidence.csv_text import csv_blocks, guard_text
from service.evidence.selection import Selection
from service.evidence.snapshot import Snapshot, Venue
from service.evidence.trials import trial_at
from service.games.money import to_major
from service.journal.stacks import stacks_during
from service.journal.transfers import Transfer
from service.ledger.ledger import Ledger
from service.ledger.players import PLAYER_EVENTS, Players

_KINDS = ("buy_in", "top_up", "cash_out")
_COLUMNS = ("table", "time", "gaming_day", "before_round", "seat", "player", "kind", "amount", "currency", "mode", "by")


def buy_ins(ledger: Ledger, calendar: Calendar, selection: Selection, as_of: int) -> list[Transfer]:
    """Gives the selected transfers, oldest first. An undo's amount is negative. Practice must be asked for."""
    trial = trial_at(ledger, selection.trial, as_of) if selection.trial else None
    wanted = selection.filter_at(calendar, trial).for_any_outcome()
    modes = [selection.mode] if selection.mode else ["live", "simulated"]
    players = Players(ledger.entries(*PLAYER_EVENTS, as_of=as_of)).pseudonyms(selection.player)
    found = []
    for transfer in stacks_during(ledger, wanted.start_ms, wanted.end_ms, as_of):
        origin = transfer.origin
        if transfer.kind not in _KINDS or origin.mode not in modes:
            continue
        if selection.player and transfer.player not in players:
            continue
        if wanted.has_round(origin.table, origin.booked_ms, origin.by):
            found.append(transfer)
    return found


def write_buy_ins(file: IO[bytes], snapshot: Snapshot, selection: Selection) -> None:
    """Writes the selected buy-ins as CSV."""
    moves = buy_ins(snapshot.ledger, snapshot.venue.calendar, selection, snapshot.as_of)
    file.writelines(csv_blocks(_rows(moves, snapshot.venue)))


def _rows(moves: Sequence[Transfer], venue: Venue) -> Iterator[Sequence[str]]:
    yield _COLUMNS
    for move in moves:
        origin = move.origin
        day = venue.calendar.gaming_day(origin.booked_ms)
        when = (utc_text(origin.booked_ms), day.isoformat(), str(origin.before_round))
        what = (str(move.seat), guard_text(move.player), move.kind, to_major(move.amount), venue.currency)
        yield (origin.table, *when, *what, origin.mode, guard_text(origin.by))

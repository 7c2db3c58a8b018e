"""Buy-ins, top-ups and cash-outs for money. They happen between hands, so the night's last belong to no round."""

from collections.abc import Iterator, Sequence
from typing import IO, NamedTuple

from service.basics.clock import Calendar, utc_text
from service.evidence.csv_text import csv_blocks, guard_text
from service.evidence.selection import Selection
from service.evidence.snapshot import Snapshot, Venue
from service.evidence.trials import trial_at
from service.games.money import Money, to_major
from service.ledger.entry import Entry
from service.ledger.events.table import StackMoved
from service.ledger.ledger import Ledger
from service.ledger.players import PLAYER_EVENTS, Players
from service.ledger.search import entries_during

_COLUMNS = ("table", "time", "gaming_day", "before_round", "seat", "player", "kind", "amount", "currency", "mode", "by")


class BuyIn(NamedTuple):
    """Money that a player changed for chips at a table, or chips for money."""

    table: str
    time_ms: int
    before_round: int
    seat: int
    player: str
    kind: str  # buy_in, top_up or cash_out
    amount: Money  # negative where it undoes an earlier one
    mode: str
    by: str


def buy_ins(ledger: Ledger, calendar: Calendar, selection: Selection, as_of: int) -> list[BuyIn]:
    """Gives the selected buy-ins, oldest first. Practice is left out unless it is asked for."""
    trial = trial_at(ledger, selection.trial, as_of) if selection.trial else None
    wanted = selection.filter_at(calendar, trial).for_any_outcome()
    modes = [selection.mode] if selection.mode else ["live", "simulated"]
    players = Players(ledger.entries(*PLAYER_EVENTS, as_of=as_of)).pseudonyms(selection.player)
    found = []
    for entry in entries_during(ledger, StackMoved.type, wanted.start_ms, wanted.end_ms, as_of):
        move = entry.read(StackMoved)
        if not move.cash or move.mode not in modes:
            continue
        if selection.player and move.player not in players:
            continue
        if wanted.has_round(entry.chain, entry.time_ms, entry.actor):
            found.append(_buy_in(entry, move))
    return found


def _buy_in(entry: Entry, move: StackMoved) -> BuyIn:
    return BuyIn(
        table=entry.chain,
        time_ms=entry.time_ms,
        before_round=entry.round or 0,
        seat=move.seat,
        player=move.player,
        kind=move.kind,
        amount=move.amount,
        mode=move.mode,
        by=entry.actor,
    )


def write_buy_ins(file: IO[bytes], snapshot: Snapshot, selection: Selection) -> None:
    """Writes the selected buy-ins as CSV."""
    moves = buy_ins(snapshot.ledger, snapshot.venue.calendar, selection, snapshot.as_of)
    file.writelines(csv_blocks(_rows(moves, snapshot.venue)))


def _rows(moves: Sequence[BuyIn], venue: Venue) -> Iterator[Sequence[str]]:
    yield _COLUMNS
    for move in moves:
        when = (utc_text(move.time_ms), venue.calendar.gaming_day(move.time_ms).isoformat(), str(move.before_round))
        what = (str(move.seat), guard_text(move.player), move.kind, to_major(move.amount), venue.currency)
        yield (move.table, *when, *what, move.mode, guard_text(move.by))

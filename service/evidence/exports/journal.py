"""The journal of chips as CSV: one row for each transfer."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import IO

from service.basics.clock import utc_text
from service.evidence.csv_text import csv_blocks, guard_text
from service.evidence.snapshot import Venue
from service.games.money import to_major
from service.journal.transfers import Transfer

COLUMNS = (
    *("event", "time", "gaming_day", "table", "game", "round", "dealer"),
    *("seat", "player", "wager", "stake", "kind", "from", "to", "amount", "session"),
    *("currency", "mode", "by", "reason"),
)


def write_journal(file: IO[bytes], transfers: Iterable[Transfer], venue: Venue) -> None:
    file.writelines(csv_blocks(_rows(transfers, venue)))


def _rows(transfers: Iterable[Transfer], venue: Venue) -> Iterator[Sequence[str]]:
    yield COLUMNS
    for origin, of_event in groupby(transfers, lambda transfer: transfer.origin):
        when = (str(origin.entry), utc_text(origin.entered_ms), venue.calendar.gaming_day(origin.booked_ms).isoformat())
        where = (guard_text(origin.table), origin.game, str(origin.round or ""), guard_text(origin.dealer))
        reason = f"Withdrawn: {origin.reason}" if origin.is_withdrawal else origin.reason
        signed = (venue.currency, origin.mode, guard_text(origin.by), guard_text(reason))
        for transfer in of_event:
            yield (*when, *where, *_own_cells(transfer), *signed)


def _own_cells(transfer: Transfer) -> Sequence[str]:
    source, target, amount = transfer.as_it_went()
    stake = to_major(transfer.stake) if transfer.stake else ""
    whose = (str(transfer.seat or ""), guard_text(transfer.player), transfer.wager, stake)
    return (*whose, transfer.kind, source, target, to_major(amount), str(transfer.session or ""))

"""One page of finished rounds, newest first. It shows no card, so it need not wait for the delay on unturned ones."""

from typing import NamedTuple

from service.basics.clock import Calendar
from service.evidence.selection import Bounds, Mode, Selection
from service.evidence.trials import trial_named, trials_of
from service.games.game import ALERT
from service.ledger.closed import ROUND_CORRECTED, ClosedRound
from service.ledger.entry import Entry
from service.ledger.ledger import Ledger
from service.ledger.search import Search, find_closings, round_notes

PAGE_ROUNDS = 50


class Listed(NamedTuple):
    closed: ClosedRound
    alerts: int
    disputes: int


class Page(NamedTuple):
    mode: Mode
    rounds: list[Listed]
    older: int | None  # the `before` of the next page, if there is one
    newer: int | None  # the `after` of the page before


def list_rounds(
    ledger: Ledger, calendar: Calendar, selection: Selection, *, before: int | None = None, after: int | None = None
) -> Page:
    as_of = min(selection.as_of or ledger.last_id(), ledger.last_id())
    trial = trial_named(trials_of(ledger, as_of), selection.trial) if selection.trial else None
    bounds, mode = Bounds().within(selection, calendar, trial), selection.mode or _usual_mode(ledger, as_of)
    search = Search(mode, bounds.tables, bounds.start_ms, bounds.end_ms, selection.dealer)
    found = find_closings(ledger, search, PAGE_ROUNDS + 1, before=min(before or as_of + 1, as_of + 1), after=after)
    is_more = len(found) > PAGE_ROUNDS
    shown = found[:PAGE_ROUNDS] if after is None else found[-PAGE_ROUNDS:]
    has_older, has_newer = (is_more, before is not None) if after is None else (True, is_more)
    return Page(
        mode,
        [_listed(ledger, closing, as_of) for closing in shown],
        older=shown[-1].id if shown and has_older else None,
        newer=shown[0].id if shown and has_newer else None,
    )


def _usual_mode(ledger: Ledger, as_of: int) -> Mode:
    modes: tuple[Mode, ...] = ("live", "simulated")
    return next((mode for mode in modes if find_closings(ledger, Search(mode), 1, before=as_of + 1)), "live")


def _listed(ledger: Ledger, closing: Entry, as_of: int) -> Listed:
    notes = round_notes(ledger, closing, (ROUND_CORRECTED, ALERT, "dispute_noted"), as_of)
    types = [entry.type for entry in notes]
    closed = ClosedRound.of(closing, (entry for entry in notes if entry.type == ROUND_CORRECTED))
    return Listed(closed, types.count(ALERT), types.count("dispute_noted"))

"""One page of finished rounds, newest first. It shows no card, so it need not wait for the delay on unturned ones."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from service.basics.clock import Calendar
from service.basics.errors import BadInput
from service.evidence.selection import Bounds, Mode, Selection
from service.evidence.sieve import MARKED_BY
from service.evidence.trials import trial_at
from service.games.game import ALERT
from service.ledger.closed import ROUND_CORRECTED, ClosedRound
from service.ledger.entry import Entry
from service.ledger.ledger import Ledger
from service.ledger.lookup import newest_first
from service.ledger.people import People, name_key
from service.ledger.players import PLAYER_EVENTS
from service.ledger.search import NEVER, Search, dealers_in, find_closings, round_notes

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
    trial = trial_at(ledger, selection.trial, as_of) if selection.trial else None
    bounds, mode = Bounds().within(selection, calendar, trial), selection.mode or _usual_mode(ledger, as_of)
    require_known(ledger, selection)
    bounds = bounds.sifted(selection, lambda *types: ledger.entries(*types, as_of=as_of))
    candidates = _closings(ledger, _search(ledger, selection, bounds, mode), min(before or NEVER, as_of + 1), after)
    listed = (_listed(ledger, closing, as_of) for closing in candidates)
    found = sorted(
        islice((each for each in listed if bounds.has_closed(each.closed)), PAGE_ROUNDS + 1), key=_id, reverse=True
    )
    is_more = len(found) > PAGE_ROUNDS
    shown = found[:PAGE_ROUNDS] if after is None else found[-PAGE_ROUNDS:]
    has_older, has_newer = (is_more, before is not None) if after is None else (True, is_more)
    return Page(
        mode,
        shown,
        older=_id(shown[-1]) if shown and has_older else None,
        newer=_id(shown[0]) if shown and has_newer else None,
    )


def require_known(ledger: Ledger, selection: Selection) -> None:
    """A mistyped name would otherwise select nothing, which looks like an answer."""
    if selection.dealer and not People(ledger.store).named(selection.dealer):
        dealers = dealers_in(ledger)
        if name_key(selection.dealer) not in map(name_key, dealers):
            raise BadInput(f"{selection.dealer} has dealt no round. The dealers are: {', '.join(dealers) or 'none'}.")
    if player := selection.player:
        named = (newest_first(ledger, each, where={"player": [player]}) for each in (*PLAYER_EVENTS, "player_seated"))
        if not any(map(any, named)):
            raise BadInput(f"No player {player} has been seated. Give the whole pseudonym, with its capitals.")


def _search(ledger: Ledger, selection: Selection, bounds: Bounds, mode: Mode) -> Search:
    """It finds every selected round, and few others."""
    dealers = [name for name in dealers_in(ledger) if name_key(name) in bounds.dealers] if bounds.dealers else None
    return Search(
        mode,
        bounds.tables,
        bounds.start_ms,
        bounds.end_ms,
        dealers,
        players=[player for sieve in bounds.sieves for player in sieve.players],
        marked_by=MARKED_BY.get(selection.only, ()),
        void=selection.only == "void",
        least_win=selection.least_win,
    )


def _closings(ledger: Ledger, search: Search, before: int, after: int | None) -> Iterator[Entry]:
    """Going back from `before`, or on from `after` if that is given."""
    while True:
        page = find_closings(ledger, search, PAGE_ROUNDS + 1, before=before, after=after)
        yield from page if after is None else reversed(page)
        if len(page) <= PAGE_ROUNDS:
            return
        before, after = (page[-1].id, None) if after is None else (before, page[0].id)


def _id(listed: Listed) -> int:
    return listed.closed.closed_id


def _usual_mode(ledger: Ledger, as_of: int) -> Mode:
    modes: tuple[Mode, ...] = ("live", "simulated")
    return next((mode for mode in modes if find_closings(ledger, Search(mode), 1, before=as_of + 1)), "live")


def _listed(ledger: Ledger, closing: Entry, as_of: int) -> Listed:
    notes = round_notes(ledger, closing, (ROUND_CORRECTED, ALERT, "dispute_noted"), as_of)
    types = [entry.type for entry in notes]
    closed = ClosedRound.of(closing, (entry for entry in notes if entry.type == ROUND_CORRECTED))
    return Listed(closed, types.count(ALERT), types.count("dispute_noted"))

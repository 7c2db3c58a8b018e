"""One page of finished rounds, newest first. It shows no card, so it need not wait for the delay on unturned ones."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from service.config.settings import Config
from service.evidence.history import History, require_known
from service.evidence.selection import Mode, RoundFilter, Selection
from service.evidence.sieve import MARKED_BY
from service.evidence.sittings import SITTINGS
from service.evidence.snapshot import Snapshot
from service.evidence.summaries import read_summaries
from service.games.alerts import AlertRaised
from service.ledger.closed import ROUND_CORRECTED, ClosedRound
from service.ledger.entry import Entry
from service.ledger.events.notes import DisputeNoted
from service.ledger.ledger import Ledger
from service.ledger.people import name_key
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
    ledger: Ledger, config: Config, selection: Selection, *, before: int | None = None, after: int | None = None
) -> Page:
    as_of = min(selection.as_of or ledger.last_id(), ledger.last_id())
    snapshot = Snapshot(ledger, config, as_of, delayed=False)
    history = History([snapshot], [], selection)
    mode, bounds = history.mode, history.sources[0].filter
    search = _search(ledger, selection, bounds, mode)
    spans = _played_in(snapshot, mode, search.players) if search.players else [(1, as_of)]
    require_known(ledger, selection.model_copy(update={"player": ""}) if spans else selection)
    wanted = ((max(first, (after or 0) + 1), min(last, (before or NEVER) - 1)) for first, last in spans)
    in_order = sorted(wanted, reverse=after is None)
    candidates = (each for span in in_order for each in _closings(ledger, search, *span, forwards=after is not None))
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


def _search(ledger: Ledger, selection: Selection, bounds: RoundFilter, mode: Mode) -> Search:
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


def _played_in(snapshot: Snapshot, mode: Mode, players: Collection[str]) -> list[tuple[int, int]]:
    """Stretches of the ledger, none overlapping, outside which these players closed no round."""
    sittings = (summary.value for summary in read_summaries(snapshot, SITTINGS, mode, keys=[*players]))
    spans: list[tuple[int, int]] = []
    for first, last in sorted((each.first_closing, each.last_closing) for each in sittings):
        if (first := max(first, spans[-1][1] + 1) if spans else first) <= last:
            spans.append((first, last))
    return spans


def _closings(ledger: Ledger, search: Search, first: int, last: int, *, forwards: bool) -> Iterator[Entry]:
    while page := find_closings(ledger, search, PAGE_ROUNDS + 1, first, last, forwards=forwards):
        yield from page
        if len(page) <= PAGE_ROUNDS:
            return
        first, last = (page[-1].id + 1, last) if forwards else (first, page[-1].id - 1)


def _id(listed: Listed) -> int:
    return listed.closed.closed_id


def _listed(ledger: Ledger, closing: Entry, as_of: int) -> Listed:
    notes = round_notes(ledger, closing, (ROUND_CORRECTED, AlertRaised.type, DisputeNoted.type), as_of)
    types = [entry.type for entry in notes]
    closed = ClosedRound.of(closing, (entry for entry in notes if entry.type == ROUND_CORRECTED))
    return Listed(closed, types.count(AlertRaised.type), types.count(DisputeNoted.type))

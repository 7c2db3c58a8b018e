"""One page of finished rounds, newest first. It shows no card, so it need not wait for the delay on unturned ones."""

from contextlib import closing
from itertools import islice
from typing import NamedTuple

from service.config.settings import Config
from service.evidence.history import History
from service.evidence.opening import require_known_dealer, require_known_player
from service.evidence.round_search import find_closings
from service.evidence.selection import Mode, Selection
from service.evidence.snapshot import Snapshot
from service.games.alerts import AlertRaised
from service.ledger.closed import ClosedRound
from service.ledger.events.notes import DisputeNoted
from service.ledger.ledger import Ledger
from service.ledger.round_filter import RoundFilter, WantedHand
from service.ledger.search import NEVER, entries_of_rounds, marked_rounds

PAGE_ROUNDS = 50


class ListedRound(NamedTuple):
    closed: ClosedRound
    alerts: int
    disputes: int


class RoundsPage(NamedTuple):
    mode: Mode
    rounds: list[ListedRound]
    older: int | None  # the `before` of the next page, if there is one
    newer: int | None  # the `after` of the page before


def list_rounds(
    ledger: Ledger, config: Config, selection: Selection, *, before: int | None = None, after: int | None = None
) -> RoundsPage:
    """Gives the selected rounds that were closed just before one entry, or just after one, or else the newest."""
    as_of = min(selection.as_of or NEVER, ledger.last_id())
    snapshot = Snapshot(ledger, config, as_of, delayed=False)
    history = History([snapshot], [], selection)
    require_known_dealer(ledger, selection)
    wanted = history.sources[0].filter._replace(mode=history.mode)
    first = (after or 0) + 1
    last = (before or NEVER) - 1
    with closing(find_closings(snapshot, wanted, first, last, newest_first=after is None)) as found:
        shown = sorted(islice(found, PAGE_ROUNDS), reverse=True)
        has_more = any(found)
    if not shown:
        if selection.player and not _has_played(snapshot, selection.player):
            require_known_player(ledger, selection)  # as a last resort, since it reads every seating
        return RoundsPage(history.mode, [], older=None, newer=None)
    has_older = has_more if after is None else True
    has_newer = before is not None if after is None else has_more
    return RoundsPage(
        history.mode,
        _listed(ledger, shown, as_of),
        older=shown[-1] if has_older else None,
        newer=shown[0] if has_newer else None,
    )


def _has_played(snapshot: Snapshot, player: str) -> bool:
    any_hand = WantedHand(frozenset([player]))
    with closing(find_closings(snapshot, RoundFilter(hands=frozenset([any_hand])))) as found:
        return any(found)


def _listed(ledger: Ledger, closings: list[int], as_of: int) -> list[ListedRound]:
    alerts = entries_of_rounds(ledger, closings, [AlertRaised.type], as_of)
    listed = []
    for marked in marked_rounds(ledger, closings, as_of):
        disputes = sum(entry.type == DisputeNoted.type for entry in marked.marking)
        listed.append(ListedRound(marked.read(), len(alerts[marked.closing.id]), disputes))
    return listed

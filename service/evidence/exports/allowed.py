"""Which kinds of event may go in a bundle at all. They are named one by one, so that a new kind stays out.

Cases, logins, people, handovers, the watchlist, returns and backups are not here, and never leave in a bundle.
"""

from service.evidence.trials import TRIAL_DECLARED
from service.games.game import ALERT, AnyGame
from service.ledger.adjustments import ADJUSTMENT_EVENTS
from service.ledger.alerts import ACKNOWLEDGED, place_of
from service.ledger.clock_steps import CLOCK_STEPPED
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED, ROUND_OPENED
from service.ledger.entry import VENUE, Entry
from service.ledger.ledger import EPOCH_BEGAN
from service.ledger.paper import PAPER_CREDITED, PAPER_TOTALS
from service.ledger.players import JOINED, PARTED
from service.tables.arrangements import PAYOUT_WITHHELD, RESTORE_NOTED, STACK_MOVED
from service.tables.chips import CHIPS_COUNTED
from service.tables.rule_changes import APPLIED, APPROVED, CONFIGURED, LOST, PROPOSED
from service.tables.seating import WATCHED_PLAYER

DAILY_FIGURES = "daily_figures_given"

_OF_THE_VENUE = frozenset(
    {EPOCH_BEGAN, CLOCK_STEPPED, TRIAL_DECLARED, CHIPS_COUNTED, ACKNOWLEDGED, JOINED, PARTED, DAILY_FIGURES}
    | {CONFIGURED, PROPOSED, APPROVED, APPLIED, LOST}
)
_OF_A_TABLE = frozenset(
    {ROUND_OPENED, ROUND_CLOSED, ROUND_CORRECTED, PAPER_CREDITED, PAPER_TOTALS, *ADJUSTMENT_EVENTS}
    | {"status_set", "dealer_changed", "supervisor_called", "call_answered", "player_seated", "watch_set"}
    | {"limits_set", "payout_approved", PAYOUT_WITHHELD, STACK_MOVED, "dispute_noted"}
    | {"device_changed", "writes_resumed", RESTORE_NOTED, "still_kept", "spot_pictures_kept"}
)
_known_moves: set[tuple[str, str]] = set()  # by the kind of game and the type of event


def may_go_in_a_bundle(entry: Entry, game: AnyGame | None = None) -> bool:
    """Whether an entry may, if it belongs to the selection. `game` is that of the round that it is in."""
    if entry.type == ALERT:
        table, _ = place_of(entry)
        return table is not None and entry.data["kind"] != WATCHED_PLAYER
    if entry.chain == VENUE:
        return entry.type in _OF_THE_VENUE
    return entry.type in _OF_A_TABLE or (game is not None and _is_a_move(entry, game))


def _is_a_move(entry: Entry, game: AnyGame) -> bool:
    """A game has a sentence for each of its own events, and for no others."""
    if (game.kind, entry.type) not in _known_moves:
        try:
            game.narrate(entry.event)
        except LookupError:
            return False
        _known_moves.add((game.kind, entry.type))
    return True

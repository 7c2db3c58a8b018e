"""A finished round in full, for auditors and supervisors.

Until the house's delay has passed, unturned cards are left out and events are named but not told. No hash is ever
shown: that of a later correction would depend on the cards of the round in play.
"""

from flask import Blueprint, render_template

from service.evidence.snapshot import cards_in
from service.evidence.story import Step, plain_name, steps
from service.games.game import Json
from service.ledger.closed import ROUND_CLOSED, ROUND_OPENED
from service.tables.past import may_see_unturned, require_closed, round_view
from service.web.access import OFFICE, allow, user
from service.web.context import parts

rounds = Blueprint("rounds", __name__)


@rounds.get("/rounds/<table_id>/<int:number>")
@allow(*OFFICE)
def show(table_id: str, number: int) -> str:
    ledger, config = parts().ledger, parts().config
    closed = require_closed(ledger, table_id, number)
    unturned = may_see_unturned(user().role, closed, ledger, config.unturned_cards_delay_ms)
    game, record = closed.played_game, round_view(closed, unturned)
    entries = ledger.round_entries(closed.table, number)
    return render_template(
        "audit_round.html",
        record=record,
        title=game.title,
        gaming_day=config.calendar.gaming_day(closed.played_ms),
        shown_from_ms=closed.closed_ms + config.unturned_cards_delay_ms,
        hands=game.hands(closed.record if unturned else game.conceal(closed.record)),
        steps=[_step(step, unturned) for step in steps(entries, config.currency)],
        corrections=closed.corrections,
        disputes=[entry for entry in entries if entry.type == "dispute_noted"],
        has_next=number < (ledger.chain_latest(closed.table, ROUND_CLOSED)[0].round or 0),
    )


def _step(step: Step, unturned: bool) -> Json:
    entry = step.entry
    # An opening may list a deck that this round never used.
    has_cards = unturned and entry.type != ROUND_OPENED
    return {
        "id": entry.id,
        "time_ms": entry.time_ms,
        "actor": entry.actor,
        "supervisor": entry.supervisor,
        "text": step.text if unturned else plain_name(entry.type),
        "cards": sorted(cards_in(entry.data)) if has_cards else [],
        "table": _table_then(step),
    }


def _table_then(step: Step) -> Json:
    game, state = step.after.game, step.after.state
    view, is_over = game.view(state), game.record(state) is not None
    return {"phase": "over" if is_over else view["phase"], "cards_read": view["cards_read"], "staked": view["staked"]}

"""Previews of adjustments, and what their forms need. They are confirmed as commands."""

from flask import Blueprint, request
from pydantic import BaseModel, ConfigDict

from service.games.game import Json
from service.ledger.adjustments import adjustments_of
from service.tables.commands import RoundNumber
from service.tables.past import require_closed
from service.web.access import AT_TABLE, STAFF, allow
from service.web.context import parts
from service.web.messages import accepts

adjustments = Blueprint("adjustments", __name__)


class PreviewBody(BaseModel):
    """A command without its id. Any further fields are its own."""

    model_config = ConfigDict(extra="allow")

    type: str
    round: RoundNumber | None = None


@adjustments.post("/api/tables/<table_id>/previews")
@allow(*AT_TABLE)
@accepts(PreviewBody)
def preview(table_id: str, body: PreviewBody) -> Json:
    """What an adjustment would change, and the name by which to confirm exactly that. It changes nothing."""
    return parts().floor.table(table_id).preview(body.type, body.model_extra or {}, body.round)


@adjustments.get("/api/pit/tables/<table_id>/adjustments")
@allow(*STAFF)
def form_and_history(table_id: str) -> Json:
    """How a hand is written down here, or in a finished `?round=`, and that round's adjustments."""
    table, ledger = parts().floor.table(table_id), parts().ledger
    shown, number = table.shown, request.args.get("round", type=int)
    game = shown.round.game if number is None else require_closed(ledger, table.id, number).played_game
    written = game.written
    found = [] if number is None else adjustments_of(ledger, table.id, number)
    return {
        "form": {
            "seats": game.seats,
            "banked": game.banked,
            "wagers": list(game.wagers.items()),
            "decisions": list(written.decisions.items()),
            "swaps": sorted(written.swaps),
            "cards": written.cards,
            "dealer_cards": written.dealer_cards,
        },
        "adjustments": [shown.outstanding.listed(each, shown.round) for each in found],
    }

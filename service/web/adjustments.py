"""The routes for previews of adjustments, and for what their forms need. They are confirmed as commands."""

from flask import Blueprint, request
from pydantic import BaseModel, ConfigDict

from service.basics.clock import now_ms
from service.games.game import Json
from service.games.registry import game_of
from service.tables.commands import RoundNumber
from service.tables.finished_rounds import require_closed
from service.tables.history import TableHistory
from service.web.access import AT_TABLE, PIT, allow, user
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
    """Says what an adjustment would change, and gives the name by which to confirm exactly that."""
    supervisor = user().name if user().role in PIT else ""
    fields = body.model_extra or {}
    return parts().floor.table(table_id).preview(body.type, fields, body.round, supervisor)


@adjustments.get("/api/pit/tables/<table_id>/layout")
@allow(*AT_TABLE)
def layout(table_id: str) -> Json:
    """Says how a hand is written down at this table: now, in its finished `?round=`, or on paper `?at=` a time."""
    current = parts().floor.table(table_id).shown.round
    history = TableHistory(parts().ledger, table_id, current.number)
    number = request.args.get("round", type=int)
    at_ms = request.args.get("at", type=int)
    if number is not None:
        game = require_closed(parts().ledger, table_id, number).played_game
    elif at_ms is not None:
        game = game_of(*history.for_paper(at_ms, now_ms()).offer)
    else:
        game = current.game
    return {
        "title": game.title,
        "had_other_games": any(game_of(*offer) is not game for offer in history.offers),
        "seats": game.seats,
        "banked": game.banked,
        "wagers": list(game.wagers.items()),
        "decisions": list(game.written.decisions.items()),
        "swaps": sorted(game.written.swaps),
        "cards": game.written.cards,
        "dealer_cards": game.written.dealer_cards,
    }

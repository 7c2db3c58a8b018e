"""Previews of adjustments, and what their forms need. They are confirmed as commands."""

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
    """What an adjustment would change, and the name by which to confirm exactly that. It changes nothing."""
    supervisor = user().name if user().role in PIT else ""
    return parts().floor.table(table_id).preview(body.type, body.model_extra or {}, body.round, supervisor)


@adjustments.get("/api/pit/tables/<table_id>/layout")
@allow(*AT_TABLE)
def layout(table_id: str) -> Json:
    """How a hand is written down at this table: now, in its finished `?round=`, or on paper `?at=` a time."""
    table, ledger = parts().floor.table(table_id), parts().ledger
    game, earlier = table.shown.round.game, TableHistory(ledger, table.id, table.shown.round.number)
    if (number := request.args.get("round", type=int)) is not None:
        game = require_closed(ledger, table.id, number).played_game
    elif (at_ms := request.args.get("at", type=int)) is not None:
        game = game_of(*earlier.for_paper(at_ms, now_ms()).offer)
    return {
        "title": game.title,
        "had_other_games": any(game_of(*offer) is not game for offer in earlier.offers),
        "seats": game.seats,
        "banked": game.banked,
        "wagers": list(game.wagers.items()),
        "decisions": list(game.written.decisions.items()),
        "swaps": sorted(game.written.swaps),
        "cards": game.written.cards,
        "dealer_cards": game.written.dealer_cards,
    }

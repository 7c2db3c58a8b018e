"""The floor, and a table's page in the pit."""

from flask import Blueprint, render_template

from service.games.game import Json
from service.supervision.recent import recent_rounds
from service.web.access import OFFICE, allow
from service.web.context import parts
from service.web.pit.context import pit
from service.web.push import SocketClient
from service.web.sockets import socket_event

routes = Blueprint("floor", __name__)

TOPIC = "floor"


@routes.get("/floor")
@allow(*OFFICE)
def floor_page() -> str:
    shifts = [{"to": shift["to"]} for shift in pit().shifts.latest(1)]  # the rest lists cases
    return render_template("pit/floor.html", shifts=shifts)


@routes.get("/floor/<table_id>")
@allow(*OFFICE)
def table_page(table_id: str) -> str:
    game = parts().floor.table(table_id).shown.round.game
    return render_template("pit/table.html", table_id=table_id, game=game)


@routes.get("/api/pit/tables/<table_id>")
@allow(*OFFICE)
def table_history(table_id: str) -> Json:
    """A table's running win today, in its present mode, and its latest rounds."""
    mode = parts().floor.table(table_id).shown.round.terms["mode"]
    return {
        "running_win": pit().board.running_win(table_id, mode),
        "rounds": recent_rounds(parts().ledger, table_id),
    }


@socket_event("watch_floor", *OFFICE)
def watch_floor(client: SocketClient, message: Json) -> None:
    """For our own pages: a `floor` event each second, with the tiles that changed, of all tables or `{"only": ids}`."""
    only = message.get("only")
    wanted = [str(table) for table in only[:10]] if isinstance(only, list) else None
    parts().pusher.follow(client, TOPIC, "floor", pit().board.feed(lambda table: wanted is None or table in wanted))

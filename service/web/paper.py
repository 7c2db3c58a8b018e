"""A day on paper: the form to print beforehand, and importing a sheet, whose commands are too large for the API's."""

import tempfile
from pathlib import Path
from urllib.parse import unquote

from flask import Blueprint, Response, render_template, request
from werkzeug.utils import secure_filename

from service.basics.clock import now_ms
from service.basics.errors import BadInput
from service.games.game import AnyGame, Json
from service.tables.rule_changes import GameRules
from service.web.access import OFFICE, PIT, allow
from service.web.adjustments import preview
from service.web.api import give_command
from service.web.context import parts

paper = Blueprint("paper", __name__)

LARGEST_BYTES = 8 * 2**20
_PROBLEMS_LISTED = 12


def _headings(game: AnyGame) -> list[str]:
    drawing = ["discard", "drawn"] if game.written.swaps else []
    return ["round", "time", "seat", "player", *game.wagers, "cards", "decision", *drawing, "dealer_cards", "net"]


@paper.get("/floor/<table_id>/paper")
@allow(*OFFICE)
def form(table_id: str) -> str:
    game = parts().floor.table(table_id).shown.round.game
    return render_template("pit/paper.html", table_id=table_id, game=game, headings=_headings(game))


@paper.get("/floor/<table_id>/paper.csv")
@allow(*OFFICE)
def blank_sheet(table_id: str) -> Response:
    headings = ["date", "dealer", *_headings(parts().floor.table(table_id).shown.round.game), "paid_net"]
    response = Response(",".join(headings) + "\r\n", mimetype="text/csv")
    response.headers.set("Content-Disposition", "attachment", filename=f"paper-{table_id}.csv")
    return response


@paper.post("/api/pit/tables/<table_id>/paper/sheet")
@allow(*PIT)
def read_sheet(table_id: str) -> Json:
    """Reads the body as a hand sheet, and gives the fields of `enter_paper_rounds`. It stores nothing."""
    config, floor, request.max_content_length = parts().config, parts().floor, LARGEST_BYTES
    current = floor.table(table_id).shown.round
    if not current.game.banked:
        raise BadInput(f"{table_id} now plays {current.game.title}, which has no paper rounds. Enter totals alone.")
    name = secure_filename(unquote(request.headers.get("X-File-Name", "")))[-100:] or "sheet"
    dates = order if (order := request.args.get("dates")) in ("day-first", "month-first") else None
    to: Json = {"table": table_id, "offer": [*GameRules.in_terms(current.terms)], "tables": [*floor.tables]}
    to |= {"currency": config.currency, "now_ms": now_ms()}
    question = {"to": to, "round": current.number, "dates": dates, "timezone": config.timezone}
    with tempfile.TemporaryDirectory(dir=config.database.parent) as folder:
        (path := Path(folder, name)).write_bytes(request.get_data())
        try:
            return parts().sheets.ask(question | {"path": str(path)})
        except BadInput as error:
            said = str(error).replace(f"{path}, ", "").replace(str(path), name)
            said = said.replace("give --dates day-first or month-first", "choose under “Dates”")
            raise BadInput("\n".join([*said.splitlines()[: _PROBLEMS_LISTED + 1], "Nothing was stored."])) from None


@paper.post("/api/pit/tables/<table_id>/paper/previews")
@allow(*PIT)
def preview_sheet(table_id: str) -> Json:
    """As a table's previews, for a body as large as a sheet."""
    request.max_content_length = LARGEST_BYTES
    shown: Json = preview(table_id=table_id)
    return shown


@paper.post("/api/pit/tables/<table_id>/paper/commands")
@allow(*PIT)
def confirm_sheet(table_id: str) -> Json:
    """As a table's commands, for a body as large as a sheet."""
    request.max_content_length = LARGEST_BYTES
    view: Json = give_command(table_id=table_id)
    return view

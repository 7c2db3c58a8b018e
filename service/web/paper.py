"""The routes for a day on paper: the form to print beforehand, and the import of a sheet afterwards."""

import tempfile
from pathlib import Path
from urllib.parse import unquote

from flask import Blueprint, Response, render_template, request
from werkzeug.utils import secure_filename

from service.basics.clock import now_ms
from service.basics.errors import BadInput
from service.games.game import AnyGame, Json
from service.ledger.paper import PaperEntry, paper_entries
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
    return [
        "dealer",
        "round",
        "time",
        "seat",
        "player",
        *game.wagers,
        "cards",
        "decision",
        *drawing,
        "dealer_cards",
        "net",
    ]


@paper.get("/floor/<table_id>/paper")
@allow(*OFFICE)
def form(table_id: str) -> str:
    """Shows the form on which to keep rounds during an outage."""
    game = parts().floor.table(table_id).shown.round.game
    return render_template("pit/paper.html", table_id=table_id, game=game, headings=_headings(game))


@paper.get("/floor/<table_id>/paper.csv")
@allow(*OFFICE)
def blank_sheet(table_id: str) -> Response:
    """Gives a sheet with only its headings, into which to type those forms."""
    game = parts().floor.table(table_id).shown.round.game
    headings = ["date", *_headings(game), "paid_net"]
    response = Response(",".join(headings) + "\r\n", mimetype="text/csv")
    response.headers.set("Content-Disposition", "attachment", filename=f"paper-{table_id}.csv")
    return response


@paper.get("/api/pit/tables/<table_id>/paper/entries")
@allow(*OFFICE)
def entries(table_id: str) -> Json:
    """Lists all that was entered from paper at a table, the latest first."""
    table = parts().floor.table(table_id)
    found = paper_entries(parts().ledger, table.id)
    return {"entries": [_listed(each) for each in reversed(found)]}


def _listed(entry: PaperEntry) -> Json:
    fields = entry._asdict()
    fields["entry"] = fields.pop("seq")
    fields["withdrawn"] = fields.pop("is_withdrawn")
    return fields


@paper.post("/api/pit/tables/<table_id>/paper/sheet")
@allow(*PIT)
def read_sheet(table_id: str) -> Json:
    """Reads the body as a hand sheet, and gives the fields of `enter_paper_rounds`. It stores nothing."""
    request.max_content_length = LARGEST_BYTES
    config = parts().config
    floor = parts().floor
    current = floor.table(table_id).shown.round
    if "enter_paper_round" not in current.game.commands:
        raise BadInput(f"{table_id} now plays {current.game.title}, which has no paper rounds. Enter totals alone.")
    name = secure_filename(unquote(request.headers.get("X-File-Name", "")))[-100:] or "sheet"
    dates = request.args.get("dates")
    night_date = request.args.get("night_date")
    question = {
        "to": {
            "table": table_id,
            "offer": list(GameRules.in_terms(current.terms)),
            "tables": list(floor.tables),
            "currency": config.currency,
            "now_ms": now_ms(),
        },
        "round": current.number,
        "dates": dates if dates in ("day-first", "month-first") else None,
        "night_date": night_date if night_date in ("evening", "calendar") else None,
    }
    with tempfile.TemporaryDirectory(dir=config.database.parent) as folder:
        path = Path(folder, name)
        path.write_bytes(request.get_data())
        try:
            return parts().sheets.ask(question | {"path": str(path)})
        except BadInput as error:
            raise BadInput(_for_the_page(str(error), path)) from None


def _for_the_page(problems: str, path: Path) -> str:
    """Rewords a sheet's problems, which are written for the command line, and cuts a long list of them short."""
    problems = problems.replace(f"{path}, ", "").replace(str(path), path.name)
    problems = problems.replace("give --dates day-first or month-first", "choose under “Dates”")
    lines = problems.splitlines()[: _PROBLEMS_LISTED + 1]
    return "\n".join([*lines, "Nothing was stored."])


@paper.post("/api/pit/tables/<table_id>/paper/previews")
@allow(*PIT)
def preview_sheet(table_id: str) -> Json:
    """Does as a table's `previews`, for a body as large as a sheet."""
    request.max_content_length = LARGEST_BYTES
    shown: Json = preview(table_id=table_id)
    return shown


@paper.post("/api/pit/tables/<table_id>/paper/commands")
@allow(*PIT)
def confirm_sheet(table_id: str) -> Json:
    """Does as a table's `commands`, for a body as large as a sheet."""
    request.max_content_length = LARGEST_BYTES
    view: Json = give_command(table_id=table_id)
    return view

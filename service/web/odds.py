"""The odds page. The server only passes a game file on: it is read and priced in other processes."""

from typing import Annotated, Literal

from flask import Blueprint, render_template
from pydantic import Field

from service.config.game_file import SHIPPED, shipped_game
from service.games.game import Json, Model
from service.games.money import Amount
from service.odds.analysis import Analysis, analysis_of, shipped_analysis
from service.runtime.asking import Answerer
from service.web.access import OFFICE, allow
from service.web.context import parts
from service.web.messages import accepts

odds = Blueprint("odds", __name__)

# Leaks can take seconds, and must not hold up the figures that follow each key.
_QUICK = Answerer("edge", "--answer")
_SLOW = Answerer("edge", "--answer")


class OddsQuestion(Model):
    """A game file's text, and what the odds page wants to know about it."""

    text: str
    cap: Annotated[Amount, Field(gt=0)] | None = None
    want: Literal["figures", "leaks", "rules", "mathematics"] = "figures"


@odds.get("/odds")
@allow(*OFFICE)
def page() -> str:
    return render_template("odds.html")


@odds.get("/api/pit/odds")
@allow(*OFFICE)
def games() -> Json:
    """Gives the games that ship, then those that tables offer otherwise."""
    shipped = [
        {"title": shipped_game(name).title, "text": path.read_text(), "cap": None} for name, path in SHIPPED.items()
    ]
    as_shipped = [shipped_analysis(name) for name in SHIPPED]
    offers: dict[Analysis, Json] = {}
    for table in parts().floor.tables.values():
        analysis = analysis_of(table.shown.round.terms["rules"])
        if not analysis or analysis in as_shipped or table.closure:
            continue
        if analysis in offers:
            offers[analysis]["title"] += f", {table.id}"
        else:
            title = f"{analysis.game.title} at {table.id}"
            offers[analysis] = {"title": title, "text": analysis.file_text(), "cap": analysis.cap}
    return {"games": [*shipped, *offers.values()]}


@odds.post("/api/pit/odds")
@allow(*OFFICE)
@accepts(OddsQuestion)
def price(body: OddsQuestion) -> Json:
    """Prices a game file, or prints it as a PDF. Nothing is stored."""
    return (_QUICK if body.want == "figures" else _SLOW).ask(body.model_dump() | {"currency": parts().config.currency})

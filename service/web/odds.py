"""The odds page. The server only passes a game file on: it is read and priced in other processes."""

from typing import Annotated, Literal

from flask import Blueprint, render_template
from pydantic import Field

from service.config.game_file import SHIPPED, file_text, shipped_game
from service.games.game import Json, Model
from service.games.house.rules import stored_rules
from service.games.money import Amount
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
    offers: dict[tuple[object, ...], Json] = {}
    for table in parts().floor.tables.values():
        playing = table.shown.round
        rules = stored_rules(playing.terms["rules"]) if playing.game.banked else None
        if rules and (rules.cap or rules.game not in map(shipped_game, SHIPPED)):
            key = (rules.game, rules.cap)
            if key in offers:
                offers[key]["title"] += f", {table.id}"
            else:
                offers[key] = {
                    "title": f"{rules.game.title} at {table.id}",
                    "text": file_text(rules.game),
                    "cap": rules.cap,
                }
    return {"games": [*shipped, *offers.values()]}


@odds.post("/api/pit/odds")
@allow(*OFFICE)
@accepts(OddsQuestion)
def price(body: OddsQuestion) -> Json:
    """Prices a game file, or prints it as a PDF. Nothing is stored."""
    return (_QUICK if body.want == "figures" else _SLOW).ask(body.model_dump() | {"currency": parts().config.currency})

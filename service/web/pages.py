"""The login page, the list of tables and the dealer's tablet."""

import re

from flask import Blueprint, current_app, g, redirect, render_template, request
from flask.typing import ResponseReturnValue

from service.basics.clock import now_ms
from service.basics.offsets import clock_offsets
from service.games.game import Json
from service.web.access import OFFICE, PIT, STAFF, allow, public, user
from service.web.context import parts

pages = Blueprint("pages", __name__)

_HOME_OF = {"dealer": "/tables", "supervisor": "/floor", "surveillance": "/alerts", "auditor": "/audit"}
_MENU = {
    "/floor": ("Floor", OFFICE),
    "/alerts": ("Alerts", OFFICE),
    "/players": ("Players", OFFICE),
    "/cases": ("Cases", OFFICE),
    "/chips": ("Chips", OFFICE),
    "/handover": ("Handover", OFFICE),
    "/audit": ("Audit", OFFICE),
    "/odds": ("Odds", OFFICE),
    "/people": ("People", PIT),
    "/tables": ("Tables", STAFF),
}


@pages.app_context_processor
def _for_every_page() -> Json:
    config = parts().config
    person = g.get("user")
    return {
        "user": person and {"name": person.name, "role": person.role},
        "people_behind": sorted(parts().staff.holders.people_behind(person.name)) if person else [],
        "menu": {path: label for path, (label, roles) in _MENU.items() if person and person.role in roles},
        "venue": {"name": config.venue, "currency": config.currency},
        "offsets": _offsets(),
        "demo": "DEMO_LOGINS" in current_app.config,
    }


def _offsets() -> list[list[int | str]]:
    return [list(offset) for offset in clock_offsets(parts().floor.calendar, now_ms())]


@pages.get("/offsets")
@allow(*STAFF)
def offsets() -> Json:
    """Gives the clock's offsets to a page that has stayed open, since a restart may have changed them."""
    return {"offsets": _offsets()}


@pages.get("/")
@allow(*STAFF)
def home() -> ResponseReturnValue:
    return redirect(_HOME_OF[user().role])


@pages.get("/login")
@public
def login() -> str:
    wanted = request.args.get("next", "")
    is_ours = re.fullmatch(r"/(?![/\\])[^\x00-\x20\\]*", wanted)
    return render_template("login.html", next=wanted if is_ours else "/", logins=current_app.config.get("DEMO_LOGINS"))


@pages.get("/tables")
@allow(*STAFF)
def tables() -> str:
    views = [table.shown.for_role(user().role) for table in parts().floor.tables.values()]
    return render_template("tables.html", tables=views)


@pages.get("/tables/<table_id>")
@allow(*STAFF)
def table(table_id: str) -> str:
    game = parts().floor.table(table_id).shown.round.game
    holders = parts().staff.holders.unconfirmed(user().name).holders if user().role == "dealer" else ()
    return render_template("table.html", table_id=table_id, game=game.kind, holders=sorted(holders))

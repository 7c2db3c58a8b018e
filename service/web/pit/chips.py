"""Chip counts."""

import time

from flask import Blueprint, render_template

from service.games.game import Json
from service.supervision.counts import NewCount
from service.supervision.trays import session_summary, session_view
from service.web.access import OFFICE, PIT, WITNESSES, Credentials, allow, second_person, user
from service.web.context import parts
from service.web.messages import accepts
from service.web.pit.context import PitRequest, pit

routes = Blueprint("chips", __name__)

_ADDING_UP_S = 0.5  # of one request. After a restart, a large floor's differences arrive over several


class ConfirmedCount(PitRequest):
    count: NewCount
    witness: Credentials


@routes.get("/chips")
@allow(*OFFICE)
def trays_page() -> str:
    return render_template("pit/trays.html")


@routes.get("/chips/<table_id>")
@allow(*OFFICE)
def chips_page(table_id: str) -> str:
    return render_template("pit/chips.html", table_id=parts().floor.table(table_id).id)


@routes.get("/api/pit/chips")
@allow(*OFFICE)
def list_trays() -> Json:
    """Each table's latest session, how many of its drops are still to be counted, and its last difference."""
    trays = []
    began_s = time.monotonic()
    for table in parts().floor.tables:
        sessions = pit().trays.sessions(table)
        latest = session_summary(sessions[0]) if sessions else None
        has_time = time.monotonic() - began_s < _ADDING_UP_S
        settled = pit().trays.last_settled(table, may_add_up=has_time)
        trays.append(
            {
                "table": table,
                "latest": latest,
                "drops_due": sum(each.awaits_drop for each in sessions),
                "settled": settled and session_summary(settled) | {"difference": settled.difference},
                "adding_up": not settled and not all(each.provisional for each in sessions),
            }
        )
    return {"trays": trays}


@routes.get("/api/pit/chips/<table_id>")
@allow(*OFFICE)
def list_sessions(table_id: str) -> Json:
    """A table's latest sessions, each closed one set against its rounds."""
    table = parts().floor.table(table_id)
    return {"sessions": [session_view(session) for session in pit().trays.sessions_with_rounds(table.id)]}


@routes.post("/api/pit/chips/<table_id>")
@allow(*PIT)
@accepts(ConfirmedCount)
def enter_count(table_id: str, body: ConfirmedCount) -> Json:
    """Records a count, or corrects one, confirmed by a second person."""
    table = parts().floor.table(table_id)
    witness = second_person(body.witness, *WITNESSES)
    pit().trays.enter(body.id, table, body.count, user().name, witness.name)
    return {}

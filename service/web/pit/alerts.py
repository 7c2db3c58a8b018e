"""The alert queue."""

from typing import Annotated

from flask import Blueprint, render_template, request
from pydantic import BaseModel, Field, Strict

from service.games.game import Json, Reason
from service.supervision.tray_words import difference_in_words
from service.web.access import OFFICE, WATCHERS, allow, user
from service.web.audience import reader
from service.web.context import parts
from service.web.messages import accepts
from service.web.pit.context import PitRequest, pit

routes = Blueprint("alerts", __name__)

_ACKNOWLEDGED_SHOWN = 30


class _AlertQuery(BaseModel):
    table: str | None = None
    limit: Annotated[int, Field(ge=1, le=1000)] = 1000
    before: Annotated[int, Field(ge=1, lt=2**53)] | None = None


class AcknowledgeRequest(PitRequest):
    alert: Annotated[int, Strict(), Field(ge=1, lt=2**53)]
    note: Reason


@routes.get("/alerts")
@allow(*OFFICE)
def alerts_page() -> str:
    return render_template("pit/alerts.html")


@routes.get("/api/alerts")
@allow(*OFFICE)
def list_alerts() -> Json:
    """The open alerts, gravest first, with repeats grouped; `?table=` and `?limit=` narrow them."""
    query = _AlertQuery.model_validate(request.args.to_dict())
    ranked = pit().board.alerts.ranked(query.limit, query.table)
    return ranked | {"alerts": followed_up(ranked["alerts"])}


def followed_up(alerts: list[Json]) -> list[Json]:
    """Adds to each alert what has been done about it: whether its player or seat is on watch, and its case."""
    floor = parts().floor
    players = floor.players.now()
    oldest_first = reversed(pit().cases.visible_to(reader()))
    case_of = {alert: case.number for case in oldest_first for alert in case.details.alerts}

    def is_watched(alert: Json) -> bool:
        if alert["player"]:
            return bool(players.watch_on(alert["player"]))
        table = floor.tables.get(alert["table"])
        return bool(table and alert["seat"] in table.shown.round.arrangements.watched)

    def case(alert: Json) -> int | None:
        return next((case_of[each["id"]] for each in (alert, *alert["earlier"]) if each["id"] in case_of), None)

    return [up_to_date(alert) | {"watched": is_watched(alert), "case": case(alert)} for alert in alerts]


def up_to_date(alert: Json) -> Json:
    """Gives an alert with its tray's difference as it is now, which a recount or a correction may have changed."""
    if not alert["session"]:
        return alert
    # An earlier release's alerts are grouped by table, and the one in front must not be one that now agrees.
    repeats = [_with_tray_now(each, alert["table"]) for each in (alert, *alert["earlier"])]
    front = next((each for each in repeats if each["difference"]), repeats[0])
    return alert | {name: front[name] for name in ("message", "evidence", "session")}


def _with_tray_now(repeat: Json, table: str) -> Json:
    session = pit().trays.with_play(table, repeat["session"])
    if session is None:
        return repeat | {"difference": None}
    message, evidence = difference_in_words(session, parts().ledger, parts().config)
    if message != repeat["message"]:
        evidence = f"{evidence} When raised: {repeat['message']}"
    return repeat | {"message": message, "evidence": evidence, "difference": session.difference}


@routes.post("/api/pit/acknowledgements")
@allow(*WATCHERS)
@accepts(AcknowledgeRequest)
def acknowledge(body: AcknowledgeRequest) -> Json:
    """Closes an alert and its earlier repeats, with a note."""
    pit().board.alerts.acknowledge(body.id, body.alert, body.note, user().name)
    return {}


@routes.get("/api/pit/acknowledgements")
@allow(*OFFICE)
def list_acknowledgements() -> Json:
    """Acknowledged alerts with their evidence, newest first; `?table=` narrows them and `?before=` goes back."""
    query = _AlertQuery.model_validate(request.args.to_dict())
    found = pit().alerts.acknowledged(_ACKNOWLEDGED_SHOWN + 1, query.table, query.before)
    shown = found[:_ACKNOWLEDGED_SHOWN]
    return {
        "acknowledgements": followed_up(shown),
        "older": shown[-1]["answer"]["id"] if len(found) > len(shown) else None,
    }


@routes.app_template_global()
def alerts_and_cases(table: str, number: int) -> Json:
    """Gives a round's alerts and cases, for its page."""
    cases = (case for case in pit().cases.visible_to(reader()) if (table, number) in case.details.rounds)
    briefs = [pit().stories.heading(case) for case in cases]
    return {"alerts": pit().alerts.of_round(table, number), "cases": briefs, "may_open": user().role in WATCHERS}

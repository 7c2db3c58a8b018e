"""The auditor's log."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from service.basics.errors import BadInput
from service.evidence.selection import selection_from
from service.evidence.venue_log import TOPICS, LogQuery, LogWording, read_log
from service.web.access import OFFICE, allow
from service.web.audience import audiences, reader
from service.web.context import parts
from service.web.paging import paging

audit_log = Blueprint("audit_log", __name__)


@audit_log.get("/audit/log")
@allow(*OFFICE)
def log() -> ResponseReturnValue:
    config, before = parts().config, paging().before
    filters = {name: text for name in ("search", "topic", "from", "to") if (text := request.args.get(name, "").strip())}
    page, problem = None, ""
    try:
        days = selection_from({"first_day": filters.get("from"), "last_day": filters.get("to")})
        wording, bounds = (
            LogWording(config.currency, config.calendar),
            days.filter_at(config.calendar),
        )
        query = LogQuery(filters.get("topic", ""), filters.get("search", ""), bounds, before)
        page = read_log(parts().ledger, wording, query, reader(), audiences())
    except BadInput as error:
        problem = str(error)
    shown = render_template("audit_log.html", filters=filters, topics=TOPICS, page=page, problem=problem)
    return shown, (400 if problem else 200)

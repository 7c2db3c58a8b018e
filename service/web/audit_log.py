"""The auditor's log."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from service.basics.errors import BadInput
from service.evidence.selection import selection_from
from service.evidence.venue_log import TOPICS, LogPage, LogQuery, LogWording, read_log
from service.web.access import OFFICE, allow
from service.web.audience import audiences, reader
from service.web.context import parts
from service.web.paging import paging

audit_log = Blueprint("audit_log", __name__)


@audit_log.get("/audit/log")
@allow(*OFFICE)
def log() -> ResponseReturnValue:
    typed = {name: request.args.get(name, "").strip() for name in ("search", "topic", "from", "to")}
    filters = {name: text for name, text in typed.items() if text}
    before = paging().before
    try:
        page = _read_page(filters, before)
    except BadInput as error:
        return render_template("audit_log.html", filters=filters, topics=TOPICS, page=None, problem=str(error)), 400
    return render_template("audit_log.html", filters=filters, topics=TOPICS, page=page, problem="")


def _read_page(filters: dict[str, str], before: int | None) -> LogPage:
    ledger = parts().ledger
    config = parts().config
    days = selection_from({"first_day": filters.get("from"), "last_day": filters.get("to")})
    bounds = days.filter_at(parts().floor.calendar)
    query = LogQuery(filters.get("topic", ""), filters.get("search", ""), bounds, before)
    return read_log(ledger, LogWording(ledger, config.currency, parts().floor.calendar), query, reader(), audiences())

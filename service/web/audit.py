"""The auditor's pages. Reports and downloads are made by the command line, in another process, never in this one."""

import codecs
from typing import Annotated
from urllib.parse import quote

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from service.basics.clock import MINUTE_MS, now_ms
from service.basics.currency import in_currency
from service.basics.errors import BadInput
from service.basics.formatting import money
from service.evidence.buy_ins import buy_ins
from service.evidence.exports.downloads import DOWNLOADS, PDF, Download
from service.evidence.journal.address import QUERY_NAMES
from service.evidence.listing import list_rounds
from service.evidence.selection import FILTER_NAMES, EventId, selection_from
from service.evidence.trials import trials_of
from service.games.game import Json, Refusal
from service.games.money import Money
from service.games.shapes import Record, is_for_money
from service.ledger.card_delay import HiddenHands, first_secret
from service.ledger.round_index import MARKS
from service.ledger.search import dealers_in
from service.tables.finished_rounds import require_closed
from service.web.access import OFFICE, allow
from service.web.context import parts
from service.web.filters import known_tables, query_options, selection_options, typed_filters, typed_selection
from service.web.jobs import as_attachment, as_page, run_job
from service.web.paging import paging

audit = Blueprint("audit", __name__)

_LONGEST_NOTES = 2000  # a proxy allows headers only a few kilobytes


class _WantedRound(BaseModel):
    table: Annotated[str, Field(min_length=1)]
    round: Annotated[int, Field(ge=1)]
    as_of: Annotated[EventId | None, Field(alias="as-of")] = None


@audit.app_template_filter("money")
def _money(amount: Money, record: Record | None = None) -> str:
    """Writes an amount in the venue's currency, or in none if its round was played for play chips."""
    if record and not is_for_money(record):
        return money(amount)
    return money(amount, parts().config.currency)


audit.add_app_template_test(is_for_money, "for_money")


@audit.app_template_filter("in_currency")
def _in_currency(text: str) -> str:
    return in_currency(text, parts().config.currency)


@audit.app_template_filter("local")
def _local(time_ms: int, pattern: str = "%Y-%m-%d %H:%M:%S %Z") -> str:
    return parts().floor.calendar.local(time_ms).strftime(pattern)


@audit.get("/audit")
@allow(*OFFICE)
def rounds() -> ResponseReturnValue:
    return _rounds_page()


def _rounds_page(not_found: str = "") -> ResponseReturnValue:
    ledger = parts().ledger
    config = parts().config
    place = paging()
    page = None
    problem = ""
    status = 404 if not_found else 200
    try:
        page = list_rounds(ledger, config, typed_selection(), before=place.before, after=place.after)
    except BadInput as error:
        problem = str(error)
        status = 400
    tables = known_tables()
    delay = config.card_delay
    last_disclosable = min(ledger.last_id(), first_secret(ledger, delay.house_ms) - 1)
    hidden_hands = HiddenHands(ledger, delay.between_players_ms, last_disclosable)
    return render_template(
        "audit.html",
        filters=typed_filters(),
        page=page,
        problem=problem,
        not_found=not_found,
        trials=trials_of(ledger),
        tables=tables,
        dealers=dealers_in(ledger),
        marks=MARKS,
        downloads=DOWNLOADS,
        last_event=ledger.last_id(),
        epoch=ledger.epoch,
        last_disclosable=last_disclosable,
        tables_with_hidden_hands=[table for table in tables if table in hidden_hands.by_table],
        delay_minutes=delay.between_players_ms / MINUTE_MS,
    ), status


@audit.get("/audit/round")
@allow(*OFFICE)
def go_to_round() -> ResponseReturnValue:
    wanted = _WantedRound.model_validate(request.args.to_dict())
    try:
        require_closed(parts().ledger, wanted.table, wanted.round)
    except Refusal as refusal:
        return _rounds_page(not_found=refusal.message)
    as_of: Json = {"as-of": wanted.as_of}
    return redirect(url_for("rounds.show", table_id=wanted.table, number=wanted.round, **as_of))


@audit.get("/audit/buy-ins")
@allow(*OFFICE)
def buy_ins_of_a_day() -> ResponseReturnValue:
    ledger = parts().ledger
    calendar = parts().floor.calendar
    day = request.args.get("day") or calendar.gaming_day(now_ms()).isoformat()
    selection = selection_from({"first_day": day, "last_day": day})
    if "download" in request.args:
        return redirect(f"/audit/export/buy-ins?from={selection.first_day}&to={selection.last_day}")
    return render_template("audit_buy_ins.html", day=day, moves=buy_ins(ledger, calendar, selection, ledger.last_id()))


@audit.get("/audit/report")
@allow(*OFFICE)
def report() -> Response:
    return as_page(run_job("report", "--html", "--linked", *selection_options()))


@audit.get("/audit/report.pdf")
@allow(*OFFICE)
def report_pdf() -> Response:
    return _attachment(["report", "--pdf"], "report", PDF)


@audit.get("/audit/export/<format_name>")
@allow(*OFFICE)
def export(format_name: str) -> Response:
    if format_name not in DOWNLOADS:
        abort(404, f"There is no export format {format_name!r}.")
    # Without a byte-order mark, Excel garbles accents.
    start = codecs.BOM_UTF8 if DOWNLOADS[format_name].media_type == "text/csv" else b""
    if format_name == "journal":
        return _attachment(["export", "--format=journal", *query_options()], "transfers", DOWNLOADS["journal"], start)
    return _attachment(["export", f"--format={format_name}"], "rounds", DOWNLOADS[format_name], start)


def _attachment(words: list[str], what: str, download: Download, start: bytes = b"") -> Response:
    """Gives a command's output as a download. Its notes go in a header, for the page to show afterwards."""
    notes: list[str] = []
    named = typed_filters([*FILTER_NAMES, *QUERY_NAMES])
    name_parts = [what, *(f"{name} {text}" for name, text in named.items())]
    response = as_attachment(run_job(*words, *selection_options(), notes=notes), name_parts, download, start)
    response.headers["Pitwatch-Notes"] = quote("\n".join(notes)[:_LONGEST_NOTES], safe=" ,.:")
    return response

"""The Journal page, at which any total opens. Anything larger than one round is added up in another process."""

import msgspec
from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from service.basics.clock import now_ms
from service.basics.errors import BadInput
from service.evidence.journal.address import AS_EXPORTED, QUERY_NAMES
from service.evidence.journal.page import JournalPage, journal_page
from service.evidence.journal.query import AGAINST_THE_HOUSE, BETWEEN_PLAYERS, KINDS
from service.evidence.journal.words import ACCOUNT_TITLES, kind_title
from service.evidence.selection import FILTER_NAMES
from service.games.game import Json
from service.journal.totals import TOTALS
from service.ledger.search import dealers_in
from service.web.access import OFFICE, allow
from service.web.context import parts
from service.web.filters import (
    known_tables,
    query_options,
    selection_options,
    typed_filters,
    typed_query,
    typed_selection,
)
from service.web.jobs import run_job
from service.web.paging import paging

journal = Blueprint("journal", __name__)


@journal.get("/audit/journal")
@allow(*OFFICE)
def transfers() -> ResponseReturnValue:
    filters = typed_filters([*FILTER_NAMES, *QUERY_NAMES, AS_EXPORTED])
    calendar = parts().floor.calendar
    if not request.args or "today" in request.args:
        today = calendar.gaming_day(now_ms()).isoformat()
        return redirect(_address(filters | {"from": today, "to": today}))
    page = None
    problem = ""
    try:
        page = _read_page(as_exported=AS_EXPORTED in filters)
    except BadInput as error:
        problem = str(error)
    games = {table.round.game.name: table.round.game.title for table in parts().floor.tables.values()}
    return render_template(
        "audit_journal.html",
        filters=filters,
        page=page,
        problem=problem,
        address=_address,
        gaming_day=calendar.gaming_day,
        tables={table: table for table in known_tables()},
        dealers=dealers_in(parts().ledger),
        games={AGAINST_THE_HOUSE: "Against the house", BETWEEN_PLAYERS: "Between players"} | games,
        accounts=ACCOUNT_TITLES,
        kinds={kind: kind_title(kind) for kind in KINDS},
        totals={name: total.title for name, total in TOTALS.items()},
    ), (400 if problem else 200)


def _address(filters: dict[str, str]) -> str:
    """Gives the page's address with these filters. With none, it is still not the bare one, which means today."""
    chosen: Json = {name: text for name, text in filters.items() if text} or {"from": ""}
    return url_for(".transfers", **chosen)


def _read_page(*, as_exported: bool) -> JournalPage:
    after = paging().after or 0
    query = typed_query()
    if query.round:
        return journal_page(parts().ledger, parts().config, typed_selection(), query, after, as_exported=as_exported)
    flags = [f"--{AS_EXPORTED}"] if as_exported else []
    with run_job("journal-page", f"--after={after}", *flags, *selection_options(), *query_options()) as output:
        return msgspec.json.decode(output.read(), type=JournalPage)

"""Chip counts."""

import time
from typing import Annotated

from flask import Blueprint, abort, render_template, request
from pydantic import BaseModel, Field

from service.games.game import Json
from service.journal.sessions import ChipSession
from service.supervision.counts import NewCount
from service.supervision.tray_sessions import KEPT_SESSIONS
from service.supervision.tray_words import spans_lost_time
from service.web.access import OFFICE, PIT, WITNESSES, Credentials, allow, second_person, user
from service.web.context import parts
from service.web.messages import accepts
from service.web.pit.context import PitRequest, pit

routes = Blueprint("chips", __name__)

SHOWN_SESSIONS = KEPT_SESSIONS - 1  # the one more tells whether there are earlier ones
_ADDING_UP_S = 0.5  # of one request. After a restart, a large floor's differences arrive over several


class _SessionsQuery(BaseModel):
    session: Annotated[int, Field(ge=1, lt=2**53)] | None = None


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
    until_s = time.monotonic() + _ADDING_UP_S
    return {"trays": [_tray_summary(table, may_add_up=time.monotonic() < until_s) for table in parts().floor.tables]}


def _tray_summary(table: str, may_add_up: bool) -> Json:
    trays = pit().trays
    sessions = trays.recent(table)
    settled = [session for session in sessions if not session.provisional]
    last = None
    if settled and (may_add_up or trays.is_added_up(settled[-1])):
        last = trays.with_play(table, settled[-1].id)
    return {
        "table": table,
        "latest": _session_summary(sessions[-1]) if sessions else None,
        "closers_due": sum(session.closing is None for session in sessions[:-1]),
        "drops_due": sum(session.awaits_drop for session in sessions),
        "settled": last and _session_summary(last) | _difference(last),
        "adding_up": bool(settled) and not last,
    }


def _difference(session: ChipSession) -> Json:
    return {"difference": session.difference, "spans_lost_time": spans_lost_time(session, parts().ledger)}


@routes.get("/api/pit/chips/<table_id>")
@allow(*OFFICE)
def list_sessions(table_id: str) -> Json:
    """A table's latest sessions and its provisional ones, newest first, each closed one set against its rounds.

    `?session=` gives that session and those just before it instead, unless it is among the latest. `earlier` is the
    session to ask for next.
    """
    table = parts().floor.table(table_id).id
    wanted = _SessionsQuery.model_validate(request.args.to_dict()).session
    sessions = pit().trays.recent(table)
    is_latest = wanted is None or any(session.id == wanted for session in sessions[-SHOWN_SESSIONS:])
    if wanted and not is_latest:
        sessions = _sessions_up_to(table, wanted)
    earlier = sessions[:-SHOWN_SESSIONS]
    unfinished = [session for session in earlier if is_latest and session.provisional]
    return {
        "sessions": [_session_view(session) for session in reversed(unfinished + sessions[-SHOWN_SESSIONS:])],
        "is_latest": is_latest,
        "earlier": earlier[-1].id if earlier else None,
    }


def _sessions_up_to(table: str, session_id: int) -> list[ChipSession]:
    sessions = pit().trays.all_at(table)
    ids = [session.id for session in sessions]
    if session_id not in ids:
        abort(404, "This table has no such session.")
    return sessions[: ids.index(session_id) + 1]


@routes.post("/api/pit/chips/<table_id>")
@allow(*PIT)
@accepts(ConfirmedCount)
def enter_count(table_id: str, body: ConfirmedCount) -> Json:
    """Records a count, or corrects one, confirmed by a second person."""
    table = parts().floor.table(table_id)
    witness = second_person(body.witness, *WITNESSES)
    pit().counts.enter(body.id, table, body.count, user().name, witness.name)
    pit().tray_monitor.look()  # so that whoever counted sees the alert with the reply
    return {}


def _session_view(session: ChipSession) -> Json:
    """Gives a session for its table's Chips page, with every count and, once it is closed, its figures."""
    standing = {count.id for count in session.standing}
    counts = [count._asdict() | {"amount": count.amount, "standing": count.id in standing} for count in session.counts]
    view = _session_summary(session) | {"counts": counts}
    added_up = pit().trays.with_play(session.table, session.id) if session.closing else None
    if added_up is None:
        return view
    return view | {
        "rounds": added_up.rounds,
        "paper_rounds": len(added_up.paper_rounds),
        "rounds_win": added_up.rounds_win,
        "paper_totals": added_up.paper_totals,
        "shared_totals": added_up.shared_totals,
        "mispaid": added_up.mispaid,
        "made_good": added_up.made_good,
        "written_off": added_up.written_off,
        "counted_win": added_up.counted_win,
        "recorded_win": added_up.recorded_win,
        **_difference(added_up),
    }


def _session_summary(session: ChipSession) -> Json:
    """Gives a session for the list of all tables' trays."""
    opening = session.opening
    closing = session.closing
    return {
        "id": session.id,
        "mode": opening.mode,
        "opened_ms": opening.time_ms,
        "closed_ms": closing and closing.time_ms,
        "is_open": session.end is None,
        "first_round": opening.next_round,
        "last_round": closing and closing.next_round - 1,
        "provisional": session.provisional,
        "totals": {kind: session.total(kind) for kind in {count.kind for count in session.counts}},
    }

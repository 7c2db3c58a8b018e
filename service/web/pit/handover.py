"""The change of shift."""

from flask import Blueprint, render_template

from service.games.game import Json, Reason
from service.ledger.audience import may_see, reader_of
from service.supervision.tiles import outstanding
from service.web.access import OFFICE, PIT, Credentials, allow, second_person, user
from service.web.audience import reader
from service.web.context import parts
from service.web.messages import accepts
from service.web.pit.context import PitRequest, office

routes = Blueprint("handover", __name__)

_SHOWN = 10


class Handover(PitRequest):
    note: Reason
    incoming: Credentials


def _outstanding() -> Json:
    """With every open case, since the handover is read by others than the two who sign it."""
    sessions = [session for table in parts().floor.tables for session in office().trays.sessions(table)]
    return outstanding(office().board.tiles()) | {
        "trays": [session.table for session in sessions if session.closing is None],
        "drops": list(dict.fromkeys(session.table for session in sessions if session.awaits_drop)),
        "cases": [case.number for case in office().cases.all() if case.is_open],
        "open_alerts": office().board.alerts.ranked(0)["open"],
    }


def _cases_to_show() -> set[int]:
    """The incoming supervisor signs on the outgoing one's screen, so that must be fit for any supervisor to see."""
    readers, staff = [reader()], parts().staff
    if user().role in PIT:
        readers += [reader_of(person, staff.holders) for person in staff.people.all() if person.role in PIT]
    return {case.number for case in office().cases.all() if all(may_see(each, case.audience) for each in readers)}


def _with_only_cases(outstanding: Json, visible: set[int]) -> Json:
    """Applied on every reading, since somebody may be named in a case after it was handed over."""
    return outstanding | {"cases": [number for number in outstanding.get("cases", ()) if number in visible]}


@routes.get("/handover")
@allow(*OFFICE)
def handover_page() -> str:
    return render_template("pit/handover.html")


@routes.get("/api/pit/handovers")
@allow(*OFFICE)
def list_handovers() -> Json:
    """What is outstanding now, and the latest handovers."""
    visible = _cases_to_show()
    handovers = [
        handover | {"outstanding": _with_only_cases(handover["outstanding"], visible)}
        for handover in office().shifts.latest(_SHOWN)
    ]
    return {"outstanding": _with_only_cases(_outstanding(), visible), "handovers": handovers}


@routes.post("/api/pit/handovers")
@allow(*PIT)
@accepts(Handover)
def hand_over(body: Handover) -> Json:
    """Hands the shift to the supervisor whose credentials are given."""
    incoming = second_person(body.incoming, *PIT)
    office().shifts.hand_over(body.id, user().name, incoming.name, body.note, _outstanding())
    return {}

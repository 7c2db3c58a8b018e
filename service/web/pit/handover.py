"""The change of shift."""

from flask import Blueprint, render_template

from service.games.game import Json, Reason
from service.ledger.audience import may_see, reader_of
from service.supervision.tiles import outstanding
from service.web.access import OFFICE, PIT, Credentials, allow, second_person, user
from service.web.audience import reader
from service.web.context import parts
from service.web.messages import accepts
from service.web.pit.context import PitRequest, pit

routes = Blueprint("handover", __name__)

_SHOWN = 10


class Handover(PitRequest):
    note: Reason
    incoming: Credentials


def _outstanding() -> Json:
    """Gives what is unfinished now. It has every open case, since others than its two signers read a handover."""
    sessions = [session for table in parts().floor.tables for session in pit().trays.recent(table)]
    return outstanding(pit().board.tiles()) | {
        "trays": list(dict.fromkeys(session.table for session in sessions if session.closing is None)),
        "drops": list(dict.fromkeys(session.table for session in sessions if session.awaits_drop)),
        "cases": [case.number for case in pit().cases.all() if case.is_open],
        "open_alerts": pit().board.alerts.ranked(0)["open"],
    }


def _cases_to_show() -> set[int]:
    """Gives the cases that the page may list. Two supervisors share it, so any supervisor must be free to see them."""
    staff = parts().staff
    readers = [reader()]
    if user().role in PIT:
        readers += [reader_of(person, staff.holders) for person in staff.people.all() if person.role in PIT]
    return {case.number for case in pit().cases.all() if all(may_see(each, case.audience) for each in readers)}


def _with_only_cases(outstanding: Json, visible: set[int]) -> Json:
    """Leaves out the other cases. It is done on each reading, since somebody may be named after a handover."""
    return outstanding | {"cases": [number for number in outstanding["cases"] if number in visible]}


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
        for handover in pit().shifts.latest(_SHOWN)
    ]
    return {"outstanding": _with_only_cases(_outstanding(), visible), "handovers": handovers}


@routes.post("/api/pit/handovers")
@allow(*PIT)
@accepts(Handover)
def hand_over(body: Handover) -> Json:
    """Hands the shift to the supervisor whose credentials are given."""
    incoming = second_person(body.incoming, *PIT)
    pit().shifts.hand_over(body.id, user().name, incoming.name, body.note, _outstanding())
    return {}

"""Cases: their pages, notes and attachments, and the one download."""

from io import BytesIO
from typing import Annotated
from urllib.parse import unquote

from flask import Blueprint, Response, render_template, request, send_file
from pydantic import BaseModel, Field, Strict, StringConstraints

from service.basics.errors import BadInput
from service.evidence.exports.downloads import Download
from service.evidence.selection import EventId
from service.games.game import Json, Refusal
from service.surveillance.cases import LARGEST_ATTACHMENT_BYTES, OUTCOMES, CaseDetails
from service.web.access import OFFICE, WATCHERS, allow, user
from service.web.audience import reader
from service.web.context import parts
from service.web.jobs import as_attachment, run_job
from service.web.messages import accepts
from service.web.paging import paging
from service.web.pit.alerts import up_to_date
from service.web.pit.context import PitRequest, pit

routes = Blueprint("cases", __name__)

_CLOSED_SHOWN = 50
_CASE_FILE = Download("Case", ".zip", "application/zip")

Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=5000)]


class _CaseFormQuery(BaseModel):
    alert: EventId | None = None


class _Upload(PitRequest):
    name: Annotated[str, StringConstraints(min_length=1, max_length=255)]


class NewCaseNote(PitRequest):
    note: Annotated[Words, Field(min_length=1)]


class NewCase(NewCaseNote):
    details: CaseDetails


class CaseChangeRequest(PitRequest):
    version: Annotated[int, Strict()]
    changes: Json
    note: Words = ""


class CaseErasure(PitRequest):
    item: Annotated[int, Strict()]


@routes.get("/cases")
@allow(*OFFICE)
def cases_page() -> str:
    return render_template("pit/desk.html", script="cases")


@routes.get("/cases/<int:number>")
@allow(*OFFICE)
def case_page(number: int) -> str:
    pit().cases.numbered(number, reader())
    return render_template("pit/desk.html", script="case")


@routes.get("/api/pit/cases")
@allow(*OFFICE)
def list_cases() -> Json:
    """Every open case and the latest closed ones; `?before=` the last reply's `older` goes back."""
    before = paging().before
    cases = pit().cases.visible_to(reader())
    closed = [case for case in cases if not case.is_open and (not before or case.opening.id < before)]
    return {
        "open": [pit().stories.brief(case) for case in cases if case.is_open],
        "closed": [pit().stories.brief(case) for case in closed[:_CLOSED_SHOWN]],
        "older": closed[_CLOSED_SHOWN - 1].opening.id if len(closed) > _CLOSED_SHOWN else None,
        "login_changed_by": sorted(reader().names - {user().name}),
    }


@routes.get("/api/pit/cases/form")
@allow(*WATCHERS)
def case_form() -> Json:
    """What the form of a case offers, and the details proposed for `?alert=`."""
    alert = _CaseFormQuery.model_validate(request.args.to_dict()).alert
    people = parts().staff.people.all()
    return {
        "details": (pit().stories.proposed(alert) if alert else CaseDetails()).model_dump(),
        "staff": [person.name for person in people],
        "owners": [person.name for person in people if person.active and person.role in WATCHERS],
        "outcomes": OUTCOMES,
    }


@routes.post("/api/pit/cases")
@allow(*WATCHERS)
@accepts(NewCase)
def open_case(body: NewCase) -> Json:
    """Opens a case, with a note of what happened."""
    return {"number": pit().cases.open(body.id, body.details, body.note, user())}


@routes.get("/api/pit/cases/<int:number>")
@allow(*OFFICE)
def show_case(number: int) -> Json:
    """A case with its rounds, its alerts and its story."""
    case = pit().cases.numbered(number, reader())
    offered = {
        "may_change": pit().cases.may_change(case, user()),
        "largest_attachment_bytes": LARGEST_ATTACHMENT_BYTES,
    }
    whole = pit().stories.whole(case)
    return whole | offered | {"raised": [up_to_date(alert) for alert in whole["raised"]]}


@routes.post("/api/pit/cases/<int:number>")
@allow(*WATCHERS)
@accepts(CaseChangeRequest)
def change_case(number: int, body: CaseChangeRequest) -> Json:
    """Changes a case's details. An outcome closes it, and a null one opens it again."""
    pit().cases.change(body.id, number, body.version, body.changes, body.note, user())
    return {}


@routes.post("/api/pit/cases/<int:number>/notes")
@allow(*WATCHERS)
@accepts(NewCaseNote)
def add_note(number: int, body: NewCaseNote) -> Json:
    """Adds a note."""
    pit().cases.note(body.id, number, body.note, user())
    return {}


@routes.post("/api/pit/cases/<int:number>/attachments")
@allow(*WATCHERS)
def attach(number: int) -> Json:
    """Attaches the body as a file. `X-Request-Id` has the request's id, and `X-File-Name` the name, escaped."""
    request.max_content_length = LARGEST_ATTACHMENT_BYTES
    content = request.get_data()
    headers = request.headers
    name = "".join(filter(str.isprintable, unquote(headers.get("X-File-Name", "")))).strip()
    upload = _Upload(id=headers.get("X-Request-Id", ""), name=name)
    if not content:
        raise BadInput("That file is empty.")
    pit().cases.attach(upload.id, number, upload.name, content, user())
    return {}


@routes.post("/api/pit/cases/<int:number>/erasures")
@allow(*WATCHERS)
@accepts(CaseErasure)
def erase(number: int, body: CaseErasure) -> Json:
    """Erases a note or an attachment, and leaves its hash."""
    pit().cases.erase(body.id, number, body.item, user())
    return {}


@routes.get("/cases/<int:number>/attachments/<int:item>")
@allow(*OFFICE)
def attachment(number: int, item: int) -> Response:
    """Sends an attachment as bytes to be saved, whatever it says that it is, so that none can run as our page."""
    cases = pit().cases
    case = cases.numbered(number, reader())
    file = cases.attachment(case, item)
    if not file:
        raise Refusal("no_such_item", "That attachment is not in this case, or has been erased.")
    response = send_file(BytesIO(file.content), "application/octet-stream", as_attachment=True, download_name=file.name)
    response.headers["Content-Security-Policy"] = "sandbox; default-src 'none'"
    response.headers["Cache-Control"] = "no-store"
    return response


@routes.get("/cases/<int:number>/download")
@allow(*OFFICE)
def download(number: int) -> Response:
    pit().cases.numbered(number, reader())
    return as_attachment(run_job("case", str(number)), ["case", str(number)], _CASE_FILE)

"""Erasing the note of a dispute, an acknowledgement, a handover or a watch."""

from typing import Annotated

from flask import Blueprint
from pydantic import Field, Strict

from service.games.game import Json
from service.ledger.entry import Entry
from service.web.access import WATCHERS, allow, user
from service.web.messages import accepts
from service.web.pit.context import PitRequest, pit

routes = Blueprint("notes", __name__)


class NoteErasure(PitRequest):
    item: Annotated[int, Strict(), Field(ge=1, lt=2**53)]


@routes.post("/api/pit/notes/erasures")
@allow(*WATCHERS)
@accepts(NoteErasure)
def erase(body: NoteErasure) -> Json:
    """Erases the note of the event `item`, and leaves its digest."""
    pit().notes.erase(body.id, body.item, user())
    return {}


@routes.app_template_global()
def note_on(entry: Entry) -> Json:
    """Gives an event's note, for a template."""
    return pit().notes.view(entry)

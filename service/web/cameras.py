"""Routes for camera workers, for the supervisor who marks a table's zones, and for showdown stills."""

import base64
from typing import Annotated

from flask import Blueprint, Response, current_app, render_template, request
from pydantic import Base64Bytes, Field, StringConstraints

from service.basics.clock import steady_ms
from service.cameras.stills import STILL_KEPT
from service.cameras.venue_cameras import VenueCameras
from service.games.cards import UNKNOWN, TypedCard, parse_card
from service.games.game import Json, Model, Refusal
from service.tables.camera import Camera
from service.tables.past import require_closed
from service.tables.table import Table
from service.web.access import OFFICE, PIT, allow, public, token_sent, user
from service.web.context import parts
from service.web.messages import accepts

cameras = Blueprint("cameras", __name__)

_LARGEST_SIGHT_BYTES = 4 * 2**20

Share = Annotated[float, Field(ge=0, le=1)]
Place = Annotated[str, StringConstraints(pattern="^(dealer|[1-9])$")]


class Heartbeat(Model):
    problem: Annotated[str, Field(max_length=100)]
    look: str | None = None


class Sight(Model):
    look: str
    hands: Annotated[dict[str, Annotated[list[TypedCard], Field(max_length=52)]], Field(max_length=12)]
    still: Base64Bytes | None = None


class PassingCard(Model):
    run: Annotated[str, Field(max_length=40)]
    number: int
    card: str


class Zones(Model):
    zones: dict[Place, Annotated[list[tuple[Share, Share]], Field(min_length=3, max_length=12)]]


def _venue_cameras() -> VenueCameras:
    venue_cameras: VenueCameras = current_app.extensions["cameras"]
    return venue_cameras


def _reporting(view: str | None = None) -> tuple[Table, Camera]:
    table, camera = _venue_cameras().camera_for(token_sent())
    if view not in (None, camera.view):
        raise Refusal("wrong_role", "That is for the other kind of camera.")
    return table, camera


@cameras.before_request
def _admit_worker() -> None:
    """A worker's token is checked before its body is read, since only a worker may send a large one."""
    if request.path.startswith("/api/camera/"):
        table, camera = _reporting()
        parts().rates.requests.spend(f"camera {table.id} {camera.view}")
        request.max_content_length = _LARGEST_SIGHT_BYTES


@cameras.post("/api/camera/heartbeat")
@public
@accepts(Heartbeat)
def heartbeat(body: Heartbeat) -> Json:
    """For a camera's token: says how the picture is, and waits a moment to learn whether it may look."""
    _, camera = _reporting()
    was_online = camera.online
    camera.heard(body.problem, steady_ms())
    return {"view": camera.view, "look": camera.next_look(body.look, hurry=not was_online)}


@cameras.post("/api/camera/sight")
@public
@accepts(Sight)
def sight(body: Sight) -> Json:
    """For an overhead camera's token: the cards in each zone, during a look."""
    table, _ = _reporting("overhead")
    _venue_cameras().sight(table, body.look, body.hands, body.still)
    return {}


@cameras.post("/api/camera/card")
@public
@accepts(PassingCard)
def card(body: PassingCard) -> Json:
    """For a dealing window's token: a card that has left."""
    _, camera = _reporting("window")
    try:
        passed = body.card if body.card == UNKNOWN else parse_card(body.card)
    except ValueError:
        raise Refusal("bad_json", "That is not a card.") from None
    camera.card_passed(body.run, body.number, passed)
    return {}


@cameras.get("/cameras/<table_id>")
@allow(*PIT)
def zones_page(table_id: str) -> str:
    table = parts().floor.table(table_id)
    zones = _venue_cameras().zones.get(table.id, {})
    return render_template("camera.html", table_id=table.id, seats=table.round.game.seats, zones=zones)


@cameras.post("/api/pit/cameras/<table_id>/look")
@allow(*PIT)
def look(table_id: str) -> Json:
    """Lets the camera look at an empty table for a few seconds, and gives what it last saw."""
    table = parts().floor.table(table_id)
    seen = _venue_cameras().look_for_setup(table)
    picture = seen and seen.still and base64.b64encode(seen.still).decode()
    return {"problem": table.cameras["overhead"].problem, "hands": seen and seen.hands, "picture": picture}


@cameras.post("/api/pit/cameras/<table_id>/zones")
@allow(*PIT)
@accepts(Zones)
def set_zones(table_id: str, body: Zones) -> Json:
    """Saves the outline of each seat and of the dealer's area, as shares of the picture."""
    table = parts().floor.table(table_id)
    if any(place != "dealer" and int(place) > table.round.game.seats for place in body.zones):
        raise Refusal("no_such_seat", f"This table has seats 1 to {table.round.game.seats}.")
    _venue_cameras().set_zones(table, body.model_dump(mode="json")["zones"], user().name)
    return {}


@cameras.app_template_global()
def stills_of(table_id: str, number: int) -> list[Json]:
    kept = (entry for entry in parts().ledger.round_entries(table_id, number) if entry.type == STILL_KEPT)
    return [
        entry.data | {"time_ms": entry.time_ms, "there": _venue_cameras().stills.is_there(entry.data)} for entry in kept
    ]


@cameras.get("/rounds/<table_id>/<int:number>/stills/<digest>")
@allow(*OFFICE)
def still(table_id: str, number: int, digest: str) -> Response:
    require_closed(parts().ledger, table_id, number)
    for kept in stills_of(table_id, number):
        if kept["sha256"] == digest:
            return Response(_venue_cameras().stills.picture(kept), content_type="image/jpeg")
    raise Refusal("no_such_still", "That round has no such still.")

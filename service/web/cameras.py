"""Routes for camera workers, and for the pictures that they have sent."""

from typing import Annotated

from flask import Blueprint, Response, request, url_for
from pydantic import Base64Bytes, Field

from service.basics.clock import steady_ms
from service.cameras.overhead import OverheadControl
from service.cameras.spot_pictures import spot_pictures_of
from service.games.cards import UNKNOWN, TypedCard, parse_card
from service.games.game import Json, Model, Refusal
from service.games.money import Amount
from service.games.observations import OnSpot
from service.ledger.events.cameras import StillKept
from service.tables.camera import Camera, CameraPermit
from service.tables.finished_rounds import require_closed
from service.tables.table import Table
from service.web.access import OFFICE, allow, public, token_sent
from service.web.camera_setup import MOST_KINDS, MOST_SPOTS, SpotName, camera_setup, venue_cameras
from service.web.context import parts
from service.web.messages import accepts

cameras = Blueprint("cameras", __name__)
cameras.register_blueprint(camera_setup)

_LARGEST_SIGHT_BYTES = 4 * 2**20

Hands = Annotated[dict[str, Annotated[list[TypedCard], Field(max_length=52)]], Field(max_length=12)]
ChipValues = Annotated[tuple[Amount | None, ...], Field(max_length=40)]
PictureName = Annotated[str, Field(max_length=20)]


class HeartbeatBody(Model):
    problem: Annotated[str, Field(max_length=100)]
    look: str | None = None
    watch: str | None = None


class SightBody(Model):
    look: str
    hands: Hands
    glimpsed: Hands = Field(default_factory=dict)
    still: Base64Bytes | None = None


class CardBody(Model):
    run: Annotated[str, Field(max_length=40)]
    number: int
    card: str


class SpotReading(Model):
    tops: ChipValues
    under: ChipValues
    picture: PictureName = ""


class SpotsReport(Model):
    watch: str
    spots: Annotated[dict[SpotName, SpotReading], Field(max_length=MOST_SPOTS, default_factory=dict)]
    pictures: Annotated[dict[PictureName, Base64Bytes | None], Field(max_length=2 * MOST_SPOTS, default_factory=dict)]
    unusable: Annotated[list[Amount], Field(max_length=MOST_KINDS, default_factory=list)]


def _worker_overhead() -> OverheadControl:
    return venue_cameras().overhead(_reporting("overhead")[0])


def _reporting(view: str | None = None) -> tuple[Table, Camera]:
    table, camera = venue_cameras().camera_for(token_sent())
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
@accepts(HeartbeatBody)
def heartbeat(body: HeartbeatBody) -> Json:
    """For a camera's token: says how the picture is, and waits a moment to learn whether it may look."""
    _, camera = _reporting()
    was_online = camera.online
    camera.heard(body.problem, steady_ms())
    known: dict[CameraPermit, str | None] = {"look": body.look}
    if "watch" in body.model_fields_set:  # an older worker knows of no watches
        known["watch"] = body.watch
    return {
        "view": camera.view,
        **{str(leave): terms for leave, terms in camera.next_permits(known, hurry=not was_online).items()},
    }


@cameras.post("/api/camera/sight")
@public
@accepts(SightBody)
def sight(body: SightBody) -> Json:
    """For an overhead camera's token: the cards in each zone, during a look."""
    _worker_overhead().sight(body.look, body.hands, body.glimpsed, body.still)
    return {}


@cameras.post("/api/camera/card")
@public
@accepts(CardBody)
def card(body: CardBody) -> Json:
    """For a dealing window's token: a card that has left."""
    _, camera = _reporting("window")
    try:
        passed = body.card if body.card == UNKNOWN else parse_card(body.card)
    except ValueError:
        raise Refusal("bad_json", "That is not a card.") from None
    camera.card_passed(body.run, body.number, passed)
    return {}


@cameras.post("/api/camera/layout")
@public
def layout() -> Json:
    """For an overhead camera's token: the spots to watch, and the chips to know."""
    return _worker_overhead().layout


@cameras.post("/api/camera/spots")
@public
@accepts(SpotsReport)
def spots(body: SpotsReport) -> Json:
    """For an overhead camera's token: the chips on the spots that changed, and pictures that were asked for."""
    seen = {name: OnSpot(each.tops, each.under, each.picture) for name, each in body.spots.items()}
    _worker_overhead().spots_seen(body.watch, seen, body.pictures, body.unusable)
    return {}


@cameras.app_template_global()
def stills_of(table_id: str, number: int) -> list[Json]:
    kept = (entry for entry in parts().ledger.round_entries(table_id, number) if entry.type == StillKept.type)
    return [
        entry.data | {"time_ms": entry.time_ms, "there": venue_cameras().stills.is_there(entry.data)} for entry in kept
    ]


@cameras.get("/rounds/<table_id>/<int:number>/stills/<digest>")
@allow(*OFFICE)
def still(table_id: str, number: int, digest: str) -> Response:
    require_closed(parts().ledger, table_id, number)
    for kept in stills_of(table_id, number):
        if kept["sha256"] == digest:
            return Response(venue_cameras().stills.picture(kept), content_type="image/jpeg")
    raise Refusal("no_such_still", "That round has no such still.")


@cameras.app_template_global()
def late_wagers_of(table_id: str, number: int) -> list[Json]:
    def path(kept: Json | None) -> str | None:
        if kept and venue_cameras().stills.is_there(kept):
            return url_for("cameras.spot_picture", table_id=table_id, number=number, digest=kept["sha256"])
        return None

    kept = spot_pictures_of(parts().ledger, table_id, number)
    return [each | {"before": path(each["before"]), "after": path(each["after"])} for each in kept]


@cameras.get("/api/pit/cameras/<table_id>/late-wagers/<int(max=999999999):number>")
@allow(*OFFICE)
def late_wagers(table_id: str, number: int) -> Json:
    """Where to find the pictures of a round's late wagers. There are none before the reveal."""
    return {"late_wagers": late_wagers_of(table_id, number)}


@cameras.get("/rounds/<table_id>/<int(max=999999999):number>/spots/<digest>")
@allow(*OFFICE)
def spot_picture(table_id: str, number: int, digest: str) -> Response:
    for each in spot_pictures_of(parts().ledger, table_id, number):
        for kept in (each["before"], each["after"]):
            if kept and kept["sha256"] == digest:
                return Response(venue_cameras().stills.picture(kept), content_type="image/jpeg")
    raise Refusal("no_such_still", "That round has no such picture.")

"""The routes for camera workers, which send a camera's token and no login, and for the pictures that they sent."""

from typing import Annotated

from flask import Blueprint, Response, request, url_for
from msgspec import to_builtins
from msgspec.structs import asdict
from pydantic import Base64Bytes, Field

from service.basics.clock import steady_ms
from service.cameras.overhead import OverheadControl
from service.cameras.spot_pictures import spot_pictures_of
from service.games.cards import UNKNOWN, TypedCard, parse_card
from service.games.game import Json, Model, Refusal
from service.games.money import Amount
from service.games.observations import OnSpot
from service.ledger.events.cameras import StillKept
from service.tables.camera import Camera
from service.tables.finished_rounds import require_closed
from service.tables.table import Table
from service.web.access import OFFICE, allow, public, token_sent
from service.web.camera_setup import MOST_KINDS, MOST_SPOTS, SpotName, camera_setup, venue_cameras
from service.web.context import parts
from service.web.messages import accepts

cameras = Blueprint("cameras", __name__)
cameras.register_blueprint(camera_setup)

_LARGEST_SIGHT_BYTES = 4 * 2**20

ZoneCards = Annotated[dict[str, Annotated[list[TypedCard], Field(max_length=52)]], Field(max_length=12)]
ChipValues = Annotated[tuple[Amount | None, ...], Field(max_length=40)]
PictureName = Annotated[str, Field(max_length=20)]


class HeartbeatBody(Model):
    """A worker's problem, or none, and the ids of the look and the watch that it knows of."""

    problem: Annotated[str, Field(max_length=100)]
    look: str | None = None
    watch: str | None = None


class SightBody(Model):
    """The cards that a worker saw in each zone, steadily or for a moment, and a picture of them."""

    look: str
    hands: ZoneCards
    glimpsed: ZoneCards = Field(default_factory=dict)
    still: Base64Bytes | None = None


class CardBody(Model):
    """A card that has left a dealing window. Cards are numbered in each run of the worker, so that a loss shows."""

    run: Annotated[str, Field(max_length=40)]
    number: int
    card: str


class SpotReading(Model):
    """The values of the chips on one spot: those that show clearly, and those mostly hidden. Null is unknown."""

    tops: ChipValues
    under: ChipValues
    picture: PictureName = ""


class SpotsSeenBody(Model):
    """The spots that changed during a watch, and the pictures that the service asked for."""

    watch: str
    spots: Annotated[dict[SpotName, SpotReading], Field(max_length=MOST_SPOTS, default_factory=dict)]
    pictures: Annotated[dict[PictureName, Base64Bytes | None], Field(max_length=2 * MOST_SPOTS, default_factory=dict)]
    unusable: Annotated[list[Amount], Field(max_length=MOST_KINDS, default_factory=list)]


def _worker_overhead() -> OverheadControl:
    table, _ = _worker_camera("overhead")
    return venue_cameras().overhead(table)


def _worker_camera(view: str | None = None) -> tuple[Table, Camera]:
    """Gives the camera whose token was sent, with its table. With `view`, it refuses the other kind of camera."""
    table, camera = venue_cameras().camera_for(token_sent())
    if view not in (None, camera.view):
        raise Refusal("wrong_role", "That is for the other kind of camera.")
    return table, camera


@cameras.before_request
def _admit_worker() -> None:
    """Checks a worker's token before its body is read, since only a worker may send a large one."""
    if request.path.startswith("/api/camera/"):
        table, camera = _worker_camera()
        parts().rates.requests.spend(f"camera {table.id} {camera.view}")
        request.max_content_length = _LARGEST_SIGHT_BYTES


@cameras.post("/api/camera/heartbeat")
@public
@accepts(HeartbeatBody)
def heartbeat(body: HeartbeatBody) -> Json:
    """Takes a worker's heartbeat, and gives its permits to look and to watch, when they change or after a moment."""
    _, camera = _worker_camera()
    was_online = camera.online
    camera.heard(body.problem, steady_ms())
    permits = camera.next_permits({"look": body.look, "watch": body.watch}, hurry=not was_online)
    return {"view": camera.view, "look": permits["look"], "watch": permits["watch"]}


@cameras.post("/api/camera/sight")
@public
@accepts(SightBody)
def sight(body: SightBody) -> Json:
    """Takes the cards that an overhead camera saw in each zone, during a look."""
    _worker_overhead().sight(body.look, body.hands, body.glimpsed, body.still)
    return {}


@cameras.post("/api/camera/card")
@public
@accepts(CardBody)
def card(body: CardBody) -> Json:
    """Takes a card that has left a dealing window."""
    _, camera = _worker_camera("window")
    try:
        passed = body.card if body.card == UNKNOWN else parse_card(body.card)
    except ValueError:
        raise Refusal("bad_json", "That is not a card.") from None
    camera.card_passed(body.run, body.number, passed)
    return {}


@cameras.post("/api/camera/layout")
@public
def layout() -> Json:
    """Gives an overhead camera's worker the spots to watch, and the chips to know."""
    marked: Json = to_builtins(_worker_overhead().layout)
    return marked


@cameras.post("/api/camera/spots")
@public
@accepts(SpotsSeenBody)
def spots(body: SpotsSeenBody) -> Json:
    """Takes the chips that an overhead camera saw on the spots that changed, and pictures that were asked for."""
    seen = {name: OnSpot(each.tops, each.under, each.picture) for name, each in body.spots.items()}
    _worker_overhead().spots_seen(body.watch, seen, body.pictures, body.unusable)
    return {}


@cameras.app_template_global()
def stills_of(table_id: str, number: int) -> list[Json]:
    """Lists a round's stills, for its page."""
    listed = []
    for entry in parts().ledger.round_entries(table_id, number, StillKept.type):
        kept = entry.read(StillKept)
        is_there = venue_cameras().stills.is_there(kept)
        listed.append({"sha256": kept.sha256, "time_ms": entry.time_ms, "there": is_there})
    return listed


@cameras.get("/rounds/<table_id>/<int:number>/stills/<digest>")
@allow(*OFFICE)
def still(table_id: str, number: int, digest: str) -> Response:
    """Gives one still of a finished round."""
    require_closed(parts().ledger, table_id, number)
    for entry in parts().ledger.round_entries(table_id, number, StillKept.type):
        kept = entry.read(StillKept)
        if kept.sha256 == digest:
            return _jpeg(kept)
    raise Refusal("no_such_still", "That round has no such still.")


@cameras.app_template_global()
def late_wagers_of(table_id: str, number: int) -> list[Json]:
    """Lists a round's late wagers, each with the addresses of the pictures that are still there."""

    def url_of(kept: StillKept | None) -> str | None:
        if kept and venue_cameras().stills.is_there(kept):
            return url_for("cameras.spot_picture", table_id=table_id, number=number, digest=kept.sha256)
        return None

    return [
        asdict(late) | {"before": url_of(late.before), "after": url_of(late.after)}
        for late in spot_pictures_of(parts().ledger, table_id, number)
    ]


@cameras.get("/api/pit/cameras/<table_id>/late-wagers/<int(max=999999999):number>")
@allow(*OFFICE)
def late_wagers(table_id: str, number: int) -> Json:
    """Says where to find the pictures of a round's late wagers. There are none before the reveal."""
    return {"late_wagers": late_wagers_of(table_id, number)}


@cameras.get("/rounds/<table_id>/<int(max=999999999):number>/spots/<digest>")
@allow(*OFFICE)
def spot_picture(table_id: str, number: int, digest: str) -> Response:
    """Gives one picture of a late wager."""
    for late in spot_pictures_of(parts().ledger, table_id, number):
        for kept in (late.before, late.after):
            if kept and kept.sha256 == digest:
                return _jpeg(kept)
    raise Refusal("no_such_still", "That round has no such picture.")


def _jpeg(kept: StillKept) -> Response:
    return Response(venue_cameras().stills.picture(kept), content_type="image/jpeg")

"""The camera page, where a supervisor marks zones and spots and enrols the chips."""

import base64
import binascii
import io
from typing import Annotated

from flask import Blueprint, current_app, render_template, request
from pydantic import AfterValidator, Field, StringConstraints

from service.cameras.overhead import OverheadControl
from service.cameras.venue_cameras import VenueCameras
from service.games.game import Json, Model, Refusal
from service.games.money import Amount
from service.web.access import PIT, allow, user
from service.web.context import parts
from service.web.messages import accepts

camera_setup = Blueprint("setup", __name__)

MOST_SPOTS, MOST_KINDS = 63, 16
_LARGEST_LAYOUT_BYTES = 2 * 2**20
_WIDEST_CUTTING_PX = 256


def _small_jpeg(text: str) -> str:
    """The worker will unpack it, so its size is checked here, from its header alone."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(base64.b64decode(text, validate=True)), formats=["JPEG"]) as picture:
            if max(picture.size) <= _WIDEST_CUTTING_PX:
                return text
    except (OSError, binascii.Error, Image.DecompressionBombError):
        pass
    raise ValueError(f"must be a JPEG of at most {_WIDEST_CUTTING_PX} pixels a side, in base64")


Share = Annotated[float, Field(ge=0, le=1)]
Width = Annotated[float, Field(gt=0, le=0.5)]
Place = Annotated[str, StringConstraints(pattern="^(dealer|[1-9])$")]
SpotName = Annotated[str, StringConstraints(pattern=r"^[1-9]\.[\w-]{1,40}$")]
Cutting = Annotated[str, Field(max_length=30_000), AfterValidator(_small_jpeg)]


class ZonesBody(Model):
    zones: dict[Place, Annotated[list[tuple[Share, Share]], Field(min_length=3, max_length=12)]]


class MarkedSpot(Model):
    circle: tuple[Share, Share, Width]  # its radius is a share of the picture's width
    empty: Cutting  # the square round it


class SpotsBody(Model):
    spots: Annotated[dict[SpotName, MarkedSpot], Field(max_length=MOST_SPOTS)]


class EnrolledChip(Model):
    value: Annotated[Amount, Field(gt=0)]
    picture: Cutting
    width: Width  # of that picture, as a share of the whole


class ChipsBody(Model):
    chips: Annotated[list[EnrolledChip], Field(max_length=MOST_KINDS)]


def venue_cameras() -> VenueCameras:
    found: VenueCameras = current_app.extensions["cameras"]
    return found


def _overhead(table_id: str) -> OverheadControl:
    return venue_cameras().overhead(parts().floor.table(table_id))


@camera_setup.before_request
def _allow_pictures() -> None:
    request.max_content_length = _LARGEST_LAYOUT_BYTES


@camera_setup.get("/cameras/<table_id>")
@allow(*PIT)
def page(table_id: str) -> str:
    game = parts().floor.table(table_id).round.game
    layout = venue_cameras().layouts.of(table_id)
    circles = {name: spot["circle"] for name, spot in layout["spots"].items() if name[2:] in game.spots}
    given = {"table": table_id, "seats": game.seats, "labels": list(game.spots.items())}
    return render_template("camera.html", given=given | layout | {"spots": circles})


@camera_setup.post("/api/pit/cameras/<table_id>/look")
@allow(*PIT)
def look(table_id: str) -> Json:
    """Lets the camera look at an empty table for a few seconds, and gives what it last saw."""
    overhead = _overhead(table_id)
    seen = overhead.look_for_setup()
    picture = base64.b64encode(seen["still"]).decode() if seen.get("still") else None
    return {"problem": overhead.camera.problem, "picture": picture} | {
        part: seen.get(part) for part in ("hands", "spots", "unusable")
    }


@camera_setup.post("/api/pit/cameras/<table_id>/zones")
@allow(*PIT)
@accepts(ZonesBody)
def set_zones(table_id: str, body: ZonesBody) -> Json:
    """Saves the outline of each seat and of the dealer's area, as shares of the picture."""
    seats = parts().floor.table(table_id).round.game.seats
    if any(place != "dealer" and int(place) > seats for place in body.zones):
        raise Refusal("no_such_seat", f"This table has seats 1 to {seats}.")
    _overhead(table_id).save("zones", body.model_dump(mode="json")["zones"], user().name)
    return {}


@camera_setup.post("/api/pit/cameras/<table_id>/spots")
@allow(*PIT)
@accepts(SpotsBody)
def set_spots(table_id: str, body: SpotsBody) -> Json:
    """Saves the circle of each betting spot, with a picture of it empty."""
    game = parts().floor.table(table_id).round.game
    if strange := sorted(body.spots.keys() - {f"{at + 1}.{name}" for at in range(game.seats) for name in game.spots}):
        raise Refusal("no_such_spot", f"{game.title} has no spot {strange[0]}.")
    _overhead(table_id).save("spots", body.model_dump(mode="json")["spots"], user().name)
    return {}


@camera_setup.post("/api/pit/cameras/<table_id>/chips")
@allow(*PIT)
@accepts(ChipsBody)
def set_chips(table_id: str, body: ChipsBody) -> Json:
    """Saves a picture of each kind of chip, with its value."""
    _overhead(table_id).save("chips", body.model_dump(mode="json")["chips"], user().name)
    return {}

"""The camera page, where a supervisor marks zones and spots and enrols the chips."""

import base64
import binascii
import io
from typing import Annotated

from flask import Blueprint, current_app, render_template, request
from msgspec import to_builtins
from pydantic import AfterValidator, Field, StringConstraints

from service.cameras.overhead import OverheadControl
from service.cameras.venue_cameras import VenueCameras
from service.games.game import AnyGame, Json, Model, Refusal
from service.games.money import Amount
from service.web.access import PIT, allow, user
from service.web.context import parts
from service.web.messages import accepts

camera_setup = Blueprint("setup", __name__)

MOST_SPOTS = 63
MOST_KINDS = 16
_LARGEST_LAYOUT_BYTES = 2 * 2**20
_WIDEST_JPEG_PX = 256


def _small_jpeg(text: str) -> str:
    """Checks a picture's size from its header alone, since the worker will unpack it."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(base64.b64decode(text, validate=True)), formats=["JPEG"]) as picture:
            if max(picture.size) <= _WIDEST_JPEG_PX:
                return text
    except (OSError, binascii.Error, Image.DecompressionBombError):
        pass
    raise ValueError(f"must be a JPEG of at most {_WIDEST_JPEG_PX} pixels a side, in base64")


Share = Annotated[float, Field(ge=0, le=1)]
Width = Annotated[float, Field(gt=0, le=0.5)]
ZoneName = Annotated[str, StringConstraints(pattern="^(dealer|[1-9])$")]
SpotName = Annotated[str, StringConstraints(pattern=r"^[1-9]\.[\w-]{1,40}$")]
SmallJpeg = Annotated[str, Field(max_length=30_000), AfterValidator(_small_jpeg)]


class ZonesBody(Model):
    """The outline of each seat's cards and of the dealer's, as shares of the picture."""

    zones: dict[ZoneName, Annotated[list[tuple[Share, Share]], Field(min_length=3, max_length=12)]]


class SpotFields(Model):
    """One betting spot."""

    circle: tuple[Share, Share, Width]  # its radius is a share of the picture's width
    empty: SmallJpeg  # the square round it, with no chips


class SpotsBody(Model):
    """The betting spots, each named by its seat and the game's name for it, as in `3.ante`."""

    spots: Annotated[dict[SpotName, SpotFields], Field(max_length=MOST_SPOTS)]


class ChipFields(Model):
    """One kind of chip."""

    value: Annotated[Amount, Field(gt=0)]
    picture: SmallJpeg
    width: Width  # of that picture, as a share of the whole


class ChipsBody(Model):
    """The kinds of chip that the table uses."""

    chips: Annotated[list[ChipFields], Field(max_length=MOST_KINDS)]


def venue_cameras() -> VenueCameras:
    found: VenueCameras = current_app.extensions["cameras"]
    return found


def _overhead(table_id: str) -> OverheadControl:
    return venue_cameras().overhead(parts().floor.table(table_id))


def _spot_names(game: AnyGame) -> set[str]:
    return {f"{seat}.{spot}" for seat in range(1, game.seats + 1) for spot in game.spots}


@camera_setup.before_request
def _allow_pictures() -> None:
    request.max_content_length = _LARGEST_LAYOUT_BYTES


@camera_setup.get("/cameras/<table_id>")
@allow(*PIT)
def page(table_id: str) -> str:
    """Shows the camera page, with what has been marked so far."""
    game = parts().floor.table(table_id).round.game
    layout = venue_cameras().layouts.of(table_id)
    names = _spot_names(game)
    given = to_builtins(layout) | {
        "table": table_id,
        "seats": game.seats,
        "labels": list(game.spots.items()),
        "spots": {name: spot.circle for name, spot in layout.spots.items() if name in names},
    }
    return render_template("camera.html", given=given)


@camera_setup.post("/api/pit/cameras/<table_id>/look")
@allow(*PIT)
def look(table_id: str) -> Json:
    """Lets the camera look at an empty table for a few seconds, and gives what it last saw."""
    overhead = _overhead(table_id)
    seen = overhead.look_for_setup()
    return {
        "problem": overhead.camera.problem,
        "picture": base64.b64encode(seen.still).decode() if seen.still else None,
        "hands": seen.hands,
        "spots": seen.spots,
        "unusable": seen.unusable,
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
    unknown = body.spots.keys() - _spot_names(game)
    if unknown:
        raise Refusal("no_such_spot", f"{game.title} has no spot {min(unknown)}.")
    _overhead(table_id).save("spots", body.model_dump(mode="json")["spots"], user().name)
    return {}


@camera_setup.post("/api/pit/cameras/<table_id>/chips")
@allow(*PIT)
@accepts(ChipsBody)
def set_chips(table_id: str, body: ChipsBody) -> Json:
    """Saves a picture of each kind of chip, with its value."""
    _overhead(table_id).save("chips", body.model_dump(mode="json")["chips"], user().name)
    return {}

"""The events about cameras. Their set-up is on the venue's chain, and the pictures of play are on a table's."""

from msgspec import Struct

from service.games.game import Event
from service.games.money import Money

Outline = list[tuple[float, float]]
"""The corners of a zone, as shares of the picture's width and height."""


class CameraTokenIssued(Event, frozen=True):
    """A camera's worker was given a token, which ends its earlier one."""

    type = "camera_token_issued"
    table: str
    view: str  # overhead or window
    token_hash: str


class ZonesSet(Event, frozen=True):
    """A supervisor marked where each hand lies in an overhead camera's picture."""

    type = "zones_set"
    table: str
    zones: dict[str, Outline]  # by seat, and "dealer"


class MarkedSpot(Struct, frozen=True):
    """A betting spot in an overhead camera's picture."""

    circle: tuple[float, float, float]  # its centre and radius, as shares of the picture
    empty: str  # a JPEG of it with no chips, in base64


class SpotsSet(Event, frozen=True):
    """A supervisor marked the betting spots."""

    type = "spots_set"
    table: str
    spots: dict[str, MarkedSpot]  # by seat and the game's name for the spot, as in "3.ante"


class EnrolledChip(Struct, frozen=True):
    """A kind of chip, as an overhead camera sees it."""

    value: Money
    picture: str  # a JPEG, in base64
    width: float  # of that picture, as a share of the whole


class ChipsSet(Event, frozen=True):
    """A supervisor showed an overhead camera each kind of chip."""

    type = "chips_set"
    table: str
    chips: list[EnrolledChip]


class StillKept(Event, frozen=True):
    """A picture was kept in a file beside the ledger."""

    type = "still_kept"
    day: str  # in UTC. It names the file's folder
    sha256: str


class SpotPicturesKept(Event, frozen=True):
    """The pictures of a spot before and after a late wager were kept."""

    type = "spot_pictures_kept"
    seat: int
    spot: str
    label: str
    before: StillKept | None  # None if the worker had lost the picture
    after: StillKept | None
    round: int  # of the late wager. This entry is in the next round if that one ended first

"""Draws a house game's table as an overhead camera sees it: an arc of seats, each with a hand and betting spots.

Lengths are in chip radii. It also gives what a supervisor would save on the camera page.
"""

import base64
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np

from hardware.simulators.chips import Colour
from hardware.simulators.overhead import Point, lay, print_spot
from hardware.vision.indices import Array

GREEN = (70, 112, 30)
CARD_LENGTH = 4.6

_SEAT_WIDTH = 11.4
_HEIGHT = 45
_SPOT_RADIUS = 1.75
_MARKED_RADIUS = 2.0
_SPOT_GAP = 4.3


class ChipStack(NamedTuple):
    """A stack of chips to draw on a spot."""

    faces: Sequence[Array]  # from the bottom up
    offset: Point = (0, 0)  # from the middle of its spot
    turn_degrees: float = 0
    lean: Point = (0.02, -0.03)  # of each chip from the one below


def _cutting(picture: Array, centre: Point, radius_px: float) -> str:
    side_px = round(2 * radius_px)
    square = cv2.getRectSubPix(picture, (side_px, side_px), (centre[0], centre[1]))
    return base64.b64encode(cv2.imencode(".jpg", square, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes()).decode()


class TableTop:
    """The cloth, and the places of the hands and spots on it."""

    def __init__(self, seats: int, labels: Mapping[str, str], radius_px: float, colour: Colour = GREEN) -> None:
        self.radius_px = radius_px
        self.size = (round(max(seats, 2) * _SEAT_WIDTH * radius_px / 16) * 16, round(_HEIGHT * radius_px / 8) * 8)
        self.hands: dict[str, Array] = {"dealer": np.array([self.size[0] / 2, 4.5 * radius_px])}
        self.spots: dict[str, Array] = {}
        self.cloth: Array = np.full((*self.size[::-1], 3), colour, np.uint8)
        for seat in range(1, seats + 1):
            across = (2 * seat - 1) / seats - 1
            hand = np.array([self.size[0] * (1 + across) / 2, (22 - 8 * across**2) * radius_px])
            self.hands[str(seat)] = hand
            for at, (name, label) in enumerate(labels.items()):
                step = (_SPOT_GAP * (at % 2 - 0.5), 9 + _SPOT_GAP * (at // 2))
                self.spots[f"{seat}.{name}"] = hand + radius_px * np.array(step)
                print_spot(self.cloth, self.spots[f"{seat}.{name}"].tolist(), _SPOT_RADIUS * radius_px, label.upper())

    def lay_stack(self, picture: Array, spot: str, stack: ChipStack) -> None:
        for height, face in enumerate(stack.faces):
            centre = self.spots[spot] + self.radius_px * (np.array(stack.offset) + height * np.array(stack.lean))
            lay(picture, face, centre.tolist(), 2 * self.radius_px, stack.turn_degrees + 47 * height)

    def lay_cards(
        self, picture: Array, place: str, faces: Sequence[Array], *, drew: bool = False, turn: float = 0
    ) -> None:
        """Lays a hand fanned, with a draw card crosswise below. The dealer's cards lie side by side."""
        fanned = len(faces) - 1 if drew else len(faces)
        rise = -1.4 if drew else 0
        step = 3.6 if place == "dealer" else 1.7
        for at, face in enumerate(faces):
            if at < fanned:
                where = (step * (at - (fanned - 1) / 2), rise)
                spin = 2 * at
            else:
                where = (0, 2.6)
                spin = 90
            centre = self.hands[place] + self.radius_px * np.array(where)
            lay(picture, face, centre.tolist(), CARD_LENGTH * self.radius_px, turn + spin)

    def zones(self) -> dict[str, list[list[float]]]:
        box = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * self.radius_px
        reach = dict.fromkeys(self.hands, (5.4, 5.5)) | {"dealer": (9, 3.6)}
        return {place: ((at + box * reach[place]) / self.size).clip(0, 1).tolist() for place, at in self.hands.items()}

    def marked_spots(self, empty: Array) -> dict[str, Any]:
        """Gives the spots as a supervisor would mark them on `empty`, a picture of the bare cloth."""
        radius_px = _MARKED_RADIUS * self.radius_px
        return {
            name: {
                "circle": [*((at + 0.5) / self.size).tolist(), radius_px / self.size[0]],
                "empty": _cutting(empty, at.tolist(), radius_px),
            }
            for name, at in self.spots.items()
        }

    def showing(self, faces: Mapping[int, Array]) -> tuple[Array, dict[int, Point]]:
        """Gives the cloth with one chip of each value laid out for enrolling, and where each lies."""
        picture = self.cloth.copy()
        places = dict[int, Point]()
        for at, (value, face) in enumerate(faces.items()):
            places[value] = ((3 + 3.5 * at) * self.radius_px, self.size[1] - 3 * self.radius_px)
            lay(picture, face, places[value], 2 * self.radius_px, 70 * at)
        return picture, places

    def enrolled(self, picture: Array, places: Mapping[int, Point]) -> list[dict[str, Any]]:
        reach_px = 1.4 * self.radius_px
        return [
            {"value": value, "picture": _cutting(picture, at, reach_px), "width": round(2 * reach_px) / self.size[0]}
            for value, at in places.items()
        ]

"""Draws chips. A design is a list of marks, which each kind of chip prints in its own three colours."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from hardware.vision.indices import Array

Colour = tuple[int, int, int]  # blue, green, red
Colours = tuple[Colour, Colour, Colour]
BODY, TRIM, INLAY = range(3)

_SIDE_PX = 96


class ChipMark(NamedTuple):
    """A ring between two shares of the radius, or so many dashes that each fill a share of their part of it."""

    colour: int
    inner: float
    outer: float
    dashes: int = 1
    filled: float = 1
    offset: float = 0


Design = tuple[ChipMark, ...]

CLASSIC: Design = (ChipMark(TRIM, 0.78, 1, 6, 0.35), ChipMark(TRIM, 0.64, 0.69, 12, 0.6), ChipMark(INLAY, 0, 0.52))
_WHITE = (232, 236, 236)
HOUSE_COLOURS: dict[int, Colours] = {  # by value, in minor units
    100: (_WHITE, (150, 70, 30), (215, 222, 225)),
    500: ((45, 40, 185), _WHITE, _WHITE),
    1000: ((170, 85, 25), _WHITE, _WHITE),
    2500: ((60, 130, 35), _WHITE, _WHITE),
    10000: ((34, 32, 32), _WHITE, _WHITE),
}


@cache
def chip_face(design: Design, colours: Colours, text: str) -> Array:
    """Draws a chip in BGRA, filling its square."""
    rows, columns = (np.indices((_SIDE_PX, _SIDE_PX)) + 0.5) / (_SIDE_PX / 2) - 1
    reach = np.hypot(rows, columns)
    turn = np.arctan2(rows, columns) / (2 * np.pi)
    face = np.full((_SIDE_PX, _SIDE_PX, 3), colours[BODY], np.uint8)
    for mark in design:
        dashed = (turn * mark.dashes - mark.offset) % 1 < mark.filled
        face[dashed & (reach >= mark.inner) & (reach < mark.outer)] = colours[mark.colour]
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.7, 2)
    ink = (40, 40, 40) if face[_SIDE_PX // 2, _SIDE_PX // 2].mean() > 120 else _WHITE
    cv2.putText(face, text, ((_SIDE_PX - width) // 2, (_SIDE_PX + height) // 2), cv2.FONT_HERSHEY_SIMPLEX, 0.7, ink, 2)
    face[reach > 0.96] = face[reach > 0.96] * 0.8  # the rounded edge
    return np.dstack([face, np.clip((1 - reach) * _SIDE_PX / 2 * 255, 0, 255).astype(np.uint8)])

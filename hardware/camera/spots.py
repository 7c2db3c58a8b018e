"""Watches the betting spots while cards are face down, so nothing here may depend on a card.

Only what is inside a spot's circle is looked at. A spot has a reading only while all of that is cloth and chips: under
a hand or a card it keeps silent, and has no picture either. It is read when it has come to rest, and not again until it
moves.
"""

import base64
from statistics import median
from typing import Any, NamedTuple

import cv2
import numpy as np

from hardware.vision.chips import RADIUS_PX, Chip, ChipReader, Kind, NoChip
from hardware.vision.indices import Array

_GLANCE_PX = 20
_CHANGED_BY, _MOVED_PIXELS = 16, 3  # of 255; of a glance
_MOST_READS = 4

_LOG_LEVELS = np.log(np.arange(256) + 16).astype(np.float32)
_STACK_REACH = 1.3  # radii: an untidy stack, and its shadow
_SHOWS_CLEARLY = 0.9  # radii between centres
_DARKEST, _BRIGHTEST, _MOST_TINT = -1.1, 0.6, 0.3  # of the light on the cloth, in log levels
_STRANGE_TINT, _STRANGE_SHADE = 0.17, 0.25
_MOST_STRANGE = 0.02  # of the circle
_LEAST_PRINT = 0.5

Value = int | None
"""A chip's worth in minor units, or None where the reader cannot name it."""


class Reading(NamedTuple):
    tops: tuple[Value, ...]  # the chips that show clearly
    under: tuple[Value, ...]  # those that are mostly hidden


def decoded(picture: str) -> Array | None:
    return cv2.imdecode(np.frombuffer(base64.b64decode(picture), np.uint8), cv2.IMREAD_COLOR)


def _circle(side_px: int) -> Array:
    return np.asarray(np.hypot(*(np.indices((side_px, side_px)) - (side_px - 1) / 2)) < side_px / 2)


def _smoothed(levels: Array, where: Array, sigma_px: float) -> Array:
    weights = where.astype(np.float32)
    return cv2.GaussianBlur(levels * weights, (0, 0), sigma_px) / (cv2.GaussianBlur(weights, (0, 0), sigma_px) + 1e-6)


def _levels(picture: Array) -> Array:
    return cv2.GaussianBlur(cv2.LUT(picture, _LOG_LEVELS), (0, 0), 1.2)


class _Cloth:
    """An empty spot, to tell light and shadow on it from things that lie there."""

    def __init__(self, empty: Array) -> None:
        self.picture, self.inside = empty, _circle(len(empty))
        self._judged = cv2.erode(self.inside.astype(np.uint8), np.ones((5, 5), np.uint8), borderValue=(0,))
        self._levels = _levels(empty)
        near = np.ones((3, 3), np.uint8)  # a camera may creep by a pixel
        self._least, self._most = cv2.erode(self._levels, near), cv2.dilate(self._levels, near)

    def shows_round(self, chips: list[Chip], picture: Array) -> bool:
        judged = self._judged.copy()
        for x, y, radius in (chip.disc for chip in chips):
            cv2.circle(judged, (round(x), round(y)), round(_STACK_REACH * radius), (0,), cv2.FILLED)
        if not (bare := judged > 0).any():
            return True
        levels = _levels(picture)
        light = np.median((levels - self._levels)[bare], axis=0)
        if not _DARKEST < light.mean() < _BRIGHTEST or np.abs(light - light.mean()).max() > _MOST_TINT:
            return False
        shadow = _smoothed((levels - self._levels - light).mean(axis=2), bare, RADIUS_PX / 4)
        evened = levels - light - shadow[..., None]
        off = (evened - np.clip(evened, self._least, self._most))[bare]
        shade = off.mean(axis=1, keepdims=True)
        strange = (np.abs(shade[:, 0]) > _STRANGE_SHADE) | (np.abs(off - shade).max(axis=1) > _STRANGE_TINT)
        return bool(strange.sum() <= _MOST_STRANGE * self.inside.sum()) and (bool(chips) or self._print_shows(levels))

    def _print_shows(self, levels: Array) -> bool:
        """A sleeve may have the colour of the cloth, but not what is printed on it."""
        bare = self._judged > 0
        greys = (each.mean(axis=2) for each in (levels, self._levels))
        seen, printed = ((grey - _smoothed(grey, bare, RADIUS_PX / 4))[bare] for grey in greys)
        return bool(
            printed.std() < 0.04 or seen @ printed > _LEAST_PRINT * np.linalg.norm(seen) * np.linalg.norm(printed)
        )


class _Spot:
    def __init__(self, circle: list[float], cloth: _Cloth) -> None:
        self._circle, self.cloth, self.picture = circle, cloth, cloth.picture
        self._at_rest: Array | None = None
        self.reads: list[Reading | None] = []  # since it came to rest

    @property
    def reading(self) -> Reading | None:
        """What the last two reads agree on."""
        return self.reads[-1] if len(self.reads) > 1 and self.reads[-1] == self.reads[-2] else None

    def is_due(self, picture: Array) -> bool:
        glance = cv2.blur(self._cut(picture, _GLANCE_INSIDE, 0), (2, 2))
        if self._at_rest is None or np.count_nonzero(cv2.absdiff(glance, self._at_rest) > _CHANGED_BY) > _MOVED_PIXELS:
            self._at_rest, self.reads = glance, []
            return False
        return self.reading is None and len(self.reads) < _MOST_READS

    def cut_out(self, picture: Array) -> Array:
        """At the reader's scale, with the empty spot's own corners."""
        return self._cut(picture, self.cloth.inside, self.cloth.picture)

    def _cut(self, picture: Array, inside: Array, corners: Array | int) -> Array:
        (x, y, radius), (height, width) = self._circle, picture.shape[:2]
        side_px = max(round(2 * radius * width), 1)
        square = cv2.getRectSubPix(picture, (side_px, side_px), (x * width - 0.5, y * height - 0.5))
        way = cv2.INTER_AREA if side_px > len(inside) else cv2.INTER_LINEAR
        return np.where(inside[..., None], cv2.resize(square, inside.shape, interpolation=way), corners).astype(
            np.uint8
        )


_GLANCE_INSIDE = _circle(_GLANCE_PX)


class Spots:
    """A table's spots, from what a supervisor saved on the camera page."""

    def __init__(self, layout: dict[str, Any]) -> None:
        kinds, radii, self._values, self.unusable = [], [], list[int](), list[int]()
        for chip in layout["chips"]:
            try:
                if (picture := decoded(chip["picture"])) is None:
                    raise NoChip
                kinds.append(Kind.of(picture))
            except NoChip:
                self.unusable.append(chip["value"])
                continue
            radii.append(kinds[-1].radius_px / picture.shape[1] * chip["width"])
            self._values.append(chip["value"])
        self._spots: dict[str, _Spot] = {}
        if kinds:
            self._reader = ChipReader(kinds)
            for name, spot in layout["spots"].items():
                side_px = round(2 * RADIUS_PX * spot["circle"][2] / median(radii))
                if (empty := decoded(spot["empty"])) is not None and 2 * RADIUS_PX <= side_px <= 16 * RADIUS_PX:
                    self._spots[name] = _Spot(spot["circle"], _Cloth(cv2.resize(empty, (side_px, side_px))))

    def see(self, picture: Array) -> dict[str, tuple[Reading, Array]]:
        """The spots that are still and clear just now, each with its picture."""
        for spot in self._spots.values():
            if spot.is_due(picture):
                spot.picture = spot.cut_out(picture)
                chips = self._reader.read_at_scale(spot.picture, in_circle=True)
                spot.reads.append(self._reading(chips) if spot.cloth.shows_round(chips, spot.picture) else None)
        return {name: (reading, spot.picture) for name, spot in self._spots.items() if (reading := spot.reading)}

    def _reading(self, chips: list[Chip]) -> Reading:
        tops, under = list[Value](), list[Value]()
        for at, chip in enumerate(chips):
            gaps = [np.hypot(*np.subtract(chip.disc, above.disc)[:2]) for above in chips[:at]]
            shows = min(gaps, default=np.inf) > _SHOWS_CLEARLY * RADIUS_PX
            (tops if shows else under).append(None if chip.kind is None else self._values[chip.kind])
        return Reading(*(tuple(sorted(values, key=lambda value: value or 0)) for values in (tops, under)))

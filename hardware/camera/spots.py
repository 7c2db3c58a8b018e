"""Watches the betting spots while cards are face down, so nothing here may depend on a card.

Only what is inside a spot's circle is looked at. A spot has a reading only while all of that is cloth and chips: under
a hand or a card it keeps silent, and has no picture either. It is read when it has come to rest, and not again until it
moves.
"""

import base64
from functools import cache
from statistics import median
from typing import Any, NamedTuple

import cv2
import numpy as np

from hardware.vision.chips import RADIUS_PX, Chip, ChipKind, ChipReader, NoChip
from hardware.vision.indices import Array

_GLANCE_PX = 20
_CHANGED_BY = 16  # of 255
_MOVED_PIXELS = 3  # of a glance
_MOST_READS = 4

_LOG_LEVELS = np.log(np.arange(256) + 16).astype(np.float32)
_STACK_REACH = 1.3  # radii: an untidy stack, and its shadow
_SHOWS_CLEARLY = 0.9  # radii between centres
_SHADOW_EDGE_PX = 15
_STRANGE_TINT = 0.08  # in log levels
_STRANGE_SHADE = 0.25  # in log levels
_MOST_STRANGE = 0.015  # of the picture
_PLAINLY_EMPTY = 0.002  # of the picture
_FAINTEST_PRINT = 0.04
_LEAST_PRINT = 0.65

ChipValue = int | None
"""A chip's worth in minor units, or None where the reader cannot name it."""


class ChipsOnSpot(NamedTuple):
    """The values of the chips that lie on one betting spot."""

    tops: tuple[ChipValue, ...]  # the chips that show clearly
    under: tuple[ChipValue, ...]  # those that are mostly hidden


def decoded(picture: str) -> Array | None:
    return cv2.imdecode(np.frombuffer(base64.b64decode(picture), np.uint8), cv2.IMREAD_COLOR)


@cache
def _inwards(side_px: int) -> tuple[Array, Array]:
    """Gives a map from each pixel of a square to the nearest one that is well inside its circle."""
    middle = (side_px - 1) / 2
    rows, columns = np.indices((side_px, side_px), np.float32) - middle
    drawn_in = np.minimum((middle - 1.5) / np.maximum(np.hypot(rows, columns), 1), 1)
    return (middle + columns * drawn_in).astype(np.float32), (middle + rows * drawn_in).astype(np.float32)


def _rounded(square: Array, side_px: int) -> Array:
    """Resizes a square, and paints over its corners from the circle's edge so that nothing outside that is kept."""
    way = cv2.INTER_AREA if len(square) > side_px else cv2.INTER_LINEAR
    return cv2.remap(cv2.resize(square, (side_px, side_px), interpolation=way), *_inwards(side_px), cv2.INTER_NEAREST)


def _grey(levels: Array) -> Array:
    return cv2.transform(levels, np.full((1, 3), 1 / 3))


def _smoothed(levels: Array, where: Array) -> Array:
    weights = where.astype(np.float32)
    window = (_SHADOW_EDGE_PX, _SHADOW_EDGE_PX)
    return cv2.blur(levels * weights, window) / (cv2.blur(weights, window) + 1e-6)


def _levels(picture: Array) -> Array:
    return cv2.GaussianBlur(cv2.LUT(picture, _LOG_LEVELS), (0, 0), 1.2)


class _Cloth:
    """A picture of an empty spot, for telling light and shadow on it from things that lie there."""

    def __init__(self, empty: Array) -> None:
        self.picture = empty
        middle = len(empty) // 2
        self._judged = cv2.circle(np.zeros(empty.shape[:2], np.uint8), (middle, middle), middle, (1,), cv2.FILLED)
        self._levels = _levels(empty)
        near = np.ones((3, 3), np.uint8)  # a camera may creep by a pixel
        self._least = cv2.erode(self._levels, near)
        self._most = cv2.dilate(self._levels, near)
        reach = np.hypot(*(np.indices(empty.shape[:2]) - middle)) / middle
        self.unringed = (reach < 0.65) | (reach < 0.96) & (_grey(self._most - self._least) < _STRANGE_SHADE / 2)

    def is_bare_around(self, chips: list[Chip], picture: Array, most_strange: float = _MOST_STRANGE) -> bool:
        """Whether the picture shows only bare cloth around these chips."""
        judged = self._judged.copy()
        for x, y, radius in (chip.disc for chip in chips):
            cv2.circle(judged, (round(x), round(y)), round(_STACK_REACH * radius), (0,), cv2.FILLED)
        bare = judged > 0
        if not bare[::3, ::3].any():
            return True
        levels = _levels(picture)
        light = np.median((levels - self._levels)[::3, ::3][bare[::3, ::3]], axis=0)
        shadow = _smoothed(_grey(levels - self._levels) - light.mean(), bare)
        evened = levels - light - shadow[..., None]
        off = evened - np.clip(evened, self._least, self._most)
        shade = _grey(off)
        strange = (np.abs(shade) > _STRANGE_SHADE) | (_grey(np.abs(off - shade[..., None])) > _STRANGE_TINT)
        if np.count_nonzero(strange & bare) > most_strange * bare.size:
            return False
        # A sleeve may pass for the cloth in another light, but it has not the cloth's print.
        seen, printed = ((grey - _smoothed(grey, bare))[bare] for grey in (_grey(levels), _grey(self._levels)))
        if printed.std() > _FAINTEST_PRINT:
            return bool(seen @ printed > _LEAST_PRINT * np.linalg.norm(seen) * np.linalg.norm(printed))
        return bool(abs(light.mean()) < _STRANGE_SHADE and np.ptp(light) < _STRANGE_TINT)


class _Spot:
    """One betting spot, and what has been read on it since it last moved."""

    def __init__(self, circle: list[float], cloth: _Cloth) -> None:
        self._circle = circle
        self.cloth = cloth
        self.picture = cloth.picture
        self._at_rest: Array | None = None
        self._reads = 0  # since it came to rest
        self._last: ChipsOnSpot | None = None
        self.reading: ChipsOnSpot | None = None

    def take(self, read: ChipsOnSpot | None) -> None:
        """Records a reading. A changed one counts only once it has been read twice running."""
        self._reads += 1
        self.reading = read if read == self._last else None
        self._last = read or self._last

    def is_due(self, picture: Array) -> bool:
        """Whether the spot is at rest and still needs a reading."""
        glance = cv2.blur(self.cut_out(picture, _GLANCE_PX), (2, 2))
        if self._at_rest is None or np.count_nonzero(cv2.absdiff(glance, self._at_rest) > _CHANGED_BY) > _MOVED_PIXELS:
            self._at_rest = glance
            self._reads = 0
            self.reading = None
            return False
        return self.reading is None and self._reads < _MOST_READS

    def cut_out(self, picture: Array, side_px: int) -> Array:
        x, y, radius = self._circle
        height, width = picture.shape[:2]
        whole_px = max(round(2 * radius * width), 1)
        return _rounded(cv2.getRectSubPix(picture, (whole_px, whole_px), (x * width - 0.5, y * height - 0.5)), side_px)


class SpotReader:
    """Reads a table's betting spots, by the layout that a supervisor saved on the camera page."""

    def __init__(self, layout: dict[str, Any]) -> None:
        kinds = []
        radii = []
        self._values = list[int]()
        self.unusable = list[int]()
        for chip in layout["chips"]:
            try:
                picture = decoded(chip["picture"])
                if picture is None:
                    raise NoChip
                kinds.append(ChipKind.of(picture))
            except NoChip:
                self.unusable.append(chip["value"])
                continue
            radii.append(kinds[-1].radius_px / picture.shape[1] * chip["width"])
            self._values.append(chip["value"])
        self._spots: dict[str, _Spot] = {}
        if kinds:
            self._reader = ChipReader(kinds, same_camera=True)
            for name, spot in layout["spots"].items():
                side_px = round(2 * RADIUS_PX * spot["circle"][2] / median(radii))
                empty = decoded(spot["empty"])
                if empty is not None and 2 * RADIUS_PX <= side_px <= 16 * RADIUS_PX:
                    self._spots[name] = _Spot(spot["circle"], _Cloth(_rounded(empty, side_px)))

    def see(self, picture: Array) -> dict[str, tuple[ChipsOnSpot, Array]]:
        """Gives the spots that are still and clear just now, each with its picture."""
        for spot in self._spots.values():
            if spot.is_due(picture):
                spot.picture = spot.cut_out(picture, len(spot.picture))
                spot.take(self._read(spot.picture, spot.cloth))
        return {name: (reading, spot.picture) for name, spot in self._spots.items() if (reading := spot.reading)}

    def _read(self, picture: Array, cloth: _Cloth) -> ChipsOnSpot | None:
        if cloth.is_bare_around([], picture, _PLAINLY_EMPTY):
            return ChipsOnSpot((), ())
        chips = self._reader.read_at_scale(picture, cloth.unringed)
        if not cloth.is_bare_around(chips, picture):
            return None
        for chip in chips[:0:-1]:  # the printed ring can pass for the rim of a chip underneath, but hides no cloth
            others = [each for each in chips if each is not chip]
            if cloth.is_bare_around(others, picture):
                chips = others
        tops = list[ChipValue]()
        under = list[ChipValue]()
        for at, chip in enumerate(chips):
            gaps = [np.hypot(*np.subtract(chip.disc, above.disc)[:2]) for above in chips[:at]]
            shows = min(gaps, default=np.inf) > _SHOWS_CLEARLY * RADIUS_PX
            value = None if chip.kind is None else self._values[chip.kind]
            if shows:
                tops.append(value)
            else:
                under.append(value)
        return ChipsOnSpot(_lowest_first(tops), _lowest_first(under))


def _lowest_first(values: list[ChipValue]) -> tuple[ChipValue, ...]:
    return tuple(sorted(values, key=lambda value: value or 0))

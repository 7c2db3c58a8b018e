"""Finds discs by their rims, whatever their colour, and unrolls them into rings.

A disc is a row of three numbers: the x and y of its centre, and its radius. Only the direction of an edge counts, not
its strength, so a white chip on a pale table shows as well as a black one.
"""

from functools import cached_property, lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from hardware.vision.indices import Array

TURNS = 64
_COMPASS = np.exp(2j * np.pi * np.arange(TURNS) / TURNS)
_LOG_LEVELS = np.log(np.arange(256) + 24).astype(np.float32)
_FAINTEST_EDGE = 0.012  # in log levels a pixel
_BLUR_PX = 1.5
_NUDGES = np.array([(x, y, size) for x in (0, -1, 1) for y in (0, -1, 1) for size in (0, -1, 1)])


def _points(discs: Array, rings: Array) -> Array:
    """Gives the points round each disc as complex numbers, by disc, ring and turn. `rings` are shares of the radius."""
    centres = discs[:, 0] + 1j * discs[:, 1]
    return np.asarray(centres[:, None, None] + discs[:, 2, None, None] * rings[:, None] * _COMPASS)


def unrolled(picture: Array, discs: Array, rings: Array) -> Array:
    """Gives the picture's pixels round each disc, by disc, ring, turn and channel."""
    points = _points(discs, rings).reshape(len(discs), -1).astype(np.complex64)
    samples = cv2.remap(picture, points.real, points.imag, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return samples.reshape(len(discs), len(rings), TURNS, -1)


class InView(NamedTuple):
    """The part of a picture that is inside its frame, or the circle that fills it, and under no disc."""

    picture: Array
    is_round: bool = False
    above: tuple[Array, ...] = ()

    def under(self, *discs: Array) -> "InView":
        return self._replace(above=(*self.above, *discs))

    def of(self, discs: Array, rings: Array) -> Array:
        """Gives whether each point is in view, by disc, ring and turn."""
        points = _points(discs, rings)
        height, width = self.picture.shape[:2]
        offsets = points - complex(width - 1, height - 1) / 2
        if self.is_round:
            shows = np.abs(offsets) < width / 2 - _BLUR_PX
        else:
            shows = (np.abs(offsets.real) < width / 2) & (np.abs(offsets.imag) < height / 2)
        for x, y, radius in self.above:
            shows &= np.abs(points - complex(x, y)) > radius + _BLUR_PX
        return np.asarray(shows)


Rings = tuple[tuple[float, float], ...]
"""Circles round one centre, from the inside out: each one's radius in pixels, and its weight."""


@lru_cache(maxsize=256)
def _kernels(rings: Rings) -> tuple[Array, Array]:
    offsets = np.arange(-int(rings[-1][0]) - 1, int(rings[-1][0]) + 2)
    points = offsets + 1j * offsets[:, None]
    weights = np.sum([weight * np.clip(1 - np.abs(np.abs(points) - radius), 0, 1) for radius, weight in rings], axis=0)
    kernel = weights / weights.sum() * np.exp(2j * np.angle(points))
    return kernel.real.astype(np.float32), kernel.imag.astype(np.float32)


class Edges:
    """The direction of the edge at each pixel of a picture, with the angle doubled so that both senses are alike."""

    def __init__(self, picture: Array, counted: Array | None = None) -> None:
        self.picture = picture
        self._counted = counted

    @cached_property
    def _directions(self) -> Array:
        levels = cv2.GaussianBlur(cv2.LUT(self.picture, _LOG_LEVELS), (0, 0), 0.6)
        across, down = (cv2.Scharr(levels, -1, *way, scale=1 / 32) for way in ((1, 0), (0, 1)))
        xx, yy, xy = (cv2.transform(part, np.ones((1, 3))) for part in (across * across, down * down, across * down))
        floor = max(_FAINTEST_EDGE**2, float(np.quantile((xx + yy)[::3, ::3], 0.3)))
        weights = (np.float32(1) if self._counted is None else self._counted) / (xx + yy + floor)
        return cv2.merge([(xx - yy) * weights, 2 * xy * weights])

    def rims(self, discs: Array) -> Array:
        """Gives a score by disc and turn: near 1 where an edge follows the rim, and near 0 on average elsewhere."""
        directions = unrolled(self._directions, discs, np.ones(1))[:, 0]
        return np.asarray(directions[..., 0] * (_COMPASS**2).real + directions[..., 1] * (_COMPASS**2).imag)

    def discs(self, radius_px: float, least_rim: float, most: int, within: Rings = ()) -> Array:
        """Gives the likeliest discs of about this radius, best first. Rings printed `within` them count too."""
        pairs = zip(cv2.split(self._directions), _kernels((*within, (radius_px, 1))), strict=True)
        scores = np.add(*(cv2.filter2D(part, -1, ring, borderType=cv2.BORDER_CONSTANT) for part, ring in pairs))
        rows, columns = np.nonzero((scores > least_rim) & (scores == cv2.dilate(scores, np.ones((5, 5), np.uint8))))
        best = np.argsort(-scores[rows, columns])[:most]
        return np.column_stack([columns[best], rows[best], np.full(len(best), radius_px)])

    def fitted(self, discs: Array) -> Array:
        """Moves each disc to where its rim fits best, within a pixel."""
        for step_px in (0.6, 0.3):
            tried = discs[:, None] + step_px * _NUDGES
            scores = self.rims(tried.reshape(-1, 3)).mean(axis=1).reshape(len(discs), -1)
            discs = tried[np.arange(len(discs)), scores.argmax(axis=1)]
        return discs

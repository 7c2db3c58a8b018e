"""Finds the chips that show from above and names them, from one picture of each kind. Nothing is trained.

A chip is a disc whose pattern, at some turn, is like an enrolled one's. Whole rims are on top, so they are taken first,
and each later chip is judged only by what they leave of it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from hardware.vision.chip_colours import RINGS, Palette, identify
from hardware.vision.chip_patterns import Patterns, patterns_of
from hardware.vision.discs import Edges, InView, unrolled
from hardware.vision.indices import Array

RADIUS_PX = 20  # pictures are brought to the size at which a chip has this radius
SMALLEST_RADIUS_PX = 10

_RIM = np.ones(1)
_AROUND = np.array([1.2, 1.3])
_INNER_PX = np.arange(6, RADIUS_PX - 1)
_RADII_IN_OCTAVE = 10
_MOST_SEARCHED_PIXELS = 2_500_000
_CONTRASTS = (0.8, 1.0, 1.25, 1.55)  # cameras differ in their tone curves
_MOST_DISCS = 300
_SAME_STACK = 0.45  # radii between centres
_LEAST_RIM_SHOWN = 0.35
_LEAST_RIM = 0.4
_CLEAR_RIM = 0.8
_LEAST_LIKENESS = 0.45
_FAINTEST_RIM = 0.2  # on cloth of a chip's own colour, only its spots show
_LEAST_SURE_CHIP = 0.42  # rim times likeness, of the best disc in a picture


class NoChip(Exception):
    """A picture to enrol that does not show one whole chip."""


class Chip(NamedTuple):
    """A chip that was found in a picture."""

    kind: int | None  # its number among the enrolled, or None if that is in doubt
    confidence: float
    disc: tuple[float, float, float]

    @property
    def box(self) -> tuple[int, int, int, int]:
        x, y, radius = self.disc
        return round(x - radius), round(y - radius), round(x + radius), round(y + radius)


class ChipKind(NamedTuple):
    """What one kind of chip looks like."""

    pattern: Array
    palette: Palette
    rings: Array  # how much of a circle is printed at each of `_INNER_PX`
    radius_px: float  # in the picture that it was enrolled from

    @classmethod
    def of(cls, picture: Array) -> "ChipKind":
        """Learns a kind from a picture of one chip that spans at least two fifths of it. Raises NoChip."""
        if not 2 * SMALLEST_RADIUS_PX <= min(picture.shape[:2]) > max(picture.shape[:2]) / 4:
            raise NoChip
        scale = 4 * RADIUS_PX / min(picture.shape[:2])
        margin = 4  # a chip that is cut out closely still needs something outside its rim
        small = cv2.copyMakeBorder(scaled(picture, scale), margin, margin, margin, margin, cv2.BORDER_REPLICATE)
        edges = Edges(small)
        discs = np.vstack(
            [edges.discs(radius, _LEAST_RIM, 1) for radius in np.arange(0.8 * RADIUS_PX, 2.05 * RADIUS_PX)]
        )
        if not len(discs):
            raise NoChip
        discs = edges.fitted(discs)
        # Rings are printed inside a chip, so its own rim is the outermost round the best of them.
        x, y, radius = discs[edges.rims(discs).mean(axis=1).argmax()]
        rings = np.array([(x, y, wider) for wider in np.arange(radius, len(small) / 2 + 2, 0.5)] or [(x, y, radius)])
        rims = edges.rims(rings).mean(axis=1)
        outermost = np.flatnonzero(rims >= min(0.3, rims[0]))[-1]
        near = (rings[:, 2] > 0.84 * rings[outermost, 2]) & (rings[:, 2] <= rings[outermost, 2])  # past a shadow
        x, y, radius = rings[near][rims[near].argmax()]
        again = RADIUS_PX / radius
        standard = scaled(small, again)
        disc = np.array([(x + 0.5) * again - 0.5, (y + 0.5) * again - 0.5, RADIUS_PX])
        rings = Edges(standard).rims(np.array([(*disc[:2], inner) for inner in _INNER_PX])).mean(axis=1)
        return cls(
            patterns_of(standard, disc[None])[0],
            _palette(disc, InView(standard), InView(standard)),
            rings,
            radius / scale,
        )


def scaled(picture: Array, scale: float) -> Array:
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def _palette(disc: Array, chip: InView, cloth: InView) -> Palette:
    discs = disc[None]
    around = unrolled(cloth.picture, discs, _AROUND)[cloth.of(discs, _AROUND)]
    return Palette.of(unrolled(chip.picture, discs, RINGS)[0], chip.of(discs, RINGS)[0], around)


class ChipReader:
    """Finds and names chips of the enrolled kinds."""

    def __init__(self, kinds: Sequence[ChipKind], *, same_camera: bool = False) -> None:
        self._contrasts = (1.0,) if same_camera else _CONTRASTS
        self._palettes = [kind.palette for kind in kinds]
        rings = np.mean([kind.rings for kind in kinds], axis=0).clip(0) ** 2
        self._rings = tuple(zip(_INNER_PX.tolist(), rings.tolist(), strict=True))
        self._likeness = Patterns(np.array([kind.pattern for kind in kinds])).likeness

    def read(self, picture: Array) -> list[Chip]:
        """Gives the chips in an 8-bit BGR picture. They may be of any one size, from `SMALLEST_RADIUS_PX` up."""
        radius_px = self._radius_px(picture)
        if not radius_px:
            return []
        scale = RADIUS_PX / radius_px
        return [
            chip._replace(disc=((chip.disc[0] + 0.5) / scale, (chip.disc[1] + 0.5) / scale, chip.disc[2] / scale))
            for chip in self.read_at_scale(scaled(picture, scale))
        ]

    def read_at_scale(self, picture: Array, spot: Array | None = None) -> list[Chip]:
        """Gives the chips, topmost first, in a picture where a chip's radius is about `RADIUS_PX`.

        For a round spot that fills the picture, `spot` is true where an edge could not be the spot's own.
        """
        is_round = spot is not None
        edges = Edges(picture, spot)
        view = InView(picture, is_round)
        most = min(picture.size // 5000 + 1, _MOST_DISCS)
        sizes = (1,) if is_round else (0.95, 1, 1.05)
        by_rims = np.vstack([edges.discs(RADIUS_PX * size, 0.15, most) for size in sizes])
        if not len(by_rims):
            return []
        # A rim may be mostly hidden, or lost among those of a leaning stack, where the rings inside it are not.
        discs = np.vstack([edges.fitted(by_rims), edges.discs(RADIUS_PX, 0.1, most, self._rings)])
        judged = list(self._from_the_top(edges, view, discs))
        if not judged:
            return []
        found = [disc for disc, _ in judged]
        palettes = [_palette(disc, view.under(*found[:at]), view.under(*found)) for at, disc in enumerate(found)]
        named = identify(palettes, self._palettes, self._contrasts)
        return [
            Chip(kind if is_alike else None, confidence if is_alike else 0.0, tuple(disc.tolist()))
            for (kind, confidence), (disc, is_alike) in zip(named, judged, strict=True)
        ]

    def _from_the_top(self, edges: Edges, view: InView, discs: Array) -> Iterator[tuple[Array, bool]]:
        """Gives each chip, and whether its pattern is an enrolled one. With a clear rim it is a chip of any design."""
        rims = edges.rims(discs)
        rim_shows = view.of(discs, _RIM)[:, 0]
        while True:
            shown = rim_shows.mean(axis=1)
            rim = (rims * rim_shows).mean(axis=1) / (shown + 1e-6)
            left = (shown > _LEAST_RIM_SHOWN) & (rim > _FAINTEST_RIM)
            discs, rims, rim_shows, shown, rim = (each[left] for each in (discs, rims, rim_shows, shown, rim))
            if not len(discs):
                return
            likeness = self._likeness(patterns_of(edges.picture, discs), view.of(discs, RINGS))
            # A short arc fits by chance more easily.
            is_chip = (likeness > _LEAST_LIKENESS) & (rim + likeness > 1.25 - shown / 4)
            is_chip |= (rim > _CLEAR_RIM) & (shown > 0.6)
            if not is_chip.any():
                return
            best = np.argmax(is_chip * (rim * np.sqrt(shown) + likeness))
            yield discs[best], bool(likeness[best] > 0.75 * _LEAST_LIKENESS)
            view = view.under(discs[best])
            rim_shows &= InView(edges.picture, above=(discs[best],)).of(discs, _RIM)[:, 0]
            rim_shows[np.hypot(*(discs - discs[best]).T[:2]) < _SAME_STACK * RADIUS_PX] = False

    def _radius_px(self, picture: Array) -> float | None:
        """Gives the radius of the disc that is most like a chip."""
        best_score = _LEAST_SURE_CHIP
        best_px = None
        scale = 1.0
        while min(picture.shape[:2]) * scale > 2 * SMALLEST_RADIUS_PX:
            edges = Edges(scaled(picture, scale))
            if edges.picture.size <= 3 * _MOST_SEARCHED_PIXELS:
                radii = SMALLEST_RADIUS_PX * 2 ** (np.arange(_RADII_IN_OCTAVE) / _RADII_IN_OCTAVE)
                discs = np.vstack([edges.discs(radius, _LEAST_RIM - 0.1, 12) for radius in radii])
                if len(discs):
                    discs = edges.fitted(discs)
                    patterns = patterns_of(edges.picture, discs)
                    likeness = self._likeness(patterns, np.ones(patterns.shape))
                    scores = edges.rims(discs).mean(axis=1) * likeness
                    if scores.max() > best_score:
                        best_score = scores.max()
                        best_px = discs[scores.argmax(), 2] / scale
            scale /= 2
        return best_px

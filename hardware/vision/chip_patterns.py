"""Measures how like an enrolled chip a disc's pattern is, at any turn and whatever its colours.

A pattern is log brightness by ring and turn, in which a change of light is only an offset. A pip on a card is dark
within and pale without, like many a chip, so the spots round the edge must match by themselves as well.
"""

import numpy as np

from hardware.vision.chip_colours import RINGS
from hardware.vision.discs import unrolled
from hardware.vision.indices import Array

_INLAY = slice(0, 8)  # an inlay may be set at any angle to the edge spots
_EDGE = slice(8, 12)
_PLAIN = 0.05  # the spread of levels where nothing is printed


def patterns_of(picture: Array, discs: Array) -> Array:
    return np.asarray(np.log(unrolled(picture, discs, RINGS) + np.float32(24)).mean(axis=3))


def _centred(patterns: Array, shows: Array, axis: int | tuple[int, int]) -> Array:
    means = (patterns * shows).sum(axis=axis, keepdims=True) / (shows.sum(axis=axis, keepdims=True) + 1e-6)
    return np.asarray((patterns - means) * shows)


def _correlation(seen: Array, shows: Array, known: Array, parts: tuple[slice, ...]) -> Array:
    """Gives the correlation of each disc with each kind, with each part at its best turn."""
    spectra = np.fft.rfft(seen)[:, None] * np.fft.rfft(known).conj()
    products = sum(np.fft.irfft(spectra[:, :, part].sum(axis=2)).max(axis=2) for part in parts)
    energies = (seen**2).sum(axis=(1, 2))[:, None] * (shows.mean(axis=2) @ (known**2).sum(axis=2).T)
    return np.asarray(products / np.sqrt(energies + 1e-6))


class Patterns:
    def __init__(self, enrolled: Array) -> None:
        whole = np.ones(enrolled.shape)
        self._faces = _centred(enrolled, whole, (1, 2))
        self._edges = _centred(enrolled, whole, 2)[:, _EDGE]
        self._is_plain = self._faces.std(axis=(1, 2)) < _PLAIN
        self._has_spots = self._edges.std(axis=(1, 2)) > _PLAIN

    def likeness(self, patterns: Array, shows: Array) -> Array:
        """Gives each disc's likeness to the nearest kind, from 0 to 1, judged by the part of it that shows."""
        faces = _centred(patterns, shows, (1, 2))
        edges = _centred(patterns, shows, 2)[:, _EDGE]
        like = _correlation(faces, shows, self._faces, (_INLAY, _EDGE))
        spots = _correlation(edges, shows[:, _EDGE], self._edges, (slice(None),))
        like = np.where(self._has_spots, np.minimum(spots, like + 0.15), like)
        plain = 0.6 * (faces.std(axis=(1, 2)) < _PLAIN)
        return np.asarray(np.where(self._is_plain, plain[:, None], like).max(axis=1))

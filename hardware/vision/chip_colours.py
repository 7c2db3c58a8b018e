"""Names chips by their colours, under light of any colour and strength.

A chip's palette is a few colours, dark to pale, in each of three bands. One light falls on all the chips in a picture,
so every light that would explain one of them is tried on the rest, and the best is kept. Each chip may then still lie
in shade, or shine.
"""

from typing import NamedTuple

import numpy as np

from hardware.vision.indices import Array

RINGS = np.linspace(0.12, 0.9, 12)
_BANDS = (slice(0, 5), slice(5, 9), slice(9, 12))
_SHARES = np.array([0, 0.1, 0.5, 0.9, 1])  # a band's pixels are cut here, from dark to pale
_WEIGHTS = np.array([0.3, 1, 1, 0.3, 0.3, 1, 1, 0.3, 0.8, 1, 1, 0.8])
_BLACK = 6  # of 255: keeps a ratio of dark levels within reason

# Shade and shine mostly move a colour along the greys, so that direction counts for less.
_LESS_GREY = np.eye(3) - 0.6 / 3
_SHADE_COST = 0.004
_SHINE_COST = 0.003
_CONTRAST_COST = 0.004
_MOST_WITNESSES = 8
_TINT_COST = 0.002
_OTHER_CLOTH_COST = 0.001
_FURTHEST = 0.11  # from a kind's palette, where white is 1
_DOUBT = 0.008


class Palette(NamedTuple):
    """The colours of one chip, or of several with a row for each."""

    colours: Array  # twelve
    weights: Array  # less for what is partly hidden
    cloth: Array  # the colour round the chip

    @classmethod
    def of(cls, rings: Array, shows: Array, around: Array) -> "Palette":
        colours = np.zeros((len(_BANDS), 4, 3))
        weights = np.zeros((len(_BANDS), 4))
        for at, band in enumerate(_BANDS):
            pixels = rings[band][shows[band]].astype(float)
            if len(pixels) >= 20:
                pixels = pixels[np.argsort(np.log(pixels + 40).sum(axis=1))]
                cuts = np.round(_SHARES * len(pixels)).astype(int)
                colours[at] = np.add.reduceat(pixels, cuts[:-1]) / np.diff(cuts)[:, None]
                weights[at] = shows[band].mean()
        weights = weights.ravel() * _WEIGHTS
        cloth = np.median(around, axis=0) if len(around) else np.zeros(3)
        return cls(colours.reshape(-1, 3) + _BLACK, weights / max(weights.sum(), 1e-9), cloth + _BLACK)


def _misfits(chips: Palette, kinds: Palette, lights: Array) -> Array:
    """Gives the mean square error that is left once shade and shine are allowed for, by light, chip and kind."""
    white = kinds.colours.max()
    seen = (chips.colours / lights[:, None, None])[:, :, None] / white
    known = np.minimum(kinds.colours, (255 + _BLACK) / lights[:, None, None])[:, None] / white
    weights = chips.weights[None, :, None, :, None] / 3

    def mean(values: Array) -> Array:
        return np.asarray((weights * values).sum(axis=(3, 4)))

    # Least squares for seen = known + shade * known + shine * (1 - known), with both held towards 0.
    gap, veil, known = ((each @ _LESS_GREY) for each in (seen - known, 1 - known, known))
    kk = mean(known * known) + _SHADE_COST
    kv = mean(known * veil)
    vv = mean(veil * veil) + _SHINE_COST
    gk = mean(gap * known)
    gv = mean(gap * veil)
    shine = np.clip((gv * kk - gk * kv) / (kk * vv - kv**2), -0.1, 0.35)
    shade = np.clip((gk - shine * kv) / kk, -0.5, 0.5)
    left = mean(gap * gap) - 2 * (shade * gk + shine * gv) + shade**2 * kk + 2 * shade * shine * kv + shine**2 * vv
    return np.asarray(left / (1 + np.minimum(shade, 0)) ** 2)


def _lights(chips: Palette, kinds: Palette) -> Array:
    """Gives the light that turns each kind into each chip, judged by the paler colours unless they are burnt out."""
    weights = np.where(chips.colours < 255, chips.weights[..., None], 1e-3)[:, None] * kinds.colours**3
    return np.asarray((weights * chips.colours[:, None]).sum(axis=2) / (weights * kinds.colours).sum(axis=2))


def _explanations(chips: Palette, kinds: Palette, contrast: float) -> tuple[Array, Array]:
    """Gives the misfits under each light that is worth trying, and each light's whole cost."""
    colours = 255 * (kinds.colours / 255) ** contrast
    cloth = 255 * (kinds.cloth / 255) ** contrast
    kinds = Palette(colours, kinds.weights, cloth)
    by_cloth = np.median(chips.cloth, axis=0) / np.median(kinds.cloth, axis=0)
    lights = np.vstack([_lights(chips, kinds)[:_MOST_WITNESSES].reshape(-1, 3), by_cloth])
    misfits = _misfits(chips, kinds, lights)
    logs = np.log(lights)
    # The cloth is a guide only if it is the cloth that the kinds were pictured on.
    other_cloth = np.minimum(0.015 * ((logs - np.log(by_cloth)) ** 2).mean(axis=1), _OTHER_CLOTH_COST)
    unlikely = other_cloth + _TINT_COST * logs.var(axis=1) + _CONTRAST_COST * np.log(contrast) ** 2
    return misfits, unlikely + np.minimum(misfits.min(axis=2), _FURTHEST**2).sum(axis=1)


def _stacked(palettes: list[Palette]) -> Palette:
    return Palette(*map(np.array, zip(*palettes, strict=True)))


def identify(
    found: list[Palette], enrolled: list[Palette], contrasts: tuple[float, ...]
) -> list[tuple[int | None, float]]:
    """Gives each chip's kind, or None if that is in doubt, and a confidence."""
    chips = _stacked(found)
    kinds = _stacked(enrolled)
    tried = [_explanations(chips, kinds, contrast) for contrast in contrasts]
    misfits = np.concatenate([misfit for misfit, _ in tried])
    totals = np.concatenate([total for _, total in tried])
    distances = np.sqrt(misfits[totals.argmin()].clip(0))
    # A rival is another kind in this light, or a light that explains the picture nearly as well.
    rivals = np.sqrt((misfits + (totals - totals.min())[:, None, None]).min(axis=0).clip(0))
    named: list[tuple[int | None, float]] = []
    for own_distances, own_rivals in zip(distances, rivals, strict=True):
        kind = int(own_distances.argmin())
        lead = np.delete(own_rivals, kind).min(initial=1) - own_distances[kind]
        margin = min(lead - _DOUBT, _FURTHEST - own_distances[kind])
        named.append((kind if margin > 0 else None, float(1 / (1 + np.exp(-margin / _DOUBT)))))
    return named

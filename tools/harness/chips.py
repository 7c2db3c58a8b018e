"""Rendered chips in made-up designs, and heaps of them with their right names."""

import numpy as np

from hardware.simulators.chips import BODY, HOUSE_COLOURS, INLAY, TRIM, ChipMark, chip_face
from hardware.simulators.overhead import lay


def random_design(rng):
    inlay = rng.uniform(0.35, 0.62)
    return (
        ChipMark(
            TRIM, rng.uniform(0.7, 0.84), rng.choice([0.92, 1]), int(rng.choice([3, 4, 6, 8])), rng.uniform(0.2, 0.5)
        ),
        ChipMark(TRIM, inlay + 0.03, inlay + 0.08, int(rng.choice([1, 8, 12])), rng.choice([0.5, 1])),
        ChipMark(int(rng.choice([BODY, INLAY, INLAY])), 0, inlay),
    )


def faces_of(design, colours=HOUSE_COLOURS):
    """By value."""
    return {value: chip_face(design, each, str(value // 100)) for value, each in colours.items()}


def portrait(face, cloth, radius_px):
    """One chip on a square of cloth, as a supervisor would enrol it."""
    picture = cloth[: round(2.8 * radius_px), : round(2.8 * radius_px)].copy()
    lay(picture, face, (len(picture) / 2, len(picture) / 2), 2 * radius_px, 17)
    return picture


def heap(picture, faces, count, radius_px, rng):
    """Lays chips that touch and overlap, and gives their values and centres."""
    centres = [np.array(picture.shape[1::-1]) / 2]
    while len(centres) < count:
        way = rng.uniform(0, 2 * np.pi)
        step = radius_px * rng.uniform(1.3, 2.6) * np.array([np.cos(way), np.sin(way)])
        at = centres[rng.integers(len(centres))] + step
        inside = (at > radius_px).all() and (at + radius_px < picture.shape[1::-1]).all()
        if inside and min(np.hypot(*(at - other)) for other in centres) > 1.3 * radius_px:
            centres.append(at)
    values = rng.choice(list(faces), count).tolist()
    for value, centre in zip(values, centres, strict=True):
        lay(picture, faces[value], centre, 2 * radius_px, rng.uniform(0, 360))
    return values, centres

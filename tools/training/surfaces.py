"""What cards lie on: felt, and made-up clutter that teaches the reader what an index is not."""

import cv2
import numpy as np
from numpy.random import Generator

from tools.training.faces import Colour, stamp

FELT_GREEN = (60, 105, 25)


def mottle(size: tuple[int, int], cells: tuple[int, int], rng: Generator) -> np.ndarray:
    """Smooth noise of about unit spread, with so many random `cells` across and down."""
    return cv2.resize(rng.standard_normal(cells[::-1], np.float32), size, interpolation=cv2.INTER_CUBIC)


def _shaded(picture: np.ndarray, shade: np.ndarray) -> np.ndarray:
    return cv2.multiply(picture, cv2.merge([1 + shade] * 3), dtype=cv2.CV_8U)


def felt(size: tuple[int, int], rng: Generator, colour: Colour = FELT_GREEN) -> np.ndarray:
    """Plain cloth; `size` is width and height."""
    weave = 0.04 * mottle(size, (size[0] // 2, size[1] // 2), rng) + 0.04 * mottle(size, (5, 4), rng)
    return _shaded(np.full((size[1], size[0], 3), colour, np.uint8), weave)


def random_colour(rng: Generator) -> Colour:
    grey, vivid = rng.uniform(10, 245), rng.random() ** 1.5
    return tuple((1 - vivid) * grey + vivid * rng.uniform(0, 255, 3))


def _draw_shapes(picture: np.ndarray, rng: Generator) -> None:
    colours = [random_colour(rng) for _ in range(3)]
    reach = rng.uniform(8, 90)
    for number in range(rng.integers(3, 120)):
        points = (rng.uniform(0, len(picture), 2) + rng.normal(0, reach, (rng.integers(3, 7), 2))).astype(np.int32)
        colour, thickness = colours[number % 3], int(rng.integers(1, 6))
        if number % 4 == 0:
            cv2.fillPoly(picture, [points], colour, cv2.LINE_AA)
        elif number % 4 == 1:
            cv2.polylines(picture, [points], False, colour, thickness, cv2.LINE_AA)
        else:
            axes = rng.uniform(2, reach, 2).astype(int).tolist()
            fill = thickness if number % 4 == 2 else cv2.FILLED
            cv2.ellipse(picture, points[0].tolist(), axes, rng.uniform(0, 180), 0, 360, colour, fill, cv2.LINE_AA)


def _draw_print(picture: np.ndarray, letters: list[np.ndarray], rng: Generator) -> None:
    """Rows of letters, as on a table layout or a page, or on keys, as on a keyboard."""
    height = rng.uniform(9, 34)
    keyed = rng.random() < 0.4
    step_x, step_y = (2.6 * height, 2.6 * height) if keyed else (0.85 * height, height * rng.uniform(1.2, 4))
    key, ink = (random_colour(rng), (20, 20, 20)) if rng.random() < 0.6 else ((30, 30, 30), (200, 230, 235))
    start = rng.uniform(0, len(picture) / 2)
    for y in np.arange(start, len(picture), step_y)[:8]:
        for x in np.arange(rng.uniform(0, step_x), len(picture), step_x):
            if keyed:
                stamp(picture, np.full((2, 2), 255, np.uint8), (x + 3, y + 3, 2.3 * height, 2.3 * height), key)
            if rng.random() < 0.85:
                stamp(picture, letters[rng.integers(len(letters))], (x, y, 0.7 * height, height), ink)


def clutter(side_px: int, letters: list[np.ndarray], pictures: list[np.ndarray], rng: Generator) -> np.ndarray:
    """A square of some surface: plain, pale, grained, blotched, patterned or printed."""
    size = (side_px, side_px)
    pale = tuple(rng.uniform(170, 245) + rng.uniform(-10, 10, 3))
    picture = felt(size, rng, pale if rng.random() < 0.3 else random_colour(rng))
    if rng.random() < 0.15:
        piece = cv2.resize(pictures[rng.integers(len(pictures))], None, fx=rng.uniform(0.4, 3), fy=rng.uniform(0.4, 2))
        picture = cv2.copyMakeBorder(piece, 0, side_px, 0, side_px, cv2.BORDER_WRAP)[:side_px, :side_px].copy()
    if rng.random() < 0.25:
        blots = mottle(size, tuple(rng.integers(6, 70, 2)), rng) + 0.3 * mottle(size, (90, 90), rng)
        picture[blots > rng.uniform(0, 1.3)] = random_colour(rng)
    if rng.random() < 0.35:
        _draw_shapes(picture, rng)
    if rng.random() < 0.35:
        _draw_print(picture, letters, rng)
    for _ in range(rng.integers(3)):
        picture = _shaded(picture, rng.uniform(0, 0.25) * mottle(size, tuple(rng.integers(4, side_px // 2, 2)), rng))
    return picture

"""Draws a table as an overhead camera sees it. Each function paints on the picture that it is given."""

from collections.abc import Sequence

import cv2
import numpy as np

from hardware.simulators.chips import Colour
from hardware.vision.indices import Array

Point = Sequence[float]

SKIN = (130, 160, 215)
_PALE_PRINT = (150, 205, 215)
_DARK_PRINT = (50, 50, 110)


def lay(picture: Array, face: Array, centre: Point, height_px: float, turn_degrees: float = 0) -> None:
    """Lays a BGRA face, with the thin shadow that lifts it off what is below."""
    scale = height_px / len(face)
    small = cv2.resize(face, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    reach = np.hypot(*small.shape[:2]) / 2 + 3
    left, top, right, bottom = (max(round(at + way * reach), 0) for way in (-1, 1) for at in centre)
    area = picture[top:bottom, left:right]
    if not area.size:
        return
    middle = (np.array(small.shape[1::-1]) - 1) / 2
    matrix = cv2.getRotationMatrix2D(middle.tolist(), turn_degrees, 1)
    matrix[:, 2] += np.subtract(centre, (left, top)) - middle
    laid = cv2.warpAffine(small, matrix, area.shape[1::-1])
    cover = laid[..., 3].astype(np.float32) / 255
    shade(area, np.roll(cv2.blur(cover, (3, 3)), 1, axis=0), 0.4)
    area[:] = cv2.blendLinear(np.ascontiguousarray(laid[..., :3]), area, cover, 1 - cover)


def shade(picture: Array, shadow: Array, depth: float) -> None:
    """Darkens a picture by `shadow`, which is from 0 to 1 at each pixel."""
    picture[:] = cv2.multiply(picture, cv2.merge([1 - depth * shadow] * 3), dtype=cv2.CV_8U)


def print_spot(picture: Array, centre: Point, radius_px: float, label: str) -> None:
    x, y = map(round, centre)
    ink = _DARK_PRINT if picture[y, x].mean() > 128 else _PALE_PRINT
    cv2.circle(picture, (x, y), round(radius_px), ink, max(round(radius_px / 20), 1), cv2.LINE_AA)
    font = cv2.FONT_HERSHEY_SIMPLEX
    scale = radius_px / 11 / max(len(label), 6)
    (width, height), _ = cv2.getTextSize(label, font, scale, 1)
    cv2.putText(picture, label, (x - width // 2, y + height // 2), font, scale, ink, 1, cv2.LINE_AA)


def lay_hand(
    picture: Array, palm: Point, length_px: float, turn_degrees: float, skin: Colour = SKIN, edge: int = cv2.LINE_AA
) -> None:
    """Lays a hand and forearm. Unturned, the fingers point up."""
    matrix = cv2.getRotationMatrix2D((0, 0), turn_degrees, length_px)
    fingers = [((x, -0.1), (1.6 * x, -0.68 + abs(x)), 0.11) for x in (-0.16, -0.055, 0.055, 0.16)]
    limbs = [((0, 0.2), (0, 1.2), 0.32), ((-0.15, 0.15), (-0.42, -0.12), 0.13), *fingers, ((0, -0.02), (0, 0.1), 0.46)]
    for *ends, width in limbs:
        start, end = (np.array(ends) @ matrix[:, :2].T + palm).round().astype(int).tolist()
        for share, light in ((1, 0.75), (0.85, 0.9), (0.55, 1)):
            thickness = max(round(share * width * length_px), 1)
            cv2.line(picture, start, end, [light * part for part in skin], thickness, edge)

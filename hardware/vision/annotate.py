"""Draws readings onto a copy of a picture, so that a person can check them against the cards."""

from collections.abc import Iterable

import cv2

from hardware.vision.indices import Array
from hardware.vision.reader import Sighting

_MARK = (0, 215, 255)
_INK = (0, 0, 0)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def annotate(image: Array, sightings: Iterable[Sighting]) -> Array:
    """Boxes each index and names its card just outside the box, where the label hides nothing of that index."""
    marked = image.copy()
    for sighting in sightings:
        left, top, right, bottom = sighting.box
        scale = max(right - left, bottom - top, 36) / 80
        line = max(round(2 * scale), 1)
        (width, height), descent = cv2.getTextSize(sighting.card, _FONT, scale, line)
        width = width + 2 * line
        height = height + descent + 2 * line
        x = min(left, image.shape[1] - width)
        y = top - height if top >= height else bottom
        cv2.rectangle(marked, (left, top), (right, bottom), _MARK, line)
        cv2.rectangle(marked, (x, y), (x + width, y + height), _MARK, cv2.FILLED)
        cv2.putText(
            marked, sighting.card, (x + line, y + height - descent - line), _FONT, scale, _INK, line, cv2.LINE_AA
        )
    return marked

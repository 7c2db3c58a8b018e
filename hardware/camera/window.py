"""Reads cards from a camera under a dealing window, which then does the work of a shoe.

Counting cards and reading them are kept apart. Every frame is checked, cheaply, for something over the window, so a
card that is too quick or too blurred to read still keeps its place, as `??`.
"""

import cv2
import numpy as np

from hardware.camera.agreement import FRAMES_TO_AGREE, MOST_FRAMES
from hardware.camera.feed import Frame
from hardware.camera.overhead import ReadCards
from hardware.vision.indices import Array

UNREAD = "??"

_CHANGED_BY = 40  # of 255
_COVERED_SHARE = 0.15
_CLEAR_SHARE = 0.05
_MOST_KEPT = 16
_NEW_BACKGROUND_AFTER_S = 20


class PassingCards:
    """Tells one card's passage from the next, by the empty window between them."""

    def __init__(self) -> None:
        self._empty: Array | None = None
        self._passing: list[tuple[float, Array]] = []  # how much each picture was covered
        self._since_s = 0.0

    def see(self, frame: Frame) -> list[Array] | None:
        """Gives the pictures that show most of a card once it has just left the window, and otherwise None."""
        thumbnail = frame.thumbnail.astype(np.float32)
        if self._empty is None or self._empty.shape != thumbnail.shape:
            self._empty = thumbnail
        covered = float(np.mean(np.abs(thumbnail - self._empty) > _CHANGED_BY))
        if self._passing and frame.taken_s - self._since_s > _NEW_BACKGROUND_AFTER_S:
            # The light has changed, or the camera started with a card on the window.
            self._empty = thumbnail
            covered = 0
        if covered > (_CLEAR_SHARE if self._passing else _COVERED_SHARE):
            if not self._passing:
                self._since_s = frame.taken_s
            kept = [*self._passing, (covered, frame.picture)]
            self._passing = sorted(kept, key=lambda each: -each[0])[:_MOST_KEPT]
            return None
        if covered <= _CLEAR_SHARE:
            cv2.accumulateWeighted(thumbnail, self._empty, 0.05)
        passed = self._passing
        self._passing = []
        return [picture for _, picture in passed[:MOST_FRAMES]] or None


def card_in(pictures: list[Array], read: ReadCards) -> str:
    """Gives the card that enough of one passage's pictures name, if none names another."""
    named: list[str] = []
    for picture in pictures:
        named += {sighting.card for sighting in read(picture)}
        if len(set(named)) > 1:
            break
        if len(named) == FRAMES_TO_AGREE:
            return named[0]
    return UNREAD

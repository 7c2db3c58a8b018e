"""Lays cards, chips and hands on a surface, and keeps track of how much of each index still shows."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from hardware.simulators.overhead import SKIN, lay_hand
from tools.training.faces import HEIGHT_PX, WIDTH_PX, Colour, Face

_BORDER_PX = 16  # Room round a face for its shadow.
_CORNERS = np.array([(0, 0), (WIDTH_PX, 0), (WIDTH_PX, HEIGHT_PX), (0, HEIGHT_PX)])


@dataclass(frozen=True)
class Index:
    """An index in a scene: its pose, and the shares of its rank and suit that nothing covers."""

    card: str
    pose: np.ndarray
    rank_shown: float
    suit_shown: float


def placement(centre: tuple[float, float], height_px: float, turn_degrees: float = 0) -> np.ndarray:
    """The 2 by 3 matrix that puts a face's middle at `centre`, turned anticlockwise."""
    middle = (WIDTH_PX / 2, HEIGHT_PX / 2)
    matrix = cv2.getRotationMatrix2D(middle, turn_degrees, height_px / HEIGHT_PX)
    matrix[:, 2] += np.subtract(centre, middle)
    return matrix


def moved(points: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    return points @ matrix[:, :2].T + matrix[:, 2]


@cache
def _outline(shrink: int) -> tuple[np.ndarray, np.ndarray]:
    """A card's rounded shape and its soft shadow, from 0 to 1."""
    shape = np.zeros((HEIGHT_PX + 2 * _BORDER_PX, WIDTH_PX + 2 * _BORDER_PX), np.uint8)
    inset = _BORDER_PX + 12
    shape[inset:-inset, inset:-inset] = 255
    shape = cv2.dilate(shape, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (25, 25))).astype(np.float32) / 255
    shadow = cv2.GaussianBlur(shape, (0, 0), 3)
    return _shrunk(shape, shrink), _shrunk(shadow, shrink)


def _shrunk(picture: np.ndarray, shrink: int) -> np.ndarray:
    return cv2.resize(picture, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)


class Scene:
    """A picture built from the bottom up, on a copy of `surface`."""

    def __init__(self, surface: np.ndarray) -> None:
        self.picture = surface.copy()
        self._on_top = np.zeros(surface.shape[:2], np.uint8)  # The number of the card that shows, or 0.
        self._laid: list[tuple[str, np.ndarray]] = []

    def lay_card(self, face: Face, matrix: np.ndarray, shadow: float = 0.5, brightness: float = 1.0) -> None:
        """Lay a card where `matrix` (see `placement`) puts it. A scene holds at most 255."""
        self._laid.append((face.card, moved(face.indices, matrix)))
        corners = moved(_CORNERS, matrix).round().astype(np.int32)
        cv2.fillConvexPoly(self._on_top, corners, len(self._laid))
        left, top = np.maximum(corners.min(axis=0) - 8, 0)
        right, bottom = np.maximum(corners.max(axis=0) + 8, 0)
        area = self.picture[top:bottom, left:right]
        if not area.size:
            return
        scale = np.linalg.norm(matrix[:, :2]) / np.sqrt(2)
        shrink = 1 if scale > 0.7 else 2 if scale > 0.3 else 4
        small = _shrunk(face.picture, shrink) if shrink > 1 else face.picture
        small = cv2.convertScaleAbs(small, alpha=brightness)

        def warp(source: np.ndarray, origin: float, border: int) -> np.ndarray:
            start = moved(np.full(2, origin + (shrink - 1) / 2), matrix) - (left, top)
            to_area = np.column_stack([matrix[:, :2] * shrink, start])
            return cv2.warpAffine(source, to_area, area.shape[1::-1], borderMode=border)

        shape, blur = _outline(shrink)
        cover = warp(shape, -_BORDER_PX, cv2.BORDER_CONSTANT)
        dark = warp(blur, 1 - _BORDER_PX, cv2.BORDER_CONSTANT)
        under = cv2.multiply(area, cv2.merge([1 - shadow * dark] * 3), dtype=cv2.CV_8U)
        area[:] = cv2.blendLinear(warp(small, 0, cv2.BORDER_REPLICATE), under, cover, 1 - cover)

    def lay_chip(self, centre: tuple[float, float], radius_px: float, colour: Colour, text: str = "25") -> None:
        x, y, radius = round(centre[0]), round(centre[1]), round(radius_px)
        white = (235, 238, 238)
        cv2.circle(self._on_top, (x, y), radius, 0, cv2.FILLED)
        cv2.circle(self.picture, (x, y), radius, colour, cv2.FILLED, cv2.LINE_AA)
        for start in range(x % 60, 360, 60):
            cv2.ellipse(self.picture, (x, y), (radius, radius), 0, start, start + 22, white, cv2.FILLED, cv2.LINE_AA)
        cv2.circle(self.picture, (x, y), round(0.76 * radius), colour, cv2.FILLED, cv2.LINE_AA)
        cv2.circle(self.picture, (x, y), round(0.6 * radius), white, cv2.FILLED, cv2.LINE_AA)
        font, scale = cv2.FONT_HERSHEY_SIMPLEX, radius / 48
        (width, height), _ = cv2.getTextSize(text, font, scale, 2)
        cv2.putText(self.picture, text, (x - width // 2, y + height // 2), font, scale, (30, 30, 30), 2, cv2.LINE_AA)

    def lay_hand(self, palm: tuple[float, float], length_px: float, turn_degrees: float, skin: Colour = SKIN) -> None:
        lay_hand(self.picture, palm, length_px, turn_degrees, skin)
        lay_hand(self._on_top, palm, length_px, turn_degrees, (0, 0, 0), cv2.LINE_8)

    def indices(self) -> list[Index]:
        """Every index of which something shows."""
        on_top = np.pad(self._on_top, 1)
        found = []
        for number, (card, indices) in enumerate(self._laid, 1):
            at = np.clip(indices[:, 2:].round().astype(int) + 1, 0, np.array(on_top.shape[::-1]) - 1)
            shares = (on_top[at[..., 1], at[..., 0]] == number).reshape(-1, 2, 25).mean(axis=2)
            for (top, foot), shown in zip(indices[:, :2], shares, strict=True):
                if shown.any():
                    found.append(Index(card, np.concatenate([(top + foot) / 2, foot - top]), *shown))
        return found

"""Shapes of ranks and suits, as tightly cropped masks in which 255 is ink.

The reader must cope with decks that it has never seen, so shapes come from fonts, from random curves in the
style of card makers' lettering, and from random distortions of both.
"""

from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from hardware.vision.indices import RANKS, SUITS

Glyphs = dict[str, np.ndarray]
Stroke = list[tuple[float, float]]

HEIGHT_PX = 64
SUIT_SIGNS = dict(zip(SUITS, "♣♦♥♠", strict=True))

# Pen strokes in a unit box. Inner points are rounded off, so a sharp corner is the meeting of two strokes.
_RING = [(0, 0.5), (0, 0), (1, 0), (1, 1), (0, 1), (0, 0.5)]
_SIX = [[(0.9, 0.1), (0.8, 0), (0, 0), (0, 1), (1, 1), (1, 0.4), (0, 0.4), (0, 0.7)]]
_OPEN_SIX = [[(0.75, 0), (0, 0.15), (0, 1), (1, 1), (1, 0.38), (0, 0.38), (0, 0.7)]]
_BELLY = [(0.4, 0.42), (1, 0.42), (1, 1), (0, 1), (0, 0.78)]
_STROKES: dict[str, list[list[Stroke]]] = {
    "2": [[[(0, 0.27), (0, 0), (1, 0), (1, 0.42), (0, 0.72), (0, 1)], [(0, 1), (1, 1)]]],
    "3": [
        [[(0, 0), (0.95, 0)], [(0.95, 0), (0.4, 0.42)], _BELLY],
        [[(0.05, 0.2), (0.05, 0), (0.95, 0), (0.95, 0.42), (0.4, 0.42)], _BELLY],
    ],
    "4": [[[(0.75, 0), (0.75, 1)], [(0.75, 0), (0, 0.7)], [(0, 0.7), (1, 0.7)]]],
    "5": [[[(0.9, 0), (0.1, 0)], [(0.1, 0), (0.05, 0.46)], [(0.05, 0.46), (0.3, 0.35), (1, 0.35), *_BELLY[2:]]]],
    "6": [_SIX, _OPEN_SIX],
    "7": [[[(0, 0), (1, 0)], [(1, 0), (0.45, 0.55), (0.35, 1)]]],
    "8": [[[(0.06 + 0.88 * x, 0.44 * y) for x, y in _RING], [(x, 0.44 + 0.56 * y) for x, y in _RING]]],
    "9": [[[(1 - x, 1 - y) for x, y in six[0]]] for six in (_SIX, _OPEN_SIX)],
    "T": [[[(0, 0), (0, 1)], [(0.52 + 0.68 * x, y) for x, y in _RING]]],
    "J": [[[(0.8, 0), (0.8, 1), (0, 1), (0, 0.68)]]],
    "Q": [
        [[(0.9 * x, 0.95 * y) for x, y in _RING], [(0.45, 0.68), (1.05, 1.02)]],
        [[(0.9 * x, 0.95 * y) for x, y in _RING], [(-0.1, 0.7), (0.55, 0.6), (0.7, 1.02), (1.1, 1)]],
        [[(0.9 * x, 0.88 * y) for x, y in _RING], [(0.45, 0.75), (0.5, 1.05), (1, 1.05)]],
    ],
    "K": [[[(0.1, 0), (0.1, 1)], [(0.9, 0), (0.1, 0.6)], [(0.38, 0.4), (0.95, 1)]]],
    "A": [[[(0.5, 0), (0, 1)], [(0.5, 0), (1, 1)], [(0.17, 0.7), (0.83, 0.7)]]],
}
_SERIFS: dict[str, list[Stroke]] = {
    "2": [[(1, 1), (1, 0.84)]],
    "4": [[(0.52, 1), (0.98, 1)]],
    "7": [[(0, 0), (0, 0.17)]],
    "J": [[(0.5, 0), (1.1, 0)]],
    "K": [[(x - 0.2, y), (x + 0.2, y)] for x in (0.1, 0.9) for y in (0, 1)],
    "A": [[(x - 0.17, 1), (x + 0.17, 1)] for x in (0, 1)],
}


def tight(mask: np.ndarray) -> np.ndarray:
    """Crop a mask to its ink and bring it to the common height."""
    left, top, width, height = cv2.boundingRect((mask > 100).astype(np.uint8))
    size = (max(round(width * HEIGHT_PX / height), 4), HEIGHT_PX)
    return cv2.resize(mask[top : top + height, left : left + width], size, interpolation=cv2.INTER_AREA)


def lettering(font_path: Path, text: str) -> np.ndarray:
    page = Image.new("L", (160 * len(text) + 60, 260))
    ImageDraw.Draw(page).text((30, 180), text, 255, ImageFont.truetype(font_path, 128), anchor="ls")
    return tight(np.asarray(page))


def font_ranks(font_path: Path) -> Glyphs:
    return {rank: lettering(font_path, rank.replace("T", "10")) for rank in RANKS}


def font_suits(font_path: Path) -> Glyphs:
    return {suit: lettering(font_path, sign) for suit, sign in SUIT_SIGNS.items()}


def _curve(*points: tuple[float, float] | np.ndarray) -> np.ndarray:
    """Points along the Bézier curve with these control points."""
    along = np.linspace(0, 1, 10)[None, :, None]
    controls = np.array(points, float)[:, None]
    while len(controls) > 1:
        controls = controls[:-1] * (1 - along) + controls[1:] * along
    return controls[0]


def _rounded(points: np.ndarray, radius: float) -> np.ndarray:
    parts = [points[:1]]
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        start, end = (corner + (to - corner) * min(0.5, radius / np.hypot(*(to - corner))) for to in (before, after))
        parts.append(_curve(start, corner, end))
    return np.vstack([*parts, points[-1:]])


def penned_rank(rank: str, rng: Generator) -> np.ndarray:
    """A rank in the narrow, even-stroked lettering that card makers use and few fonts have."""
    strokes = _STROKES[rank][rng.integers(len(_STROKES[rank]))]
    if rng.random() < 0.7:
        strokes = strokes + _SERIFS.get(rank, [])
    box = np.array([rng.uniform(48, 70), 100])
    radius, thickness = rng.uniform(14, 50), int(rng.integers(8, 20))
    paths = [_rounded(np.array(stroke) * box + rng.normal(0, 1.1, (len(stroke), 2)), radius) for stroke in strokes]
    page = np.zeros((160, 140), np.uint8)
    cv2.polylines(page, [(path + 25).astype(np.int32) for path in paths], False, 255, thickness, cv2.LINE_AA)
    return tight(page)


def _half_heart(rng: Generator) -> np.ndarray:
    cleft, shoulder = rng.uniform(0.14, 0.34), rng.uniform(0.22, 0.34)
    lobe = _curve((0, cleft), (rng.uniform(0.02, 0.12), -0.08), (0.5, -0.08), (0.5, shoulder))
    return np.vstack(
        [lobe, _curve((0.5, shoulder), (0.5, 0.52), (rng.uniform(0.08, 0.3), rng.uniform(0.66, 0.8)), (0, 1))]
    )


def _half_stem(rng: Generator) -> np.ndarray:
    neck, foot = rng.uniform(0.012, 0.05), rng.uniform(0.06, 0.23)
    return np.vstack([[(0, 0.4)], _curve((neck, 0.4), (neck, rng.uniform(0.75, 1)), (foot, 1)), [(0, 1)]])


def _half_club(rng: Generator) -> list[np.ndarray]:
    radius, low = rng.uniform(0.21, 0.29), rng.uniform(0.54, 0.66)
    turn = np.linspace(0, 2 * np.pi, 24)
    leaf = radius * np.stack([np.cos(turn), np.sin(turn)], 1)
    waist = rng.uniform(0.04, 0.22)
    join = np.array([(0, 0.25), (waist, 0.3), (waist, low - waist), (0.3, low), (0, low + 0.7 * waist)])
    return [leaf + np.array([0, radius]), leaf + np.array([0.5 - radius, low]), join, _half_stem(rng)]


def curved_suit(suit: str, rng: Generator) -> np.ndarray:
    """A suit sign with random proportions, drawn as its right half and mirrored."""
    if suit == "d":
        hollow = rng.uniform(-0.01, 0.08)
        edge = _curve((0, 0), (0.25 - hollow, 0.25 + hollow), (0.5, 0.5))
        halves = [np.vstack([edge, edge[::-1] * (1, -1) + (0, 1)])]
    elif suit == "h":
        halves = [_half_heart(rng)]
    elif suit == "s":
        depth = rng.uniform(0.72, 0.9)
        halves = [_half_heart(rng) * (1, -depth) + (0, depth), _half_stem(rng)]
    else:
        halves = _half_club(rng)
    page = np.zeros((140, 141), np.uint8)
    for half in halves:
        cv2.fillPoly(page, [(half * (100, 116) + (70, 12)).astype(np.int32)], 255, cv2.LINE_AA)
    return tight(np.maximum(page, page[:, ::-1]))


def bled(mask: np.ndarray, reach_px: int) -> np.ndarray:
    """Fill a shape's narrow gaps, as ink does in small print. It leaves a club looking much like a spade."""
    brush = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach_px + 1,) * 2)
    return tight(cv2.morphologyEx(np.pad(mask, 2 * reach_px), cv2.MORPH_CLOSE, brush))


def distorted(mask: np.ndarray, rng: Generator, bend_px: float) -> np.ndarray:
    """Bend a shape a little, and make it bolder or lighter."""
    page = np.pad(mask, 10)
    height, width = page.shape
    shift = cv2.resize(rng.normal(0, bend_px, (3, 3, 2)).astype(np.float32), (width, height))
    shift[..., 0] += np.arange(width)
    shift[..., 1] += np.arange(height)[:, None]
    page = cv2.GaussianBlur(cv2.remap(page, shift, None, cv2.INTER_LINEAR), (0, 0), rng.uniform(0.6, 1.8))
    level = rng.uniform(0.15, 0.58) * page.max()
    return tight(np.clip((page - level) * 4 + 128, 0, 255).astype(np.uint8))

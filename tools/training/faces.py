"""Draws the face of a card in a given design, and says where its indices are.

`held_out_design` needs no download, and nothing of it is used in training, so it can measure the reader fairly.
"""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import cv2
import matplotlib
import numpy as np

from tools.training.glyphs import Glyphs, font_ranks, font_suits

Colour = tuple[float, float, float]  # Blue, green, red.
Box = tuple[float, float, float, float]  # Centre x, centre y, width, height.

WIDTH_PX, HEIGHT_PX = 240, 336
_GRID = np.array([(x, y) for x in np.linspace(-0.42, 0.42, 5) for y in np.linspace(-0.42, 0.42, 5)])


def _sides(*rows: float) -> list[tuple[float, float]]:
    return [(side, row) for side in (-1, 1) for row in rows]


_PIPS = {
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": _sides(-1, 1),
    "5": [*_sides(-1, 1), (0, 0)],
    "6": _sides(-1, 0, 1),
    "7": [*_sides(-1, 0, 1), (0, -0.5)],
    "8": [*_sides(-1, 0, 1), (0, -0.5), (0, 0.5)],
    "9": [*_sides(-1, -0.33, 0.33, 1), (0, 0)],
    "T": [*_sides(-1, -0.33, 0.33, 1), (0, -0.66), (0, 0.66)],
}


@dataclass(frozen=True)
class Design:
    """A deck's look. Lengths are pixels of a face, which is `WIDTH_PX` by `HEIGHT_PX`."""

    ranks: Glyphs
    suits: Glyphs
    pictures: dict[str, np.ndarray] = field(default_factory=dict)  # Art for the middle, by card.
    rank_size: tuple[float, float] = (25, 38)
    suit_size: tuple[float, float] = (24, 27)
    ten_stretch: float = 1.3
    margin: tuple[float, float] = (9, 14)
    gap: float = 5
    pip_size: tuple[float, float] = (44, 50)
    pip_gap: float = 10  # Between the index's column and the pips or the picture.
    pip_top: float = 40
    four_corners: bool = False
    framed: bool = False
    paper: Colour = (248, 250, 250)
    panel: Colour | None = None
    black: Colour = (28, 24, 24)
    red: Colour = (40, 30, 200)


@dataclass(frozen=True)
class Face:
    """`indices` has a row of points for each index: its top, its foot, 25 over its rank and 25 over its suit."""

    card: str
    picture: np.ndarray
    indices: np.ndarray


def builtin_font(name: str) -> Path:
    return Path(matplotlib.get_data_path()) / "fonts" / "ttf" / f"{name}.ttf"


@cache
def held_out_design(jumbo: bool = False) -> Design:
    """The deck kept out of training: DejaVu Serif Bold ranks over DejaVu Sans suit signs."""
    ranks, suits = font_ranks(builtin_font("DejaVuSerif-Bold")), font_suits(builtin_font("DejaVuSans"))
    if jumbo:
        return Design(ranks, suits, rank_size=(40, 62), suit_size=(39, 44), pip_size=(30, 34), pip_top=78, framed=True)
    return Design(ranks, suits)


def stamp(picture: np.ndarray, mask: np.ndarray, box: Box, colour: Colour) -> None:
    """Print a mask, stretched to fill a box. Whatever falls off the picture is dropped."""
    width, height = max(round(box[2]), 1), max(round(box[3]), 1)
    left, top = round(box[0] - width / 2), round(box[1] - height / 2)
    area = picture[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    ink = cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA)[max(-top, 0) :, max(-left, 0) :]
    cover = ink[: area.shape[0], : area.shape[1], None] * np.float32(1 / 255)
    area[:] = area + cover * (np.array(colour, np.float32) - area)


def _stamp_both_ways(picture: np.ndarray, mask: np.ndarray, box: Box, colour: Colour) -> None:
    stamp(picture, mask, box, colour)
    stamp(picture, mask[::-1, ::-1], (WIDTH_PX - box[0], HEIGHT_PX - box[1], box[2], box[3]), colour)


def _draw_middle(picture: np.ndarray, card: str, design: Design, ink: Colour) -> None:
    rank, sign = card[0], design.suits[card[1]]
    left = round(design.margin[0] + design.rank_size[0] + design.pip_gap)
    top = round(design.pip_top)
    far = (WIDTH_PX - left, HEIGHT_PX - top)
    width, height = design.pip_size
    if design.panel:
        cv2.rectangle(picture, (left, top), far, design.panel, cv2.FILLED)
    if card in design.pictures:
        art = cv2.resize(design.pictures[card], (far[0] - left, far[1] - top))
        picture[top : far[1], left : far[0]] = cv2.multiply(art, (*design.paper, 0), scale=1 / 255)
    elif rank in _PIPS:
        for column, row in _PIPS[rank]:
            x = WIDTH_PX / 2 + column * (WIDTH_PX / 2 - left - width / 2 - 2)
            y = HEIGHT_PX / 2 + row * (HEIGHT_PX / 2 - top - height / 2 - 2)
            stamp(picture, sign[::-1] if row > 0 else sign, (x, y, width, height), ink)
    else:
        stamp(picture, sign, (WIDTH_PX / 2, HEIGHT_PX / 2, 1.7 * width, 1.7 * height), ink)
        if rank != "A":
            _stamp_both_ways(picture, sign, (left + width / 2 + 4, top + height / 2 + 4, width, height), ink)
    if design.framed or (rank in "JQK" and design.pip_gap < 9):
        cv2.rectangle(picture, (left, top), far, (130, 70, 50), 1)


def draw_face(card: str, design: Design) -> Face:
    picture = np.empty((HEIGHT_PX, WIDTH_PX, 3), np.uint8)
    cv2.rectangle(picture, (0, 0), (WIDTH_PX, HEIGHT_PX), design.paper, cv2.FILLED)
    ink = design.red if card[1] in "dh" else design.black
    _draw_middle(picture, card, design, ink)
    (rank_width, rank_height), top = design.rank_size, design.margin[1]
    column = design.margin[0] + rank_width / 2
    rank_width *= design.ten_stretch if card[0] == "T" else 1
    column = max(column, rank_width / 2 + 2)
    foot = top + rank_height + design.gap + design.suit_size[1]
    indices = []
    for x in (column, WIDTH_PX - column)[: 1 + design.four_corners]:
        rank_box = (x, top + rank_height / 2, rank_width, rank_height)
        suit_box = (x, foot - design.suit_size[1] / 2, *design.suit_size)
        _stamp_both_ways(picture, design.ranks[card[0]], rank_box, ink)
        _stamp_both_ways(picture, design.suits[card[1]], suit_box, ink)
        points = np.vstack([[(x, top), (x, foot)], *(_GRID * box[2:] + box[:2] for box in (rank_box, suit_box))])
        indices += [points, (WIDTH_PX, HEIGHT_PX) - points]
    return Face(card, picture, np.array(indices) - 0.5)


def draw_back(colour: Colour = (50, 40, 160), mesh_px: int = 12) -> Face:
    picture = np.full((HEIGHT_PX, WIDTH_PX, 3), 245, np.uint8)
    middle = picture[14:-14, 14:-14]
    rows, columns = np.indices(middle.shape[:2])
    middle[((rows + columns) % mesh_px > 2) & ((rows - columns) % mesh_px > 2)] = colour
    return Face("", picture, np.empty((0, 2 + 2 * len(_GRID), 2)))

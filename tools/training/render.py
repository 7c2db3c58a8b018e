"""Renders training scenes into shards. A shard depends only on its number, which is its seed.

A shard is a pickled list of (JPEG, labels). Labels have a row for each index: its pose (four numbers), its rank's
and suit's numbers, and the shares of its rank and suit that show.
"""

import argparse
import pickle
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from hardware.vision.indices import RANKS, SUITS
from tools.training.art import Art, load_art, pick, random_design
from tools.training.faces import Face, draw_back, draw_face
from tools.training.optics import photograph
from tools.training.scenes import Index, Scene, moved
from tools.training.surfaces import clutter, random_colour

SIDE_PX = 256
SCENES_IN_SHARD = 2000
INDEX_HEIGHTS_PX = (14, 62)
_SUIT_SHARES = (0.33, 0.17, 0.17, 0.33)  # Clubs and spades are the hardest to tell apart.
_NO_INDEX = (0, 0, 0, 0)  # The label of a decoy: nothing of a rank or suit shows.


def _turn(angle: float) -> np.ndarray:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def _label(index: Index) -> tuple[float, ...]:
    if not index.card:
        return (*index.pose, *_NO_INDEX)
    return (*index.pose, RANKS.index(index.card[0]), SUITS.index(index.card[1]), index.rank_shown, index.suit_shown)


class Studio:
    """Makes scenes from stocks of faces and surfaces that it renews bit by bit, since drawing them is the slow part."""

    def __init__(self, art: Art, rng: Generator) -> None:
        self._art, self._rng = art, rng
        self._letters = [shape for font in art.font_ranks for shape in font.values()]
        self._pictures = [picture for deck in art.courts for picture in deck.values()]
        self._faces = [self._new_face() for _ in range(80)]
        self._surfaces = [self._new_surface() for _ in range(8)]

    def _new_face(self) -> Face:
        """A card, or now and then a decoy whose corner has a pip over a pip, or a letter over a letter."""
        rng = self._rng
        rank, suit = pick(list(RANKS), rng), str(rng.choice(list(SUITS), p=_SUIT_SHARES))
        design = random_design(rank + suit, self._art, rng)
        if rng.random() > 0.08:
            return draw_face(rank + suit, design)
        if rng.random() < 0.7:
            sign = design.suits[suit][:: pick([1, 1, -1], rng)]
            design = replace(design, ranks={rank: sign}, rank_size=design.suit_size, ten_stretch=1)
        else:
            design = replace(design, suits={suit: pick(self._letters, rng)})
        return replace(draw_face(rank + suit, design), card="")

    def _new_surface(self) -> np.ndarray:
        return clutter(384, self._letters, self._pictures, self._rng)

    def _surface(self) -> np.ndarray:
        rng = self._rng
        if rng.random() < 0.12:
            self._surfaces = [*self._surfaces[1:], self._new_surface()]
        matrix = cv2.getRotationMatrix2D(rng.uniform(100, 200, 2).tolist(), rng.uniform(0, 360), rng.uniform(0.8, 1.5))
        return cv2.warpAffine(pick(self._surfaces, rng), matrix, (SIDE_PX, SIDE_PX), borderMode=cv2.BORDER_REFLECT)

    def _lay_group(self, scene: Scene, height_px: float) -> None:
        """Lay one card, or a fan or spread of them, with an index in view and seen at a slant."""
        rng = self._rng
        squeeze = np.exp(np.clip(rng.normal(0, 0.35 if rng.random() < 0.35 else 0.07), -0.8, 0.8) / 2)
        slant = _turn(rng.uniform(0, 7)) @ np.diag([squeeze, 1 / squeeze])
        at, angle = rng.uniform(0.08, 0.92, 2) * SIDE_PX, rng.uniform(0, 7)
        fanning, shadow = rng.uniform(-0.03, 0.25), rng.uniform(0.1, 0.9)
        step = height_px * np.array([rng.uniform(0.45, 1.1), rng.normal(0.05, 0.2)])
        for _ in range(rng.integers(2, 7) if rng.random() < 0.4 else 1):
            face = pick(self._faces, rng)
            top, foot = face.indices[0, :2]
            frame = slant @ _turn(angle)
            matrix = np.column_stack([frame * height_px * rng.uniform(0.93, 1.07) / (foot - top)[1], np.zeros(2)])
            matrix[:, 2] = at - moved((top + foot) / 2, matrix)
            if rng.random() < 0.03:
                face = draw_back(random_colour(rng), int(rng.integers(6, 24)))
            scene.lay_card(face, matrix, shadow, rng.uniform(0.9, 1.02))
            at, angle = at + frame @ (step + rng.normal(0, 0.07 * height_px, 2)), angle + fanning + rng.normal(0, 0.04)

    def scene(self) -> tuple[bytes, np.ndarray]:
        rng = self._rng
        self._faces = [*self._faces[2:], self._new_face(), self._new_face()]
        scene = Scene(self._surface())
        height_px = np.exp(rng.uniform(*np.log(INDEX_HEIGHTS_PX)))
        for _ in range(rng.integers(2, 3 + round(90 / height_px))):
            self._lay_group(scene, height_px)
        for _ in range(rng.integers(1, 4) if rng.random() < 0.15 else 0):
            text = pick(["1", "5", "10", "25", "100", "500"], rng)
            scene.lay_chip(rng.uniform(0, SIDE_PX, 2), height_px * rng.uniform(0.7, 1.2), random_colour(rng), text)
        if rng.random() < 0.06:
            skin = tuple(rng.uniform(0.35, 1.1) * np.array([135, 165, 220]))
            scene.lay_hand(rng.uniform(0, SIDE_PX, 2), height_px * rng.uniform(5, 8), rng.uniform(0, 360), skin)
        labels = [_label(index) for index in scene.indices()]
        return photograph(scene.picture, height_px, rng), np.array(labels, np.float32).reshape(-1, 8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("art", type=Path, help="the folder that fetch_art.sh filled")
    parser.add_argument("shards", type=Path, help="the folder to write to")
    parser.add_argument("first", type=int, help="the first shard's number")
    parser.add_argument("last", type=int, help="the last shard's number")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    art = load_art(arguments.art)
    arguments.shards.mkdir(parents=True, exist_ok=True)
    for number in range(arguments.first, arguments.last + 1):
        studio = Studio(art, np.random.default_rng(number))
        scenes = [studio.scene() for _ in range(SCENES_IN_SHARD)]
        (arguments.shards / f"{number:03}.pickle").write_bytes(pickle.dumps(scenes))
        print(f"shard {number} written", file=sys.stderr)


if __name__ == "__main__":
    main()

"""Rendered tables and dealing windows, in the deck design that is kept out of the reader's training."""

import cv2
import numpy as np

from tools.training.faces import draw_back, draw_face, held_out_design
from tools.training.scenes import Scene, moved, placement
from tools.training.surfaces import FELT_GREEN, felt

_CHIPS = ((40, 40, 190), (150, 70, 30), (40, 120, 40), (30, 30, 30))


class Felt:
    """Seats along an arc, with the dealer's cards above them. `zones` is what a supervisor would mark."""

    def __init__(self, seats, size, card_px, rng, *, colour=FELT_GREEN, jumbo=False):
        self.size, self.card_px, self.rng = size, card_px, rng
        self.cloth, self.design = felt(size, rng, colour), held_out_design(jumbo)
        width, height = size
        self.spots = {"dealer": (width / 2, 0.17 * height, 0)}
        for seat in range(1, seats + 1):
            across = (seat - 0.5) / seats * 2 - 1
            self.spots[str(seat)] = (width * (1 + across) / 2, height * (0.7 - 0.2 * across**2), 25 * across)
        self.zones = {}
        for place, (x, y, _) in self.spots.items():
            reach_x, reach_y = (
                (2 * card_px, 0.8 * card_px) if place == "dealer" else (0.49 * width / seats, 1.2 * card_px)
            )
            corners = [(x + a * reach_x, y + b * reach_y) for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
            self.zones[place] = (np.array(corners) / size).clip(0, 1).tolist()
        self._layouts = {}

    def _layout(self, place, count, drew):
        """Where a hand's cards lie: fanned by hand, with a draw card crosswise below. It stays the same."""
        if place not in self._layouts:
            (x, y, turn), rng, unit = self.spots[place], self.rng, self.card_px
            spin = cv2.getRotationMatrix2D((0, 0), turn + rng.normal(0, 5), unit)
            step, fanned = (0.8, count) if place == "dealer" else (rng.uniform(0.27, 0.42), count - drew)
            spots = [(step * (at - (fanned - 1) / 2), -0.3 * drew, rng.normal(0, 2.5)) for at in range(fanned)]
            spots += [(0, 0.5, 90 + rng.normal(0, 6))] * drew
            angle = np.degrees(np.arctan2(spin[0, 1], spin[0, 0]))
            self._layouts[place] = [
                placement(moved(np.array(at[:2]), spin) + np.array((x, y)), unit, angle + at[2]) for at in spots
            ]
        return self._layouts[place]

    def picture(self, hands, face_up, *, drew=(), arms=()):
        """`hands` by place, of which only `face_up` are turned over. `arms` are (x, y, turn) as shares and degrees."""
        scene, unit = Scene(self.cloth), self.card_px
        for place, cards in hands.items():
            for card, matrix in zip(cards, self._layout(place, len(cards), place in drew), strict=True):
                scene.lay_card(draw_face(card, self.design) if place in face_up else draw_back(), matrix)
            if place != "dealer":
                x, y, _ = self.spots[place]
                for at in range(3):
                    chip = (x + (at - 1) * 0.5 * unit, y + 1.25 * unit)
                    scene.lay_chip(chip, 0.22 * unit, _CHIPS[(at + int(place)) % 4], ("5", "25", "100")[at])
        for x, y, turn in arms:
            scene.lay_hand((x * self.size[0], y * self.size[1]), 1.9 * unit, turn)
        return scene.picture


def filmed(picture, rng, *, blur_px=0.6, grain=3):
    """One frame of a scene: each has its own sensor noise."""
    noise = rng.integers(0, 256, picture.shape, np.uint8)
    return cv2.addWeighted(cv2.GaussianBlur(picture, (0, 0), blur_px), 1, noise, grain / 74, -127.5 * grain / 74)


def window_frames(cards, rng):
    """Each card slides over the window and away. `??` goes by face up, so that only its back is seen."""
    empty = np.full((240, 320, 3), 35, np.uint8)
    frames = [filmed(empty, rng) for _ in range(10)]
    for card in cards:
        face, turn = draw_back() if card == "??" else draw_face(card, held_out_design()), rng.normal(0, 6)
        for x in (20, 130, 145, 160, 175, 190, 310):
            scene = Scene(empty)
            scene.lay_card(face, placement((x, 120), 210, turn))
            frames.append(filmed(scene.picture, rng))
        frames += [filmed(empty, rng) for _ in range(3)]
    return frames


def write_video(path, frames, fps):
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, frames[0].shape[1::-1])
    for frame in frames:
        video.write(frame)
    video.release()
    return path

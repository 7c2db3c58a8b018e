"""A rendered table that can be played on, filmed in its own light. The deck is the one kept out of training."""

from functools import cache

import cv2
import numpy as np

from hardware.simulators.overhead import lay, lay_hand, shade
from hardware.simulators.table_top import CARD_LENGTH, GREEN, ChipStack, TableTop
from tools.harness.felt import filmed
from tools.training.faces import draw_back, draw_face, held_out_design
from tools.training.surfaces import felt, mottle

BACK = "??"
SKINS = ((130, 160, 215), (95, 130, 180), (50, 70, 110))


@cache
def card_face(card, jumbo=False):
    face = draw_back() if card == BACK else draw_face(card, held_out_design(jumbo))
    return cv2.cvtColor(face.picture, cv2.COLOR_BGR2BGRA)


class Film:
    """Change `stacks` (by spot), `hands` (cards by place) and `drew`, then take a `scene`."""

    def __init__(self, top: TableTop, faces, rng, *, jumbo=False, blur_px=0.6):
        self.top, self.faces, self.rng, self.jumbo, self.blur_px = top, faces, rng, jumbo, blur_px
        weave = felt(top.size, rng, (128, 128, 128))
        top.cloth = cv2.multiply(top.cloth, weave, scale=1 / 128)
        self.stacks, self.hands, self.drew, self.turns = {}, {}, set(), {}
        self.set_light(0.9, 0)
        showing, places = top.showing(faces)
        self.layout = {
            "zones": top.zones(),
            "spots": top.marked_spots(filmed(self._lit(top.cloth), rng, blur_px=blur_px)),
            "chips": top.enrolled(filmed(self._lit(showing), rng, blur_px=blur_px), places),
        }

    @classmethod
    def of(cls, seats, labels, faces, *, radius_px=24, colour=GREEN, seed=0, **options):
        return cls(TableTop(seats, labels, radius_px, colour), faces, np.random.default_rng(seed), **options)

    def set_light(self, strength, warmth):
        uneven = strength * np.exp(0.1 * mottle((64, 36), (4, 3), self.rng))[..., None]
        gains = uneven * np.exp(warmth * np.array([-1, 0, 1]))
        self._light = cv2.resize((128 * gains).clip(0, 255).astype(np.uint8), self.top.size)

    def place(self, spot, *values):
        """One stack, from the bottom up, never quite in the middle or quite straight."""
        rng, faces = self.rng, [self.faces[value] for value in values]
        lean = rng.normal(0, 0.03, 2).clip(-0.06, 0.06)
        self.stacks[spot] = [ChipStack(faces, rng.normal(0, 0.3, 2).clip(-0.6, 0.6), rng.uniform(0, 360), lean)]

    def scene(self, *, arms=(), shadows=(), loose=()):
        """Arms and shadows are at (x, y, turn), and loose cards at (card, x, y, turn)."""
        top, picture = self.top, self.top.cloth.copy()
        for place, cards in self.hands.items():
            faces = [card_face(card, self.jumbo) for card in cards]
            top.lay_cards(picture, place, faces, drew=place in self.drew, turn=self.turns.get(place, 0))
        for spot, stacks in self.stacks.items():
            for stack in stacks:
                top.lay_stack(picture, spot, stack)
        for card, x, y, turn in loose:
            lay(picture, card_face(card, self.jumbo), (x, y), CARD_LENGTH * top.radius_px, turn)
        if arms or shadows:
            cast = np.zeros((top.size[1] // 8, top.size[0] // 8), np.uint8)
            for x, y, turn in (*shadows, *((x + top.radius_px, y + top.radius_px, turn) for x, y, turn in arms)):
                lay_hand(cast, (x / 8, y / 8), top.radius_px * 1.2, turn, (255, 255, 255))
            soft = cv2.GaussianBlur(cast.astype(np.float32) / 255, (0, 0), self.rng.uniform(0.5, 2.5))
            shade(picture, cv2.resize(soft, top.size), self.rng.uniform(0.25, 0.5))
        for x, y, turn in arms:
            lay_hand(picture, (x, y), 9 * top.radius_px, turn, SKINS[self.rng.integers(len(SKINS))])
        return self._lit(picture)

    def _lit(self, picture):
        return cv2.multiply(picture, self._light, scale=1 / 128)

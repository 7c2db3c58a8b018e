"""The demo's camera. It draws the scene in the real worker's process, which reads it as it would any picture."""

from functools import cache
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np
import orjson
from PIL import Image, ImageDraw, ImageFont

from hardware.camera.feed import CameraSource, FrameGrabber
from hardware.simulators.chips import CLASSIC, HOUSE_COLOURS, chip_face
from hardware.simulators.overhead import lay_hand
from hardware.simulators.table_top import ChipStack, TableTop
from hardware.vision.indices import Array
from hardware.whole_files import write_whole
from service.basics.paths import STATIC
from service.demo.scene import SEATS, FeltScene, layout_path, picture_path
from service.games.cards import UNKNOWN, Card

_FPS = 4
_RADIUS_PX = 24
_SIGNS = dict(zip("cdhs", "♣♦♥♠", strict=True))
_CHIPS = {value: chip_face(CLASSIC, colours, str(value // 100)) for value, colours in HOUSE_COLOURS.items()}


@cache
def _card_face(card: Card) -> Array:
    face = Image.new("RGBA", (200, 280))
    pen = ImageDraw.Draw(face)
    pen.rounded_rectangle((0, 0, 199, 279), 14, "#f6f6f2")
    if card == UNKNOWN:
        pen.rounded_rectangle((12, 12, 187, 267), 8, "#8c2a34")
    else:
        ink = "#c01e28" if card[1] in "dh" else "#18181c"
        font = ImageFont.truetype(STATIC / "vendor/DejaVuSans.ttf", 56)
        for _corner in range(2):
            pen.text((38, 40), card[0].replace("T", "10"), ink, font.font_variant(size=50), "mm", stroke_width=1)
            pen.text((38, 90), _SIGNS[card[1]], ink, font, "mm")
            face = face.rotate(180)
            pen = ImageDraw.Draw(face)
    return cv2.cvtColor(np.asarray(face), cv2.COLOR_RGBA2BGRA)


class _Drawing:
    """Stands in for OpenCV's VideoCapture, with frames drawn from the scene's file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._drawn = b""
        self._top = top = TableTop(SEATS, FeltScene.model_validate_json(path.read_bytes()).labels, _RADIUS_PX)
        self._picture = top.cloth
        self._grain = np.random.default_rng().integers(0, 7, (top.size[1] + 8, top.size[0], 3), np.uint8)
        self._rows = cycle(range(8))
        layout = {
            "zones": top.zones(),
            "spots": top.marked_spots(top.cloth),
            "chips": top.enrolled(*top.showing(_CHIPS)),
        }
        write_whole(layout_path(path), orjson.dumps(layout))

    def grab(self) -> bool:
        written = self._path.read_bytes()
        if written != self._drawn:
            self._drawn = written
            self._picture = self._draw(FeltScene.model_validate_json(written))
            write_whole(picture_path(self._path), cv2.imencode(".jpg", self._picture)[1].tobytes())
        return True

    def retrieve(self) -> tuple[bool, Array]:
        return True, cv2.add(self._picture, self._grain[next(self._rows) :][: len(self._picture)])

    def get(self, _frames_a_second: int, /) -> float:
        return _FPS

    def release(self) -> None:
        """Does nothing, since nothing is held open."""

    def _draw(self, scene: FeltScene) -> Array:
        picture = self._top.cloth.copy()
        for place, cards in scene.hands.items():
            self._top.lay_cards(picture, place, [_card_face(card) for card in cards], drew=place in scene.drew)
        for spot, values in scene.stacks.items():
            self._top.lay_stack(picture, spot, ChipStack([_CHIPS[value] for value in values]))
        if scene.arm:
            lay_hand(picture, (self._top.spots[scene.arm] + (0, 3 * _RADIUS_PX)).tolist(), 9 * _RADIUS_PX, 10)
        return picture


class RenderedCamera(CameraSource):
    """A camera whose address is a scene's file."""

    def open(self) -> FrameGrabber:
        return _Drawing(Path(self.address))

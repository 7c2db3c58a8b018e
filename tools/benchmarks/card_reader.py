"""Times a still table and the card reader on one core, and scores the reader on the deck kept out of training.

Run as `python -m tools.benchmarks.card_reader`. A frame is 1280 by 720, with eight hands of five cards on felt,
softened, made noisy and compressed as by a fair camera.
"""

import statistics
import time

import cv2
import numpy as np

from hardware.camera.feed import Frame, PictureHealth
from hardware.camera.spots import SpotReader
from hardware.camera.worker import OVERHEAD_GAP_S
from hardware.simulators.chips import CLASSIC
from hardware.vision.indices import RANKS, SUITS
from hardware.vision.reader import CardReader
from tools.harness.chips import faces_of
from tools.harness.felt import filmed
from tools.harness.film import Film
from tools.training.faces import HEIGHT_PX, draw_face, held_out_design
from tools.training.scenes import Scene, moved, placement
from tools.training.surfaces import felt

FRAMES = 20
DECK = [draw_face(rank + suit, held_out_design()) for rank in RANKS for suit in SUITS]


def frame(index_px: int, rng: np.random.Generator) -> tuple[np.ndarray, set[str]]:
    top, foot = DECK[0].indices[0, :2]
    card_px = index_px * HEIGHT_PX / (foot - top)[1]
    scene, faces = Scene(felt((1280, 720), rng)), [DECK[number] for number in rng.permutation(52)[:40]]
    for seat in range(8):
        turn = rng.uniform(0, 360)
        along = cv2.getRotationMatrix2D((0, 0), turn, 0.25 * card_px)
        along[:, 2] = (160 + seat % 4 * 320, 180 + seat // 4 * 360)
        for step, face in enumerate(faces[5 * seat : 5 * seat + 5], -2):
            scene.lay_card(face, placement(moved(np.array([step, 0]), along), card_px, turn + rng.normal(0, 2)))
    picture = cv2.GaussianBlur(scene.picture, (0, 0), 0.6) * 0.85 + rng.normal(0, 3, scene.picture.shape)
    _, jpeg = cv2.imencode(".jpg", cv2.convertScaleAbs(picture), [cv2.IMWRITE_JPEG_QUALITY, 85])
    return cv2.imdecode(jpeg, cv2.IMREAD_COLOR), {face.card for face in faces}


def still_table() -> None:
    """Seven seats with chips down, at 1920x1080, as often as an overhead worker takes a frame."""
    film = Film.of(7, dict.fromkeys("abcd", "Spot"), faces_of(CLASSIC))
    for spot in list(film.top.spots)[::2]:
        film.place(spot, 500)
    pictures = [filmed(film.scene(), film.rng) for _ in range(4)]
    jpegs = [cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 80])[1] for picture in pictures]
    spots, health, spent_s = SpotReader(film.layout), PictureHealth(needs_light=True), np.zeros(2)
    for turn in range(110):
        start_s = time.process_time()
        picture, decoded_s = cv2.imdecode(jpegs[turn % 4], cv2.IMREAD_COLOR), time.process_time()
        health.see(Frame.of(picture, turn))
        clear = spots.see(picture)
        spent_s += (turn >= 10) * np.array([time.process_time() - decoded_s, decoded_s - start_s])
    watching, decoding = spent_s / 100 / OVERHEAD_GAP_S
    print(f"{len(clear)} still spots: {watching:.1%} of a core to watch, and {decoding:.1%} to decode MJPEG")


def main() -> None:
    cv2.setNumThreads(1)
    still_table()
    reader, rng = CardReader(), np.random.default_rng(0)
    reader.read(frame(24, rng)[0])
    print("| Index height | Found | Wrong | Median CPU time | Longest |\n|---|---|---|---|---|")
    for index_px in (12, 14, 16, 20, 24, 32):
        found = wrong = 0
        times_ms = []
        for _ in range(FRAMES):
            picture, dealt = frame(index_px, rng)
            start = time.process_time()
            read = {sighting.card for sighting in reader.read(picture)}
            times_ms.append(1000 * (time.process_time() - start))
            found, wrong = found + len(read & dealt), wrong + len(read - dealt)
        timing = f"{statistics.median(times_ms):.0f} ms | {max(times_ms):.0f} ms"
        print(f"| {index_px} px | {found} of {40 * FRAMES} | {wrong} | {timing} |")


if __name__ == "__main__":
    main()

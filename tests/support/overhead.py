"""Rendered tables for the tests that run a real camera worker."""

import os
import threading
from contextlib import suppress

import cv2

from hardware.simulators.chips import CLASSIC
from service.games.house.game import house_game
from tests.support.house_games import DRAW
from tools.harness.chips import faces_of
from tools.harness.felt import filmed, write_video
from tools.harness.film import BACK, Film
from tools.harness.venue import wait_for

SHOE = "devices: [{driver: beetek, port: T1.shoe}]"
DEAL = "5h 6d 7c Qs Jh 3d Kd 9s 4c 2h"
HANDS = {"1": ["5h", "6d", "7c"], "2": ["Qs", "Jh", "Qc"], "dealer": ["Kd", "9s", "4c", "2h"]}
FACE_DOWN = {place: [BACK] * len(cards) for place, cards in HANDS.items()}


def two_seats():
    film = Film.of(2, house_game(DRAW).spots, faces_of(CLASSIC), jumbo=True)
    film.drew = {"2"}
    return film


def film_showdown(path, hands=HANDS):
    """Seat 1 stood, and seat 2 drew. The dealer turns one hand at a time, and they lie for minutes. Gives zones."""
    film, frames = two_seats(), []
    for turned in (0, 1, 2, 3):
        film.hands = FACE_DOWN | {place: hands[place] for place in list(hands)[:turned]}
        frames += [filmed(film.scene(), film.rng) for _ in range(2)]
    write_video(path, frames + frames[-2:] * 180, fps=3)
    return film.layout["zones"]


class LiveTable:
    """Streams MJPEG into a named pipe, as the table is played on."""

    FPS = 5

    def __init__(self, path):
        self.path, self.film = path, two_seats()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._stream, daemon=True)
        os.mkfifo(path)
        self.show()

    def show(self, scene=None):
        scene = self.film.scene() if scene is None else scene
        self._frames = [cv2.imencode(".jpg", filmed(scene, self.film.rng), [cv2.IMWRITE_JPEG_QUALITY, 85])[1] for _ in range(3)]

    def _stream(self):
        with suppress(BrokenPipeError), self.path.open("wb", buffering=0) as pipe:
            while not self._stopping.wait(1 / self.FPS):
                self._frames = frames = [*self._frames[1:], self._frames[0]]
                pipe.write(frames[0])

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stopping.set()


def play_a_late_wager(venue, table):
    """The dealer enters no decision and no card. Seat 2 puts a chip on its Ante after seeing its hand."""
    film = table.film
    for part, marked in film.layout.items():
        assert venue.post(f"/api/pit/cameras/T1/{part}", {part: marked}).ok
    venue.send("wager", seat=1, ante=1000, first3=500)
    venue.send("wager", seat=2, ante=1000, first3=0)
    venue.wait_until(lambda view: view["devices"][-1]["status"] == "online")
    film.place("1.ante", 500, 500), film.place("2.ante", 1000), film.place("1.first3", 2500)
    film.hands = FACE_DOWN
    table.show()
    venue.pull(DEAL)
    wait_for(lambda: "chip_above_wager" in str(venue.view()["wager_checks"]), "the wager check")

    film.place("1.bet", 1000), film.place("2.bet-swap", 1000), film.place("2.ante", 1000, 10000)
    table.show()
    venue.pull("Qc")
    venue.wait_until(lambda view: [seat["decision"] for seat in view["seats"]] == ["stand", "draw"])
    wait_for(lambda: [each for each in venue.get("/api/alerts").json()["alerts"] if each["seat"] == 2], "the alert")

    def pictures():
        return [each for each in venue.get("/api/pit/cameras/T1/late-wagers/1").json()["late_wagers"] if each["seat"] == 2]

    assert (pictures(), venue.config.database.with_name("stills").exists()) == ([], False)
    venue.send("reveal")
    film.hands = HANDS
    table.show()
    venue.wait_until(lambda view: [seat["net"] for seat in view["seats"]] == [6000, 2000])
    (late,) = wait_for(pictures, "the pictures")
    venue.send("finish")
    return late

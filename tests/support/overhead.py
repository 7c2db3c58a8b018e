"""Rendered tables for the tests that run a real camera worker."""

import threading
from contextlib import contextmanager, suppress
from itertools import cycle

from hardware.camera.uplink import TokenRefused, Uplink
from hardware.camera.worker import run_camera
from hardware.simulators.chips import CLASSIC
from service.cameras.tokens import CameraId, issue_token
from service.games.house.game import house_game
from service.ledger.ledger import Ledger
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
    """A table that is filmed as it is played on. It is a video capture, and its own source."""

    FPS, address, fps = 5, "live", None

    def __init__(self):
        self.film, self._pause = two_seats(), threading.Event()
        self.open, self.get, self.release = lambda: self, lambda _: self.FPS, lambda: None
        self.show()

    def show(self, scene=None):
        scene = self.film.scene() if scene is None else scene
        self._frames = cycle([filmed(scene, self.film.rng) for _ in range(3)])

    def grab(self):
        return not self._pause.wait(1 / self.FPS)

    def retrieve(self):
        return True, next(self._frames)

    @contextmanager
    def watched_for(self, venue):
        """Runs the real worker on a thread."""
        with Ledger(venue.config.database) as ledger:
            uplink = Uplink(venue.url, issue_token(ledger, CameraId("T1", "overhead")), None)

        def work():
            with suppress(TokenRefused):
                run_camera(self, uplink)

        (thread := threading.Thread(target=work, daemon=True)).start()
        try:
            yield self
        finally:
            uplink.refused.set()
            thread.join()


def play_a_late_wager(venue, table):
    """The dealer enters no decision and no card. Seat 2 puts a chip on its Ante after seeing its hand."""
    film = table.film
    for part, marked in film.layout.items():
        assert venue.post(f"/api/pit/cameras/T1/{part}", {part: marked}).ok
    film.place("1.ante", 500, 500), film.place("2.ante", 1000), film.place("1.first3", 2500)
    table.show()
    wait_for(lambda: (venue.post("/api/pit/cameras/T1/look", {}).json()["spots"] or {}).get("1.first3") == [2500])
    venue.send("wager", seat=1, ante=1000, first3=500)
    venue.send("wager", seat=2, ante=1000, first3=0)
    venue.pull(DEAL)
    (check,) = wait_for(lambda: venue.view()["wager_checks"], "the wager check")
    assert (check["seat"], check["code"]) == (1, "chip_above_wager")

    film.hands = FACE_DOWN
    film.place("1.bet", 1000), film.place("2.bet-swap", 1000), film.place("2.ante", 1000, 10000)
    table.show()
    venue.pull("Qc")
    venue.wait_until(lambda view: [seat["decision"] for seat in view["seats"]] == ["stand", "draw"])
    wait_for(lambda: venue.get("/api/alerts").json()["alerts"], "the alert")

    def pictures():
        return venue.get("/api/pit/cameras/T1/late-wagers/1").json()["late_wagers"]

    assert (pictures(), venue.config.database.with_name("stills").exists()) == ([], False)
    venue.send("reveal")
    film.hands = HANDS
    table.show()
    venue.wait_until(lambda view: [seat["net"] for seat in view["seats"]] == [6000, 2000])
    (late,) = wait_for(pictures, "the pictures")
    assert (late["seat"], late["label"], bool(late["before"] and late["after"])) == (2, "Ante", True)
    venue.send("finish")
    return late

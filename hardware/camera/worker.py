"""Runs one camera. From above, nothing is read or sent except from frames taken during a look or a watch."""

import queue
import secrets
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from typing import NoReturn

import cv2

from hardware.camera.feed import CameraFeed, CameraSource, Frame, PictureHealth
from hardware.camera.overhead import LEAST_CONFIDENCE, LEAST_GLIMPSE, ReadCards, ShowdownReader, zone_of
from hardware.camera.uplink import LookPermit, TokenRefused, Uplink
from hardware.camera.wagers import WagerReporter, as_jpeg
from hardware.camera.window import PassingCards, card_in
from hardware.vision.annotate import annotate
from hardware.vision.indices import Array
from hardware.vision.reader import CardReader

_WAIT_S = 0.25
OVERHEAD_GAP_S = 0.15
_WINDOW_FPS = 60
_WIDEST_STILL_PX = 1920
_SMALLEST_HAND = 3
_MOST_WAITING_CARDS = 32
_TRIES = 3


def run_camera(source: CameraSource, uplink: Uplink) -> NoReturn:
    """Runs until the service refuses the token."""
    view = uplink.introduce()
    health = PictureHealth(needs_light=view == "overhead")
    job: OverheadWorker | WindowWorker
    if view == "overhead":
        job = OverheadWorker(uplink, CardReader(least_confidence=LEAST_GLIMPSE).read)
        feed = CameraFeed(source, health, job.each_frame, OVERHEAD_GAP_S)
    else:
        job = WindowWorker(uplink, CardReader().read)
        feed = CameraFeed(source._replace(fps=source.fps or _WINDOW_FPS), health, job.each_frame)
    feed.start()
    threading.Thread(target=uplink.keep_in_touch, args=[lambda: health.problem(time.monotonic())], daemon=True).start()
    try:
        while not uplink.refused.is_set():
            job.step(feed)
    finally:
        feed.stop()
    raise TokenRefused


def _still(picture: Array) -> str:
    if (scale := _WIDEST_STILL_PX / max(picture.shape)) < 1:
        picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return as_jpeg(picture, 80)


class OverheadWorker:
    """Reports the wagers and the showdown that an overhead camera sees."""

    def __init__(self, uplink: Uplink, read: ReadCards) -> None:
        self._uplink = uplink
        self._read = read
        self._look: LookPermit | None = None
        self._showdown = ShowdownReader({}, read)
        self._wagers = WagerReporter(uplink)

    def each_frame(self, _frame: Frame) -> None:
        """Does nothing, since only the newest frame matters from above."""

    def step(self, feed: CameraFeed) -> None:
        frame = feed.take(_WAIT_S)
        if frame is None:
            return
        self._wagers.see(frame)
        look = self._uplink.look
        if look is None or frame.taken_s < look.opened_s:
            return
        if look != self._look:
            self._look = look
            self._showdown = ShowdownReader(look.zones, self._read)
        if look.purpose == "setup":
            self._show_setup(look, frame.picture)
        elif hands := self._showdown.see(frame):
            whole = any(len(cards + self._showdown.glimpsed(place)) >= _SMALLEST_HAND for place, cards in hands.items())
            report = {"hands": hands, "glimpsed": {place: self._showdown.glimpsed(place) for place in hands}}
            if not self._send(look, report | {"still": _still(frame.picture) if whole else None}):
                self._look = None  # read everything again

    def _show_setup(self, look: LookPermit, picture: Array) -> None:
        sightings = [each for each in self._read(picture) if each.confidence >= LEAST_CONFIDENCE]
        hands = dict[str, set[str]]()
        for sighting in sightings:
            hands.setdefault(zone_of(sighting, look.zones, picture) or "none", set()).add(sighting.card)
        still = _still(annotate(picture, sightings))
        self._send(look, {"hands": {place: sorted(cards) for place, cards in hands.items()}, "still": still})
        time.sleep(0.5)

    def _send(self, look: LookPermit, report: Mapping[str, object]) -> bool:
        # Reading takes time, and the look may have closed meanwhile.
        return self._uplink.look == look and self._uplink.send("sight", {"look": look.id, **report}) is not None


class WindowWorker:
    """Reports each card that passes a dealing window, numbered so that the service notices a lost one."""

    def __init__(self, uplink: Uplink, read: ReadCards) -> None:
        self._uplink = uplink
        self._read = read
        self._window = PassingCards()
        self._run = secrets.token_hex(8)
        self._numbers = count(1)
        self._waiting: queue.Queue[tuple[int, list[Array]]] = queue.Queue(_MOST_WAITING_CARDS)

    def each_frame(self, frame: Frame) -> None:
        if pictures := self._window.see(frame):
            with suppress(queue.Full):
                self._waiting.put_nowait((next(self._numbers), pictures))

    def step(self, _feed: CameraFeed) -> None:
        with suppress(queue.Empty):
            number, pictures = self._waiting.get(timeout=_WAIT_S)
            report = {"run": self._run, "number": number, "card": card_in(pictures, self._read)}
            for _ in range(_TRIES):
                if self._uplink.send("card", report) is not None:
                    return

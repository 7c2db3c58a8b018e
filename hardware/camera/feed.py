"""A camera's picture: a USB camera, an RTSP stream or a video file, and whether it can be trusted.

One thread takes every frame as it comes and keeps only the newest, so a slow reader never works on the past.
"""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from hardware.vision.indices import Array

LOST_AFTER_S = 2
DARK_AFTER_S = 2
FROZEN_AFTER_S = 10  # a compressed stream of a still table may repeat exactly until its next key frame

_DARKER_THAN = 20  # of 255, for all but the brightest hundredth of the picture
_THUMBNAIL_PX = 320
_TIMEOUTS = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 5000, cv2.CAP_PROP_READ_TIMEOUT_MSEC, 5000]


class Frame(NamedTuple):
    picture: Array
    thumbnail: Array  # small and grey, for noticing movement
    taken_s: float

    @classmethod
    def of(cls, picture: Array, taken_s: float) -> "Frame":
        size = (_THUMBNAIL_PX, max(_THUMBNAIL_PX * picture.shape[0] // picture.shape[1], 1))
        return cls(
            picture, cv2.resize(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), size, interpolation=cv2.INTER_AREA), taken_s
        )


class Health:
    """A dealing window may be dark between cards, so darkness is a fault only if `needs_light`."""

    def __init__(self, *, needs_light: bool) -> None:
        self._needs_light = needs_light
        self._last: Frame | None = None
        self._changed_s = self._lit_s = 0.0

    def see(self, frame: Frame) -> None:
        last, self._last = self._last, frame
        dark = np.percentile(frame.thumbnail[::4, ::4], 99) < _DARKER_THAN
        if last is None or dark or not np.array_equal(frame.thumbnail, last.thumbnail):
            self._changed_s = frame.taken_s
        if not dark:
            self._lit_s = frame.taken_s

    def problem(self, now_s: float) -> str:
        """Empty while the picture is sound."""
        if self._last is None or now_s - self._last.taken_s > LOST_AFTER_S:
            return "there is no picture"
        if self._needs_light and now_s - self._lit_s > DARK_AFTER_S:
            return "the picture is dark"
        return "the picture is frozen" if now_s - self._changed_s > FROZEN_AFTER_S else ""


class Feed:
    """`each_frame` is called on the feed's own thread, so it must be quick."""

    def __init__(self, source: str, size: tuple[int, int] | None, health: Health, each_frame: Callable[[Frame], None]):
        self._source, self._size, self._health, self._each_frame = source, size, health, each_frame
        self._newest: Frame | None = None
        self._arrived = threading.Condition()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera feed", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def take(self, timeout_s: float) -> Frame | None:
        """The newest frame that has not been taken yet."""
        with self._arrived:
            self._arrived.wait_for(lambda: self._newest, timeout_s)
            frame, self._newest = self._newest, None
        return frame

    def _run(self) -> None:
        is_file = Path(self._source).is_file()
        while True:
            capture = self._open()
            self._pass_on(capture, 1 / (capture.get(cv2.CAP_PROP_FPS) or 25) if is_file else 0)
            capture.release()
            if is_file or self._stopping.wait(1):  # playing a file again would deal its cards again
                return

    def _open(self) -> cv2.VideoCapture:
        if not (self._source.isdecimal() or self._source.startswith("/dev/")):
            return cv2.VideoCapture(self._source, cv2.CAP_FFMPEG, _TIMEOUTS)
        capture = cv2.VideoCapture(int(self._source) if self._source.isdecimal() else self._source, cv2.CAP_V4L2)
        if self._size:
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # raw video is too much for USB 2
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._size[0])
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, self._size[1])
        return capture

    def _pass_on(self, capture: cv2.VideoCapture, frame_s: float) -> None:
        due_s = time.monotonic()
        while not self._stopping.wait(max(due_s - time.monotonic(), 0)):
            due_s += frame_s
            read, picture = capture.read()
            if not read:
                return
            frame = Frame.of(picture, time.monotonic())
            self._health.see(frame)
            self._each_frame(frame)
            with self._arrived:
                self._newest = frame
                self._arrived.notify()

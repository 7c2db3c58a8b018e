"""Takes pictures from a USB camera, an RTSP stream or a video file, and judges whether they can be trusted.

One thread takes every frame as it comes and keeps only the newest, so a slow reader never works on the past.
"""

import logging
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from hardware.vision.indices import Array

log = logging.getLogger(__name__)

LOST_AFTER_S = 2
DARK_AFTER_S = 2
FROZEN_AFTER_S = 10  # a compressed stream of a still table may repeat exactly until its next key frame

_DARKER_THAN = 20  # of 255, for all but the brightest hundredth of the picture
_THUMBNAIL_PX = 320
_LARGEST = (16384, 16384)  # a USB camera gives the nearest size that it has
_STREAM_OPTIONS = [
    *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 5000, cv2.CAP_PROP_READ_TIMEOUT_MSEC, 5000),
    *(cv2.CAP_PROP_N_THREADS, 1),  # FFmpeg holds a frame back for each further thread
]


class FrameGrabber(Protocol):
    """The part of OpenCV's VideoCapture that Pitwatch uses."""

    def grab(self) -> bool: ...

    def retrieve(self) -> tuple[bool, Array]: ...

    def get(self, setting: int, /) -> float: ...

    def release(self) -> None: ...


class CameraSource(NamedTuple):
    """Where a camera's pictures come from, and the size and rate to ask for."""

    address: str  # a USB camera's number or path, a stream's address, or a video file
    size: tuple[int, int] | None = None
    fps: int | None = None

    @property
    def is_usb(self) -> bool:
        if self.address.startswith("/dev/"):
            return not Path(self.address).is_file()  # a video may be kept in /dev/shm
        return self.address.isdecimal()

    def open(self) -> FrameGrabber:
        if not self.is_usb:
            return cv2.VideoCapture(self.address, cv2.CAP_FFMPEG, _STREAM_OPTIONS)
        capture = cv2.VideoCapture(int(self.address) if self.address.isdecimal() else self.address, cv2.CAP_V4L2)
        width, height = self.size or _LARGEST
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # raw video is too much for USB 2
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        if self.fps:  # last, since the rates on offer depend on the size
            capture.set(cv2.CAP_PROP_FPS, self.fps)
        if capture.isOpened():
            given = map(capture.get, (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FPS))
            log.info("Camera %s gives %.0fx%.0f at %.0f frames a second", self.address, *given)
        return capture


class Frame(NamedTuple):
    """One picture from a camera, with the time at which it was taken."""

    picture: Array
    thumbnail: Array  # small and grey, for noticing movement
    taken_s: float

    @classmethod
    def of(cls, picture: Array, taken_s: float) -> "Frame":
        size = (_THUMBNAIL_PX, max(_THUMBNAIL_PX * picture.shape[0] // picture.shape[1], 1))
        return cls(
            picture, cv2.resize(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), size, interpolation=cv2.INTER_AREA), taken_s
        )


class PictureHealth:
    """Notices a lost, dark or frozen picture.

    A dealing window may be dark between cards, so darkness is a fault only if `needs_light`.
    """

    def __init__(self, *, needs_light: bool) -> None:
        self._needs_light = needs_light
        self._last: Frame | None = None
        self._changed_s = self._lit_s = 0.0

    def see(self, frame: Frame) -> None:
        last = self._last
        self._last = frame
        dark = np.percentile(frame.thumbnail[::4, ::4], 99) < _DARKER_THAN
        if last is None or dark or not np.array_equal(frame.thumbnail, last.thumbnail):
            self._changed_s = frame.taken_s
        if not dark:
            self._lit_s = frame.taken_s

    def problem(self, now_s: float) -> str:
        """Gives what is wrong with the picture, or an empty string while it is sound."""
        if self._last is None or now_s - self._last.taken_s > LOST_AFTER_S:
            return "there is no picture"
        if self._needs_light and now_s - self._lit_s > DARK_AFTER_S:
            return "the picture is dark"
        return "the picture is frozen" if now_s - self._changed_s > FROZEN_AFTER_S else ""


class CameraFeed:
    """Reads a camera on a thread of its own, and skips frames that come within `gap_s` of the last.

    `each_frame` is called on that thread, so it must be quick.
    """

    def __init__(
        self, source: CameraSource, health: PictureHealth, each_frame: Callable[[Frame], None], gap_s: float = 0
    ) -> None:
        self._source = source
        self._health = health
        self._each_frame = each_frame
        self._gap_s = gap_s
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
        """Gives the newest frame that has not been taken yet."""
        with self._arrived:
            self._arrived.wait_for(lambda: self._newest, timeout_s)
            frame = self._newest
            self._newest = None
        return frame

    def _run(self) -> None:
        is_file = Path(self._source.address).is_file()
        while True:
            capture = self._source.open()
            self._pass_on(capture, 1 / (capture.get(cv2.CAP_PROP_FPS) or 25) if is_file else 0)
            capture.release()
            if is_file or self._stopping.wait(1):  # playing a file again would deal its cards again
                return

    def _pass_on(self, capture: FrameGrabber, frame_s: float) -> None:
        due_s = wanted_s = time.monotonic()
        while not self._stopping.wait(max(due_s - time.monotonic(), 0)):
            due_s += frame_s
            if not capture.grab():
                return
            if (taken_s := time.monotonic()) < wanted_s:
                continue
            decoded, picture = capture.retrieve()
            if not decoded:
                continue
            frame = Frame.of(picture, taken_s)
            wanted_s = taken_s + self._gap_s
            self._health.see(frame)
            self._each_frame(frame)
            with self._arrived:
                self._newest = frame
                self._arrived.notify()

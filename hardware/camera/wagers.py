"""Reports the betting spots during a watch. Their pictures stay here while their round's cards are face down."""

import base64
import secrets
from itertools import count
from typing import Any

import cv2

from hardware.camera.feed import Frame
from hardware.camera.spots import ChipsOnSpot, SpotReader
from hardware.camera.uplink import Uplink, WatchPermit
from hardware.vision.indices import Array

_MOST_PICTURES = 600


def as_jpeg(picture: Array, quality: int) -> str:
    return base64.b64encode(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()).decode()


class WagerReporter:
    """Tells the service what has changed on the betting spots, and keeps a picture of each change."""

    def __init__(self, uplink: Uplink) -> None:
        self._uplink = uplink
        self._spots = SpotReader({"chips": [], "spots": {}})
        self._layout = 0
        self._told_in = ""  # the id of the watch in which `_told` was reported
        self._told: dict[str, ChipsOnSpot] = {}
        run = secrets.token_hex(3)
        self._names = (f"{run}-{number}" for number in count())
        self._pictures: dict[str, tuple[int, Array]] = {}  # with their rounds

    def see(self, frame: Frame) -> None:
        watch = self._uplink.watch
        if watch is None or frame.taken_s < watch.opened_s or not self._has_layout(watch):
            return
        is_new = watch.id != self._told_in
        told = {} if is_new else self._told
        clear = self._spots.see(frame.picture)
        readings = {name: reading for name, (reading, _) in clear.items()}
        report: dict[str, Any] = {}
        if watch.purpose == "setup":  # the supervisor is shown which spots have no reading
            if is_new or readings != told:
                report = {"spots": {name: reading._asdict() for name, reading in readings.items()}}
                report["unusable"] = self._spots.unusable
                told = {}
        elif watch.purpose and (news := [name for name in clear if readings[name] != told.get(name)]):
            report["spots"] = {name: readings[name]._asdict() | self._hold(watch, clear[name][1]) for name in news}
        if is_new and watch.wanted:
            report["pictures"] = {name: self._disclose(watch, name) for name in watch.wanted}
        if not report or self._uplink.send("spots", {"watch": watch.id} | report) is not None:
            self._told_in = watch.id
            self._told = told | readings

    def _has_layout(self, watch: WatchPermit) -> bool:
        if watch.layout != self._layout and (layout := self._uplink.send("layout", {})):
            self._spots = SpotReader(layout)
            self._layout = layout["version"]
        return watch.layout == self._layout

    def _hold(self, watch: WatchPermit, picture: Array) -> dict[str, str]:
        name = next(self._names)
        self._pictures[name] = (watch.round, picture)
        if len(self._pictures) > _MOST_PICTURES:
            del self._pictures[next(iter(self._pictures))]
        return {"picture": name}

    def _disclose(self, watch: WatchPermit, name: str) -> str | None:
        if name not in self._pictures:
            return None
        taken_in, picture = self._pictures[name]
        return as_jpeg(picture, 90) if watch.revealed or taken_in != watch.round else None

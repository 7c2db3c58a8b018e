from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote, urlsplit

import cv2
import numpy as np
import pytest

from hardware.camera.address import stream_address
from hardware.camera.feed import CameraSource
from service.basics.errors import BadInput
from service.config.settings import load_config
from tools.harness.felt import write_video


class UsbCamera:
    """Like V4L2 under OpenCV: it starts at 640x480, gives the nearest size, and forgets its rate on a resize."""

    def __init__(self, *_):
        self.has = {cv2.CAP_PROP_FRAME_WIDTH: 640, cv2.CAP_PROP_FRAME_HEIGHT: 480, cv2.CAP_PROP_FPS: 30}
        self.get, self.isOpened = self.has.get, lambda: True

    def set(self, what, value):
        most = {cv2.CAP_PROP_FRAME_WIDTH: 1920, cv2.CAP_PROP_FRAME_HEIGHT: 1080}
        self.has |= {cv2.CAP_PROP_FPS: 30, what: min(value, most.get(what, value))}


@pytest.mark.parametrize(
    ("source", "given"),
    [(CameraSource("0"), [1920, 1080, 30]), (CameraSource("/dev/video0", (1280, 720), 60), [1280, 720, 60])],
)
def test_a_usb_camera_gives_its_full_size_or_the_size_and_rate_asked(monkeypatch, source, given):
    monkeypatch.setattr(cv2, "VideoCapture", UsbCamera)
    assert list(source.open().has.values())[:3] == given


def test_a_stream_is_decoded_by_one_thread_so_that_no_frame_is_held_back(tmp_path):
    video = write_video(tmp_path / "still.avi", [np.zeros((64, 64, 3), np.uint8)], 5)
    assert CameraSource(str(video)).open().get(cv2.CAP_PROP_N_THREADS) == 1


def test_a_video_that_is_kept_in_memory_is_not_taken_for_a_usb_camera():
    with TemporaryDirectory(dir="/dev/shm") as folder:
        video = write_video(Path(folder) / "still.avi", [np.zeros((64, 64, 3), np.uint8)], 5)
        assert CameraSource(str(video)).open().grab()


@pytest.mark.parametrize("password", ["plain", "a#b", "a/b", "a@b", "123/4", "#/@?:[ ]é+&", "100%", "p@cam/x", ""])
def test_a_password_is_taken_as_typed(password):
    address = stream_address(f"rtsp://pit@casino:{password}@camera-1:554/live?channel=1")
    parts = urlsplit(address)
    assert (unquote(parts.username), unquote(parts.password)) == ("pit@casino", password)
    assert (parts.hostname, parts.port, parts.path, parts.query) == ("camera-1", 554, "/live", "channel=1")
    assert stream_address(address) == address, "one that is escaped already is left alone"


@pytest.mark.parametrize(
    "address", ["rtsp://camera-1/live@main", "rtsp://10.0.0.7:554/live@main", "rtsp://[::1]:554/a"]
)
def test_an_address_with_no_password_is_unchanged(address):
    assert stream_address(address) == address


def test_a_broken_address_is_refused_without_quoting_its_password(tmp_path):
    path = tmp_path / "config.yaml"
    path.write_text("tables: [{id: T1, game: three_card_draw, cameras: [{source: 'rtsp://pit:se#cret@camera:port/'}]}]")
    with pytest.raises(BadInput, match="is not a stream's address") as refused:
        load_config(path).require_no_mistakes()
    assert "cret" not in str(refused.value)

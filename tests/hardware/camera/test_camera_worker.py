import time
from types import SimpleNamespace

import numpy as np

from hardware.camera.feed import Frame
from hardware.camera.uplink import LookPermit
from hardware.camera.worker import OverheadWorker
from hardware.vision.reader import Sighting

WHOLE = {"1": [[0, 0], [1, 0], [1, 1], [0, 1]]}


def test_nothing_is_read_or_sent_from_above_outside_a_look():
    sent, reads = [], []
    uplink = SimpleNamespace(look=None, watch=None, send=lambda path, body: sent.append(body) or {})

    def read(_picture):
        reads.append(1)
        if closes_while_reading and len(reads) == 3:
            uplink.look = None
        return [Sighting("As", 1, (10, 10, 20, 30))]

    def watch(taken_s):
        reads.clear()
        feed = SimpleNamespace(take=lambda _: Frame.of(np.full((90, 160, 3), 99, np.uint8), taken_s))
        for _ in range(6):
            worker.step(feed)
        return len(reads), [report["hands"] for report in sent]

    worker, now_s, closes_while_reading = OverheadWorker(uplink, read), time.monotonic(), True
    assert watch(now_s) == (0, [])
    uplink.look = LookPermit("a", "showdown", WHOLE, now_s)
    assert watch(now_s - 1) == (0, []), "a frame from before the reveal"
    assert watch(now_s) == (3, [])
    uplink.look, closes_while_reading = LookPermit("b", "showdown", WHOLE, now_s), False
    assert watch(now_s) == (5, [{"1": ["As"]}])

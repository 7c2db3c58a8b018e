"""gunicorn's threaded worker, changed so that no one client can hold up the others.

gunicorn waits up to two seconds for a peer to close its end, on the thread that hands out every request: one tablet
that has lost its Wi-Fi would stop all tables for that long. Here that wait happens on the connection's own thread.
"""

import signal
import socket
import struct
import time
from concurrent.futures import Future
from types import FrameType
from typing import Any

from gunicorn.util import close_graceful
from gunicorn.workers.gthread import ThreadWorker

STALLED_AFTER_S = 30


class GunicornWorker(ThreadWorker):  # type: ignore[misc]  # gunicorn has no type hints
    """The one process that serves requests."""

    def init_signals(self) -> None:
        super().init_signals()
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # `pkill -HUP` reaches the worker as well as its master

    def handle_quit(self, sig: int, frame: FrameType | None) -> None:
        """Waits for the main loop, since Ctrl-C may have interrupted the holder of a lock that stopping needs."""
        self.method_queue.defer(super().handle_quit, sig, frame)

    def handle(self, conn: Any) -> object:
        if not conn.initialized:  # a request that stops half way must give its thread back
            for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
                conn.sock.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", STALLED_AFTER_S, 0))
        if (keep := super().handle(conn)) is False:
            close_graceful(conn.sock)
        return keep

    def finish_request(self, conn: Any, fs: Future[object]) -> None:
        if not fs.cancelled() and not fs.exception() and fs.result() is False:
            self.nr_conns -= 1
        else:
            super().finish_request(conn, fs)

    def _cap_keepalive(self, deadline: float) -> None:
        """Closes idle connections at once on stopping, so that they do not use up the grace period."""
        super()._cap_keepalive(time.monotonic())

"""A websocket is read on one thread and written on another, and OpenSSL allows a connection only one at a time."""

import select
import ssl
import threading
from contextlib import suppress


class TlsSocket:
    """As much of a socket as simple-websocket uses. It waits for data without the lock, so a write is never held up."""

    def __init__(self, connection: ssl.SSLSocket, timeout_s: float) -> None:
        self._connection = connection
        self._timeout_s = timeout_s
        self._lock = threading.Lock()
        self._readable = select.poll()
        self._readable.register(connection, select.POLLIN)

    def recv(self, size: int) -> bytes:
        while True:
            with self._lock, suppress(ssl.SSLWantReadError, ssl.SSLWantWriteError):
                self._connection.settimeout(0)
                return self._connection.recv(size)
            if not self._readable.poll(self._timeout_s * 1000):
                raise TimeoutError

    def sendall(self, data: bytes) -> None:
        with self._lock:
            self._connection.settimeout(self._timeout_s)
            self._connection.sendall(data)

    def close(self) -> None:
        with self._lock:
            self._connection.close()

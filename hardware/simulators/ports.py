"""The device's end of a cable: a real pseudo-terminal or a loopback socket, with no thread of its own.

As on a real cable, bytes that are written while it is unplugged, or before the host has opened its end, are lost.
"""

import os
import socket
import threading
import tty
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Self

from hardware.ports import readable


class SimulatedPort(ABC):
    """The device's end of a cable."""

    url: str
    """What a device's `port` is set to. It stays the same through replugging."""

    def __init__(self) -> None:
        self._lock = threading.RLock()

    @abstractmethod
    def _descriptor(self) -> int | None:
        """Gives the descriptor that leads to the host, if there is one now."""

    @abstractmethod
    def unplug(self) -> None: ...

    @abstractmethod
    def replug(self) -> None: ...

    def write(self, data: bytes) -> None:
        with self._lock, suppress(BlockingIOError, ConnectionError):  # nobody is listening
            while data and (descriptor := self._descriptor()) is not None:
                data = data[os.write(descriptor, data) :]

    def read(self, timeout_s: float = 0) -> bytes:
        """Gives what the host has sent, such as acknowledgements."""
        with self._lock, suppress(ConnectionError):
            if (descriptor := self._descriptor()) is not None and readable([descriptor], timeout_s):
                return os.read(descriptor, 4096)
        return b""

    def close(self) -> None:
        self.unplug()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class PseudoTerminal(SimulatedPort):
    """A terminal behind a link at `path`, which comes and goes as one in /dev/serial/by-id does."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path.absolute()
        self.url = str(self._path)
        self._ends: tuple[int, ...] = ()
        if self._path.is_symlink() and not self._path.exists():
            self._path.unlink()  # left by a simulator that was killed
        self.replug()

    def _descriptor(self) -> int | None:
        return self._ends[0] if self._ends else None

    def unplug(self) -> None:
        with self._lock:
            if self._ends:
                self._path.unlink(missing_ok=True)
                self._close_ends()

    def replug(self) -> None:
        with self._lock:
            if self._ends:
                return
            self._ends = device_end, host_end = os.openpty()
            tty.setraw(host_end)
            os.set_blocking(device_end, False)
            try:
                self._path.symlink_to(os.ttyname(host_end))
            except OSError:
                self._close_ends()
                raise

    def _close_ends(self) -> None:
        for end in self._ends:
            os.close(end)
        self._ends = ()


class LoopbackPort(SimulatedPort):
    """A serial-to-TCP server on this machine. The newest client has the line."""

    def __init__(self, number: int = 0) -> None:
        super().__init__()
        self._server = self._bound(number)
        self._number = self._server.getsockname()[1]
        self.url = f"socket://127.0.0.1:{self._number}"
        self._client: socket.socket | None = None
        self.replug()

    @staticmethod
    def _bound(number: int) -> socket.socket:
        server = socket.socket()
        server.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        server.setblocking(False)
        try:
            server.bind(("127.0.0.1", number))
        except OSError:
            server.close()
            raise
        return server

    def _descriptor(self) -> int | None:
        while self._plugged and readable([self._server.fileno()], 0):
            self._hang_up()
            self._client, _ = self._server.accept()
            self._client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._client.setblocking(False)
        return self._client.fileno() if self._client else None

    def _hang_up(self) -> None:
        if self._client:
            self._client.close()
        self._client = None

    def unplug(self) -> None:
        with self._lock:
            self.close()
            self._server = self._bound(self._number)  # keeps the number, and refuses connections

    def replug(self) -> None:
        with self._lock:
            self._server.listen()
            self._plugged = True

    def close(self) -> None:
        with self._lock:
            self._plugged = False
            self._server.close()
            self._hang_up()

"""One port, owned by one thread: open, read, parse, reply and reconnect.

The listener is called on that thread, in the order that things happened. A reply goes out only after the listener has
returned from the readings before it, so a device that waits for acknowledgements never forgets what was not stored.
The port stays claimed while it is unplugged, so that nobody else can slip in when it comes back.
"""

import os
import threading
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import Protocol

from hardware.ports import Port, claim, open_port, port_name, readable
from hardware.protocols.parser import Parser
from hardware.readings import Reading, Reply
from hardware.settings import DeviceSettings

RETRY_S = 0.2
PAUSE_S = 0.5  # silence for this long ends a burst of bytes


class Listener(Protocol):
    def opened(self) -> None: ...

    def heard(self, reading: Reading) -> None: ...

    def closed(self, why: str) -> None:
        """The port was lost, or could not be opened. It is not called when the link is stopped."""


def cause_of(error: OSError) -> str:
    return os.strerror(error.errno).lower() if error.errno and error.errno > 0 else str(error)


class Link:
    def __init__(
        self, settings: DeviceSettings, parser: Parser, listener: Listener, tap: Callable[[bytes], None] | None = None
    ) -> None:
        """`tap` is given the raw bytes as they are read."""
        self._settings, self._parser, self._listener, self._tap = settings, parser, listener, tap
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"{settings.driver} on {settings.port}", daemon=True)
        self._wake = -1

    def start(self) -> None:
        self._wake = os.eventfd(0)
        self._thread.start()

    def stop(self) -> None:
        """Returns once the port is closed. It must not be called by the listener, or under a lock that it takes."""
        if self._wake < 0 or self._stopping.is_set():
            return
        self._stopping.set()
        os.eventfd_write(self._wake, 1)
        self._thread.join()
        os.close(self._wake)

    def _run(self) -> None:
        try:
            with ExitStack() as claimed:
                self._reconnect(claimed)
        finally:
            if not self._stopping.is_set():
                self._listener.closed("its reader failed; see the service's log")

    def _reconnect(self, claimed: ExitStack) -> None:
        holder = None
        while not self._stopping.is_set():
            try:
                holder = holder or claimed.enter_context(claim(port_name(self._settings.port)))
                with ExitStack() as stack:
                    self._listen(open_port(self._settings, self._wake, stack))
            except OSError as error:
                for reading in self._parser.pause():
                    self._listener.heard(reading)
                self._listener.closed(cause_of(error))
                readable([self._wake], RETRY_S)

    def _listen(self, port: Port) -> None:
        self._listener.opened()
        data = b""
        while not self._stopping.is_set():
            data = port.read(PAUSE_S if data else None)
            self._deliver(self._parser.feed(data) if data else self._parser.pause(), port)
            if data and self._tap:
                self._tap(data)

    def _deliver(self, readings: Iterable[Reading], port: Port) -> None:
        # Replies wait for the whole read: if one fails, no card that came after it may be lost with it.
        replies = b""
        for reading in readings:
            if isinstance(reading, Reply):
                replies += reading.data
            else:
                self._listener.heard(reading)
        if replies:
            port.write(replies)

"""Runs one port on a thread of its own, which opens, reads, parses, replies and reconnects.

The listener is called on that thread, in the order that things happened. A reply goes out only after the listener has
returned from the readings before it, so a device that waits for acknowledgements never forgets what was not stored. The
port stays claimed while it is unplugged, so that nobody else can slip in when it comes back.
"""

import os
import threading
from contextlib import ExitStack
from typing import Protocol

from hardware.captures import CaptureFile
from hardware.ports import Port, claim, open_port, port_name, readable
from hardware.protocols.parser import Parser, Piece
from hardware.readings import Caution, Reading, Reply
from hardware.settings import DeviceSettings

RETRY_S = 0.2
PAUSE_S = 0.5  # silence for this long ends a burst of bytes


class Listener(Protocol):
    """Whatever is told of a link's readings and of its state."""

    def opened(self) -> None: ...

    def heard(self, reading: Reading) -> None: ...

    def closed(self, why: str) -> None:
        """Hears that the port was lost, or could not be opened. It is not called when the link is stopped."""


def cause_of(error: OSError) -> str:
    return os.strerror(error.errno).lower() if error.errno and error.errno > 0 else str(error)


class Link:
    """The connection to one device, which is made again whenever it is lost."""

    def __init__(self, settings: DeviceSettings, parser: Parser, listener: Listener) -> None:
        self._settings = settings
        self._parser = parser
        self._listener = listener
        self._capture = CaptureFile(settings.capture) if settings.capture else None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"{settings.driver} on {settings.port}", daemon=True)
        self._wake = -1

    def start(self) -> None:
        self._wake = os.eventfd(0)
        self._thread.start()

    def stop(self) -> None:
        """Closes the port, and waits for that. It must not be called by the listener, or under a lock that it takes."""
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
                self._listener.closed(cause_of(error))
                readable([self._wake], RETRY_S)

    def _listen(self, port: Port) -> None:
        if self._parser.greeting:
            port.write(self._parser.greeting)
        self._listener.opened()
        busy = False
        try:
            while not self._stopping.is_set():
                data = port.read(PAUSE_S if busy else None)
                if data or busy:
                    replies = self._pass_on(data or "pause")
                    if replies:
                        port.write(replies)
                busy = bool(data)
        except OSError:
            self._pass_on("lost")
            raise

    def _pass_on(self, piece: Piece) -> bytes:
        """Tells the listener, and returns what to reply."""
        replies = b""
        for reading in self._parser.hear(piece):
            if isinstance(reading, Reply):
                replies += reading.data
            else:
                self._listener.heard(reading)
        if self._capture and (failure := self._capture.add(piece)):
            self._capture = None  # the game matters more
            self._listener.heard(Caution(f"The capture has stopped: {failure}.", lasting=True))
        return replies

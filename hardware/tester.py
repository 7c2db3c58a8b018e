"""Tests a device away from any table: finds its port, and hears it on the caller's own thread."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NamedTuple

from serial.tools.list_ports import comports

from hardware.link import Link
from hardware.protocols.parser import Parser
from hardware.readings import Caution, Code, Deck, Face, Noise, Pulled, Reading, Reply, Status, Trouble
from hardware.settings import DeviceSettings


class Offline(NamedTuple):
    """The port was lost, or could not be opened."""

    why: str


def serial_ports(by_id: Path = Path("/dev/serial/by-id")) -> dict[str, str]:
    """Gives this machine's ports and what they are, under the names that survive replugging where they have them."""
    stable = {str(link.resolve()): str(link) for link in by_id.glob("*")}
    described = {port.device: port.description for port in comports() if port.description != "n/a"}
    paths = {port.device for port in comports()} | set(stable)
    return {stable.get(path, path): described.get(path, "serial port") for path in sorted(paths)}


def describe(reading: Reading) -> str | None:
    """Gives a reading as a line for a technician. It names cards, so it is never for a log or a table's screen."""
    match reading:
        case Pulled(card):
            return f"card {card or '??'}"
        case Face(card, cards_since):
            return f"face {card} ({cards_since} cards since)"
        case Deck(order):
            return " ".join(["deck", *(order or ["complete"])])
        case Code(text):
            return f"code {text}"
        case Trouble(code, message):
            return f"fault {code}: {message}"
        case Caution(message):
            return f"warning {message}"
        case Status(message):
            return f"status {message}"
        case Noise():
            return "error noise or a bad frame"
        case Reply():
            return None


class DeviceTester:
    """Queues what a link hears, for a command to read."""

    def __init__(self) -> None:
        self._news: SimpleQueue[Reading | Offline | None] = SimpleQueue()  # None: the port opened
        self._why = ""

    def opened(self) -> None:
        self._why = ""
        self._news.put(None)

    def heard(self, reading: Reading) -> None:
        self._news.put(reading)

    def closed(self, why: str) -> None:
        if not self._why:
            self._news.put(Offline(why))
        self._why = why

    @contextmanager
    def listening(self, settings: DeviceSettings, parser: Parser) -> Iterator[None]:
        """Keeps the port open during the block. Raises ValueError if it cannot be opened at the first try."""
        link = Link(settings, parser, self)
        link.start()
        try:
            if isinstance(first := self._news.get(), Offline):
                raise ValueError(f"cannot open {settings.port}: {first.why}")
            yield
        finally:
            link.stop()

    def news(self, seconds: float | None = None) -> Iterator[Reading | Offline]:
        deadline = None if seconds is None else time.monotonic() + seconds
        while deadline is None or time.monotonic() < deadline:
            try:
                item = self._news.get(timeout=None if deadline is None else max(0, deadline - time.monotonic()))
            except Empty:
                return
            yield Status("online again") if item is None else item

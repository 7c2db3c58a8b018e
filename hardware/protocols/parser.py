"""The base of every parser.

It gives the same readings however its bytes are cut into reads, never raises, keeps a bounded amount, and finds the
next frame after noise. Parsers take a byte at a time, which makes the first promise hold by construction; at serial
speeds the cost is some microseconds a card.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal

from hardware.readings import Noise, Reading, Trouble

Piece = bytes | Literal["pause", "lost"]
"""What can happen on a line."""


class Parser(ABC):
    """Turns one device's bytes into readings."""

    greeting = b""
    """Sent to the device whenever its port opens."""

    def hear(self, piece: Piece) -> list[Reading]:
        if isinstance(piece, bytes):
            return self.feed(piece)
        return self.pause() if piece == "pause" else self.cut()

    def feed(self, data: bytes) -> list[Reading]:
        return [reading for byte in data for reading in self._take(byte)]

    @abstractmethod
    def _take(self, byte: int) -> Sequence[Reading]:
        """Gives the readings that this byte completes."""

    def pause(self) -> list[Reading]:
        """Gives the readings that follow from the line falling silent."""
        return []

    @abstractmethod
    def cut(self) -> list[Reading]:
        """Gives the readings that follow from a lost link. Half a frame must not be joined to half of a later one."""


class StrayBytes:
    """Counts a run of bytes that belong to no frame as one error."""

    def __init__(self) -> None:
        self._running = False

    def found(self) -> list[Reading]:
        first = not self._running
        self._running = True
        return [Noise()] if first else []

    def end(self) -> None:
        self._running = False


def sequence_trouble(kind: str, last: int | None, number: int, highest: int) -> list[Reading]:
    """Gives the trouble that a frame's number shows. Devices start at 0, then count 1 to `highest` round and round."""
    if number == 0:
        return [Trouble("device_restarted", f"The {kind} restarted, and may have missed something.")]
    if last is not None and number != last % highest + 1:
        return [Trouble("sequence_gap", f"A message from the {kind} was lost. Check its cable.")]
    return []

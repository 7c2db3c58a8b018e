"""What every parser promises.

It gives the same readings however its bytes are cut into reads, never raises, keeps a bounded amount, and finds the
next frame after noise. Parsers take a byte at a time, which makes the first promise hold by construction; at serial
speeds the cost is some microseconds a card.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from hardware.readings import Reading


class Parser(ABC):
    def feed(self, data: bytes) -> list[Reading]:
        return [reading for byte in data for reading in self._take(byte)]

    @abstractmethod
    def _take(self, byte: int) -> Sequence[Reading]:
        """The readings that this byte completes."""

    @abstractmethod
    def pause(self) -> list[Reading]:
        """The line fell silent or was lost, so a frame that has begun will never end."""

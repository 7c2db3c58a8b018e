"""What all simulators share, and the faults of a line. There is no I/O here.

A dropped frame is one that is made and not sent; a repeated frame is one that is sent twice.
"""

from random import Random


class Simulator:
    """A simulated device, which may send a message again until it is acknowledged."""

    def __init__(self) -> None:
        self._ack = b""
        self._again = b""
        self._resends_left = 0

    def restart(self) -> bytes:
        """Gives the bytes that the device sends when its power goes off and on. Some send none."""
        return b""

    @property
    def awaits_reply(self) -> bool:
        return self._resends_left > 0

    def answer(self, reply: bytes) -> bytes:
        """Gives what the device sends on hearing this from the host. An empty `reply` means that it heard nothing."""
        if not self.awaits_reply or self._ack in reply:
            self._resends_left = 0
            return b""
        self._resends_left -= 1
        return self._again

    def _expect(self, ack: bytes, *, otherwise: bytes, resends: int) -> None:
        self._ack = ack
        self._again = otherwise
        self._resends_left = resends


def garble(data: bytes, random: Random) -> bytes:
    """Gives the same bytes with one of them changed."""
    at = random.randrange(len(data))
    return data[:at] + bytes([data[at] ^ random.randint(1, 255)]) + data[at + 1 :]


def noise(random: Random) -> bytes:
    """Gives what a line picks up when a plug goes in."""
    return bytes(random.randint(0x80, 0xFF) for _ in range(random.randint(1, 12)))

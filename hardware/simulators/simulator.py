"""What all simulators share, and the faults of a line. There is no I/O here.

A dropped frame is one that is made and not sent; a repeated frame is one that is sent twice.
"""

from random import Random


class Simulator:
    def restart(self) -> bytes:
        """The power goes off and on. Some devices say nothing."""
        return b""

    def answer(self, reply: bytes) -> bytes:
        """What the device sends on hearing this from the host. Empty `reply` means that it waited and heard nothing."""
        return b""


class Resender:
    """The frame that a device will send again until it is acknowledged."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._frame, self._ack, self._left = b"", b"", 0

    def expect(self, ack: bytes, otherwise: bytes) -> None:
        self._frame, self._ack, self._left = otherwise, ack, self._most

    def answer(self, reply: bytes) -> bytes:
        if not self._left or reply.endswith(self._ack):
            self._left = 0
            return b""
        self._left -= 1
        return self._frame


def garble(data: bytes, random: Random) -> bytes:
    """The same bytes with one of them changed."""
    at = random.randrange(len(data))
    return data[:at] + bytes([data[at] ^ random.randint(1, 255)]) + data[at + 1 :]


def noise(random: Random) -> bytes:
    """What a line picks up when a plug goes in."""
    return bytes(random.randint(0x80, 0xFF) for _ in range(random.randint(1, 12)))

"""Zebra's Simple Serial Interface: length, opcode, source, status, data, and the two's complement of the byte sum.

There is no start byte, and a damaged length would swallow the frames after it. So every header that could begin a
frame is kept in mind, and the first to end in a right checksum wins.

At factory settings a scanner sends bare text, with no checksum. It is asked for packets when the port opens, and again
if bare text comes, since it forgets when its power is cut.
"""

import re
from collections.abc import Sequence

from hardware.protocols.codebook import LONGEST_CODE, Codebook, plain_code
from hardware.protocols.parser import Parser, StrayBytes
from hardware.readings import Caution, Noise, Reading, Reply, Status

SCAN = 0xF3
_ACK = 0xD0
_NAK = 0xD1
_SET_PARAMETER = 0xC6
FROM_SCANNER = 0x00
_FROM_HOST = 0x04
RESENT = 0x01
CONTINUED = 0x02
_HEADER = 4
_LONGEST_FRAME = 257


def frame(opcode: int, source: int, status: int, data: bytes = b"") -> bytes:
    body = bytes([_HEADER + len(data), opcode, source, status]) + data
    return body + (-sum(body) & 0xFFFF).to_bytes(2)


ACK = frame(_ACK, _FROM_HOST, 0)
NAK = frame(_NAK, _FROM_HOST, 0, b"\x01")
SEND_PACKETS = frame(_SET_PARAMETER, _FROM_HOST, 0, b"\xff\xee\x01")  # no beep; parameter EE is 1
_BARE_TEXT = re.compile(rb"[ -~]{2,}[\r\n]*")


class ZebraSsi(Parser):
    greeting = SEND_PACKETS

    def __init__(self, book: Codebook) -> None:
        self._book = book
        self._buffer = bytearray()
        self._due: list[tuple[int, int]] = []  # for each possible frame: the byte count at which it ends, and its size
        self._count = 0  # bytes since the last good frame
        self._strays = StrayBytes()
        self._last_data: bytes | None = None
        self._text = b""  # of a scan that takes several frames

    def _take(self, byte: int) -> Sequence[Reading]:
        buffer = self._buffer
        buffer.append(byte)
        del buffer[:-_LONGEST_FRAME]
        self._count += 1
        if len(buffer) >= _HEADER and buffer[-2] == FROM_SCANNER and buffer[-4] >= _HEADER:
            size = buffer[-4] + 2
            self._due.append((self._count - _HEADER + size, size))
        if not self._due:
            return self._strays.found() if self._count >= _HEADER else ()
        ending = [bytes(buffer[-size:]) for end, size in self._due if end == self._count]
        if not ending:
            return ()
        self._due = [due for due in self._due if due[0] > self._count]
        for whole in ending:
            if whole == frame(whole[1], whole[2], whole[3], whole[4:-2]):
                return self._frame(whole)
        if any(whole[1] == SCAN for whole in ending):
            return [*self._strays.found(), Reply(NAK)]
        return self._strays.found()

    def pause(self) -> list[Reading]:
        if not _BARE_TEXT.fullmatch(self._buffer):
            return []
        self._forget_bytes()
        return [Caution("The scanner had lost its settings, so a card went unread."), Reply(SEND_PACKETS)]

    def cut(self) -> list[Reading]:
        self._forget_bytes()
        return []

    def _forget_bytes(self) -> None:
        self._buffer.clear()
        self._due.clear()
        self._count = 0
        self._strays.end()

    def _frame(self, whole: bytes) -> list[Reading]:
        opcode = whole[1]
        status = whole[3]
        data = whole[4:-2]
        after_noise = self._count > len(whole)
        readings = self._strays.found() if after_noise else []
        self._forget_bytes()
        if opcode in (_ACK, _NAK):
            return readings
        if opcode != SCAN:
            return [*readings, Status(f"message {opcode:02X}"), Reply(ACK)]
        # Straight after its original, a resend means that our answer was lost. After noise it is a scan that we missed.
        if not (status & RESENT and data == self._last_data and not after_noise):
            self._last_data = data
            readings += self._scan(data[1:], bool(status & CONTINUED))
        return [*readings, Reply(ACK)]

    def _scan(self, text: bytes, continued: bool) -> list[Reading]:
        self._text = (self._text + text)[: 2 * LONGEST_CODE]
        if continued:
            return []
        code = plain_code(self._text.decode("latin-1"))
        self._text = b""
        if not code:
            return [Noise()]
        known = self._book.known(code)
        return [known] if known else self._book.foreign()

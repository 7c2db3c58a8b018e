"""The Angel Eye II-EX shoe. The host never transmits.

A frame is `05`, a sequence digit, a type letter, the payload, `03`, and the XOR of the bytes from the sequence through
`03` as two hex digits. Each is sent three times, so a frame equal to the last is dropped. Some units withhold a card's
face until a later frame, which names the card by its baccarat position; those positions are forgotten after a gap or a
restart, since a face given to the wrong card is worse than none.
"""

import re
from collections import deque
from collections.abc import Sequence
from functools import reduce
from operator import xor

from hardware.protocols.parser import Parser, StrayBytes, sequence_trouble
from hardware.readings import RANKS, Caution, Face, Noise, Pulled, Reading, Status, Trouble

_SUITS = "dcsh"
CARD_BYTES = {
    rank + suit: 0x80 | suit_number << 4 | rank_number
    for suit_number, suit in enumerate(_SUITS, 1)
    for rank_number, rank in enumerate(RANKS, 1)
}
_CARDS = {byte: card for card, byte in CARD_BYTES.items()}
WITHHELD = 0x80
HIGHEST_SEQUENCE = 9

_START = 0x05
_LONGEST_FRAME = 14
# The last choice lets an unknown type keep the sequence whole.
_FRAME = re.compile(
    rb"\x05\d(?:[SPC]|[DdRIi]..|[EeGL].|M.{6}|(?![SPCDdRIiEeGLM])[A-Za-z][\x80-\xff]{0,8})\x03[0-9A-F]{2}\Z", re.DOTALL
)
_STATUSES = {"S": "start", "P": "standby", "C": "cut card", "e": "error cleared", "G": "baccarat result", "L": "lock"}
_UNREADABLE = 1
_WRONG_DECK = 6
_ERRORS = {2: "an overdraw", 3: "misuse of a button", 4: "a card pushed back", 5: "a card pushed back", 7: "a timeout"}


def frame(sequence: int, kind: str, payload: bytes = b"") -> bytes:
    body = f"{sequence}{kind}".encode() + payload + b"\x03"
    return b"\x05%b%02X" % (body, reduce(xor, body))


class AngelEye(Parser):
    def __init__(self) -> None:
        self.frames = 0  # valid ones, repeats included
        self.events = 0
        self._buffer = bytearray()
        self._strays = StrayBytes()
        self._last_frame = b""
        self._sequence: int | None = None
        self._pulled = 0
        self._withheld: dict[int, int] = {}  # position: the card's number among those pulled
        self._overdrawn: deque[int] = deque(maxlen=16)

    def _take(self, byte: int) -> Sequence[Reading]:
        buffer = self._buffer
        if not buffer and byte != _START:
            return self._strays.found()
        buffer.append(byte)
        if len(buffer) > 5 and buffer[-3] == 0x03 and (found := _FRAME.search(bytes(buffer))):
            whole = found[0]
            if whole == frame(int(whole[1:2]), chr(whole[2]), whole[3:-3]):
                noise = self._strays.found() if found.start() else []
                buffer.clear()
                self._strays.end()
                return noise + self._frame(whole)
        if len(buffer) >= _LONGEST_FRAME:
            del buffer[0]
            return self._strays.found()
        return ()

    def cut(self) -> list[Reading]:
        self._buffer.clear()
        return []

    def _frame(self, whole: bytes) -> list[Reading]:
        self.frames += 1
        if whole == self._last_frame:
            return []
        self.events += 1
        sequence = int(whole[1:2])
        trouble = sequence_trouble("shoe", self._sequence, sequence, HIGHEST_SEQUENCE)
        self._last_frame = whole
        self._sequence = sequence
        if trouble:
            self._withheld.clear()
            self._overdrawn.clear()
        return trouble + self._event(chr(whole[2]), whole[3:-3])

    def _event(self, kind: str, payload: bytes) -> list[Reading]:
        if kind == "R" and self._overdrawn:  # it left the shoe when it was overdrawn, and only now has a position
            number = self._withheld[payload[0]] = self._overdrawn.popleft()
            return self._face(number, payload[1]) if payload[1] != WITHHELD else []
        if kind in "DdR":
            return self._pull(kind, *payload)
        if kind == "I" and payload[0] in self._withheld:
            return self._face(self._withheld.pop(payload[0]), payload[1])
        if kind == "i" and self._overdrawn:
            return self._face(self._overdrawn.popleft(), payload[1])
        if kind == "E":
            return self._error(payload[0] & 0x3F)
        return [Status(_STATUSES.get(kind, f"message {kind}"), all_clear=kind == "e")]

    def _pull(self, kind: str, position: int, card: int) -> list[Reading]:
        self._pulled += 1
        self._withheld.pop(position, None)
        if kind == "d":
            self._overdrawn.append(self._pulled)
        elif card not in _CARDS:
            self._withheld[position] = self._pulled
        return [Pulled(_CARDS.get(card))]

    def _face(self, number: int, card: int) -> list[Reading]:
        return [Face(_CARDS[card], self._pulled - number) if card in _CARDS else Noise()]

    def _error(self, code: int) -> list[Reading]:
        if code == _UNREADABLE:
            self._pulled += 1
            return [Pulled(None)]
        if code == _WRONG_DECK:
            return [Trouble("foreign_card", "The shoe found a card with another deck's code.")]
        return [Caution(f"The shoe reported {_ERRORS.get(code, f'error {code}')}.")]

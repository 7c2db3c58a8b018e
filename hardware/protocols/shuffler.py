"""Pitwatch's own shuffler protocol, as no maker publishes one. docs/devices.md defines it.

A frame is `$PW,sequence,TYPE,fields*CRC`, and is sent until it is acknowledged. The order comes only with `DECK`, when
the deck is handed over, so the deck that is being shuffled during a round is never taken for the one in play.
"""

import re
from binascii import crc_hqx
from collections.abc import Sequence

from hardware.protocols.parser import Parser, StrayBytes, sequence_trouble
from hardware.readings import CARDS, Caution, Deck, Reading, Reply, Status, Trouble

HIGHEST_SEQUENCE = 255
_LONGEST_FRAME = 256
_FRAME = re.compile(rb"\$PW,(\d{1,3}),([ -~]+)\*[0-9A-F]{4}")
_SHUFFLED = re.compile(r"SHUFFLED,([AB]),(\d{1,3}),(\d{1,3}),(\d{1,3})")
_DECK = re.compile(r"DECK,([AB]),(\d{1,3})(?:,(.*))?")
_STATUSES = {"START": "start", "CLEAR": "jam cleared", "PACKET": "packet delivered"}


def frame(sequence: int, message: str) -> bytes:
    body = f"PW,{sequence},{message}".encode()
    return b"$%b*%04X\r\n" % (body, crc_hqx(body, 0xFFFF))


def _deck_trouble(deck: str, count: int, wrong_cards: bool) -> list[Reading]:
    if count != len(CARDS):
        message = f"The shuffler counted {count} cards in deck {deck}, not {len(CARDS)}."
        return [Trouble("short_deck" if count < len(CARDS) else "long_deck", message)]
    if wrong_cards:
        return [Trouble("foreign_card", f"The shuffler found a card that does not belong in deck {deck}.")]
    return []


class Shuffler(Parser):
    def __init__(self, reads_cards: bool = True) -> None:
        self._reads_cards = reads_cards
        self._buffer = bytearray()
        self._strays = StrayBytes()
        self._last_frame = b""
        self._sequence: int | None = None

    def _take(self, byte: int) -> Sequence[Reading]:
        buffer = self._buffer
        if byte == ord("$"):
            noise = self._strays.found() if buffer else []
            buffer[:] = b"$"
            return noise
        if not buffer:
            return () if byte in b"\r\n" else self._strays.found()
        buffer.append(byte)
        if len(buffer) < _LONGEST_FRAME and (len(buffer) < 5 or buffer[-5] != ord("*")):
            return ()
        whole = bytes(buffer)
        buffer.clear()
        found = _FRAME.fullmatch(whole)
        if not found or int(whole[-4:], 16) != crc_hqx(whole[1:-5], 0xFFFF):
            return self._strays.found()
        self._strays.end()
        return self._frame(whole, int(found[1]), found[2].decode())

    def cut(self) -> list[Reading]:
        self._buffer.clear()
        return []

    def _frame(self, whole: bytes, sequence: int, message: str) -> list[Reading]:
        if message == "ACK":
            return []
        readings: list[Reading] = []
        if whole != self._last_frame:
            readings = sequence_trouble("shuffler", self._sequence, sequence, HIGHEST_SEQUENCE) + self._event(message)
            self._last_frame = whole
            self._sequence = sequence
        return [*readings, Reply(frame(sequence, "ACK"))]

    def _event(self, message: str) -> list[Reading]:
        if shuffled := _SHUFFLED.fullmatch(message):
            deck, count, missing, extra = shuffled.groups()
            return _deck_trouble(deck, int(count), int(missing) + int(extra) > 0) or [Status(f"deck {deck} shuffled")]
        if handed := _DECK.fullmatch(message):
            return self._handed_over(handed[1], int(handed[2]), handed[3] or "")
        kind = message.partition(",")[0]
        if kind == "JAM":
            return [Trouble("jam", "The shuffler has jammed. Clear it without showing any card.")]
        if kind in _STATUSES:
            return [Status(_STATUSES[kind], all_clear=kind == "CLEAR")]
        return [Caution("The shuffler sent a message that Pitwatch does not know.")]

    def _handed_over(self, deck: str, count: int, cards: str) -> list[Reading]:
        order = tuple(cards[at : at + 2].capitalize() for at in range(0, len(cards), 2))
        if trouble := _deck_trouble(deck, count, bool(order) and sorted(order) != sorted(CARDS)):
            return trouble
        if self._reads_cards and not order:
            return [Deck(None), Caution("The shuffler gave no order. If it cannot read cards, set reads_cards: false.")]
        return [Deck(order if self._reads_cards else None)]

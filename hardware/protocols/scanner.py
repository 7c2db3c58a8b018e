"""Barcode scanners and RFID readers that send one code a line, bare or as `reader|HEXUID`.

Start-up banners and other lines that look nothing like a card are passed over. A tag is read over and over while it
lies on its reader, so the same tag again counts only after a pause. With `acknowledge`, a doubtful line is asked for
twice more before it is believed.
"""

from collections.abc import Sequence

from hardware.protocols.codebook import LONGEST_CODE, Codebook, is_text, plain_code
from hardware.protocols.parser import Parser
from hardware.readings import Noise, Reading, Reply, Status

ACK = b"\x06"
NAK = b"\x15"
_MOST_RESENDS = 2


class Scanner(Parser):
    def __init__(self, book: Codebook, terminator: str | None = None, acknowledge: bool = False) -> None:
        self._book = book
        self._acknowledge = acknowledge
        self._terminators = (terminator.encode(),) if terminator else (b"\r", b"\n")
        self._line = bytearray()
        self._tags: dict[str, str] = {}  # reader: the tag that lies on it
        self._resends = 0

    def _take(self, byte: int) -> Sequence[Reading]:
        self._line.append(byte)
        for terminator in self._terminators:
            if self._line.endswith(terminator):
                del self._line[-len(terminator) :]
                return self._end_line()
        if len(self._line) > 2 * LONGEST_CODE:
            del self._line[0]
        return ()

    def pause(self) -> list[Reading]:
        self._tags.clear()
        return self.cut()

    def cut(self) -> list[Reading]:
        # With no terminator even a known code may be the start of a longer one, so it is not believed.
        _, code = self._taken()
        if not code:
            return []
        return [Noise()] if self._acknowledge else self._book.unfinished(code)

    def _taken(self) -> tuple[str, str]:
        reader, _, code = self._line.decode("latin-1").rpartition("|")
        self._line.clear()
        return reader.strip(), plain_code(code)

    def _end_line(self) -> list[Reading]:
        reader, code = self._taken()
        if not code:
            return []
        if reader and self._tags.get(reader) == code:
            return self._accepted([])
        known = self._book.known(code)
        readings = [known] if known else self._book.doubtful(code)
        if not readings:
            return [Status("a line that is no card's") if is_text(code) else Noise()]
        if not known and self._acknowledge and self._resends < _MOST_RESENDS:
            self._resends += 1
            return [Noise(), Reply(NAK)]
        if reader:
            self._tags = dict([*self._tags.items(), (reader, code)][-32:])
        return self._accepted(readings)

    def _accepted(self, readings: list[Reading]) -> list[Reading]:
        self._resends = 0
        return [*readings, Reply(ACK)] if self._acknowledge else readings

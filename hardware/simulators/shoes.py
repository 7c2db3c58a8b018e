"""Shoes and scanners, as the bytes that they send. There is no I/O here."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from hardware.protocols import angel_eye, scanner, zebra_ssi
from hardware.simulators.simulator import Simulator


class Shoe(Simulator, ABC):
    """A simulated device that reads cards one at a time."""

    @abstractmethod
    def pull(self, card: str) -> bytes: ...

    @abstractmethod
    def unread(self) -> bytes:
        """Gives the bytes for a card that leaves unread."""

    def foreign(self) -> bytes:
        """Gives the bytes for a card of another deck. To most devices it is merely unreadable."""
        return self.unread()

    def faces(self) -> bytes:
        """Gives the bytes for the faces that were withheld so far."""
        return b""


class BeeTekShoe(Shoe):
    def pull(self, card: str) -> bytes:
        return f"[Manual Burn Cards]<Card:{card.upper()}>\r\n".encode()

    def unread(self) -> bytes:
        return b"[Game]<Alarm:E3 Card Not Read>\r\n"


class AngelEyeShoe(Shoe):
    def __init__(self, withhold: bool = False) -> None:
        """Makes a shoe. With `withhold`, cards leave with no face until `faces` is called."""
        super().__init__()
        self._withhold = withhold
        self._sequence = self._pulled = 0
        self._withheld: dict[int, int] = {}

    def _send(self, kind: str, *payload: int) -> bytes:
        self._sequence = self._sequence % angel_eye.HIGHEST_SEQUENCE + 1
        return angel_eye.frame(self._sequence, kind, bytes(payload)) * 3

    def pull(self, card: str) -> bytes:
        destination, ordinal = divmod(self._pulled % (8 * 15), 15)
        position = 0x80 | destination << 4 | ordinal + 1
        face = angel_eye.CARD_BYTES[card]
        self._pulled += 1
        if self._withhold:
            self._withheld[position] = face
            face = angel_eye.WITHHELD
        return self._send("D", position, face)

    def faces(self) -> bytes:
        withheld = self._withheld
        self._withheld = {}
        return b"".join(self._send("I", position, face) for position, face in withheld.items())

    def unread(self) -> bytes:
        return self._send("E", 0x81) + self._send("e", 0x81)

    def foreign(self) -> bytes:
        return self._send("D", 0x80, angel_eye.WITHHELD) + self._send("E", 0x86) + self._send("e", 0x86)

    def restart(self) -> bytes:
        self._sequence = 0
        self._withheld = {}
        return angel_eye.frame(0, "S") * 3


class _CodeReader(Shoe):
    def __init__(self, codes: Mapping[str, str] | None = None) -> None:
        """Makes a reader of the enrolled deck `codes`. Without one, a card's code is its name."""
        super().__init__()
        self._codes = {card: code for code, card in (codes or {}).items()}

    @abstractmethod
    def scan(self, code: str) -> bytes: ...

    def pull(self, card: str) -> bytes:
        return self.scan(self._codes.get(card, card.upper()))

    def unread(self) -> bytes:
        return self.scan("NR")

    def foreign(self) -> bytes:
        return self.scan("F0F0F0F0F0F0F0")


class PlainScanner(_CodeReader):
    def __init__(
        self, codes: Mapping[str, str] | None = None, terminator: str | None = None, acknowledge: bool = False
    ) -> None:
        super().__init__(codes)
        self._terminator = terminator or "\r\n"
        self._acknowledge = acknowledge

    def scan(self, code: str) -> bytes:
        line = (code + self._terminator).encode()
        if self._acknowledge:
            self._expect(scanner.ACK, otherwise=line, resends=2)
        return line

    def restart(self) -> bytes:
        return f"Card reader ready{self._terminator}".encode()


class ZebraScanner(_CodeReader):
    def scan(self, code: str) -> bytes:
        data = b"\x01" + code.encode()  # Code 39
        first = zebra_ssi.frame(zebra_ssi.SCAN, zebra_ssi.FROM_SCANNER, 0, data)
        again = zebra_ssi.frame(zebra_ssi.SCAN, zebra_ssi.FROM_SCANNER, zebra_ssi.RESENT, data)
        self._expect(zebra_ssi.ACK, otherwise=again, resends=2)
        return first

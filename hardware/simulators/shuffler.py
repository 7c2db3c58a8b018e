"""A shuffler that speaks Pitwatch's own protocol, with decks A and B in turn. There is no I/O here."""

from collections.abc import Sequence

from hardware.protocols.shuffler import HIGHEST_SEQUENCE, frame
from hardware.readings import CARDS
from hardware.simulators.simulator import Simulator


class ShufflingMachine(Simulator):
    def __init__(self, reads_cards: bool = True) -> None:
        super().__init__()
        self._reads_cards = reads_cards
        self._sequence = 0
        self._inside = "A"

    def _send(self, message: str) -> bytes:
        self._sequence = 0 if message == "START" else self._sequence % HIGHEST_SEQUENCE + 1
        data = frame(self._sequence, message)
        self._expect(frame(self._sequence, "ACK"), otherwise=data, resends=6)
        return data

    def shuffled(self, missing: int = 0, extra: int = 0) -> bytes:
        """Gives the bytes for a deck that is shuffled and counted. One card missing and one extra is a foreign card."""
        return self._send(f"SHUFFLED,{self._inside},{len(CARDS) - missing + extra},{missing},{extra}")

    def hand_over(self, order: Sequence[str]) -> bytes:
        """Gives the bytes for a deck that the dealer takes, top card first, and swaps for the other one."""
        deck = self._inside
        self._inside = "B" if self._inside == "A" else "A"
        return self._send(f"DECK,{deck},{len(order)}" + ("," + "".join(order) if self._reads_cards else ""))

    def packet(self) -> bytes:
        return self._send("PACKET,3")

    def jam(self) -> bytes:
        return self._send("JAM")

    def clear(self) -> bytes:
        return self._send("CLEAR")

    def restart(self) -> bytes:
        return self._send("START")

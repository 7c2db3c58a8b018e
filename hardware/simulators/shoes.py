"""Shoes and scanners, as the bytes that they send. There is no I/O here."""

from abc import ABC, abstractmethod


class Shoe(ABC):
    @abstractmethod
    def pull(self, card: str) -> bytes: ...

    @abstractmethod
    def unread(self) -> bytes:
        """A card leaves, and the device cannot read it."""

    def restart(self) -> bytes:
        """The power goes off and on. Most devices say nothing."""
        return b""


class BeeTekShoe(Shoe):
    def pull(self, card: str) -> bytes:
        return f"[Manual Burn Cards]<Card:{card.upper()}>\r\n".encode()

    def unread(self) -> bytes:
        return b"[Game]<Alarm:E3 Card Not Read>\r\n"

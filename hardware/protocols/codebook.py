"""Says what a scanned code means. Without an enrolled deck, a code is the card's name, such as `AS` or `10H`.

A code is never corrected to the nearest card. One that is nearly a card's keeps a card's place, unread.
"""

import re
from collections.abc import Mapping

from hardware.readings import CARD_NAMES, Code, Noise, Pulled, Reading, Trouble

LONGEST_CODE = 128
_NO_READ = {"NR", "NOREAD", "NO READ"}  # what a scanner may be set to send when it fails
_TAG = re.compile(r"[0-9A-Fa-f]{2}(?:[ :]*[0-9A-Fa-f]{2})+")


def plain_code(text: str) -> str:
    """Gives a code in its one spelling: a tag's number in capitals without spacing, and any other code trimmed."""
    text = text.strip(" \t\r\n")
    return re.sub("[ :]", "", text).upper() if _TAG.fullmatch(text) else text


def is_text(code: str) -> bool:
    return code.isascii() and code.isprintable()


def _one_slip_apart(one: str, other: str) -> bool:
    """Whether one changed, added or lost character would turn one code into the other."""
    if abs(len(one) - len(other)) > 1:
        return False
    at = next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
    return one[at + 1 :] in (other[at + 1 :], other[at:]) or one[at:] == other[at + 1 :]


class Codebook:
    """The cards that scanned codes stand for."""

    def __init__(self, codes: Mapping[str, str] | None = None) -> None:
        self._enrolled = codes is not None
        self._cards = codes or {spelling: card for name, card in CARD_NAMES.items() for spelling in (name, card)}
        self._lengths = {len(code) for code in self._cards}

    def known(self, code: str) -> Reading | None:
        if code in self._cards:
            return Pulled(self._cards[code])
        return Pulled(None) if code in _NO_READ else None

    def foreign(self) -> list[Reading]:
        """Gives the readings for a sound code that is no card's. The card comes first, as it may start the deal."""
        return [Pulled(None), Trouble("foreign_card", "A card was scanned that is not of the enrolled deck.")]

    def doubtful(self, code: str) -> list[Reading]:
        """Gives the readings for an unknown code with no checksum: none, if it looks nothing like a card's."""
        if self._two_run_together(code):
            return [Noise(), Pulled(None), Pulled(None)]
        shaped_like_ours = len(code) in self._lengths and code.isalnum() and not code.isalpha()
        if self._enrolled and is_text(code) and (shaped_like_ours or (len(code) >= 8 and _TAG.fullmatch(code))):
            return self.foreign()
        after_noise = not is_text(code) and any(code[-length:] in self._cards for length in self._lengths)
        if after_noise or any(_one_slip_apart(code, known) for known in self._cards):
            return [Noise(), Pulled(None)]
        return []

    def unfinished(self, code: str) -> list[Reading]:
        """Gives the readings for a line that never ended."""
        return [Noise(), Pulled(None)] if self.known(code) or self.doubtful(code) else [Noise()]

    def _two_run_together(self, code: str) -> bool:
        return any(
            code[:length] in self._cards and (code[length:] in self._cards or code[length + 1 :] in self._cards)
            for length in self._lengths
        )


class BlankCodebook(Codebook):
    """The codebook for enrolment, which passes every code on as it is, except what looks like a reader's greeting."""

    def known(self, code: str) -> Reading | None:
        if code in _NO_READ:
            return Pulled(None)
        return Code(code) if code and is_text(code) and " " not in code and len(code) < LONGEST_CODE else None

    def doubtful(self, code: str) -> list[Reading]:
        return []

"""The Bee-Tek shoe: ASCII such as `[Manual Burn Cards]<Card:4S>`, with no checksum and no sequence number.

Only a perfect `<Card:4S>` names a card. A damaged message that can still be recognised as a card's keeps its place as
an unread card, because dropping it would move every later card to the wrong seat. So the stream is cut into words at
brackets and line ends, and a word is judged by either of its ends: one bad byte cannot spoil both.
"""

import re
from collections.abc import Sequence

from hardware.protocols.parser import Parser
from hardware.readings import Caution, Noise, Pulled, Reading, card_named

_BREAKS = frozenset(b"<>[]\r\n")
_LONGEST_WORD = 64
_MODES = {"", "Manual Burn Cards", "Game", "GameAlarm"}
_UNREAD = {"<Alarm:E3 Card Not Read>", "<Game>"}
_WARNING = re.compile(r"<(W0x[0-9A-Fa-f]{2})>|<Alarm:(E(?!3)\d{1,2})\b(?!.*Not Read).*>")
_CARD_HEAD = re.compile(r"^<Card(?!s\W?$| Not)|(?<!Burn )Card:|Alarm:E3", re.DOTALL)
_CARD_TAIL = re.compile(r":(?:10|[2-9TJQKA])[CDHS]>$|Not Read>$")


class BeeTek(Parser):
    def __init__(self) -> None:
        self._opener = ""
        self._word = bytearray()
        self._place_kept = False  # the last word was the first half of a damaged message

    def _take(self, byte: int) -> Sequence[Reading]:
        if byte in _BREAKS:
            return self._end_word(chr(byte))
        self._word.append(byte)
        if len(self._word) > _LONGEST_WORD:
            del self._word[0]
        return ()

    def pause(self) -> list[Reading]:
        # The place is kept now. Left until the next bytes, it might be kept in the next round.
        return self.cut() if _CARD_HEAD.search(self._opener + self._word.decode("latin-1")) else []

    def cut(self) -> list[Reading]:
        return self._end_word("")

    def _end_word(self, closer: str) -> list[Reading]:
        word = self._word.decode("latin-1")
        message = self._opener + word + closer
        place_kept = self._place_kept
        self._place_kept = False
        self._opener = closer
        self._word.clear()
        if message.startswith("<Card:") and closer == ">" and (card := card_named(word[5:].strip())):
            return [Pulled(card)]
        if message in _UNREAD:
            return [Pulled(None)]
        if warning := _WARNING.fullmatch(message):
            return [Caution(f"The shoe gave warning {warning[1] or warning[2]}.")]
        if _CARD_HEAD.search(message) or (_CARD_TAIL.search(message) and not place_kept):
            self._place_kept = True
            return [Noise(), Pulled(None)]
        return [] if word.strip() in _MODES else [Noise()]

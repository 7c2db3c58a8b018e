"""Learns a deck's codes from one pass in a known order.

One missed or stray scan would give every later card its neighbour's name, and every round would then pay wrongly. So
the pass ends with the first card again: that comes exactly 52 scans after itself only if nothing slipped.
"""

from collections.abc import Mapping, Sequence

from hardware.readings import CARDS


class Enrolment:
    """One pass of a deck through a scanner. Every problem is a ValueError."""

    def __init__(self, order: Sequence[str], earlier: Mapping[str, str]) -> None:
        """Begins a pass. `earlier` holds the codes of the decks that this one joins."""
        if sorted(order) != sorted(CARDS):
            raise ValueError("the order must name each of the 52 cards once")
        self._order = order
        self._earlier = earlier
        self._scanned: list[str] = []
        self.done = False

    @property
    def prompt(self) -> str:
        count = len(self._scanned)
        if count < len(CARDS):
            return f"Scan {self._order[count]} ({count + 1} of {len(CARDS)})."
        return f"Scan {self._order[0]} again to finish."

    @property
    def codes(self) -> dict[str, str]:
        return {**self._earlier, **dict(zip(self._scanned, self._order, strict=True))}

    def scan(self, code: str) -> None:
        if self._scanned[-1:] == [code]:
            return  # the same card, read twice
        if len(self._scanned) == len(CARDS):
            if code != self._scanned[0]:
                raise ValueError(f"that was not {self._order[0]} again, so there was a scan too many")
            self.done = True
            return
        card = self._order[len(self._scanned)]
        if code in self._scanned:
            earlier = self._order[self._scanned.index(code)]
            raise ValueError(f"the code for {card} was already scanned as {earlier}, so a card was missed or repeated")
        if self._earlier.get(code, card) != card:
            raise ValueError(f"the code for {card} is already enrolled as {self._earlier[code]}")
        self._scanned.append(code)

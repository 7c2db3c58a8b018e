"""The numbers on the cage's slips. Each is taken once in the whole venue, whatever the table or the kind of count."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from service.basics.clock import DAY_MS
from service.journal.counts import ChipCount
from service.ledger.clock_steps import last_id_before
from service.ledger.events.chips import ChipsCounted
from service.ledger.ledger import Ledger
from service.ledger.lookup import newest_first, values_of
from service.ledger.search import NEVER

TAKEN_FOR_MS = 366 * DAY_MS  # a cage's series may begin again after a year

_LABEL = re.compile(r"^(?:slip)?(?:number|no|nr)?(?=\d)|^slip(?=.)")
_LEADING_ZEROS = re.compile(r"(?<!\d)0+(?=\d)")


def slip_key(typed: str) -> str:
    """Gives a slip's number without its spelling, so `F-0017`, `f 17` and `Slip F17` are one. It may be empty."""
    plain = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed).casefold()))
    return _LEADING_ZEROS.sub("", _LABEL.sub("", plain))


class SlipNumbers:
    """Finds counts by their slip's number. It reads the past year's when first asked. Call it under a lock."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._ids: dict[str, list[int]] = defaultdict(list)  # by `slip_key`
        self._read_to: int | None = None

    def counts_with(self, slip: str, now_ms: int) -> Iterator[ChipCount]:
        """Gives the counts of the past year that have this number, and have not been corrected."""
        self._catch_up(now_ms)
        for entry in self._ledger.with_ids(self._ids.get(slip_key(slip), [])):
            corrections = newest_first(self._ledger, ChipsCounted.type, after=entry.id, where={"replaces": [entry.id]})
            if now_ms - entry.time_ms < TAKEN_FOR_MS and not any(corrections):
                yield ChipCount.of(entry)

    def _catch_up(self, now_ms: int) -> None:
        if self._read_to is None:
            self._read_to = last_id_before(self._ledger, now_ms - TAKEN_FOR_MS, NEVER)
        last = self._ledger.last_id()
        for entry_id, slip in values_of(self._ledger, ChipsCounted.type, "slip", self._read_to, last):
            self._ids[slip_key(slip)].append(entry_id)
        self._read_to = last

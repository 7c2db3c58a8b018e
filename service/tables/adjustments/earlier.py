"""A table as it was at some time, for play that is entered later."""

from bisect import bisect_right
from typing import NamedTuple

from service.games.game import Json
from service.ledger.closed import ROUND_CLOSED, ROUND_OPENED
from service.ledger.entry import Entry
from service.ledger.ledger import Ledger
from service.tables.arrangements import TABLE_EVENTS, Arrangements
from service.tables.rule_changes import RULE_EVENTS, Offer, RuleHistory

_NEAR_MS = 60_000


class Then(NamedTuple):
    terms: Json
    arrangements: Arrangements
    was_on_record: bool  # False before the table's first entry
    was_playing: bool  # whether rounds were being finished about then


class Earlier:
    """Remembers what it reads, since a sheet asks about much the same time again and again."""

    def __init__(self, ledger: Ledger, table: str, rounds: int) -> None:
        self._ledger, self._table, self._rounds = ledger, table, rounds
        self._rules = RuleHistory(ledger.entries(*RULE_EVENTS))
        self._opened_ms: dict[int, int] = {}
        self._entries: dict[int, list[Entry]] = {}
        self._folded: dict[tuple[int, int], tuple[Json, Arrangements]] = {}

    def at(self, time_ms: int) -> Then:
        begun = bisect_right(range(1, self._rounds + 1), time_ms, key=self._opened)
        number = max(begun, 1)
        if number not in self._entries:
            self._entries[number] = self._ledger.round_entries(self._table, number)
        entries = self._entries[number]
        past = [entry for entry in entries if entry.time_ms <= time_ms] or entries[:1]
        if (key := (number, len(past))) not in self._folded:
            self._folded[key] = _fold(past)
        ends_ms = [
            entry.time_ms for entry in entries if entry.type == ROUND_CLOSED and "played_at_ms" not in entry.data_json
        ]
        playing = any(abs(end_ms - time_ms) < _NEAR_MS for end_ms in ends_ms)
        terms, arrangements = self._folded[key]
        for change in self._rules.applied_late(self._table, time_ms):
            terms = terms | change.offer.over(Offer(terms["game"], terms["rules"]))._asdict()
        return Then(terms, arrangements, begun > 0, playing)

    def _opened(self, number: int) -> int:
        if number not in self._opened_ms:
            self._opened_ms[number] = self._ledger.round_entries(self._table, number, ROUND_OPENED)[0].time_ms
        return self._opened_ms[number]


def _fold(entries: list[Entry]) -> tuple[Json, Arrangements]:
    for entry in entries:
        if entry.type == ROUND_OPENED:
            terms, arrangements = entry.data["terms"], Arrangements(**entry.data["pit"])
        elif change := TABLE_EVENTS.get(entry.type):
            arrangements = change(arrangements, entry.data)
    return terms, arrangements

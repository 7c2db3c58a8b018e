"""A table as it was at some time, for play and counts that are entered later."""

from bisect import bisect_right
from functools import cache
from typing import NamedTuple

from service.games.game import Json, Refusal
from service.ledger.clock_steps import Timeline
from service.ledger.closed import ROUND_CLOSED, ROUND_OPENED
from service.ledger.entry import Entry
from service.ledger.ledger import Ledger
from service.tables.arrangements import TABLE_EVENTS, Arrangements
from service.tables.rule_changes import RULE_EVENTS, Offer, RuleHistory

_YEAR_2000_MS = 946_684_800_000


def require_past(time_ms: int, now_ms: int) -> None:
    if time_ms < _YEAR_2000_MS:
        raise Refusal("too_early", "That time is before the year 2000. A program gives milliseconds, not seconds.")
    if time_ms > now_ms:
        raise Refusal("in_the_future", "That time is in the future.")


class Then(NamedTuple):
    number: int  # of the round that was not yet over
    terms: Json
    arrangements: Arrangements
    was_on_record: bool  # False before the table's first entry
    ends_ms: list[int]  # when that round and the one before were finished, unless they came from paper


class Earlier:
    """Remembers what it reads, since a sheet asks about much the same time again and again."""

    def __init__(self, ledger: Ledger, table: str, rounds: int) -> None:
        self._table, self._rounds, self._timeline = table, rounds, Timeline(ledger)
        self._rules = RuleHistory(ledger.entries(*RULE_EVENTS))
        self._entries = cache(lambda number, kind=None: ledger.round_entries(table, number, kind))
        self._folded: dict[tuple[int, int], tuple[Json, Arrangements]] = {}

    def at(self, time_ms: int) -> Then:
        last_id = self._timeline.last_id_by(time_ms)
        begun = bisect_right(range(1, self._rounds + 1), last_id, key=lambda n: self._entries(n, ROUND_OPENED)[0].id)
        number = max(begun, 1)
        entries = self._entries(number)
        past = [entry for entry in entries if entry.id <= last_id] or entries[:1]
        if (key := (number, len(past))) not in self._folded:
            self._folded[key] = _fold(past)
        terms, arrangements = self._folded[key]
        for change in self._rules.applied_late(self._table, time_ms):
            terms = terms | change.offer.over(Offer(terms["game"], terms["rules"]))._asdict()
        closings = (entry for each in (number - 1, number) for entry in self._entries(each, ROUND_CLOSED))
        ends_ms = [entry.time_ms for entry in closings if '"played_at_ms":' not in entry.data_json]
        return Then(number, terms, arrangements, begun > 0, ends_ms)


def _fold(entries: list[Entry]) -> tuple[Json, Arrangements]:
    for entry in entries:
        if entry.type == ROUND_OPENED:
            terms, arrangements = entry.data["terms"], Arrangements(**entry.data["pit"])
        elif change := TABLE_EVENTS.get(entry.type):
            arrangements = change(arrangements, entry.data)
    return terms, arrangements

"""Which rounds are wanted. Each filter is written once, here, as a condition on the index of rounds."""

import threading
from functools import cache, lru_cache
from typing import NamedTuple, TypeVar

from service.games.money import Money
from service.ledger.closed import ClosedRound
from service.ledger.round_index import MARKS, DayExtent, RoundFacts, RoundIndex, RoundMark, SqlCondition, as_json_list
from service.ledger.search import NEVER

T = TypeVar("T")

_LISTED = "(SELECT value FROM json_each(?))"
_LISTED_PAIRS = "(SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(?))"

_scratch_lock = threading.Lock()


class WantedHand(NamedTuple):
    """A hand that a round must have."""

    players: frozenset[str] = frozenset()  # played under one of these pseudonyms; empty means by anybody
    least_win: Money = -NEVER


class RoundFilter(NamedTuple):
    """The tests that a round at one venue must pass. The defaults take every round."""

    tables: frozenset[str] | None = None  # in capitals
    start_ms: int = -NEVER  # by when a round was played, which for one from paper is before it was entered
    end_ms: int = NEVER
    dealers: frozenset[str] = frozenset()  # as `name_key` gives them; each must have dealt it, so two leave nothing
    hands: frozenset[WantedHand] = frozenset()
    marks: frozenset[RoundMark] = frozenset()
    rounds: frozenset[tuple[str, int]] | None = None  # by table and number
    mode: str | None = None
    chain: str | None = None  # one table, by its name with just these capitals

    def narrowed_by(self, other: "RoundFilter") -> "RoundFilter":
        """Gives the filter for the rounds that both take. It keeps this one's mode and chain."""
        return self._replace(
            tables=_in_both(self.tables, other.tables),
            start_ms=max(self.start_ms, other.start_ms),
            end_ms=min(self.end_ms, other.end_ms),
            dealers=self.dealers | other.dealers,
            hands=self.hands | other.hands,
            marks=self.marks | other.marks,
            rounds=_in_both(self.rounds, other.rounds),
        )

    def for_any_outcome(self) -> "RoundFilter":
        """Gives the filter without its tests of what happened in a round, which a correction may change."""
        return self._replace(hands=frozenset(), marks=frozenset(), rounds=None)

    @property
    def picks_anything(self) -> bool:
        """Whether it has any test at all."""
        return bool(_conditions(self))

    @property
    def picks_by_outcome(self) -> bool:
        return bool(self.hands or self.marks) or self.rounds is not None

    @property
    def picks_rounds(self) -> bool:
        """Whether it takes only some of a table's rounds, so that the day's totals and trays are not about it."""
        return bool(self.dealers) or self.picks_by_outcome

    @property
    def picks_days(self) -> bool:
        return (self.start_ms, self.end_ms) != (-NEVER, NEVER)

    def find_in(self, index: RoundIndex, first: int = 1, last: int = NEVER) -> list[int]:
        """Gives the closings, from `first` to `last`, of the indexed rounds that pass."""
        within = SqlCondition("closing BETWEEN ? AND ?", (first, last))
        return index.find([within, *_conditions(self)])

    def may_take_from(self, table: str, day: DayExtent) -> bool:
        """Whether a table day is worth searching. This only saves work, so a new filter need not be added here."""
        return (
            self.has_table(table)
            and self.chain in (None, table)
            and self.overlaps(day.first_played_ms, day.last_played_ms)
            and self.dealers <= day.dealers
            and self.marks <= day.marks
            and all(hand.least_win <= day.best_net for hand in self.hands)
        )

    def keeps(self, facts: RoundFacts) -> bool:
        """Whether a round passes. It need not be in any stored index."""
        if not self.picks_anything:
            return True
        with _scratch_lock:
            index = _scratch_index()
            index.put(facts._replace(closing=0))  # in place of the round before
            passing = index.find(_conditions(self))
        return bool(passing)

    def has_closed(self, closed: ClosedRound) -> bool:
        """Whether a round passes by its record alone, which shows no mark but `void`."""
        return self.keeps(RoundFacts.of(closed))

    def has_round(self, table: str, time_ms: int | None, dealer: str) -> bool:
        """Whether play passes of which no hand is on record, such as totals from paper."""
        return self.keeps(RoundFacts(table, time_ms, dealer))

    def has_table(self, table: str) -> bool:
        """Whether something other than a round, such as an alert or a count, is at a wanted table."""
        return self.tables is None or table.upper() in self.tables

    def has_time(self, time_ms: int | None) -> bool:
        """Whether something other than a round happened on a wanted day."""
        if time_ms is None:
            return not self.picks_days
        return self.start_ms <= time_ms < self.end_ms

    def overlaps(self, from_ms: int, to_ms: int) -> bool:
        """Whether a period touches the wanted days. It may run backwards, since a clock may have gone back."""
        return min(from_ms, to_ms) < self.end_ms and self.start_ms <= max(from_ms, to_ms)


@lru_cache(maxsize=32)
def _conditions(wanted: RoundFilter) -> list[SqlCondition]:
    conditions = []
    if wanted.tables is not None:
        conditions.append(SqlCondition(f"table_key IN {_LISTED}", (as_json_list(wanted.tables),)))
    if wanted.picks_days:
        conditions.append(SqlCondition("played_ms >= ? AND played_ms < ?", (wanted.start_ms, wanted.end_ms)))
    if wanted.mode:
        conditions.append(SqlCondition("mode = ?", (wanted.mode,)))
    if wanted.chain:
        conditions.append(SqlCondition("chain = ?", (wanted.chain,)))
    if wanted.rounds is not None:
        conditions.append(SqlCondition(f"(chain, round) IN {_LISTED_PAIRS}", (as_json_list(wanted.rounds),)))
    conditions += [SqlCondition("dealer_key = ?", (dealer,)) for dealer in wanted.dealers]
    conditions += [SqlCondition(mark) for mark in MARKS if mark in wanted.marks]
    conditions += [_hand_condition(hand) for hand in wanted.hands]
    return conditions


def _hand_condition(hand: WantedHand) -> SqlCondition:
    if hand.players:
        sql = f"closing IN (SELECT closing FROM hands WHERE player IN {_LISTED} AND net >= ?)"
        return SqlCondition(sql, (as_json_list(hand.players), hand.least_win))
    sql = "EXISTS (SELECT 1 FROM hands WHERE hands.closing = rounds.closing AND net >= ?)"
    return SqlCondition(sql, (hand.least_win,))


def _in_both(one: frozenset[T] | None, other: frozenset[T] | None) -> frozenset[T] | None:
    """Gives the intersection of two sets, where None stands for everything."""
    if one is None:
        return other
    return one if other is None else one & other


@cache
def _scratch_index() -> RoundIndex:
    """Gives an index that holds only the round being tested. Use it under `_scratch_lock`."""
    return RoundIndex()

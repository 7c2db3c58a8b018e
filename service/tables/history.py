"""A table as it was at some time, for play and counts that are entered later."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from service.games.game import Refusal
from service.games.registry import game_of
from service.ledger.clock_steps import Timeline
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED, ROUND_OPENED, ClosedRound
from service.ledger.entry import Entry
from service.ledger.events.rounds import RoundOpened
from service.ledger.events.rules import RULE_EVENTS, RulesLostInRestore, RulesPeriod
from service.ledger.ledger import Ledger
from service.tables.arrangements import TABLE_EVENTS, Arrangements
from service.tables.rule_changes import ConfigEdit, GameRules, RuleChange, RuleHistory
from service.tables.setup import TableSetup

_YEAR_2000_MS = 946_684_800_000


def require_past(time_ms: int, now_ms: int) -> None:
    if time_ms < _YEAR_2000_MS:
        raise Refusal("too_early", "That time is before the year 2000. A program gives milliseconds, not seconds.")
    if time_ms > now_ms:
        raise Refusal("in_the_future", "That time is in the future, by the server's clock.")


class TableAtTime(NamedTuple):
    number: int  # of the round that was not yet over
    offer: GameRules  # to a round that began at that time
    arrangements: Arrangements
    was_on_record: bool  # False before the table's first entry
    ends_ms: list[int]  # when that round and the one before were finished, unless they came from paper


class TableHistory:
    """Remembers what it reads, since a sheet asks about much the same time again and again."""

    def __init__(self, ledger: Ledger, table: str, rounds: int) -> None:
        self._table, self._rounds, self._timeline = table, rounds, Timeline(ledger)
        self._rules = RuleHistory(ledger.entries(*RULE_EVENTS))
        self._lost = [
            each
            for entry in ledger.entries(RulesLostInRestore.type)
            for each in entry.read(RulesLostInRestore).spells
            if each.table == table
        ]
        self._entries = cache(lambda number, kind=None: ledger.round_entries(table, number, kind))
        self._offers: dict[tuple[object, ...], GameRules] = {}
        self._folded: dict[tuple[int, int], tuple[Entry, Arrangements]] = {}

    @property
    def offers(self) -> list[GameRules]:
        """All that the table has had, if that ever changed."""
        return [*self._rules.offered_at(self._table), *map(GameRules.during, self._lost)]

    def at(self, time_ms: int) -> TableAtTime:
        last_id = self._timeline.last_id_by(time_ms)
        begun = bisect_right(range(1, self._rounds + 1), last_id, key=lambda n: self._entries(n, ROUND_OPENED)[0].id)
        number = max(begun, 1)
        entries = self._entries(number)
        past = [entry for entry in entries if entry.id <= last_id] or entries[:1]
        if (key := (number, len(past))) not in self._folded:
            self._folded[key] = _fold(past)
        opening, arrangements = self._folded[key]
        # An outage may leave a round open, or the service down, while the rules change.
        since = self._rules.since(self._table, opening.id, last_id, time_ms)
        lost = [each for each in self._lost if each.covers(time_ms)]
        if (version := (key, len(since), *(each.from_ms for each in lost))) not in self._offers:
            self._offers[version] = _offered(opening, arrangements, [*since, *lost])
        ends_ms = [entry.time_ms for entry in self._dealt(number - 1, number)]
        return TableAtTime(number, self._offers[version], arrangements, begun > 0, ends_ms)

    def dealt_between(self, from_ms: int, to_ms: int) -> list[ClosedRound]:
        """The rounds that the table itself recorded in that time, as last corrected."""
        closings = self._dealt(self.at(from_ms).number, self.at(to_ms).number)
        within = (entry for entry in closings if from_ms <= entry.time_ms < to_ms)
        return [ClosedRound.of(entry, self._entries(entry.round, ROUND_CORRECTED)) for entry in within]

    def _dealt(self, first: int, last: int) -> Iterator[Entry]:
        closings = (entry for number in range(first, last + 1) for entry in self._entries(number, ROUND_CLOSED))
        return (entry for entry in closings if "played_at_ms" not in ClosedRound.of(entry).record)

    def for_paper(self, time_ms: int, now_ms: int) -> TableAtTime:
        """Raises Refusal unless it is known by what rules to pay a round of that time."""
        require_past(time_ms, now_ms)
        if any(self._table in change.was for change in self._rules.due(time_ms)):
            raise Refusal(
                "rules_in_doubt",
                "A change of rules was due by then, but the server's clock jumped past its time. "
                "Answer the alert about the clock first.",
            )
        then = self.at(time_ms)
        if not (game := game_of(*then.offer)).banked:
            raise Refusal("other_game", f"At that time this table played {game.title}, which has no paper rounds.")
        return then


def _fold(entries: list[Entry]) -> tuple[Entry, Arrangements]:
    for entry in entries:
        if entry.type == ROUND_OPENED:
            opening, arrangements = entry, Arrangements(**entry.data["pit"])
        elif entry.type in TABLE_EVENTS:
            arrangements = arrangements.after(entry.event)
    return opening, arrangements


def _offered(
    opening: Entry, arrangements: Arrangements, since: list[RuleChange | ConfigEdit | RulesPeriod]
) -> GameRules:
    offer = GameRules.in_terms(opening.read(RoundOpened).terms)
    for each in since:
        if isinstance(each, RuleChange):
            offer = each.offer.over(offer)
        else:
            whole = each.offer if isinstance(each, ConfigEdit) else GameRules.during(each)
            offer = GameRules.in_terms(TableSetup.as_played(whole._asdict()).terms(arrangements))
    return offer

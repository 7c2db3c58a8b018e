"""Works out how a table stood at some past time, for play and counts that are entered later."""

from bisect import bisect_right
from functools import cache
from itertools import dropwhile
from typing import NamedTuple

from service.games.game import Refusal
from service.games.registry import game_of
from service.ledger.clock_steps import Timeline
from service.ledger.closed import ClosedRound, closed_round
from service.ledger.entry import Entry
from service.ledger.events.rounds import RoundClosed, RoundCorrected, RoundOpened
from service.ledger.events.rules import RULE_EVENTS, RulesLostInRestore, RulesPeriod
from service.ledger.events.venue import EpochBegan, ServiceStarted
from service.ledger.ledger import Ledger
from service.tables.arrangements import TABLE_EVENTS, Arrangements
from service.tables.rounds import readable_entries, replay, split_at_set_aside
from service.tables.rule_changes import ConfigEdit, GameRules, RuleChange, RuleHistory
from service.tables.setup import TableSetup

_YEAR_2000_MS = 946_684_800_000


def require_past(time_ms: int, now_ms: int) -> None:
    """Refuses a time at which no table can have played."""
    if time_ms < _YEAR_2000_MS:
        raise Refusal("too_early", "That time is before the year 2000. A program gives milliseconds, not seconds.")
    if time_ms > now_ms:
        raise Refusal("in_the_future", "That time is in the future, by the server's clock.")


class TableAtTime(NamedTuple):
    """How a table stood at some past time."""

    number: int  # of the round that was not yet over
    offer: GameRules  # for a round that began at that time
    arrangements: Arrangements
    was_on_record: bool  # False before the table's first entry
    ends_ms: list[int]  # when that round and the one before were finished, unless they came from paper
    is_cut_short: bool  # whether that round had been dealt, and the service was started again before it was finished


class TableHistory:
    """One table's past. It remembers what it works out, since a sheet asks about much the same time again and again."""

    def __init__(self, ledger: Ledger, table: str, rounds: int) -> None:
        self._ledger = ledger
        self._table = table
        self._rounds = rounds
        self._timeline = Timeline(ledger)
        self._rules = RuleHistory(ledger.entries(*RULE_EVENTS))
        self._lost: list[RulesPeriod] = []
        for entry in ledger.entries(RulesLostInRestore.type):
            self._lost += [period for period in entry.read(RulesLostInRestore).spells if period.table == table]

        self._entries = cache(self._read_entries)
        self._dealt_closings = cache(self._read_dealt_closings)
        self._replayed = cache(self._replay)
        self._is_cut_short = cache(self._find_cut_short)
        self._offers: dict[tuple[int, ...], GameRules] = {}

    @property
    def offers(self) -> list[GameRules]:
        """All the rules that the table has had, if they ever changed."""
        return [*self._rules.offered_at(self._table), *map(GameRules.during, self._lost)]

    def at(self, time_ms: int) -> TableAtTime:
        """Gives how the table stood at a time. Before its first entry, it is taken to be as that entry left it."""
        last_id = self._timeline.last_id_by(time_ms)
        rounds_begun = bisect_right(range(1, self._rounds + 1), last_id, key=self._first_id)
        number = max(rounds_begun, 1)
        stored = max(1, sum(entry.id <= last_id for entry in self._entries(number)))
        opening, arrangements = self._replayed(number, stored)

        # An outage may leave a round open, or the service down, while the rules change.
        since = self._rules.since(self._table, opening.id, last_id, time_ms)
        lost = [period for period in self._lost if period.covers(time_ms)]
        key = (number, stored, len(since), *(period.from_ms for period in lost))
        if key not in self._offers:
            self._offers[key] = _rules_after(opening, arrangements, [*since, *lost])

        closings = [*self._dealt_closings(number - 1), *self._dealt_closings(number)]
        ends_ms = [entry.time_ms for entry in closings]
        is_cut_short = self._is_cut_short(number, stored, last_id)
        return TableAtTime(number, self._offers[key], arrangements, rounds_begun > 0, ends_ms, is_cut_short)

    def for_paper(self, time_ms: int, now_ms: int) -> TableAtTime:
        """Gives the same as `at`, but raises Refusal unless it is known by what rules to pay a round of that time."""
        require_past(time_ms, now_ms)
        if any(self._table in change.was for change in self._rules.due(time_ms)):
            raise Refusal(
                "rules_in_doubt",
                "A change of rules was due by then, but the server's clock jumped past its time. "
                "Answer the alert about the clock first.",
            )
        then = self.at(time_ms)
        game = game_of(*then.offer)
        if "enter_paper_round" not in game.commands:
            raise Refusal("other_game", f"At that time this table played {game.title}, which has no paper rounds.")
        return then

    def dealt_between(self, from_ms: int, to_ms: int) -> list[ClosedRound]:
        """Gives the rounds that the table itself recorded in that time, as last corrected."""
        dealt = []
        for number in range(self.at(from_ms).number, self.at(to_ms).number + 1):
            for closing in self._dealt_closings(number):
                if from_ms <= closing.time_ms < to_ms:
                    dealt.append(ClosedRound.of(closing, self._entries(number, RoundCorrected.type)))
        return dealt

    def has_round(self, number: int, time_ms: int) -> bool:
        """Whether the round of this number is over, and ended in the second that an export gives."""
        closed = closed_round(self._ledger, self._table, number)
        return closed is not None and closed.played_ms // 1000 == time_ms // 1000

    def _read_entries(self, number: int, *types: str) -> list[Entry]:
        """Gives a round's entries, from its first opening that can be read."""
        entries = self._ledger.round_entries(self._table, number, *types)
        if types:
            return entries
        return list(dropwhile(lambda entry: entry.type != RoundOpened.type, readable_entries(entries)))

    def _first_id(self, number: int) -> int:
        return self._entries(number, RoundOpened.type)[0].id

    def _read_dealt_closings(self, number: int) -> list[Entry]:
        """Gives a round's closing entry, or none if it is not over or came from paper."""
        closings = self._ledger.round_entries(self._table, number, RoundClosed.type)
        return [entry for entry in closings if "played_at_ms" not in entry.read(RoundClosed).record]

    def _find_cut_short(self, number: int, count: int, last_id: int) -> bool:
        """Whether a round's first `count` entries deal it, and the service starts between `last_id` and its end."""
        set_aside, _ = split_at_set_aside(self._entries(number))
        if count <= len(set_aside):  # that deal was never finished here, and counts nowhere
            return False
        closings = self._dealt_closings(number)
        end_id = closings[0].id if closings else None
        if not any(self._ledger.entries(ServiceStarted.type, EpochBegan.type, after=last_id, as_of=end_id)):
            return False
        then = replay(self._entries(number)[:count])
        return bool(then.game.dealt_in(then.state))

    def _replay(self, number: int, count: int) -> tuple[Entry, Arrangements]:
        """Gives a round's latest opening, and the table's arrangements, after its first `count` entries."""
        for entry in self._entries(number)[:count]:
            if entry.type == RoundOpened.type:
                opening = entry
                arrangements = Arrangements(**entry.read(RoundOpened).pit)
            elif entry.type in TABLE_EVENTS:
                arrangements = arrangements.after(entry.event)
        return opening, arrangements


def _rules_after(
    opening: Entry, arrangements: Arrangements, changes: list[RuleChange | ConfigEdit | RulesPeriod]
) -> GameRules:
    """Gives the rules with which a round opened, as these changes would have left them for the next."""
    offer = GameRules.in_terms(opening.read(RoundOpened).terms)
    for change in changes:
        if isinstance(change, RuleChange):
            offer = change.offer.over(offer)
        else:
            configured = change.offer if isinstance(change, ConfigEdit) else GameRules.during(change)
            setup = TableSetup.as_played(configured._asdict())
            offer = GameRules.in_terms(setup.terms(arrangements))
    return offer

"""The rules that are on record for each table, by which `verify` judges the rules that a round names.

A table's rules come from the configuration as recorded at a start, with any approved change over it. A supervisor may
set other limits. A round from paper has the pays of the time at which it was played.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from service.games.game import Json
from service.ledger.entry import VENUE, Entry
from service.ledger.events.rounds import RoundOpened
from service.ledger.events.rules import RULE_EVENTS, RuleChangeApplied, RulesConfigured, RulesLostInRestore, RulesPeriod
from service.ledger.events.table import LimitsSet
from service.ledger.events.venue import ClockStepped, EpochBegan
from service.tables.rounds import Round
from service.tables.rule_changes import GameRules, RuleHistory

_TAKING_UP_MS = 5000  # a change is stored first, and reaches its tables a moment later


class _RulesVersion(NamedTuple):
    """The rules that a table had from one entry on."""

    entry: Entry
    from_ms: int  # for paper, a change counts from its own time, even if the service was down then
    offer: GameRules


class RecordedRules:
    """Every table's rules and limits over time, as far as some entries show them."""

    TYPES = (EpochBegan.type, *RULE_EVENTS, RulesLostInRestore.type, LimitsSet.type, ClockStepped.type)

    def __init__(self, entries: Iterable[Entry]) -> None:
        """Takes the entries of `TYPES`, in order. One that cannot be read puts nothing on record."""
        self._versions: dict[str, list[_RulesVersion]] = defaultdict(list)
        self._limits_set: dict[str, list[tuple[Entry, Json]]] = defaultdict(list)  # by table
        self._lost: list[RulesPeriod] = []
        self._changes: list[GameRules] = []
        self._clock_has_jumped = False
        self.is_old_ledger = False  # made by a release that could play without recording its rules
        history = RuleHistory([])
        for entry in entries:
            with suppress(LookupError, TypeError, ValueError, AttributeError):
                self._take(entry, history)

    def _take(self, entry: Entry, history: RuleHistory) -> None:
        if entry.chain != VENUE:
            if entry.type == LimitsSet.type and entry.supervisor:
                self._limits_set[entry.chain].append((entry, entry.read(LimitsSet).set))
        elif entry.type == EpochBegan.type:
            if entry.id == 1 and not entry.read(EpochBegan).records_rules:
                self.is_old_ledger = True
        elif entry.type == ClockStepped.type:
            self._clock_has_jumped = True
        elif entry.type == RulesLostInRestore.type:
            self._lost += entry.read(RulesLostInRestore).spells
        elif entry.type in RULE_EVENTS:
            history.take(entry)
            if entry.type == RulesConfigured.type:
                self._add_versions(history, entry, entry.time_ms, entry.read(RulesConfigured).tables)
            elif entry.type == RuleChangeApplied.type:
                change = history.changes[entry.read(RuleChangeApplied).change]
                if change.approved:
                    self._changes.append(change.offer)
                    self._add_versions(history, entry, change.from_ms, change.was)

    def _add_versions(self, history: RuleHistory, entry: Entry, from_ms: int, tables: Iterable[str]) -> None:
        for table in tables:
            if configured := history.configured.get(table):
                self._versions[table].append(_RulesVersion(entry, from_ms, history.in_force(table, configured)))

    def predates_records(self, entry: Entry, played_ms: int | None = None) -> bool:
        """Whether an entry, or its paper round, is from before an old ledger first recorded its table's rules."""
        if not self.is_old_ledger:
            return False
        if not self._versions[entry.chain]:
            return True
        first = self._versions[entry.chain][0]
        return entry.id < first.entry.id or (played_ms is not None and played_ms < first.from_ms)

    def allows_dealt(self, opening: Entry, terms: Json) -> bool:
        """Whether a round that was dealt from this opening had the rules that were in force then."""
        played = GameRules.in_terms(terms)
        versions = [each for each in self._versions[opening.chain] if each.entry.id < opening.id]
        limits = [chosen for entry, chosen in self._limits_set[opening.chain] if entry.id < opening.id]
        if any(_is_offered(played, each.offer, limits[-1:]) for each in _in_force(versions, opening.time_ms)):
            return True
        # A change of game or mode waits, with all that came with it, until the table is empty.
        may_wait = not Round.opened(0, opening.read(RoundOpened)).is_empty()
        return may_wait and any(_is_offered(played, each.offer, limits) for each in versions)

    def allows_paper(self, closing: Entry, terms: Json, played_ms: int) -> bool:
        """Whether a paper round has the game and pays of its time, and limits that its table has had."""
        table = closing.chain
        played = GameRules.in_terms(terms)
        versions = [each for each in self._versions[table] if each.entry.id < closing.id]
        lost = [period for period in self._lost if period.table == table]
        offers = [each.offer for each in self._in_force_for_paper(versions, played_ms)]
        offers += [GameRules.during(period) for period in lost if period.covers(played_ms)]
        if all(offer.odds != played.odds for offer in offers):
            return False
        ever_offered = [*(each.offer for each in versions), *map(GameRules.during, lost), *self._changes]
        known = [offer.rules.get("limits", {}) for offer in ever_offered]
        known += [chosen for entry, chosen in self._limits_set[table] if entry.id < closing.id]
        for wager, limit in played.rules["limits"].items():
            if all(limits.get(wager) != limit for limits in known):
                return False
        return True

    def _in_force_for_paper(self, versions: list[_RulesVersion], time_ms: int) -> list[_RulesVersion]:
        if self._clock_has_jumped:  # a time may then have come twice, or not at all
            return versions
        begun = [each for each in versions if each.from_ms <= time_ms]
        return _in_force(begun, time_ms) if begun else versions[:1]

    def limits_behind(self, table: str, before_id: int, limits: Json, *, is_paper: bool) -> Iterator[Entry]:
        """Gives the supervisors' entries that show where a round's limits came from. A bundle needs no others."""
        newest_first = [(entry, chosen) for entry, chosen in reversed(self._limits_set[table]) if entry.id < before_id]
        whole = next((entry for entry, chosen in newest_first if chosen == limits), None)
        if whole:
            yield whole
        elif is_paper:  # a change of game since then may have kept the limits of only some wagers
            for wager, limit in limits.items():
                latest = next((entry for entry, chosen in newest_first if chosen.get(wager) == limit), None)
                if latest:
                    yield latest


def _in_force(versions: list[_RulesVersion], time_ms: int) -> list[_RulesVersion]:
    """Gives the last version, and any that a change had replaced only a moment before."""
    found = versions[-1:]
    for earlier in reversed(versions[:-1]):
        replaced_by = found[-1].entry
        if replaced_by.type != RuleChangeApplied.type or abs(time_ms - replaced_by.time_ms) > _TAKING_UP_MS:
            break
        found.append(earlier)
    return found


def _is_offered(played: GameRules, offer: GameRules, limits_set: list[Json]) -> bool:
    """Whether a round's rules are these, with their own limits or with any that a supervisor set."""
    allowed = [offer.rules, *(offer.rules | {"limits": limits} for limits in limits_set)]
    return played.game == offer.game and played.rules in allowed

"""Works out each table's game and pays from the changes that the venue's chain keeps.

A change is proposed, approved by a second person, and applied at its time. Applying it is an entry too, so a clock that
goes back undoes nothing. It then overrides the configuration file, until the file's own game or pays are edited.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from service.config.settings import TableConfig
from service.games.game import Json
from service.games.registry import game_of
from service.ledger.entry import Entry
from service.ledger.events.rules import (
    RuleChangeApplied,
    RuleChangeApproved,
    RuleChangeProposed,
    RuleChangeWithdrawn,
    RulesConfigured,
    RulesPeriod,
)
from service.odds.analysis import Analysis, analysis_of

_SET_BY_A_CHANGE = ("definition", "paytables", "cap", "paytables_favour_player")


class GameRules(NamedTuple):
    """A game with its rules as they are stored."""

    game: str
    rules: Json

    @classmethod
    def of(cls, table: TableConfig) -> "GameRules":
        return cls(table.game, table.rules.model_dump(mode="json"))

    @classmethod
    def in_terms(cls, terms: Json) -> "GameRules":
        return cls(terms["game"], terms["rules"])

    @classmethod
    def during(cls, period: RulesPeriod) -> "GameRules":
        return cls(period.game, period.rules)

    @property
    def is_banked(self) -> bool:
        return game_of(*self).banked

    @property
    def analysis(self) -> Analysis | None:
        return analysis_of(self.rules)

    @property
    def odds(self) -> tuple[str, Json]:
        """The game and its pays, which are the part that a change sets."""
        return self.game, {key: self.rules[key] for key in _SET_BY_A_CHANGE if key in self.rules}

    def over(self, table: "GameRules") -> "GameRules":
        """Gives this game and its pays, with a table's own way of dealing and its limits on the wagers that remain."""
        own: Json = {}
        if table.analysis:  # another kind of game has no settings that fit this one
            own = {key: value for key, value in table.rules.items() if key not in _SET_BY_A_CHANGE}
        own_limits = own.get("limits", {})
        limits = {wager: own_limits.get(wager, usual) for wager, usual in self.rules["limits"].items()}
        checked = game_of(*self).rules.model_validate(self.rules | own | {"limits": limits})
        return GameRules(self.game, checked.model_dump(mode="json"))

    def in_words(self, currency: str) -> str:
        """Gives the game's title, and its pays if it has any."""
        title = game_of(*self).title
        return f"{title}: {self.analysis.pays_in_words(currency)}" if self.analysis else title


class RuleChange(NamedTuple):
    """A change that was proposed on the Rules page, with the entries of its steps so far."""

    id: int  # of its proposal
    offer: GameRules
    was: dict[str, GameRules]  # at each of its tables: when proposed, and then when applied
    edges: str  # in words
    reason: str
    reference: str
    effective_ms: int | None  # None for as soon as it is approved
    proposed: Entry
    approved: Entry | None = None
    ended: Entry | None = None  # applied or withdrawn

    @property
    def from_ms(self) -> int:
        """The time from which it counts, or 0 while that depends on when it is approved."""
        return self.effective_ms or (self.approved.time_ms if self.approved else 0)

    @property
    def approval(self) -> str:
        """Why it was made and by whom, in words."""
        approver = self.approved.actor if self.approved else "nobody"
        return f"{self.reason} ({self.reference}). Proposed by {self.proposed.actor}, approved by {approver}."

    def status(self, now_ms: int) -> Literal["proposed", "lapsed", "approved", "applied", "withdrawn"]:
        if self.ended:
            return "applied" if self.ended.type == RuleChangeApplied.type else "withdrawn"
        if self.approved:
            return "approved"
        return "lapsed" if self.effective_ms and self.effective_ms <= now_ms else "proposed"


class ConfigEdit(NamedTuple):
    """A change that was made in the configuration file."""

    entry: Entry
    table: str
    was: GameRules
    offer: GameRules

    @property
    def settings(self) -> list[str]:
        """The settings that differ, besides the game and its pays."""
        if self.was.game != self.offer.game:
            return []
        was = self.was.rules
        now = self.offer.rules
        return sorted(key for key in was.keys() & now.keys() if key not in _SET_BY_A_CHANGE and was[key] != now[key])


class RuleHistory:
    """Every change of rules at a venue, from the entries of `RULE_EVENTS` in order."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.changes: dict[int, RuleChange] = {}
        self.edits: list[ConfigEdit] = []
        self.configured: dict[str, GameRules] = {}  # by table, as the file last gave it
        self._overriding: dict[str, RuleChange] = {}  # by table
        for entry in entries:
            self.take(entry)

    def take(self, entry: Entry) -> None:
        """Adds the next entry."""
        match event := entry.event:
            case RulesConfigured():
                for table, stored in event.tables.items():
                    self._configure(entry, table, GameRules(*stored))
            case RuleChangeProposed():
                self.changes[entry.id] = RuleChange(
                    id=entry.id,
                    offer=GameRules(*event.offer),
                    was={table: GameRules(*stored) for table, stored in event.was.items()},
                    edges=event.edges,
                    reason=event.reason,
                    reference=event.reference,
                    effective_ms=event.effective_ms,
                    proposed=entry,
                )
            case RuleChangeApproved():
                self.changes[event.change] = self.changes[event.change]._replace(approved=entry)
            case RuleChangeWithdrawn():
                self.changes[event.change] = self.changes[event.change]._replace(ended=entry)
            case RuleChangeApplied():
                self._apply(entry, self.changes[event.change])

    def _configure(self, entry: Entry, table: str, offer: GameRules) -> None:
        was = self._as_recorded(table)
        if not self.overriding(table, offer):
            self._overriding.pop(table, None)
        self.configured[table] = offer
        now = self.in_force(table, offer)
        if was and now != was:
            self.edits.append(ConfigEdit(entry, table, was, now))

    def _apply(self, entry: Entry, change: RuleChange) -> None:
        was = {table: self._as_recorded(table) or when_proposed for table, when_proposed in change.was.items()}
        applied = change._replace(was=was, ended=entry)
        self.changes[change.id] = applied
        for table in was:
            self._overriding[table] = applied

    def _as_recorded(self, table: str) -> GameRules | None:
        configured = self.configured.get(table)
        return self.in_force(table, configured) if configured else None

    def overriding(self, table: str, configured: GameRules) -> RuleChange | None:
        """Gives the change that overrides a table's game and pays, if the file now gives the table as `configured`."""
        recorded = self.configured.get(table, configured)
        return self._overriding.get(table) if recorded.odds == configured.odds else None

    def in_force(self, table: str, configured: GameRules) -> GameRules:
        """Gives what a table plays, if the file now gives it as `configured`."""
        change = self.overriding(table, configured)
        return change.offer.over(configured) if change else configured

    def due(self, now_ms: int) -> list[RuleChange]:
        """Gives the approved changes whose time has come but that are not yet applied, the earliest first."""
        due = [each for each in self.changes.values() if each.approved and not each.ended and each.from_ms <= now_ms]
        return sorted(due, key=lambda each: each.from_ms)

    @property
    def applied(self) -> list[RuleChange]:
        """The changes that took effect, in the order in which they did."""
        by_entry = {
            each.ended.id: each
            for each in self.changes.values()
            if each.ended and each.ended.type == RuleChangeApplied.type
        }
        return [by_entry[entry_id] for entry_id in sorted(by_entry)]

    def offered_at(self, table: str) -> list[GameRules]:
        """Gives the rules that a table had on either side of each change, whether approved or made in the file."""
        offers = []
        for change in self.applied:
            if table in change.was:
                offers += [change.was[table], change.offer]
        for edit in self.edits:
            if edit.table == table:
                offers += [edit.was, edit.offer]
        return offers

    def since(self, table: str, after_id: int, last_id: int, time_ms: int) -> list[RuleChange | ConfigEdit]:
        """Gives what took effect at a table after an entry, up to a time at which `last_id` was the ledger's newest.

        A change counts from its own time, even if the service was down then and applied it only later.
        """
        by_entry: dict[int, RuleChange | ConfigEdit] = {}
        for edit in self.edits:
            if edit.table == table and edit.entry.id <= last_id:
                by_entry[edit.entry.id] = edit
        for change in self.applied:
            if table not in change.was or not change.approved or not change.ended:
                continue
            had_begun = change.ended.id <= last_id or change.from_ms <= time_ms
            if change.approved.id <= last_id and had_begun:
                by_entry[change.ended.id] = change
        return [by_entry[entry_id] for entry_id in sorted(by_entry) if entry_id > after_id]

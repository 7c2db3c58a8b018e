"""Changes of a table's game or pays, as the venue's chain keeps them. Pure: entries in, the rules in force out.

A change is proposed, approved by a second person, and applied at its time. Applying it is an entry too, so a clock that
goes back undoes nothing. It then stands over the configuration file, until the file's own game or pays are edited.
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
    RulesConfigured,
    RulesPeriod,
)
from service.odds.analysis import Analysis, analysis_of

_OFFERED = ("definition", "paytables", "cap", "paytables_favour_player")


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
        """The part that a change sets."""
        return self.game, {key: self.rules[key] for key in _OFFERED if key in self.rules}

    def over(self, table: "GameRules") -> "GameRules":
        """This game and its pays, with a table's own way of dealing and its limits on the wagers that it keeps."""
        own = {key: value for key, value in table.rules.items() if key not in _OFFERED and table.analysis}
        limits = {name: own.get("limits", {}).get(name, usual) for name, usual in self.rules["limits"].items()}
        checked = game_of(*self).rules.model_validate(self.rules | own | {"limits": limits})
        return GameRules(self.game, checked.model_dump(mode="json"))

    def in_words(self, currency: str) -> str:
        title = game_of(*self).title
        return f"{title}: {self.analysis.pays_in_words(currency)}" if self.analysis else title


class RuleChange(NamedTuple):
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
        """0 while that waits on its approval."""
        return self.effective_ms or (self.approved.time_ms if self.approved else 0)

    @property
    def approval(self) -> str:
        """In words."""
        approver = self.approved.actor if self.approved else "nobody"
        return f"{self.reason} ({self.reference}). Proposed by {self.proposed.actor}, approved by {approver}."

    def status(self, now_ms: int) -> Literal["proposed", "lapsed", "approved", "applied", "withdrawn"]:
        if self.ended:
            return "applied" if self.ended.type == RuleChangeApplied.type else "withdrawn"
        if self.approved:
            return "approved"
        return "lapsed" if self.effective_ms and self.effective_ms <= now_ms else "proposed"


class ConfigEdit(NamedTuple):
    """A change that was made in the file."""

    entry: Entry
    table: str
    was: GameRules
    offer: GameRules

    @property
    def settings(self) -> list[str]:
        """Those that differ, besides the game and its pays."""
        keys = self.was.rules.keys() & self.offer.rules.keys() if self.was.game == self.offer.game else ()
        return sorted(key for key in keys if key not in _OFFERED and self.was.rules[key] != self.offer.rules[key])


class RuleHistory:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.changes: dict[int, RuleChange] = {}
        self.edits: list[ConfigEdit] = []
        self.configured: dict[str, GameRules] = {}
        self._standing: dict[str, RuleChange] = {}
        for entry in entries:
            self.take(entry)

    def take(self, entry: Entry) -> None:
        data = entry.data
        if entry.type == RulesConfigured.type:
            for table, stored in entry.read(RulesConfigured).tables.items():
                self._configure(entry, table, GameRules(*stored))
        elif entry.type == RuleChangeProposed.type:
            proposed = entry.read(RuleChangeProposed)
            was = {table: GameRules(*stored) for table, stored in proposed.was.items()}
            told = (data[key] for key in ("edges", "reason", "reference", "effective_ms"))
            self.changes[entry.id] = RuleChange._make(
                (entry.id, GameRules(*proposed.offer), was, *told, entry, None, None)
            )
        elif entry.type == RuleChangeApproved.type:
            self.changes[data["change"]] = self.changes[data["change"]]._replace(approved=entry)
        else:
            change = self.changes[data["change"]]._replace(ended=entry)
            if entry.type == RuleChangeApplied.type:
                change = change._replace(
                    was={table: self._as_recorded(table) or was for table, was in change.was.items()}
                )
                self._standing |= dict.fromkeys(change.was, change)
            self.changes[change.id] = change

    def _configure(self, entry: Entry, table: str, offer: GameRules) -> None:
        was = self._as_recorded(table)
        if not self.standing(table, offer):
            self._standing.pop(table, None)
        self.configured[table] = offer
        if was and (now := self._as_recorded(table)) and now != was:
            self.edits.append(ConfigEdit(entry, table, was, now))

    def _as_recorded(self, table: str) -> GameRules | None:
        configured = self.configured.get(table)
        return configured and self.in_force(table, configured)

    def standing(self, table: str, configured: GameRules) -> RuleChange | None:
        """The change that stands over a table which the file now gives so."""
        recorded = self.configured.get(table, configured)
        return self._standing.get(table) if recorded.odds == configured.odds else None

    def in_force(self, table: str, configured: GameRules) -> GameRules:
        change = self.standing(table, configured)
        return change.offer.over(configured) if change else configured

    def due(self, now_ms: int) -> list[RuleChange]:
        """Approved and not yet applied, the earliest first."""
        due = (each for each in self.changes.values() if each.approved and not each.ended and each.from_ms <= now_ms)
        return sorted(due, key=lambda each: each.from_ms)

    @property
    def applied(self) -> list[RuleChange]:
        """In the order applied."""
        ended = sorted((each.ended, each.id) for each in self.changes.values() if each.ended)
        return [self.changes[change] for entry, change in ended if entry.type == RuleChangeApplied.type]

    def offered_at(self, table: str) -> list[GameRules]:
        """What a table has had on either side of each change, made here or in the file."""
        offers = [offer for each in self.applied if table in each.was for offer in (each.was[table], each.offer)]
        return offers + [offer for each in self.edits if each.table == table for offer in (each.was, each.offer)]

    def since(self, table: str, after_id: int, last_id: int, time_ms: int) -> list[RuleChange | ConfigEdit]:
        """What took effect at a table after an entry, up to a time at which `last_id` was the ledger's newest.

        A change counts from its own time, even if the service was down and applied it only later.
        """
        found: dict[int, RuleChange | ConfigEdit] = {
            each.entry.id: each for each in self.edits if each.table == table and each.entry.id <= last_id
        }
        for each in self.applied:
            if table in each.was and each.approved and each.ended and each.approved.id <= last_id:
                found |= {each.ended.id: each} if each.ended.id <= last_id or each.from_ms <= time_ms else {}
        return [found[key] for key in sorted(found) if key > after_id]

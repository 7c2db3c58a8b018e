"""Changes of a table's game or rules. These events are on the venue's chain."""

from msgspec import Struct

from service.games.game import Event, Json

StoredRules = tuple[str, Json]
"""A game's name, and its rules."""


class RulesConfigured(Event, frozen=True):
    """At a start, the configuration file gave some tables other rules than it did the last time."""

    type = "rules_configured"
    tables: dict[str, StoredRules]


class RuleChangeProposed(Event, frozen=True):
    """A supervisor proposed another game or other pays. The id of this entry is the change's id."""

    type = "rule_change_proposed"
    offer: StoredRules  # what the tables are to play
    was: dict[str, StoredRules]  # by table, what it played at the time
    reason: str
    reference: str  # such as the number of the regulator's approval
    edges: str  # the house's edges under the new rules, in words
    effective_ms: int | None  # None for as soon as it is approved


class RuleChangeStep(Event, frozen=True):
    """The field that every later step of a proposed change has."""

    change: int  # the id of the proposal's entry


class RuleChangeApproved(RuleChangeStep, frozen=True):
    """A second person approved the change."""

    type = "rule_change_approved"


class RuleChangeWithdrawn(RuleChangeStep, frozen=True):
    """The change was withdrawn before it took effect."""

    type = "rule_change_withdrawn"


class RuleChangeApplied(RuleChangeStep, frozen=True):
    """The change took effect."""

    type = "rule_change_applied"


RULE_EVENTS = (
    RulesConfigured.type,
    RuleChangeProposed.type,
    RuleChangeApproved.type,
    RuleChangeWithdrawn.type,
    RuleChangeApplied.type,
)


class RulesPeriod(Struct, frozen=True):
    """The rules that a table had for a time. Where two periods overlap, the later one counts."""

    table: str
    from_ms: int
    to_ms: int
    game: str
    rules: Json
    approval: str = ""  # in words, or empty for an edit of the configuration file

    def covers(self, time_ms: int) -> bool:
        return self.from_ms <= time_ms < self.to_ms


class RulesLostInRestore(Event, frozen=True):
    """A restore lost some changes of rules. Only paper rounds of the lost time are paid by them."""

    type = "rules_lost_in_restore"
    spells: list[RulesPeriod]

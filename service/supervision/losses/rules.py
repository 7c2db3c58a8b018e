"""The rules, returns and trials that a restore undoes, found by setting the backup against the replaced ledger.

No change of rules is made again, since it takes two people. A withdrawal is, or the change would take effect unasked.
So is a change of gaming day, so that rounds from the lost time fall on the days that they had when entered from paper.
"""

from collections.abc import Iterator, Sequence

from service.basics.clock import now_ms
from service.basics.formatting import listed, moment, money
from service.config.settings import Config
from service.games.alerts import AlertKind
from service.ledger.entry import VENUE, Entry
from service.ledger.events.reporting import ReturnStatement, TrialDeclared
from service.ledger.events.rules import RULE_EVENTS, RuleChangeWithdrawn, RulesLostInRestore, RulesPeriod
from service.ledger.events.venue import GamingDaysSet
from service.ledger.gaming_days import venue_calendar
from service.ledger.ledger import Ledger
from service.ledger.replaced import ReplacedLedger
from service.reports.returns.filing import Filing, month_in_words
from service.reports.returns.sums import total
from service.supervision.losses.loss import RestoreLoss
from service.tables.rule_changes import GameRules, RuleChange, RuleHistory


def lost_rules(config: Config, restored: Ledger, replaced: Sequence[ReplacedLedger]) -> list[RestoreLoss]:
    """Stores what must be kept of the lost rules and gaming days, and gives the losses of rules, returns and trials."""
    losses: list[RestoreLoss] = []
    lost_periods: list[RulesPeriod] = []
    lost_days: list[GamingDaysSet] = []
    for each in replaced:
        compared = _RestoreComparison(config, restored, each)
        losses += [*compared.withdraw_again(), *compared.rules(), *compared.returns_and_trials()]
        lost_periods = compared.lost_periods() + lost_periods
        lost_days = compared.lost_changes_of_day() + lost_days
    if lost_days:
        restored.append(VENUE, lost_days)
    if lost_periods:
        restored.append(VENUE, [RulesLostInRestore(lost_periods)])
    return losses


class _RestoreComparison:
    """Sets a restored ledger against one ledger that it replaces."""

    def __init__(self, config: Config, restored: Ledger, replaced: ReplacedLedger) -> None:
        self._config = config
        self._restored = restored
        self._calendar = venue_calendar(restored, config.day_start)
        self._ended_ms = replaced.ended_ms or now_ms()
        lost = list(replaced.lost(*RULE_EVENTS, GamingDaysSet.type, ReturnStatement.type, TrialDeclared.type))
        shared = restored.entries(*RULE_EVENTS, as_of=replaced.shared_id)
        self._lost = {entry.id: entry for entry in lost}
        self._was = RuleHistory([*shared, *(entry for entry in lost if entry.type in RULE_EVENTS)])
        self._now = RuleHistory(restored.entries(*RULE_EVENTS))

    def withdraw_again(self) -> Iterator[RestoreLoss]:
        """Withdraws each change of rules whose withdrawal was lost, if its proposal was not."""
        for entry in self._lost.values():
            if entry.type != RuleChangeWithdrawn.type:
                continue
            withdrawal = entry.read(RuleChangeWithdrawn)
            if withdrawal.change in self._lost:
                continue
            change = self._now.changes[withdrawal.change]
            if not change.ended:
                self._restored.append(VENUE, [withdrawal], entry.actor)
                message = f"The backup still had {self._named(change)}, which {entry.actor} withdrew later."
                yield RestoreLoss(AlertKind.RECORD_LOST, f"{message} It has been withdrawn again.")

    def rules(self) -> Iterator[RestoreLoss]:
        """Gives the tables that now play other rules, and the approved changes that will no longer take effect."""
        # A table that is closed for its settings is taken to come back with those that it last had.
        offers = {table: offer for table, offer in self._was.configured.items() if table in self._config.table_ids}
        offers |= {table.id: GameRules.of(table) for table in self._config.tables}
        for table, configured in offers.items():
            was = self._was.in_force(table, configured)
            now = self._now.in_force(table, configured)
            change = self._was.overriding(table, configured)
            if was.odds != now.odds and not (change and self._will_apply(change)):
                lost = f", and lost {self._named(change)}" if change else ""
                message = (
                    f"The restore changed the rules at {table}{lost}. It was playing {self._in_words(was)}. "
                    f"It now plays {self._in_words(now)}. Before it deals, check the layout or propose the change."
                )
                yield RestoreLoss(AlertKind.RULES_LOST, message, table)
        for change in self._was.changes.values():
            if change.approved and change.approved.id in self._lost and not change.ended:
                message = (
                    f"The restore lost {self._named(change)}. From {self._when(change.from_ms)} it was to be "
                    f"{self._in_words(change.offer)}. That will not happen unless it is approved again."
                )
                yield RestoreLoss(AlertKind.RULES_LOST, message)

    def returns_and_trials(self) -> Iterator[RestoreLoss]:
        for entry in self._lost.values():
            if entry.type == ReturnStatement.type:
                filed = Filing(0, entry).statement
                message = (
                    f"The restore lost the return for {month_in_words(filed.month)}, filed {self._signed(entry)} "
                    f"with a win of {money(total(filed.days).win, filed.currency)}. Check the month's figures "
                    "against the copy that you sent, and file it again."
                )
                yield RestoreLoss(AlertKind.RECORD_LOST, message)
            elif entry.type == TrialDeclared.type:
                stated = f"what was stated of the trial “{entry.read(TrialDeclared).name}” {self._signed(entry)}"
                yield RestoreLoss(AlertKind.RECORD_LOST, f"The restore lost {stated}. Add or amend it again.")

    def lost_periods(self) -> list[RulesPeriod]:
        """Gives the rules that tables had in the lost time. A change that came due during a stop counts too."""
        periods = [
            RulesPeriod(edit.table, edit.entry.time_ms, self._ended_ms, *edit.offer)
            for edit in self._was.edits
            if edit.entry.id in self._lost
        ]
        applied = [change for change in self._was.applied if change.ended and change.ended.id in self._lost]
        for change in (*applied, *self._was.due(self._ended_ms)):
            for table, was in change.was.items():
                game_rules = change.offer.over(was)
                periods.append(RulesPeriod(table, change.from_ms, self._ended_ms, *game_rules, change.approval))
        return sorted(periods, key=lambda period: period.from_ms)

    def lost_changes_of_day(self) -> list[GamingDaysSet]:
        """Gives the lost changes of gaming day. A backup from before the first setting lacks that one too."""
        lost = [entry.read(GamingDaysSet) for entry in self._lost.values() if entry.type == GamingDaysSet.type]
        changes = [event for event in lost if event.first_day]
        has_setting = bool(self._restored.latest(GamingDaysSet.type))
        return changes if has_setting else lost[:1] + changes

    def _will_apply(self, change: RuleChange) -> bool:
        """Whether the backup has a change's approval, so that the next start applies it again."""
        is_approved = change.approved is not None and change.approved.id not in self._lost
        return is_approved and not self._now.changes[change.id].ended

    def _named(self, change: RuleChange) -> str:
        approved = f", approved {self._signed(change.approved)}" if change.approved else ""
        return f"the change at {listed(list(change.was))} ({change.reference}{approved})"

    def _signed(self, entry: Entry) -> str:
        when = f"on {self._when(entry.time_ms)}"
        return f"by {entry.actor} {when}" if entry.actor else when

    def _when(self, time_ms: int) -> str:
        return moment(time_ms, self._calendar)

    def _in_words(self, offer: GameRules) -> str:
        return offer.in_words(self._config.currency)

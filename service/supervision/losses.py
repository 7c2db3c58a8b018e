"""What a restore undoes besides play, found by setting the backup against the ledger that it replaces.

No change of rules is made again, since it takes two people. A withdrawal is, or the change would take effect unasked.
So is a change of gaming day, so that rounds from the lost time fall on the days that they had when entered from paper.
"""

from collections.abc import Iterator
from typing import NamedTuple

from service.basics.clock import now_ms
from service.basics.formatting import listed, moment, money
from service.config.settings import Config
from service.evidence.verify.replay import UNPLAYABLE
from service.games.alerts import AlertKind
from service.ledger.alerts import raise_alert
from service.ledger.backup import ReplacedLedger, is_in, replaced_ledgers
from service.ledger.entry import VENUE, Entry
from service.ledger.events.logins import LoginEvent, PersonDisabled, PersonEnabled
from service.ledger.events.reporting import ReturnStatement, TrialDeclared
from service.ledger.events.rules import RULE_EVENTS, RuleChangeWithdrawn, RulesLostInRestore, RulesPeriod
from service.ledger.events.venue import EpochBegan, GamingDaysSet
from service.ledger.gaming_days import venue_calendar
from service.ledger.ledger import Ledger
from service.ledger.people import People
from service.reports.returns.filing import Filing, month_in_words
from service.reports.returns.sums import total
from service.tables.rule_changes import GameRules, RuleChange, RuleHistory


class _RestoreLoss(NamedTuple):
    """One thing that a restore undid, as the alert that tells of it."""

    kind: AlertKind
    message: str
    table: str | None = None


def record_losses(config: Config, restored: Ledger) -> list[str]:
    """Raises an alert in a restored ledger for each loss, and gives their messages.

    Call it before the restored ledger takes the other's place.
    """
    losses: list[_RestoreLoss] = []
    lost_periods: list[RulesPeriod] = []
    lost_days: list[GamingDaysSet] = []
    is_known = False
    types = (*RULE_EVENTS, ReturnStatement.type, TrialDeclared.type, PersonDisabled.type, PersonEnabled.type)
    for replaced in replaced_ledgers(config.database, restored, GamingDaysSet.type, *types):
        try:
            compared = _RestoreComparison(config, restored, replaced)
            losses += [
                *compared.withdraw_again(),
                *compared.rules(),
                *compared.returns_and_trials(),
                *compared.logins(),
            ]
            lost_periods = compared.lost_periods() + lost_periods
            lost_days = compared.lost_changes_of_day() + lost_days
            is_known = True
        except UNPLAYABLE:  # damage may be why it is being replaced
            break
    if not is_known:
        last = restored.entry(restored.latest(EpochBegan.type)[0].id - 1)
        last_ms = last.time_ms if last else None
        calendar = venue_calendar(restored, config.day_start)
        message = (
            f"The record was restored to how it stood on {moment(last_ms, calendar)}, and there "
            "is no readable ledger to tell what came later. Check each table's pays against its layout, and that "
            "the returns, trials and logins are as you left them."
        )
        losses.append(_RestoreLoss(AlertKind.RECORD_LOST, message))
    losses = list(dict.fromkeys(losses))
    with restored.transaction():
        if lost_days:
            restored.append(VENUE, lost_days)
        if lost_periods:
            restored.append(VENUE, [RulesLostInRestore(lost_periods)])
        for loss in losses:
            raise_alert(restored, *loss)
    return [loss.message for loss in losses]


class _RestoreComparison:
    """Sets a restored ledger against one ledger that it replaces."""

    def __init__(self, config: Config, restored: Ledger, replaced: ReplacedLedger) -> None:
        self._config = config
        self._restored = restored
        self._calendar = venue_calendar(restored, config.day_start)
        self._ended_ms = replaced.ended_ms or now_ms()
        self._lost = {entry.id: entry for entry in replaced.entries if not is_in(restored, entry)}
        self._was = RuleHistory(entry for entry in replaced.entries if entry.type in RULE_EVENTS)
        self._now = RuleHistory(restored.entries(*RULE_EVENTS))

    def withdraw_again(self) -> Iterator[_RestoreLoss]:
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
                yield _RestoreLoss(AlertKind.RECORD_LOST, f"{message} It has been withdrawn again.")

    def rules(self) -> Iterator[_RestoreLoss]:
        """Gives the tables that now play other rules, and the approved changes that will no longer take effect."""
        for table in self._config.tables:
            configured = GameRules.of(table)
            was = self._was.in_force(table.id, configured)
            now = self._now.in_force(table.id, configured)
            change = self._was.overriding(table.id, configured)
            if was.odds != now.odds and not (change and self._will_apply(change)):
                lost = f", and lost {self._named(change)}" if change else ""
                message = (
                    f"The restore changed the rules at {table.id}{lost}. It was playing {self._in_words(was)}. "
                    f"It now plays {self._in_words(now)}. Before it deals, check the layout or propose the change."
                )
                yield _RestoreLoss(AlertKind.RULES_LOST, message, table.id)
        for change in self._was.changes.values():
            if change.approved and change.approved.id in self._lost and not change.ended:
                message = (
                    f"The restore lost {self._named(change)}. From {self._when(change.from_ms)} it was to be "
                    f"{self._in_words(change.offer)}. That will not happen unless it is approved again."
                )
                yield _RestoreLoss(AlertKind.RULES_LOST, message)

    def returns_and_trials(self) -> Iterator[_RestoreLoss]:
        for entry in self._lost.values():
            if entry.type == ReturnStatement.type:
                filed = Filing(0, entry).statement
                message = (
                    f"The restore lost the return for {month_in_words(filed.month)}, filed {self._signed(entry)} "
                    f"with a win of {money(total(filed.days).win, filed.currency)}. Check the month's figures "
                    "against the copy that you sent, and file it again."
                )
                yield _RestoreLoss(AlertKind.RECORD_LOST, message)
            elif entry.type == TrialDeclared.type:
                stated = f"what was stated of the trial “{entry.read(TrialDeclared).name}” {self._signed(entry)}"
                yield _RestoreLoss(AlertKind.RECORD_LOST, f"The restore lost {stated}. Add or amend it again.")

    def logins(self) -> Iterator[_RestoreLoss]:
        """Gives the disabled logins that work again."""
        last_change: dict[str, Entry] = {}
        for entry in self._lost.values():
            if entry.type in (PersonDisabled.type, PersonEnabled.type):
                last_change[entry.read(LoginEvent).name] = entry
        for name, entry in last_change.items():
            person = People(self._restored.store).named(name)
            if entry.type == PersonDisabled.type and person and person.active:
                message = f"The restore brought back the login {name}, disabled {self._signed(entry)}."
                yield _RestoreLoss(AlertKind.RECORD_LOST, f"{message} Disable it again.")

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

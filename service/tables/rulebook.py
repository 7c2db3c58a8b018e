"""Carries out changes of rules while the service runs: proposing, approving, withdrawing and applying them."""

import threading
from collections.abc import Iterator, Mapping, Sequence

from service.basics.clock import now_ms
from service.basics.formatting import listed
from service.config.settings import Config
from service.games.alerts import AlertKind
from service.games.game import Event, Refusal
from service.ledger.alerts import raise_alert
from service.ledger.clock_steps import was_jumped_past
from service.ledger.entry import VENUE
from service.ledger.events.rules import (
    RuleChangeApplied,
    RuleChangeApproved,
    RuleChangeProposed,
    RuleChangeWithdrawn,
    RulesConfigured,
)
from service.ledger.ledger import Ledger, Receipt
from service.ledger.once import unused_receipt
from service.ledger.signatures import preview_name, require_as_shown
from service.tables.proposal import ProposalTerms
from service.tables.rule_changes import GameRules, RuleChange, RuleHistory
from service.tables.salvage import last_known_round


class Rulebook:
    """The rules in force at each configured table, and the changes to them. Its methods raise Refusal."""

    def __init__(self, config: Config, ledger: Ledger, history: RuleHistory) -> None:
        """Records how the configuration file differs from what it last said."""
        self.history = history
        self._ledger = ledger
        self._currency = config.currency
        self._lock = threading.RLock()
        self._configured = {table.id: GameRules.of(table) for table in config.tables}
        self._alerted_as_waiting: set[int] = set()
        self._record_configuration(self._as_last_played())
        self._record_configuration(self._configured)

    def _as_last_played(self) -> dict[str, GameRules]:
        """Finds the tables whose rules were never recorded and have been edited since, so that the edit shows."""
        found = {}
        for table, configured in self._configured.items():
            if table in self.history.configured:
                continue
            if last := last_known_round(self._ledger, table):
                played = GameRules.in_terms(last.terms)
                if played.odds != configured.odds:
                    found[table] = played
        return found

    def _record_configuration(self, offers: Mapping[str, GameRules]) -> None:
        """Stores one entry for each table, so that a bundle can prove its own tables' rules and show no others."""
        events = [
            RulesConfigured({table: offer})
            for table, offer in offers.items()
            if offer != self.history.configured.get(table)
        ]
        if events:
            for entry in self._ledger.append(VENUE, events):
                self.history.take(entry)

    def in_force(self) -> dict[str, GameRules]:
        """Gives what each table plays from its next round on."""
        with self._lock:
            return {table: self.history.in_force(table, offer) for table, offer in self._configured.items()}

    def overriding(self, table: str) -> RuleChange | None:
        """Gives the change that overrides the file at a table, if any."""
        return self.history.overriding(table, self._configured[table])

    def changes(self) -> list[RuleChange]:
        with self._lock:
            return list(self.history.changes.values())

    def propose(self, request_id: str, by: str, tables: Sequence[str], offer: GameRules, terms: ProposalTerms) -> None:
        """Records a proposal, once however often it is sent."""
        with self._lock:
            receipt = unused_receipt(self._ledger, request_id, RuleChangeProposed.type, tables, tuple(offer), terms)
            if receipt is None:
                return
            self._require_new(tables, offer, terms["effective_ms"])
            in_force = self.in_force()
            proposed = RuleChangeProposed(offer, was={table: in_force[table] for table in tables}, **terms)
            self._write(proposed, by, receipt)

    def was_proposed(self, request_id: str) -> bool:
        return self._ledger.receipt(VENUE, request_id) is not None

    def _require_new(self, tables: Sequence[str], offer: GameRules, effective_ms: int | None) -> None:
        for other in self.history.changes.values():
            is_same = set(other.was) == set(tables) and other.offer.odds == offer.odds
            if is_same and other.effective_ms == effective_ms and other.status(now_ms()) in ("proposed", "approved"):
                raise Refusal("already_pending", f"{other.proposed.actor} has proposed this already. See Rules.")

    def name_of(self, change: RuleChange) -> str:
        """Gives the name by which to approve exactly this change, over exactly the rules that it would now replace."""
        return preview_name(change.id, self._signed_for(change))

    def _signed_for(self, change: RuleChange) -> object:
        replaced = {table: offer.odds for table, offer in self.in_force().items() if table in change.was}
        return change.offer.odds, change.effective_ms, replaced

    def approve(self, change_id: int, shown: str, by: str) -> None:
        """Records a second person's approval. `shown` is what `name_of` gave them."""
        with self._lock:
            change = self._change(change_id)
            status = change.status(now_ms())
            if status == "withdrawn":
                raise Refusal("withdrawn", "That change has been withdrawn.")
            if status == "lapsed":
                raise Refusal("lapsed", "Its time has passed, and no change reaches back. Propose it again.")
            if status == "proposed":
                self._ledger.login_holders.require_another(by, change.proposed.actor, change.proposed.id)
                require_as_shown(shown, self._signed_for(change))
                self._write(RuleChangeApproved(change_id), by)

    def withdraw(self, change_id: int, by: str) -> None:
        """Withdraws a change that has not taken effect."""
        with self._lock:
            change = self._change(change_id)
            if change.status(now_ms()) == "applied":
                raise Refusal("applied", "That change has taken effect. To go back, propose another.")
            if not change.ended:
                self._write(RuleChangeWithdrawn(change_id), by)

    def apply_due(self, now: int) -> Iterator[tuple[str, GameRules]]:
        """Applies the changes that are due, and yields each table that changes with its new rules, outside the lock."""
        while change := self._apply_next(now):
            for table, offer in self.in_force().items():
                if table in change.was:
                    yield table, offer

    def _apply_next(self, now: int) -> RuleChange | None:
        with self._lock:
            due = self.history.due(now)
            if not due:
                return None
            change = due[0]
            if change.effective_ms and was_jumped_past(self._ledger, change.effective_ms):
                self._alert_that_it_waits(change)
                return None
            offered = change.offer.in_words(self._currency)
            message = f"From its next round, {listed([*change.was])} plays {offered}. Check the layout and the signs."
            with self._ledger.transaction():
                (entry,) = self._ledger.append(VENUE, [RuleChangeApplied(change.id)])
                raise_alert(self._ledger, AlertKind.RULES_CHANGED, message)
            self.history.take(entry)
            return change

    def _alert_that_it_waits(self, change: RuleChange) -> None:
        if change.id not in self._alerted_as_waiting:
            message = (
                f"The change at {listed([*change.was])} ({change.reference}) waits: the server's clock jumped past its "
                "time. It takes effect once the alert about the clock is answered, so put a wrong clock right first."
            )
            raise_alert(self._ledger, AlertKind.RULES_WAITING, message)
            self._alerted_as_waiting.add(change.id)

    def _change(self, change_id: int) -> RuleChange:
        if change_id not in self.history.changes:
            raise Refusal("no_such_change", f"There is no change {change_id}.")
        return self.history.changes[change_id]

    def _write(self, event: Event, by: str, receipt: Receipt | None = None) -> None:
        (entry,) = self._ledger.append(VENUE, [event], by, receipt=receipt)
        self.history.take(entry)

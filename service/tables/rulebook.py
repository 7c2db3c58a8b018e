"""The running floor's changes of rules: proposing, approving and withdrawing them, and applying each at its time."""

import threading
from collections.abc import Iterator, Mapping, Sequence

from service.basics.clock import now_ms
from service.basics.formatting import listed
from service.config.settings import Config
from service.games.alerts import AlertKind
from service.games.game import Json, Refusal
from service.ledger.alerts import raise_alert
from service.ledger.clock_steps import was_jumped_past
from service.ledger.closed import ROUND_OPENED
from service.ledger.entry import VENUE, Draft
from service.ledger.events.rounds import RoundOpened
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
from service.tables.rule_changes import GameRules, RuleChange, RuleHistory


class Rulebook:
    def __init__(self, config: Config, ledger: Ledger, history: RuleHistory) -> None:
        """Records how the file differs from what it last said."""
        self._ledger, self._currency, self._lock = ledger, config.currency, threading.RLock()
        self._configured = {table.id: GameRules.of(table) for table in config.tables}
        self.history, self._said_to_wait = history, set[int]()
        self._record_configuration(self._as_last_played())
        self._record_configuration(self._configured)

    def _as_last_played(self) -> dict[str, GameRules]:
        """For tables from before the file's rules were recorded, so that an edit made with the upgrade shows too."""
        found = {}
        for table, offer in self._configured.items():
            for opened in () if table in self.history.configured else self._ledger.chain_latest(table, ROUND_OPENED):
                played = GameRules.in_terms(opened.read(RoundOpened).terms)
                if played.odds != offer.odds:
                    found[table] = played
        return found

    def _record_configuration(self, offers: Mapping[str, GameRules]) -> None:
        """One entry for each table, so that a bundle can prove its own tables' rules and show no others."""
        drafts = [
            Draft(RulesConfigured.type, {"tables": {table: tuple(offer)}})
            for table, offer in offers.items()
            if offer != self.history.configured.get(table)
        ]
        for entry in self._ledger.append(VENUE, drafts) if drafts else ():
            self.history.take(entry)

    def in_force(self) -> dict[str, GameRules]:
        with self._lock:
            return {table: self.history.in_force(table, offer) for table, offer in self._configured.items()}

    def standing(self, table: str) -> RuleChange | None:
        return self.history.standing(table, self._configured[table])

    def changes(self) -> list[RuleChange]:
        with self._lock:
            return list(self.history.changes.values())

    def propose(self, request_id: str, by: str, tables: Sequence[str], offer: GameRules, terms: Json) -> None:
        """`terms` has the `edges`, `reason`, `reference` and `effective_ms`."""
        with self._lock:
            if receipt := unused_receipt(
                self._ledger, request_id, RuleChangeProposed.type, tables, tuple(offer), terms
            ):
                self._require_new(tables, offer, terms["effective_ms"])
                in_force = self.in_force()
                was = {table: tuple(in_force[table]) for table in tables}
                self._write(RuleChangeProposed.type, {"offer": tuple(offer), "was": was} | terms, by, receipt)

    def was_proposed(self, request_id: str) -> bool:
        return self._ledger.receipt(VENUE, request_id) is not None

    def _require_new(self, tables: Sequence[str], offer: GameRules, effective_ms: int | None) -> None:
        for other in self.history.changes.values():
            is_same = ({*other.was}, other.offer.odds, other.effective_ms) == ({*tables}, offer.odds, effective_ms)
            if is_same and other.status(now_ms()) in ("proposed", "approved"):
                raise Refusal("already_pending", f"{other.proposed.actor} has proposed this already. See Rules.")

    def name_of(self, change: RuleChange) -> str:
        """What an approver signs for: the change, and the rules that it would now replace."""
        return preview_name(change.id, self._signed(change))

    def _signed(self, change: RuleChange) -> object:
        replaced = {table: offer.odds for table, offer in self.in_force().items() if table in change.was}
        return change.offer.odds, change.effective_ms, replaced

    def approve(self, change_id: int, shown: str, by: str) -> None:
        with self._lock:
            change = self._change(change_id)
            if (status := change.status(now_ms())) == "withdrawn":
                raise Refusal("withdrawn", "That change has been withdrawn.")
            if status == "lapsed":
                raise Refusal("lapsed", "Its time has passed, and no change reaches back. Propose it again.")
            if status == "proposed":
                self._ledger.login_holders.require_another(by, change.proposed.actor, change.proposed.id)
                require_as_shown(shown, self._signed(change))
                self._write(RuleChangeApproved.type, {"change": change_id}, by)

    def withdraw(self, change_id: int, by: str) -> None:
        with self._lock:
            if (change := self._change(change_id)).status(now_ms()) == "applied":
                raise Refusal("applied", "That change has taken effect. To go back, propose another.")
            if not change.ended:
                self._write(RuleChangeWithdrawn.type, {"change": change_id}, by)

    def apply_due(self, now: int) -> Iterator[tuple[str, GameRules]]:
        """Gives each table that changes, with what it now offers. The lock is not held meanwhile."""
        while change := self._apply_next(now):
            yield from ((table, offer) for table, offer in self.in_force().items() if table in change.was)

    def _apply_next(self, now: int) -> RuleChange | None:
        with self._lock:
            if not (change := next(iter(self.history.due(now)), None)):
                return None
            if change.effective_ms and was_jumped_past(self._ledger, change.effective_ms):
                self._say_that_it_waits(change)
                return None
            offered = change.offer.in_words(self._currency)
            message = f"From its next round, {listed([*change.was])} plays {offered}. Check the layout and the signs."
            with self._ledger.transaction():
                (entry,) = self._ledger.append(VENUE, [Draft(RuleChangeApplied.type, {"change": change.id})])
                raise_alert(self._ledger, AlertKind.RULES_CHANGED, message)
            self.history.take(entry)
            return change

    def _say_that_it_waits(self, change: RuleChange) -> None:
        if change.id not in self._said_to_wait:
            message = (
                f"The change at {listed([*change.was])} ({change.reference}) waits: the server's clock jumped past its "
                "time. It takes effect once the alert about the clock is answered, so put a wrong clock right first."
            )
            raise_alert(self._ledger, AlertKind.RULES_WAITING, message)
            self._said_to_wait.add(change.id)

    def _change(self, change_id: int) -> RuleChange:
        if change_id not in self.history.changes:
            raise Refusal("no_such_change", f"There is no change {change_id}.")
        return self.history.changes[change_id]

    def _write(self, entry_type: str, data: Json, by: str = "", receipt: Receipt | None = None) -> None:
        self.history.take(*self._ledger.append(VENUE, [Draft(entry_type, data)], by, receipt=receipt))

"""What one person may move on their own word in a gaming day, added up over every round and table.

It is a sum over the ledger, so it survives a restart. Logins that one person holds share one allowance.
"""

from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from service.basics.clock import Calendar
from service.games.money import Money
from service.ledger.events.adjustments import AdjustmentMade, AdjustmentSummary
from service.ledger.events.table import RulingCounted
from service.ledger.ledger import Ledger
from service.ledger.login_holders import LoginHolders
from service.ledger.search import entries_during


class AllowanceCharge(NamedTuple):
    """A sum that is moved on one person's word."""

    people: frozenset[str]  # who that person could be
    sum: Money
    mode: str
    for_money: bool

    @classmethod
    def of_adjustment(cls, people: frozenset[str], shown: AdjustmentSummary) -> "AllowanceCharge":
        return cls(people, shown.sum, shown.mode, shown.for_money)

    def adds_up_with(self, other: "AllowanceCharge") -> bool:
        """Whether the same person could be behind both, and both are in the same kind of chips."""
        return bool(self.people & other.people) and self.mode == other.mode and self.for_money == other.for_money


class Allowance(NamedTuple):
    """Adds up each person's charges for the gaming day."""

    ledger: Ledger
    holders: LoginHolders
    calendar: Calendar

    def covers(self, charge: AllowanceCharge, threshold: Money | None, now_ms: int) -> bool:
        """Whether a charge, with all that the same person has moved alone today, is within the threshold."""
        if threshold is None or charge.mode == "practice" or not charge.sum:
            return True
        used = sum(each.sum for each in self._charges_today(now_ms) if each.adds_up_with(charge))
        return used + charge.sum <= threshold

    def _charges_today(self, now_ms: int) -> Iterator[AllowanceCharge]:
        day = self.calendar.gaming_day(now_ms)
        start_ms = self.calendar.start_ms(day)
        end_ms = self.calendar.start_ms(day + timedelta(days=1))
        last_id = self.ledger.last_id()
        for entry in entries_during(self.ledger, AdjustmentMade.type, start_ms, end_ms, last_id):
            made = entry.read(AdjustmentMade)
            # Whoever approves a payout is the dealer's second person, and so is not alone.
            if not made.approved_by and made.shown.kind != "payout":
                people = self.holders.people_behind(entry.supervisor, entry.id)
                yield AllowanceCharge.of_adjustment(people, made.shown)
        for entry in entries_during(self.ledger, RulingCounted.type, start_ms, end_ms, last_id):
            ruling = entry.read(RulingCounted)
            yield AllowanceCharge(frozenset(ruling.people), ruling.sum, ruling.mode, ruling.for_money)

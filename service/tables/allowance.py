"""What one person may move on their own word in a gaming day, added up over every round and table.

It is a sum over the ledger, so it survives a restart. Logins that one person holds share one allowance.
"""

from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from service.basics.clock import Calendar
from service.games.game import Json
from service.games.money import Money
from service.ledger.events.adjustments import AdjustmentMade
from service.ledger.events.table import RulingCounted
from service.ledger.ledger import Ledger
from service.ledger.login_holders import LoginHolders
from service.ledger.search import entries_during


class AllowanceCharge(NamedTuple):
    """A sum that rests on one person's word."""

    people: frozenset[str]  # who that person could be
    sum: Money
    mode: str
    for_money: bool

    @classmethod
    def of(cls, people: frozenset[str], fields: Json) -> "AllowanceCharge":
        return cls(people, fields["sum"], fields["mode"], fields["for_money"])


class Allowance(NamedTuple):
    ledger: Ledger
    holders: LoginHolders
    calendar: Calendar

    def covers(self, movement: AllowanceCharge, threshold: Money | None, now_ms: int) -> bool:
        """Whether this, with all that the same person has moved alone today, is within the threshold."""
        if threshold is None or movement.mode == "practice" or not movement.sum:
            return True
        return self.used(movement, now_ms) + movement.sum <= threshold

    def used(self, like: AllowanceCharge, now_ms: int) -> Money:
        """What the same person has moved alone today, in the same kind of chips."""
        return sum(
            each.sum
            for each in self._movements_today(now_ms)
            if each.people & like.people and (each.mode, each.for_money) == (like.mode, like.for_money)
        )

    def _movements_today(self, now_ms: int) -> Iterator[AllowanceCharge]:
        day = self.calendar.gaming_day(now_ms)
        today = self.calendar.start_ms(day), self.calendar.start_ms(day + timedelta(days=1)), self.ledger.last_id()
        for entry in entries_during(self.ledger, AdjustmentMade.type, *today):
            data = entry.data
            # Approving a payout is being the dealer's second person.
            if not data["approved_by"] and data["shown"]["kind"] != "payout":
                yield AllowanceCharge.of(self.holders.people_behind(entry.supervisor, entry.id), data["shown"])
        for entry in entries_during(self.ledger, RulingCounted.type, *today):
            data = entry.data
            yield AllowanceCharge.of(frozenset(data["people"]), data)

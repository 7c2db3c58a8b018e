"""A ledger's amounts are all in one currency. The ledger says which, so that editing a setting relabels nothing."""

from service.ledger.entry import VENUE, Draft
from service.ledger.events.venue import CurrencySet
from service.ledger.ledger import Ledger


def currency_of(ledger: Ledger, configured: str) -> str:
    """A ledger that names none yet is taken to be in the configured one."""
    return next((str(entry.data["currency"]) for entry in ledger.latest(CurrencySet.type)), configured)


def set_currency(ledger: Ledger, currency: str, reason: str = "") -> None:
    if (was := currency_of(ledger, "")) != currency:
        ledger.append(VENUE, [Draft(CurrencySet.type, {"currency": currency, "was": was, "reason": reason})])

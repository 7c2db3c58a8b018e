"""A ledger's amounts are all in one currency. The ledger says which, so that editing a setting relabels nothing."""

from service.ledger.entry import VENUE
from service.ledger.events.venue import CurrencySet
from service.ledger.ledger import Ledger


def currency_of(ledger: Ledger, configured: str) -> str:
    """Gives the ledger's currency, or the configured one if the ledger names none yet."""
    latest = ledger.latest(CurrencySet.type)
    return latest[0].read(CurrencySet).currency if latest else configured


def set_currency(ledger: Ledger, currency: str, reason: str = "") -> None:
    """Records the ledger's currency, unless it is already this one."""
    was = currency_of(ledger, "")
    if was != currency:
        ledger.append(VENUE, [CurrencySet(currency, was, reason)])

"""Gives a report's totals the addresses at which the journal shows their transfers."""

from typing import Any, NamedTuple

from service.basics.formatting import money
from service.evidence.history import History
from service.evidence.journal.address import journal_address
from service.evidence.journal.query import JournalQuery
from service.evidence.selection import Selection
from service.evidence.snapshot import Snapshot
from service.games.money import Money
from service.reports.document import LinkedTotal


class JournalLink(NamedTuple):
    """A selection of the journal. `narrowed` and `only` make it smaller, and `total` prints a sum over it."""

    selection: Selection | None = None  # None where no journal has the figures, as for a bundle
    query: JournalQuery = JournalQuery()
    as_exported: bool = False
    epoch: int = 0  # in which the selection's event has its number

    @classmethod
    def of(cls, history: History) -> "JournalLink":
        """Gives the link to all that a report on this history covers."""
        events = history.sources[0].events if history.sources else None
        if not isinstance(events, Snapshot):
            return cls()
        selection = history.selection.model_copy(update={"mode": history.mode, "as_of": events.as_of})
        query = JournalQuery(whole_rounds=bool(selection.player))
        return cls(selection, query, as_exported=True, epoch=events.ledger.epoch)

    def narrowed(self, **fields: Any) -> "JournalLink":
        """Sets some fields of its `Selection`."""
        return self._replace(selection=self.selection and self.selection.model_copy(update=fields))

    def only(self, **fields: Any) -> "JournalLink":
        """Sets some fields of its `JournalQuery`."""
        return self._replace(query=self.query.model_copy(update=fields))

    def total(self, amount: Money, currency: str = "", **fields: Any) -> str:
        """Prints an amount, which is the sum that the journal shows with these further fields of its query."""
        if not self.selection:
            return money(amount, currency)
        query = self.only(**fields).query
        address = journal_address(self.selection, query, as_exported=self.as_exported, epoch=self.epoch)
        return LinkedTotal.at(address, money(amount, currency))

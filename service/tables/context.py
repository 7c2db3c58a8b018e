"""What goes into deciding a command, and what comes out. Deciding changes nothing: the table stores the result."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from service.config.settings import TableConfig
from service.games.game import Event, Json
from service.games.money import Money
from service.ledger.adjustments import Adjustment
from service.ledger.entry import Draft, Entry
from service.ledger.ledger import Ledger
from service.ledger.players import Players
from service.tables.allowance import Allowance
from service.tables.commands import Caller
from service.tables.debtors import Debtors
from service.tables.outstanding import Outstanding
from service.tables.rounds import Round, advance, split_at_set_aside
from service.tables.setup import TableSetup

SettleSheet = Callable[[Json], Json]
"""Runs `paper_process.settle`, in this process or in another."""


class TableWrite(NamedTuple):
    """What a table is to store in one transaction, and the round that it will then be in."""

    following: Round
    drafts: list[Draft]
    caller: Caller
    is_outdated: Callable[[], bool] = lambda: False  # asked inside the transaction, since other tables write too
    reopens: Sequence[Adjustment] = ()  # those that have chips to move again, as they stood before this write


class CommandContext(NamedTuple):
    """Everything that a command's decision may rest on: who gives it, when, and the table as it then stood."""

    caller: Caller
    now_ms: int

    config: TableConfig
    setup: TableSetup
    round: Round
    seq: int  # of the table's latest entry
    outstanding: Outstanding
    debtors: Debtors
    unapproved: dict[str, Money]  # by seat, the payouts that wait for approval
    shoe_online: bool

    ledger: Ledger
    players: Players
    allowance: Allowance
    currency: str
    settle_sheet: SettleSheet

    @property
    def table(self) -> str:
        return self.config.id

    @property
    def open_after_seq(self) -> int:
        """How far back a start must read the table's chain to find every open adjustment."""
        return min([self.seq, *(each.first.seq - 1 for each in self.outstanding.open)])

    def round_entries(self) -> list[Entry]:
        """Reads the entries of the round in play, leaving out any that were stored after this context was made."""
        _, entries = split_at_set_aside(self.ledger.round_entries(self.table, self.round.number))
        return [entry for entry in entries if entry.seq <= self.seq]

    def write_of(self, events: Sequence[Event]) -> TableWrite:
        """Gives the write that stores these events. If they end the round, it closes that and opens the next."""
        following, drafts = advance(self.round, events, self.setup, self.now_ms)
        return TableWrite(following, drafts, self.caller)

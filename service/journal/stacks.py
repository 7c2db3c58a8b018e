"""Turns buy-ins, top-ups and cash-outs into transfers."""

from service.journal.transfers import PLAYER, STACK, Transfer, TransferOrigin
from service.ledger.entry import Entry
from service.ledger.events.table import StackMoved


def stack_transfers(entry: Entry) -> list[Transfer]:
    """Gives the transfer of chips between a player and their stack. Play chips have none."""
    moved = entry.read(StackMoved)
    if not moved.cash:
        return []
    origin = TransferOrigin(entry.id, entry.time_ms, entry.actor, entry.chain, moved.mode, booked_ms=entry.time_ms)
    if moved.kind == "cash_out":
        return [Transfer(origin, moved.kind, STACK, PLAYER, moved.amount, moved.seat, moved.player)]
    return [Transfer(origin, moved.kind, PLAYER, STACK, moved.amount, moved.seat, moved.player)]

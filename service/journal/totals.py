"""The totals that pages show. Each is the sum, over some transfers, of what each transfer adds to it."""

from collections.abc import Callable
from typing import NamedTuple

from service.games.money import Money
from service.journal.transfers import CAGE, NO_SESSION, TRAY, Transfer


class JournalTotal(NamedTuple):
    title: str
    share: Callable[[Transfer], Money]  # what one transfer adds to it
    has_plain_rounds: bool = True  # otherwise the rounds that were never corrected add nothing, and are left out


def _chips_won(transfer: Transfer) -> Money:
    """Gives what a transfer of play brings the house in chips. A count only moves them between tray and cage."""
    return transfer.into(TRAY) + transfer.into(NO_SESSION) + transfer.into(CAGE)


def _mispaid(transfer: Transfer) -> Money:
    """Gives the chips won less the win that was due. That comes to nothing in a round that was never corrected."""
    if transfer.kind in ("due", "paid", "mispaid", "made_good") and not transfer.origin.is_totals:
        return _chips_won(transfer) - transfer.house_win
    return 0


def _withdrawn(transfer: Transfer) -> Money:
    """Gives the house's win that a withdrawal from paper takes back."""
    return -transfer.house_win if transfer.origin.is_withdrawal else 0


TOTALS = {
    "house_win": JournalTotal("House win", lambda transfer: transfer.house_win),
    "house_loss": JournalTotal("House loss", lambda transfer: -transfer.house_win),
    "player_win": JournalTotal("Players’ win", lambda transfer: transfer.player_win),
    "staked": JournalTotal("Staked", lambda transfer: transfer.stake),
    "counted_win": JournalTotal("Counted win", lambda transfer: transfer.into(CAGE), has_plain_rounds=False),
    "recorded_win": JournalTotal("Recorded win", _chips_won),
    "difference": JournalTotal("Counted less recorded win", lambda transfer: -transfer.into(TRAY)),
    "mispaid": JournalTotal("Chips won less win due", _mispaid, has_plain_rounds=False),
    "withdrawn": JournalTotal("House win withdrawn", _withdrawn, has_plain_rounds=False),
}

"""The journal's accounts, kinds and transfers in plain words."""

from service.basics.formatting import money
from service.games.banked import CAP
from service.journal.rounds import round_transfers
from service.journal.transfers import ChipAccount, SeatMoney, Transfer, TransferKind
from service.ledger.closed import ClosedRound
from service.ledger.entry import Entry
from service.ledger.events.rounds import RoundCorrected

ACCOUNT_TITLES: dict[ChipAccount, str] = {
    "player": "Players",
    "owed": "Owed",
    "tray": "Tray",
    "no_session": "In no session",
    "cage": "Cage",
    "stack": "Stacks",
    "pot": "Pot",
    "written_off": "Written off",
    "sundry": "Sundry",
}

_KIND_TITLES: dict[TransferKind, str] = {
    "due": "Due by the rules",
    "paid": "Paid or taken at the time",
    "made_good": "Recovered or repaid later",
    "buy_in": "Buy-in",
    "top_up": "Top-up",
    "cash_out": "Cash-out",
    "carried_pot": "Carried pot paid",
}

# For an amount that goes towards the player, and for one that goes away from them.
_EITHER_WAY: dict[TransferKind, tuple[str, str]] = {
    "paid": ("Paid to the player", "Taken from the player"),
    "mispaid": ("Really paid more, or took less", "Really paid less, or took more"),
    "made_good": ("Repaid to the player", "Recovered from the player"),
    "written_off": ("Written off, in the house’s favour", "Written off, in the player’s favour"),
}


def kind_title(kind: TransferKind) -> str:
    return _KIND_TITLES.get(kind, kind.replace("_", " ").capitalize())


def in_words(transfer: Transfer, wager_title: str, *, is_correction: bool) -> str:
    """Says what a transfer is, without its amount or its player."""
    if transfer.origin.is_totals:
        totals = "Totals from paper withdrawn" if transfer.origin.is_withdrawal else "Totals from paper"
        return f"{totals}: due" if transfer.kind == "due" else f"{totals}: chips"
    if transfer.kind == "due":
        return _due_in_words(transfer, wager_title or "Hand", is_correction)
    if transfer.origin.is_withdrawal:
        return "Payment withdrawn" if transfer.kind == "paid" else "Write-off withdrawn"
    if transfer.kind == "paid" and is_correction:
        return "Payment moved with the hand"
    if transfer.kind in _EITHER_WAY:
        towards, away = _EITHER_WAY[transfer.kind]
        return towards if transfer.amount > 0 else away
    title = kind_title(transfer.kind)
    if is_correction:
        return f"{title}, corrected"
    return f"{title}, undone" if transfer.amount < 0 and transfer.kind != "stack_corrected" else title


def _due_in_words(transfer: Transfer, wager: str, is_correction: bool) -> str:
    if transfer.wager == CAP and not is_correction:
        return "Kept back by the table’s cap"
    if transfer.origin.is_withdrawal:
        return f"{wager} withdrawn"
    if is_correction:
        more, less, same = "corrected up", "corrected down", "stake corrected"
    else:
        more, less, same = "won", "lost", "pushed"
    if not transfer.amount:
        return f"{wager} {same}"
    return f"{wager} {more if transfer.amount > 0 else less}"


def seats_after(closed: ClosedRound, correction: Entry, currency: str = "") -> list[str]:
    """Gives a sentence for each seat that a correction is about, on where it left that seat."""
    so_far = [each for each in round_transfers(closed, even_play_chips=True) if each.origin.entry <= correction.id]
    accounts = correction.read(RoundCorrected).record["corrections"][-1]["seats"]
    return [_seat_in_words(each["seat"], SeatMoney.of(so_far, each["seat"]), currency) for each in accounts]


def _seat_in_words(seat: int, stands: SeatMoney, currency: str) -> str:
    at_the_time = money(stands.paid - stands.made_good, currency)
    parts = [f"Seat {seat} netted {at_the_time} and was due {money(stands.due, currency)}"]
    ways = {
        "repaid" if stands.made_good > 0 else "recovered": stands.made_good,
        "to repay" if stands.owed > 0 else "to recover": stands.owed,
        "written off": stands.written_off,
    }
    parts += [f"{money(abs(amount), currency)} {way}" for way, amount in ways.items() if amount]
    return f"{'; '.join(parts)}."

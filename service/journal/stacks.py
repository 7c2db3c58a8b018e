"""Turns what happens to the stacks between hands into transfers.

    buy_in, top_up    player -> stack
    cash_out          stack  -> player
    stack_corrected   player -> stack     a supervisor's count, or a correction's chips that were ticked into a stack
    carried_pot       pot    -> stack     part of the win of whoever played the hand that left the pot

With the hands' own transfers, `stack` is then what lies in front of the players, and `pot` what lies in the middle.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial

from service.games.stacks import StackMoveKind
from service.journal.older_stacks import CHANGES_A_STACK, NEEDED_TO_REPLAY, StackBooking, unbooked_moves
from service.journal.transfers import PLAYER, POT, STACK, ChipAccount, Transfer, TransferOrigin
from service.ledger.closed import ClosedRound, by_round
from service.ledger.entry import Entry
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.ledger.events.table import StackMoved
from service.ledger.ledger import Ledger
from service.ledger.search import entries_during

STACK_EVENTS = (StackMoved.type, *CHANGES_A_STACK)
"""Every round before which a stack was changed has an event of one of these types."""

TableRound = tuple[str, int]
RoundsReader = Callable[[Collection[TableRound], Collection[str]], Iterable[Entry]]
"""A function that gives some rounds' entries of some types, each round's in order."""

_ACCOUNTS: dict[StackMoveKind, tuple[ChipAccount, ChipAccount]] = {
    "buy_in": (PLAYER, STACK),
    "top_up": (PLAYER, STACK),
    "cash_out": (STACK, PLAYER),
    "stack_corrected": (PLAYER, STACK),
    "carried_pot": (POT, STACK),
}


def stacks_before(ledger: Ledger, rounds: Collection[TableRound], as_of: int) -> list[Transfer]:
    """Gives the transfers between each of these rounds' deal and the hand before it."""
    return stack_transfers(rounds, partial(_read_from, ledger, as_of))


def stacks_during(ledger: Ledger, start_ms: int, end_ms: int, as_of: int) -> list[Transfer]:
    """Gives the transfers between hands in a period, at every table."""
    rounds: set[TableRound] = set()
    for event_type in STACK_EVENTS:
        rounds.update(by_round(entries_during(ledger, event_type, start_ms, end_ms, as_of)))
    return [each for each in stacks_before(ledger, rounds, as_of) if start_ms <= each.origin.booked_ms < end_ms]


def stack_transfers(rounds: Collection[TableRound], read: RoundsReader) -> list[Transfer]:
    """Gives the transfers before these rounds, oldest first. Play chips have none."""
    bookings = [booking for booking in stack_bookings(rounds, read) if booking.moved.cash]
    left_a_pot = {_round_before(entry) for entry, moved in bookings if moved.kind == "carried_pot"}
    hands = _finished(left_a_pot, read)
    transfers = []
    for entry, moved in bookings:
        origin = _origin(entry, moved)
        player = moved.player
        if moved.kind == "carried_pot" and _round_before(entry) in hands:
            hand = hands[_round_before(entry)]
            origin = origin._replace(dealer=hand.dealer)
            player = hand.players.get(str(moved.seat), "")
        source, target = _ACCOUNTS[moved.kind]
        transfers.append(Transfer(origin, moved.kind, source, target, moved.amount, moved.seat, player))
    return [transfer for transfer in transfers if transfer.amount]


def stack_bookings(rounds: Collection[TableRound], read: RoundsReader) -> list[StackBooking]:
    """Gives each change to a stack before these rounds, oldest first, in play chips too."""
    if not rounds:
        return []
    bookings = []
    for entries in by_round(read(rounds, {*STACK_EVENTS, *NEEDED_TO_REPLAY})).values():
        booked = [StackBooking(entry, entry.read(StackMoved)) for entry in entries if entry.type == StackMoved.type]
        bookings += [*booked, *unbooked_moves(entries, booked)]
    return sorted(bookings, key=lambda booking: booking.entry.id)


def bookings_before(ledger: Ledger, table: str, number: int) -> list[StackBooking]:
    """Gives each change to a stack before one round."""
    return stack_bookings([(table, number)], partial(_read_from, ledger, ledger.last_id()))


def _read_from(ledger: Ledger, as_of: int, rounds: Collection[TableRound], types: Collection[str]) -> Iterator[Entry]:
    for table, number in rounds:
        yield from (entry for entry in ledger.round_entries(table, number, *types) if entry.id <= as_of)


def _round_before(entry: Entry) -> TableRound:
    return entry.chain, (entry.round or 0) - 1


def _finished(rounds: Collection[TableRound], read: RoundsReader) -> dict[TableRound, ClosedRound]:
    """Reads some finished rounds, as last corrected."""
    if not rounds:
        return {}
    results = by_round(read(rounds, (RoundClosed.type, RoundCorrected.type)))
    return {
        place: ClosedRound.of(closing, corrections)
        for place, (closing, *corrections) in results.items()
        if closing.type == RoundClosed.type
    }


def _origin(entry: Entry, moved: StackMoved) -> TransferOrigin:
    signed_by = entry.supervisor if moved.kind == "stack_corrected" else ""
    return TransferOrigin(
        entry=entry.id,
        entered_ms=entry.time_ms,
        by=signed_by or entry.actor,
        table=entry.chain,
        mode=moved.mode,
        booked_ms=entry.time_ms,
        before_round=entry.round,
    )

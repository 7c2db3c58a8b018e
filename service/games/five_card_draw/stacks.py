"""The changes to stacks between hands, as the rest of the service sees them."""

from service.games.five_card_draw import claims
from service.games.five_card_draw.events import AllCashedOut, SeatCashedOut
from service.games.five_card_draw.state import FiveCardState, HandPlay
from service.games.game import Event
from service.games.stacks import StackMove, StackMoveKind

_KINDS: dict[str, StackMoveKind] = {
    "sat_down": "buy_in",
    "topped_up": "top_up",
    "left": "cash_out",
    "took_carried_pot": "carried_pot",
    "stack_set": "stack_corrected",
}


def moves(state: FiveCardState) -> list[StackMove]:
    found = []
    for move in state.play.chip_moves:
        if kind := _KINDS.get(move["kind"]):
            amount = -move["amount"] if kind == "cash_out" else move["amount"]
            found.append(StackMove(kind, move["seat"], amount))
    return found


def with_move(play: HandPlay, move: StackMove) -> HandPlay:
    """Lists one more move among those before the hand. It changes no stack."""
    (name,) = (name for name, kind in _KINDS.items() if kind == move.kind)
    return play.with_chip_move(name, move.seat, -move.amount if move.kind == "cash_out" else move.amount)


def cash_out_all(state: FiveCardState, now_ms: int) -> list[Event]:
    """Cashes every seat out. A game for play chips is left as it is, and can go on another day."""
    if not state.rules.cash or not (state.play.seats or state.earlier):
        return []
    shares = claims.shares_at_closing(state.rules, state.play)
    seats = [SeatCashedOut(seat.number, seat.stack, shares.get(seat.number, 0)) for seat in state.play.seats.values()]
    return [AllCashedOut(seats, at_ms=now_ms)]


def emptied(play: HandPlay, event: AllCashedOut) -> HandPlay:
    play = claims.paid_out(play, {each.seat: each.share for each in event.seats if each.share})
    for seat in play.seats.values():
        play = play.with_chip_move("left", seat.number, -seat.stack)
    return HandPlay({}, chip_moves=play.chip_moves, history=play.history)

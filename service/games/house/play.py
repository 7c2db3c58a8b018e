"""The dealer's commands from the first wager to the reveal."""

from service.games.alerts import AlertKind, AlertRaised
from service.games.custody.devices import FIRST_CARD_WAIT_MS
from service.games.custody.events import TableHeld
from service.games.custody.holds import hold
from service.games.game import Command, Context, Event, Refusal
from service.games.house import commands
from service.games.house.deal import wrong_draw_count
from service.games.house.events import BetsClosed, CardsRevealed, DecisionMade, StepUndone, WagerSet, WagersRepeated
from service.games.house.spots import changed_face_down
from service.games.house.state import HouseRound, wagers_to_json
from service.games.money import Money


def require_seat(state: HouseRound, seat: int) -> None:
    if seat not in state.wagers:
        raise Refusal("no_such_seat", f"Seat {seat} has no wager.")


def checked_stakes(state: HouseRound, command: commands.PlaceWager) -> dict[str, Money]:
    """Gives a command's stakes by name, or refuses any that is outside the limits."""
    stakes = state.game.stakes(dict(command) if command.ante else {})
    state.rules.enforce_limits(command.seat, stakes)
    return state.game.by_name(stakes)


def place_wager(state: HouseRound, command: commands.PlaceWager, _: Context) -> list[Event]:
    return [WagerSet(command.seat, checked_stakes(state, command)), *_if_reopened(state, command.seat)]


def _if_reopened(state: HouseRound, seat: int | None) -> list[Event]:
    """Gives the alert for a wager that changes after bets were once closed, when cards may have been dealt."""
    if not state.reopened:
        return []
    whose = f"Seat {seat}'s wager" if seat else "A wager"
    message = f"{whose} was changed after bets were closed and opened again."
    return [AlertRaised(AlertKind.LATE_WAGER, message, seat=seat)]


def repeat_wagers(state: HouseRound, _: Command, __: Context) -> list[Event]:
    """Puts the last round's wagers down. Any that are down already stay, so the dealer may change a seat first."""
    wagers = dict(sorted({**state.last_wagers, **state.wagers}.items()))
    for seat, stakes in wagers.items():
        state.rules.enforce_limits(seat, stakes)
    return [WagersRepeated(wagers_to_json(wagers)), *_if_reopened(state, None)]


def closing(state: HouseRound, *, shoe_offline: bool = False, first_card_due_ms: int | None = None) -> BetsClosed:
    """Gives the event that closes the bets."""
    custody = state.custody
    shoe_checks_order = custody.by_shoe and not shoe_offline
    order_doubted = bool(custody.next_order) and custody.next_order_doubted and not shoe_checks_order
    return BetsClosed(shoe_offline, first_card_due_ms, custody.next_order, order_doubted)


def close_bets(state: HouseRound, _: Command, context: Context) -> list[Event]:
    if not state.custody.by_shoe:
        return [closing(state)]
    if not context.shoe_online:
        return [closing(state, shoe_offline=True)]
    return [closing(state, first_card_due_ms=context.now_ms + FIRST_CARD_WAIT_MS)]


def decide(state: HouseRound, command: commands.Decide, _: Context) -> list[Event]:
    require_seat(state, command.seat)
    if command.seat in state.rulings:
        raise Refusal("ruled", f"A supervisor has ruled on seat {command.seat}'s hand.")
    return [DecisionMade(command.seat, command.decision)]


def undo(state: HouseRound, _: Command, __: Context) -> list[Event]:
    step = state.steps[-1].event
    undone = StepUndone.of(step)
    match step:
        case WagerSet():
            return [undone, *_if_reopened(state, step.seat)]
        case WagersRepeated():
            return [undone, *_if_reopened(state, None)]
    return [undone]


def reveal(state: HouseRound, _: Command, context: Context) -> list[Event]:
    if problem := wrong_draw_count(state):
        return hold(state.custody, TableHeld("draw_count", problem, needs_supervisor=False))
    always = [seat for seat in state.wagers if state.rules.ask_discard == "always" or seat in context.watched]
    revealed = CardsRevealed(tuple(always))
    return [*changed_face_down(state, revealing=True), revealed]

"""The dealer's commands from the first wager to the reveal."""

from service.games.alerts import AlertKind, AlertRaised
from service.games.custody.devices import FIRST_CARD_WAIT_MS
from service.games.custody.holds import hold
from service.games.game import Command, Context, Event, Json, Refusal, Untyped
from service.games.house import commands
from service.games.house.deal import wrong_draw_count
from service.games.house.spots import changed_face_down
from service.games.house.state import HouseRound, wagers_to_json


def require_seat(state: HouseRound, seat: int) -> None:
    if seat not in state.wagers:
        raise Refusal("no_such_seat", f"Seat {seat} has no wager.")


def wager_data(state: HouseRound, command: commands.PlaceWager) -> Json:
    stakes = state.game.stakes(dict(command) if command.ante else {})
    state.rules.enforce_limits(command.seat, stakes)
    return {"seat": command.seat, **state.game.by_name(stakes)}


def place_wager(state: HouseRound, command: commands.PlaceWager, _: Context) -> list[Event]:
    return [Untyped("wager_set", wager_data(state, command)), *_if_reopened(state, command.seat)]


def _if_reopened(state: HouseRound, seat: int | None) -> list[Event]:
    """The alert for a wager that changes after bets were once closed, when cards may have been dealt."""
    if not state.reopened:
        return []
    whose = f"Seat {seat}'s wager" if seat else "A wager"
    return [
        AlertRaised(AlertKind.LATE_WAGER, f"{whose} was changed after bets were closed and opened again.", seat=seat)
    ]


def repeat_wagers(state: HouseRound, _: Command, __: Context) -> list[Event]:
    """Wagers that are down already stay, so the dealer may change a seat first."""
    wagers = dict(sorted({**state.last_wagers, **state.wagers}.items()))
    for seat, stakes in wagers.items():
        state.rules.enforce_limits(seat, stakes)
    return [Untyped("wagers_repeated", {"wagers": wagers_to_json(wagers)}), *_if_reopened(state, None)]


def closing(state: HouseRound, **data: object) -> Event:
    """From here the deck's order belongs to this round, so it is written in the open."""
    custody = state.custody
    if custody.next_order:
        data["order"] = list(custody.next_order)
        checked = custody.by_shoe and "shoe_offline" not in data
        if custody.next_order_doubted and not checked:
            data["order_doubted"] = True
    return Untyped("bets_closed", data)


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
    return [Untyped("decision_made", {"seat": command.seat, "decision": command.decision})]


def undo(state: HouseRound, _: Command, __: Context) -> list[Event]:
    step = state.steps[-1]
    undone = Untyped("step_undone", {"type": step.event_type, "data": step.data})
    return [undone, *_if_reopened(state, step.data.get("seat"))] if step.field == "wagers" else [undone]


def reveal(state: HouseRound, _: Command, context: Context) -> list[Event]:
    if problem := wrong_draw_count(state):
        return hold(state.custody, "draw_count", problem, needs_supervisor=False)
    always = [seat for seat in state.wagers if state.rules.ask_discard == "always" or seat in context.watched]
    revealed = Untyped("cards_revealed", {"ask_discard": always} if always else {})
    return [*changed_face_down(state, revealing=True), revealed]

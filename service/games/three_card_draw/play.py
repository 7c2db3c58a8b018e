"""The dealer's commands from the first wager to the reveal."""

from service.games.game import Context, Event, Json, Refusal
from service.games.three_card_draw import commands
from service.games.three_card_draw.deck import in_play
from service.games.three_card_draw.holds import hold
from service.games.three_card_draw.rules import Wager
from service.games.three_card_draw.state import Round, wagers_to_json

# A shoe with no heartbeat shows that it is dead only when no card follows the closing of bets.
FIRST_CARD_WAIT_MS = 20_000


def require_seat(state: Round, seat: int) -> None:
    if seat not in state.wagers:
        raise Refusal("no_such_seat", f"Seat {seat} has no wager.")


def wager_data(state: Round, command: commands.PlaceWager) -> Json:
    wager = Wager(command.ante, command.first3 if command.ante else 0)
    state.rules.limits.enforce(command.seat, wager)
    return {"seat": command.seat, **wager._asdict()}


def place_wager(state: Round, command: commands.PlaceWager, _: Context) -> list[Event]:
    return [Event("wager_set", wager_data(state, command))]


def repeat_wagers(state: Round, _: commands.RepeatWagers, __: Context) -> list[Event]:
    """Wagers that are down already stay, so the dealer may change a seat first."""
    wagers = dict(sorted({**state.between.last_wagers, **state.wagers}.items()))
    for seat, wager in wagers.items():
        state.rules.limits.enforce(seat, wager)
    return [Event("wagers_repeated", {"wagers": wagers_to_json(wagers)})]


def closing(state: Round, **data: object) -> Event:
    """From here the deck's order belongs to this round, so it is written in the open."""
    if state.between.order:
        data["order"] = list(state.between.order)
        checked = state.shoe and "shoe_offline" not in data
        if state.between.order_doubted and not checked:
            data["order_doubted"] = True
    return Event("bets_closed", data)


def close_bets(state: Round, _: commands.CloseBets, context: Context) -> list[Event]:
    if not state.shoe:
        return [closing(state)]
    if not context.shoe_online:
        return [closing(state, shoe_offline=True)]
    return [closing(state, first_card_due_ms=context.now_ms + FIRST_CARD_WAIT_MS)]


def decide(state: Round, command: commands.Decide, _: Context) -> list[Event]:
    require_seat(state, command.seat)
    if command.seat in state.rulings:
        raise Refusal("ruled", f"A supervisor has ruled on seat {command.seat}'s hand.")
    return [Event("decision_made", {"seat": command.seat, "decision": command.decision})]


def undo(state: Round, _: commands.Undo, __: Context) -> list[Event]:
    step = state.steps[-1]
    return [Event("step_undone", {"type": step.event_type, "data": step.data})]


def wrong_draw_count(state: Round) -> str | None:
    drawing, read = len(state.drawing), in_play(state) - state.deal_size
    if not state.shoe or read == drawing:
        return None
    if read < 0:
        return f"The shoe read {in_play(state)} cards, and the deal alone takes {state.deal_size}."
    return f"Seats drawing: {drawing}. Draw cards read: {read}."


def reveal(state: Round, _: commands.Reveal, context: Context) -> list[Event]:
    if problem := wrong_draw_count(state):
        return hold(state, "draw_count", problem, needs_supervisor=False)
    always = [seat for seat in state.wagers if state.rules.ask_discard == "always" or seat in context.watched]
    return [Event("cards_revealed", {"ask_discard": always} if always else {})]

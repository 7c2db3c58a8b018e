"""Putting things right: undo, void, and this game's part in the deck's commands."""

from msgspec.structs import replace

from service.games.alerts import AlertKind, AlertRaised
from service.games.custody import commands as deck
from service.games.five_card_draw.commands import Void, WithReason
from service.games.five_card_draw.deck import deal_progress, wrong_count
from service.games.five_card_draw.events import HandDealt, HandMucked, HandVoided, SeatActed, TapUndone
from service.games.five_card_draw.narration import as_shown
from service.games.five_card_draw.state import FiveCardState
from service.games.game import Context, Event, Refusal


def undo_uncovers(state: FiveCardState) -> bool:
    """Whether an undo would take back something after the service has shown a card. That could hide a peek."""
    last = state.play.history[-1]
    return state.revealed and last["event"] != HandMucked.type and last.get("by") != "typed"


def undo(state: FiveCardState, command: WithReason, _context: Context) -> list[Event]:
    step = len(state.play.history)
    last = state.play.history[-1]
    undone = TapUndone(step, last["text"], command.reason)
    step_undone = as_shown(last["text"], state.rules.cash)
    if undo_uncovers(state):
        return [undone, AlertRaised(AlertKind.UNDO_AFTER_SHOWDOWN, f"Undone after a hand was shown: {step_undone}")]
    if last["event"] in (SeatActed.type, HandDealt.type) and step < state.steps_at_news:
        message = f"Undone after cards were drawn or the hand had ended: {step_undone}"
        return [undone, AlertRaised(AlertKind.LATE_WAGER, message, seat=last.get("seat"))]
    return [undone]


def void(_state: FiveCardState, command: Void, _context: Context) -> list[Event]:
    return [HandVoided(command.reason)]


def count_stub(state: FiveCardState, command: deck.CountStub, context: Context) -> list[Event]:
    """Ends a count of the stub, which in this game may be pulled through the shoe before the count is started."""
    progress = deal_progress(state)
    custody = state.custody
    if custody.stub is not None or not custody.strays:
        return deck.count_stub(progress, command, context)
    counting = progress._replace(custody=replace(custody, stub=custody.strays))
    return deck.drop_cards(progress, command) + deck.count_stub(counting, command, context)


def resume(state: FiveCardState, command: deck.Resume, _context: Context) -> list[Event]:
    hold = state.custody.hold
    message = wrong_count(state)
    if hold and hold.code == "draw_count" and message and not command.by_hand:
        raise Refusal("draw_count", f"{message} Put that right, or go on by hand.")
    return deck.resuming(state.custody, command)

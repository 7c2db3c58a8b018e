"""Putting things right: undo, and this game's part in the deck's commands."""

from service.games.alerts import AlertKind, AlertRaised
from service.games.custody import commands as deck
from service.games.five_card_draw.commands import AtPosition, WithReason
from service.games.five_card_draw.deck import deal_progress, wrong_count
from service.games.five_card_draw.narration import as_shown
from service.games.five_card_draw.state import FiveCardState
from service.games.game import Context, Event, Refusal, Untyped


def undo_uncovers(state: FiveCardState) -> bool:
    """Whether an undo would take back something after the service has shown a card. That could hide a peek."""
    last = state.play.history[-1]
    return state.revealed and last["event"] != "mucked" and last.get("by") != "typed"


def undo(state: FiveCardState, command: WithReason, _context: Context) -> list[Event]:
    step, last = len(state.play.history), state.play.history[-1]
    undone = Untyped("undone", {"step": step, "text": last["text"], "reason": command.reason})
    step_undone = as_shown(last["text"], state.rules.cash)
    if undo_uncovers(state):
        return [undone, AlertRaised(AlertKind.UNDO_AFTER_SHOWDOWN, f"Undone after a hand was shown: {step_undone}")]
    if last["event"] in ("acted", "dealt") and step < state.steps_at_news:
        message = f"Undone after cards were drawn or the hand had ended: {step_undone}"
        return [undone, AlertRaised(AlertKind.LATE_WAGER, message, seat=last.get("seat"))]
    return [undone]


def burn_or_strike(state: FiveCardState, command: AtPosition, _context: Context) -> list[Event]:
    """Shorthands for `repair`, with refusals of their own."""
    latest = deck.last_position(deal_progress(state))
    position = command.position or latest
    if not 0 < position <= latest:
        raise Refusal("no_such_card", f"Only {latest} cards have left the deck.")
    if position in state.custody.burned:
        raise Refusal("already_burned", f"Card {position} is already burned.")
    burns = type(command).__name__ == "burn"
    return deck.repair(deal_progress(state), deck.Repair(kind="burned" if burns else "read_twice", position=position))


def count_stub(state: FiveCardState, command: deck.CountStub, _context: Context) -> list[Event]:
    """In this game the stub may be pulled through the shoe before the count is started."""
    now, custody = deal_progress(state), state.custody
    if custody.stub is not None or not custody.strays:
        return deck.count_stub(now, command)
    counting = now._replace(custody=custody._replace(stub=custody.strays))
    return deck.drop_cards(now, command) + deck.count_stub(counting, command)


def resume(state: FiveCardState, command: deck.Resume, _context: Context) -> list[Event]:
    hold = state.custody.hold
    if hold and hold.code == "draw_count" and not command.by_hand and (message := wrong_count(state)):
        raise Refusal("draw_count", f"{message} Put that right, or go on by hand.")
    return deck.resuming(state.custody, command)

"""Putting things right: undo, burned and phantom cards, holds, and the way out of each.

Repairs name positions, never cards. After any of them the readings are no longer shown in place of a hand: every card
is confirmed against the felt.
"""

from service.games.five_card_draw.commands import AtPosition, CountStub, Explained, Resume
from service.games.five_card_draw.deck import cards_taken, is_counted, stub_size
from service.games.five_card_draw.showdown import held, mismatch, wrong_count
from service.games.five_card_draw.state import State
from service.games.game import Command, Context, Event, Refusal, alert
from service.games.stub import count_due, count_fault

DEALER_MAY_RESUME = frozenset(
    {"link_lost", "restart", "write_failed", "device_restarted", "sequence_gap", "draw_count"}
)


def undo_uncovers(state: State) -> bool:
    """Whether an undo would take back something after the service has shown a card. That could hide a peek."""
    last = state.play.history[-1]
    return state.revealed and last["event"] != "mucked" and last.get("by") != "typed"


def undo(state: State, command: Explained, _context: Context) -> list[Event]:
    step, text = len(state.play.history), state.play.history[-1]["text"]
    undone = Event("undone", {"step": step, "text": text, "reason": command.reason})
    if undo_uncovers(state):
        return [undone, alert("undo_after_showdown", f"Undone after a hand was shown: {text}")]
    return [undone]


def _position(state: State, command: AtPosition) -> int:
    latest = len(state.deck.read) if is_counted(state) else cards_taken(state)
    position = command.position or latest
    if not 0 < position <= latest:
        raise Refusal("no_such_card", f"Only {latest} cards have left the deck.")
    if position in state.deck.burned:
        raise Refusal("already_burned", f"Card {position} is already burned.")
    return position


def burn(state: State, command: AtPosition, _context: Context) -> list[Event]:
    return [Event("card_burned", {"position": _position(state, command)})]


def strike(state: State, command: AtPosition, _context: Context) -> list[Event]:
    return [Event("reading_struck", {"position": _position(state, command)})]


def count_stub(state: State, command: CountStub, _context: Context) -> list[Event]:
    if command.cards is None and not state.strays:
        raise Refusal("no_count", "No stub card has been through the shoe: give the number of cards.")
    count = len(state.strays) if command.cards is None else command.cards
    due = count_due(count, stub_size(state), between_rounds=state.play.stage == "waiting")
    counted = Event("stub_counted", {"count": count, "due": due})
    if fault := count_fault(count, due):
        return [counted, held(*fault), alert(*fault)]
    return [counted]


def cards_dont_match(_state: State, _command: Command, _context: Context) -> list[Event]:
    return mismatch("The dealer says that the cards do not match the felt.")


def resume(state: State, command: Resume, _context: Context) -> list[Event]:
    if state.hold and state.hold.code == "draw_count" and not command.by_hand and (message := wrong_count(state)):
        raise Refusal("draw_count", f"{message} Put that right, or go on by hand.")
    return [Event("resumed", {"by_hand": command.by_hand})]

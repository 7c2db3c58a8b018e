"""Counting the stub, at the showdown or before the next deal, through the shoe or by number.

Its cards are sealed as they are read, in case the dealer is really dealing the next round, and are written in the open
only once they prove to be the rest of this round's deck.
"""

from service.games.cards import DECK, UNKNOWN
from service.games.game import Context, Event, Json, Refusal
from service.games.stub import count_due, count_fault, reminder_is_due
from service.games.three_card_draw import commands
from service.games.three_card_draw.deck import assign
from service.games.three_card_draw.holds import hold_and_alert
from service.games.three_card_draw.state import Round


def count_is_due(state: Round) -> bool:
    return reminder_is_due(state.rules.count_stub_every, state.between.uncounted, state.sources)


def start_stub_count(_: Round, __: commands.StartStubCount, ___: Context) -> list[Event]:
    return [Event("stub_count_started", {})]


def _repeats(state: Round) -> list[str]:
    dealt = assign(state).deck[: len(DECK) - state.stub_size] if state.revealed else ()
    cards = [*dealt, *(state.stub or ())]
    return sorted({card for card in cards if card != UNKNOWN and cards.count(card) > 1})


def count_stub(state: Round, command: commands.CountStub, _: Context) -> list[Event]:
    through_shoe = command.cards is None
    if through_shoe and not state.stub:
        raise Refusal("no_count", "No stub card has been through the shoe: give the number of cards.")
    count = len(state.stub or ()) if command.cards is None else command.cards
    due = count_due(count, state.stub_size, between_rounds=not state.closed)
    repeats = _repeats(state) if through_shoe else []
    data: Json = {"count": count, "due": due, "complete": count == due and not repeats}
    if data["complete"] and through_shoe and state.revealed:
        data["cards"] = list(state.stub or ())
    counted = [Event("stub_counted", data)]
    if repeats:
        story = f"Read twice: {' '.join(repeats)}."
        return counted + hold_and_alert(
            state, "duplicate_card", "The stub has a card that was read before.", None, story
        )
    fault = count_fault(count, due)
    return counted + (hold_and_alert(state, fault.code, fault.message) if fault else [])

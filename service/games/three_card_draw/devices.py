"""What the shoe, the shuffler and the clock mean for a round.

A card that may belong to the next round goes in an event's sealed part. A hold names the position of the card that
caused it, never the one that it repeats: that would let someone find a known card by passing its twin through the shoe.
"""

from collections.abc import Callable
from typing import Any

from service.games.cards import DECK, UNKNOWN, Card
from service.games.game import Context, Event, alert
from service.games.observations import CardRead, DeckReady, FaceRead, Fault, Observation, Seen, Tick
from service.games.three_card_draw.answers import seen
from service.games.three_card_draw.deck import agree, repaired
from service.games.three_card_draw.holds import hold, hold_and_alert
from service.games.three_card_draw.play import closing
from service.games.three_card_draw.state import Cards, Round

_BAD_DECK = ("foreign_card", "short_deck", "long_deck")


def _doubts(state: Round, order: Cards, card: Card, position: int) -> list[Event]:
    """The hold that a newly known card calls for, if any."""
    if card == UNKNOWN or not state.shoe:
        return []
    cards = repaired(state)[0] if state.closed else ()
    if card in cards:
        message = f"Card {position} had been read already."
        story = f"{card} was read as card {cards.index(card) + 1} and as card {position}."
        return hold_and_alert(state, "duplicate_card", message, None, story, position=position)
    # Once the two are out of step, every later card would disagree too.
    if position <= len(order) and card != order[position - 1] and agree(cards, order):
        message = f"The shoe and the shuffler disagree about card {position}."
        story = f"The shoe read {card} as card {position}, where the shuffler had {order[position - 1]}."
        return hold_and_alert(state, "card_mismatch", message, None, story, position=position)
    return []


def _out_of_turn(state: Round, card: Card) -> list[Event]:
    events = [Event("card_out_of_turn", {}, {"card": card})]
    if not state.between.strays:
        when = "after the reveal" if state.revealed else "with no wagers down"
        events.append(alert("card_out_of_turn", f"A card was pulled {when}."))
    return events


def _card_read(state: Round, reading: CardRead, _: Context) -> list[Event]:
    card = reading.card
    if state.stub is not None:
        return [Event("stub_card_read", {}, {"card": card})] if len(state.stub) < 2 * len(DECK) else []
    if state.revealed or not state.wagers:
        return _out_of_turn(state, card) if len(state.between.strays) < len(DECK) else []
    read = Event("card_read", {"card": card})
    if not state.closed:
        return [closing(state), read, *_doubts(state, state.between.order, card, 1)]
    if len(state.reads) >= 2 * len(DECK):  # a babbling shoe must not fill the ledger
        return []
    return [read, *_doubts(state, state.order, card, len(repaired(state)[0]) + 1)]


def _face_read(state: Round, reading: FaceRead, _: Context) -> list[Event]:
    """A face that comes too late to place is let go: its card is then asked for, like any unread one."""
    if not state.face_down:
        cards = state.between.strays if state.stub is None else state.stub
        position = len(cards) - reading.cards_since
        if 1 <= position <= len(cards) and cards[position - 1] == UNKNOWN:
            return [Event("sealed_face_read", {"position": position}, {"card": reading.card})]
        return []
    position = len(state.reads) - reading.cards_since
    if not 1 <= position <= len(state.reads) or state.reads[position - 1] != UNKNOWN:
        return []
    face = Event("face_read", {"position": position, "card": reading.card})
    # The shoe counts back in its own readings, so the repaired position is found by marking the card.
    marked = repaired(state._replace(reads=(*state.reads[: position - 1], "", *state.reads[position:])))[0]
    return [face, *(_doubts(state, state.order, reading.card, marked.index("") + 1) if "" in marked else [])]


def _deck_ready(state: Round, deck: DeckReady, context: Context) -> list[Event]:
    if deck.order is None:
        return [Event("deck_ready", {})]
    if sorted(deck.order) != sorted(DECK):
        return _fault(state, Fault("foreign_card", "The shuffler's deck is not the 52 cards."), context)
    # Bets may have closed just before the dealer took this round's deck.
    maybe_this_round = state.face_down and not state.order and not state.decisions
    if maybe_this_round and state.shoe and not state.reads:
        return [Event("order_adopted", {"order": list(deck.order)})]
    # With no shoe to say which round it is for, it goes to the next, in doubt.
    data = {"doubted": True} if maybe_this_round else {}
    return [Event("deck_ready", data, {"order": list(deck.order)})]


def _fault(state: Round, fault: Fault, _: Context) -> list[Event]:
    # The waiting deck may have been disturbed, or swapped for one whose order was missed.
    doubt = state.between.order and not state.between.order_doubted
    events = [Event("order_doubted", {"code": fault.code})] if doubt else []
    if fault.code in _BAD_DECK:
        return events + hold_and_alert(state, fault.code, fault.message)
    if fault.code == "jam":
        return events + hold(state, "jam", fault.message, needs_supervisor=state.face_down)
    if fault.code == "sequence_gap" and state.shoe and state.wagers and not state.reads:
        # A gap shows only when the next message comes, so it may be the last round's. If not, the count will be short.
        return events + ([] if state.doubted else [Event("count_doubted", {})])
    if state.face_down and state.shoe:
        return events + hold(state, fault.code, fault.message, needs_supervisor=False)
    return events


def deadline_ms(state: Round) -> int | None:
    waiting = state.shoe and not (state.reads or state.shoe_silent or state.hold or state.revealed or state.ending)
    return state.first_card_due_ms if waiting else None


def _tick(state: Round, _: Tick, context: Context) -> list[Event]:
    due_ms = deadline_ms(state)
    if due_ms is None or context.now_ms < due_ms:
        return []
    return [Event("shoe_silent", {})]


_OBSERVERS: dict[type, Callable[[Round, Any, Context], list[Event]]] = {
    CardRead: _card_read,
    FaceRead: _face_read,
    DeckReady: _deck_ready,
    Fault: _fault,
    Seen: seen,
    Tick: _tick,
}


def observe(state: Round, observation: Observation, context: Context) -> list[Event]:
    return [] if state.ending else _OBSERVERS[type(observation)](state, observation, context)

"""From events to the next state. A tap of the dealer's becomes a step in the hand's history, and can be undone."""

from typing import Any

from service.games.cards import UNKNOWN, Card
from service.games.five_card_draw import flow
from service.games.five_card_draw.clock import clock_after
from service.games.five_card_draw.narration import narrate
from service.games.five_card_draw.state import Deck, Hold, Play, State
from service.games.game import Event

_ONLY_THE_CLOCK = frozenset({"clock_paused", "clock_started", "clock_reset", "time_ran_out"})
_IN_HISTORY = ("seat", "action", "to", "timed_out", "by")


def _with_deck(state: State, **changes: Any) -> State:
    return state._replace(deck=state.deck._replace(**changes))


def _put(cards: tuple[Card, ...], position: int, card: Card) -> tuple[Card, ...]:
    return (*cards[: position - 1], card, *cards[position:])


def _stepped(state: State, event: Event) -> State:
    data = event.data
    step = {"event": event.type, "text": narrate(event), **{key: data[key] for key in _IN_HISTORY if key in data}}
    play = flow.after(state.rules, state.play._replace(history=(*state.play.history, step)), event)
    stepped = state._replace(play=play, earlier=(*state.earlier, state.play))
    match event.type:
        case "dealt":
            deck = Deck(data["counted"], tuple(data["cards"]), tuple(data["order"]), unverified=bool(data["cards"]))
            stepped = stepped._replace(deck=deck, strays=(), next_order=())
            stepped = stepped._replace(uncounted=state.uncounted + (not data["again"]))
            return stepped._replace(earlier=()) if data["again"] else stepped._replace(before_deal=state.play)
        case "left" if state.rules_once_empty and not play.seats:
            return stepped._replace(rules=state.rules_once_empty, rules_once_empty=None, earlier=())
        case "misdealt":  # the cards are gone, so there is no way back
            return stepped._replace(earlier=(), deck=Deck(), hold=None)
        case "found_short" | "fifth_card_given" if not data.get("in_order"):
            return _with_deck(stepped, set_aside=True)
        case "turned_up" | "shown":
            return stepped._replace(revealed=True)
    return stepped


def _undone(state: State) -> State:
    *earlier, play = state.earlier
    undone = state._replace(play=play, earlier=tuple(earlier))
    if play.stage == "waiting":  # the cards that are out can be taken into the next deal
        return undone._replace(
            deck=Deck(),
            strays=state.deck.read + state.strays,
            next_order=state.next_order or state.deck.order,
            before_deal=None,
            uncounted=max(state.uncounted - 1, 0),
            hold=None,
        )
    if play.stage == "showdown":
        return undone
    hold = None if state.hold and state.hold.code == "draw_count" else state.hold  # the showdown will count again
    return undone._replace(revealed=False, seen=(), hold=hold)


def _unshown(play: Play) -> Play:
    return play.with_seats(seat._replace(shown=(), shown_by="") for seat in play.live)


def _resumed(state: State, by_hand: bool) -> State:
    """What was shown before a hold is asked for again."""
    earlier = tuple(_unshown(step) for step in state.earlier)
    resumed = state._replace(hold=None, play=_unshown(state.play), earlier=earlier)
    return _with_deck(resumed, set_aside=state.deck.set_aside or by_hand)


def _struck(state: State, position: int) -> State:
    read = state.deck.read[: position - 1] + state.deck.read[position:]
    burned = frozenset(at - (at > position) for at in state.deck.burned)
    return _with_deck(state, read=read, burned=burned, unverified=True)


def _changed(state: State, event: Event) -> State:
    data, sealed, deck = event.data, event.sealed or {}, state.deck
    match event.type:
        case "card_read":
            return _with_deck(state, read=(*deck.read, data["card"]))
        case "face_read":
            return _with_deck(state, read=_put(deck.read, data["position"], data["card"]))
        case "card_out_of_turn":
            return state._replace(strays=(*state.strays, sealed.get("card", UNKNOWN)))
        case "face_out_of_turn":
            return state._replace(strays=_put(state.strays, data["position"], sealed.get("card", UNKNOWN)))
        case "deck_ready":
            return state._replace(next_order=tuple(sealed.get("order", ())))
        case "order_dropped":
            return state._replace(next_order=())
        case "stub_counted":
            return state._replace(strays=(), uncounted=0)
        case "card_burned":
            return _with_deck(state, burned=deck.burned | {data["position"]}, unverified=True)
        case "reading_struck":
            return _struck(state, data["position"])
        case "readings_set_aside":
            return _with_deck(state, set_aside=True)
        case "hand_seen":
            return state._replace(seen=tuple((dict(state.seen) | {data["seat"]: tuple(data["cards"])}).items()))
        case "held":
            return _with_deck(state._replace(hold=Hold(data["code"], data["message"])), unverified=True)
        case "resumed":
            return _resumed(state, data["by_hand"])
        case "undone":
            return _undone(state)
        case "finished":
            return state._replace(status="finished")
        case "voided":
            return state._replace(status="void", void_reason=data["reason"])
    return state if event.type in _ONLY_THE_CLOCK else _stepped(state, event)


def apply(state: State, event: Event) -> State:
    changed = _changed(state, event)
    return changed._replace(clock=clock_after(state, changed, event))

"""From events to the next state. A tap of the dealer's becomes a step in the hand's history, and can be undone."""

from service.games.custody import events as deck
from service.games.custody.devices import FIRST_CARD_WAIT_MS
from service.games.custody.state import Custody
from service.games.five_card_draw import claims, flow, released
from service.games.five_card_draw.clock import clock_after
from service.games.five_card_draw.narration import narrate
from service.games.five_card_draw.state import ENDED, FiveCardState, HandPlay
from service.games.game import Event, Json

_ONLY_THE_CLOCK = frozenset({"clock_paused", "clock_started", "clock_reset", "time_ran_out"})
_IN_HISTORY = ("seat", "action", "to", "timed_out", "by")


def _dealing(custody: Custody, data: Json) -> Custody:
    taken, due_ms = tuple(data["cards"]), data["at_ms"] + FIRST_CARD_WAIT_MS
    fresh = custody.gathered()._replace(reads=taken, strays=(), uncounted=custody.uncounted - data["again"])
    return fresh.dealing(
        counted=data["counted"], order=tuple(data["order"]), doubted=bool(taken), first_card_due_ms=due_ms
    )


def _stepped(state: FiveCardState, event: Event) -> FiveCardState:
    data = event.data
    step = {"event": event.type, "text": narrate(event), **{key: data[key] for key in _IN_HISTORY if key in data}}
    play = flow.after(state.rules, state.play._replace(history=(*state.play.history, step)), event)
    stepped = state._replace(play=play, earlier=(*state.earlier, state.play))
    if event.type == "drew" or (play.stage in ENDED and state.play.stage not in ENDED):
        stepped = stepped._replace(steps_at_news=len(play.history))
    match event.type:
        case "dealt":
            leaving = state.leaving if data["again"] else frozenset()
            stepped = stepped._replace(custody=_dealing(state.custody, data), leaving=leaving, steps_at_news=0)
            return stepped._replace(earlier=()) if data["again"] else stepped._replace(before_deal=state.play)
        case "left" | "all_cashed_out" if state.rules_once_empty and not play.seats:
            return stepped._replace(rules=state.rules_once_empty, rules_once_empty=None, earlier=())
        case "all_cashed_out":  # the players have gone home
            return stepped._replace(earlier=())
        case "sat_down":
            return stepped._replace(leaving=state.leaving - {data["seat"]})
        case "misdealt":  # the cards are gone, so there is no way back
            return stepped._replace(earlier=(), custody=state.custody.gathered())
        case "found_short" | "fifth_card_given" if not data.get("in_order"):
            return stepped._replace(custody=state.custody._replace(set_aside=True))
        case "turned_up" | "shown":
            return stepped._replace(revealed=True)
    return stepped


def _followed(state: FiveCardState, event: Event, play: HandPlay) -> FiveCardState:
    """What a tap leads to is told and undone with that tap."""
    *earlier, step = play.history
    return state._replace(play=play._replace(history=(*earlier, step | {"text": f"{step['text']} {narrate(event)}"})))


def _undone(state: FiveCardState) -> FiveCardState:
    *earlier, play = state.earlier
    undone = state._replace(play=play, earlier=tuple(earlier))
    custody = state.custody
    if play.stage == "waiting":  # the cards that are out can be taken into the next deal
        custody = custody.gathered()._replace(
            strays=custody.cards + custody.strays,
            next_order=custody.next_order or custody.order,
            uncounted=max(custody.uncounted - 1, 0),
        )
        return undone._replace(custody=custody, before_deal=None)
    if play.stage == "showdown":
        return undone
    if custody.hold and custody.hold.code == "draw_count":  # the showdown will count again
        custody = custody._replace(hold=None)
    return undone._replace(revealed=False, seen=(), custody=custody)


def _unshown(play: HandPlay) -> HandPlay:
    return play.with_seats(seat._replace(shown=(), shown_by="") for seat in play.live)


def _deck_changed(state: FiveCardState, event: Event) -> FiveCardState:
    custody = released.apply(state.custody, event)
    if custody.next_order_doubted:  # few of a hand's cards are ever shown, so nothing would bear the order out
        custody = custody._replace(next_order=(), next_order_doubted=False)
    if event.type not in ("play_resumed", "resumed"):
        return state._replace(custody=custody)
    # What was shown before a hold is asked for again.
    return state._replace(custody=custody, play=_unshown(state.play), earlier=tuple(map(_unshown, state.earlier)))


def _changed(state: FiveCardState, event: Event) -> FiveCardState:
    if event.type in deck.SENTENCES or event.type in released.SENTENCES:
        return _deck_changed(state, event)
    data = event.data
    match event.type:
        case "hand_seen":
            return state._replace(seen=tuple((dict(state.seen) | {data["seat"]: tuple(data["cards"])}).items()))
        case "claim_given_up":
            return _followed(state, event, claims.without_claim(state.play, data["seat"]))
        case "carried_pot_taken":
            return _followed(state, event, claims.paid_out(state.play, {data["seat"]: data["amount"]}))
        case "marked_leaving":
            return state._replace(leaving=state.leaving | {data["seat"]})
        case "marked_staying":
            return state._replace(leaving=state.leaving - {data["seat"]})
        case "undone":
            return _undone(state)
        case "finished":
            return state._replace(status="finished")
        case "voided":
            return state._replace(status="void", void_reason=data["reason"])
    return state if event.type in _ONLY_THE_CLOCK else _stepped(state, event)


def apply(state: FiveCardState, event: Event) -> FiveCardState:
    changed = _changed(state, event)
    return changed._replace(clock=clock_after(state, changed, event))

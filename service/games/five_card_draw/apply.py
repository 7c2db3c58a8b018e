"""From events to the next state. A tap of the dealer's becomes a step in the hand's history, and can be undone."""

from msgspec.structs import replace

from service.games.common_events import SeatEvent, TimedEvent
from service.games.custody import apply as deck
from service.games.custody.devices import FIRST_CARD_WAIT_MS
from service.games.custody.events import DeckEvent, PlayResumed, StubCounted
from service.games.custody.state import Custody
from service.games.five_card_draw import claims, events, flow
from service.games.five_card_draw.clock import clock_after, time_of
from service.games.five_card_draw.narration import narrate
from service.games.five_card_draw.state import ENDED, FiveCardState, HandPlay
from service.games.game import Event, Json


def _dealing(custody: Custody, dealt: events.HandDealt) -> Custody:
    uncounted = custody.uncounted - 1 if dealt.again else custody.uncounted
    fresh = replace(custody.gathered(), reads=dealt.cards, strays=(), uncounted=uncounted)
    due_ms = time_of(dealt) + FIRST_CARD_WAIT_MS
    return fresh.dealing(counted=dealt.counted, order=dealt.order, doubted=bool(dealt.cards), first_card_due_ms=due_ms)


def _history_step(event: Event) -> Json:
    """Gives a tap as the hand's record keeps it."""
    step: Json = {"event": event.type, "text": narrate(event)}
    if isinstance(event, SeatEvent):
        step["seat"] = event.seat
    if isinstance(event, events.SeatActed):
        step |= {"action": event.action, "to": event.to}
    if isinstance(event, events.SeatActed | events.SeatFolded | events.SeatDrew) and event.timed_out:
        step["timed_out"] = True
    if isinstance(event, events.HandShown):
        step["by"] = event.by
    return step


def _stepped(state: FiveCardState, event: Event) -> FiveCardState:
    history = (*state.play.history, _history_step(event))
    play = flow.after(state.rules, state.play._replace(history=history), event)
    stepped = state._replace(play=play, earlier=(*state.earlier, state.play))
    if isinstance(event, events.SeatDrew) or (play.stage in ENDED and state.play.stage not in ENDED):
        stepped = stepped._replace(steps_at_news=len(play.history))
    match event:
        case events.HandDealt():
            stepped = stepped._replace(custody=_dealing(state.custody, event), steps_at_news=0)
            if event.again:
                return stepped._replace(earlier=())
            return stepped._replace(before_deal=state.play, leaving=frozenset())
        case events.LeftTable() | events.AllCashedOut() if state.rules_once_empty and not play.seats:
            return stepped._replace(rules=state.rules_once_empty, rules_once_empty=None, earlier=())
        case events.AllCashedOut():  # the players have gone home
            return stepped._replace(earlier=())
        case events.SatDown():
            return stepped._replace(leaving=state.leaving - {event.seat})
        case events.Misdealt():  # the cards are gone, so there is no way back
            return stepped._replace(earlier=(), custody=state.custody.gathered())
        case events.FoundShort() | events.FifthCardGiven(in_order=False):
            return stepped._replace(custody=replace(state.custody, set_aside=True))
        case events.HandTurnedUp() | events.HandShown():
            return stepped._replace(revealed=True)
    return stepped


def _as_part_of_last_step(state: FiveCardState, event: Event, play: HandPlay) -> FiveCardState:
    """Joins an event to the tap that led to it, so that the two are told and undone together."""
    *earlier, step = play.history
    step = step | {"text": f"{step['text']} {narrate(event)}"}
    return state._replace(play=play._replace(history=(*earlier, step)))


def _undone(state: FiveCardState) -> FiveCardState:
    *earlier, play = state.earlier
    undone = state._replace(play=play, earlier=tuple(earlier))
    custody = state.custody
    if play.stage == "waiting":  # the cards that are out can be taken into the next deal
        custody = replace(
            custody.gathered(),
            strays=custody.cards + custody.strays,
            next_order=custody.next_order or custody.order,
            uncounted=max(custody.uncounted - 1, 0),
        )
        return undone._replace(custody=custody, before_deal=None)
    if play.stage == "showdown":
        return undone
    if custody.hold and custody.hold.code == "draw_count":  # the showdown will count again
        custody = replace(custody, hold=None)
    return undone._replace(revealed=False, seen=(), custody=custody)


def _unshown(play: HandPlay) -> HandPlay:
    return play.with_seats(seat._replace(shown=(), shown_by="") for seat in play.live)


def _deck_changed(state: FiveCardState, event: DeckEvent) -> FiveCardState:
    custody = deck.apply(state.custody, event)
    if custody.next_order_doubted:  # few of a hand's cards are ever shown, so nothing would bear the order out
        custody = replace(custody, next_order=(), next_order_doubted=False)
    if isinstance(event, StubCounted):  # in this game, any cards out of turn were the stub
        custody = replace(custody, strays=())
    if isinstance(event, PlayResumed):  # what was shown before a hold is asked for again
        state = state._replace(play=_unshown(state.play), earlier=tuple(map(_unshown, state.earlier)))
    return state._replace(custody=custody)


def _changed(state: FiveCardState, event: Event) -> FiveCardState:
    match event:
        case DeckEvent():
            return _deck_changed(state, event)
        case events.HandSeen():
            seen = dict(state.seen) | {event.seat: event.cards}
            return state._replace(seen=tuple(seen.items()))
        case events.ClaimGivenUp():
            return _as_part_of_last_step(state, event, claims.without_claim(state.play, event.seat))
        case events.CarriedPotTaken():
            return _as_part_of_last_step(state, event, claims.paid_out(state.play, {event.seat: event.amount}))
        case events.MarkedLeaving():
            return state._replace(leaving=state.leaving | {event.seat})
        case events.MarkedStaying():
            return state._replace(leaving=state.leaving - {event.seat})
        case events.TapUndone():
            return _undone(state)
        case events.HandFinished():
            return state._replace(status="finished")
        case events.HandVoided():
            return state._replace(status="void", void_reason=event.reason)
        case events.ClockPaused() | events.ClockStarted() | events.ClockReset() | events.TimeRanOut():
            return state  # only the clock changes
    return _stepped(state, event)


def apply(state: FiveCardState, event: Event) -> FiveCardState:
    if not isinstance(event, TimedEvent):
        raise ValueError(f"five-card draw has no event {event.type!r}")
    changed = _changed(state, event)
    return changed._replace(clock=clock_after(state, changed, event))

"""The clock on a move. It starts afresh with each turn, stands still while nobody can act, and stays paused until the
dealer starts it again. A timeout is an event like any other, so a replay needs no clock.
"""

from service.games.alerts import AlertRaised
from service.games.five_card_draw.deck import is_dealing
from service.games.five_card_draw.state import FiveCardState, MoveClock
from service.games.game import Context, Event, Untyped


def timed(events: list[Event], context: Context) -> list[Event]:
    """Each event carries its time, since the clock is part of the state."""
    return [
        event
        if event.type == AlertRaised.type
        else Untyped(event.type, event.data | {"at_ms": context.now_ms}, getattr(event, "sealed", None))
        for event in events
    ]


def _turn(state: FiveCardState) -> tuple[object, ...] | None:
    """Something that differs from turn to turn; None while nobody can act."""
    play, held = state.play, state.custody.hold
    if not state.rules.clock_s or play.turn is None or play.stage == "openers" or held or is_dealing(state):
        return None
    return play.turn, len(play.history)


def clock_after(before: FiveCardState, after: FiveCardState, event: Event) -> MoveClock:
    clock, now_ms, full_ms = before.clock, event.data["at_ms"], after.rules.clock_s * 1000
    if (turn := _turn(after)) is None:
        return MoveClock(paused=clock.paused, left_ms=full_ms)
    if turn != _turn(before) or event.type == "clock_reset":
        return MoveClock(paused=True, left_ms=full_ms) if clock.paused else MoveClock(now_ms + full_ms)
    match event.type:
        case "clock_paused":
            return MoveClock(paused=True, left_ms=max((clock.deadline_ms or now_ms) - now_ms, 0))
        case "clock_started":
            return MoveClock(now_ms + (clock.left_ms or full_ms))
        case "time_ran_out":
            return MoveClock(expired=True)
    return clock

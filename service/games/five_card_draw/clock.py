"""The clock on a move. It starts afresh with each turn, stands still while nobody can act, and stays paused until the
dealer starts it again. A timeout is an event like any other, so a replay needs no clock.
"""

from msgspec.structs import replace

from service.games.common_events import TimedEvent
from service.games.five_card_draw.deck import is_dealing
from service.games.five_card_draw.events import ClockPaused, ClockReset, ClockStarted, TimeRanOut
from service.games.five_card_draw.state import FiveCardState, MoveClock
from service.games.game import Context, Event


def timed(events: list[Event], context: Context) -> list[Event]:
    """Gives each event its time, since the clock is part of the state."""
    return [replace(event, at_ms=context.now_ms) if isinstance(event, TimedEvent) else event for event in events]


def time_of(event: TimedEvent) -> int:
    """Gives the time that `timed` gave an event. One without it was not stored by this game."""
    if event.at_ms is None:
        raise ValueError(f"{event.type} has no time")
    return event.at_ms


def _turn(state: FiveCardState) -> tuple[object, ...] | None:
    """Gives something that differs from turn to turn, or None while nobody can act."""
    play = state.play
    held = state.custody.hold
    if not state.rules.clock_s or play.turn is None or play.stage == "openers" or held or is_dealing(state):
        return None
    return play.turn, len(play.history)


def clock_after(before: FiveCardState, after: FiveCardState, event: TimedEvent) -> MoveClock:
    clock = before.clock
    now_ms = time_of(event)
    full_ms = after.rules.clock_s * 1000
    turn = _turn(after)
    if turn is None:
        return MoveClock(paused=clock.paused, left_ms=full_ms)
    if turn != _turn(before) or isinstance(event, ClockReset):
        return MoveClock(paused=True, left_ms=full_ms) if clock.paused else MoveClock(now_ms + full_ms)
    match event:
        case ClockPaused():
            return MoveClock(paused=True, left_ms=max((clock.deadline_ms or now_ms) - now_ms, 0))
        case ClockStarted():
            return MoveClock(now_ms + (clock.left_ms or full_ms))
        case TimeRanOut():
            return MoveClock(expired=True)
    return clock

"""What devices and the clock mean for a hand."""

from service.games.custody import devices as deck
from service.games.five_card_draw import moves, showdown
from service.games.five_card_draw.clock import timed
from service.games.five_card_draw.deck import deal_progress
from service.games.five_card_draw.events import ClockReset, TimeRanOut
from service.games.five_card_draw.state import FiveCardState
from service.games.game import Context, Event
from service.games.observations import Fault, Observation, Seen, Tick


def deadline_ms(state: FiveCardState) -> int | None:
    """Gives the time at which a move or the shoe's first card is overdue. The two never run together."""
    return state.clock.deadline_ms or deck.deadline_ms(state.custody)


def _clock(state: FiveCardState, observation: Observation, now_ms: int) -> list[Event]:
    if state.clock.deadline_ms is None or state.play.turn is None:
        return []
    match observation:
        case Fault("restart" | "write_failed") | Tick(clock_was_set=True):
            return [ClockReset()]
        case Tick() if now_ms >= state.clock.deadline_ms:
            automatic = state.rules.timeouts == "automatic"
            return moves.timed_out(state, state.play.turn) if automatic else [TimeRanOut(state.play.turn)]
    return []


def observe(state: FiveCardState, observation: Observation, context: Context) -> list[Event]:
    if isinstance(observation, Seen):
        return timed(showdown.seen(state, observation), context)
    of_the_clock = _clock(state, observation, context.now_ms)
    of_the_deck = deck.observe(deal_progress(state), observation, context)
    return timed(of_the_clock + of_the_deck, context)

"""When each command may be given. One check refuses a command and hides its button; none looks at a face-down card."""

from collections.abc import Callable

from service.games.custody.events import ReadingRepaired
from service.games.game import NEEDS_SUPERVISOR, Refusal
from service.games.house.events import BetsClosed, DecisionMade
from service.games.house.showdown import showdown
from service.games.house.state import HouseRound, is_idle

Check = Callable[[HouseRound, bool], Refusal | None]


def _needs(holds: Callable[[HouseRound], object], code: str, message: str) -> Check:
    return lambda state, _: None if holds(state) else Refusal(code, message)


def can_undo(state: HouseRound) -> bool:
    if not state.steps:
        return False
    last = state.steps[-1].event
    if isinstance(last, BetsClosed):
        return not (state.custody.reads or state.custody.holds or state.decided)
    return isinstance(last, DecisionMade | ReadingRepaired) or not state.closed


def undecided(state: HouseRound) -> Refusal | None:
    if seats := [str(seat) for seat in state.wagers if seat not in state.decisions]:
        return Refusal("undecided", f"Enter the decision of seat {', '.join(seats)} first.")
    return None


def ready_to_reveal(state: HouseRound, _: bool) -> Refusal | None:
    if not state.custody.by_shoe:
        return undecided(state)
    read = state.custody.in_play
    if read < state.deal_size:
        advice = "If all are on the felt, mark the one that was missed, or go by hand."
        return Refusal("still_dealing", f"The shoe has read {read} of the deal's {state.deal_size} cards. {advice}")
    return None


NOT_HELD = _needs(lambda state: not state.custody.hold, "held", "The table is held: resume first.")
OPEN = _needs(lambda state: not state.closed, "bets_closed", "Bets are closed: only a supervisor can change a wager.")
CLOSED = _needs(lambda state: state.closed, "bets_open", "Bets are still open.")
WAGERS = _needs(lambda state: state.wagers, "no_wagers", "No wagers are down.")
LAST_WAGERS = _needs(lambda state: state.last_wagers, "no_last_wagers", "There are no wagers to repeat.")
FACE_DOWN = _needs(lambda state: not state.revealed, "revealed", "The cards have been revealed, so it is too late.")
REVEALED = _needs(lambda state: state.revealed, "not_revealed", "The cards have not been revealed.")
FACE_DOWN_OR_HELD = _needs(
    lambda state: state.custody.hold or not state.revealed, "revealed", "After the reveal, hold the table first."
)
UNDOABLE = _needs(can_undo, "nothing_to_undo", "There is nothing that can be undone.")
SOMEONE_DREW = _needs(lambda state: state.playing.intersection(state.drawing), "no_draw", "No seat drew a card.")
SETTLED = _needs(lambda state: showdown(state).settled, "question_open", "Answer the open questions first.")
STRAYS = _needs(lambda state: state.custody.strays, "no_cards", "No card was pulled out of turn.")
BETWEEN_DEALS = _needs(
    lambda state: not state.face_down, "in_play", "Count the stub at the showdown or before the deal."
)
IDLE = _needs(is_idle, "not_idle", "A paper round is entered while no wagers are down and the table is not held.")


def dealers_hold(state: HouseRound, supervised: bool) -> Refusal | None:
    needed = state.custody.hold and state.custody.hold.needs_supervisor
    return Refusal(NEEDS_SUPERVISOR, "This hold needs a supervisor.") if needed and not supervised else None

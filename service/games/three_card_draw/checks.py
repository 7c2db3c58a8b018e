"""When each command may be given. One check refuses a command and hides its button; none looks at a face-down card."""

from collections.abc import Callable

from service.games.game import NEEDS_SUPERVISOR, Refusal
from service.games.three_card_draw.deck import in_play
from service.games.three_card_draw.showdown import showdown
from service.games.three_card_draw.state import Round, is_idle

Check = Callable[[Round, bool], Refusal | None]


def _needs(holds: Callable[[Round], object], code: str, message: str) -> Check:
    return lambda state, _: None if holds(state) else Refusal(code, message)


def _supervisor_if(applies: Callable[[Round], object], message: str) -> Check:
    return lambda state, supervised: Refusal(NEEDS_SUPERVISOR, message) if applies(state) and not supervised else None


def can_undo(state: Round) -> bool:
    if not state.steps:
        return False
    last = state.steps[-1].event_type
    if last == "bets_closed":
        return not (state.reads or state.holds)
    return last in ("decision_made", "reading_repaired") or not state.closed


def undecided(state: Round) -> Refusal | None:
    if seats := [str(seat) for seat in state.wagers if seat not in state.decisions]:
        return Refusal("undecided", f"Enter the decision of seat {', '.join(seats)} first.")
    return None


def ready_to_reveal(state: Round, _: bool) -> Refusal | None:
    if not state.shoe:
        return undecided(state)
    if (read := in_play(state)) < state.deal_size:
        advice = "If all are on the felt, mark the one that was missed, or go by hand."
        return Refusal("still_dealing", f"The shoe has read {read} of the deal's {state.deal_size} cards. {advice}")
    return None


NOT_HELD = _needs(lambda state: not state.hold, "held", "The table is held: resume first.")
HELD = _needs(lambda state: state.hold, "not_held", "The table is not held.")
OPEN = _needs(lambda state: not state.closed, "bets_closed", "Bets are closed: only a supervisor can change a wager.")
CLOSED = _needs(lambda state: state.closed, "bets_open", "Bets are still open.")
WAGERS = _needs(lambda state: state.wagers, "no_wagers", "No wagers are down.")
LAST_WAGERS = _needs(lambda state: state.between.last_wagers, "no_last_wagers", "There are no wagers to repeat.")
FACE_DOWN = _needs(lambda state: not state.revealed, "revealed", "The cards have been revealed, so it is too late.")
REVEALED = _needs(lambda state: state.revealed, "not_revealed", "The cards have not been revealed.")
FACE_DOWN_OR_HELD = _needs(
    lambda state: state.hold or not state.revealed, "revealed", "After the reveal, hold the table first."
)
UNDOABLE = _needs(can_undo, "nothing_to_undo", "There is nothing that can be undone.")
SOMEONE_DREW = _needs(lambda state: any(map(state.plays, state.drawing)), "no_draw", "No seat drew a card.")
SETTLED = _needs(lambda state: showdown(state).settled, "question_open", "Answer the open questions first.")
READ = _needs(lambda state: not state.by_hand, "by_hand", "This round is already played by hand.")
SHOE = _needs(lambda state: state.sources.shoe, "no_shoe", "This table has no shoe.")
STRAYS = _needs(lambda state: state.between.strays, "no_cards", "No card was pulled out of turn.")
AS_READ = _needs(
    lambda state: state.shoe and not state.repairs, "repaired", "The readings have been repaired or set aside."
)
BETWEEN_DEALS = _needs(
    lambda state: not state.face_down, "in_play", "Count the stub at the showdown or before the deal."
)
IDLE = _needs(is_idle, "not_idle", "A paper round is entered while no wagers are down and the table is not held.")
DEALERS_HOLD = _supervisor_if(lambda state: state.hold and state.hold.needs_supervisor, "This hold needs a supervisor.")
DEALERS_UNTIL_REVEAL = _supervisor_if(lambda state: state.revealed, "After the reveal, this needs a supervisor.")

"""When each command may be given. The same checks refuse a command and choose the tablet's buttons."""

from collections.abc import Callable

from service.games.common_events import StackSet
from service.games.custody import commands as deck
from service.games.five_card_draw import betting, seating
from service.games.five_card_draw.deck import is_dealing
from service.games.five_card_draw.events import HandFouled
from service.games.five_card_draw.settlement import questions
from service.games.five_card_draw.slips import undo_uncovers
from service.games.five_card_draw.state import BETTING, CARDS_OUT, ENDED, TURNS, FiveCardState, Stage
from service.games.game import NEEDS_SUPERVISOR, Refusal

Check = Callable[[FiveCardState], Refusal | None]


def needs(condition: Callable[[FiveCardState], object], code: str, message: str) -> Check:
    return lambda state: None if condition(state) else Refusal(code, message)


def during(stages: tuple[Stage, ...], when: str) -> Check:
    return needs(lambda state: state.play.stage in stages, "wrong_phase", f"That can be done only {when}.")


def _options(state: FiveCardState) -> betting.BettingOptions:
    return betting.options(state.rules, state.play)


def _can_go_all_in(state: FiveCardState) -> bool:
    _, _, all_in_to, raise_to = _options(state)
    return all_in_to <= state.play.bet or (raise_to is not None and all_in_to == raise_to[1])


def _enough_players(state: FiveCardState) -> Refusal | None:
    if state.play.stage == "misdeal" or len(seating.ready(state.play)) > 1:
        return None
    if seat := seating.champion(state.rules, state.play):
        return Refusal("game_over", f"Seat {seat} has won the game.")
    who = "of the players who left the pot" if state.play.pot else "players with chips"
    return Refusal("too_few_players", f"A hand needs two {who}.")


def _has_readings(state: FiveCardState) -> bool:
    return state.custody.dealt and not state.custody.by_hand


def _opener_is_live(state: FiveCardState) -> bool:
    return state.play.opener is not None and state.play.seats[state.play.opener].live


NOT_HELD = needs(lambda state: not state.custody.hold, "held", "The table is held.")
DEALT = needs(lambda state: not is_dealing(state), "dealing", "The shoe has not yet read the whole deal.")
CASH = needs(lambda state: state.rules.cash, "not_cash", "That is for cash play only.")
SEATED = needs(lambda state: state.play.seats, "empty_table", "Nobody is seated.")
UNSHOWN = needs(lambda state: not state.revealed, "revealed", "A hand has been shown: the readings are locked.")
MAY_RAISE = needs(lambda state: _options(state).raise_to, "betting_closed", "This seat may only call or fold.")
CLOCK = needs(lambda state: state.rules.clock_s, "no_clock", "This table has no clock.")
IN_HAND = during(CARDS_OUT, "while cards are out")
BETWEEN_HANDS = (during(("waiting",), "between hands"),)
TO_BET = (NOT_HELD, during(BETTING, "in a betting round"), DEALT)
TO_MOVE = (NOT_HELD, during(TURNS, "in the betting or the draw"), DEALT)
AT_SHOWDOWN = (NOT_HELD, during(("showdown",), "at the showdown"))
TO_DEAL = (NOT_HELD, during(("waiting", "misdeal"), "between hands"), _enough_players)
TO_COUNT = (NOT_HELD, during(("waiting", *ENDED), "at the end of a hand, or before the deal"))
TO_DECLARE = (NOT_HELD, during(("openers",), "after false openers"))

CHECKS: dict[str, tuple[Check, ...]] = {
    "sit_down": (
        *BETWEEN_HANDS,
        needs(lambda state: state.rules.cash or not state.play.under_way, "game_under_way", "This game has begun."),
    ),
    "top_up": (*BETWEEN_HANDS, CASH, SEATED),
    "sit_out": (*BETWEEN_HANDS, CASH, SEATED),
    "sit_in": (*BETWEEN_HANDS, SEATED),
    "leave": (*BETWEEN_HANDS, SEATED),
    "mark_leaving": (SEATED,),
    "move_button": (*BETWEEN_HANDS, SEATED),
    "set_stack": (*BETWEEN_HANDS, SEATED),
    "new_game": (
        *BETWEEN_HANDS,
        needs(lambda state: state.play.under_way and not state.rules.cash, "no_game", "No play-chip game has begun."),
    ),
    "deal": TO_DEAL,
    "take_cards": TO_DEAL,
    "check": (*TO_BET, needs(lambda state: not _options(state).call, "must_call", "There is a bet to call.")),
    "call": (*TO_BET, needs(lambda state: _options(state).call, "nothing_to_call", "There is no bet to call.")),
    "bet": (*TO_BET, needs(lambda state: not state.play.bet, "must_raise", "There is already a bet."), MAY_RAISE),
    "raise": (*TO_BET, needs(lambda state: state.play.bet, "must_bet", "There is no bet to raise."), MAY_RAISE),
    "all_in": (*TO_BET, needs(_can_go_all_in, "bad_amount", "This seat may not bet its whole stack now.")),
    "fold": TO_MOVE,
    "draw": (NOT_HELD, during(("drawing",), "in the draw"), DEALT),
    "time_out": (*TO_MOVE, needs(lambda state: state.clock.expired, "time_left", "The time has not run out.")),
    "pause_clock": (
        *TO_MOVE,
        CLOCK,
        needs(lambda state: state.clock.deadline_ms is not None, "clock_stopped", "The clock is not running."),
    ),
    "start_clock": (
        *TO_MOVE,
        CLOCK,
        needs(lambda state: state.clock.deadline_ms is None, "clock_running", "The clock is running."),
    ),
    "misdeal": (
        IN_HAND,
        needs(lambda state: not state.play.had_action, "had_action", "After any action it is too late for a misdeal."),
    ),
    "short_hand": (NOT_HELD, during(("first_bets", "drawing"), "until the draw is over")),
    "foul": (IN_HAND, needs(lambda state: not state.play.unopened, "unopened", "Nobody opened this pot.")),
    "false_openers": (
        NOT_HELD,
        IN_HAND,
        needs(
            lambda state: _opener_is_live(state) and not state.play.unopened, "no_opener", "No opener is in the hand."
        ),
    ),
    "declare_open": TO_DECLARE,
    "nobody_opens": TO_DECLARE,
    "show_openers": (
        *AT_SHOWDOWN,
        needs(lambda state: "openers" in questions(state).values(), "not_asked", "No openers are in question."),
    ),
    "show": AT_SHOWDOWN,
    "muck": AT_SHOWDOWN,
    "finish": (
        NOT_HELD,
        during(ENDED, "at the end of a hand"),
        needs(lambda state: not questions(state), "question_open", "A hand has still to be shown or mucked."),
    ),
    "undo": (needs(lambda state: state.earlier, "nothing_to_undo", "There is nothing to undo."),),
    "repair": (IN_HAND,),
    "stop_play": (IN_HAND,),
    "drop_cards": (),
    "start_stub_count": TO_COUNT,
    "cancel_stub_count": (),
    "count_stub": TO_COUNT,
    "go_by_hand": (NOT_HELD, needs(_has_readings, "no_shoe", "No device is reading this deal."), UNSHOWN),
    "cards_dont_match": (NOT_HELD, IN_HAND),
    "resume": (),
    "void": (during((*CARDS_OUT, "misdeal"), "once a hand has begun"),),
}


def corrects_stack(state: FiveCardState, command: str) -> bool:
    return command == "set_stack" or (command == "undo" and _undoes(state) == StackSet.type)


def _undoes(state: FiveCardState) -> str | None:
    return state.play.history[-1]["event"] if state.earlier else None


def _why_supervised(state: FiveCardState, command: str) -> str | None:
    if state.custody.hold and state.custody.hold.needs_supervisor:
        return "A supervisor must deal with this hold."
    if command == "undo" and undo_uncovers(state):
        return "A hand has been shown, so a supervisor must agree to this undo."
    if command == "undo" and _undoes(state) in (StackSet.type, HandFouled.type):
        return "Only a supervisor can take this back."
    return None


def check(state: FiveCardState, command: str, supervised: bool) -> Refusal | None:
    for condition in CHECKS[command]:
        if refusal := condition(state):
            return refusal
    if refusal := deck.refusal(state.custody, state.revealed, command, supervised):
        return refusal
    why = None if supervised else _why_supervised(state, command)
    return Refusal(NEEDS_SUPERVISOR, why) if why else None

"""Three Card Draw behind the seam: each command with its fields, when it may be given, and what it does."""

from collections.abc import Callable
from typing import Any, NamedTuple

from service.games.game import NEEDS_SUPERVISOR, Command, Context, Event, Game, Refusal, Written
from service.games.shapes import Record
from service.games.three_card_draw import answers, checks, commands, corrections, play, recovery, stub
from service.games.three_card_draw.devices import deadline_ms, observe
from service.games.three_card_draw.events import apply
from service.games.three_card_draw.narration import narrate
from service.games.three_card_draw.record import conceal, hands, played_record
from service.games.three_card_draw.rules import SEATS, Rules
from service.games.three_card_draw.state import Round, begin, carry, is_idle
from service.games.three_card_draw.view import phase, view


class _Action(NamedTuple):
    fields: type[Command]
    decide: Callable[[Round, Any, Context], list[Event]]
    checks: tuple[checks.Check, ...]


_BETTING = (checks.OPEN, checks.NOT_HELD)
_FACE_DOWN = (checks.CLOSED, checks.FACE_DOWN)
_SHOWDOWN = (checks.REVEALED, checks.NOT_HELD)
_COUNTING = (checks.BETWEEN_DEALS, checks.NOT_HELD)
_REPAIRING = (checks.CLOSED, checks.FACE_DOWN_OR_HELD, checks.DEALERS_UNTIL_REVEAL, checks.DEALERS_HOLD)

_ACTIONS = {
    "wager": _Action(commands.PlaceWager, play.place_wager, _BETTING),
    "repeat_wagers": _Action(commands.RepeatWagers, play.repeat_wagers, (*_BETTING, checks.LAST_WAGERS)),
    "close_bets": _Action(commands.CloseBets, play.close_bets, (*_BETTING, checks.WAGERS)),
    "decide": _Action(commands.Decide, play.decide, _FACE_DOWN),
    "undo": _Action(commands.Undo, play.undo, (checks.FACE_DOWN, checks.UNDOABLE, checks.DEALERS_HOLD)),
    "reveal": _Action(commands.Reveal, play.reveal, (*_FACE_DOWN, checks.NOT_HELD, checks.ready_to_reveal)),
    "discard": _Action(commands.Discard, answers.discard, (*_SHOWDOWN, checks.SOMEONE_DREW)),
    "show": _Action(commands.Show, answers.show, _SHOWDOWN),
    "mark_paid": _Action(commands.MarkPaid, answers.mark_paid, _SHOWDOWN),
    "finish": _Action(commands.Finish, answers.finish, (*_SHOWDOWN, checks.SETTLED)),
    "cards_dont_match": _Action(commands.CardsDontMatch, answers.cards_dont_match, _SHOWDOWN),
    "stop_play": _Action(commands.StopPlay, recovery.stop_play, (checks.CLOSED, checks.NOT_HELD)),
    "resume": _Action(commands.Resume, recovery.resume, (checks.HELD, checks.DEALERS_HOLD)),
    "go_by_hand": _Action(
        commands.GoByHand, recovery.go_by_hand, (checks.READ, checks.NOT_HELD, checks.DEALERS_UNTIL_REVEAL)
    ),
    "repair": _Action(commands.Repair, recovery.repair, _REPAIRING),
    "take_cards": _Action(
        commands.TakeCards, recovery.take_cards, (checks.STRAYS, checks.FACE_DOWN, checks.WAGERS, checks.AS_READ)
    ),
    "drop_cards": _Action(commands.DropCards, recovery.drop_cards, (checks.STRAYS,)),
    "start_stub_count": _Action(commands.StartStubCount, stub.start_stub_count, (checks.SHOE, *_COUNTING)),
    "count_stub": _Action(commands.CountStub, stub.count_stub, _COUNTING),
    "void": _Action(commands.Void, recovery.void, ()),
    "change_wager": _Action(commands.ChangeWager, recovery.change_wager, (checks.CLOSED,)),
    "change_decision": _Action(
        commands.ChangeDecision, recovery.change_decision, (checks.CLOSED, checks.FACE_DOWN_OR_HELD)
    ),
    "rule_hand": _Action(commands.RuleHand, recovery.rule_hand, (checks.CLOSED,)),
    "enter_paper_round": _Action(commands.EnterPaperRound, corrections.enter_paper_round, (checks.IDLE,)),
}
_DECIDERS = {action.fields: action.decide for action in _ACTIONS.values()}


def _check(state: Round, command_type: str, supervised: bool) -> Refusal | None:
    action = _ACTIONS[command_type]
    if state.ending:
        return Refusal("round_over", "The round is over.")
    for check in action.checks:
        if refusal := check(state, supervised):
            return refusal
    if action.fields.supervisors_only and not supervised:
        return Refusal(NEEDS_SUPERVISOR, "This needs a supervisor.")
    return None


def _decide(state: Round, command: Command, context: Context) -> list[Event]:
    return _DECIDERS[type(command)](state, command, context)


def _record(state: Round) -> Record | None:
    if state.ending is None:
        return None
    status, data = state.ending
    if status == "paper":
        return corrections.paper_record(state.rules, data)
    return played_record(state, status, data.get("reason"))


GAME: Game[Rules, Round] = Game(
    name="three_card_draw",
    title="Three Card Draw Poker",
    seats=SEATS,
    banked=True,
    wagers={"ante": "Ante", "first3": "First 3"},
    written=Written(3, 4, {"fold": "Fold", "stand": "Stand", "draw": "Draw"}, frozenset({"draw"})),
    rules=Rules,
    commands={name: action.fields for name, action in _ACTIONS.items()},
    paying=frozenset({"mark_paid", "finish"}),
    begin=begin,
    check=_check,
    decide=_decide,
    observe=observe,
    apply=apply,
    view=view,
    cards_face_up=lambda state: phase(state) == "showdown",
    awaits_first_card=lambda state: phase(state) == "dealing" and not state.reads,
    for_money=lambda _: True,
    deadline_ms=deadline_ms,
    is_idle=is_idle,
    carry=carry,
    record=_record,
    correction=commands.Correct,
    vet_correction=corrections.vet,
    correct=corrections.correct,
    corrects_stack=lambda _state, _command: False,
    conceal=conceal,
    hands=hands,
    narrate=narrate,
)

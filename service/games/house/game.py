"""Any house game as a `Game`: each command with its fields, when it may be given, and what it does."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from service.games.common_events import PaperRoundEntered
from service.games.custody import commands as deck
from service.games.custody.devices import awaits_first_card, deadline_ms
from service.games.game import NEEDS_SUPERVISOR, Command, Context, Event, Game, HandFormat, Refusal
from service.games.house import answers, checks, commands, corrections, play, recovery
from service.games.house.apply import apply
from service.games.house.definition import SEATS, Definition
from service.games.house.devices import observe
from service.games.house.events import (
    RoundFinished,
    RoundVoided,
)
from service.games.house.lines import lines_of, wager_titles
from service.games.house.narration import narrate
from service.games.house.record import conceal, hands, played_record
from service.games.house.rules import HouseRules, rules_for
from service.games.house.spots import spots_of
from service.games.house.state import HAND, HouseRound, begin, carry, deal_progress, is_idle
from service.games.house.view import view
from service.games.shapes import Record


class _Action(NamedTuple):
    """A command's fields, what it does, and when it may be given."""

    fields: type[Command]
    decide: Callable[[HouseRound, Any, Context], list[Event]]
    checks: tuple[checks.Check, ...]
    moves_on: bool = False  # so a count of the stub that was left open is given up


def _for_the_deck(name: str, *when: checks.Check) -> dict[str, _Action]:
    fields, handler = deck.HANDLERS[name]
    return {name: _Action(fields, lambda state, command, _: handler(deal_progress(state), command), when)}


_BETTING = (checks.OPEN, checks.NOT_HELD)
_FACE_DOWN = (checks.CLOSED, checks.FACE_DOWN)
_SHOWDOWN = (checks.REVEALED, checks.NOT_HELD)

_ACTIONS = {
    "wager": _Action(commands.PlaceWager, play.place_wager, _BETTING, moves_on=True),
    "repeat_wagers": _Action(Command, play.repeat_wagers, (*_BETTING, checks.LAST_WAGERS), moves_on=True),
    "close_bets": _Action(Command, play.close_bets, (*_BETTING, checks.WAGERS), moves_on=True),
    "decide": _Action(commands.Decide, play.decide, _FACE_DOWN),
    "undo": _Action(Command, play.undo, (checks.FACE_DOWN, checks.UNDOABLE, checks.dealers_hold)),
    "reveal": _Action(Command, play.reveal, (*_FACE_DOWN, checks.NOT_HELD, checks.ready_to_reveal)),
    "discard": _Action(commands.Discard, answers.discard, (*_SHOWDOWN, checks.SOMEONE_DREW)),
    "show": _Action(commands.ShowCards, answers.show, _SHOWDOWN),
    "mark_paid": _Action(commands.MarkPaid, answers.mark_paid, _SHOWDOWN),
    "finish": _Action(Command, answers.finish, (*_SHOWDOWN, checks.SETTLED), moves_on=True),
    **_for_the_deck("cards_dont_match", checks.REVEALED),
    **_for_the_deck("stop_play", checks.CLOSED),
    "resume": _Action(deck.Resume, recovery.resume, ()),
    **_for_the_deck("go_by_hand"),
    **_for_the_deck("repair", checks.CLOSED),
    "take_cards": _Action(deck.TakeCards, recovery.take_cards, (checks.STRAYS, checks.FACE_DOWN, checks.WAGERS)),
    **_for_the_deck("drop_cards"),
    **_for_the_deck("start_stub_count", checks.BETWEEN_DEALS),
    **_for_the_deck("cancel_stub_count"),
    **_for_the_deck("count_stub", checks.BETWEEN_DEALS),
    "void": _Action(commands.SupervisorsRuling, recovery.void, ()),
    "change_wager": _Action(commands.ChangeWager, recovery.change_wager, (checks.CLOSED,)),
    "change_decision": _Action(
        commands.ChangeDecision, recovery.change_decision, (checks.CLOSED, checks.FACE_DOWN_OR_HELD)
    ),
    "rule_hand": _Action(commands.RuleHand, recovery.rule_hand, (checks.CLOSED,)),
    "enter_paper_round": _Action(commands.EnterPaperRound, corrections.enter_paper_round, (checks.IDLE,)),
}


def _check(state: HouseRound, command_type: str, supervised: bool) -> Refusal | None:
    action = _ACTIONS[command_type]
    if state.ending:
        return Refusal("round_over", "The round is over.")
    for check in action.checks:
        if refusal := check(state, supervised):
            return refusal
    if action.fields.supervisors_only and not supervised:
        return Refusal(NEEDS_SUPERVISOR, "This needs a supervisor.")
    return deck.refusal(state.custody, state.revealed, command_type, supervised)


def _decide(state: HouseRound, command: Command, context: Context) -> list[Event]:
    action = _ACTIONS[type(command).__name__]
    return (deck.ending_count(state.custody) if action.moves_on else []) + action.decide(state, command, context)


def _record(state: HouseRound) -> Record | None:
    match state.ending:
        case RoundFinished():
            return played_record(state, "finished", None)
        case RoundVoided(reason=reason):
            return played_record(state, "void", reason)
        case PaperRoundEntered() as entered:
            return corrections.paper_record(state.rules, entered)
    return None


@lru_cache(maxsize=64)
def house_game(game: Definition) -> Game[HouseRules, HouseRound]:
    """Gives the game that a file defines. A table's own pays are in its rules."""
    return Game(
        name=game.name,
        title=game.title,
        engine="house",
        seats=SEATS,
        banked=True,
        lines=partial(lines_of, game),
        wager_titles=wager_titles(game),
        wagers={wager.name: wager.called for wager in game.placed if wager.chosen},
        written=HandFormat(HAND, game.dealer.cards, game.decision_titles, game.swapping),
        rules=rules_for(game),
        commands={name: commands.for_game(game, name, action.fields) for name, action in _ACTIONS.items()},
        paying=frozenset({"mark_paid", "finish"}),
        neutral=deck.NEUTRAL,
        large_sum=lambda rules: 2 * rules.limits.ante[1],
        begin=begin,
        check=_check,
        decide=_decide,
        observe=observe,
        apply=apply,
        view=view,
        cards_face_up=lambda state: state.revealed and not state.custody.hold,
        spots=spots_of(game),
        bets_are_closed=lambda state: state.closed,
        awaits_first_card=lambda state: awaits_first_card(state.custody),
        for_money=lambda _: True,
        deadline_ms=lambda state: None if state.ending else deadline_ms(state.custody),
        is_idle=is_idle,
        carry=carry,
        record=_record,
        correction=commands.for_game(game, "correct", commands.Correct),
        vet_correction=corrections.vet,
        correct=corrections.correct,
        corrects_stack=lambda _state, _command: False,
        conceal=conceal,
        hands=partial(hands, game),
        narrate=partial(narrate, game),
    )

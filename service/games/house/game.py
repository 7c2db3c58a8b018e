"""Any house game as a `Game`: each command with its fields, when it may be given, and what it does."""

from functools import lru_cache, partial

from service.games.common_events import PaperRoundEntered
from service.games.custody import commands as deck
from service.games.custody.devices import awaits_first_card, deadline_ms
from service.games.custody.dispatch import GameAction, deck_action, dispatch
from service.games.game import NEEDS_SUPERVISOR, Command, Context, Event, Game, HandFormat, Refusal
from service.games.house import answers, checks, commands, corrections, play, recovery
from service.games.house.apply import apply
from service.games.house.definition import SEATS, Definition
from service.games.house.devices import observe
from service.games.house.events import RoundFinished, RoundVoided
from service.games.house.lines import lines_of, wager_titles
from service.games.house.narration import narrate
from service.games.house.record import conceal, hands, played_record
from service.games.house.rules import HouseRules, rules_for
from service.games.house.spots import spots_of
from service.games.house.state import HAND, HouseRound, begin, carry, deal_progress, is_idle
from service.games.house.view import view
from service.games.shapes import Record

_BETTING = (checks.OPEN, checks.NOT_HELD)
_FACE_DOWN = (checks.CLOSED, checks.FACE_DOWN)
_SHOWDOWN = (checks.REVEALED, checks.NOT_HELD)

_ACTIONS: dict[str, GameAction[HouseRound]] = {
    "wager": GameAction(commands.PlaceWager, play.place_wager, _BETTING, moves_on=True),
    "repeat_wagers": GameAction(Command, play.repeat_wagers, (*_BETTING, checks.LAST_WAGERS), moves_on=True),
    "close_bets": GameAction(Command, play.close_bets, (*_BETTING, checks.WAGERS), moves_on=True),
    "decide": GameAction(commands.Decide, play.decide, _FACE_DOWN),
    "undo": GameAction(Command, play.undo, (checks.FACE_DOWN, checks.UNDOABLE, checks.dealers_hold)),
    "reveal": GameAction(Command, play.reveal, (*_FACE_DOWN, checks.NOT_HELD, checks.ready_to_reveal)),
    "discard": GameAction(commands.Discard, answers.discard, (*_SHOWDOWN, checks.SOMEONE_DREW)),
    "show": GameAction(commands.ShowCards, answers.show, _SHOWDOWN),
    "mark_paid": GameAction(commands.MarkPaid, answers.mark_paid, _SHOWDOWN),
    "finish": GameAction(Command, answers.finish, (*_SHOWDOWN, checks.SETTLED), moves_on=True),
    "cards_dont_match": deck_action("cards_dont_match", deal_progress, checks.REVEALED),
    "stop_play": deck_action("stop_play", deal_progress, checks.CLOSED),
    "resume": GameAction(deck.Resume, recovery.resume),
    "go_by_hand": deck_action("go_by_hand", deal_progress),
    "repair": deck_action("repair", deal_progress, checks.CLOSED),
    "take_cards": GameAction(deck.TakeCards, recovery.take_cards, (checks.STRAYS, checks.FACE_DOWN, checks.WAGERS)),
    "drop_cards": deck_action("drop_cards", deal_progress),
    "start_stub_count": deck_action("start_stub_count", deal_progress, checks.BETWEEN_DEALS),
    "cancel_stub_count": deck_action("cancel_stub_count", deal_progress),
    "count_stub": GameAction(deck.CountStub, recovery.count_stub, (checks.BETWEEN_DEALS,)),
    "void": GameAction(commands.SupervisorsRuling, recovery.void),
    "change_wager": GameAction(commands.ChangeWager, recovery.change_wager, (checks.CLOSED,)),
    "change_decision": GameAction(
        commands.ChangeDecision, recovery.change_decision, (checks.CLOSED, checks.FACE_DOWN_OR_HELD)
    ),
    "rule_hand": GameAction(commands.RuleHand, recovery.rule_hand, (checks.CLOSED,)),
    "enter_paper_round": GameAction(commands.EnterPaperRound, corrections.enter_paper_round, (checks.IDLE,)),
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
    return dispatch(_ACTIONS, state, state.custody, command, context)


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
        dealt_in=lambda state: state.wagers if state.closed else (),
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

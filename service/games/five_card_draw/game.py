"""Five-card draw, as the rest of the service sees it."""

from service.games.custody import commands as deck
from service.games.custody.devices import awaits_first_card
from service.games.five_card_draw import carry, corrections, record, stacks
from service.games.five_card_draw.apply import apply
from service.games.five_card_draw.checks import check, corrects_stack
from service.games.five_card_draw.commands import CorrectHand
from service.games.five_card_draw.decide import COMMANDS, decide
from service.games.five_card_draw.devices import deadline_ms, observe
from service.games.five_card_draw.events import SatDown
from service.games.five_card_draw.narration import mark_amounts, narrate
from service.games.five_card_draw.rules import HAND, RULES_VERSION, SEATS, FiveCardRules
from service.games.five_card_draw.state import FiveCardState
from service.games.five_card_draw.view import phase, view
from service.games.game import Game, HandFormat
from service.games.stacks import GameWithStacks

_SEATING = {"sit_down", "top_up", "sit_out", "sit_in", "leave", "mark_leaving", "move_button", "new_game"}

GAME: Game[FiveCardRules, FiveCardState] = GameWithStacks(
    name="five_card_draw",
    title="Five-card draw",
    seats=SEATS,
    banked=False,
    wagers={},
    written=HandFormat(HAND),
    rules=FiveCardRules,
    rules_version=RULES_VERSION,
    commands=COMMANDS,
    paying=frozenset({"finish"}),
    neutral=deck.NEUTRAL | _SEATING | {"pause_clock", "start_clock"},
    large_sum=lambda rules: rules.limits.buy_in[1],  # the most that one player can bring to the table
    begin=carry.begin,
    check=check,
    decide=decide,
    observe=observe,
    apply=apply,
    view=view,
    cards_face_up=lambda state: phase(state) == "showdown",
    dealt_in=lambda state: [seat.number for seat in state.play.dealt],
    awaits_first_card=lambda state: awaits_first_card(state.custody),
    for_money=lambda state: state.rules.cash,
    deadline_ms=deadline_ms,
    is_idle=lambda state: state.play.stage == "waiting" and not state.custody.is_busy,
    carry=carry.carry,
    record=record.record,
    correction=CorrectHand,
    vet_correction=corrections.vet,
    correct=corrections.correct,
    corrects_stack=corrects_stack,
    conceal=record.conceal,
    hands=record.hands,
    narrate=narrate,
    mark_amounts=mark_amounts,
    stack_moves=stacks.moves,
    carry_stacks=carry.carry_stacks,
    cash_out_all=stacks.cash_out_all,
    sat_down=SatDown.type,
    cash_out="leave",
)

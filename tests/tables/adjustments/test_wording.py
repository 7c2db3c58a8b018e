"""No validator's text reaches a person, and amounts carry their currency."""

import re
from typing import get_args

import pytest
from pydantic import ValidationError
from pydantic_core import InitErrorDetails
from pydantic_core.core_schema import ErrorType

from service.basics.problems import in_words
from service.config.games import game_named
from service.evidence.selection import Selection
from service.evidence.story import told
from service.games.alerts import AlertRaised
from service.tables.commands import SeatPlayer
from tests.support.bad_night import BY_HAND, POKER, STRAIGHT
from tests.support.bench import SUPERVISOR

DRAW = game_named("three_card_draw")
PAPER, SHOW = DRAW.commands["enter_paper_round"], DRAW.commands["show"]


def on_paper(**seat):
    return {"reason": "x", "played_at_ms": 1, "seats": [{"seat": 3, "ante": 500, "decision": "fold"} | seat]}


@pytest.mark.parametrize(
    ("model", "given", "said"),
    [
        (PAPER, on_paper(ante=0), "Seat 3: Ante must be more than 0."),
        (PAPER, on_paper(first3=-1), "Seat 3: First 3 must not be negative."),
        (PAPER, on_paper(ante=10**13), "Seat 3: Ante is too large."),
        (PAPER, on_paper(decision="hit"), "Seat 3: Decision must be fold, stand or draw."),
        (PAPER, on_paper(cards=["As"]), "Seat 3: Cards must have at least 3, not 1."),
        (PAPER, on_paper() | {"reason": " ", "seats": []}, "Reason must not be empty. Seats must not be empty."),
        (SHOW, {"seat": 9, "cards": STRAIGHT.split()}, "Seat must be at most 7."),
        (SHOW, {"seat": 1, "cards": ["As", "As", "Ks"]}, "Cards: a card is named twice."),
        (SeatPlayer, {"seat": 1, "player": "x" * 41}, "Player is too long: the most is 40 characters."),
        (Selection, {"first_day": "Friday"}, "First day must be a date written like 2026-02-01."),
    ],
)
def test_a_bad_field_is_named_as_a_form_labels_it(model, given, said):
    with pytest.raises(ValidationError) as caught:
        model.model_validate(given)
    assert in_words(caught.value, given) == said


def test_no_kind_of_finding_is_passed_on_in_the_validators_words():
    tried = 0
    for kind in get_args(ErrorType):
        try:
            error = ValidationError.from_exception_data("", [InitErrorDetails(type=kind, loc=("ante",), input=None)])
        except TypeError:
            continue  # it needs details, as those above have
        tried += 1
        assert not re.search("Input|should|valid|Field", in_words(error)), kind
    assert tried > 40


def test_amounts_in_alerts_steps_and_stories_carry_the_currency(night):
    night.start(BY_HAND)
    assert night.send("wager", seat=1, ante=750)["undo"] == "Seat 1 wagers Ante £7.50."
    night.send("close_bets")
    night.send("change_wager", SUPERVISOR, seat=1, ante=2000, reason="Two chips")
    assert "from Ante £7.50 to Ante £20 " in night.ledger.latest(AlertRaised.type)[0].data["message"]
    assert "Seat 1 wagers Ante €7.50." in [text for _, text in told(night.ledger.round_entries("T1", 1), "EUR")]


def test_play_chips_are_not_called_money(night):
    night.start(POKER.replace("cash: true", "cash: false"))
    night.send("sit_down", seat=1)
    assert night.no_preview("set_stack", seat=1, stack=50, reason="x").message == "Amounts here go in steps of 1 chip."

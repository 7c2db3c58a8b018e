"""Finished rounds: concealing them, correcting them, and entering them from paper."""

import pytest

from service.games.game import Refusal
from service.games.observations import Sources
from tests.games.house.felt import (
    DEAL,
    DEALER,
    GAME,
    HANDS,
    NOW_MS,
    TRUE_PAY,
    Table,
    as_stored,
    confirm,
    dealt,
    revealed,
)


@pytest.fixture
def record():
    return confirm(revealed(dealt())).finish()


def corrected(record, **fields):
    before = as_stored(record)
    result = GAME.correct(GAME.rules(), record, GAME.correction.model_validate({"reason": "CCTV"} | fields))
    assert record == before
    assert result == as_stored(result)
    assert len(GAME.hands(GAME.conceal(result))) == len(result["seats"]) + 1
    return result


def refusal(record, **fields):
    with pytest.raises(Refusal) as caught:
        corrected(record, **fields)
    return caught.value


def nets(record, key="net"):
    return [seat[key] for seat in record["seats"]]


def test_a_concealed_record_is_the_same_whatever_was_folded(record):
    other = confirm(revealed(dealt(cards=DEAL.replace(HANDS[3], "As ?? Ah")))).finish()
    assert record != other
    assert GAME.conceal(record) == GAME.conceal(other)


def test_a_concealed_void_is_the_same_whatever_was_dealt():
    tables = dealt(), dealt(cards=" ".join(DEAL.split()[::-1]))
    for table in tables:
        table.rule("void")
    assert tables[0].records[0]["seats"][0]["cards"] == HANDS[1].split()
    assert GAME.conceal(tables[0].records[0]) == GAME.conceal(tables[1].records[0])


def test_hands_are_laid_out_for_display(record):
    lines = GAME.hands(GAME.conceal(record))
    assert [line.text for line in lines] == ["Pair", "Stand, Straight, win", "Draw, Pair, win", "Fold"]
    assert [(card.card, card.note) for card in lines[2].cards][2:] == [("2c", "discard"), ("Qc", "drawn")]
    assert {card.source for card in lines[3].cards} == {"unobserved"}


def test_a_mispay_records_what_was_due_paid_recovered_and_written_off(record):
    result = corrected(record, seats=[{"seat": 2, "paid": 5000, "written_off": 1000}])
    assert result["corrections"][0]["seats"] == [
        {"seat": 2, "was": 2000, "due": 2000, "paid": 5000, "repaid": 0, "recovered": 2000, "written_off": 1000}
    ]
    assert (result["house_net"], result["house_paid_net"]) == (-4000, -5000)
    assert nets(corrected(result, seats=[{"seat": 1, "ante": 500}]), "paid_net") == [1500, 3000, -1000]
    assert refusal(record, seats=[{"seat": 2, "written_off": 1}]).code == "written_off"


@pytest.mark.parametrize(
    ("fields", "due"),
    [
        ({"seats": [{"seat": 2, "discard": "Qs"}]}, [3000, -2000, -1000]),
        ({"seats": [{"seat": 2, "final": ["Jh", "2c", "Qc"]}]}, [3000, -2000, -1000]),
        ({"seats": [{"seat": 2, "decision": "stand"}]}, [3000, -2000, -1000]),
        ({"seats": [{"seat": 2, "drawn": "Tc"}]}, [3000, 3000, -1000]),
        ({"seats": [{"seat": 1, "first3": 500}]}, [6000, 2000, -1000]),
        ({"seats": [{"seat": 1, "final": ["5h", "6d", "Ac"]}]}, [-2000, 2000, -1000]),
        ({"seats": [{"seat": 1, "decision": "fold"}]}, [-1000, 2000, -1000]),
        ({"seats": [{"seat": 3, "decision": "stand", "cards": HANDS[3].split()}]}, [3000, 2000, -2000]),
        ({"seats": [{"seat": 5, "ante": 700, "decision": "fold"}]}, [*TRUE_PAY, -700]),
        ({"dealer_cards": ["5s", "5d", "5c", "8c"]}, [-1000, -2000, -1000]),
        ({"void": True}, [0, 0, 0]),
    ],
)
def test_corrected_facts_are_settled_again(record, fields, due):
    result = corrected(record, **fields)
    assert nets(result) == nets(result, "paid_net") == due
    assert result["house_net"] == -sum(due)
    moved = sum(seat["repaid"] - seat["recovered"] for seat in result["corrections"][0]["seats"])
    assert moved == sum(due) - sum(TRUE_PAY)


def test_a_round_by_hand_is_corrected_from_its_final_hands():
    record = confirm(revealed(dealt(Sources()))).finish()
    assert "drawn card" in refusal(record, seats=[{"seat": 2, "first3": 500}]).message
    assert nets(corrected(record, seats=[{"seat": 2, "first3": 500, "drawn": "Jh", "discard": "2c"}]))[1] == 2500


def test_a_correction_never_guesses_and_never_consults_a_folded_hand(record):
    assert refusal(record).code == "no_change"
    assert refusal(record, seats=[{"seat": 2, "discard": "As"}]).code == "cards_disagree"
    assert refusal(record, dealer_cards=["5h", "5d", "Kd", "8c"]).code == "duplicate_card"
    assert refusal(record, seats=[{"seat": 3, "decision": "stand"}]).code == "question_open"
    assert refusal(corrected(record, void=True), seats=[{"seat": 1, "decision": "fold"}]).code == "void"
    assert corrected(record, dealer_cards=["5s", "5d", "Kd", "9d"])["dealer_sources"]["9d"] == "corrected"


def paper(**second):
    seats = [
        {"seat": 2, "ante": 1000, "decision": "draw", "cards": HANDS[2].split(), "drawn": "Qc"} | second,
        {"seat": 1, "ante": 1000, "decision": "stand", "final": HANDS[1].split()},
        {"seat": 3, "ante": 1000, "decision": "fold"},
    ]
    return {
        "supervised": True,
        "reason": "outage",
        "played_at_ms": NOW_MS - 1,
        "dealer_cards": DEALER.split(),
        "seats": seats,
    }


def test_a_paper_round_is_settled_and_marked_so():
    table = Table()
    table.send("enter_paper_round", **paper(discard="2c"))
    (record,) = table.records
    assert (nets(record), record["source"], record["played_at_ms"]) == (TRUE_PAY, "paper", NOW_MS - 1)
    assert table.view["last_wagers"] == []


def test_a_paper_round_is_refused_unless_it_can_be_settled_on_an_idle_table():
    table, whole = Table(), paper(discard="2c")
    assert table.refused("enter_paper_round", **paper()) == "question_open"
    assert table.refused("enter_paper_round", **whole | {"dealer_cards": None}) == "question_open"
    assert table.refused("enter_paper_round", **paper(discard="2c", drawn="Kd")) == "duplicate_card"
    assert table.refused("enter_paper_round", **whole | {"played_at_ms": NOW_MS + 1}) == "in_the_future"
    table.wager(1)
    assert table.refused("enter_paper_round", **whole) == "not_idle"

"""Corrections and stacks in a game between players."""

import pytest

from service.evidence.story import told
from tests.support.bad_night import ACES, KINGS, POKER, SECOND, poker_steps
from tests.support.bench import SUPERVISOR

RAKED = f"{POKER}, rake: {{percent: 5, cap: 10}}"
QUEENS = "Qc Qd 9h 5s 2c"


def stacks(night):
    return [seat["stack"] for seat in night.view["seats"]]


def test_money_is_told_in_the_currency_and_stored_without(night):
    night.start(POKER)
    steps = list(poker_steps())
    night.run(steps[:5])
    assert night.view["undo"] == "Seat 1 bets £60."
    night.run(steps[5:])
    story = [text for _, text in told(night.ledger.round_entries("T1", 1), "EUR")]
    assert {"Seat 1 sits down with €500.", "Seat 1 bets €60.", "Seat 6 calls €60."} <= set(story)
    assert "Seat 1 bets 60." in [step["text"] for step in night.closed().record["history"]]


@pytest.mark.parametrize(
    "seats", [[{"seat": 1, "net": 70_00}, {"seat": 6, "net": -70_00}], [{"seat": 1, "cards": ACES.split()}]]
)
def test_a_corrected_hand_has_its_new_winner_everywhere(night, seats):
    night.start(POKER)
    night.run(poker_steps(first=QUEENS))
    shown = night.adjust("correct", target_round=1, reason="Mistyped", seats=seats)
    record = night.closed().record
    assert [(seat["outcome"], seat["won"]) for seat in record["seats"]] == [("win", 140_00), ("lose", 0)]
    assert [pot["won"] for pot in record["pots"]] == [[{"seat": 1, "amount": 140_00}]]
    assert [seat["outcome"] for seat in night.view["last_round"]["seats"]] == ["win", "lose"]
    assert ["wins £140" in hand["text"] for hand in shown["after"]] == [True, False]
    assert night.to_move == [(1, 140_00), (6, -140_00)]


def test_ticking_chips_off_can_put_the_stacks_right_and_no_dealer_can_undo_that(night):
    night.start(POKER)
    night.run(poker_steps(first=QUEENS))
    fields = {"target_round": 1, "reason": "Mistyped", "seats": [{"seat": 1, "cards": ACES.split()}]}
    name = night.adjust("correct", **fields)["preview"]
    for seat in (1, 6):
        night.send("chips_moved", adjustment=name, seat=seat, stack=True)
    assert (stacks(night), night.to_move) == ([570_00, 430_00], [])
    assert night.refused("undo") == "needs_supervisor"


def test_nets_must_add_up_unless_the_rake_is_said_to_differ(night):
    night.start(RAKED)
    night.run(poker_steps())
    fields = {"target_round": 1, "reason": "Rake", "seats": [{"seat": 1, "net": 60_00}]}
    assert night.refused("correct", SUPERVISOR, **fields) == "unbalanced"
    night.adjust("correct", rake=10_00, **fields)
    assert (night.closed().record["house_net"], night.to_move) == (10_00, [(1, -3_00)])
    night.send("deal")
    night.send("void", SUPERVISOR, reason="Misdeal")
    on_void = {"target_round": 2, "reason": "x", "seats": [{"seat": 1, "net": -5_00}]}
    assert night.no_preview("correct", **on_void).code == night.no_preview("correct", rake=5_00, **on_void).code


@pytest.mark.parametrize("table", [POKER, RAKED])
def test_a_hand_that_was_voided_at_the_showdown_is_corrected_only_by_nets(night, table):
    night.start(table)
    night.run(list(poker_steps(first=QUEENS))[:-1])
    night.send("void", SUPERVISOR, reason="Foreign card")
    about = {"target_round": 1, "reason": "Tape"}
    assert night.no_preview("correct", seats=[{"seat": 1, "cards": ACES.split()}], **about).code == "void"
    raked = night.no_preview("correct", seats=[{"seat": 1, "net": -5_00}], rake=5_00, **about)
    assert "has no rake" in str(raked)
    night.adjust("correct", seats=[{"seat": 1, "net": 70_00}, {"seat": 6, "net": -70_00}], **about)
    assert night.to_move == [(1, 70_00), (6, -70_00)]


@pytest.mark.parametrize(
    "seats", [[{"seat": 1, "net": 202_00}, {"seat": 6, "net": -202_00}], [{"seat": 1, "cards": ACES.split()}]]
)
def test_a_hand_that_was_all_in_for_a_chip_no_longer_in_use_can_be_corrected(night, seats):
    night.start(POKER)
    night.run([("sit_down", {"seat": 1, "amount": 202_00}), ("sit_down", {"seat": 6, "amount": 500_00})])
    night.start(f"{POKER}, smallest_chip: 5")
    night.run([("move_button", {"seat": 6}), ("deal", {}), ("bet", {"seat": 1, "to": 192_00}), ("call", {"seat": 6})])
    night.run(step for step in list(poker_steps(first=QUEENS))[6:] if step[0] != "check")
    name = night.adjust("correct", target_round=1, reason="Mistyped", seats=seats)["preview"]
    assert night.to_move == [(1, 404_00), (6, -404_00)]
    for seat in (1, 6):
        night.send("chips_moved", adjustment=name, seat=seat, stack=True)
    assert night.table.round.stacks == {1: 404_00, 6: 298_00}


@pytest.mark.parametrize(
    ("seats", "code"),
    [
        ([{"seat": 1, "cards": KINGS.split()}], "duplicate_card"),
        ([{"seat": 1, "cards": QUEENS.split(), "net": 0}], "cards_or_nets"),
        ([{"seat": 1, "net": 900_00}, {"seat": 6, "net": -900_00}], "outside_limits"),
        ([{"seat": 1, "net": 69_95}, {"seat": 6, "net": -69_95}], "bad_amount"),
        ([{"seat": 2, "net": 0}], "no_such_seat"),
        ([{"seat": 1, "cards": ACES.split()}], "no_change"),
    ],
)
def test_a_correction_that_cannot_be_is_refused_at_its_preview(night, seats, code):
    night.start(POKER)
    night.run(poker_steps())
    assert night.no_preview("correct", target_round=1, reason="x", seats=seats).code == code


def test_a_large_stack_correction_and_its_undoing_each_need_a_second_supervisor(night):
    night.start(f"{POKER}, approve_payouts_above: 100")
    night.send("sit_down", seat=1, amount=500_00)
    for kind, fields, was, now in (
        ("set_stack", {"seat": 1, "stack": 900_00, "reason": "Counted"}, 500_00, 900_00),
        ("undo", {}, 900_00, 500_00),
    ):
        assert night.refused(kind, **fields) == "needs_supervisor"
        night.send(kind, SUPERVISOR, **fields)
        assert stacks(night) == [was]
        night.send("approve_adjustment", SECOND, adjustment=night.pending[0])
        assert stacks(night) == [now]


def test_a_stack_correction_that_waits_lapses_with_the_next_hand(night):
    night.start(f"{POKER}, approve_payouts_above: 100")
    steps = list(poker_steps())
    night.run(steps[:2])
    name = night.adjust("set_stack", seat=1, stack=900_00, reason="Counted")["preview"]
    assert night.run(steps[2:])["adjustments"][0]["lapsed"]
    assert night.refused("approve_adjustment", SECOND, adjustment=name) == "preview_stale"


def test_a_dealer_cannot_undo_a_fouled_hand(night):
    night.start(POKER)
    night.run(list(poker_steps())[:5])
    night.send("foul", SUPERVISOR, seat=6, reason="Six cards")
    assert night.refused("undo") == "needs_supervisor"
    assert night.send("undo", SUPERVISOR)["turn"]["seat"] == 6


@pytest.mark.parametrize("discards", [("Jc", "Jd"), ("6c", "7d")])
def test_a_preview_does_not_tell_whether_a_beaten_opener_threw_openers_away(night, discards):
    night.start(f"{POKER}, variant: jacks_or_better, devices: [{{driver: beetek, port: shoe}}]")
    night.run(list(poker_steps())[:4])
    night.pull("{} Ac 9d Ad {} 8h 3s 5s 2c 4c".format(*discards))
    night.run([("bet", {"seat": 1, "to": 20_00}), ("call", {"seat": 6})])
    night.run([("draw", {"seat": 1, "cards": 2}), ("draw", {"seat": 6, "cards": 0})])
    night.pull("Kh Th")
    night.run([("check", {"seat": 1}), ("check", {"seat": 6}), ("show", {"seat": 6})])
    night.run([("show", {"seat": 1, "cards": ["9d", "3s", "2c", "Kh", "Th"]}), ("finish", {})])
    worse = [{"seat": 6, "cards": ["2d", "3d", "4d", "5d", "7h"]}]
    assert night.no_preview("correct", target_round=1, reason="x", seats=worse).code == "question_open"


def test_a_stack_in_part_of_a_chip_takes_a_tick_and_a_change_in_whole_chips(night):
    night.start(POKER)
    night.run(poker_steps(first=QUEENS))
    night.send("top_up", seat=1, amount=2_00)
    night.start(f"{POKER}, smallest_chip: 5")
    seats = [{"seat": 1, "cards": ACES.split()}]
    name = night.adjust("correct", target_round=1, reason="Mistyped", seats=seats)["preview"]
    night.send("deal")
    assert night.refused("chips_moved", adjustment=name, seat=1, stack=True) == "wrong_phase"
    night.send("void", SUPERVISOR, reason="Misdeal")
    night.send("chips_moved", adjustment=name, seat=1, stack=True)
    assert night.table.round.stacks[1] == 572_00
    assert night.no_preview("set_stack", seat=1, stack=573_00, reason="Counted").code == "bad_amount"
    for stack in (577_00, 575_00):
        night.adjust("set_stack", seat=1, stack=stack, reason="Counted")
        assert night.table.round.stacks[1] == stack

"""What one supervisor may move alone in a gaming day."""

import time
from itertools import count

import pytest

from service.basics.clock import DAY_MS, now_ms
from service.config.settings import load_config
from service.tables.adjustments.paper_process import settle
from service.tables.floor import Floor
from tests.support.bad_night import (
    ACES,
    BY_HAND,
    DEALERS_CARDS,
    KINGS,
    NOTHING,
    POKER,
    SECOND,
    STRAIGHT,
    THREE_SEATS,
    poker_steps,
    showdown_steps,
)
from tests.support.bench import DEALER, SUPERVISOR
from tools.harness.previews import give

_TIMES_MS = count(1_700_000_000_000, 120_000)


def paper_win(ante):
    """A straight, which wins three times its Ante."""
    seats = [{"seat": 1, "ante": ante, "decision": "stand", "cards": STRAIGHT.split()}]
    return {"reason": "Outage", "played_at_ms": next(_TIMES_MS), "dealer_cards": DEALERS_CARDS, "seats": seats}


def needs_second(night, ante, caller=SUPERVISOR):
    return night.adjust("enter_paper_round", caller, **paper_win(ante))["needs_second"]


def used(night, signer="boss"):
    """Found from outside, as the least whole sum that would now wait."""
    period = {"reason": "x", "from_ms": 1_600_000_000_000, "to_ms": 1_600_000_060_000}
    waits = (night.preview("enter_paper_totals", signer, house_net=100 * n, **period)["needs_second"] for n in count(1))
    return night.table.config.approval_threshold(True) - 100 * next(n for n, does in enumerate(waits) if does)


@pytest.mark.parametrize(
    ("keys", "threshold"),
    [
        (BY_HAND, 1000_00),
        ("game: three_card_poker, limits: {ante: [10, 250]}", 500_00),
        (POKER, 2000_00),
        (f"{POKER}, limits: {{buy_in: [50, 300]}}", 300_00),
        (f"{BY_HAND}, approve_payouts_above: ", 1000_00),
        (f"{BY_HAND}, approve_payouts_above: 0", 0),
        (f"{BY_HAND}, approve_payouts_above: off", None),
    ],
)
def test_approvals_are_on_unless_off_is_written(night, keys, threshold):
    night.start(keys)
    assert night.table.config.approval_threshold(True) == threshold


def test_play_chips_need_no_approval_unless_a_threshold_is_written(night):
    for keys, waits in (("game: five_card_draw", False), ("game: five_card_draw, approve_payouts_above: 100", True)):
        night.start(keys)
        if not night.view["seats"]:
            night.send("sit_down", seat=1)
        assert night.preview("set_stack", seat=1, stack=9000_00, reason="Counted")["needs_second"] is waits


def test_raising_the_limits_does_not_raise_the_threshold(night):
    night.start(BY_HAND)
    night.send("set_limits", SUPERVISOR, limits={"ante": [500, 9000_00]})
    assert night.showdown({1: (400_00, 0, STRAIGHT)})["approval"] == {"seats": [1]}


def test_each_supervisor_has_their_own_day_which_outlasts_a_restart_and_an_approval(night, monkeypatch):
    night.start(BY_HAND)
    assert [needs_second(night, 300_00), needs_second(night, 300_00)] == [False, True]
    night.send("approve_adjustment", SECOND, adjustment=night.pending[0])
    night.start(BY_HAND)
    assert (used(night), used(night, "second")) == (900_00, 0)
    assert not needs_second(night, 300_00, SECOND)
    tomorrow_ns = (now_ms() + DAY_MS + 2 * 3_600_000) * 10**6
    monkeypatch.setattr(time, "time_ns", lambda: tomorrow_ns)
    assert not needs_second(night, 300_00)


def test_practice_uses_none_of_it(night):
    night.start(BY_HAND)
    night.send("set_status", SUPERVISOR, status="practice")
    assert not needs_second(night, 500_00)
    night.send("set_status", SUPERVISOR, status="open")
    assert used(night) == 0


def test_two_tables_cannot_both_spend_the_last_of_it(night):
    night.path.write_text(f"tables: [{{id: T1, {BY_HAND}}}, {{id: T2, {BY_HAND}}}]")
    meanwhile = []

    def settle_slowly(question):
        while meanwhile:
            give(floor.table("T2"), "enter_paper_round", meanwhile.pop(), SUPERVISOR)
        return settle(night.ledger, question)

    floor = Floor(load_config(night.path), night.ledger, settle_slowly)
    night.table, sheet = floor.table("T1"), paper_win(300_00)
    fields = {"reason": sheet.pop("reason"), "rounds": [sheet]}
    shown = night.preview("enter_paper_rounds", "boss", **fields)
    meanwhile.append(paper_win(300_00))
    night.send("enter_paper_rounds", SUPERVISOR, preview=shown["preview"], **fields)
    assert (shown["needs_second"], night.pending, floor.table("T2").round.number) == (False, [shown["preview"]], 2)


def test_a_void_counts_the_results_that_it_takes_away_or_else_the_stakes(night):
    night.start(BY_HAND)
    night.send("wager", seat=1, ante=1000, first3=500)
    night.send("close_bets")
    night.send("decide", seat=1, decision="stand")
    assert night.adjust("void", reason="Misdeal")["sum"] == 2500
    night.showdown()
    night.send("cards_dont_match")  # which hides the results
    assert night.adjust("void", reason="Foreign card")["sum"] == 6000 + 2500 + 1900
    assert used(night) == 2500 + 10_400


@pytest.mark.parametrize(
    ("kind", "fields", "moved"),
    [
        ("rule_hand", {"seat": 2, "ruling": "dead"}, 2500),
        ("rule_hand", {"seat": 1, "ruling": "fold"}, 6000 + 1500),
        ("change_wager", {"seat": 1, "ante": 2000, "first3": 500}, 3000),
        ("show", {"seat": 2, "cards": ["Ac", "Jd", "3h"]}, 2500 + 1500),
    ],
)
def test_a_ruling_at_the_showdown_counts_the_difference_that_it_makes(night, kind, fields, moved):
    night.start(BY_HAND)
    night.showdown()
    night.send(kind, SUPERVISOR, **fields, **({} if kind == "show" else {"reason": "Seen on CCTV"}))
    night.send("finish")
    assert used(night) == moved


def test_a_wager_changed_before_the_reveal_counts_once_its_result_is_known(night):
    night.start(BY_HAND)
    for number, approval in enumerate((None, {"seats": [1], "ruled_by": ["boss"]}), 1):
        night.send("wager", seat=1, ante=500)
        night.send("close_bets")
        night.send("change_wager", SUPERVISOR, seat=1, ante=200_00, reason="Wrong amount entered")
        night.run([("decide", {"seat": 1, "decision": "stand"}), ("reveal", {})])
        night.send("show", seat="dealer", cards=DEALERS_CARDS)
        assert night.send("show", seat=1, cards=STRAIGHT.split())["approval"] == approval
        if number == 1:
            night.send("finish")
    assert night.start(f"{BY_HAND}, approve_payouts_above: off")["approval"] == approval
    assert (night.refused("finish"), night.refused("approve_payout", SUPERVISOR)) == ("needs_approval", "own_action")
    assert night.adjust("approve_payout", SECOND)["facts"] == {"to_pay": {"1": 600_00}, "ruled_by": ["boss"]}
    night.send("finish")
    night.start(BY_HAND)
    assert used(night) == 500 + 600_00


def test_a_ruling_that_waits_cannot_be_got_through_by_a_void(night):
    night.start(BY_HAND)
    needs_second(night, 300_00)
    night.showdown({1: (400_00, 0, NOTHING)})
    assert night.send("rule_hand", SUPERVISOR, seat=1, ruling="dead", reason="x")["approval"]
    assert night.adjust("void", reason="x")["needs_second"]


def test_a_pot_that_a_supervisor_undoes_is_not_cashed_out_until_it_is_approved(night):
    night.start(f"{POKER}, approve_payouts_above: 100")
    night.run([*poker_steps()][:-1])
    while night.view["phase"] != "waiting":
        night.send("undo", DEALER._replace(supervisor="boss"))
    assert (
        night.refused("leave", seat=6) == night.refused("set_status", SUPERVISOR, status="closed") == "needs_approval"
    )
    night.adjust("approve_payout", SECOND)
    assert [seat["seat"] for seat in night.send("leave", seat=6)["seats"]] == [1]


def test_resuming_a_table_counts_for_nothing(night):
    night.start(BY_HAND)
    night.showdown()
    night.send("cards_dont_match")
    night.send("resume", SUPERVISOR)
    night.run(step for step in showdown_steps(THREE_SEATS) if step[0] == "show")
    night.send("finish")
    assert used(night) == 0


def test_hands_that_are_swapped_count_from_the_result_that_was_undone(night):
    night.start(POKER)
    night.run([*poker_steps()][:-1])
    night.run([("undo", {})] * 2)
    for seat, cards in ((1, KINGS), (6, ACES)):
        night.send("show", SUPERVISOR, seat=seat, cards=cards.split())
    night.send("finish")
    assert used(night) == 280_00


def test_striking_a_debt_off_the_list_counts_as_moving_it(night):
    night.start(BY_HAND)
    night.showdown({1: (500_00, 0, STRAIGHT)})
    night.adjust("approve_payout")
    night.send("finish")
    name = night.adjust("correct", target_round=1, reason="Marked cards", void=True)["preview"]
    night.send("approve_adjustment", SECOND, adjustment=name)
    shown = night.adjust("correct", target_round=1, reason="Never paid", seats=[{"seat": 1, "paid": 0}])
    assert (shown["sum"], shown["needs_second"], night.to_move) == (1500_00, True, [(1, -1500_00)])


def test_two_supervisors_who_both_took_part_approve_a_payout_together(night):
    night.start(BY_HAND)
    wager, close, *rest = showdown_steps({1: (400_00, 0, STRAIGHT)})
    night.run([wager, close])
    for supervisor in (SUPERVISOR, SECOND):
        night.send("stop_play", problem="jam")
        night.send("resume", supervisor)
    night.run(rest)
    shown = night.adjust("approve_payout")
    assert (shown["needs_second"], shown["not_by"], night.refused("finish")) == (True, [], "needs_approval")
    assert night.refused("approve_adjustment", SUPERVISOR, adjustment=shown["preview"]) == "own_action"
    night.send("approve_adjustment", SECOND, adjustment=shown["preview"])
    assert (night.send("finish")["round"], used(night)) == (2, 0)


def test_two_supervisors_approve_together_although_one_signed_on_the_others_screen(night):
    night.start(BY_HAND)
    wager, close, *rest = showdown_steps({1: (400_00, 0, STRAIGHT)})
    night.run([wager, close])
    for caller in (SUPERVISOR, SUPERVISOR._replace(supervisor=SECOND.name)):
        night.send("stop_play", problem="jam")
        night.send("resume", caller)
    night.run(rest)
    night.send("approve_adjustment", SECOND, adjustment=night.adjust("approve_payout")["preview"])
    assert night.send("finish")["round"] == 2


def test_a_payout_left_pending_in_a_voided_round_holds_up_no_later_one(night):
    night.start(BY_HAND)
    wager, close, *rest = showdown_steps({1: (400_00, 0, STRAIGHT)})
    night.run([wager, close])
    for supervisor in (SUPERVISOR, SECOND):
        night.send("stop_play", problem="jam")
        night.send("resume", supervisor)
    night.run(rest)
    night.adjust("approve_payout")
    night.send("approve_adjustment", SECOND, adjustment=night.adjust("void", reason="Marked cards")["preview"])
    night.showdown({1: (400_00, 0, STRAIGHT)})
    night.adjust("approve_payout")
    assert night.send("finish")["round"] == 3

"""After a restore or a recovery, no screen offers chips that may have moved in the lost time."""

import pytest

from service.basics.clock import now_ms
from service.config.settings import load_config
from service.journal.play import play_in
from service.journal.stacks import stacks_during
from service.journal.transfers import OWED, STACK, TRAY, balance
from service.ledger.events.venue import ServiceStarted, ServiceStopped
from service.ledger.paper import paper_entries
from service.supervision.losses.record import record_recovery
from tests.support import trays
from tests.support.restoring import back_up, restore

UNTOLD = pytest.mark.parametrize("way", ["gone", "recovered"])


@pytest.fixture
def pit(pit):
    yield pit
    pit.verify()


def view(pit, table="T1"):
    return pit.get(f"/api/tables/{table}", "dealer")


def in_tray(pit):
    transfers = list(play_in(pit.ledger.entries))
    return balance(transfers, TRAY)


def answer(pit, given, table="T1", **fields):
    return pit.send("check_round", table, "supervisor", answer=given, **fields)


def refusal(pit, kind, table="T1", who="dealer", **fields):
    return pit.attempt(kind, table, who, **fields)["error"]["code"]


def deal(pit, ante=1000):
    for seat in (1, 2):
        pit.send("wager", seat=seat, ante=ante, first3=0)
    pit.send("close_bets")


def show_down(pit):
    """Both seats stand on a straight, and win three times their Ante."""
    for seat in (1, 2):
        pit.send("decide", seat=seat, decision="stand")
    pit.send("reveal")
    views = [pit.send("show", seat="dealer", cards=["Kd", "9s", "4c", "2h"])]
    return views + [
        pit.send("show", seat=seat, cards=cards.split()) for seat, cards in ((1, "5h 6d 7c"), (2, "5s 6c 7d"))
    ]


def paid_after_the_backup(pit, way, ante=1000):
    deal(pit, ante)
    show_down(pit)
    backup = back_up(pit)
    if view(pit)["approval"]:
        pit.send("approve_payout", who="supervisor")
    pit.send("finish")
    return restore(pit, backup, way)


@pytest.mark.parametrize("ante", [10_00, 500_00])
def test_a_round_that_the_replaced_ledger_saw_paid_is_finished_as_it_was(pit, ante):
    assert "Lost at" not in paid_after_the_backup(pit, "readable", ante)
    now = view(pit)
    assert (now["round"], now["to_pay"], now["restored"], in_tray(pit)) == (2, {}, None, -6 * ante)
    pit.play()


def test_a_round_that_was_half_paid_goes_on_from_there(pit):
    deal(pit)
    backup = back_up(pit)
    show_down(pit)
    pit.send("mark_paid", seat=1)
    restore(pit, backup)
    assert view(pit)["to_pay"] == {"1": 0, "2": 30_00}


def test_a_void_with_chips_to_go_back_is_kept(pit):
    deal(pit)
    show_down(pit)
    backup = back_up(pit)
    pit.send("mark_paid", seat=1)
    pit.send("void", who="supervisor", reason="Foreign card")
    restore(pit, backup)
    (void,) = view(pit)["adjustments"]
    assert void["to_move"] == [{"seat": 1, "move": -30_00}]


@UNTOLD
def test_a_showdown_shows_no_pay_until_a_supervisor_answers_and_one_answer_finishes_it(pit, way):
    assert "Chips may have moved at T1 in" in paid_after_the_backup(pit, way)
    for _ in range(2):
        now = view(pit)
        assert (now["hold"]["code"], now["to_pay"], [seat["net"] for seat in now["seats"]]) == (
            "restored",
            {},
            [None] * 2,
        )
        pit.restart()
    assert pit.beat()["T1"]["hold"] and not pit.beat()["T2"]["hold"]
    assert refusal(pit, "check_round", answer="paid") == "needs_supervisor"
    assert refusal(pit, "finish", who="supervisor") == refusal(pit, "resume", who="supervisor") == "restore_unchecked"
    assert refusal(pit, "void_lost_round", who="supervisor") == "result_known"
    assert (answer(pit, "paid")["round"], in_tray(pit)) == (2, -60_00)
    assert refusal(pit, "check_round", who="supervisor2", answer="not_paid") == "nothing_to_check"
    pit.play()
    pit.play("T2")


def test_seats_that_were_not_paid_are_offered(pit):
    paid_after_the_backup(pit, "gone")
    assert answer(pit, "paid", seats=[2])["to_pay"] == {"1": 30_00}
    restore(pit, back_up(pit), "recovered")
    assert answer(pit, "not_paid")["to_pay"] == {"1": 30_00}


def test_saying_that_a_large_payout_was_paid_neither_offers_nor_approves_it(pit):
    paid_after_the_backup(pit, "recovered", ante=500_00)
    assert (view(pit)["approval"], refusal(pit, "approve_payout", who="supervisor")) == (None, "nothing_to_approve")
    now = answer(pit, "paid")
    assert (now["to_pay"], now["approval"]["seats"], refusal(pit, "finish")) == ({}, [1, 2], "needs_approval")
    assert pit.send("approve_payout", who="supervisor2")["to_pay"] == {}
    pit.send("finish")
    assert in_tray(pit) == -3000_00


def test_a_paid_round_that_had_not_reached_its_showdown_is_entered_with_no_pay_shown(pit):
    deal(pit)
    restore(pit, back_up(pit), "recovered")
    answer(pit, "paid")
    pit.restart()
    views = show_down(pit)
    assert not any(each["to_pay"] for each in views) and all(seat["paid"] for seat in views[-1]["seats"])
    assert (pit.send("finish")["restored"], in_tray(pit)) == (None, -60_00)


def test_a_paid_round_whose_cards_nobody_knows_moves_no_chips_and_accuses_nobody(pit):
    trays.enter(pit, opener=1000)
    deal(pit)
    began_ms = now_ms()
    restore(pit, back_up(pit), "gone")
    now = pit.send("void_lost_round", who="supervisor")
    assert (now["round"], now["adjustments"], in_tray(pit)) == (2, [], 0)
    trays.enter(pit, closer=940, drop=0)
    alerts = {alert["kind"]: alert["message"] for alert in pit.alerts()}
    assert "tray_difference" not in alerts and "£60.00 less" in alerts["tray_after_restore"]
    seats = [{"seat": 1, "ante": 2000, "decision": "stand", "cards": ["5h", "6d", "7c"]}]
    paper = {"seats": seats, "dealer_cards": ["Kd", "9s", "4c", "2h"], "played_at_ms": began_ms, "reason": "Lost"}
    pit.send("enter_paper_round", who="supervisor", **paper)
    assert trays.sessions(pit)[0]["difference"] == 0

    trays.enter(pit, opener=1000, closer=990, drop=0)
    assert "tray_difference" in [alert["kind"] for alert in pit.alerts()]


@pytest.mark.parametrize("is_approved", [True, False])
def test_a_large_round_whose_cards_nobody_knows_waits_for_a_second_supervisor_with_no_pay_shown(pit, is_approved):
    for seat in (1, 2, 3):
        pit.send("wager", seat=seat, ante=500_00, first3=0)
    pit.send("close_bets")
    restore(pit, back_up(pit), "recovered")
    (asked,) = pit.send("void_lost_round", who="supervisor")["adjustments"]
    pit.restart()
    now = view(pit)
    assert (now["round"], now["hold"]["code"], now["to_pay"], asked["sum"]) == (1, "restored", {}, 1500_00)
    assert refusal(pit, "check_round", who="supervisor", answer="not_paid") == "needs_approval"
    assert refusal(pit, "void_lost_round", who="supervisor2") == "already_pending"
    assert refusal(pit, "approve_adjustment", who="supervisor", adjustment=asked["id"]) == "own_action"
    if is_approved:
        now = pit.send("approve_adjustment", who="supervisor2", adjustment=asked["id"])
    else:
        pit.send("decline_adjustment", who="supervisor2", adjustment=asked["id"], reason="It is on the felt")
        now = answer(pit, "not_paid")
    assert (now["round"], now["adjustments"], now["restored"]) == (1 + is_approved, [], None)
    assert any("lost its result" in alert["message"] for alert in pit.alerts()) == is_approved


def ask_for_a_large_correction(pit):
    pit.play()
    seats = [{"seat": 1, "ante": 500_00}]
    (pending,) = pit.send("correct", who="supervisor", target_round=1, seats=seats, reason="CCTV")["adjustments"]
    assert pending["status"] == "pending"
    return pending["id"]


def test_a_declined_correction_stays_declined(pit):
    adjustment = ask_for_a_large_correction(pit)
    backup = back_up(pit)
    pit.send("decline_adjustment", who="supervisor2", adjustment=adjustment, reason="Not borne out")
    for _ in range(2):
        restore(pit, backup)
        assert view(pit)["adjustments"] == []


@pytest.mark.parametrize("is_paid", [True, False])
def test_a_correction_that_was_approved_stays_so_with_its_ticks(pit, is_paid):
    adjustment = ask_for_a_large_correction(pit)
    backup = back_up(pit)
    pit.play()
    pit.send("approve_adjustment", who="supervisor2", adjustment=adjustment)
    if is_paid:
        trays.tick_off(pit)
    restore(pit, backup)
    assert [each["to_move"] for each in view(pit)["adjustments"]] == [[{"seat": 1, "move": 1470_00}]] * (not is_paid)
    trays.tick_off(pit)
    assert (in_tray(pit), balance(list(play_in(pit.ledger.entries)), OWED)) == (-1500_00, 0)


def test_a_correction_that_was_made_and_paid_wholly_in_the_lost_time_is_kept(pit):
    pit.play()
    backup = back_up(pit)
    pit.play()
    trays.correct(pit, ante=2000)
    trays.tick_off(pit)
    trays.correct(pit, ante=3000)
    for _ in range(2):
        restore(pit, backup)
        assert [each["to_move"] for each in view(pit)["adjustments"]] == [[{"seat": 1, "move": 30_00}]]
    trays.tick_off(pit)
    assert in_tray(pit) == -90_00


@UNTOLD
def test_a_lost_correction_that_is_entered_again_asks_whether_it_was_paid(pit, way):
    pit.play()
    restore(pit, back_up(pit), way)
    pit.play()
    assert trays.correct(pit, ante=2000) == []
    pit.restart()
    assert trays.correct(pit, number=2, ante=1500) == [15_00]
    lost, _ = view(pit)["adjustments"]
    assert lost["in_doubt"] == [{"seat": 1, "move": 30_00}]
    pit.send("check_chips", who="supervisor", adjustment=lost["id"])
    pit.restart()
    trays.tick_off(pit)
    assert in_tray(pit) == -105_00


def test_a_lost_withdrawal_does_not_come_back_in_part(pit):
    pit.paper_round(now_ms() - 3_600_000)
    backup = back_up(pit)
    trays.correct(pit, ante=500)
    (entered,) = paper_entries(pit.ledger, "T1")
    pit.send("withdraw_paper", who="supervisor", entry=entered.seq, reason="Another table's")
    assert "A withdrawal from paper" in restore(pit, backup)
    assert (view(pit)["adjustments"], in_tray(pit)) == ([], 10_00)


def test_chips_that_were_written_off_are_not_listed_again(pit):
    pit.play()
    trays.correct(pit, ante=2000)
    backup = back_up(pit)
    assert trays.correct(pit, written_off=30_00) == []
    restore(pit, backup)
    assert view(pit)["adjustments"] == []


@UNTOLD
@pytest.mark.parametrize("was_moved", [True, False])
def test_a_corrections_chips_wait_for_a_supervisor_while_the_table_deals(pit, way, was_moved):
    adjustment = ask_for_a_large_correction(pit)
    restore(pit, back_up(pit), way)
    pit.send("approve_adjustment", who="supervisor2", adjustment=adjustment)
    pit.play()
    pit.restart()
    (listed,) = view(pit)["adjustments"]
    assert (listed["to_move"], listed["in_doubt"]) == ([], [{"seat": 1, "move": 1470_00}])
    assert refusal(pit, "chips_moved", adjustment=adjustment, seat=1) == "needs_supervisor"
    again = {"target_round": 1, "seats": [{"seat": 1, "ante": 3000}], "reason": "Again"}
    assert refusal(pit, "correct", who="supervisor", **again) == "restore_unchecked"
    if was_moved:
        pit.send("chips_moved", who="supervisor", adjustment=adjustment, seat=1)
    else:
        pit.send("check_chips", who="supervisor", adjustment=adjustment)
        trays.tick_off(pit)
    assert (view(pit)["adjustments"], in_tray(pit)) == ([], -1530_00)


def test_a_recovery_after_a_stop_in_good_order_still_asks_since_the_server_may_have_started_again(pit):
    deal(pit)
    show_down(pit)
    pit.ledger.append("@venue", [ServiceStarted(), ServiceStopped()])
    stopped_ms = now_ms()
    record_recovery(pit.config, pit.ledger, stopped_ms, stopped_ms)
    pit.restart()
    assert (view(pit)["to_pay"], view(pit)["restored"]["round"]) == ({}, True)


@pytest.fixture
def poker(make_pit):
    pit = make_pit(tables="tables:\n  - {id: P1, game: five_card_draw, cash: true}\n")
    for seat in (1, 2, 3):
        pit.send("sit_down", "P1", seat=seat, amount=200_00)
    yield pit
    pit.verify()


def stacks(pit):
    return {seat["seat"]: seat["stack"] for seat in view(pit, "P1")["seats"]}


def fold_round(pit):
    now = pit.send("deal", "P1")
    while now["turn"]:
        now = pit.send("fold", "P1", seat=now["turn"]["seat"])
    return now


@UNTOLD
def test_a_pot_is_not_offered_again_and_nobody_cashes_out_until_the_stacks_are_checked(poker, way):
    assert fold_round(poker)["to_pay"]
    backup = back_up(poker)
    poker.send("finish", "P1")
    after_the_hand = stacks(poker)
    poker.send("leave", "P1", seat=3)
    restore(poker, backup, way)
    assert view(poker, "P1")["to_pay"] == {}
    answer(poker, "paid", "P1")
    assert stacks(poker) == after_the_hand
    fold_round(poker)
    poker.send("finish", "P1")
    poker.restart()
    assert poker.beat()["P1"]["stacks_in_doubt"] and refusal(poker, "leave", "P1", seat=3) == "restore_unchecked"
    assert refusal(poker, "set_status", "P1", "supervisor", status="closed") == "restore_unchecked"
    poker.send("check_stacks", "P1", "supervisor", cashed_out=[3])
    assert list(poker.send("leave", "P1", seat=2)["seats"]) and list(stacks(poker)) == [1]


@pytest.mark.parametrize("is_lost", [False, True])
def test_a_hand_that_is_still_on_the_felt_needs_no_count(poker, is_lost):
    poker.send("deal", "P1")
    restore(poker, back_up(poker), "recovered")
    now = poker.send("void_lost_round", "P1", "supervisor") if is_lost else answer(poker, "not_paid", "P1")
    assert bool(now["restored"]) == is_lost


@pytest.mark.parametrize("during_a_hand", [True, False])
def test_the_replaced_ledger_gives_the_stacks_and_who_has_cashed_out(poker, during_a_hand):
    if during_a_hand:
        fold_round(poker)
    backup = back_up(poker)
    if during_a_hand:
        poker.send("finish", "P1")
    fold_round(poker)
    poker.send("finish", "P1")
    poker.send("top_up", "P1", seat=1, amount=50_00)
    poker.send("leave", "P1", seat=3)
    last = stacks(poker)
    assert "1 cash-out of £" in restore(poker, backup)
    assert refusal(poker, "deal", "P1") == "restore_unchecked"
    poker.send("check_stacks", "P1", "supervisor")
    assert stacks(poker) == last
    between_hands = stacks_during(poker.ledger, 0, now_ms() + 1, poker.ledger.last_id())
    assert balance([*play_in(poker.ledger.entries), *between_hands], STACK) == sum(last.values())


def test_a_stack_comes_back_as_last_recorded_though_it_is_not_in_whole_chips_any_more(poker):
    backup = back_up(poker)
    poker.send("top_up", "P1", seat=1, amount=51_00)
    poker.config.path.write_text(poker.config.path.read_text().replace("cash: true", "cash: true, smallest_chip: 5"))
    poker.config = load_config(poker.config.path)
    restore(poker, backup)
    poker.send("check_stacks", "P1", "supervisor")
    assert stacks(poker)[1] == 251_00


def test_stacks_to_check_are_in_the_handover(poker):
    restore(poker, back_up(poker), "recovered")
    assert poker.beat() and poker.get("/api/pit/handovers")["outstanding"]["stacks_in_doubt"] == ["P1"]

"""The one path: preview, confirm, a second person, and chips that stay in sight."""

import pytest

from service.ledger.adjustments import adjustments_of
from service.tables.commands import Caller
from tests.support.bad_night import BY_HAND, MINI_ROYAL, NOTHING, SECOND, STRAIGHT, THREE_SEATS
from tests.support.bench import DEALER, SUPERVISOR

GUARDED = f"{BY_HAND}, approve_payouts_above: 100"
DOUBLED = {"target_round": 1, "reason": "Ante was 20", "seats": [{"seat": 1, "ante": 2000}]}
ROYAL = {"target_round": 1, "reason": "Misread", "seats": [{"seat": 2, "cards": MINI_ROYAL.split()}]}

IN_2023_MS = 1_700_000_000_000
FOLDED_ON_PAPER = {"played_at_ms": IN_2023_MS, "seats": [{"seat": 1, "ante": 1000, "decision": "fold"}]}


def pay_all(night):
    night.showdown()
    for seat in THREE_SEATS:
        night.send("mark_paid", seat=seat)


def test_a_void_after_paying_says_what_to_undo_and_records_it(night):
    night.start(BY_HAND)
    pay_all(night)
    night.send("count_stub", cards=30)
    assert night.view["hold"]["code"] == "short_deck"
    shown = night.adjust("void", reason="Short deck")
    assert [(seat["was"], seat["now"]) for seat in shown["seats"]] == [(6000, 0), (-2500, 0), (1900, 0)]
    assert night.to_move == [(1, -6000), (2, 2500), (3, -1900)]
    record = night.closed().record
    accounts = [(each["paid"], each["repaid"], each["recovered"]) for each in record["corrections"][0]["seats"]]
    assert (record["status"], accounts) == ("void", [(6000, 0, 6000), (-2500, 2500, 0), (1900, 0, 1900)])


def test_a_void_takes_pay_that_was_not_ticked_off_and_what_cannot_be_recovered(night):
    night.start(BY_HAND)
    night.showdown()
    night.send("mark_paid", seat=1)
    assert night.no_preview("void", reason="x", seats=[{"seat": 5, "paid": 1}]).code == "no_such_seat"
    night.adjust("void", reason="Foreign card", seats=[{"seat": 1, "written_off": 1000}, {"seat": 2, "paid": -2500}])
    assert night.to_move == [(1, -5000), (2, 2500)]
    assert night.nets(key="paid_net") == {1: 1000, 2: 0, 3: 0}


def test_a_void_before_any_pay_leaves_nothing_to_move(night):
    night.start(BY_HAND)
    night.showdown()
    assert night.send("void", SUPERVISOR, reason="Misdeal")["adjustments"] == []
    assert (night.view["round"], night.closed().corrections) == (2, ())


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("void", {"reason": "Misdeal"}),
        ("correct", DOUBLED),
        ("enter_paper_round", {"reason": "Outage", **FOLDED_ON_PAPER}),
        ("enter_paper_rounds", {"reason": "Outage", "rounds": [FOLDED_ON_PAPER]}),
        ("enter_paper_totals", {"reason": "Outage", "from_ms": IN_2023_MS, "to_ms": IN_2023_MS + 1, "house_net": 100}),
    ],
)
def test_an_adjustment_without_its_preview_is_refused(night, kind, fields):
    night.start(BY_HAND)
    assert kind in night.round()["needs_preview"]
    assert night.refused(kind, DEALER, preview=None, **fields) == "needs_supervisor"
    assert night.refused(kind, SUPERVISOR, preview=None, **fields) == "needs_preview"
    night.adjust(kind, **fields)


def test_a_void_that_is_sent_twice_leaves_the_next_round_alone(night):
    night.start(BY_HAND)
    night.send("wager", seat=1, ante=1000)
    name = night.adjust("void", reason="Misdeal")["preview"]
    night.send("wager", seat=1, ante=1000)
    view = night.send("void", SUPERVISOR, reason="Misdeal", preview=name)
    assert (view["round"], view["staked"]) == (2, 1000)


def test_a_dealer_who_does_not_have_the_table_can_only_call_or_take_it(night):
    night.start(BY_HAND)
    night.round()
    name, relief = night.adjust("correct", **DOUBLED)["preview"], Caller("relief", "dealer")
    night.showdown()
    watching = night.table.shown.for_role("dealer", "relief")
    assert (watching["allowed"], watching["allowed_supervised"]) == (["take_table", "call_supervisor"], [])
    ticks = {"chips_moved": {"adjustment": name, "seat": 1}, "mark_paid": {"seat": 1}, "new_player": {"seat": 1}}
    assert {night.refused(kind, relief, **fields) for kind, fields in ticks.items()} == {"not_on_duty"}
    night.send("take_table", relief)
    assert {night.refused(kind, DEALER, **fields) for kind, fields in ticks.items()} == {"not_on_duty"}
    assert night.send("chips_moved", relief, adjustment=name, seat=1)["on_duty"] == "relief"


def test_a_void_is_refused_if_a_seat_was_paid_after_its_preview(night):
    night.start(BY_HAND)
    night.showdown()
    shown = night.preview("void", reason="Misdeal")
    night.send("mark_paid", seat=1)
    assert night.refused("void", SUPERVISOR, reason="Misdeal", preview=shown["preview"]) == "preview_stale"


def test_a_preview_resolves_once_from_any_screen_and_after_a_restart(night):
    night.start(BY_HAND)
    night.round()
    name = night.adjust("correct", **DOUBLED)["preview"]
    seq = night.start(BY_HAND)["seq"]
    assert night.send("correct", SECOND, preview=name, **DOUBLED)["seq"] == seq
    assert night.to_move == [(1, 3000)]
    assert night.refused("correct", SUPERVISOR, preview=name, **ROYAL) == "preview_stale"
    assert night.refused("correct", SUPERVISOR, preview="soon", **ROYAL) == "no_such_preview"


@pytest.mark.parametrize("besides", [{}, {"dealer_cards": ["Ad", "Ac", "As", "2h"]}, {"void": True}])
@pytest.mark.parametrize(
    "seat", [{"ante": 2000}, {"paid": 5000}, {"paid": 7000, "written_off": 1000}, {"ante": 2000, "written_off": 1000}]
)
def test_a_correction_sent_again_under_a_new_id_is_refused(night, seat, besides):
    night.start(BY_HAND)
    night.round()
    fields = {"target_round": 1, "seats": [{"seat": 1} | seat], **besides}
    night.send("correct", SUPERVISOR, reason="CCTV", **fields)
    assert night.refused("correct", SECOND, reason="Seen on CCTV", **fields) == "repeated"


def test_two_supervisors_who_correct_at_once_cannot_both_succeed(night):
    night.start(BY_HAND)
    night.round()
    other = DOUBLED | {"seats": [{"seat": 1, "ante": 3000}]}
    shown = night.preview("correct", **other)
    night.adjust("correct", **DOUBLED)
    assert night.refused("correct", SECOND, preview=shown["preview"], **other) == "preview_stale"


def test_an_approval_is_for_the_amounts_that_were_shown(night):
    night.start(f"{BY_HAND}, approve_payouts_above: 50")
    night.showdown()
    shown = night.preview("approve_payout")
    assert ([(seat["seat"], seat["now"]) for seat in shown["seats"]], shown["not_by"]) == ([(1, 6000)], ["dealer"])
    night.send("show", seat=2, cards=MINI_ROYAL.split())
    assert night.refused("approve_payout", SUPERVISOR, preview=shown["preview"]) == "preview_stale"
    assert night.adjust("approve_payout")["sum"] == 6000 + 72_000
    assert "finish" in night.view["allowed"]


@pytest.mark.parametrize("keys", [BY_HAND, f"{BY_HAND}, approve_payouts_above: 5000"])
def test_no_change_of_setting_releases_a_waiting_payout(night, keys):
    night.start(f"{BY_HAND}, approve_payouts_above: 50")
    night.showdown()
    assert night.start(keys)["approval"] == {"seats": [1]}
    assert night.refused("finish") == "needs_approval"
    night.adjust("approve_payout")
    night.send("finish")
    assert night.showdown()["approval"] is None


def test_a_large_correction_counts_nowhere_until_a_second_supervisor_approves(night):
    night.start(GUARDED)
    night.round()
    assert night.adjust("correct", **ROYAL)["needs_second"]
    night.start(BY_HAND)
    (name,) = night.pending
    assert (night.nets()[2], night.to_move, night.view["last_round"]["corrected"]) == (-2500, [], False)
    assert night.refused("correct", SUPERVISOR, **ROYAL) == "already_pending"
    assert night.refused("chips_moved", adjustment=name, seat=2) == "nothing_to_move"
    assert night.refused("approve_adjustment", adjustment=name) == "needs_supervisor"
    assert night.refused("approve_adjustment", Caller("dealer", "dealer", "boss"), adjustment=name) == "own_action"
    night.send("approve_adjustment", SECOND, adjustment=name)
    assert (night.nets()[2], night.to_move, night.view["last_round"]["corrected"]) == (72_000, [(2, 74_500)], True)
    assert night.refused("approve_adjustment", SECOND, adjustment=name) == "resolved"
    (made,) = adjustments_of(night.ledger, "T1", 1)
    assert (made.status, made.by, made.resolved_by) == ("made", "boss", "second")


def test_a_declined_adjustment_never_counts_and_may_be_asked_for_again(night):
    night.start(GUARDED)
    night.round()
    name = night.adjust("correct", **ROYAL)["preview"]
    assert night.send("decline_adjustment", SECOND, adjustment=name, reason="Not on CCTV")["adjustments"] == []
    assert night.refused("correct", SUPERVISOR, preview=name, **ROYAL) == "declined"
    assert night.refused("approve_adjustment", SECOND, adjustment=name) == "resolved"
    assert night.adjust("correct", **ROYAL)["preview"] != name
    assert night.closed().corrections == ()


def test_a_large_sum_cannot_be_moved_in_small_steps_or_as_a_write_off(night):
    night.start(GUARDED)
    night.round()
    hidden = {"target_round": 1, "reason": "x", "seats": [{"seat": 1, "paid": 26_000, "written_off": 20_000}]}
    assert night.preview("correct", **hidden)["needs_second"]
    steps = [night.adjust("correct", **DOUBLED | {"seats": [{"seat": 1, "ante": ante}]}) for ante in (3000, 5000)]
    assert [(step["sum"], step["needs_second"]) for step in steps] == [(6000, False), (6000, True)]


@pytest.mark.parametrize(
    ("kind", "fields", "now"), [("rule_hand", {"ruling": "dead"}, 0), ("change_wager", {"ante": 500}, -1000)]
)
def test_a_ruling_that_hands_back_a_large_loss_waits_like_a_payout(night, kind, fields, now):
    night.start(GUARDED)
    night.showdown({1: (500_00, 0, NOTHING)})
    night.send("mark_paid", seat=1)
    view = night.send(kind, SUPERVISOR, seat=1, reason="Exposed card", **fields)
    assert view["approval"] == {"seats": [1], "ruled_by": ["boss"]}
    assert (night.refused("finish"), night.refused("approve_payout", SUPERVISOR)) == ("needs_approval", "own_action")
    assert [(seat["was"], seat["now"]) for seat in night.adjust("approve_payout", SECOND)["seats"]] == [(-1000_00, now)]
    night.send("mark_paid", seat=1)
    assert night.send("finish")["round"] == 2


def test_nothing_more_is_paid_while_a_large_void_waits(night):
    night.start(GUARDED)
    pay_all(night)
    view = night.send("void", SUPERVISOR, reason="Foreign card")
    assert (view["round"], {"finish", "mark_paid"} & {*view["allowed"]}) == (1, set())
    assert night.refused("finish") == "needs_approval"
    assert "finish" in night.send("decline_adjustment", SUPERVISOR, adjustment=night.pending[0], reason="No")["allowed"]
    night.send("approve_adjustment", SECOND, adjustment=night.adjust("void", reason="Foreign card")["preview"])
    assert (night.closed().record["status"], len(night.to_move)) == ("void", 3)


def test_a_correction_keeps_to_the_limits_of_its_round(night):
    night.start(BY_HAND)
    night.round()
    night.send("set_limits", SUPERVISOR, limits={"ante": [500, 900_000]})
    fields = DOUBLED | {"seats": [{"seat": 1, "ante": 500_000}]}
    assert (
        night.no_preview("correct", **fields).code == night.refused("correct", SUPERVISOR, **fields) == "outside_limits"
    )


def test_chips_stay_in_sight_until_each_seat_is_ticked_off(night):
    night.start(BY_HAND)
    night.round()
    name = night.adjust("correct", target_round=1, reason="Foreign card", void=True)["preview"]
    night.round()
    night.send("chips_moved", DEALER, adjustment=name, seat=2)
    night.send("set_status", SUPERVISOR, status="closed")
    night.start(BY_HAND)
    assert night.to_move == [(1, -6000), (3, -1900)]
    assert night.refused("chips_moved", adjustment=name, seat=2) == "nothing_to_move"
    for seat in (1, 3):
        night.send("chips_moved", adjustment=name, seat=seat)
    assert night.start(BY_HAND)["adjustments"] == []


def test_chips_that_cannot_be_recovered_are_written_off_by_saying_what_was_paid(night):
    night.start(BY_HAND)
    night.round()
    night.adjust("correct", target_round=1, reason="Foreign card", void=True)
    gone = [{"seat": 1, "paid": 6000, "written_off": 6000}]
    night.adjust("correct", target_round=1, reason="The player has left", seats=gone)
    night.start(BY_HAND)
    assert (night.to_move, night.nets(key="paid_net")[1]) == ([(2, 2500), (3, -1900)], 6000)


def test_the_chips_of_a_seat_that_was_removed_can_be_written_off(night):
    night.start(BY_HAND)
    night.round()
    night.adjust("correct", target_round=1, reason="Not dealt in", seats=[{"seat": 1, "ante": 0}])
    gone = {"target_round": 1, "reason": "Gone", "seats": [{"seat": 1, "paid": 6000, "written_off": 6000}]}
    night.adjust("correct", **gone)
    assert (night.to_move, night.nets()[1], night.nets(key="paid_net")[1]) == ([], 0, 6000)
    assert night.refused("correct", SUPERVISOR, **gone) == "repeated"
    assert night.no_preview("correct", **gone | {"seats": [{"seat": 5, "paid": 1}]}).code == "no_such_seat"


def test_two_corrections_that_cancel_leave_nothing_to_move(night):
    night.start(BY_HAND)
    night.round()
    for ante in (2000, 1000):
        night.adjust("correct", **DOUBLED | {"seats": [{"seat": 1, "ante": ante}]})
    assert (night.to_move, night.nets(key="paid_net")[1]) == ([], 6000)


def test_a_correction_can_remove_a_seat(night):
    night.start(BY_HAND)
    night.round()
    night.adjust("correct", target_round=1, reason="Not dealt in", seats=[{"seat": 2, "ante": 0}])
    assert (night.nets(), night.to_move) == ({1: 6000, 3: 1900}, [(2, 2500)])
    everybody = [{"seat": seat, "ante": 0} for seat in (1, 3)]
    assert night.no_preview("correct", target_round=1, reason="x", seats=everybody).code == "last_seat"


def test_a_correction_can_change_only_a_final_hand_and_asks_for_what_it_lacks(night):
    night.start()
    for seat, first3 in ((1, 0), (2, 500)):
        night.send("wager", seat=seat, ante=1000, first3=first3)
    night.pull("Qs Jh 3d 2s 3h 8c Kd 9s 4c 2h Qc 8d")
    night.send("reveal")
    for seat, card in ((1, "3d"), (2, "2s")):
        night.send("discard", seat=seat, card=card)
    night.send("finish")
    final = {"final": STRAIGHT.split()}
    asked = night.no_preview("correct", target_round=1, reason="Misread", seats=[{"seat": 2} | final])
    assert (asked.code, "its drawn card" in asked.message) == ("question_open", True)
    night.adjust("correct", target_round=1, reason="Misread", seats=[{"seat": 1} | final])
    assert night.to_move == [(1, 1000)]


def test_no_preview_or_refusal_depends_on_a_folded_hand(night):
    night.start()
    seen = []
    for number, folded in enumerate((NOTHING, MINI_ROYAL), 1):
        night.send("wager", seat=1, ante=1000)
        night.pull(f"{folded} Kd 9s 4c 2h")
        night.send("decide", seat=1, decision="fold")
        night.send("reveal")
        night.send("finish")
        guess = night.preview("correct", target_round=number, reason="x", seats=[{"seat": 1, "cards": NOTHING.split()}])
        seen.append(guess | {"preview": None, "round": None})
    assert seen[0] == seen[1]


def test_a_restore_holds_a_showdown_and_marks_chips_that_may_have_moved(night):
    night.start(BY_HAND)
    night.round()
    night.adjust("correct", **DOUBLED)
    night.showdown()
    backup = night.back_up()
    night.ledger.close()
    night.ledger.store.path.unlink()
    for view in (night.restore(backup, BY_HAND), night.start(BY_HAND)):
        assert (view["hold"]["code"], view["restored"]["round"]) == ("restored", True)
        assert [seat["net"] for seat in view["seats"]] == [None] * 3
        assert view["adjustments"][0]["before_restore"]
    assert night.refused("resume") == "needs_supervisor"
    assert not night.send("void", SUPERVISOR, reason="Never finished")["restored"]

import time

import pytest

from service.basics.clock import HOUR_MS, now_ms
from service.supervision.tray_sessions import KEPT_SESSIONS
from service.web.pit.chips import SHOWN_SESSIONS
from tests.support.paper import in_one_day
from tests.support.trays import LOSES, attempt, enter, sessions, tick_off


def test_a_close_is_provisional_until_the_drop_and_then_agrees_with_the_rounds(pit):
    pit.play()  # before the opener
    enter(pit, opener=1000, fill=500, credit=100)
    for _ in range(3):
        pit.play(cards=LOSES)
    pit.play()
    pit.play("T2")
    # The house wins 30. One player bought in for 200 and left with chips, and another brought their own.
    enter(pit, closer=1000 + 500 - 100 - 200 + 30)
    pit.play()
    (closed,) = sessions(pit)
    assert (closed["provisional"], closed["counted_win"], closed["difference"]) == (True, -170_00, None)
    pit.restart()
    enter(pit, drop=200)
    (final,) = sessions(pit)
    assert [final[key] for key in ("rounds", "counted_win", "rounds_win", "difference")] == [4, 30_00, 30_00, 0]
    assert pit.alerts() == []


def test_a_mispay_shows_as_a_difference_that_no_counter_may_acknowledge(pit):
    enter(pit, opener=1000)
    pit.play()
    enter(pit, closer=960, drop=0)
    (raised,) = pit.alerts()
    assert (raised["kind"], raised["table"], raised["message"]) == (
        "tray_difference",
        "T1",
        "The tray is £10.00 short.",
    )
    assert pit.post("/api/pit/acknowledgements", alert=raised["id"], note="Fine") == "own_action"
    assert sessions(pit)[0]["difference"] == -10_00

    found = [{"seat": 1, "paid": 4000, "written_off": 1000}]
    pit.send("correct", who="supervisor2", target_round=1, seats=found, reason="Seen on CCTV")
    assert [sessions(pit)[0][key] for key in ("mispaid", "written_off", "difference")] == [-10_00, 10_00, 0]
    assert pit.alerts()[0]["message"] == "The tray now agrees."
    assert pit.post("/api/pit/acknowledgements", "surveillance", alert=raised["id"], note="Seen on CCTV") is None


def test_chips_recovered_count_in_the_tray_that_took_them(pit):
    enter(pit, opener=1000)
    pit.play()
    enter(pit, closer=970, drop=0, opener=970)
    pit.send("correct", who="supervisor", target_round=1, seats=[{"seat": 1, "cards": LOSES.split()}], reason="Misread")
    tick_off(pit)
    enter(pit, closer=1020, drop=0)
    today, before = sessions(pit)
    assert [before[key] for key in ("rounds_win", "mispaid", "made_good", "difference")] == [20_00, -50_00, 0, 0]
    assert [today[key] for key in ("rounds_win", "mispaid", "made_good", "difference")] == [0, 0, 50_00, 0]


def test_a_second_correction_counts_only_what_it_changes(pit):
    enter(pit, opener=1000)
    pit.play()
    for seat in ({"paid": 4000, "written_off": 1000}, {"written_off": 500}):
        pit.send("correct", who="supervisor", target_round=1, seats=[{"seat": 1} | seat], reason="Overpaid")
    tick_off(pit)
    enter(pit, closer=965, drop=0)
    figures = [sessions(pit)[0][key] for key in ("mispaid", "made_good", "written_off", "difference")]
    assert figures == [-10_00, 5_00, 5_00, 0]


def test_practice_rounds_and_their_corrections_move_no_chips(pit):
    enter(pit, opener=1000)
    pit.send("set_status", who="supervisor", status="practice")
    pit.play()
    pit.send("correct", who="supervisor", target_round=1, void=True, reason="Training")
    enter(pit, closer=1000, drop=0)
    assert [sessions(pit)[0][key] for key in ("rounds", "difference")] == [0, 0]


def test_a_paper_round_counts_in_the_session_in_which_it_was_played(pit):
    enter(pit, opener=1000)
    played_at_ms = now_ms()
    time.sleep(0.002)
    enter(pit, closer=1010, drop=0)
    assert sessions(pit)[0]["difference"] == 10_00
    enter(pit, opener=1010)
    pit.paper_round(played_at_ms)
    enter(pit, closer=1010, drop=0)
    assert [(each["rounds"], each["difference"]) for each in sessions(pit)] == [(0, 0), (1, 0)]


def test_chips_paid_out_for_another_cause_need_a_reason_and_are_allowed_for(pit):
    enter(pit, opener=1000)
    assert attempt(pit, "paid_out", 25) == "bad_field"
    assert attempt(pit, "paid_out", 25, reason="Goodwill") is None
    enter(pit, closer=975, drop=0)
    assert sessions(pit)[0]["difference"] == 0


def test_a_count_is_corrected_by_a_new_entry_and_only_once(pit):
    enter(pit, opener=1000, closer=900, drop=0)
    closer = sessions(pit)[0]["counts"][1]["id"]
    assert attempt(pit, "closer", 1000, replaces=closer) == "bad_field"
    assert attempt(pit, "fill", 1000, replaces=closer, reason="Recount") == "not_standing"
    assert attempt(pit, "closer", 1000, replaces=closer, reason="Recount") is None
    assert attempt(pit, "closer", 995, replaces=closer, reason="Recount") == "not_standing"
    (session,) = sessions(pit)
    assert ([count["standing"] for count in session["counts"]], session["difference"]) == ([True, False, True, True], 0)
    (raised,) = pit.alerts()
    assert (raised["count"], raised["message"]) == (1, "The tray now agrees.")
    assert raised["evidence"].endswith("When raised: The tray is £100.00 short.")
    assert pit.post("/api/pit/acknowledgements", "supervisor2", alert=raised["id"], note="Miscounted") is None
    for later_sessions in (0, KEPT_SESSIONS):
        for _ in range(later_sessions):
            enter(pit, opener=1000, closer=1000, drop=0)
        (answered,) = pit.get("/api/pit/acknowledgements")["acknowledgements"]
        assert (answered["message"], answered["evidence"]) == (raised["message"], raised["evidence"])


def test_a_blank_count_is_not_taken_as_nothing(pit):
    enter(pit, opener=1000)
    assert attempt(pit, "closer", 0, chips=[]) == "bad_field"
    enter(pit, closer=1000)
    assert [attempt(pit, "drop", 0, chips=chips) for chips in ([], [[500, 0]])] == ["bad_field", None]


def test_the_list_shows_a_short_tray_after_the_next_opener_and_a_restart(pit):
    enter(pit, opener=1000, closer=975, drop=0)
    enter(pit, opener=975)
    pit.restart()
    short, uncounted, _ = pit.get("/api/pit/chips")["trays"]
    assert (short["settled"]["difference"], uncounted["settled"], uncounted["adding_up"]) == (-25_00, None, False)


def test_counts_come_in_order_and_between_rounds(pit):
    assert attempt(pit, "fill", 100) == "no_session"
    enter(pit, opener=1000)
    assert [attempt(pit, kind, 100) for kind in ("opener", "drop")] == ["tray_open", "tray_open"]
    pit.send("wager", seat=1, ante=1000, first3=0)
    assert [attempt(pit, kind, 100) for kind in ("closer", "fill")] == ["round_in_play", None]
    pit.send("void", who="supervisor", reason="Closing")
    enter(pit, closer=1100)
    assert [attempt(pit, kind, 100) for kind in ("closer", "fill")] == ["counted_already", "tray_closed"]
    assert attempt(pit, "fill", 100, reason="Slip found in the box", slip="88") is None


def test_a_count_needs_a_different_second_person_and_is_entered_once(pit):
    assert attempt(pit, "opener", 1000, witness=" SUPERVISOR") == "own_action"
    assert attempt(pit, "opener", 1000, password="a guess") == "bad_credentials"
    enter(pit, opener=1000)
    assert [attempt(pit, "fill", pounds, request={"id": "f"}) for pounds in (50, 50, 55)] == [None, None, "id_reused"]
    assert sessions(pit)[0]["totals"] == {"opener": 1000_00, "fill": 50_00}


def test_chips_that_make_no_sense_are_refused(pit):
    for chips in ([[500, -1]], [[0, 1]], [[500, 1.5]], [[500, 1], [500, 2]], [[10**12, 2]], [["5", 1]], {"500": 1}):
        assert attempt(pit, "opener", 0, chips=chips) == "bad_field", chips
    assert sessions(pit) == []


@pytest.mark.parametrize("restart", [False, True])
def test_an_old_session_is_kept_until_its_drop_is_counted(pit, restart):
    enter(pit, opener=5, closer=5)
    for _ in range(KEPT_SESSIONS + 2):
        enter(pit, opener=1000, closer=1000, drop=0)
    if restart:
        pit.restart()
    assert [each["provisional"] for each in sessions(pit)] == [False] * SHOWN_SESSIONS + [True]


def test_a_fill_entered_again_is_refused_unless_it_has_another_slip(pit):
    enter(pit, opener=1000, fill=500)
    pit.restart()
    assert attempt(pit, "fill", 500) == "repeated"
    assert [attempt(pit, "fill", 500, slip=slip) for slip in ("F-17", "F-18", "f-17")] == [None, None, "repeated"]
    assert attempt(pit, "fill", 100, slip="F-17") == "repeated"
    assert attempt(pit, "credit", 500) is None
    (session,) = sessions(pit)
    assert (session["totals"]["fill"], session["counts"][2]["slip"]) == (1500_00, "F-17")
    assert attempt(pit, "fill", 100, slip="F-17", replaces=session["counts"][2]["id"], reason="Miscounted") is None


def test_a_day_on_paper_is_counted_by_its_own_times_whatever_the_order_of_entry(pit):
    pit.paper_round(in_one_day(9))
    pit.paper_round(in_one_day(7))
    totals = {"from_ms": in_one_day(6), "to_ms": in_one_day(5), "house_net": 200_00, "reason": "Outage"}
    pit.send("enter_paper_totals", who="supervisor", **totals)
    pit.play()
    pit.send("wager", seat=1, ante=1000)
    assert attempt(pit, "opener", 1000, counted_at_ms=now_ms() + HOUR_MS) == "in_the_future"
    assert attempt(pit, "opener", 1000, counted_at_ms=in_one_day(8)) is None
    assert attempt(pit, "closer", 1210, counted_at_ms=in_one_day(9)) == "out_of_order"
    assert attempt(pit, "closer", 1210, counted_at_ms=in_one_day(4)) is None
    assert attempt(pit, "opener", 1210, counted_at_ms=in_one_day(5)) == "out_of_order"
    enter(pit, drop=0)
    (day,) = sessions(pit)
    assert (day["rounds"], day["paper_totals"], day["difference"]) == (1, 200_00, 0)
    earlier = {"replaces": day["id"], "reason": "Wrong hour", "counted_at_ms": in_one_day(10)}
    assert attempt(pit, "opener", 1000, **earlier) is None
    assert sessions(pit)[0]["difference"] == -10_00

"""An outage's session is entered afterwards, in its place among the others."""

import time

import pytest

from service.basics.clock import HOUR_MS, now_ms
from service.ledger.entry import VENUE
from service.ledger.events.chips import ChipsCounted
from service.supervision.tray_sessions import KEPT_SESSIONS
from tests.support.trays import CHIPS, LOSES, attempt, enter, enter_session, sessions


@pytest.fixture
def ago():
    """Gives the time some hours before the test began."""
    began_ms = now_ms()
    return lambda hours: began_ms - hours * HOUR_MS


def test_a_whole_session_goes_between_two_others_and_takes_none_of_their_play(pit, ago):
    enter_session(pit, ago(20), ago(12), closer=1000)
    enter(pit, opener=1000)
    pit.play(cards=LOSES)
    enter(pit, closer=1020, drop=0, opener=1020)
    pit.paper_round(ago(8))

    assert attempt(pit, "opener", 1000, counted_at_ms=ago(12)) is None
    outage = {"session": sessions(pit)[2]["id"]}
    assert [(each["is_open"], each.get("difference")) for each in sessions(pit)] == [
        (True, None),
        (False, 0),
        (False, None),
        (False, 0),
    ]
    assert pit.get("/api/pit/chips")["trays"][0]["closers_due"] == 1
    pit.restart()
    assert attempt(pit, "fill", 500, counted_at_ms=ago(9), slip="F1", **outage) is None
    assert attempt(pit, "closer", 1510, counted_at_ms=ago(4), **outage) is None
    assert attempt(pit, "drop", 0, counted_at_ms=ago(3), **outage) is None
    assert [(each["rounds"], each["difference"]) for each in sessions(pit)[1:]] == [(1, 0), (1, 0), (0, 0)]
    assert pit.alerts() == []
    enter(pit, closer=1020)


def test_sessions_never_overlap(pit, ago):
    enter_session(pit, ago(20), ago(12), closer=1000)
    enter_session(pit, ago(6), ago(2), closer=1000)
    assert [attempt(pit, "opener", 1000, counted_at_ms=ago(hours)) for hours in (20, 13, 6, 3)] == ["out_of_order"] * 4
    assert attempt(pit, "opener", 1000, counted_at_ms=ago(10)) is None
    outage = {"session": sessions(pit)[1]["id"]}
    assert attempt(pit, "opener", 1000, counted_at_ms=ago(8)) == "tray_open"
    for kind in ("fill", "closer"):
        assert attempt(pit, kind, 100, **outage) == "needs_time"
        assert attempt(pit, kind, 100, counted_at_ms=ago(5), **outage) == "out_of_order"
        assert attempt(pit, kind, 100, counted_at_ms=ago(11), **outage) == "out_of_order"
    moved = {"replaces": outage["session"], "reason": "Wrong hour"} | outage
    assert [attempt(pit, "opener", 1000, counted_at_ms=ago(hours), **moved) for hours in (13, 5)] == [
        "out_of_order"
    ] * 2


def test_an_outage_before_the_sessions_that_are_remembered_fits_among_the_forgotten(pit, ago):
    enter_session(pit, ago(20), ago(12), closer=1000)
    enter_session(pit, ago(6), ago(2), closer=1000)
    for _ in range(KEPT_SESSIONS):
        enter(pit, opener=1000, closer=1000, drop=0)
    assert attempt(pit, "opener", 1000, counted_at_ms=ago(13)) == "out_of_order"
    assert attempt(pit, "opener", 1000, counted_at_ms=ago(10)) is None
    outage = {"session": sessions(pit)[-1]["id"]}
    assert attempt(pit, "closer", 975, counted_at_ms=ago(5), **outage) == "out_of_order"
    assert attempt(pit, "closer", 975, counted_at_ms=ago(7), **outage) is None
    assert attempt(pit, "drop", 0, **outage) is None
    assert [each["message"] for each in pit.alerts()] == ["The tray is £25.00 short."]

    earlier = pit.get(f"{CHIPS}?session={pit.get(CHIPS)['earlier']}")
    assert [each["opened_ms"] for each in earlier["sessions"][1:]] == [ago(6), ago(10), ago(20)]
    assert (earlier["is_latest"], earlier["earlier"]) == (False, None)
    closer = earlier["sessions"][2]["counts"][1]["id"]
    assert attempt(pit, "closer", 1000, replaces=closer, reason="Misread", **outage) is None
    assert [each["message"] for each in pit.alerts()] == ["The tray now agrees."]


def test_a_late_closer_covers_the_rounds_that_were_dealt_after_the_clock_was_set_back(pit, monkeypatch):
    def set_clock(hours):
        monkeypatch.setattr(time, "time_ns", lambda: true_ns() + hours * HOUR_MS * 10**6)

    true_ns = time.time_ns
    enter(pit, opener=1000)
    set_clock(-1)
    pit.restart()
    pit.play(cards=LOSES)
    set_clock(2)
    assert attempt(pit, "closer", 1020, counted_at_ms=now_ms() - HOUR_MS) is None
    enter(pit, drop=0)
    assert sessions(pit)[0]["difference"] == 0


def test_a_seldom_counted_tray_and_an_old_drop_are_listed_after_a_restart(pit):
    assert attempt(pit, "opener", 1000, table="T2") is None
    enter(pit, opener=1000, closer=1000)
    for _ in range(KEPT_SESSIONS + 1):
        enter(pit, opener=1000, closer=1000, drop=0)
    opener = pit.ledger.latest(ChipsCounted.type)[0].read(ChipsCounted).session
    pit.ledger.append(VENUE, [ChipsCounted("fill", opener, [], None, "Late", "T1", "ann", "live", 1)] * 20_000)
    pit.restart()
    outstanding = pit.get("/api/pit/handovers")["outstanding"]
    assert (outstanding["trays"], outstanding["drops"]) == (["T2"], ["T1"])
    assert attempt(pit, "opener", 1000, table="T2") == "tray_open"


def test_a_restart_shows_the_same_sessions_in_whatever_order_they_were_entered(pit, ago):
    for _ in range(3):
        enter(pit, opener=1000, closer=1000, drop=0)
    for hours in range(2, 4 * KEPT_SESSIONS, 2):
        assert attempt(pit, "opener", 1000, counted_at_ms=ago(hours)) is None
        outage = {"session": pit.ledger.latest(ChipsCounted.type)[0].id}
        assert attempt(pit, "closer", 1000, counted_at_ms=ago(hours - 1), **outage) is None
        assert attempt(pit, "drop", 0, **outage) is None
    before = pit.get(CHIPS)
    assert [each["opened_ms"] for each in before["sessions"][3:]] == [ago(2), ago(4), ago(6)]
    pit.restart()
    assert pit.get(CHIPS) == before

"""A settled session raises an alert, once, whenever its difference changes to anything but zero."""

import pytest

from service.games.alerts import AlertKind, AlertRaised
from service.ledger.entry import VENUE
from service.supervision.tray_sessions import KEPT_SESSIONS
from tests.support.paper import in_one_day, withdraw_latest
from tests.support.trays import CHIPS, LOSES, attempt, correct, enter, enter_session, sessions, tick_off

ACKNOWLEDGE = "/api/pit/acknowledgements"


def enter_totals(pit, pounds, from_hours, to_hours):
    period = {"from_ms": in_one_day(from_hours), "to_ms": in_one_day(to_hours)}
    pit.send("enter_paper_totals", who="supervisor2", house_net=pounds * 100, reason="Outage", **period)


def raised(pit):
    """Gives the message of every alert ever raised."""
    pit.alerts()
    return [entry.read(AlertRaised).message for entry in pit.ledger.entries(AlertRaised.type)]


@pytest.mark.parametrize("later_sessions", [0, KEPT_SESSIONS + 1])
@pytest.mark.parametrize("stops", [False, True])
def test_totals_entered_after_the_drop_raise_one_alert(pit, later_sessions, stops):
    enter_session(pit, in_one_day(8), in_one_day(4), closer=1000)
    for _ in range(later_sessions):
        enter(pit, opener=1000, closer=1000, drop=0)
    enter_totals(pit, 400, 7, 5)
    if stops:
        pit.restart()
    (alert,) = pit.alerts()
    assert alert["message"] == "The tray is £400.00 short."
    assert alert["evidence"].endswith("The recorded win is £400.00: £400.00 from totals on paper.")
    assert pit.get(f"{CHIPS}?session={alert['session']}")["sessions"][0]["difference"] == -400_00
    assert pit.post(ACKNOWLEDGE, "supervisor2", alert=alert["id"], note="Mine") == "own_action"
    pit.restart()
    assert raised(pit) == ["The tray is £400.00 short."]


def test_an_alert_tells_paper_rounds_from_those_dealt(pit):
    assert attempt(pit, "opener", 1000, counted_at_ms=in_one_day(8)) is None
    pit.play(cards=LOSES)
    enter(pit, closer=1020, drop=0)
    pit.paper_round(in_one_day(7))
    pit.paper_round(in_one_day(6))
    (alert,) = pit.alerts()
    assert alert["message"] == "The tray is £20.00 short."
    assert alert["evidence"].endswith("£40.00 from 1 round (number 1) and 2 paper rounds.")


def test_a_session_that_now_agrees_hides_no_other(pit):
    enter(pit, opener=1000, closer=975, drop=0)
    enter(pit, opener=975, closer=900, drop=0)
    closer = sessions(pit)[0]["counts"][1]["id"]
    assert attempt(pit, "closer", 975, replaces=closer, reason="Recount") is None
    agrees, short = pit.alerts()
    assert (agrees["message"], short["message"]) == ("The tray now agrees.", "The tray is £25.00 short.")
    assert pit.post(ACKNOWLEDGE, "surveillance", alert=agrees["id"], note="Miscounted") is None
    pit.restart()
    assert [each["id"] for each in pit.alerts()] == [short["id"]]


def test_alerts_of_an_earlier_release_show_the_shortage_and_stay_acknowledged(pit):
    enter(pit, opener=1000, closer=975, drop=0)
    enter(pit, opener=975, closer=975, drop=0)
    assert pit.post(ACKNOWLEDGE, "surveillance", alert=pit.alerts()[0]["id"], note="Seen") is None
    for session in reversed(sessions(pit)):
        old = AlertRaised(
            AlertKind.TRAY_DIFFERENCE, "The tray is £5.00 over.", "T1", mode="live", session=session["id"]
        )
        pit.ledger.append(VENUE, [old])
    (group,) = pit.alerts()
    assert (group["count"], group["message"]) == (2, "The tray is £25.00 short.")
    assert pit.post(ACKNOWLEDGE, "surveillance", alert=group["id"], note="Seen") is None
    pit.restart()
    assert pit.alerts() == []


def test_a_correction_raises_an_alert_each_time_it_puts_the_tray_out(pit):
    enter(pit, opener=1000)
    pit.play()
    enter(pit, closer=970, drop=0)
    for found in ({"paid": 4000}, {"paid": 3000}, {"paid": 4000, "written_off": 1000}):
        correct(pit, **found)
        pit.alerts()
    assert raised(pit) == ["The tray is £10.00 over."] * 2


def test_a_correction_that_leaves_the_difference_as_it_was_raises_none(pit):
    enter(pit, opener=1000)
    pit.play()
    enter(pit, closer=965, drop=0)
    correct(pit, cards=LOSES.split())
    assert raised(pit) == ["The tray is £5.00 short."]


def test_an_alert_says_that_chips_are_still_listed_until_they_are_ticked_off(pit):
    enter(pit, opener=1000)
    pit.play()
    correct(pit, cards=LOSES.split())
    enter(pit, closer=1020, drop=0)
    assert "Chips are still listed to be moved at this table, for 1 round." in pit.alerts()[0]["evidence"]
    tick_off(pit)
    assert "still listed" not in pit.alerts()[0]["evidence"]


def test_a_neighbours_opener_takes_totals_out_of_a_session_and_the_alert_says_so(pit):
    enter_totals(pit, 400, 8, 2)
    enter_session(pit, in_one_day(9), in_one_day(4), closer=1400)
    assert pit.alerts() == []
    assert attempt(pit, "opener", 1400, counted_at_ms=in_one_day(4)) is None
    (alert,) = pit.alerts()
    assert alert["message"] == "The tray is £400.00 over."
    assert "Totals from paper with a win of £400.00 run over this session and another" in alert["evidence"]
    assert sessions(pit)[1]["shared_totals"] == 400_00


def test_nothing_is_written_while_no_tray_changes(pit):
    enter(pit, opener=1000, closer=975, drop=0)
    pit.play()
    last = pit.ledger.last_id()
    pit.restart()
    assert len(pit.alerts()) == 1
    assert pit.ledger.last_id() == last


def test_withdrawing_paper_that_the_tray_agreed_with_raises_an_alert(pit):
    pit.paper_round(in_one_day(6))
    enter_session(pit, in_one_day(8), in_one_day(4), closer=1010)
    assert pit.alerts() == []
    withdraw_latest(pit)
    (alert,) = pit.alerts()
    assert alert["message"] == "The tray is £10.00 over."
    assert alert["evidence"].endswith("The recorded win is £0.00, as no round counts in this session.")


def test_moving_a_closer_to_before_a_tick_raises_an_alert(pit):
    pit.play()
    enter(pit, opener=1000)
    correct(pit, cards=LOSES.split())
    tick_off(pit)
    enter(pit, closer=1050, drop=0)
    assert pit.alerts() == []
    session = sessions(pit)[0]
    ticked_ms = pit.ledger.latest("chips_moved")[0].time_ms
    moved = {"replaces": session["counts"][1]["id"], "reason": "Counted earlier", "counted_at_ms": ticked_ms - 1}
    assert attempt(pit, "closer", 1050, **moved) is None
    assert [each["message"] for each in pit.alerts()] == ["The tray is £50.00 over."]

"""A difference from before the monitor's first look raises an alert too, once."""

import pytest

from service.games.alerts import AlertKind, AlertRaised
from service.ledger.entry import VENUE
from service.ledger.events.chips import TraysChecked
from service.supervision.tray_sessions import KEPT_SESSIONS
from tests.support.paper import in_one_day
from tests.support.trays import LOSES, attempt, correct, enter, enter_session, sessions, tick_off

ACKNOWLEDGE = "/api/pit/acknowledgements"


def monitor(pit):
    return pit.service.app.extensions["pit"].tray_monitor


@pytest.fixture
def unwatched(pit):
    """A service whose monitor does nothing until a restart, as in an earlier release or just before a crash."""
    monitor(pit).stop()
    return pit


def enter_totals(pit, pounds):
    period = {"from_ms": in_one_day(7), "to_ms": in_one_day(5)}
    pit.send("enter_paper_totals", who="supervisor2", house_net=pounds * 100, reason="Outage", **period)


def raise_as_earlier_releases_did(pit, message):
    alert = AlertRaised(AlertKind.TRAY_DIFFERENCE, message, "T1", mode="live", session=sessions(pit)[0]["id"])
    (entry,) = pit.ledger.append(VENUE, [alert])
    assert pit.post(ACKNOWLEDGE, "surveillance", alert=entry.id, note="Seen") is None


def stored(pit):
    return [entry.read(AlertRaised).message for entry in pit.ledger.entries(AlertRaised.type)]


@pytest.mark.parametrize("later_sessions", [0, KEPT_SESSIONS + 1])
def test_a_silent_shortage_raises_one_alert_and_later_starts_do_not_search(unwatched, later_sessions):
    pit = unwatched
    enter_session(pit, in_one_day(8), in_one_day(4), closer=1000)
    for _ in range(later_sessions):
        enter(pit, opener=1000, closer=1000, drop=0)
    enter_totals(pit, 400)
    pit.restart()
    (alert,) = pit.alerts()
    assert alert["message"] == "The tray is £400.00 short."
    assert pit.post(ACKNOWLEDGE, "supervisor2", alert=alert["id"], note="Mine") == "own_action"
    assert pit.post(ACKNOWLEDGE, "surveillance", alert=alert["id"], note="Seen") is None

    last = pit.ledger.last_id()
    pit.restart()
    assert pit.alerts() == []
    assert pit.ledger.last_id() == last
    pit.verify()


def test_a_venues_first_drop_is_stored_just_before_a_crash(unwatched):
    enter(unwatched, opener=1000, closer=975, drop=0)
    unwatched.restart()
    assert [each["message"] for each in unwatched.alerts()] == ["The tray is £25.00 short."]


def test_trays_that_agree_or_await_their_drop_raise_none(unwatched):
    pit = unwatched
    enter(pit, opener=1000)
    pit.play()
    correct(pit, cards=LOSES.split())
    tick_off(pit)
    enter(pit, closer=1020, drop=0)
    enter(pit, opener=1000, closer=500)
    pit.restart()
    assert pit.alerts() == []
    assert pit.ledger.latest(TraysChecked.type)[0].read(TraysChecked).covers_history


@pytest.mark.parametrize("closer, message", [(975, "The tray is £25.00 short."), (3000, "The tray is 2,000.00 over.")])
def test_a_difference_that_was_told_is_not_told_again(unwatched, closer, message):
    enter(unwatched, opener=1000, closer=closer, drop=0)
    raise_as_earlier_releases_did(unwatched, message)
    unwatched.restart()
    assert unwatched.alerts() == []


def test_a_difference_that_grew_after_its_alert_is_told(unwatched):
    pit = unwatched
    enter_session(pit, in_one_day(8), in_one_day(4), closer=975)
    raise_as_earlier_releases_did(pit, "The tray is £25.00 short.")
    pit.paper_round(in_one_day(6))
    pit.restart()
    assert [each["message"] for each in pit.alerts()] == ["The tray is £35.00 short."]


@pytest.mark.parametrize("crashes", [False, True])
def test_a_new_difference_does_not_wait_for_the_search(unwatched, crashes):
    pit = unwatched
    enter(pit, opener=1000, closer=975, drop=0)
    pit.restart()
    enter(pit, opener=1000, closer=900, drop=0)
    assert stored(pit) == ["The tray is £100.00 short."]
    if crashes:
        assert monitor(pit).search_history()
        pit.restart()
    pit.alerts()
    assert stored(pit) == ["The tray is £100.00 short.", "The tray is £25.00 short."]


@pytest.mark.parametrize("recount, told", [(1000, []), (990, ["The tray is £10.00 short."])])
def test_a_recount_during_the_search_outdates_what_it_finds(unwatched, recount, told):
    pit = unwatched
    enter(pit, opener=1000, closer=975, drop=0)
    pit.restart()
    assert attempt(pit, "closer", recount, replaces=sessions(pit)[0]["counts"][1]["id"], reason="Recount") is None
    pit.alerts()
    assert stored(pit) == told


def test_a_search_that_fails_is_not_taken_for_done(unwatched):
    pit = unwatched
    enter(pit, opener=1000, closer=975, drop=0)
    pit.restart()
    settings = pit.config.path.read_text()
    pit.config.path.write_text("tables: [")
    assert not monitor(pit).search_history()
    monitor(pit).look()
    pit.config.path.write_text(settings)
    assert [each["message"] for each in pit.alerts()] == ["The tray is £25.00 short."]

"""A restore says what it has undone besides play."""

import pytest

from service.basics.clock import DAY_MS, HOUR_MS, Calendar, now_ms
from tests.support.rules_office import RICHER, USUAL, Office


@pytest.fixture
def office(tmp_path):
    office = Office(tmp_path)
    yield office
    office.cli("verify")
    office.service.close()


def test_the_pit_is_told_that_the_old_pays_are_back_however_often_it_restores(office):
    before = office.back_up()
    office.resolve(office.propose()[1])
    after = office.back_up()
    assert "The restore" not in office.restore(after) and office.pays == RICHER
    for _ in range(2):
        said = office.restore(before)
        (alert,) = office.alerts("rules_lost")
        assert (alert["severity"], alert["table"], office.pays) == ("urgent", "T1", USUAL)
        assert f"Warning: {alert['message']}" in said and "(GC-17, approved by supervisor2 on" in said
        was, now = alert["message"].split("It now plays")
        assert "1, 3, 6, 30, 50, 200" in was and "1, 3, 6, 30, 60, 100" in now


def test_the_old_pays_are_told_of_at_a_table_that_is_closed_for_its_settings(office):
    before = office.back_up()
    office.resolve(office.propose()[1])
    office.restart("limits", "limts")
    office.restore(before)
    assert [alert["table"] for alert in office.alerts("rules_lost")] == ["T1"]


def test_a_change_to_come_is_told_if_lost_and_stays_withdrawn_if_it_was(office):
    _, shown = office.propose(when=office.in_hours(3))
    office.resolve(shown)
    backup = office.back_up()
    office.resolve(shown, "withdraw")
    office.resolve(office.propose(when=office.in_hours(3), reference="GC-18")[1])
    office.restore(backup)
    assert "GC-18" in office.alerts("rules_lost")[0]["message"]
    assert any("withdrawn again" in alert["message"] for alert in office.alerts("record_lost"))
    office.floor.beat(now_ms() + 5 * HOUR_MS)
    assert office.pays == USUAL


def test_a_change_whose_approval_is_in_the_backup_is_not_lost(office, monkeypatch):
    office.resolve(office.propose(when=office.in_hours(3))[1])
    backup = office.back_up()
    monkeypatch.setattr("service.tables.floor.now_ms", lambda: now_ms() + 5 * HOUR_MS)
    office.restart()
    assert "The restore" not in office.restore(backup) and office.pays == RICHER


def test_a_lost_return_trial_and_disabled_login_are_each_named(office):
    played_ms = now_ms() - 40 * DAY_MS
    seats = [{"seat": 1, "ante": 1000, "decision": "fold"}]
    office.send("enter_paper_round", reason="Outage", played_at_ms=played_ms, seats=seats)
    backup, day = office.back_up(), Calendar(office.service.parts.config.day_start).gaming_day(played_ms)
    office.cli("return", f"{day:%Y-%m}", "--file", "--by=auditor")
    office.declare()
    office.cli("user", "disable", "dealer2")
    office.restore(backup)
    told = " ".join(alert["message"] for alert in office.alerts("record_lost"))
    assert f"the return for {day:%B %Y}, filed by auditor on" in told and "a win of £10.00" in told
    assert "“Spring”" in told and "dealer2 (disabled)" in told


def test_with_the_old_ledger_unreadable_the_pit_is_told_that_nobody_knows(office):
    backup, database = office.back_up(), office.service.parts.config.database
    office.service.close()
    for log in database.parent.glob(f"{database.name}-*"):
        log.unlink()
    database.write_bytes(b"ruined" * 1000)
    office.restore(backup)
    assert "no readable ledger" in office.alerts("record_lost")[0]["message"]

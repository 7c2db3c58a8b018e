"""Everybody has events kept from them, so that a gap in the numbers does not give a case away."""

import time
from collections import Counter
from statistics import mean

from service.ledger.events.cases import Blank
from service.runtime import blank_events
from service.runtime.blank_events import BlankEvents, random_wait_s
from tests.support.evidence import members_of
from tests.support.rules_office import Office


def test_the_service_writes_blank_events_that_no_page_or_export_shows(tmp_path, monkeypatch):
    monkeypatch.setattr(blank_events, "random_wait_s", lambda: 0.01)
    monkeypatch.setattr(blank_events, "FIRST_WAIT_S", 0)
    office = Office(tmp_path)
    (worker,) = (each for each in office.service.workers if isinstance(each, BlankEvents))
    worker.start()
    while len(office.service.parts.ledger.latest(Blank.type, 3)) < 3:
        time.sleep(0.01)
    worker.stop()
    office.play()
    assert "blank" not in office.open("/audit/log", "auditor").text.lower()
    office.cli("export", "-o", tmp_path / "bundle.zip")
    assert b'"blank"' not in members_of(tmp_path / "bundle.zip")["events.jsonl"]
    office.cli("verify")
    office.service.close()


def test_blanks_come_singly_and_together_as_a_cases_events_do(tmp_path, monkeypatch):
    waits_s = iter([0.002] * 150)
    office = Office(tmp_path)
    (worker,) = (each for each in office.service.workers if isinstance(each, BlankEvents))
    monkeypatch.setattr(blank_events, "random_wait_s", lambda: next(waits_s, 0) or worker.stop() or 0)
    monkeypatch.setattr(blank_events, "FIRST_WAIT_S", 0)
    worker._keep_schedule()
    at_each_time = Counter(entry.time_ms for entry in office.service.parts.ledger.entries(Blank.type))
    assert {1, 2, 3} <= set(at_each_time.values())
    office.service.close()


def test_there_are_about_a_hundred_a_day_in_bursts_and_lulls():
    waits_s = [random_wait_s() for _ in range(50_000)]
    assert 90 < 86_400 / mean(waits_s) < 135
    assert mean(wait < 30 for wait in waits_s) > 0.2
    assert mean(wait > 3600 for wait in waits_s) > 0.03

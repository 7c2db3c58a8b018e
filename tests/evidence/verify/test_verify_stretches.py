"""Checking a history in stretches, on every core, finds what one pass would."""

import pytest

from service.evidence.bundles.manifest import EVENTS
from service.evidence.verify import histories
from tests.support.evidence import entries_of, forge, members_of, run
from tests.support.tampering import TAMPERS, alter_a_payout, first_bad_event
from tools.harness.venue import pitwatch


@pytest.fixture
def in_stretches(monkeypatch):
    """Cuts a small history into stretches of so many events. They are checked in this process, to save time."""

    def cut(events):
        monkeypatch.setattr("service.basics.processes._MOST_WORKERS", 1)
        monkeypatch.setattr(histories, "STRETCH_EVENTS", events)
        monkeypatch.setattr(histories, "STRETCH_BLOCKS", events)
        monkeypatch.setattr("service.evidence.bundles.reader._BLOCK_BYTES", 300)

    return cut


@pytest.mark.parametrize("tamper", TAMPERS)
def test_where_the_stretches_end_makes_no_difference(casino, tamper, in_stretches):
    bundle = casino.export("bundle.zip")
    _, bad = tamper(list(casino.ledger.entries()))
    casino.rewrite(lambda stored: tamper(stored)[0])
    forged = casino.export("forged.zip")
    whole = [casino.verify(each).stdout for each in (bundle, forged)], casino.cli("verify").stdout
    assert f"Event {bad} " in whole[1]
    for events in (1, 7, 20, 23):
        in_stretches(events)
        assert ([casino.verify(each).stdout for each in (bundle, forged)], casino.cli("verify").stdout) == whole


def test_a_finding_comes_back_from_another_process(casino, monkeypatch):
    monkeypatch.setattr(histories, "STRETCH_EVENTS", 30)
    _, bad = alter_a_payout(list(casino.ledger.entries()))
    casino.rewrite(lambda stored: alter_a_payout(stored)[0])
    assert first_bad_event(casino.cli("verify")) == bad


def test_the_command_checks_a_long_history_on_every_core(tmp_path):
    assert run("simulate", tmp_path / "venue", "--full", "--rounds=420", "--tables=3", "--days=2").exit_code == 0
    config, bundle = ["--config", tmp_path / "venue" / "config.yaml"], tmp_path / "bundle.zip"
    assert run("export", "-o", bundle, *config).exit_code == 0
    assert len(entries_of(bundle)) > histories.STRETCH_EVENTS
    checked = [bundle, "--key", next(tmp_path.rglob("signing.key.pub"))]
    for words, also in ((config, "The summaries of 6 table days follow"), (checked, "Its hand sheet")):
        said = pitwatch("verify", *words, check=True).stdout
        assert "420 rounds and" in said and also in said


@pytest.mark.parametrize("events", [1, 7, 1000])
def test_a_line_that_is_no_event_is_named_by_its_number(casino, in_stretches, events):
    bundle = casino.export("bundle.zip")
    lines = members_of(bundle)[EVENTS].splitlines(keepends=True)
    lines[40] = b"[1]\n"
    in_stretches(events)
    assert "Line 41 of events.jsonl" in casino.verify(forge(bundle, files={EVENTS: b"".join(lines)})).stdout

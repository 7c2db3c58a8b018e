"""A checkpoint from any time exposes a rewritten round in a bundle that holds only a few."""

import random
import subprocess
import sys
from pathlib import Path

import pytest

from service.basics.clock import DAY_MS, Calendar, now_ms
from service.evidence.bundles.trees import PeakBuilder, nodes_over, parent_digest
from service.ledger.digest_file import path_of
from service.ledger.entry import VENUE, Draft
from service.ledger.events.venue import ClockStepped
from service.ledger.ledger import Ledger
from tests.support.evidence import Casino, members_of
from tests.support.tampering import change_the_dealer, find, first_bad_event


@pytest.fixture
def casino(tmp_path, monkeypatch):
    """Two rounds on each of three days, with a checkpoint after each round and a bundle after each day."""
    monkeypatch.setattr("service.evidence.bundles.ledger_trees._BLOCK_LEVEL", 3)
    casino, start_ms = Casino(tmp_path), now_ms() - 5 * DAY_MS
    for number in range(1, 7):
        monkeypatch.setattr("service.tables.table.now_ms", lambda days=(number + 1) // 2: start_ms + days * DAY_MS)
        casino.play()
        casino.export(f"{number}.checkpoint.zip")
    day = Calendar(casino.config.day_start).gaming_day(start_ms + 2 * DAY_MS)
    casino.second_day = lambda name="day.zip": casino.export(name, f"--from={day}", f"--to={day}")
    casino.against = lambda name: casino.verify(casino.second_day(), "--checkpoint", tmp_path / name)
    return casino


def test_each_checkpoint_says_how_many_of_the_rounds_it_vouches_for(casino):
    for number, vouched in enumerate(("NONE of the", "NONE of the", "1 of the 2", *["2 of the 2"] * 3), 1):
        result = casino.against(f"{number}.checkpoint.zip")
        assert result.exit_code == 0, result.output
        assert f"vouches for {vouched} rounds here" in result.stdout and "rounds 3 to 4." in result.stdout


@pytest.mark.parametrize(("rewritten", "exposed_by"), [(3, "3456"), (4, "456"), (1, "23456")])
def test_a_rewritten_round_is_exposed_by_the_checkpoints_made_after_it(casino, rewritten, exposed_by):
    casino.export("other days.zip", "--from", Calendar(casino.config.day_start).gaming_day(now_ms()))
    casino.rewrite(lambda entries: change_the_dealer(entries, rewritten))
    assert casino.verify(casino.second_day()).exit_code == 0
    for name in (*(f"{number}.checkpoint.zip" for number in exposed_by), "other days.zip"):
        assert "the history was rewritten" in casino.against(name).stdout
        assert casino.cli("verify", "--checkpoint", casino.folder / name).exit_code == 1


def test_an_earlier_bundle_names_the_event_that_was_rewritten(casino):
    casino.export("all.zip")
    entries = list(casino.ledger.entries())
    casino.rewrite(lambda entries: change_the_dealer(entries, 4))
    assert first_bad_event(casino.against("all.zip")) == entries[find(entries, "round_finished", 4)].id


def test_rounds_cannot_be_recorded_again_later_under_the_old_date(casino, monkeypatch):
    then_ms = casino.ledger.round_entries("T1", 3)[-1].time_ms
    monkeypatch.setattr("service.tables.table.now_ms", lambda: then_ms)
    casino.play()
    result = casino.against("6.checkpoint.zip")
    assert result.exit_code == 1 and "but was recorded after it" in result.stdout
    casino.ledger.append(VENUE, [Draft(ClockStepped.type, {"from_ms": now_ms(), "to_ms": then_ms})])
    result = casino.against("6.checkpoint.zip")
    assert result.exit_code == 0 and "says that the server's clock was put back" in result.stdout


def test_a_bundle_cannot_leave_out_a_correction_that_a_checkpoint_saw(casino, monkeypatch):
    casino.rule("correct", target_round=3, reason="paid short", seats=[{"seat": 1, "paid": 5000}])
    casino.play()
    casino.export("late.checkpoint.zip")
    assert casino.against("late.checkpoint.zip").exit_code == 0
    hidden = {"round_corrected", "adjustment_made"}
    entries = Ledger.entries
    monkeypatch.setattr(
        Ledger, "entries", lambda *a, **k: (each for each in entries(*a, **k) if each.type not in hidden)
    )
    assert casino.verify(casino.second_day()).exit_code == 0
    assert "round_corrected) is missing" in casino.against("late.checkpoint.zip").stdout


def test_the_remembered_digests_change_no_byte_even_when_they_are_damaged(casino):
    remembered, bundle = path_of(casino.config.database), casino.second_day().read_bytes()
    kept = remembered.read_bytes()
    flipped = bytes(byte ^ (at % 97 == 0 and at > 4096) for at, byte in enumerate(kept))
    for content in (kept, flipped, b"not a database" * 100, b""):
        remembered.write_bytes(content)
        assert casino.second_day().read_bytes() == bundle


def test_a_checkpoint_reads_only_the_events_since_the_last(casino, monkeypatch):
    def events_read():
        read = []
        with monkeypatch.context() as patched:
            patched.setattr(Ledger, "chain_between", lambda *run: read.extend(found := between(*run)) or found)
            casino.export("next.checkpoint.zip")
        return sum(entry.chain == "T1" for entry in read)

    between = Ledger.chain_between
    assert events_read() < 20
    path_of(casino.config.database).unlink()
    assert events_read() > 100


@pytest.mark.parametrize("options", [[], ["--daily"]])
def test_a_restored_ledger_keeps_its_salts_so_its_backups_checkpoint_still_holds(casino, options):
    backup, checkpoint = casino.cli("backup", "--to", casino.folder / "backups", *options).stdout.splitlines()
    casino.ledger.close()
    assert casino.cli("restore", backup).exit_code == 0
    assert "vouches for 2 of the 2 rounds" in casino.against(checkpoint).stdout
    assert casino.cli("verify", "--checkpoint", checkpoint).exit_code == 0


def test_a_checkpoint_from_before_the_selection_says_what_it_cannot_show(casino):
    said = casino.against("1.checkpoint.zip").stdout
    assert "NONE of the rounds here" in said and "cannot show whether the play outside it at T1 was rewritten" in said
    assert "unchanged" not in said
    assert "With no --checkpoint" in casino.verify(casino.second_day()).stdout


def test_a_climb_over_any_leaves_passes_through_the_earlier_peaks_above_them():
    def digest(node):
        return parent_digest(*map(digest, node.halves)) if node.level else bytes([node.start]) * 32

    rng = random.Random(1)
    for size in range(1, 70):
        earlier = [*nodes_over(0, rng.randint(1, size))]
        climb, shown = PeakBuilder(set(earlier)), sorted(rng.sample(range(size), rng.randint(0, min(size, 5))))
        for place in shown:
            for node in (*nodes_over(climb.size, place), *nodes_over(place, place + 1)):
                climb.add(digest(node), node.level)
        for node in nodes_over(climb.size, size):
            climb.add(digest(node), node.level)
        assert climb.peaks == [digest(peak) for peak in nodes_over(0, size)]
        above = [peak for peak in earlier if any(peak.start <= place < peak.end for place in shown)]
        assert [climb.passed[peak] for peak in above] == [digest(peak) for peak in above]


def test_the_manuals_own_script_checks_a_bundle_and_its_checkpoint(casino, tmp_path):
    def check():
        for name, content in members_of(casino.second_day()).items():
            (tmp_path / name).write_bytes(content)
        return subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)

    manual = (Path(__file__).parents[3] / "docs" / "formats.md").read_text()
    script = manual.split("```python")[1].split("```")[0]
    casino.rule("correct", target_round=3, reason="paid short", seats=[{"seat": 1, "paid": 5000}])
    (tmp_path / "checkpoint.json").write_bytes(members_of(tmp_path / "5.checkpoint.zip")["manifest.json"])
    assert check().returncode == 0
    casino.rewrite(lambda entries: change_the_dealer(entries, 3))
    assert "T1 was rewritten" in check().stderr

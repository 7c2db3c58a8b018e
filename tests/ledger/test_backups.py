"""Daily backups share their parts, and no clock or mistaken file costs a venue its history."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from service.basics.clock import DAY_MS, HOUR_MS, now_ms
from service.config.settings import load_config
from service.ledger import backup_parts
from service.ledger.entry import VENUE
from service.runtime.daily_backup import backup_is_due
from tests.support.evidence import TABLES, Casino, run
from tools.harness.venue import wait_for


@pytest.fixture
def casino(tmp_path, monkeypatch):
    monkeypatch.setattr(backup_parts, "PART_EVENTS", 25)
    casino = Casino(tmp_path / "venue", f"backups: {{folder: copies, keep: 2}}\n{TABLES}")
    assert (
        casino.cli("user", "add", "ann", "--role", "dealer", "--password-stdin", input="a long password").exit_code == 0
    )
    casino.play()
    return casino


def back_up(casino, *options):
    result = casino.cli("backup", *options)
    assert result.exit_code == 0, result.stderr
    return Path(result.stdout.splitlines()[0])


def kept(casino):
    return set((casino.folder / "copies").glob("*Z.d*"))


def parts_of(casino):
    return sorted((casino.folder / "copies").glob("*-parts/*"))


def contents(database, up_to):
    """Every table but the logins, which a restore ends. One that is added later must be in daily backups too."""
    with closing(sqlite3.connect(database)) as there:
        names = {name for (name,) in there.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        assert {name for name in names if name[0] != "_"} == {*backup_parts.COLUMNS, "logins"}
        only = {"events": f"WHERE id <= {up_to}", "commands": f"WHERE event_id <= {up_to}", "people": "", "salt": ""}
        return {name: sorted(there.execute(f"SELECT * FROM {name} {only[name]}")) for name in backup_parts.COLUMNS}


def restored(backup, folder):
    folder.mkdir()
    (config := folder / "config.yaml").write_text(TABLES)
    return run("restore", backup, "--config", config), folder / "data" / "pitwatch.db"


def set_clock(monkeypatch, time_ms):
    for module in ("backup", "ledger"):
        monkeypatch.setattr(f"service.ledger.{module}.now_ms", lambda: time_ms)


def test_each_daily_backup_stores_only_new_play_and_restores_whole(casino, tmp_path):
    made = []
    for _ in range(3):
        casino.play()
        casino.pull("As")  # a sealed card
        casino.send("drop_cards")
        before = {path: path.stat().st_mtime_ns for path in parts_of(casino)}
        made.append((casino.ledger.last_id(), back_up(casino, "--daily")))
        assert before.items() < {path: path.stat().st_mtime_ns for path in parts_of(casino)}.items()
    assert kept(casino) == {backup for _, backup in made[1:]}
    assert {path.stat().st_mode & 0o777 for path in [*kept(casino), *parts_of(casino)]} == {0o600}
    for last_id, backup in made[1:]:
        result, database = restored(backup, tmp_path / str(last_id))
        assert result.exit_code == 0, result.stderr
        due = contents(casino.config.database, last_id)
        assert all(due.values()) and contents(database, last_id) == due


@pytest.mark.parametrize("harm", ["lost", "cut", "flipped"])
def test_a_spoilt_part_is_refused_by_restore_and_mended_by_the_next_backup(casino, tmp_path, harm):
    backup, part = back_up(casino, "--daily"), parts_of(casino)[0]
    sound = part.read_bytes()
    part.write_bytes(sound[:-9] if harm == "cut" else sound[:200] + bytes([sound[200] ^ 1]) + sound[201:])
    if harm == "lost":
        part.unlink()
    refused, database = restored(backup, tmp_path / "first")
    assert (refused.exit_code, database.exists()) == (2, False) and "Nothing was restored" in refused.stderr
    back_up(casino, "--daily")
    assert casino.ledger.chain_latest(VENUE)[0].data["kind"] == "backup_mended"
    assert restored(backup, tmp_path / "second")[0].exit_code == 0


def test_a_ledger_that_changed_since_it_was_backed_up_never_overwrites_its_backup(casino):
    back_up(casino, "--daily")
    sound = [gzip.decompress(path.read_bytes()) for path in parts_of(casino)]
    casino.rewrite(lambda entries: [replace(each, actor="eve") if each.id == 6 else each for each in entries])
    result = casino.cli("backup", "--daily")
    assert (result.exit_code, "is damaged" in result.stderr) == (2, True)
    assert [gzip.decompress(path.read_bytes()) for path in parts_of(casino)] == sound


def test_daily_backups_go_on_from_a_restored_ledger(casino, tmp_path):
    first = back_up(casino, "--daily")
    casino.play()
    lost = back_up(casino, "--daily")
    casino.ledger.close()
    assert casino.cli("restore", first).exit_code == 0
    casino = Casino(casino.folder, casino.config_path.read_text())
    for _ in range(3):
        casino.play()
    last_id, latest = casino.ledger.last_id(), back_up(casino, "--daily")
    assert kept(casino) == {lost, latest}
    assert restored(lost, tmp_path / "lost")[0].exit_code == 0
    assert contents(restored(latest, tmp_path / "new")[1], last_id) == contents(casino.config.database, last_id)


@pytest.mark.parametrize("options", [(), ("--daily",)])
def test_the_backups_kept_are_the_last_made_whatever_the_clock_said(casino, monkeypatch, options):
    made, now = [], now_ms()
    for error_ms in (3650 * DAY_MS, 0, 1000, -HOUR_MS):
        set_clock(monkeypatch, now + error_ms)
        made.append(back_up(casino, *options))
        assert kept(casino) == set(made[-2:])


def test_a_backup_made_with_the_year_wrong_does_not_stop_later_ones(casino, monkeypatch):
    now = now_ms()
    set_clock(monkeypatch, now + 3650 * DAY_MS)
    back_up(casino, "--daily")
    assert backup_is_due(casino.config, casino.ledger, now)
    set_clock(monkeypatch, now)
    back_up(casino, "--daily")
    assert [backup_is_due(casino.config, casino.ledger, now + later) for later in (0, 2 * DAY_MS)] == [False, True]


def test_another_venues_backup_replaces_rounds_only_when_that_is_meant(casino, tmp_path):
    backup, other = back_up(casino), Casino(tmp_path / "other")
    other.play()
    other.ledger.close()
    refused = other.cli("restore", backup)
    assert refused.exit_code == 2 and "another venue" in refused.stderr and "Nothing was restored" in refused.stderr
    assert not list(other.config.database.parent.glob("*.replaced-*"))
    assert other.cli("restore", backup, "--another-venue").exit_code == 0

    (new := Casino(tmp_path / "new")).ledger.close()
    result = new.cli("restore", backup)
    assert (result.exit_code, "another venue" in result.stderr) == (0, True)


@pytest.mark.parametrize(
    ("written", "folder", "keep"),
    [
        ("", "ledger/backups", 14),
        ("backups:", "ledger/backups", 14),
        ("backups: on", "ledger/backups", 14),
        ("backups: {keep: 3}", "ledger/backups", 3),
        ("backups: {folder: copies}", "copies", 14),
    ],
)
def test_backups_are_on_and_beside_the_database_unless_the_file_says_otherwise(tmp_path, written, folder, keep):
    (path := tmp_path / "config.yaml").write_text(f"database: ledger/venue.db\n{written}")
    backups = load_config(path).backups
    assert (backups.folder, backups.keep) == (tmp_path / folder, keep)


@pytest.mark.parametrize("word", ["off", "false", "none"])
def test_backups_must_be_written_off(tmp_path, word):
    (path := tmp_path / "config.yaml").write_text(f"backups: {word}")
    assert load_config(path).backups is None


def test_a_venue_that_never_mentions_backups_gets_one_that_restores(make_venue, tmp_path):
    venue = make_venue()
    venue.config_path.write_text(f"listen: {venue.config.listen}\n{TABLES}")
    venue.start()
    folder = venue.config.database.with_name("backups")
    (daily,) = wait_for(lambda: [*folder.glob("*.daily")], "the daily backup")
    assert restored(daily, tmp_path / "new")[0].exit_code == 0


def test_backups_made_by_hand_before_the_schedule_began_are_never_pruned(tmp_path):
    casino = Casino(tmp_path / "venue", f"backups: off\n{TABLES}")
    by_hand = {back_up(casino), back_up(casino, "--daily")}
    casino.config_path.write_text(f"backups: {{keep: 1}}\n{TABLES}")
    back_up(casino, "--daily")
    newest = back_up(casino, "--daily")
    assert set(newest.parent.glob("*Z.d*")) == by_hand | {newest}

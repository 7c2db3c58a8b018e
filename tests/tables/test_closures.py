"""A mistake in one table's settings closes that table, and nothing else."""

import os

import orjson
import pytest

from service.basics.errors import BadInput
from service.basics.processes import hand_down, run_command
from service.cli.config import checked
from service.config.settings import load_config
from service.config.venue_ledger import open_or_begin
from service.replica.claim import Superseded, require_right_to_play
from service.replica.own_folder import OwnFolder
from tests.support.evidence import run
from tests.support.pit import Pit

SETTINGS = """
tables:
  - {id: T1, game: three_card_draw}
  - {id: T2, game: three_card_draw}
  - {id: P1, game: five_card_draw, cash: true}
"""
T1 = "{id: T1, game: three_card_draw}"
SHOE = "driver: scanner, port: shoe"


@pytest.fixture
def pit(tmp_path):
    pit = Pit(tmp_path, SETTINGS)
    pit.sound = pit.config.path.read_text()
    yield pit
    pit.service.close()


def start_with(pit, text):
    pit.config.path.write_text(text)
    pit.config, _ = checked(load_config(pit.config.path))
    pit.restart()


def alerts(pit, kind):
    return [each for each in pit.alerts() if each["kind"] == kind]


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ("{id: T1, game: three_card_draw, limts: {}}", "did you mean limits?"),
        ("{id: T1, game: three_card_draw, cap: lots}", "tables[0].cap"),
        ("{id: T1, game: lost.yaml}", "lost.yaml is neither"),
        ("{id: T1, game: three_card_draw, paytables: {first3: [1, 4, 6, 30, 60, 100]}}", "favours the player"),
        (f"{{id: T1, game: three_card_draw, devices: [{{{SHOE}, deck: lost.json}}]}}", "lost.json"),
        (f"{{id: T1, game: three_card_draw, devices: [{{{SHOE}, capture: config.yaml}}]}}", "would overwrite"),
        ("{id: T1, game: three_card_draw, devices: [{driver: scanner, port: 'ftp://u:hunter2@c'}]}", "not a port"),
        ("{id: T1, game: three_card_draw, cameras: [{source: rtsp://u:a,hunter2,b@cam/1}]}", "cameras[0]"),
        ("{id: T1, game: three_card_draw, cameras: [{source: hunter2, source: hunter2}]}", "source: is given twice"),
        ("{id: N1, game: three_card_draw, id: T1}", "tables[0].id: is given twice"),
        (f"{T1}\n  - {T1}", "the table id T1 is used twice"),
        ("{id: T 1, game: three_card_draw}", "no usable id"),
        ("{game: three_card_draw}", "no usable id"),
        ("T1", "no usable id"),
    ],
)
def test_a_table_at_fault_stays_closed_and_comes_back_as_it_was(pit, entry, said):
    pit.play()
    left = pit.send("wager", seat=2, ante=2500, first3=0)
    start_with(pit, pit.sound.replace(T1, entry))

    tile = pit.beat()["T1"]
    (alert,) = [each for each in alerts(pit, "table_closed") if each["table"] == "T1"]
    line = pit.sound[: pit.sound.index(T1)].count("\n") + 1
    assert said in tile["fault"] and f"line {line}" in tile["fault"] and "restart" in tile["fault"]
    assert (alert["message"], tile["settings_at_fault"], tile["takings"]["live"]["rounds"]) == (tile["fault"], True, 1)
    assert pit.attempt("close_bets")["error"]["message"] == tile["fault"]
    pit.play("T2")
    check = run("config", "check", "--config", pit.config.path)
    assert check.exit_code == 2 and f"line {line}" in check.stderr
    assert "hunter2" not in check.stderr + orjson.dumps([tile, pit.alerts()]).decode()
    assert pit.get("/api/tables/T1")["seq"] == left["seq"]

    start_with(pit, pit.sound)
    back = pit.get("/api/tables/T1")
    assert (back["fault"], back["round"], back["seats"]) == (None, 2, left["seats"])


def test_a_key_that_a_game_file_repeats_closes_its_table(tmp_path):
    (tmp_path / "game.yaml").write_text("name: one\nname: other")
    (tmp_path / "config.yaml").write_text("tables: [{id: T1, game: game.yaml}]")
    (mistake,) = load_config(tmp_path / "config.yaml").mistakes_at("T1")
    assert "line 2: name: is given twice" in mistake.said


def test_two_tables_on_one_port_both_stay_closed_and_store_nothing(pit):
    twins = [f"  - {{id: {name}, game: three_card_draw, devices: [{{{SHOE}}}]}}\n" for name in ("N1", "N2")]
    start_with(pit, pit.sound.replace("tables:\n", "tables:\n" + "".join(twins)))
    assert [table for table, tile in pit.beat().items() if tile["fault"]] == ["N1", "N2"]
    assert not {"N1", "N2"} & set(pit.ledger.chains())


def test_stacks_wait_at_a_closed_table_while_every_command_works(pit):
    pit.send("sit_down", "P1", seat=1, amount=30000)
    pit.play()
    start_with(pit, pit.sound.replace("cash: true", "cash: perhaps"))
    assert not alerts(pit, "setting_not_applied")
    for command in (["backup"], ["report"], ["verify"], ["user", "list"]):
        pit.cli(*command)
    for page in ("/tables", "/tables/P1", "/audit/rules", "/odds", "/healthz"):
        assert pit.request("GET", page, follow_redirects=True).status_code == 200
    start_with(pit, pit.sound)
    assert [seat["stack"] for seat in pit.get("/api/tables/P1")["seats"]] == [30000]


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("replica: [a]", "Nothing is being copied"),
        ("replicas: /mnt/copy", "Nothing is being copied"),
        ("backups: {folder: config.yaml}", "No daily backup"),
        ("backups: {kep: 3, keep: few}", "No daily backup"),
        ("metrics_token: hunter2", "No token opens"),
        ("login_hours: 8\nlogin_hours: 9", "A login lasts 12 hours"),
    ],
)
def test_a_setting_that_play_does_not_need_only_raises_an_alert(pit, setting, said):
    start_with(pit, pit.sound.replace("backups: off", "") + f"\n{setting}")
    pit.play()
    told = orjson.dumps(alerts(pit, "setting_not_applied")).decode()
    assert said in told and "hunter2" not in told
    assert run("config", "check", "--config", pit.config.path).exit_code == 2


def test_a_slip_in_how_long_things_are_kept_deletes_nothing(tmp_path):
    (tmp_path / "config.yaml").write_text("keep_still_days: 90\nbackups: {folder: safe, keep: 2 months}")
    config = load_config(tmp_path / "config.yaml")
    assert (config.keep_stills_days, config.backups.keep, config.backups.folder) == (3660, 3660, tmp_path / "safe")


@pytest.mark.parametrize("setting", ["replica: [a]", "backup: {folder: safe}"])
def test_no_ledger_is_begun_while_its_copies_cannot_be_looked_at(tmp_path, setting):
    (tmp_path / "config.yaml").write_text(setting)
    with pytest.raises(BadInput, match="line 1"):
        open_or_begin(load_config(tmp_path / "config.yaml"))


def test_a_bad_replica_does_not_bring_a_replaced_server_back(tmp_path):
    (tmp_path / "config.yaml").write_text("replica: [a]")
    config = load_config(tmp_path / "config.yaml")
    OwnFolder(config.database).set_superseded("/mnt/copy", "Another server has taken over.")
    with pytest.raises(Superseded):
        require_right_to_play(config)


@pytest.mark.parametrize(
    "text", ["currency: pounds", "tables: 3", "databse: a.db", "limits: {}", "{tables: [], tables: [hunter2]}"]
)
def test_a_mistake_for_which_no_guess_is_safe_refuses(tmp_path, text):
    (tmp_path / "config.yaml").write_text(text)
    with pytest.raises(BadInput, match="line 1") as refusal:
        load_config(tmp_path / "config.yaml")
    assert "hunter2" not in str(refusal.value)


def test_the_services_children_keep_the_settings_with_which_it_started(pit, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    hand_down(pit.config.path, pit.config.file.text)
    pit.config.path.write_text("tables: [")
    job = run_command("backup", f"--config={pit.config.path}")
    assert job.returncode == 0, job.stderr

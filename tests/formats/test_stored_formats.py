"""What each released format stored still opens whole. `make.py` says what is in a folder."""

import csv
import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from service.ledger.events.reporting import DailyFiguresGiven
from service.ledger.events.rules import RULE_EVENTS, RulesLostInRestore
from service.ledger.ledger import Ledger
from service.ledger.personal import PersonalFile, personal_path
from service.replica.files_fetch import fetch_files
from service.replica.folder_storage import FolderStorage
from service.replica.keys import own_key
from service.replica.own_folder import OwnFolder
from service.replica.servers import read_state, servers_in
from service.replica.stills import StillsCount, count_stills
from service.reports.comparison.given import given_in
from service.tables.rule_changes import RuleHistory
from tests.support.evidence import run
from tests.support.linked_totals import Served
from tests.support.replica import PASSPHRASE

FORMATS = sorted(Path(__file__).parent.glob("v*"))


def since_format(number):
    return pytest.mark.parametrize("stored", FORMATS[number - 1 :], ids=lambda path: path.name)


def holds(now, then):
    """Later releases may add fields, and nothing else."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def pitwatch(*words):
    result = run(*words)
    assert result.exit_code == 0, result.output
    return result


def cli(venue, *words):
    return pitwatch(*words, "--config", venue.config_path)


@pytest.fixture
def venue(stored, make_venue):
    venue = make_venue((stored / "config.yaml").read_text())
    shutil.rmtree(venue.config.database.parent)
    venue.config.database.parent.mkdir()
    shutil.copyfile(stored / "ledger.db", venue.config.database)
    for personal in stored.glob("daily/*.personal"):
        shutil.copyfile(personal, personal_path(venue.config.database))
    for game in stored.glob("game.yaml"):
        shutil.copy(game, venue.folder)
    return venue


@since_format(1)
def test_the_ledger_keeps_every_event_and_round(stored, venue):
    with closing(sqlite3.connect(f"file:{stored / 'ledger.db'}?immutable=1", uri=True)) as old:
        (events,) = old.execute("SELECT count(*) FROM events").fetchone()
    with Ledger(venue.config.database) as ledger:
        assert ledger.last_id() >= events
    key = ["--key", stored / "signing.key.pub"]
    cli(venue, "verify", "--checkpoint", stored / "checkpoint.zip", *key)
    now = cli(venue, "export", "--format=jsonl", f"--as-of={events}").stdout.splitlines()
    then = (stored / "rounds.jsonl").read_text().splitlines()
    assert holds([*map(json.loads, now)], [*map(json.loads, then)])
    assert "Stored" in cli(venue, "trial", "list").stdout


@since_format(1)
def test_the_service_carries_on_where_the_ledger_stopped(venue):
    venue.start()
    assert [seat["net"] for seat in venue.view()["seats"]] == [6000, -1000]
    assert venue.send("finish")["round"] == 4
    hand = venue.view("P1")
    assert venue.send("fold", "P1", seat=hand["turn"]["seat"])["round"] == hand["round"] == 2
    assert venue.get("/api/pit/chips/T1").json()["sessions"][0]["counted_win"] == -5000
    assert "Recounted" in venue.get("/api/pit/acknowledgements").text
    assert "Quiet" in venue.get("/api/pit/handovers").text
    assert "personal_file" not in venue.get("/api/alerts").text
    cli(venue, "verify")


@since_format(1)
def test_an_upgrade_does_not_look_like_a_change_of_game_or_rules(venue):
    venue.start()
    assert [wager["seat"] for wager in venue.send("finish")["last_wagers"]] == [1, 2]
    with Ledger(venue.config.database) as ledger:
        assert RuleHistory(ledger.entries(*RULE_EVENTS)).edits == []


@since_format(1)
def test_the_bundle_and_the_sheet_still_check_and_report(stored):
    bundle, sheet = stored / "bundle.zip", stored / "hands.csv"
    pitwatch("verify", bundle, "--key", stored / "signing.key.pub", "--checkpoint", stored / "checkpoint.zip")
    pitwatch("settle", sheet)
    for file in (bundle, sheet):
        report = json.loads(pitwatch("report", "--json", file).stdout)
        assert (report["rounds"], report["hands"]) == (3, 4)


def start_from_the_daily_backup(stored, venue):
    shutil.rmtree(venue.config.database.parent)
    shutil.copytree(stored / "daily", venue.folder / "brought")
    cli(venue, "restore", next(venue.folder.glob("brought/*.daily")))
    venue.start()


@since_format(1)
def test_what_was_entered_from_paper_can_be_withdrawn(stored, venue):
    venue.start()
    entries = venue.get("/api/pit/tables/T2/paper/entries").json()["entries"]
    assert [each["kind"] for each in entries] == (["round"] if stored.name == "v1" else ["totals", "round"])
    for each in entries:
        assert (
            venue.send("withdraw_paper", "T2", "supervisor", entry=each["entry"], reason="Wrong")["adjustments"] == []
        )
    assert all(each["withdrawn"] for each in venue.get("/api/pit/tables/T2/paper/entries").json()["entries"])
    cli(venue, "verify")


@since_format(2)
def test_an_adjustment_that_was_pending_can_be_approved(venue):
    venue.start()
    _, correction = venue.view("G1")["adjustments"]
    venue.send("approve_adjustment", "G1", "supervisor2", adjustment=correction["id"])
    assert "pending" not in [each["status"] for each in venue.view("G1")["adjustments"]]
    cli(venue, "verify")


@since_format(2)
def test_a_daily_backup_restores_with_its_adjustments_cases_rules_and_returns(stored, venue):
    start_from_the_daily_backup(stored, venue)
    assert "personal_file" not in venue.get("/api/alerts").text
    void, correction = venue.view("G1")["adjustments"]
    assert (void["in_doubt"], correction["status"]) == ([{"seat": 1, "move": -2500}], "pending")
    void, _ = venue.send("check_chips", "G1", "supervisor", adjustment=void["id"])["adjustments"]
    assert void["to_move"] == [{"seat": 1, "move": -2500}]
    assert "Stored note" in venue.get("/api/pit/cases").text
    assert "Stored watch" in venue.get("/api/pit/watchlist").text
    assert "Stored Name" in venue.post("/api/pit/players/search", {"text": "12345678"}).text
    assert "300.00" in cli(venue, "export", "--format=buy-ins").stdout
    assert "T2: An approved change stands" in cli(venue, "config", "check").stderr
    assert re.search(r"^2026-11\s+filed", cli(venue, "return").stdout, re.MULTILINE | re.IGNORECASE)
    cli(venue, "verify")


@since_format(3)
def test_rules_that_a_restore_lost_and_figures_that_were_replaced_still_read_so(venue):
    with Ledger(venue.config.database) as ledger:
        spells = [
            spell
            for entry in ledger.entries(RulesLostInRestore.type)
            for spell in entry.read(RulesLostInRestore).spells
        ]
        assert (spells[-1].table, spells[-1].rules["paytables"]["first3"][-1]) == ("T2", 200)
        assert spells[-1].approval.endswith("approved by supervisor2.")
        assert [table for table, _ in given_in(ledger.entries(DailyFiguresGiven.type))] == ["BJ1"]


@since_format(4)
def test_stripes_erasures_and_unconfirmed_logins_still_read_so(stored, venue):
    start_from_the_daily_backup(stored, venue)
    found = venue.post("/api/pit/players/search", {"text": ";0417=000987654?"}).text
    assert ("First Stripe" in found, "Second Stripe" in found) == (False, True)
    handovers = venue.get("/api/pit/handovers").text
    assert ("Quiet" in handovers, "Erased handover" in handovers) == (True, False)
    assert re.findall(r"(\w+)\t.*\tunconfirmed", cli(venue, "user", "list").stdout) == ["Unconfirmed"]
    cli(venue, "verify", "--checkpoint", stored / "checkpoint.zip", "--key", stored / "signing.key.pub")


@since_format(1)
def test_each_total_of_its_report_and_returns_opens_at_the_same_sum(stored, venue):
    served = Served(venue.config_path)
    served.page("report")
    months = json.loads(cli(venue, "return", "--json").stdout)
    assert months
    for each in months:
        served.page("return", each["month"], at_least=2)


@since_format(6)
def test_the_journal_and_the_chips_to_move_are_as_they_were(stored, venue):
    def rows(text):
        return list(csv.DictReader(text.removeprefix("\ufeff").splitlines()))

    then = rows((stored / "journal.csv").read_text())
    assert {"written_off", "made_good", "stack_corrected"} <= {row["kind"] for row in then}
    assert holds(rows(cli(venue, "export", "--format=journal").stdout), then)
    venue.start()
    assert venue.get("/api/tables/T3/rounds/1").json()["players"] == {"1": "Robin"}
    assert [move["seat"] for each in venue.view("C2")["adjustments"] for move in each["to_move"]] == [6]


@since_format(7)
def test_the_replicas_state_sealed_files_and_key_still_open(stored, tmp_path):
    """Its ledger needs Litestream, so tests/interop recovers that."""
    storage = FolderStorage(stored / "replica")
    servers = servers_in(storage)
    assert storage.names(read_state(storage, servers[0]).ledger.folder) == ["ltx"]
    fetched = fetch_files(storage, servers, PASSPHRASE, tmp_path / "new", is_drill=True)
    assert (stored / "config.yaml").read_text() in fetched.config_path.read_text()
    assert (tmp_path / "new/game.yaml").read_bytes() == (stored / "game.yaml").read_bytes()
    assert (tmp_path / "new/data/signing.key.pub").read_bytes() == (stored / "signing.key.pub").read_bytes()
    assert PersonalFile(fetched.database).names()["Heron"] == "Stored Name"
    assert count_stills(storage, fetched.key) == StillsCount(pictures=1, days=1, checked=1, damaged=0)
    shutil.copy(stored / "key.json", OwnFolder(fetched.database).path)
    assert own_key(fetched.database) == fetched.key

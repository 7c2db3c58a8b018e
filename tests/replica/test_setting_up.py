"""An installer names the replica, and sets its passphrase."""

import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from service.cli import main
from service.config.settings import load_config
from service.config.unit import new_unit, unit_for_this_machine
from service.replica.keys import PASSPHRASE_VARIABLE, WrongPassphrase, own_key, unwrap
from service.replica.servers import Server
from tests.support.replica import PASSPHRASE
from tools.harness.venue import PASSWORD

SCRIPT = ("--supervisor", "boss", "--password-stdin")
ANSWERS = f"boss\n{PASSWORD}\n{PASSWORD}\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "venue" / "config.yaml"


@pytest.fixture
def run(path):
    def invoke(*words, typed="", passphrase=None):
        words = [*map(str, words), "--config", str(path)]
        return CliRunner().invoke(main, words, input=typed, env={PASSPHRASE_VARIABLE: passphrase})

    return invoke


def opens_with(path, passphrase):
    return unwrap(own_key(load_config(path).database).wrapped, passphrase)


def test_init_asks_where_the_copy_goes_and_then_for_the_passphrase(run, path, tmp_path):
    result = run("init", typed=f"{ANSWERS}{tmp_path}/the copy #1\n{PASSPHRASE}\n{PASSPHRASE}\n")
    assert (result.exit_code, load_config(path).replica.path) == (0, tmp_path / "the copy #1")
    assert opens_with(path, PASSPHRASE)
    assert ("# holds live cards: keep it private" in path.read_text(), path.read_text().count("replica:")) == (True, 1)
    assert ("ledger's own disk" in result.stderr, list((tmp_path / "the copy #1").iterdir())) == (True, [])


@pytest.mark.parametrize(("words", "typed"), [(SCRIPT, PASSWORD), ((), ANSWERS), ((), f"{ANSWERS}\n")])
def test_no_answer_means_no_replica_and_the_risk_is_named(run, path, words, typed):
    result = run("init", *words, typed=typed)
    assert (result.exit_code, load_config(path).replica, "is lost, so is all play" in result.stderr) == (0, None, True)


def test_a_script_adds_a_replica_to_a_venue_and_never_changes_one(run, path, tmp_path):
    path.parent.mkdir()
    path.write_text("venue: Mine  # as it was")
    added = run("init", *SCRIPT, "--replica", tmp_path / "copy", typed=PASSWORD)
    assert (added.exit_code, "pitwatch replica passphrase" in added.stderr) == (0, True)
    assert "pitwatch replica passphrase" in run("config", "check").stderr
    assert run("init", "--replica", tmp_path / "copy", passphrase=PASSPHRASE).exit_code == 0
    assert "passphrase" not in run("config", "check").stderr
    assert run("init", "--replica", tmp_path / "other").exit_code == 2
    assert (load_config(path).replica.path, "# as it was" in path.read_text()) == (tmp_path / "copy", True)


@pytest.mark.parametrize(
    ("place", "said"),
    [
        ("{top}/unmounted/copy", "unmounted"),
        ("{top}/venue/data/copy", "outside the data folder"),
        ("{top}/taken", "pitwatch recover"),
        ("ftp://user:planted@localhost/copy", "sftp://"),
    ],
)
def test_a_place_that_will_not_do_is_refused_and_not_written(run, path, tmp_path, place, said):
    (tmp_path / "taken" / Server.new(1, "another").folder).mkdir(parents=True)
    result = run("init", *SCRIPT, "--replica", place.format(top=tmp_path), typed=PASSWORD)
    assert (result.exit_code, said in result.stderr, "planted" in result.stderr) == (2, True, False)
    assert load_config(path).replica is None


class Bucket(BaseHTTPRequestHandler):
    """Answers as S3 does for a bucket of one file, and gives the server's `version` to that."""

    def do_PUT(self):
        self.server.content = self.rfile.read(int(self.headers["Content-Length"]))
        self.answer(b"")

    def do_GET(self):
        self.answer(b"<ListBucketResult/>" if "list-type" in self.path else self.server.content)

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.answer(b"<DeleteResult><Deleted><Key>trial</Key></Deleted></DeleteResult>")

    def answer(self, body):
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.send_header("ETag", "1")
        self.send_header("x-amz-version-id", self.server.version)
        self.end_headers()
        self.wfile.write(body)


@pytest.mark.parametrize(("version", "status"), [("null", 0), ("3HL4kqtJlcpXroDT", 2)])
def test_a_bucket_that_keeps_old_versions_is_refused(run, version, status):
    with HTTPServer(("127.0.0.1", 0), Bucket) as server:
        server.version = version
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        address = f"s3://key:secret@bucket/copy?endpoint=http://127.0.0.1:{server.server_port}"
        result = run("init", *SCRIPT, "--replica", address, typed=PASSWORD)
        server.shutdown()
    assert (result.exit_code, "no erasure reaches" in result.stderr) == (status, bool(status))


def test_a_change_of_passphrase_keeps_the_key_and_a_weak_or_mistyped_one_changes_nothing(run, path):
    path.parent.mkdir()
    path.write_text("replica: ../copy")
    assert run("replica", "passphrase", passphrase=PASSPHRASE).exit_code == 0
    key = opens_with(path, PASSPHRASE)
    assert "too easy to guess" in run("replica", "passphrase", passphrase="password123").stderr
    assert run("replica", "passphrase", typed="otter violin mesa drum\notter violin mesa drun\n").exit_code == 2
    assert opens_with(path, PASSPHRASE) == key
    assert run("replica", "passphrase", typed="otter violin mesa drum\n" * 2).exit_code == 0
    assert opens_with(path, "otter violin mesa drum").secret == key.secret
    with pytest.raises(WrongPassphrase):
        opens_with(path, PASSPHRASE)


@pytest.mark.parametrize(("given", "is_set"), [(PASSPHRASE, True), ("password123", False), (None, False)])
def test_serve_takes_the_passphrase_hides_it_from_its_children_and_starts_without_one(
    run, path, monkeypatch, given, is_set
):
    inherited = []
    monkeypatch.setattr("service.runtime.server.check_can_serve", lambda _: None)
    monkeypatch.setattr("service.runtime.server.serve", lambda *_: inherited.append(os.getenv(PASSPHRASE_VARIABLE)))
    monkeypatch.setattr("service.cli.serve.log_to_stderr", lambda: None)
    path.parent.mkdir()
    path.write_text("replica: ../copy")
    assert (run("serve", passphrase=given).exit_code, inherited) == (0, [None])
    assert (own_key(load_config(path).database) is not None) == is_set


def test_a_missing_litestream_is_a_warning_and_the_unit_finds_one_that_is_there(run, path, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    path.parent.mkdir()
    path.write_text("replica: ../copy")
    checked = run("config", "check")
    assert (checked.exit_code, "`litestream`" in checked.stderr) == (0, True)
    (tmp_path / "litestream").touch(mode=0o700)
    assert f'Environment="PATH={tmp_path}:' in new_unit(path)


def test_a_key_that_the_address_names_and_is_not_there_is_a_warning(run, path):
    path.parent.mkdir()
    path.write_text("replica: sftp://me@127.0.0.1:9/copy?key=replica.key")
    assert "replica.key, which cannot be read" in run("config", "check").stderr


def test_another_servers_unit_gets_this_ones_paths_and_keeps_the_rest(path):
    old = "[Service]\nUser=gone\nExecStart=/old/python \\\n  serve --config /old/config.yaml\nNice=-5\n"
    unit = unit_for_this_machine(f"{old}Group=gone\nWorkingDirectory=/old/\nEnvironmentFile=/etc/keys\n", path)
    assert "EnvironmentFile=-/etc/keys" in unit
    assert [each in unit for each in ("gone", "/old/", "Nice=-5", f'--config "{path}"')] == [False, False, True, True]

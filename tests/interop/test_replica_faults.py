"""What a real server does when its replica is cut off or emptied, and when another server takes its place."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from types import SimpleNamespace

import paramiko
import pytest
from click.testing import CliRunner

from service.basics.clock import MINUTE_MS, now_ms
from service.cli import drill, main
from service.config.settings import load_config
from service.ledger.ledger import Ledger
from service.ledger.personal import PersonalFile
from service.replica.file_set import FileSet
from service.replica.files import FileCopy
from service.replica.folder_storage import FolderStorage
from service.replica.own_folder import copy_status
from service.replica.servers import servers_in
from tools.harness.lost_server import WITH_PASSPHRASE, lose, recover, venue_with_replica, wait_for_copy
from tools.harness.relay import Link
from tools.harness.replica_servers import SECRET, USER
from tools.harness.venue import TABLES, pitwatch, wait_for

CUT_OFF_S = 600


@pytest.fixture
def start_venue(tmp_path_factory):
    with ExitStack() as stack:

        def start(replica):
            venue = stack.enter_context(
                closing(venue_with_replica(tmp_path_factory.mktemp("venue"), replica.address, TABLES))
            )
            venue.start().play_round()
            wait_for_copy(venue)
            return venue

        yield start


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def alerts_of(venue):
    return [alert for alert in venue.get("/api/alerts").json()["alerts"] if alert["kind"] == "replica_behind"]


def rounds_recovered(venue, replica):
    lose(venue)
    recovered = recover(venue.folder, replica.address)
    assert recovered.returncode == 0, recovered.stderr
    assert venue.cli("verify").returncode == 0
    with Ledger(venue.config.database) as ledger:
        return len(list(ledger.entries("round_closed")))


def test_a_replica_that_is_cut_off_for_ten_minutes_catches_up(start_venue, make_replica):
    """Both kinds of server are cut off in both ways, all in the same ten minutes."""
    cases = [(make_replica(kind), cut) for kind in ("sftp", "s3") for cut in ("refuse", "go_silent")]
    venues = [start_venue(replica) for replica, _ in cases]
    copies = [list(replica.folder.glob("server-*/ledger-*")) for replica, _ in cases]
    for replica, cut in cases:
        getattr(replica.link, cut)()
    rounds = 1
    ends_s = time.monotonic() + CUT_OFF_S
    while time.monotonic() < ends_s:
        for venue in venues:
            venue.play_round()
        rounds += 1
        time.sleep(2)

    for (replica, cut), venue, copy in zip(cases, venues, copies, strict=True):
        assert len(alerts_of(venue)) == 1
        replica.link.mend()
        began_s = time.monotonic()
        wait_for_copy(venue)
        print(f"\n{replica.address[:4]} {cut}: {rounds} rounds caught up in {time.monotonic() - began_s:.1f} s")
        assert list(replica.folder.glob("server-*/ledger-*")) == copy
        assert rounds_recovered(venue, replica) == rounds


def test_a_server_starts_without_its_replica_and_catches_up(start_venue, remote_replica):
    venue = start_venue(remote_replica)
    venue.kill()
    remote_replica.link.refuse()
    venue.start().play_round()
    remote_replica.link.mend()
    wait_for_copy(venue)
    assert rounds_recovered(venue, remote_replica) == 2


def test_an_upload_that_a_dead_server_left_open_does_not_stop_a_recovery(start_venue, make_replica):
    """A server that loses its power closes no connection."""
    replica = make_replica("sftp")
    venue = start_venue(replica)
    venue.kill()
    newest = max(replica.folder.glob("server-*/ledger-*/ltx/0/*.ltx"))
    following = f"{int(newest.stem.split('-')[1], 16) + 1:016x}"
    name = newest.with_name(f"{following}-{following}.ltx").relative_to(replica.folder.parent)
    with paramiko.Transport(("127.0.0.1", replica.link.port)) as connection:
        connection.connect(username=USER, password=SECRET)
        with paramiko.SFTPClient.from_transport(connection).open(f"/{name}", "wb", bufsize=0) as upload:
            upload.write(newest.read_bytes()[:200])
            assert rounds_recovered(venue, replica) == 1


def test_an_emptied_replica_gets_everything_again(start_venue, make_replica):
    replica = make_replica("folder")
    venue = start_venue(replica)
    replica.folder.rename(replica.folder.with_name("unmounted"))
    venue.play_round()
    wait_for(lambda: alerts_of(venue), "the alert")
    wait_for_copy(venue)
    assert rounds_recovered(venue, replica) == 2


def test_a_running_server_is_not_taken_over_by_mistake(start_venue, replica, tmp_path):
    venue = start_venue(replica)
    refused = recover(tmp_path, replica.address)
    assert (refused.returncode, "still running" in refused.stderr) == (2, True)
    assert list(tmp_path.iterdir()) == []
    venue.play_round()
    wait_for_copy(venue)


def test_an_old_server_that_starts_again_neither_plays_nor_writes(start_venue, replica, tmp_path):
    old = start_venue(replica)
    old.kill()
    assert recover(tmp_path, replica.address).returncode == 0
    before = files_in(replica.folder)
    refused = old.cli("serve", timeout=60)
    assert (refused.returncode, "Another server has taken this venue over" in refused.stderr) == (2, True)
    assert files_in(replica.folder) == before


def test_an_old_server_that_was_only_cut_off_stops_when_it_hears(start_venue, make_replica, tmp_path):
    replica = make_replica("sftp")
    with Link(("127.0.0.1", replica.link.port)) as own_link:
        old = start_venue(
            SimpleNamespace(address=replica.address.replace(f":{replica.link.port}/", f":{own_link.port}/"))
        )
        own_link.refuse()
        old.play_round()
        assert recover(tmp_path, replica.address).returncode == 0
        before = files_in(replica.folder)
        own_link.mend()
        assert old.server.wait(60) == 0
        assert files_in(replica.folder) == before
    assert old.cli("serve", timeout=60).returncode == 2


def test_a_drill_writes_nothing_and_finds_damage(start_venue, make_replica, tmp_path):
    replica = make_replica("folder")
    start_venue(replica).kill()
    before = files_in(replica.folder)
    assert recover(tmp_path, replica.address, "--drill").returncode == 0
    assert files_in(replica.folder) == before
    for path in replica.folder.glob("server-*/ledger-*/ltx/*/*.ltx"):
        content = path.read_bytes()
        path.write_bytes(content[:200] + bytes([content[200] ^ 1]) + content[201:])
    drilled = recover(tmp_path, replica.address, "--drill")
    assert (drilled.returncode, "The ledger's copy is damaged" in drilled.stderr) == (2, True)


def test_a_backup_stands_in_for_a_damaged_copy_of_the_ledger(start_venue, make_replica, tmp_path):
    replica = make_replica("folder")
    venue = start_venue(replica)
    backup = venue.cli("backup", "--to", tmp_path / "carried-off", check=True).stdout.splitlines()[0]
    lose(venue)
    for folder in replica.folder.glob("server-*/ledger-*"):
        shutil.rmtree(folder)
    refused = recover(venue.folder, replica.address)
    assert (refused.returncode, "--without-ledger" in refused.stderr) == (2, True)
    assert recover(venue.folder, replica.address, "--without-ledger").returncode == 0
    venue.cli("restore", backup, "--ignore-replica", check=True)
    venue.forget_logins()
    venue.start().play_round()
    wait_for_copy(venue)
    assert rounds_recovered(venue, replica) == 2


def test_a_wrong_passphrase_or_a_used_folder_changes_nothing(start_venue, make_replica, tmp_path):
    replica = make_replica("folder")
    venue = start_venue(replica)
    venue.kill()
    before = files_in(replica.folder)
    wrong = pitwatch("recover", replica.address, cwd=tmp_path, input="a guess\n", start_new_session=True)
    assert (wrong.returncode, "not this replica's recovery passphrase" in wrong.stderr) == (2, True)
    used = recover(venue.folder, replica.address)
    assert (used.returncode, "already has config.yaml" in used.stderr) == (2, True)
    assert (files_in(replica.folder), list(tmp_path.iterdir())) == (before, [])


def test_an_erasure_on_a_new_server_leaves_nothing_of_the_old_ones_copy(start_venue, replica, tmp_path):
    venue = start_venue(replica)
    player = venue.post("/api/pit/players/identity", {"id": "1", "name": "Ann Erased"}).json()["player"]
    wait_for_copy(venue)
    rounds_recovered(venue, replica)
    venue.start()
    assert venue.post("/api/pit/players/forget", {"id": "2", "player": player}).ok
    wait_for_copy(venue)
    wait_for(lambda: not any(path.is_file() for path in replica.folder.glob("server-000001-*/**/*")), "the tidying")
    assert copy_status(venue.config).problem == ""
    venue.kill()
    assert recover(tmp_path, replica.address).returncode == 0
    assert b"Ann Erased" not in PersonalFile(load_config(tmp_path / "config.yaml").database).path.read_bytes()


def test_a_damaged_state_stops_neither_the_copy_nor_a_recovery(start_venue, make_replica):
    replica = make_replica("folder")
    venue = start_venue(replica)
    (state,) = replica.folder.glob("server-*/state.json")
    state.write_bytes(b"")
    wait_for(state.read_bytes, "the state to be written again")
    venue.play_round()
    wait_for_copy(venue)
    venue.kill()
    state.write_bytes(b"")
    assert rounds_recovered(venue, replica) == 2


def test_a_drill_fails_for_a_copy_that_is_old(start_venue, make_replica, monkeypatch):
    replica = make_replica("folder")
    start_venue(replica).kill()
    monkeypatch.setattr(drill, "now_ms", lambda: now_ms() + 30 * MINUTE_MS)
    drilled = CliRunner().invoke(main, ["recover", replica.address, "--drill"], env=WITH_PASSPHRASE)
    assert (drilled.exit_code, "The drill failed: the copy is 30 min old" in drilled.stdout) == (1, True)
    assert "no signing key" in drilled.stdout


def test_a_drill_fails_for_a_copy_that_lacks_names(start_venue, make_replica, tmp_path):
    replica = make_replica("folder")
    venue = start_venue(replica)
    assert venue.post("/api/pit/players/identity", {"id": "1", "name": "Ann Kept"}).ok
    wait_for_copy(venue)
    venue.kill()
    assert recover(tmp_path, replica.address, "--drill").returncode == 0

    PersonalFile(venue.config.database).path.unlink()
    with FolderStorage(replica.folder) as storage:
        (server,) = servers_in(storage)
        FileSet(storage, server).delete()
        FileCopy(venue.config, server).refresh(storage)
    drilled = recover(tmp_path, replica.address, "--drill")
    assert (drilled.returncode, "lacks names or notes" in drilled.stdout) == (1, True)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGHUP])
def test_a_recovery_that_is_cut_short_runs_again_and_leaves_no_draft(start_venue, make_replica, tmp_path, ending):
    replica = make_replica("folder")
    start_venue(replica).kill()
    command = [sys.executable, "-m", "service.cli", "recover", replica.address]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | WITH_PASSPHRASE) as cut_short:
        wait_for(lambda: any(tmp_path.glob(".unfinished-*/draft/config.yaml")), "the draft")
        cut_short.send_signal(ending)
    assert any(tmp_path.iterdir()) == (ending == signal.SIGKILL)
    assert recover(tmp_path, replica.address).returncode == 0
    assert list(tmp_path.glob(".*")) == []


def test_a_new_server_knows_the_host_key_that_its_recovery_saw(start_venue, make_replica, tmp_path):
    replica = make_replica("sftp")
    venue = start_venue(replica)
    venue.kill()
    elsewhere = replica.address.replace("127.0.0.1", "localhost")
    assert recover(tmp_path, elsewhere).returncode == 0
    (known,) = tmp_path.rglob("known_hosts")
    assert [line.partition("]")[0] for line in known.read_text().splitlines()] == ["[127.0.0.1", "[localhost"]

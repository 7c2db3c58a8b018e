"""The running service keeps its side files in the replica, beside the real Litestream's copy of the ledger."""

import fcntl
import os
import pty
import signal
import termios
from contextlib import suppress
from pathlib import Path

from service.basics.clock import now_ms
from service.cameras.stills import Stills
from service.config.own_files import stills_folder
from service.config.settings import load_config
from service.ledger.personal import PersonalFile
from service.replica.files import FileCopy
from service.replica.files_fetch import check_passphrase, fetch_files
from service.replica.folder_storage import FolderStorage
from service.replica.keys import NO_KEY, PASSPHRASE_VARIABLE, WrongPassphrase
from service.replica.opening import open_storage
from service.replica.own_folder import OwnFolder, copy_status
from service.replica.servers import Server, read_state, servers_in
from service.replica.stills import count_stills
from tests.support.replica import PASSPHRASE
from tools.harness.processes import children_of, worker_of
from tools.harness.venue import PASSWORD, TABLES, pitwatch, wait_for


def test_a_passphrase_that_is_set_and_changed_during_play_reaches_the_replica(make_venue, tmp_path):
    storage = FolderStorage(tmp_path / "replica")
    venue = make_venue(f"replica: {tmp_path / 'replica'}\n{TABLES}").start()
    config = venue.config
    wait_for(lambda: copy_status(config).problem == NO_KEY, "the status to say what to run")
    (server,) = servers = wait_for(lambda: servers_in(storage))
    wait_for(lambda: read_state(storage, server).ledger, "the ledger's copy")
    assert copy_status(config).as_of_ms is None

    for passphrase in ("otter violin mesa drum", PASSPHRASE):
        environment = os.environ | {PASSPHRASE_VARIABLE: passphrase}
        assert pitwatch("replica", "passphrase", "--config", config.path, env=environment).returncode == 0
        wait_for(lambda: copy_status(config).as_of_ms, "the copy to be whole")

    def opened():
        with suppress(WrongPassphrase):
            return check_passphrase(storage, servers, PASSPHRASE)

    key = wait_for(opened, "the new passphrase")
    Stills(stills_folder(config.database), 14).keep(b"a picture", now_ms())
    wait_for(lambda: count_stills(storage, key).pictures, "the still")

    PersonalFile(config.database).set_name("P1", "Entered Last")
    venue.server.send_signal(signal.SIGTERM)
    assert venue.server.wait(60) == 0
    fetched = fetch_files(storage, servers, PASSPHRASE, tmp_path / "new")
    assert PersonalFile(fetched.database).names() == {"P1": "Entered Last"}


def test_init_sets_up_each_kind_of_replica_and_the_files_come_back_from_it(replica, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    path = tmp_path / "venue" / "config.yaml"
    words = ("init", "--supervisor", "boss", "--password-stdin", "--replica", replica.address, "--config", path)
    done = pitwatch(*words, input=PASSWORD, env=os.environ | {PASSPHRASE_VARIABLE: PASSPHRASE})
    assert (done.returncode, "s3cr3t" in done.stderr) == (0, False)
    assert "s3cr3t" not in path.read_text() or path.stat().st_mode & 0o077 == 0

    config, server = load_config(path), Server.new(1, "venue")
    personal, copy = PersonalFile(config.database), FileCopy(config, server)
    with open_storage(config.replica, OwnFolder(config.database).path) as storage:
        for name in ("Ada", "Bo"):
            personal.set_name("P1", name)
            copy.refresh(storage)
        fetched = fetch_files(storage, [server], PASSPHRASE, tmp_path / "new", replica=replica.address)
    assert (PersonalFile(fetched.database).names(), fetched.notes) == ({"P1": "Bo"}, [])
    hosts = [list(folder.rglob("known_hosts")) for folder in (path.parent, tmp_path / "new")]
    assert [each.read_text() for each in hosts[0]] == [each.read_text() for each in hosts[1]]


def test_serve_asks_on_a_terminal_until_it_has_a_strong_passphrase(make_venue, tmp_path):
    venue = make_venue(f"replica: {tmp_path / 'replica'}\n{TABLES}")
    keyboard, terminal = pty.openpty()
    os.set_blocking(keyboard, False)
    venue.server = venue.launch(stdin=terminal, preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY))

    def answer(question, typed):
        shown = b""

        def is_asked():
            nonlocal shown
            with suppress(BlockingIOError):
                shown += os.read(keyboard, 1000)
            return question in shown and not termios.tcgetattr(terminal)[3] & termios.ECHO

        wait_for(is_asked, question)
        os.write(keyboard, f"{typed}\n".encode())

    for typed in ("password123", PASSPHRASE):
        answer(b"passphrase:", typed)
        answer(b"confirmation:", typed)
    wait_for(lambda: copy_status(venue.config).as_of_ms, "the copy to be whole")
    assert "too easy to guess" in venue.log_path.read_text()
    os.close(terminal)
    os.close(keyboard)


def test_no_child_of_the_service_has_the_passphrase(make_venue, tmp_path):
    venue = make_venue(f"replica: {tmp_path / 'replica'}\n{TABLES}")
    venue.start(env=os.environ | {PASSPHRASE_VARIABLE: PASSPHRASE})
    wait_for(lambda: copy_status(venue.config).as_of_ms, "the copy to be whole")
    environments = []
    for child in children_of(worker_of(venue.server.pid)):
        with suppress(OSError):  # a short job has ended
            environments.append(Path(f"/proc/{child}/environ").read_bytes())
    assert environments
    assert not any(PASSPHRASE.encode() in each for each in environments)

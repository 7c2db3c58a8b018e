"""The running service keeps its side files in the replica, beside the real Litestream's copy of the ledger."""

import os
import signal
from contextlib import suppress
from pathlib import Path

from service.basics.clock import now_ms
from service.cameras.stills import Stills
from service.config.own_files import stills_folder
from service.ledger.personal import PersonalFile
from service.replica.files_fetch import check_passphrase, fetch_files
from service.replica.folder_storage import FolderStorage
from service.replica.keys import NO_KEY, PASSPHRASE_VARIABLE, WrongPassphrase
from service.replica.own_folder import copy_status
from service.replica.servers import read_state, servers_in
from service.replica.stills import count_stills
from tests.support.replica import PASSPHRASE
from tools.harness.processes import children_of, worker_of
from tools.harness.venue import TABLES, pitwatch, wait_for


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

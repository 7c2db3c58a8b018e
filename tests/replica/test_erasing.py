"""What a supervisor erases leaves the replica too, even while the server's personal file is lost or damaged."""

import threading
from contextlib import suppress

import pytest

from service.ledger.events.notes import DisputeNoted
from service.ledger.ledger import Ledger
from service.replica.own_folder import OwnFolder
from service.replica.replicator import Replicator
from service.replica.servers import Server, ServerState, write_state
from service.replica.storage import ReplicaFailed
from tests.support.replica import CopiedVenue, WatchedStorage
from tests.surveillance.test_erasure import ERASURES, dispute, do, holding, name_of
from tools.harness.venue import wait_for


@pytest.mark.parametrize("mishap", ["none", "lost", "damaged"])
def test_an_erased_note_and_name_leave_the_replica(pit, tmp_path, mishap):
    pit.play()
    dispute(pit)
    do(pit, "identity", "anna", name="Anna Roth")
    do(pit, "identity", "carl", name="Carl Weiss")
    pit.look_at_personal_file()
    venue = CopiedVenue(pit.config, WatchedStorage(tmp_path / "replica"))
    venue.refresh()
    assert [each in venue.all_unsealed() for each in (b"Dupont", b"Roth", b"Weiss")] == [True] * 3
    assert holding(venue.storage.root) + holding(venue.storage.root, b"Roth") == []

    if mishap == "lost":
        venue.personal.path.unlink()
    do(pit, "forget", "anna")
    if mishap == "damaged":
        venue.personal.path.write_bytes(b"damaged" * 1000)
    pit.post(ERASURES, item=pit.ledger.latest(DisputeNoted.type)[0].id)
    for _ in range(2):
        pit.look_at_personal_file()
        with suppress(ReplicaFailed):
            venue.refresh()
    assert [each in venue.all_unsealed() for each in (b"Dupont", b"Roth", b"Weiss")] == [False, False, True]

    venue.personal.path.unlink()
    venue.refresh()
    assert name_of(pit, "carl") == "Carl Weiss"


def test_an_earlier_servers_files_go_even_while_this_ones_ledger_cannot_be_copied(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")  # so there is no Litestream
    monkeypatch.setattr("service.replica.replicator._TIDY_EVERY_S", 0.05)
    old = CopiedVenue.made_in(tmp_path)
    with Ledger(tmp_path / "fetched.db", create=True) as ledger:
        old.server = Server.new(1, ledger.venue_id)
        old.restart()
        old.refresh()
        old.storage.write(f"{old.server.folder}/ledger-1/pages", b"the only copy")
        new = old.successor()
        OwnFolder(new.config.database).set_server(new.server)
        write_state(old.storage, new.server, ServerState(0))

        replicator = Replicator(new.config, new.config.replica, ledger)
        running = threading.Thread(target=replicator.run)
        running.start()
        try:
            wait_for(lambda: old.storage.names(old.server.folder) == ["ledger-1"], "the old files to go")
        finally:
            replicator.stop()
            running.join()
    assert new.fetch()[0].signing_key_path.read_bytes() == old.config.signing_key_path.read_bytes()
    assert old.storage.names(old.server.folder) == ["ledger-1"]

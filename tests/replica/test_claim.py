"""Only the venue's latest server may play, and a replica that is out of reach stops no start."""

import os
import shutil
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from service.basics.clock import now_ms
from service.basics.errors import BadInput
from service.ledger.events.venue import EpochBegan
from service.ledger.store import litestream_folder
from service.replica import claim
from service.replica.claim import Superseded, check_claim, read_claims, require_right_to_play
from service.replica.folder_storage import FolderStorage
from service.replica.opening import open_storage
from service.replica.own_folder import OwnFolder
from service.replica.recovery import Recovery
from service.replica.replicator import Replicator
from service.replica.servers import CopiedLedger, Server, ServerState, write_state
from service.replica.storage import ReplicaFailed
from service.replica.warnings import replica_warnings
from tools.harness.venue import wait_for


class Claimed:
    """A venue whose server has claimed its replica."""

    def __init__(self, pit):
        self.pit, self.config, self.ledger = pit, pit.config, pit.ledger
        self.own = OwnFolder(self.config.database)
        self.storage = open_storage(self.config.replica, self.own.path)
        self.server = self.own.server_for(self.ledger.venue_id)
        write_state(self.storage, self.server, ServerState(now_ms()))

    def add_server(self, venue_id=None):
        write_state(self.storage, Server.new(2, venue_id or self.ledger.venue_id), ServerState(now_ms()))

    def say_copied(self, last_id, last_hash):
        copied = CopiedLedger(f"{self.server.folder}/ledger-whole", now_ms(), self.ledger.epoch, last_id, last_hash)
        write_state(self.storage, self.server, ServerState(now_ms(), copied))


@pytest.fixture
def venue(make_pit, tmp_path):
    (tmp_path / "disk").mkdir()
    return Claimed(make_pit(f"replica: {tmp_path}/disk/copy\n"))


def may_play(config):
    with suppress(Superseded):
        require_right_to_play(config)
        return True
    return False


def test_a_replaced_server_does_not_start(venue):
    assert may_play(venue.config)
    venue.add_server()
    with pytest.raises(Superseded, match="Another server has taken this venue over"):
        require_right_to_play(venue.config)


@pytest.mark.parametrize("gone", ["disk", "disk/copy"])
@pytest.mark.parametrize("was_replaced", [False, True])
def test_without_the_replica_its_last_word_stands(venue, tmp_path, gone, was_replaced):
    if was_replaced:
        venue.add_server()
    may_play(venue.config)
    shutil.rmtree(tmp_path / gone)
    assert may_play(venue.config) != was_replaced


def test_a_server_that_lost_its_data_does_not_begin_an_empty_ledger(venue):
    config = venue.config.model_copy(update={"database": venue.config.path.with_name("new") / "pitwatch.db"})
    with pytest.raises(Superseded, match=r"none of the records .* `pitwatch recover "):
        require_right_to_play(config)
    assert not config.database.exists()


def test_a_ledger_that_went_back_in_time_plays_only_after_a_restore(venue):
    (first,) = venue.ledger.latest(EpochBegan.type)
    venue.say_copied(first.id, first.hash)
    assert may_play(venue.config)
    venue.say_copied(venue.ledger.last_id() + 50, "0" * 64)
    with pytest.raises(Superseded, match="later records"):
        require_right_to_play(venue.config)
    venue.ledger.begin_epoch("restored")
    assert may_play(venue.config)


def test_a_venue_that_names_anothers_replica_plays_on_and_does_not_write_there(venue):
    venue.pit.play()
    venue.add_server("elsewhere")
    assert may_play(venue.config)
    with pytest.raises(ReplicaFailed, match="another venue's records"):
        check_claim(read_claims(venue.storage, venue.server), venue.config.replica, venue.server, venue.ledger)


def test_a_ledger_that_was_brought_to_another_machine_is_told_both_ways_on(venue):
    (venue.own.path / "server").unlink()
    with pytest.raises(Superseded, match=r"pitwatch recover .* give it another `replica`"):
        require_right_to_play(venue.config)


def test_a_share_that_hangs_stops_no_start_and_leaves_the_ledger_closed_for_the_fork(venue, tmp_path, monkeypatch):
    database = shutil.copy(venue.config.database, tmp_path / "closed.db")
    config = venue.config.model_copy(update={"database": database})
    awake = threading.Event()
    stat = Path.stat

    def hanging_stat(path, **options):
        if path.is_relative_to(tmp_path / "disk"):
            assert awake.wait(60)
        return stat(path, **options)

    monkeypatch.setattr(Path, "stat", hanging_stat)
    monkeypatch.setattr(claim, "_ANSWER_WITHIN_S", 0.2)
    try:
        assert may_play(config)
        assert not any("own disk" in warning for warning in replica_warnings(config))
        assert str(database) not in map(os.path.realpath, Path("/proc/self/fd").iterdir())
    finally:
        awake.set()


def test_a_full_replica_is_rid_of_the_unfinished_copy_that_filled_it(venue, monkeypatch):
    (first,) = venue.ledger.latest(EpochBegan.type)
    venue.say_copied(first.id, first.hash)
    for copy in ("whole", "unfinished"):
        venue.storage.write(f"{venue.server.folder}/ledger-{copy}/file", b"pages")

    def refuse(*_):
        raise ReplicaFailed("Its disk is full.")

    monkeypatch.setattr(FolderStorage, "write", refuse)
    replicator = Replicator(venue.config, venue.config.replica, venue.ledger)
    running = threading.Thread(target=replicator.run)
    running.start()
    try:
        wait_for(lambda: "ledger-unfinished" not in venue.storage.names(venue.server.folder), "the tidying")
    finally:
        replicator.stop()
        running.join()
    assert venue.storage.names(venue.server.folder) == ["ledger-whole", "state.json"]


def test_a_second_start_without_the_replica_leaves_the_running_copy_alone(venue):
    work = litestream_folder(venue.config.database)
    work.mkdir()
    with pytest.raises(BadInput, match="already running"):
        require_right_to_play(venue.config.model_copy(update={"replica": None}))
    assert work.exists()


def test_a_recovery_that_finds_the_replica_full_replaces_no_server(venue, tmp_path, monkeypatch):
    def make_only_the_folder(name, _content):
        (venue.config.replica.path / name).parent.mkdir()
        raise ReplicaFailed("Its disk is full.")

    monkeypatch.setattr(venue.storage, "write", make_only_the_folder)
    with pytest.raises(ReplicaFailed, match=r"full\. Nothing was recovered"):
        Recovery(venue.storage, venue.config.replica).take_over(tmp_path / "new" / "pitwatch.db")
    assert may_play(venue.config)

"""Only the venue's latest server may play, and a replica that is out of reach stops no start."""

import shutil
from contextlib import suppress

import pytest

from service.basics.clock import now_ms
from service.ledger.events.venue import EpochBegan
from service.replica.claim import Superseded, check_claim, require_right_to_play
from service.replica.opening import open_storage
from service.replica.own_folder import OwnFolder
from service.replica.servers import CopiedLedger, Server, ServerState, write_state
from service.replica.storage import ReplicaFailed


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
        copied = CopiedLedger("unused", now_ms(), self.ledger.epoch, last_id, last_hash)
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
        check_claim(venue.storage, venue.config.replica, venue.server, venue.ledger)

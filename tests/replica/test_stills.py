"""The sealed copy of the cameras' stills."""

import os
import shutil

import pytest

from service.basics.clock import DAY_MS, now_ms
from service.cameras.stills import Stills
from service.config.own_files import stills_folder
from service.ledger.clock_steps import record_step
from service.ledger.gaming_days import venue_calendar
from service.ledger.ledger import Ledger
from service.replica.keys import own_key, set_passphrase
from service.replica.own_folder import OwnFolder
from service.replica.stills import StillsCopy, StillsCount, count_stills
from service.replica.storage import ReplicaFailed
from tests.support.replica import PASSPHRASE, CopiedVenue
from tools.harness.venue import wait_for


class Pictures:
    def __init__(self, venue):
        self.venue, self.storage = venue, venue.storage
        self.folder = stills_folder(venue.config.database)
        self.stills = Stills(self.folder, venue.config.keep_stills_days)
        self.ledger = Ledger(venue.config.database, create=True)
        self.restart()

    def restart(self):
        self.copy = StillsCopy(self.venue.config, self.ledger)

    def take(self, days_ago=0):
        return self.stills.keep(b"JFIF planted" + os.urandom(1000), now_ms() - days_ago * DAY_MS)

    def refresh(self):
        self.copy.refresh(self.storage)

    def count(self):
        return count_stills(self.storage, own_key(self.venue.config.database))


@pytest.fixture
def old(tmp_path):
    pictures = Pictures(CopiedVenue.made_in(tmp_path))
    pictures.venue.refresh()
    with pictures.ledger:
        yield pictures


def test_each_picture_is_sent_once_and_sealed_and_a_quiet_refresh_uses_no_storage(old):
    kept = [old.take(days_ago) for days_ago in (0, 0, 5, 9)]
    old.refresh()
    stored = b"".join(bytes(path) + content for path, content in old.storage.files().items())
    assert (b"planted" in stored, kept[0].sha256[:32].encode() in stored) == (False, False)
    old.storage.bytes_written = 0
    old.restart()
    old.take()
    old.refresh()
    assert (old.storage.bytes_written < 2000, old.count()) == (True, StillsCount(5, 3, 5, 0))

    def is_quiet():
        calls = old.storage.calls
        old.refresh()
        return old.storage.calls == calls

    assert wait_for(is_quiet, "the folders' times to settle")


def test_a_cut_link_loses_no_picture_and_an_altered_one_is_not_sent(old):
    altered, *_ = (old.take() for _ in range(4))
    (old.folder / altered.day / f"{altered.sha256}.jpg").write_bytes(b"other")
    old.storage.changes_left = 1
    with pytest.raises(ReplicaFailed):
        old.refresh()
    old.storage.changes_left = None
    old.refresh()
    assert old.count().pictures == 3


def test_days_go_when_they_expire_and_not_when_the_folder_is_lost(old):
    old.take(20)
    old.take(3)
    old.refresh()
    old.restart()
    old.refresh()
    assert old.count().days == 2  # the server has yet to prune
    shutil.rmtree(old.folder)
    old.restart()
    old.refresh()
    assert old.count().days == 1


def test_no_day_goes_after_a_jump_of_the_clock(old):
    old.take(20)
    old.refresh()
    shutil.rmtree(old.folder)
    record_step(old.ledger, now_ms() - 19 * DAY_MS, now_ms(), venue_calendar(old.ledger, old.venue.config.day_start))
    old.restart()
    old.refresh()
    assert old.count().days == 1


def test_a_new_server_fetches_them_newest_first_past_a_damaged_one(old, monkeypatch):
    monkeypatch.setattr("service.replica.stills._MOST_AT_ONCE", 1)
    kept = [old.take(days_ago) for days_ago in range(4)]
    for _ in kept:
        old.refresh()
    (damaged,) = old.storage.root.glob(f"stills/*/{kept[2].day}/*")
    damaged.write_bytes(damaged.read_bytes()[:-1])
    assert old.count().damaged == 1

    new = Pictures(old.venue.successor())
    with new.ledger:
        old.storage.bytes_written = 0
        new.refresh()
        assert [new.stills.is_there(each) for each in kept] == [True, False, False, False]
        new.restart()
        for _ in range(4):
            new.refresh()
        assert [new.stills.is_there(each) for each in kept] == [True, True, False, True]
        assert (new.stills.picture(kept[3]), old.storage.bytes_written) == (old.stills.picture(kept[3]), 0)


def test_a_lost_folder_comes_back_and_a_day_that_is_deleted_to_make_room_does_not(old):
    earlier, later = old.take(3), old.take()
    old.refresh()
    for _ in range(2):
        shutil.rmtree(old.folder)
        since = old.take()
        old.refresh()
        assert [old.stills.is_there(each) for each in (earlier, later, since)] == [True] * 3
    shutil.rmtree(old.folder / earlier.day)
    old.restart()
    old.refresh()
    assert not old.stills.is_there(earlier)


def test_a_new_key_seals_them_again_and_leaves_nothing_that_the_old_one_opens(old):
    database = old.venue.config.database
    old.take()
    old.refresh()
    old_key = own_key(database)
    (OwnFolder(database).path / "key.json").unlink()
    set_passphrase(database, PASSPHRASE)
    old.refresh()
    assert (old.count(), count_stills(old.storage, old_key).pictures) == (StillsCount(1, 1, 1, 0), 0)

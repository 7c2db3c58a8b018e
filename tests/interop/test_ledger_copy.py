"""The real Litestream copies a ledger that is being written flat out."""

import os
import shutil
import signal
import sqlite3
import threading
import uuid
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest

from service.ledger import held_log
from service.ledger.events.cases import Blank
from service.ledger.integrity import check_whole
from service.ledger.ledger import Ledger, Receipt
from service.ledger.store import DiskFailed
from service.replica import ledger_copy, litestream
from service.replica.folder_storage import FolderStorage
from service.replica.ledger_copy import LedgerCopy
from service.replica.litestream import fetch_ledger
from service.replica.servers import Server
from service.replica.storage import ReplicaFailed
from tools.harness.processes import children_of
from tools.harness.venue import wait_for


class Copying:
    """A ledger with two openings of it, as the server and the process that keeps its replica have."""

    def __init__(self, folder):
        self.folder, self.storage = folder, FolderStorage(folder / "copy")
        self.server = Server.new(1, "venue")
        self.open()

    def open(self):
        self.tables = Ledger(self.folder / "pitwatch.db", create=True)
        self.ledger = Ledger(self.folder / "pitwatch.db")
        self.copy = LedgerCopy(self.ledger, "here", self.server, may_write=lambda: True)
        self.copy.take_up()

    def close(self):
        self.copy.close(give_up=False)
        self.ledger.close()
        self.tables.close()

    def write(self, count=1):
        for step in range(count):
            self.tables.append(f"T{step % 20}", [Blank()], receipt=Receipt(uuid.uuid4().hex, b""))

    @contextmanager
    def busy(self):
        stopping = threading.Event()

        def write_on():
            while not stopping.wait(0.001):
                self.write(3)

        writer = threading.Thread(target=write_on)
        writer.start()
        try:
            yield
        finally:
            stopping.set()
            writer.join()

    def refresh(self):
        return wait_for(lambda: self.copy.refresh(self.storage), "a whole copy")

    def salt(self):
        return self.ledger.store.log_path.read_bytes()[16:24]

    def restart_log(self, times):
        for _ in range(times):
            salt = self.salt()
            wait_for(lambda salt=salt: self.refresh() and self.salt() != salt, "the log to start again")

    def assert_whole(self):
        """Both the ledger and its copy have every event, and every index is right."""
        copied = self.refresh()
        fetched = self.folder / f"{uuid.uuid4()}.db"
        fetch_ledger(self.storage, copied.folder, fetched, self.folder / "fetching")
        with Ledger(fetched) as copy:
            check_whole(copy)
            assert copy.last_id() == copied.last_id == self.tables.last_id()
            for each in (copy, self.tables):
                assert each.store.rows("PRAGMA integrity_check") == [("ok",)]
        return copied.folder

    def whole_copies_in(self, folder):
        """Counts the files of changes that are nearly as large as the first, which has the whole ledger."""
        sizes = [path.stat().st_size for path in sorted((self.folder / "copy" / folder / "ltx/0").iterdir())]
        return sum(size > 0.8 * sizes[0] for size in sizes)


@pytest.fixture
def copying(tmp_path):
    with closing(Copying(tmp_path)) as copying:
        yield copying


def test_no_commit_is_lost_however_often_the_log_starts_again(copying):
    with copying.busy():
        copying.restart_log(times=60)
    copying.assert_whole()


def test_a_restart_copies_only_what_is_new(copying):
    with copying.tables.transaction():
        copying.write(40_000)
    first = copying.assert_whole()
    for _ in range(3):
        with copying.busy():
            copying.restart_log(times=2)
        copying.write(5)
        copying.close()
        copying.open()
        copying.write(5)
        assert copying.assert_whole() == first
    assert copying.whole_copies_in(first) == 1


def test_a_log_that_started_again_unseen_gets_a_new_copy(copying):
    copying.write(50)
    first = copying.assert_whole()
    copying.write(5)
    copying.close()
    with closing(sqlite3.connect(copying.folder / "pitwatch.db")) as other_program:
        other_program.execute("PRAGMA wal_checkpoint(RESTART)")
        other_program.execute("PRAGMA user_version = 0")
        copying.open()
    assert copying.assert_whole() != first


def test_a_heavy_copy_is_kept_up_until_a_new_one_takes_its_place(copying, monkeypatch):
    first = copying.assert_whole()
    monkeypatch.setattr(ledger_copy, "_ALWAYS_ALLOWED_BYTES", 0)
    monkeypatch.setattr(ledger_copy, "_MOST_GROWTH", 0)
    with copying.busy():
        copying.copy.tidy(copying.storage)
        wait_for(lambda: copying.copy.refresh(copying.storage).folder != first, "a new copy")
        copying.restart_log(times=2)
    second = copying.assert_whole()
    copying.copy.tidy(copying.storage)
    assert copying.storage.names(copying.server.folder) == [second.rpartition("/")[2]]


def test_a_frozen_litestream_holds_up_no_write_and_cannot_fill_the_disk(copying, monkeypatch):
    first = copying.assert_whole()
    (child,) = children_of(os.getpid())
    os.kill(child, signal.SIGSTOP)
    monkeypatch.setattr(ledger_copy, "_MOST_WAITING_PAGES", 3000)
    with copying.busy(), pytest.raises(ReplicaFailed):
        copying.copy.refresh(copying.storage)
    salt = copying.salt()
    copying.write(500)
    assert copying.salt() != salt
    assert copying.assert_whole() != first


@pytest.mark.parametrize("kept", [0, 0.5, 0.99])
def test_a_file_that_was_cut_short_is_sent_again(copying, kept):
    copying.refresh()
    copying.write(50)
    folder = copying.refresh().folder
    copying.close()
    newest = max((copying.folder / "copy" / folder / "ltx/0").iterdir())
    os.truncate(newest, int(newest.stat().st_size * kept))
    copying.open()
    copying.write(5)
    assert copying.assert_whole() == folder


@pytest.mark.parametrize("spoil", [os.unlink, lambda path: os.truncate(path, 150)])
def test_a_copy_that_has_lost_a_file_is_made_again(copying, monkeypatch, spoil):
    monkeypatch.setattr(litestream, "_COMPACT_EVERY", ["4s"])
    first = copying.refresh().folder

    def is_replaced():
        copying.write(5)
        for folder in ("copy" / Path(first) / "ltx/0", "pitwatch.db.replica/litestream/*/meta/ltx/0"):
            for path in copying.folder.glob(f"{folder}/0000000000000005-*.ltx"):
                if len(list(path.parent.iterdir())) > 6:
                    spoil(path)
        with suppress(ReplicaFailed):
            return copying.refresh().folder != first
        return False

    wait_for(is_replaced, "a new copy", timeout_s=120)
    copying.assert_whole()


def test_a_log_that_could_not_be_held_again_gets_a_new_copy(copying, monkeypatch):
    first = copying.assert_whole()
    released = held_log.HeldLog.released

    @contextmanager
    def released_until_the_disk_fails(log):
        with monkeypatch.context() as patch, released(log):
            yield
            patch.setattr(held_log, "APPLICATION_ID", "(")

    with monkeypatch.context() as patch, pytest.raises(DiskFailed), copying.busy():
        patch.setattr(held_log.HeldLog, "released", released_until_the_disk_fails)
        copying.restart_log(times=1)
    copying.write(50)
    assert copying.assert_whole() != first


def test_no_copy_is_begun_that_might_fill_the_servers_own_disk(copying, monkeypatch):
    nearly_full = shutil.disk_usage(copying.folder)._replace(free=1000)
    with monkeypatch.context() as patch, pytest.raises(ReplicaFailed, match="own disk"):
        patch.setattr(shutil, "disk_usage", lambda _: nearly_full)
        copying.refresh()
    copying.assert_whole()


def test_tidying_leaves_a_copy_that_is_just_being_begun(copying, monkeypatch):
    for_litestream = copying.storage.for_litestream

    def tidy_meanwhile(folder):
        block = for_litestream(folder)
        copying.copy.tidy(copying.storage)
        assert (copying.folder / "copy" / folder).exists()
        return block

    monkeypatch.setattr(copying.storage, "for_litestream", tidy_meanwhile)
    copying.assert_whole()


def test_without_litestream_no_copy_is_begun(copying, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ReplicaFailed, match="not on the PATH"):
        copying.refresh()
    assert copying.storage.names() == []

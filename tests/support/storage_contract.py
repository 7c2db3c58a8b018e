"""What every kind of replica must do. A subclass gives the `replica` fixture: see tools/harness/replica_servers.py."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from service.config.replica_address import replica_address
from service.replica.opening import open_storage
from service.replica.storage import ReplicaFailed


def storage_at(address, folder):
    """Opens an address as a server does whose files are in `folder`."""
    return open_storage(replica_address(address, folder), folder / "own")


class StorageContract:
    @pytest.fixture
    def storage(self, replica, tmp_path):
        with storage_at(replica.address, tmp_path) as storage:
            yield storage

    def test_a_new_replica_is_empty_and_reading_leaves_it_so(self, storage, replica):
        assert storage.names() == storage.names("a/b") == []
        assert storage.read("a/b") is None
        assert storage.size_of("a") == 0
        storage.delete("a")
        assert not replica.folder.exists()

    def test_a_file_is_read_as_it_was_last_written(self, storage, replica):
        for content in (b"first", b"", os.urandom(32768), os.urandom(5_000_001), b"last"):
            storage.write("a/b/c", content)
            assert storage.read("a/b/c") == (replica.folder / "a/b/c").read_bytes() == content
            assert storage.read_end("a/b/c", 16) == content[-16:]
            assert storage.read_end("a/b/c", 0) == b""
        assert storage.read("a/b/d") is None
        assert storage.read_end("a/b/d", 16) == b""

    def test_a_folder_gives_its_own_names_and_its_size(self, storage):
        for name in ("top", "a/2", "a/1", "a/deep/er/3", "ab/4"):
            storage.write(name, b"12345")
        assert storage.names() == ["a", "ab", "top"]
        assert storage.names("a") == ["1", "2", "deep"]
        assert (storage.size_of("a"), storage.size_of("")) == (15, 25)

    def test_a_name_is_kept_as_it_is(self, storage):
        names = sorted(["Three Card £5.yaml", "100%20.yaml", "a+b#c?.yaml", "[x]*~.yaml", "百家乐.yaml"])
        for name in names:
            storage.write(f"games/{name}", name.encode())
        assert storage.names("games") == names
        assert [storage.read(f"games/{name}").decode() for name in names] == names
        storage.delete("games")
        assert storage.names("games") == []

    def test_a_name_cannot_lead_out_of_the_replica(self, storage, replica):
        with pytest.raises(ReplicaFailed, match="not a name within it"):
            storage.write("a/../../out", b"cards")
        assert list(replica.folder.parent.iterdir()) == []

    def test_deleting_takes_a_file_or_a_folder_and_nothing_else(self, storage, replica):
        for name in ("a/1", "a/10", "a/deep/2", "ab/3"):
            storage.write(name, b"x")
        storage.delete("a/1")
        assert storage.names("a") == ["10", "deep"]
        storage.delete("a")
        storage.delete("a")
        assert [path.name for path in replica.folder.rglob("*") if path.is_file()] == ["3"]
        assert storage.names() == ["ab"]

    def test_writers_at_once_make_the_same_folders(self, replica, storage, tmp_path):
        def write(number):
            with storage_at(replica.address, tmp_path) as own:
                own.write(f"a/b/{number}", b"x")

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(write, range(4)))
        assert storage.names("a/b") == ["0", "1", "2", "3"]


class TreeContract(StorageContract):
    """What a folder and an SFTP server must do besides."""

    def test_a_killed_writers_draft_is_hidden_and_then_deleted(self, storage, replica, tmp_path):
        storage.write("a/1", b"x")
        old, fresh = replica.folder / "a/.unfinished-old", replica.folder / "a/.unfinished-fresh"
        old.touch()
        fresh.touch()
        os.utime(old, (0, 0))
        assert storage.names("a") == ["1"]
        with storage_at(replica.address, tmp_path) as later:
            later.write("a/deep/2", b"x")
        assert (old.exists(), fresh.exists()) == (False, True)

    def test_a_failed_write_leaves_no_draft(self, storage, replica):
        storage.write("a/b/c", b"x")
        with pytest.raises(ReplicaFailed):
            storage.write("a/b", b"a folder has this name")
        assert sorted(path.name for path in replica.folder.rglob("*")) == ["a", "b", "c"]

    def test_a_replica_whose_place_is_gone_does_not_look_empty(self, replica, tmp_path):
        with storage_at(replica.address.replace("/replica", "/disk/replica"), tmp_path) as storage:
            for call in calls_of(storage):
                with pytest.raises(ReplicaFailed, match=r"there is no folder \S*/disk\. Make it, or mount"):
                    call()
        assert list(replica.folder.parent.iterdir()) == []

    def test_a_file_in_the_replicas_place_does_not_look_empty(self, storage, replica):
        replica.folder.touch()
        with pytest.raises(ReplicaFailed):
            storage.names()
        with pytest.raises(ReplicaFailed):
            storage.read("a/b")


def calls_of(storage):
    """One call of each kind that has an answer for what is missing."""
    return [
        storage.names,
        lambda: storage.read("a/b"),
        lambda: storage.size_of("a"),
        lambda: storage.delete("a/c"),
        lambda: storage.write("a/b", b"x"),
        lambda: storage.for_litestream("a/ledger"),
    ]

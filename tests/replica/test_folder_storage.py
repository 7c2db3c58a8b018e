"""A replica in a folder. tests/interop/test_storage.py holds SFTP and S3 to the same contract."""

import os
import shutil
import subprocess
import sys

import pytest

from service.replica.storage import ReplicaFailed
from tests.support.storage_contract import TreeContract, calls_of, storage_at
from tools.harness.replica_servers import FolderReplica


@pytest.fixture
def replica(tmp_path):
    (tmp_path / "share").mkdir()
    return FolderReplica(tmp_path / "share")


class TestFolder(TreeContract):
    @pytest.mark.parametrize("was_made", [False, True])
    def test_all_is_private_whatever_the_umask(self, storage, replica, was_made):
        umask = os.umask(0)
        try:
            if was_made:
                replica.folder.mkdir()
            storage.write("a/b/c/file", b"x")
            storage.for_litestream("a/ledger")
        finally:
            os.umask(umask)
        assert {path.stat().st_mode & 0o077 for path in (replica.folder, *replica.folder.rglob("*"))} == {0}

    def test_a_folder_with_other_uses_keeps_its_mode(self, storage, replica):
        (replica.folder / "rotas").mkdir(parents=True)
        replica.folder.chmod(0o755)
        storage.write("a/file", b"x")
        assert [path.stat().st_mode & 0o777 for path in (replica.folder, replica.folder / "a")] == [0o755, 0o700]

    def test_nothing_is_deleted_through_a_link(self, storage, replica, tmp_path):
        (tmp_path / "other").mkdir()
        (tmp_path / "other/kept").touch()
        storage.write("a/file", b"x")
        for name in ("a/link", "link"):
            (replica.folder / name).symlink_to(tmp_path / "other")
        storage.delete("a")
        storage.delete("link")
        assert storage.names() == []
        assert (tmp_path / "other/kept").exists()

    def test_a_share_that_is_not_mounted_is_neither_empty_nor_written(self, storage, replica, tmp_path, monkeypatch):
        mounts = {"/", str(replica.folder.parent)}
        monkeypatch.setattr(os.path, "ismount", lambda path: str(path) in mounts)  # only root could mount one
        storage.write("a/b", b"x")
        shutil.move(replica.folder, tmp_path / "away")
        mounts.remove(str(replica.folder.parent))
        with storage_at(replica.address, tmp_path) as restarted:
            for call in calls_of(restarted):
                with pytest.raises(ReplicaFailed, match=r"nothing is mounted on \S+/share\. Mount it"):
                    call()
            assert not replica.folder.exists()
            shutil.move(tmp_path / "away", replica.folder)
            mounts.add(str(replica.folder.parent))
            assert restarted.read("a/b") == b"x"


def test_a_share_that_hangs_is_given_up_and_used_again_when_it_wakes(replica, tmp_path, monkeypatch):
    monkeypatch.setattr("service.replica.storage.SILENCE_S", 0.5)
    replica.folder.mkdir()
    os.mkfifo(replica.folder / "hung")  # opening it waits for a writer
    with storage_at(replica.address, tmp_path) as storage:
        for call in (lambda: storage.read("hung"), storage.names):
            with pytest.raises(ReplicaFailed, match="it does not answer"):
                call()
        (replica.folder / "hung").write_bytes(b"")
        assert storage.names() == ["hung"]


def test_a_folder_loads_no_library_for_sftp_or_s3():
    code = "import sys, service.app, service.replica.replicator; print({'paramiko', 'obstore'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"

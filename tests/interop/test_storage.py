"""A replica on real SFTP and S3 servers, as Pitwatch reaches it and as Litestream does."""

import os
import socket
import subprocess
import uuid
from urllib.parse import quote

import pytest

from service.ledger.events.cases import Blank
from service.ledger.ledger import Ledger, Receipt
from service.replica.litestream import Litestream, drop_cut_files, fetch_ledger, has_snapshot
from service.replica.storage import ReplicaFailed
from tests.support.storage_contract import StorageContract, TreeContract, calls_of, storage_at
from tools.harness.replica_servers import SECRET, USER, write_ssh_key
from tools.harness.venue import wait_for

WRITTEN_SECRET = quote(SECRET, safe="")


@pytest.fixture
def rclone_caches():
    return False


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The user's ~/.ssh, which is empty."""
    (tmp_path / "home/.ssh").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return tmp_path / "home/.ssh"


def copy_ledger(block, folder):
    """Has Litestream copy a small ledger. Gives the hash of its last event."""
    database = folder / f"{uuid.uuid4()}.db"
    with Ledger(database, create=True) as ledger:
        ledger.append("T1", [Blank()], receipt=Receipt("first", b""))
        run = Litestream(database.with_suffix(".work"), database, block, "replicate", "-once", "-force-snapshot")
        run.has_finished(wait_s=None)
        return ledger.entry(ledger.last_id()).hash


def assert_litestream_follows(storage, tmp_path):
    assert not has_snapshot(storage, "a/ledger")
    last_hash = copy_ledger(storage.for_litestream("a/ledger"), tmp_path)
    assert has_snapshot(storage, "a/ledger")
    size = storage.size_of("a/ledger")
    drop_cut_files(storage, "a/ledger")
    assert storage.size_of("a/ledger") == size > 0
    fetch_ledger(storage, "a/ledger", tmp_path / "fetched.db", tmp_path / "fetching")
    with Ledger(tmp_path / "fetched.db") as fetched:
        assert fetched.entry(fetched.last_id()).hash == last_hash


def assert_every_call_fails(address, tmp_path, cause):
    with storage_at(address, tmp_path) as storage:
        for call in calls_of(storage):
            with pytest.raises(ReplicaFailed, match=cause) as failed:
                call()
            assert "s3cr3t" not in str(failed.value)


def write_with_a_cut(storage, replica, name):
    replica.link.refuse_after(3_000_000)
    with pytest.raises(ReplicaFailed, match=r"connection was (refused|lost)"):
        storage.write(name, bytes(20_000_000))
    replica.link.mend()


def known_as(replica):
    return f"[127.0.0.1]:{replica.link.port}"


class ServerContract(StorageContract):
    """What every server must do besides."""

    def test_litestream_reaches_the_same_place(self, storage, tmp_path):
        assert_litestream_follows(storage, tmp_path)

    def test_a_server_that_has_stopped_is_reached_again(self, storage, replica, tmp_path):
        storage.write("a/b", b"kept")
        replica.link.refuse()
        with pytest.raises(ReplicaFailed, match=r"connection was (refused|lost)"):
            storage.names()
        assert_every_call_fails(replica.address, tmp_path, "the connection was refused")
        replica.link.mend()
        assert storage.read("a/b") == b"kept"

    def test_a_silent_server_is_given_up_and_reached_again(self, replica, tmp_path, monkeypatch):
        monkeypatch.setattr("service.replica.storage.SILENCE_S", 2)
        with storage_at(replica.address, tmp_path) as storage:
            storage.write("a/b", b"kept")
            replica.link.go_silent()
            for call in (lambda: storage.read("a/b"), storage.names, lambda: storage.write("a/b", bytes(10**7))):
                with pytest.raises(ReplicaFailed, match="it does not answer"):
                    call()
            replica.link.mend()
            assert storage.read("a/b") == b"kept"

    def test_a_file_that_is_cut_on_its_way_is_not_there(self, storage, replica):
        storage.write("a/b", b"kept")
        write_with_a_cut(storage, replica, "a/c")
        wait_for(lambda: storage.names("a") == ["b"], "the server to notice the cut")

    def test_a_file_that_is_cut_on_its_way_back_is_not_taken_for_whole(self, storage, replica):
        storage.write("a/b", bytes(8_000_000))
        replica.link.refuse_after(3_000_000)
        with pytest.raises(ReplicaFailed, match=r"connection was (refused|lost)"):
            storage.read("a/b")


class SftpContract(ServerContract, TreeContract):
    def test_a_file_that_is_cut_on_its_way_leaves_the_old_one(self, storage, replica):
        """S3 promises this itself, though rclone's S3 server does not keep the promise."""
        storage.write("a/b", b"kept")
        write_with_a_cut(storage, replica, "a/b")
        assert storage.read("a/b") == b"kept"


@pytest.mark.parametrize("kind", ["sftp", "s3"])
def test_a_large_folder_is_listed_and_deleted(kind, make_replica, tmp_path):
    replica = make_replica(kind, caches=True)
    (replica.folder / "a/many").mkdir(parents=True)
    for number in range(1200):
        (replica.folder / f"a/many/{number}").write_bytes(b"x")
    with storage_at(replica.address, tmp_path) as storage:
        assert len(storage.names("a/many")) == storage.size_of("a") == 1200
        storage.delete("a")
        assert storage.names() == []


class TestRcloneSftp(SftpContract):
    @pytest.fixture
    def replica(self, make_replica):
        return make_replica("sftp")

    def test_a_wrong_password_is_named(self, replica, tmp_path):
        assert_every_call_fails(replica.address.replace("%2F", "x"), tmp_path, "the user name or the password is wrong")

    def test_a_refused_login_is_not_tried_again_at_once(self, replica, tmp_path):
        with storage_at(replica.address.replace("%2F", "x"), tmp_path) as storage:
            for _ in range(2):
                with pytest.raises(ReplicaFailed, match="password is wrong"):
                    storage.names()
                replica.link.refuse()  # so that a second try would fail differently

    def test_another_kind_of_server_is_named(self, make_replica, tmp_path):
        address = f"sftp://{USER}:{WRITTEN_SECRET}@127.0.0.1:{make_replica('s3').link.port}/replica"
        assert_every_call_fails(address, tmp_path, "not an SSH server")

    def test_a_changed_host_key_is_refused_by_both_until_the_remedy_is_run(self, storage, replica, tmp_path):
        block = storage.for_litestream("a/ledger")
        replica.change_host_keys()
        with pytest.raises(ReplicaFailed, match="host key mismatch"):
            copy_ledger(block, tmp_path)
        assert_every_call_fails(replica.address, tmp_path, "host key has changed")
        assert not any(path.is_file() for path in replica.folder.rglob("*"))
        with pytest.raises(ReplicaFailed) as failed:
            storage.names()
        subprocess.run(str(failed.value).split("`")[1], shell=True, check=True)
        assert_litestream_follows(storage, tmp_path)

    def test_the_users_known_hosts_outweigh_the_key_first_seen(self, storage, replica, home, tmp_path):
        assert storage.names() == []
        other = write_ssh_key(tmp_path / "other")
        (home / "known_hosts").write_text(f"@cert-authority * {other}\nrubbish\n|1|x a b\n[127.0.0.*]:* {other}\n")
        assert_every_call_fails(replica.address, tmp_path, r"host key has changed.*home/\.ssh/known_hosts")


class TestOpenSsh(SftpContract):
    @pytest.fixture
    def replica(self, make_replica):
        return make_replica("openssh")

    def test_all_is_private_whatever_the_servers_umask(self, storage, replica):
        storage.write("a/b/file", b"x")
        storage.for_litestream("a/ledger")
        assert {path.stat().st_mode & 0o077 for path in (replica.folder, *replica.folder.rglob("*"))} == {0}

    def test_a_folder_that_may_not_be_read_does_not_look_empty(self, storage, replica, tmp_path):
        storage.write("a/b", b"x")
        replica.folder.chmod(0)
        assert_every_call_fails(replica.address, tmp_path, "permission was denied")
        replica.folder.chmod(0o700)

    def test_a_name_in_another_encoding_is_named(self, storage, replica):
        storage.write("a", b"x")
        (replica.folder / os.fsdecode(b"caf\xe9")).touch()
        with pytest.raises(ReplicaFailed, match="not in UTF-8"):
            storage.names()

    def test_the_users_usual_key_is_found(self, replica, home, tmp_path):
        address = replica.address.partition("?")[0]
        assert_every_call_fails(address, tmp_path, "the address has no password")
        write_ssh_key(home / "id_ed25519")
        assert_every_call_fails(address, tmp_path, "does not let this user in with the key")
        (home / "id_rsa").write_bytes(replica.key_file.read_bytes())
        with storage_at(address, tmp_path) as storage:
            assert_litestream_follows(storage, tmp_path)

    def test_a_path_may_start_from_the_users_home(self, replica, tmp_path):
        with storage_at(replica.address.replace(str(replica.folder), "/~/replica"), tmp_path) as storage:
            assert_litestream_follows(storage, tmp_path)
        assert (replica.folder / "a/ledger/ltx").is_dir()

    def test_a_server_that_takes_no_passwords_says_so(self, replica, tmp_path):
        address = replica.address.partition("?")[0].replace("@", f":{WRITTEN_SECRET}@")
        assert_every_call_fails(address, tmp_path, "the server takes no passwords")

    def test_a_key_that_cannot_be_used_is_named(self, replica, tmp_path):
        address = replica.address.partition("?")[0]
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "a phrase", "-f", tmp_path / "locked"], check=True)
        assert_every_call_fails(f"{address}?key=locked", tmp_path, "has a passphrase")
        assert_every_call_fails(f"{address}?key=locked.pub", tmp_path, "is not a private key")
        assert_every_call_fails(f"{address}?key=lost", tmp_path, "lost cannot be read")

    def test_a_server_with_one_channel_to_a_login_deletes_too(self, make_replica, tmp_path):
        replica = make_replica("openssh", settings="MaxSessions 1")
        with storage_at(replica.address, tmp_path) as storage:
            storage.write("a/first", b"x")
            for number in range(300):
                (replica.folder / f"a/{number}").touch()
            storage.delete("a")
            assert storage.names() == []


@pytest.mark.parametrize("kind", ["sftp", "openssh"])
def test_litestream_is_told_the_host_key_that_it_will_be_shown(kind, make_replica, home, tmp_path):
    """`ssh` records the Ed25519 key, and Litestream asks for the ECDSA one."""
    replica = make_replica(kind)
    (home / "known_hosts").write_text(f"{known_as(replica)} {replica.host_keys['ed25519']}\n")
    subprocess.run(["ssh-keygen", "-H", "-f", home / "known_hosts"], check=True)
    with storage_at(replica.address, tmp_path) as storage:
        assert_litestream_follows(storage, tmp_path)
    assert not (tmp_path / "own").exists()


class TestS3(ServerContract):
    @pytest.fixture
    def replica(self, make_replica):
        return make_replica("s3")

    def test_wrong_keys_and_a_wrong_bucket_are_named(self, replica, tmp_path):
        assert_every_call_fails(replica.address.replace("%2F", "x"), tmp_path, "the access key or its secret is wrong")
        assert_every_call_fails(replica.address.replace(USER, "x"), tmp_path, "the access key or its secret is wrong")
        assert_every_call_fails(replica.address.replace("@bucket", "@other"), tmp_path, "there is no such bucket")

    def test_keys_may_come_from_the_environment(self, replica, tmp_path, monkeypatch):
        address = f"s3://bucket?endpoint={replica.endpoint}"
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", USER)
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)
        with storage_at(address, tmp_path) as storage:
            assert_litestream_follows(storage, tmp_path)

    def test_nothing_else_in_the_environment_leads_elsewhere(self, storage, tmp_path, monkeypatch):
        with socket.create_server(("127.0.0.1", 0)) as elsewhere:
            url = f"http://127.0.0.1:{elsewhere.getsockname()[1]}"
            for name in ("AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT", "HTTP_PROXY", "http_proxy"):
                monkeypatch.setenv(name, url)
            for name in (
                "AWS_ACCESS_KEY_ID",
                "AWS_SECRET_ACCESS_KEY",
                "AWS_SESSION_TOKEN",
                "AWS_PROFILE",
                "AWS_REGION",
            ):
                monkeypatch.setenv(name, "another")
            assert_litestream_follows(storage, tmp_path)
            elsewhere.setblocking(False)
            with pytest.raises(BlockingIOError):
                elsewhere.accept()

    def test_a_venues_own_authority_is_trusted_by_both_once_named(self, make_replica, tmp_path):
        new_key = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
        for command in (
            f"{new_key} -subj /CN=Venue -keyout ca.key -out ca.crt",
            f"{new_key} -subj /CN=store -keyout s3.key -out s3.crt -CA ca.crt -CAkey ca.key"
            " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
        ):
            subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
        replica = make_replica("s3", tls=(tmp_path / "s3.crt", tmp_path / "s3.key"))
        assert_every_call_fails(replica.address, tmp_path, "its certificate is not trusted")
        assert_every_call_fails(f"{replica.address}&ca=ca.key", tmp_path, "holds no certificate")
        assert_every_call_fails(f"{replica.address}&ca=lost", tmp_path, "lost cannot be read")
        with storage_at(f"{replica.address}&ca=ca.crt", tmp_path) as storage:
            assert_litestream_follows(storage, tmp_path)

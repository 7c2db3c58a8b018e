"""Empty replicas for tests and benchmarks: a folder, and real SFTP and S3 servers on loopback.

Each is a context manager. Its `address` is the text for `replica:`, and its `folder` is where the files really lie.
A server also has a `link`, with `refuse()`, `go_silent()` and `mend()`.
"""

import socket
import subprocess
from contextlib import suppress
from urllib.parse import quote

from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

from tools.harness.relay import Link
from tools.harness.venue import free_port, wait_for

USER = "pitwatch"
SECRET = "s3cr3t/of+the:replica"


def write_ssh_key(path, key=None):
    """Writes a private key, and its public half beside it. Gives the public half."""
    key = key or ed25519.Ed25519PrivateKey.generate()
    path.touch(0o600)
    path.write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption()))
    public = key.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).decode()
    path.with_suffix(".pub").write_text(f"{public}\n")
    return public


class FolderReplica:
    def __init__(self, work):
        self.folder = work / "replica"
        self.address = str(self.folder)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass


class ServedReplica:
    """A server's process, behind a link that can be cut."""

    def __init__(self, work):
        self._work = work
        self._served = work / "served"
        self._served.mkdir()
        self._port = free_port()
        self.link = Link(("127.0.0.1", self._port))

    def __enter__(self):
        self._start()
        return self

    def __exit__(self, *_):
        with self.link:
            self._stop()

    def _command(self):
        raise NotImplementedError

    def _rclone(self, protocol, *options):
        # With no cache of folders, the server sees at once what a test does to its files.
        own_files = ["--config", self._work / "rclone.conf", "--cache-dir", self._work / "cache"]
        serving = ["--addr", f"127.0.0.1:{self._port}", "--dir-cache-time", "0s"]
        return ["rclone", "serve", protocol, self._served, *own_files, *serving, *options]

    def _start(self):
        with (self._work / "server.log").open("a") as log:
            self._process = subprocess.Popen(self._command(), stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        wait_for(self._is_listening, "the replica's server")

    def _is_listening(self):
        assert self._process.poll() is None, (self._work / "server.log").read_text()
        with suppress(OSError), socket.create_connection(("127.0.0.1", self._port)):
            return True
        return False

    def _stop(self):
        self._process.kill()
        self._process.wait()


class SftpReplica(ServedReplica):
    """Rclone's SFTP server, which takes a password. Like most servers, it has host keys of more than one type."""

    def __init__(self, work):
        super().__init__(work)
        self.folder = self._served / "replica"
        self.address = f"sftp://{USER}:{quote(SECRET, safe='')}@127.0.0.1:{self.link.port}/replica"
        self._write_host_keys()

    def change_host_keys(self):
        """Starts the server again with new keys, as if it had been installed afresh."""
        self._stop()
        self.link.cut()
        self._write_host_keys()
        self._start()
        self.link.mend()

    def _write_host_keys(self):
        self.host_keys = {
            "ed25519": write_ssh_key(self._work / "ed25519"),
            "ecdsa": write_ssh_key(self._work / "ecdsa", ec.generate_private_key(ec.SECP256R1())),
        }

    def _command(self):
        keys = [f"--key={self._work / name}" for name in self.host_keys]
        return self._rclone("sftp", "--user", USER, "--pass", SECRET, "--authorized-keys", "", *keys)


class S3Replica(ServedReplica):
    """Rclone's S3 server. `tls` is the files of a certificate for 127.0.0.1 and of its key."""

    def __init__(self, work, tls=None):
        super().__init__(work)
        self._tls = tls
        self.folder = self._served / "bucket" / "replica"
        self.folder.parent.mkdir()
        self.endpoint = f"{'https' if tls else 'http'}://127.0.0.1:{self.link.port}"
        self.address = f"s3://{USER}:{quote(SECRET, safe='')}@bucket/replica?endpoint={self.endpoint}"

    def _command(self):
        tls = ["--cert", self._tls[0], "--key", self._tls[1]] if self._tls else []
        return self._rclone("s3", "--auth-key", f"{USER},{SECRET}", *tls)


REPLICA_KINDS = {"folder": FolderReplica, "sftp": SftpReplica, "s3": S3Replica}

"""Empty replicas for tests and benchmarks: a folder, and real SFTP and S3 servers on loopback.

Each is a context manager. Its `address` is the text for `replica:`, and its `folder` is where the files really lie.
A server also has a `link`, with `refuse()`, `go_silent()` and `mend()`.
"""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

from tools.harness.relay import Link
from tools.harness.venue import free_port, wait_for

USER = "pitwatch"
SECRET = "s3cr3t/of+the:replica"

_SPARE_ID = 54321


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
    """A server's process, behind a link that can be cut.

    Without `caches`, rclone sees at once what a test does to its files, but it then keeps a core busy.
    """

    def __init__(self, work, caches=True):
        self._caches = caches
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
        own_files = ["--config", self._work / "rclone.conf", "--cache-dir", self._work / "cache"]
        serving = ["--addr", f"127.0.0.1:{self._port}", "--dir-cache-time", "5m" if self._caches else "0s"]
        return ["rclone", "serve", protocol, self._served, *own_files, *serving, *options]

    def _start(self, **options):
        with (self._work / "server.log").open("a") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self._process = subprocess.Popen(self._command(), **streams, **options)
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

    def __init__(self, work, caches=True):
        super().__init__(work, caches)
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


class OpenSshReplica(SftpReplica):
    """OpenSSH's server, which takes `key_file`. It greets its users, and its umask is 0.

    It never runs as root, and knows none of the machine's accounts: nss_wrapper shows it one made-up user instead.
    Since that user may not enter root's test folder, it has a folder of its own.
    """

    def __init__(self, _work, settings=""):
        super().__init__(Path(tempfile.mkdtemp(prefix="pitwatch-sshd-")))
        self._uid = os.getuid() or _SPARE_ID
        self._gid = os.getgid() if os.getuid() else _SPARE_ID
        (self._work / "passwd").write_text(f"{USER}:x:{self._uid}:{self._gid}::{self._served}:/bin/sh\n")
        (self._work / "group").write_text(f"{USER}:x:{self._gid}:\n")
        self.key_file = self._work / "login"
        write_ssh_key(self.key_file)
        self.address = f"sftp://{USER}@127.0.0.1:{self.link.port}{self.folder}?key={self.key_file}"
        (self._work / "greeting").write_text("Authorised users only.\n")
        (self._work / "sshd_config").write_text(f"""
            {settings}
            ListenAddress 127.0.0.1:{self._port}
            HostKey {self._work}/ed25519
            HostKey {self._work}/ecdsa
            AuthorizedKeysFile {self._work}/login.pub
            Banner {self._work}/greeting
            PasswordAuthentication no
            KbdInteractiveAuthentication no
            StrictModes no
            PerSourcePenalties no
            PidFile none
            DisableForwarding yes
            ForceCommand internal-sftp -u 0
            Subsystem sftp internal-sftp
        """)

    def __exit__(self, *_):
        super().__exit__()
        shutil.rmtree(self._work)

    def _start(self):
        for path in (self._work, *self._work.iterdir()):
            os.chown(path, self._uid, self._gid)
        made_up_user = {
            "LD_PRELOAD": Path(self._command()[0]).parents[1] / "lib/libnss_wrapper.so",
            "NSS_WRAPPER_PASSWD": self._work / "passwd",
            "NSS_WRAPPER_GROUP": self._work / "group",
        }
        super()._start(env=made_up_user, user=self._uid, group=self._gid, extra_groups=None if os.getuid() else [])

    def _command(self):
        return [shutil.which("sshd") or "sshd", "-D", "-e", "-f", self._work / "sshd_config"]


class S3Replica(ServedReplica):
    """Rclone's S3 server. `tls` is the files of a certificate for 127.0.0.1 and of its key."""

    def __init__(self, work, caches=True, tls=None):
        super().__init__(work, caches)
        self._tls = tls
        self.folder = self._served / "bucket" / "replica"
        self.folder.parent.mkdir()
        self.endpoint = f"{'https' if tls else 'http'}://127.0.0.1:{self.link.port}"
        self.address = f"s3://{USER}:{quote(SECRET, safe='')}@bucket/replica?endpoint={self.endpoint}"

    def _command(self):
        tls = ["--cert", self._tls[0], "--key", self._tls[1]] if self._tls else []
        return self._rclone("s3", "--auth-key", f"{USER},{SECRET}", *tls)


REPLICA_KINDS = {"folder": FolderReplica, "sftp": SftpReplica, "openssh": OpenSshReplica, "s3": S3Replica}

"""Decides whether an SFTP server is the one that it was before. Whoever stood in for it would be sent live cards.

The user's `known_hosts` decides if it has the host. Otherwise the key that was first seen does, which is kept in the
same form in the server's own folder.
"""

import shlex
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from paramiko import HostKeys, PKey, SSHException

from hardware.whole_files import write_whole
from service.config.replica_address import SSH_PORT, SftpAddress
from service.replica.storage import StorageFault

_KNOWN_HOSTS = ("~/.ssh/known_hosts", "/etc/ssh/ssh_known_hosts")


class KnownHost:
    """What is known of one server's keys. A key is written as its type, a space and its base64."""

    def __init__(self, address: SftpAddress, own_folder: Path) -> None:
        self._name = address.host if address.port == SSH_PORT else f"[{address.host}]:{address.port}"
        self._own_file = own_folder / "known_hosts"
        self._keys: set[str] = set()
        self._file = self._own_file
        for file in (*_users_files(), self._own_file):
            if keys := self._keys_in(file):
                self._keys = keys
                self._file = file
                break

    def has_key_for(self, algorithm: str) -> bool:
        key_type = "ssh-rsa" if algorithm.startswith("rsa-") else algorithm
        return any(key.startswith(f"{key_type} ") for key in self._keys)

    def check(self, key: PKey) -> None:
        """Raises StorageFault if other keys are known for the server."""
        if self._keys and key_text(key) not in self._keys:
            forget = shlex.join(["ssh-keygen", "-R", self._name, "-f", str(self._file)])
            raise StorageFault(
                "the server's host key has changed, so another machine may be standing in for it. Ask its keeper "
                f"whether the new key is {key.fingerprint}. If it is, run `{forget}`"
            )

    def remember(self, key: PKey) -> None:
        """Keeps the key of a server that has been reached for the first time."""
        if self._keys:
            return
        line = f"{self._name} {key_text(key)}"
        try:
            self._own_file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(self._own_file, "\n".join([*_lines_of(self._own_file), line, ""]).encode())
        except OSError as error:
            raise StorageFault(f"its host key cannot be kept in {self._own_file} ({error.strerror})") from error

    def _keys_in(self, file: Path) -> set[str]:
        """Reads the lines here, since Paramiko knows no patterns and gives up at a line such as `@cert-authority`."""
        keys = set()
        for line in _lines_of(file):
            match line.split():
                case [hosts, key_type, key, *_] if hosts[0] not in "#@" and self._is_among(hosts.split(",")):
                    keys.add(f"{key_type} {key}")
        return keys

    def _is_among(self, patterns: list[str]) -> bool:
        is_excluded = any(self._matches(pattern[1:]) for pattern in patterns if pattern.startswith("!"))
        return not is_excluded and any(map(self._matches, patterns))

    def _matches(self, pattern: str) -> bool:
        if not pattern.startswith("|1|"):
            return fnmatchcase(self._name, pattern.lower().replace("[", "[[]"))
        with suppress(ValueError, AssertionError, SSHException):  # a damaged line
            return HostKeys.hash_host(self._name, pattern) == pattern
        return False


def key_text(key: PKey) -> str:
    return f"{key.get_name()} {key.get_base64()}"


def _users_files() -> list[Path]:
    files = []
    for name in _KNOWN_HOSTS:
        with suppress(RuntimeError):  # a service's user may have no home
            files.append(Path(name).expanduser())
    return files


def _lines_of(file: Path) -> list[str]:
    try:
        return file.read_text(errors="replace").splitlines()
    except (FileNotFoundError, NotADirectoryError, PermissionError):  # systemd may hide the home folder
        return []

"""Logs in to an SFTP server, in only those ways that Litestream can follow."""

import logging
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import paramiko

from service.config.replica_address import SftpAddress
from service.replica import storage
from service.replica.host_keys import KnownHost, key_text
from service.replica.storage import StorageFault

# Paramiko logs a traceback for each failure that it also raises.
logging.getLogger("paramiko").setLevel(logging.CRITICAL)

_REST_AFTER_REFUSAL_S = 30  # or a server would soon shut this machine out for guessing
_USUAL_KEYS = ("id_ed25519", "id_ecdsa", "id_rsa")
_LITESTREAMS_ORDER = (
    "ecdsa-sha2-nistp256",
    "ecdsa-sha2-nistp384",
    "ecdsa-sha2-nistp521",
    "rsa-sha2-256",
    "rsa-sha2-512",
    "ssh-ed25519",
)
"""The types of host key in the order in which Litestream asks for them. It is shown the first that the server has."""


class _ReportingSocket(socket.socket):
    """A socket that says when it has heard from the other end."""

    on_heard: Callable[[], None]

    def recv(self, size: int, flags: int = 0, /) -> bytes:
        received = super().recv(size, flags)
        self.on_heard()
        return received


class SshSession:
    """One login at a time. `close` may be called from another thread, and ends whatever is waiting for the server."""

    def __init__(self, address: SftpAddress, own_folder: Path, on_heard: Callable[[], None]) -> None:
        self._address = address
        self._own_folder = own_folder
        self._on_heard = on_heard
        self._transport: paramiko.Transport | None = None
        self._refusal = ""
        self._next_try_s = 0.0
        self.key_file: Path | None = None  # the private key that the server took

    @property
    def is_open(self) -> bool:
        return self._transport is not None and self._transport.is_authenticated()

    def open(self) -> None:
        if time.monotonic() < self._next_try_s:
            raise StorageFault(self._refusal)
        known = KnownHost(self._address, self._own_folder)
        transport = self._log_in_by_password(known) if self._address.password else self._log_in_by_key(known)
        known.remember(transport.get_remote_server_key())

    def close(self) -> None:
        if self._transport:
            self._transport.close()

    def open_sftp(self) -> paramiko.SFTPClient:
        assert self._transport
        client = paramiko.SFTPClient.from_transport(self._transport)
        assert client
        return client

    def host_key_for_litestream(self) -> str:
        """Gives the key that the server will show Litestream, which can be told of only one.

        That may be of another type than the key that is known. A new exchange of keys within this session shows it,
        and since this session was checked, only the true server can answer.
        """
        assert self._transport
        if self._transport.get_remote_server_key().get_name() != _LITESTREAMS_ORDER[0]:
            self._transport.get_security_options().key_types = _LITESTREAMS_ORDER
            self._transport.renegotiate_keys()
        return key_text(self._transport.get_remote_server_key())

    def _log_in_by_password(self, known: KnownHost) -> paramiko.Transport:
        transport = self._reach(known)
        try:
            transport.auth_password(self._address.user, self._address.password, fallback=False)
        except paramiko.BadAuthenticationType:
            raise self._refused("the server takes no passwords. Use a key, with ?key=FILE") from None
        except paramiko.AuthenticationException:
            if not transport.is_active():
                raise StorageFault(storage.LOST) from None
        if not transport.is_authenticated():
            raise self._refused("the user name or the password is wrong")
        return transport

    def _log_in_by_key(self, known: KnownHost) -> paramiko.Transport:
        keys = _private_keys(self._address)
        for file, key in keys.items():
            transport = self._reach(known)  # some servers take only one of Paramiko's tries on a connection
            with suppress(paramiko.AuthenticationException):
                transport.auth_publickey(self._address.user, key)
            if transport.is_authenticated():
                self.key_file = file
                return transport
            if not transport.is_active():
                raise StorageFault(storage.LOST)
        raise self._refused(f"the server does not let this user in with the key {' or '.join(map(str, keys))}")

    def _refused(self, cause: str) -> StorageFault:
        self._refusal = cause
        self._next_try_s = time.monotonic() + _REST_AFTER_REFUSAL_S
        return StorageFault(cause)

    def _reach(self, known: KnownHost) -> paramiko.Transport:
        """Connects, and checks the host key before any secret is sent."""
        self.close()
        try:
            plain = socket.create_connection((self._address.host, self._address.port), storage.SILENCE_S)
        except socket.gaierror:
            raise StorageFault(storage.UNKNOWN_HOST) from None
        line = _ReportingSocket(fileno=plain.detach())
        line.on_heard = self._on_heard
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._transport = transport = paramiko.Transport(line)
        known_types_first = sorted(_LITESTREAMS_ORDER, key=known.has_key_for, reverse=True)
        transport.get_security_options().key_types = known_types_first
        try:
            transport.start_client()
        except paramiko.ssh_exception.IncompatiblePeer:
            raise StorageFault("the server offers only encryption that is too old to be safe") from None
        except (paramiko.SSHException, EOFError):
            raise StorageFault("the connection was closed, or what answers there is not an SSH server") from None
        known.check(transport.get_remote_server_key())
        return transport


def _private_keys(address: SftpAddress) -> dict[Path, paramiko.PKey]:
    """Gives the key that the address names, or else those of the user's usual ones that can be used."""
    if address.key_file:
        return {address.key_file: _private_key(address.key_file)}
    keys = {}
    for name in _USUAL_KEYS:
        with suppress(StorageFault, RuntimeError):  # a service's user may have no home
            file = Path.home() / ".ssh" / name
            keys[file] = _private_key(file)
    if not keys:
        raise StorageFault(
            "the address has no password, and ~/.ssh has no key without a passphrase. "
            "Write sftp://user:password@host/folder, or add ?key=FILE"
        )
    return keys


def _private_key(file: Path) -> paramiko.PKey:
    try:
        return paramiko.PKey.from_path(file)
    except OSError as error:
        raise StorageFault(f"the key {file} cannot be read ({error.strerror})") from None
    except (TypeError, ValueError, paramiko.SSHException, paramiko.pkey.UnknownKeyType):
        raise StorageFault(f"{file} is not a private key in OpenSSH's form, or it has a passphrase") from None

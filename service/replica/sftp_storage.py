"""A replica on an SFTP server."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path, PurePosixPath

from paramiko import SFTPAttributes, SFTPClient, SFTPError, SSHException

from service.config.replica_address import SftpAddress, host_and_port
from service.games.game import Json
from service.replica import storage
from service.replica.ssh_session import SshSession
from service.replica.storage import StorageFault
from service.replica.tree_storage import PRIVATE_FILE, TreeEntry, TreeStorage

_PACKET_BYTES = 32768
_MOST_CHANNELS = 8  # OpenSSH allows ten
_FILES_PER_CHANNEL = 100


class SftpStorage(TreeStorage):
    _client: SFTPClient

    def __init__(self, address: SftpAddress, own_folder: Path) -> None:
        super().__init__(address, address.path)
        self._server = address
        self._session = SshSession(address, own_folder, on_heard=self._limit.note_progress)

    def close(self) -> None:
        self._session.close()

    def _connect(self) -> None:
        if self._session.is_open and self._has_channel():
            return
        self._session.open()
        try:
            self._client = self._session.open_sftp()
        except SSHException:
            if not self._session.is_open:
                raise
            raise StorageFault("the server lets this user in, but offers no SFTP") from None

    def _has_channel(self) -> bool:
        channel = self._client.get_channel()
        return channel is not None and not channel.closed

    def _cause_of(self, error: Exception) -> str | None:
        if isinstance(error, SSHException | SFTPError | EOFError):
            return storage.LOST
        if isinstance(error, UnicodeError):
            return "a file's name is not in UTF-8. Give the replica a folder of its own"
        if type(error) is OSError and not error.errno:  # SFTP has no code for a full disk, among much else
            return f"the server answered “{error}”, so its disk may be full" if self._session.is_open else storage.LOST
        return super()._cause_of(error)

    def _entry(self, path: PurePosixPath, *, follow_link: bool = True) -> TreeEntry:
        look_up = self._client.stat if follow_link else self._client.lstat
        return _entry_of(path, look_up(str(path)))

    def _list(self, folder: PurePosixPath) -> list[TreeEntry]:
        return [_entry_of(folder / found.filename, found) for found in self._client.listdir_attr(str(folder))]

    def _read_file(self, path: PurePosixPath, last: int | None) -> bytes:
        with self._client.open(str(path), "rb") as file:
            size = file.stat().st_size or 0
            if last is not None:
                file.seek(max(0, size - last))
            elif size > _PACKET_BYTES:
                file.prefetch(size)
            content = file.read()
        if not self._has_channel():  # Paramiko may take the end of the connection for the end of the file
            raise StorageFault(storage.LOST)
        return content

    def _write_file(self, path: PurePosixPath, content: bytes) -> None:
        with self._client.open(str(path), "wb") as file:
            with suppress(OSError):  # the server may keep no modes
                file.chmod(PRIVATE_FILE)
            for start in range(0, len(content), _PACKET_BYTES):
                # Paramiko looks at the answers to earlier packets only when it sends one that it waits for.
                file.set_pipelined(start + _PACKET_BYTES < len(content))
                file.write(content[start : start + _PACKET_BYTES])

    def _replace(self, draft: PurePosixPath, path: PurePosixPath) -> None:
        try:
            self._client.posix_rename(str(draft), str(path))
        except OSError as error:
            if "unsupported" not in str(error).lower():
                raise
            raise StorageFault("the server cannot replace a file in one step, as OpenSSH can") from None

    def _make_folder(self, path: PurePosixPath, mode: int) -> None:
        self._client.mkdir(str(path), mode)

    def _set_mode(self, path: PurePosixPath, mode: int) -> None:
        self._client.chmod(str(path), mode)

    def _remove_files(self, paths: list[PurePosixPath]) -> None:
        """Shares many files among several channels, since each file costs a trip to the server and back."""
        clients = [self._client]
        with ExitStack() as stack:
            with suppress(SSHException):  # the server may allow fewer
                while len(clients) < min(_MOST_CHANNELS, len(paths) // _FILES_PER_CHANNEL):
                    clients.append(stack.enter_context(self._session.open_sftp()))
            shares = [paths[first :: len(clients)] for first in range(len(clients))]
            with ThreadPoolExecutor(len(clients)) as pool:
                list(pool.map(_remove_each, clients, shares))

    def _remove_folder(self, path: PurePosixPath) -> None:
        self._client.rmdir(str(path))

    def _litestream_block(self, path: PurePosixPath) -> Json:
        server = self._server
        login = {"password": server.password} if server.password else {"key-path": str(self._session.key_file)}
        return {
            "type": "sftp",
            "host": host_and_port(server.host, server.port),
            "host-key": self._session.host_key_for_litestream(),
            "user": server.user,
            "path": str(path),
            **login,
        }


def _entry_of(path: PurePosixPath, found: SFTPAttributes) -> TreeEntry:
    return TreeEntry(path, found.st_mode or 0, found.st_size or 0, found.st_mtime or 0)


def _remove_each(client: SFTPClient, paths: list[PurePosixPath]) -> None:
    for path in paths:
        with suppress(FileNotFoundError):
            client.remove(str(path))

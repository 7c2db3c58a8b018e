"""Runs Litestream, which copies the ledger's pages to a replica and puts a ledger together from them.

It is set to do nothing unasked. It reads the log, and so may checkpoint, only when it is told to sync. It takes a
snapshot only at the start of a copy. ledger/held_log.py says why both matter.
"""

import http.client
import os
import shutil
import socket
import subprocess
import threading
from contextlib import closing, suppress
from pathlib import Path

import orjson

from hardware.whole_files import write_whole
from service.basics.processes import start_program
from service.games.game import Json
from service.ledger.store import CHECKPOINT_PAGES
from service.replica.storage import ReplicaFailed, Storage

_NEVER = "2500000h"  # nearly the longest time that Go can hold
_COMPACT_EVERY = ("1m", "1h", "24h")
_SNAPSHOT_LEVEL = ("9", "0009")  # as it is named in a folder, and in a bucket
_MERGE_FAILED = b"compaction failed"
_SOCKET = "control.sock"
_LONGEST_UPLOAD_S = 24 * 3600
_TRAILER_BYTES = 16
_LOGGED_ERROR = b'"level":"ERROR"'


def find_litestream() -> str:
    program = shutil.which("litestream")
    if program is None:
        raise ReplicaFailed("A replica needs the program `litestream`, which is not on the PATH.")
    return program


def _write_settings(work: Path, database: Path, replica: Json) -> Path:
    settings = {
        # A socket's path may have only 107 bytes, and the working folder's own may be longer.
        "socket": {"enabled": True, "path": f"/proc/self/cwd/{_SOCKET}"},
        "logging": {"level": "error", "type": "json", "stderr": True},
        "levels": [{"interval": interval} for interval in _COMPACT_EVERY],
        "snapshot": {"interval": _NEVER, "retention": _NEVER},
        "dbs": [
            {
                "path": str(database),
                "meta-path": str(work / "meta"),
                "monitor-interval": "0s",
                "checkpoint-interval": "0s",
                "min-checkpoint-page-count": CHECKPOINT_PAGES,
                "truncate-page-n": 2**31 - 1,
                "replica": {key: value for key, value in replica.items() if key != "environment"},
            }
        ],
    }
    work.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = work / "litestream.yml"
    write_whole(path, orjson.dumps(settings))  # JSON is YAML too
    return path


def _environment(replica: Json) -> dict[str, str]:
    """Leaves out whatever could lead Litestream to another place or other keys than the replica's address does."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("AWS_", "LITESTREAM_"))}
    no_cloud = {
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    }
    return {**kept, **no_cloud, **replica.get("environment", {})}


class Litestream:
    """One run of the program. It is ended at its first error, or it would take a cut file for a whole one."""

    def __init__(self, work: Path, database: Path, replica: Json, command: str, *options: str) -> None:
        """`work` is a private folder, in which Litestream keeps its place in the copy."""
        self._database = database.resolve()
        work = work.absolute()
        settings = _write_settings(work, self._database, replica)
        (work / _SOCKET).unlink(missing_ok=True)
        words = [find_litestream(), command, "-no-expand-env", "-config", str(settings), *options]
        self._process = start_program(*words, folder=work, environment=_environment(replica))
        self._socket = f"/proc/{self._process.pid}/cwd/{_SOCKET}"
        self._error = ""
        self.failed_to_merge = False
        self._reader = threading.Thread(target=self._read_errors, name="litestream", daemon=True)
        self._reader.start()

    @property
    def is_listening(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(self._socket) == 0

    def has_finished(self, wait_s: float = 0) -> bool:
        """Whether the run is over. Raises ReplicaFailed if it failed."""
        try:
            status = self._process.wait(wait_s)
        except subprocess.TimeoutExpired:
            return False
        self._reader.join()
        if status:
            raise ReplicaFailed(f"Litestream failed: {self._error or f'it ended with status {status}'}.")
        return True

    def read_log(self, timeout_s: float) -> None:
        """Has it take in all that the log holds, and checkpoint if the log is long. The replica is not waited for."""
        self._sync(False, timeout_s)

    def upload(self) -> None:
        """Does the same, and returns once the replica has it all."""
        self._sync(True, _LONGEST_UPLOAD_S)

    def kill(self) -> None:
        """Ends the run. A gentler stop would checkpoint, and wait for the replica."""
        self._process.kill()
        self._process.wait()
        self._reader.join()

    def _sync(self, wait: bool, timeout_s: float) -> None:
        request = {"path": str(self._database), "wait": wait, "timeout": _LONGEST_UPLOAD_S}
        try:
            with closing(http.client.HTTPConnection("localhost")) as connection:
                connection.sock = socket.socket(socket.AF_UNIX)
                connection.sock.settimeout(timeout_s)
                connection.sock.connect(self._socket)
                connection.request("POST", "/sync", orjson.dumps(request))
                reply = connection.getresponse()
                answer = reply.read()
        except (OSError, http.client.HTTPException) as error:
            self.kill()
            raise ReplicaFailed(f"Litestream failed: {self._error or f'it did not answer ({error})'}.") from error
        if reply.status != http.HTTPStatus.OK:
            self.kill()
            raise ReplicaFailed(f"Litestream failed: {_error_in(answer)}.")

    def _read_errors(self) -> None:
        assert self._process.stderr
        with self._process.stderr as lines:
            line = b""
            for line in lines:
                if _LOGGED_ERROR in line:  # other lines may be an SSH server's greeting
                    self._error = self._error or _error_in(line)
                    self.failed_to_merge |= _MERGE_FAILED in line
                    self._process.kill()
        if self._process.wait() > 0:
            self._error = self._error or _error_in(line)


def _error_in(line: bytes) -> str:
    with suppress(ValueError, LookupError, TypeError):
        return str(orjson.loads(line)["error"])
    return line.decode(errors="replace").strip()


def fetch_ledger(storage: Storage, folder: str, target: Path, work: Path) -> None:
    """Puts together the ledger that is in one folder of a replica. It writes nothing in the replica."""
    target = target.absolute()
    run = Litestream(work, target, storage.for_litestream(folder), "restore", str(target.resolve()))
    try:
        while not run.has_finished(wait_s=5):
            storage.names()  # raises if the replica has gone silent, for which Litestream would wait for ever
    finally:
        run.kill()


def has_snapshot(storage: Storage, folder: str) -> bool:
    """Whether a copy has the whole ledger with which it began."""
    return any(storage.names(f"{folder}/ltx/{level}") for level in _SNAPSHOT_LEVEL)


def drop_cut_files(storage: Storage, folder: str) -> None:
    """Deletes what a Litestream that has ended was in the middle of writing.

    Over SFTP, some versions write each file under its final name, and one that is cut short spoils the whole copy.
    """
    for level in storage.names(f"{folder}/ltx"):
        files = [name for name in storage.names(f"{folder}/ltx/{level}") if name.endswith(".ltx")]
        if files and level not in _SNAPSHOT_LEVEL:
            newest = f"{folder}/ltx/{level}/{files[-1]}"
            if not _is_trailer(storage.read_end(newest, _TRAILER_BYTES)):
                storage.delete(newest)


def _is_trailer(end: bytes) -> bool:
    """Whether these bytes end an LTX file: an unused checksum of zeros, then the file's own, whose top bit is set."""
    return len(end) == _TRAILER_BYTES and end[:8] == bytes(8) and end[8] >= 0x80

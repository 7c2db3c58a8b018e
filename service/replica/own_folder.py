"""The folder beside the ledger in which a server keeps what it knows of its replica."""

from pathlib import Path
from typing import TypeVar

import msgspec

from hardware.whole_files import write_whole
from service.basics.clock import MINUTE_MS
from service.config.settings import Config
from service.ledger.folders import writing_in
from service.ledger.store import replica_folder
from service.replica.servers import Server

Record = TypeVar("Record", bound=msgspec.Struct)


BEHIND_AFTER_MS = MINUTE_MS


class CopyStatus(msgspec.Struct, frozen=True):
    """How the copy stands, as the process that keeps it tells the server."""

    address: str
    as_of_ms: int | None = None  # the replica has everything from before this; None until it is first whole
    problem: str = ""
    problem_since_ms: int | None = None
    superseded: str = ""  # why this server must not play
    found_empty_ms: int | None = None  # when the replica last turned out to have lost the copy
    keeps_old_versions: bool = False

    def age_ms(self, now_ms: int) -> int | None:
        """Gives the copy's age. If the clock has gone back past its time, it must not look fresh."""
        return None if self.as_of_ms is None else abs(now_ms - self.as_of_ms)

    def is_behind(self, now_ms: int) -> bool:
        age_ms = self.age_ms(now_ms)
        return age_ms is None or age_ms > BEHIND_AFTER_MS

    def is_in_trouble(self, now_ms: int) -> bool:
        """Whether a problem has lasted, even one that leaves the copy's age alone, as with the stills."""
        return self.problem_since_ms is not None and now_ms - self.problem_since_ms > BEHIND_AFTER_MS

    def is_settled_since(self, time_ms: int) -> bool:
        """Whether the copy has caught up since then, or has been found unable to."""
        return max(self.as_of_ms or 0, self.problem_since_ms or 0) >= time_ms


class OwnFolder:
    """Each record is a small JSON file. One that cannot be read counts as missing."""

    def __init__(self, database: Path) -> None:
        self.path = replica_folder(database)

    def server(self) -> Server | None:
        """Gives this machine's claim on the replica, if it has made one."""
        try:
            return Server.named((self.path / "server").read_text(errors="replace"))
        except FileNotFoundError:
            return None

    def set_server(self, server: Server) -> None:
        with writing_in(self.path):
            write_whole(self.path / "server", server.folder.encode())

    def server_for(self, venue_id: str) -> Server:
        """Gives this machine's claim, which is that of a venue's first server unless `recover` made it."""
        server = self.server()
        if server is None or server.venue_id != venue_id:
            server = Server.new(1, venue_id)
            self.set_server(server)
        return server

    def set_superseded(self, address: object, reason: str) -> None:
        status = self.status(address)
        if status.superseded != reason:
            self.write("status", msgspec.structs.replace(status, superseded=reason))

    def status(self, address: object) -> CopyStatus:
        """Gives the last status of the copy at an address. One of an earlier address says nothing about it."""
        status = self.read("status", CopyStatus)
        return status if status and status.address == str(address) else CopyStatus(str(address))

    def take_in(self, other: Path) -> None:
        """Adds what a storage remembered in another folder, such as the host key that it saw."""
        for note in other.glob("*"):
            own = self.path / note.name
            lines = own.read_bytes().splitlines() if own.exists() else []
            write_whole(own, b"\n".join(dict.fromkeys([*lines, *note.read_bytes().splitlines()])))

    def read(self, name: str, kind: type[Record]) -> Record | None:
        try:
            return msgspec.json.decode((self.path / f"{name}.json").read_bytes(), type=kind)
        except (OSError, msgspec.DecodeError):
            return None

    def write(self, name: str, record: msgspec.Struct) -> None:
        with writing_in(self.path):
            write_whole(self.path / f"{name}.json", msgspec.json.encode(record))


def copy_status(config: Config) -> CopyStatus | None:
    """Gives how the venue's copy stands, or None if it has no replica."""
    return OwnFolder(config.database).status(config.replica) if config.replica else None

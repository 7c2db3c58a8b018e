"""Lists the venue's own files, and keeps every command from writing over one when a user names the file to write.

They are known in two ways. The configuration names this venue's, even those that do not exist yet. Any venue's can be
told by what they are, which also serves the commands that have no configuration.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from os.path import realpath
from pathlib import Path
from typing import NamedTuple

from hardware.decks import read_deck
from service.basics.errors import BadInput
from service.config.certificate_files import authority_of, certificate_files
from service.config.games import names_a_file
from service.config.mistakes import SettingMistake, device_entries, table_entries, written_path
from service.config.settings import Config
from service.config.unit import unit_path
from service.ledger import backup_parts
from service.ledger.signing import public_key_path
from service.ledger.store import replica_folder

_SQLITE = b"SQLite format 3\0"
_PEM = re.compile(rb"^-----BEGIN [A-Z0-9 ]*(KEY|CERTIFICATE)-----", re.MULTILINE)
_BACKUP_NAME = re.compile(r"pitwatch-\w+-(parts|source|\w+\.personal|\d{8}T\d+Z\.(db|daily|checkpoint\.zip))")
_START_BYTES = 8192


class FileKind(StrEnum):
    """What a file is, in the words for a user."""

    LEDGER = "the ledger"
    STILLS = "the cameras' stills"
    CONFIGURATION = "the configuration"
    UNIT = "the systemd unit"
    SIGNING_KEY = "the signing key"
    PUBLIC_KEY = "the public key"
    CERTIFICATE = "a TLS certificate"
    TLS_KEY = "a TLS key"
    AUTHORITY = "the authority's certificate"
    AUTHORITY_KEY = "the authority's key"
    HOST_KEY = "the key by which the replica's SFTP server is known"
    GAME = "a game file"
    DECK = "an enrolled deck"
    CAPTURE = "a device's capture"
    BACKUPS = "the backups"


class VenueFile(NamedTuple):
    path: Path
    kind: FileKind
    setting: tuple[str | int, ...] = ()  # where the configuration names it, or may


def stills_folder(database: Path) -> Path:
    return database.with_name("stills")


def kept_files(config: Config) -> Iterator[VenueFile]:
    """Gives the small files that a new server needs besides the configuration. Some may not exist."""
    yield VenueFile(unit_path(config.path), FileKind.UNIT)
    yield VenueFile(config.signing_key_path, FileKind.SIGNING_KEY, ("signing_key",))
    yield VenueFile(public_key_path(config.signing_key_path), FileKind.PUBLIC_KEY)
    tls = certificate_files(config)
    yield VenueFile(tls.certificate, FileKind.CERTIFICATE, ("tls", "certificate"))
    yield VenueFile(tls.key, FileKind.TLS_KEY, ("tls", "key"))
    yield VenueFile(authority_of(tls).certificate, FileKind.AUTHORITY)
    yield VenueFile(authority_of(tls).key, FileKind.AUTHORITY_KEY)
    yield VenueFile(replica_folder(config.database) / "known_hosts", FileKind.HOST_KEY)
    yield from _files_of_tables(config, FileKind.GAME, FileKind.DECK)


def written_places(config: Config) -> Iterator[VenueFile]:
    """Gives the places in which the configuration has the service write."""
    yield VenueFile(config.database, FileKind.LEDGER, ("database",))
    yield VenueFile(config.backup_folder, FileKind.BACKUPS, ("backups", "folder"))
    yield from _files_of_tables(config, FileKind.CAPTURE)


def refuse_own_file(path: Path, config: Config | None = None) -> None:
    """Raises BadInput if writing this file would harm one of a venue's own, however it is spelt or linked."""
    own_files = [*_read_by(config), *_captures_of(config)] if config else []
    _refuse(path, config, own_files)


def refused_paths(config: Config) -> Iterator[SettingMistake]:
    """Holds the paths that the configuration gives for captures and backups to the same rule."""
    written = list(_captures_of(config))
    if config.backups:
        written.append(VenueFile(config.backups.folder, FileKind.BACKUPS, ("backups", "folder")))
    own_files = list(_read_by(config))
    for file in written:
        try:
            _refuse(file.path, config, own_files)
        except BadInput as problem:
            yield SettingMistake.at(config.file, file.setting, str(problem))
        except OSError:  # it is out of reach just now, and whatever writes there will say so
            continue


def _refuse(path: Path, config: Config | None, own_files: list[VenueFile]) -> None:
    target = Path(realpath(path))
    # The folders above count too: a folder made under a side file's name would stop the ledger from opening.
    for place in (Path(realpath(path.parent), path.name), target, *target.parents):
        what: str | None = next((own.kind for own in own_files if _is_same(place, own.path)), None)
        if not what and _is_beside_a_ledger(place, config):
            what = "a file that belongs to the ledger"
        what = what or _kind_of(place)
        if what:
            raise BadInput(f"{path} would overwrite one of the venue's own files: {what}. Choose another name.")


def _read_by(config: Config) -> Iterator[VenueFile]:
    yield VenueFile(config.database, FileKind.LEDGER)
    yield VenueFile(stills_folder(config.database), FileKind.STILLS)
    yield VenueFile(config.path, FileKind.CONFIGURATION)
    yield from kept_files(config)


def _captures_of(config: Config) -> Iterator[VenueFile]:
    return _files_of_tables(config, FileKind.CAPTURE)


def _files_of_tables(config: Config, *kinds: FileKind) -> Iterator[VenueFile]:
    """Reads them from the file itself, since `config` leaves out a table that is at fault."""
    named: list[tuple[object, FileKind, tuple[str | int, ...]]] = []
    for place, table in enumerate(table_entries(config.file)):
        if names_a_file(table.get("game")):
            named.append((table["game"], FileKind.GAME, ("tables", place, "game")))
        for number, device in enumerate(device_entries(table)):
            setting = ("tables", place, "devices", number)
            named.append((device.get("deck"), FileKind.DECK, (*setting, "deck")))
            named.append((device.get("capture"), FileKind.CAPTURE, (*setting, "capture")))
    for written, kind, location in named:
        if kind in kinds and (path := written_path(written, config.path.parent)):
            yield VenueFile(path, kind, location)


def _is_same(one: Path, other: Path) -> bool:
    """Whether two paths are one file, even as hard links or as two spellings of a file that does not exist yet."""
    try:
        return one.samefile(other)
    except OSError:
        return realpath(one) == realpath(other)


def _is_beside_a_ledger(path: Path, config: Config | None) -> bool:
    """Whether a file has a ledger's name and an ending, as `pitwatch.db-wal` and `pitwatch.db.personal` do."""
    if path.is_dir():
        return False
    for separator in re.finditer(r"(?<=[^.])[.-]", path.name):
        ledger = path.with_name(path.name[: separator.start()])
        if _start_of(ledger).startswith(_SQLITE) or (config and _is_same(ledger, config.database)):
            return True
    return False


def _kind_of(path: Path) -> str | None:
    """Says what a file is, if it is of a kind that a venue keeps and no command writes for a user."""
    if _BACKUP_NAME.fullmatch(path.name):
        return "a backup"
    start = _start_of(path)
    if not start:
        return None
    if start.startswith(_SQLITE):
        return "a database"
    if _PEM.search(start):
        return "a key or a certificate"
    if path.suffix == backup_parts.SUFFIX:
        return "a backup"
    if path.suffix.lower() in (".yaml", ".yml"):
        return "a configuration or a game file"
    with suppress(ValueError):
        read_deck(path)
        return "an enrolled deck"
    return None


def _start_of(path: Path) -> bytes:
    """Gives a file's first bytes, or none for anything but a readable file: a pipe or a device must not be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_START_BYTES)
    return b""

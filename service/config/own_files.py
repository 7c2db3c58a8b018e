"""Keeps every command from writing over the venue's own files, when a user names the file to write.

They are known in two ways. The configuration names this venue's, even those that do not exist yet. Any venue's can be
told by what they are, which also serves the commands that have no configuration.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from os.path import expanduser, realpath
from pathlib import Path
from typing import NamedTuple

from hardware.decks import read_deck
from service.basics.errors import BadInput
from service.config.certificate_files import authority_of, certificate_files
from service.config.games import names_a_file
from service.config.settings import Config
from service.config.yaml_file import YamlFile
from service.ledger import backup_parts
from service.ledger.signing import public_key_path

_SQLITE = b"SQLite format 3\0"
_PEM = re.compile(rb"^-----BEGIN [A-Z0-9 ]*(KEY|CERTIFICATE)-----", re.MULTILINE)
_BACKUP_NAME = re.compile(r"pitwatch-\w+-(parts|\w+\.personal|\d{8}T\d+Z\.(db|daily|checkpoint\.zip))")
_START_BYTES = 8192


class _OwnFile(NamedTuple):
    path: Path
    what: str


def refuse_own_file(path: Path, config: Config | None = None) -> None:
    """Raises BadInput if writing this file would harm one of a venue's own, however it is spelt or linked."""
    own_files = [*_read_by(config), *_captures_of(config)] if config else []
    _refuse(path, config, own_files)


def check_written_paths(config: Config) -> None:
    """Holds the paths that the configuration gives for captures and backups to the same rule."""
    written = [capture.path for capture in _captures_of(config)]
    if config.backups:
        written.append(config.backups.folder)
    own_files = list(_read_by(config))
    for path in written:
        _refuse(path, config, own_files)


def _refuse(path: Path, config: Config | None, own_files: list[_OwnFile]) -> None:
    target = Path(realpath(path))
    # The folders above count too: a folder made under a side file's name would stop the ledger from opening.
    for place in (Path(realpath(path.parent), path.name), target, *target.parents):
        what = next((own.what for own in own_files if _is_same(place, own.path)), None)
        if not what and _is_beside_a_ledger(place, config):
            what = "a file that belongs to the ledger"
        what = what or _kind_of(place)
        if what:
            raise BadInput(f"{path} would overwrite one of the venue's own files: {what}. Choose another name.")


def _read_by(config: Config) -> Iterator[_OwnFile]:
    database = config.database
    yield _OwnFile(database, "the ledger")
    yield _OwnFile(database.with_name("stills"), "the cameras' stills")
    yield _OwnFile(config.signing_key_path, "the signing key")
    yield _OwnFile(public_key_path(config.signing_key_path), "the public key")
    yield _OwnFile(config.path, "the configuration")
    yield _OwnFile(config.path.with_name("pitwatch.service"), "the systemd unit")
    tls = certificate_files(config)
    for pair in (tls, authority_of(tls)):
        yield _OwnFile(pair.certificate, "a TLS certificate")
        yield _OwnFile(pair.key, "a TLS key")
    # From the file itself, since `config` leaves out a table whose game file is spoilt.
    for table in YamlFile(config.path).content.get("tables") or ():
        if isinstance(table, dict) and names_a_file(table.get("game")):
            game_file = expanduser(table["game"])  # noqa: PTH111  # Path's own raises for an unknown user
            yield _OwnFile(config.path.parent / game_file, "a game file")
    for table in config.tables:
        for device in table.devices:
            if device.deck:
                yield _OwnFile(device.deck, "an enrolled deck")


def _captures_of(config: Config) -> Iterator[_OwnFile]:
    for table in config.tables:
        for device in table.devices:
            if device.capture:
                yield _OwnFile(device.capture, "a device's capture")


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

"""Puts a replica's files into a new server's folder. It writes nothing outside that, and nothing in the replica."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath
from typing import ClassVar, NamedTuple

import msgspec

from hardware.text_files import decode_text
from hardware.whole_files import write_whole
from service.config.replica_address import ReplicaAddress, S3Address, file_named_in, replica_address
from service.config.yaml_edit import Setting, value_at, with_values
from service.config.yaml_file import YamlFile
from service.ledger.folders import writing_in
from service.ledger.personal import personal_path
from service.ledger.personal_editions import detach_from_backups
from service.replica.file_set import CONFIG_NAME, FileList, FileSet, Layout
from service.replica.keys import BrokenSeal, ReplicaKey, keep_key, unwrap
from service.replica.own_folder import OwnFolder
from service.replica.servers import Server
from service.replica.storage import ReplicaFailed, Storage

_MOST_TRIES = 20  # at a set that a running server keeps changing, as in a drill
_BACKUPS = ("backups", "folder")
_NO_FILES = (
    "The replica has no configuration, keys or names. Its server had no recovery passphrase, or never finished a copy."
)


class FetchedFiles(NamedTuple):
    config_path: Path
    database: Path  # where the ledger belongs. Its folder exists.
    notes: list[str]  # for the user
    written_ms: int  # it is written at each change, and every few minutes besides
    server: Server  # whose set it was
    key: ReplicaKey


class OldBackups(msgspec.Struct, frozen=True):
    """The folders in which the last server kept backups of the personal file."""

    NAME: ClassVar[str] = "old-backups"

    folders: list[str]


class _ReadSet(NamedTuple):
    server: Server
    key: ReplicaKey
    listed: FileList
    contents: dict[str, bytes]  # of the files that are whole
    damaged: list[str]  # the names of the others


def check_passphrase(storage: Storage, servers: Sequence[Server], passphrase: str) -> ReplicaKey:
    """Gives the key of the newest set. Raises WrongPassphrase, or ReplicaFailed if these servers have no set."""
    failure = ReplicaFailed(_NO_FILES)
    for server in servers:
        try:
            if sealed := FileSet(storage, server).read_list():
                return unwrap(sealed.wrapped_key, passphrase)
        except BrokenSeal as damage:
            failure = damage
    raise failure


def fetch_files(
    storage: Storage,
    servers: Sequence[Server],
    passphrase: str,
    folder: Path,
    *,
    replica: str | None = None,
    is_drill: bool = False,
) -> FetchedFiles:
    """Puts the newest whole set of these servers, which come latest first, into an empty folder.

    The folder may be moved afterwards. `replica` is the text for that setting, if the old one would lead elsewhere; a
    folder's path must be absolute. A drill's copy is cut off from the venue's backups. With no whole set, it leaves
    out the damaged files, and a drill fails.
    """
    (server, key, listed, contents, damaged), notes = _best_set(storage, servers, passphrase)
    if damaged and (is_drill or CONFIG_NAME in damaged):
        raise ReplicaFailed(_damage_in_words(damaged))
    if damaged:
        notes.append(f"{_damage_in_words(damaged)} All else was recovered. Put back what is missing from elsewhere.")
    database = folder / listed.layout.database
    contents[CONFIG_NAME] = _for_new_folder(contents[CONFIG_NAME], listed.layout, replica, is_drill, notes)

    with writing_in(folder):
        for name in [str(PurePath(listed.layout.database).parent), *listed.layout.folders]:
            _make_folder(folder, PurePath(name))
        for name, content in contents.items():
            _make_folder(folder, PurePath(name).parent)
            write_whole(folder / name, content)
    keep_key(database, key)
    personal = personal_path(database)
    backup_folders = detach_from_backups(personal, listed.personal_was) if personal.exists() else []
    if not is_drill:
        OwnFolder(database).write(OldBackups.NAME, OldBackups([str(each) for each in backup_folders]))
    notes += (
        f"{name} is what the old server had before that file was made anew. Put it back if the change was not meant."
        for name, file in listed.files.items()
        if file.replaced_ms and name in contents
    )
    return FetchedFiles(folder / CONFIG_NAME, database, notes, listed.written_ms, server, key)


def _best_set(storage: Storage, servers: Sequence[Server], passphrase: str) -> tuple[_ReadSet, list[str]]:
    """Gives the newest set that is whole, or else the newest whose list is, with notes for the user."""
    damage: list[str] = []
    partial = None
    for server in servers:
        try:
            found = _read_set(FileSet(storage, server), passphrase)
        except BrokenSeal as problem:
            damage.append(str(problem))
            continue
        if found and not found.damaged:
            return found, [f"{each} An earlier server's files were taken instead." for each in damage]
        if found:
            damage.append(_damage_in_words(found.damaged))
            partial = partial or found
    if partial is None:
        raise ReplicaFailed(damage[0] if damage else _NO_FILES)
    return partial, []


def _damage_in_words(names: list[str]) -> str:
    return f"The replica's copy of {', '.join(names)} is missing or damaged."


def _read_set(place: FileSet, passphrase: str) -> _ReadSet | None:
    """Reads a set. If its server replaces a block meanwhile, it goes on with the new list."""
    sealed = place.read_list()
    if sealed is None:
        return None
    key = unwrap(sealed.wrapped_key, passphrase)
    blocks: dict[str, bytes] = {}
    for _ in range(_MOST_TRIES):
        listed = sealed.opened_with(key)
        for name in listed.blocks - blocks.keys():
            with suppress(BrokenSeal):
                blocks[name] = place.read_block(key, name)
        newer = None if listed.blocks <= blocks.keys() else place.read_list()
        if newer is None or newer == sealed:
            return _ReadSet(place.server, key, listed, *_put_together(listed, blocks))
        sealed = newer
    raise ReplicaFailed("The replica's files kept changing while they were read. Try again.")


def _put_together(listed: FileList, blocks: dict[str, bytes]) -> tuple[dict[str, bytes], list[str]]:
    """Gives the content of each file that has all its blocks, and the names of the others."""
    files = dict(listed.files)
    if listed.personal:
        files[str(personal_path(Path(listed.layout.database)))] = listed.personal
    whole = {name: file for name, file in files.items() if blocks.keys() >= set(file.blocks)}
    contents = {name: b"".join(blocks[block] for block in file.blocks) for name, file in whole.items()}
    return contents, sorted(files.keys() - whole.keys())


def _make_folder(top: Path, name: PurePath) -> None:
    """Makes a folder and those above it, all private."""
    if name.is_absolute() or ".." in name.parts:
        raise ReplicaFailed(f"The replica names a folder outside this one: {name}")
    for part in (*reversed(name.parents), name):
        (top / part).mkdir(mode=0o700, exist_ok=True)


def _for_new_folder(text: bytes, layout: Layout, replica: str | None, is_drill: bool, notes: list[str]) -> bytes:
    """Gives the configuration with every path leading where it now should, and adds a note on each change."""
    file = YamlFile(CONFIG_NAME, decode_text(text))
    values: dict[Setting, str] = {}
    for moved in layout.moved:
        if moved.setting == _BACKUPS and moved.is_outside and not is_drill:
            if value_at(file.content, _BACKUPS) != moved.was:
                values[_BACKUPS] = moved.was
            if not os.path.isdir(moved.was):  # noqa: PTH112  # Path's own raises for a folder that is out of reach
                notes.append(f"The backup folder {moved.was} is not on this machine. Mount it, or change `backups`.")
        else:
            values[moved.setting] = f"./{moved.name}"  # so that no name is taken for a shipped game or a home folder
            note = f"{moved.was} is now {moved.name}, and the configuration says so."
            if note not in notes:
                notes.append(note)
    if replica is not None and not _leads_to(value_at(file.content, ("replica",)), replica):
        values["replica",] = replica
        notes.append("`replica` in the configuration was changed, since it would now have led elsewhere.")
    if replica is not None and not is_drill:
        setting = values.get(("replica",)) or str(file.content["replica"])
        notes += _needs_of(replica_address(setting, Path()))
    if not values:
        return text
    changed, has_comments = with_values(file, values)
    if not has_comments:
        notes.append("The configuration had to be written afresh, without its comments.")
    return changed.encode()


def _leads_to(written: object, wanted: str) -> bool:
    """Whether a `replica` setting gives the wanted address, wherever the configuration is."""
    with suppress(ValueError, RuntimeError):
        address = replica_address(wanted, Path())
        found = {replica_address(str(written), Path(folder)) for folder in ("/one", "/deep" * 20)}
        if isinstance(address, S3Address) and not address.key:  # the shell's keys are not the service's
            found = {replace(each, key="", secret="") if isinstance(each, S3Address) else each for each in found}
        return found == {address}
    return False


def _needs_of(address: ReplicaAddress) -> Iterator[str]:
    """Says what the service needs to reach the replica, and the replica does not hold."""
    if file := file_named_in(address):
        yield (
            f"The service needs {file} to reach the replica. Leave it there for the service's user to read, or move "
            "it and change `replica` in the configuration."
        )
    if isinstance(address, S3Address) and not address.key:
        yield (
            "The service needs the replica's keys. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY for it, or write "
            "them in `replica` in the configuration."
        )

"""Works out which files a configuration has the replica keep, and where each would go in a new server's folder."""

from itertools import count
from os.path import normpath
from pathlib import Path, PurePath
from typing import NamedTuple

from service.basics.errors import BadInput
from service.config.own_files import FileKind, VenueFile, kept_files, written_places
from service.config.settings import Config, load_config
from service.config.yaml_edit import value_at
from service.replica.file_set import CONFIG_NAME, Layout, NamedPath


class FilePlan(NamedTuple):
    """A configuration that loads, with the files that it brings."""

    config: Config
    text: bytes
    files: dict[str, VenueFile]  # by their names in a new server's folder
    layout: Layout


def read_plan(path: Path) -> FilePlan | None:
    """Gives the plan of a configuration as it is on disk, or None if it does not load or is being saved."""
    try:
        text = path.read_bytes()
        config = load_config(path)
        if path.read_bytes() != text:
            return None
    except (BadInput, OSError):
        return None
    return plan_of(config)._replace(text=text)


def plan_of(config: Config) -> FilePlan:
    kept = list(kept_files(config))
    written = list(written_places(config))
    named = [*kept, *written]
    names = _NewNames(config.path.parent, [file.path for file in named])
    moved = []
    for file in named:
        name = names.of(file.path)
        as_written = value_at(config.file.content, file.setting) if file.setting else None
        if as_written is not None and PurePath(str(as_written)) != PurePath(name):
            moved.append(NamedPath(file.setting, normpath(file.path), name, names.is_outside(file.path)))
    folders = [str(PurePath(names.of(file.path)).parent) for file in written if file.kind is FileKind.CAPTURE]
    layout = Layout(names.of(config.database), moved, folders)
    files = {names.of(file.path): file for file in kept}
    return FilePlan(config, f"{config.file.text}\n".encode(), files, layout)


class _NewNames:
    """A file in the configuration's folder keeps its name. Any other gets its whole path, under a folder `outside`.

    So files that were side by side still are, as a certificate and its authority must be.
    """

    def __init__(self, folder: Path, paths: list[Path]) -> None:
        self._folder = Path(normpath(folder))
        inside = [self._inside(path) for path in paths]
        taken = {name.parts[0] for name in inside if name and name.parts}
        choices = ("outside" if number == 1 else f"outside-{number}" for number in count(1))
        self._outside = next(choice for choice in choices if choice not in taken)

    def of(self, path: Path) -> str:
        inside = self._inside(path)
        return str(inside) if inside else self._outside + normpath(path).replace("//", "/")

    def is_outside(self, path: Path) -> bool:
        return self._inside(path) is None

    def _inside(self, path: Path) -> PurePath | None:
        plain = PurePath(normpath(path))
        if not plain.is_relative_to(self._folder) or plain == self._folder / CONFIG_NAME:
            return None
        return plain.relative_to(self._folder)

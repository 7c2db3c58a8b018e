"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from service.config.settings import Config


def _load(_context: click.Context, _option: click.Parameter, path: Path | None) -> "Config | None":
    from service.basics.processes import text_handed_down
    from service.config.settings import load_config

    return load_config(path, text_handed_down(path)) if path else None


class WrittenPath(click.Path):
    """The type of every file or folder that a user names for a command to write. It refuses the venue's own files."""

    def __init__(self, **kinds: Any) -> None:
        super().__init__(path_type=Path, **kinds)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        from service.config.own_files import refuse_own_file

        path = Path(str(super().convert(value, param, ctx)))
        refuse_own_file(path, ctx.params.get("config") if ctx else None)
        return path


OUTPUT_FILE = WrittenPath(dir_okay=False)
OUTPUT_FOLDER = WrittenPath(file_okay=False)

_FILE = click.Path(dir_okay=False, path_type=Path)

# Both are eager, so that a `WrittenPath` knows the venue wherever it stands on the command line.
config_option = click.option(
    "--config",
    type=_FILE,
    default="config.yaml",
    show_default=True,
    callback=_load,
    is_eager=True,
    help="The configuration file.",
)
optional_config_option = click.option(
    "--config", type=_FILE, callback=_load, is_eager=True, help="Use this venue's ledger."
)

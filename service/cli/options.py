"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from service.config.settings import Config


def _load(_context: click.Context, _option: click.Parameter, path: Path | None) -> "Config | None":
    from service.config.settings import load_config

    return load_config(path) if path else None


_FILE = click.Path(dir_okay=False, path_type=Path)

config_option = click.option(
    "--config", type=_FILE, default="config.yaml", show_default=True, callback=_load, help="The configuration file."
)
optional_config_option = click.option("--config", type=_FILE, callback=_load, help="Use this venue's ledger.")

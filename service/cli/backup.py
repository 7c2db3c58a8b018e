"""`pitwatch backup` and `pitwatch restore`."""

from pathlib import Path

import click

from service.cli.options import config_option
from service.config.settings import Config
from service.ledger import backup as backups
from service.ledger.entry import VENUE, Draft
from service.ledger.ledger import Ledger

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.option("--to", "folder", type=_FOLDER, help="Another folder than the configured one. Nothing there is deleted.")
@config_option
def backup(folder: Path | None, config: Config) -> None:
    """Copy the ledger while tables play, check the copy, and sign a checkpoint beside it."""
    from service.evidence.exports.bundle import write_checkpoint

    schedule = None if folder else config.backups
    folder = folder or (schedule.folder if schedule else config.database.parent / "backups")
    with Ledger(config.database) as ledger:
        copy = backups.back_up(ledger, folder)
        click.echo(copy)
        write_checkpoint(ledger, config, checkpoint := copy.with_suffix(".checkpoint.zip"))
        click.echo(checkpoint)
        ledger.append(VENUE, [Draft(backups.BACKUP_MADE, {"file": copy.name, "scheduled_folder": bool(schedule)})])
        if schedule:
            backups.prune(ledger, folder, schedule.keep)


@click.command()
@click.argument("backup_file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@config_option
def restore(backup_file: Path, config: Config) -> None:
    """Put a backup in the ledger's place. The service must be stopped, and the old ledger is kept beside it."""
    if kept := backups.restore(backup_file, config.database):
        click.echo(f"The ledger that was there is kept as {kept}.", err=True)
    if not config.signing_key_path.exists():
        click.echo(
            f"Warning: backups do not hold the signing key. Put your copy at {config.signing_key_path}, "
            "or a new key is made, which your auditors do not know.",
            err=True,
        )
    click.echo(f"Restored {backup_file}. Everybody must log in again.", err=True)

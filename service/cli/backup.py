"""`pitwatch backup` and `pitwatch restore`."""

from functools import partial
from pathlib import Path

import click

from service.basics.formatting import counted
from service.cli.options import OUTPUT_FOLDER, config_option
from service.config.settings import Config
from service.games.alerts import AlertKind
from service.ledger import backup as backups
from service.ledger import traces
from service.ledger.alerts import raise_alert
from service.ledger.entry import VENUE
from service.ledger.events.venue import BackupMade
from service.ledger.folders import alone_in
from service.ledger.ledger import Ledger
from service.ledger.personal import PersonalFile


@click.command()
@click.option(
    "--to", "folder", type=OUTPUT_FOLDER, help="Another folder than the configured one. Nothing there is deleted."
)
@click.option("--daily", is_flag=True, help="Store only what the folder's earlier daily backups lack.")
@config_option
def backup(folder: Path | None, daily: bool, config: Config) -> None:
    """Copy the ledger while tables play, check the copy, and sign a checkpoint beside it."""
    from service.evidence.exports.bundle import write_checkpoint

    schedule = None if folder else config.backups
    folder = folder or config.backup_folder
    with Ledger(config.database) as ledger, alone_in(folder):
        if daily:
            copy, mended = backups.back_up_daily(ledger, folder)
        else:
            copy = backups.back_up(ledger, folder)
            mended = []
        traces.note_source(folder, ledger.venue_id, config.database)
        click.echo(copy)
        checkpoint = copy.with_suffix(".checkpoint.zip")
        write_checkpoint(ledger, config, checkpoint)
        click.echo(checkpoint)
        made = BackupMade(copy.name, scheduled_folder=bool(schedule))
        with ledger.transaction():
            ledger.append(VENUE, [made])
            if mended:
                found = f"The daily backups had {counted(len(mended), 'damaged or missing part')}, now written again."
                message = f"{found} Check the disk that holds {folder}."
                click.echo(message, err=True)
                raise_alert(ledger, AlertKind.BACKUP_MENDED, message)
        if schedule:
            backups.prune(ledger, folder, schedule.keep)
        PersonalFile(config.database).back_up(folder, ledger.venue_id)


@click.command()
@click.argument("backup_file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--another-venue", is_flag=True, help="Restore it even if it is not a backup of the ledger that is there."
)
@click.option("--ignore-replica", is_flag=True, help="Restore it although the replica may have later records.")
@config_option
def restore(backup_file: Path, another_venue: bool, ignore_replica: bool, config: Config) -> None:
    """Put a backup in the ledger's place. The service must be stopped, and the old ledger is kept beside it."""
    from service.supervision.losses.record import record_restore

    begin_epoch = partial(record_restore, config, ignore_replica=ignore_replica)
    kept, was_another_venue, losses = backups.restore(
        backup_file, config.database, begin_epoch, another_venue=another_venue
    )
    if kept:
        whose = ", which was another venue's than this backup's," if was_another_venue else ""
        click.echo(f"The ledger that was there{whose} is kept as {kept}.", err=True)
    if not config.signing_key_path.exists():
        click.echo(
            f"Warning: backups do not hold the signing key. Put your copy at {config.signing_key_path}, "
            "or a new key is made, which your auditors do not know.",
            err=True,
        )
    for loss in losses:
        click.echo(f"Warning: {loss}", err=True)
    click.echo(f"Restored {backup_file}. Everybody must log in again.", err=True)

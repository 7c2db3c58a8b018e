"""`pitwatch recover`."""

import os
import tempfile
import time
from pathlib import Path

import click

from hardware.text_files import decode_text
from hardware.whole_files import draft_in, write_whole
from service.basics.clock import now_ms
from service.basics.errors import BadInput
from service.basics.formatting import counted, duration, listed, moment
from service.cli.config import checked, warnings_of
from service.cli.verify import verify
from service.config.replica_address import ReplicaAddress, address_with_secrets, replica_address
from service.config.settings import Config, load_config
from service.config.unit import new_unit, unit_for_this_machine, unit_path
from service.ledger.gaming_days import venue_calendar
from service.ledger.ledger import Ledger
from service.replica.file_set import CONFIG_NAME
from service.replica.files_fetch import FetchedFiles, check_passphrase, fetch_files
from service.replica.keys import take_given_passphrase
from service.replica.litestream import find_litestream
from service.replica.opening import open_storage
from service.replica.recovery import Recovery
from service.replica.stills import count_stills
from service.replica.storage import ReplicaFailed, Storage
from service.supervision.losses.record import record_recovery


@click.command()
@click.argument("address", required=False)
@click.option("--drill", is_flag=True, help="Recover into a scratch folder, verify it and report. Change nothing.")
@click.option("--without-ledger", is_flag=True, help="Fetch all but the ledger, so as to restore that from a backup.")
def recover(address: str | None, drill: bool, without_ledger: bool) -> None:
    """Make this empty folder the venue's server, from the replica at ADDRESS."""
    if drill and without_ledger:
        raise BadInput("A drill checks the ledger, so it cannot go with --without-ledger.")
    os.umask(0o077)
    passphrase = take_given_passphrase()
    folder = Path.cwd()
    if not drill:
        _require_free(folder, [CONFIG_NAME])
    find_litestream()
    place = _address(address or click.prompt("The replica's address", err=True), folder)

    # A real recovery is made beside its place, so that a rename finishes it.
    with draft_in(Path(tempfile.gettempdir()) if drill else folder) as draft:
        with open_storage(place, draft.with_name("storage")) as storage:
            recovery = Recovery(storage, place)
            passphrase = passphrase or str(click.prompt("Recovery passphrase", hide_input=True, err=True))
            if drill:
                _drill(recovery, storage, passphrase, draft)
                return
            check_passphrase(storage, recovery.servers, passphrase)
            recovery.require_silence()
            files = fetch_files(storage, recovery.servers, passphrase, draft, replica=address_with_secrets(place))
            _fit_unit(unit_path(files.config_path), folder / CONFIG_NAME)
            _require_free(folder, [path.name for path in draft.iterdir()])
            said = [] if without_ledger else _recover_ledger(recovery, files, draft)
            recovery.require_silence()
            recovery.take_over(files.database)
        _move_out(draft, folder)

    for line in [*said, *files.notes]:
        click.echo(line)
    if without_ledger:
        click.echo("Recovered all but the ledger. Next: `pitwatch restore BACKUP --ignore-replica`.")
    else:
        click.echo("Recovered. This machine is now the venue's server: start the service.")


def _address(text: str, folder: Path) -> ReplicaAddress:
    try:
        return replica_address(text, folder)
    except ValueError as problem:
        raise BadInput(f"The replica's address {problem}.") from None


def _require_free(folder: Path, names: list[str]) -> None:
    if taken := [name for name in sorted(names) if os.path.lexists(folder / name)]:
        raise BadInput(f"{folder} already has {listed(taken)}, and nothing is overwritten. Recover in an empty folder.")


def _fit_unit(unit: Path, config_path: Path) -> None:
    """Writes the systemd unit for this machine, from the old server's if it had one."""
    old_text = decode_text(unit.read_bytes()) if unit.exists() else None
    text = unit_for_this_machine(old_text, config_path) if old_text else new_unit(config_path)
    write_whole(unit, text.encode())


def _recover_ledger(recovery: Recovery, files: FetchedFiles, draft: Path) -> list[str]:
    """Fetches the ledger and readies it for play. Gives what the user must be told."""
    click.echo("Fetching and checking the ledger.", err=True)
    try:
        recovery.drop_cut_files()
        whole_until_ms = recovery.fetch_ledger(files.database, draft.with_name("litestream"))
    except ReplicaFailed as failure:
        advice = "Nothing was recovered. If trying again does not help, give --without-ledger and restore a backup."
        raise ReplicaFailed(f"{str(failure).replace(f'{draft}/', '')} {advice}") from failure
    config = load_config(files.config_path)
    with Ledger(config.database) as ledger:
        return record_recovery(config, ledger, whole_until_ms, max(recovery.last_ran_ms, whole_until_ms))


def _move_out(draft: Path, folder: Path) -> None:
    """The configuration goes last, so that nothing can be started on half a venue."""
    os.sync()
    for path in sorted(draft.iterdir(), key=lambda path: path.name == CONFIG_NAME):
        path.rename(folder / path.name)


def _drill(recovery: Recovery, storage: Storage, passphrase: str, draft: Path) -> None:
    began_s = time.monotonic()
    began_ms = now_ms()
    files = fetch_files(storage, recovery.servers, passphrase, draft, replica="none", is_drill=True)
    whole_until_ms = recovery.fetch_ledger(files.database, draft.with_name("litestream"))
    took_s = time.monotonic() - began_s

    config, _ = checked(load_config(files.config_path))
    click.echo(_reach_in_words(config, whole_until_ms, began_ms))
    click.echo(f"Fetching and checking everything took {took_s:.0f} s.")
    click.echo(f"The configuration opens {counted(len(config.tables), 'table')}.")
    mistakes = [mistake.in_words(Path(CONFIG_NAME)) for mistake in config.mistakes]
    for warning in [*mistakes, *warnings_of(config)]:
        click.echo(f"Warning: {warning}")
    stills = count_stills(storage, files.key)
    if stills.pictures:
        click.echo(f"There are {counted(stills.pictures, 'still')}, of which {stills.checked} were opened.")
    click.get_current_context().invoke(verify, config=config)
    if stills.damaged:
        click.echo(f"The drill failed: {stills.damaged} of those stills could not be opened.")
        raise click.exceptions.Exit(1)
    click.echo("The drill passed, and changed nothing at the venue.")


def _reach_in_words(config: Config, whole_until_ms: int, began_ms: int) -> str:
    with Ledger(config.database) as ledger:
        when = moment(whole_until_ms, venue_calendar(ledger, config.day_start))
    age = duration(max(0, began_ms - whole_until_ms))
    return f"The replica has the records of {config.venue} up to {when}, which was {age} before the drill."

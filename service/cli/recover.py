"""`pitwatch recover`."""

import os
import signal
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from hardware.text_files import decode_text
from hardware.whole_files import draft_in, write_whole
from service.basics.errors import BadInput
from service.basics.formatting import listed
from service.cli.drill import run_drill
from service.config.replica_address import ReplicaAddress, address_with_secrets, replica_address
from service.config.settings import load_config
from service.config.unit import new_unit, unit_for_this_machine, unit_path
from service.ledger.folders import LOCK_NAME, alone_in
from service.ledger.ledger import Ledger
from service.replica.file_set import CONFIG_NAME
from service.replica.files_fetch import FetchedFiles, check_passphrase, fetch_files
from service.replica.keys import take_given_passphrase
from service.replica.litestream import find_litestream
from service.replica.opening import open_storage
from service.replica.own_folder import OwnFolder
from service.replica.recovery import Recovery
from service.replica.storage import ReplicaFailed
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

    with _draft_for(None if drill else folder) as draft:
        first_seen = draft.with_name("storage")
        with open_storage(place, first_seen) as storage:
            recovery = Recovery(storage, place)
            passphrase = passphrase or str(click.prompt("Recovery passphrase", hide_input=True, err=True))
            if drill:
                run_drill(recovery, storage, passphrase, draft)
                return
            check_passphrase(storage, recovery.servers, passphrase)
            recovery.require_silence()
            files = fetch_files(storage, recovery.servers, passphrase, draft, replica=address_with_secrets(place))
            _fit_unit(unit_path(files.config_path), folder / CONFIG_NAME)
            _require_free(folder, [path.name for path in draft.iterdir()])
            said = [] if without_ledger else _recover_ledger(recovery, files, draft)
            recovery.require_silence()
            recovery.take_over(files.database)
        OwnFolder(files.database).take_in(first_seen)
        _move_out(draft, folder)

    for line in [*said, *files.notes]:
        click.echo(line)
    if without_ledger:
        click.echo("Recovered all but the ledger. Next: `pitwatch restore BACKUP --ignore-replica`.")
    else:
        click.echo("Recovered. This machine is now the venue's server: start the service.")


@contextmanager
def _draft_for(folder: Path | None) -> Iterator[Path]:
    """Gives the place in which to build a venue: within its folder, so that a rename finishes it, or a scratch one.

    A draft that was left behind would hold cards, keys and names that no erasure reaches.
    """
    for stop in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, signal.default_int_handler)
    with ExitStack() as stack:
        if folder:
            stack.enter_context(alone_in(folder))
            stack.callback((folder / LOCK_NAME).unlink, missing_ok=True)
        yield stack.enter_context(draft_in(folder or Path(tempfile.gettempdir())))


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

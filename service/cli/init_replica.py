"""The part of `pitwatch init` that asks where the venue's continuous copy goes, and sets that up."""

import secrets
import stat
import sys
from pathlib import Path

import click

from hardware.whole_files import write_whole
from service.basics.errors import BadInput
from service.cli.replica import set_first_passphrase
from service.config.replica_address import ReplicaAddress, address_with_secrets, replica_address, require_apart
from service.config.settings import Config, load_config
from service.config.yaml_edit import with_values
from service.config.yaml_file import YamlFile
from service.ledger.store import replica_folder
from service.replica.opening import open_storage
from service.replica.servers import servers_in
from service.replica.storage import OLD_VERSIONS
from service.replica.warnings import replica_warnings

_NONE = ("", "none", "no", "n", "off")
_STARTER_LINE = "# replica: /mnt/copy/pitwatch"
_QUESTION = (
    "Where should the continuous copy go? Give a private folder on another machine's disk, an sftp:// or s3:// "
    "address, or nothing for no copy"
)
_RISK = (
    "There is no replica. If this server or its disk is lost, so is all play since the last backup that was carried "
    "off it, and each tablet must be set up again. To add one, run `pitwatch init --replica ADDRESS`."
)


def set_up_replica(config: Config, venue_id: str, given: str | None, passphrase: str | None, *, may_ask: bool) -> None:
    """Writes `replica` in a configuration that has none, and sees to the passphrase. What is set already is kept."""
    if given is not None:
        address = _address_of(given, config)
        if config.replica and address != config.replica:
            raise BadInput(f"{config.path} already has the replica {config.replica}. To change that, edit the file.")
        if address and not config.replica:
            _check_place(address, config, venue_id)
            _write(address, config.path)
    elif may_ask and "replica" not in config.model_fields_set and (address := _ask(config, venue_id)):
        _write(address, config.path)

    config = load_config(config.path)
    if config.replica is None:
        click.echo(f"Warning: {_RISK}", err=True)
        return
    set_first_passphrase(config, passphrase, may_ask=may_ask and (given is None or sys.stdin.isatty()))
    for warning in replica_warnings(config):
        click.echo(f"Warning: {warning}", err=True)


def _ask(config: Config, venue_id: str) -> ReplicaAddress | None:
    """Asks until it is given a place that works, or none. A script has one try."""
    while True:
        click.echo(f"{_QUESTION}: ", nl=False, err=True)
        answer = sys.stdin.readline()
        if not (answer and sys.stdin.isatty()):
            click.echo(err=True)
        try:
            address = _address_of(answer, config)
            if address:
                _check_place(address, config, venue_id)
            return address
        except BadInput as problem:
            if not sys.stdin.isatty():
                raise
            click.echo(str(problem), err=True)


def _address_of(text: str, config: Config) -> ReplicaAddress | None:
    if text.strip().casefold() in _NONE:
        return None
    try:
        address = replica_address(text, Path())
        require_apart(address, config.database.parent)
    except ValueError as problem:
        raise BadInput(f"The replica's address {problem}.") from None
    return address


def _check_place(address: ReplicaAddress, config: Config, venue_id: str) -> None:
    """Raises BadInput unless files can be written, read and deleted there, and no other venue's are."""
    with open_storage(address, replica_folder(config.database)) as storage:
        if any(server.venue_id != venue_id for server in servers_in(storage)):
            raise BadInput(
                f"{address} already holds a venue's records. To get them back, run `pitwatch recover` with that "
                "address in an empty folder. A new venue needs a replica of its own."
            )
        name = f"trial-{secrets.token_hex(4)}"
        storage.write(name, name.encode())
        read_back = storage.read(name)
        storage.delete(name)
    if read_back != name.encode():
        raise BadInput(f"{address} did not give back a file that was written there.")
    if storage.keeps_old_versions:
        raise BadInput(f"{address} will not do. {OLD_VERSIONS}")


def _write(address: ReplicaAddress, path: Path) -> None:
    """Sets `replica`, in the place of the starter's example if that is there. A secret makes the file private."""
    text = address_with_secrets(address)
    file = YamlFile(path)
    if "replica" not in file.content:
        file = YamlFile(path, file.text.replace(f"\n{_STARTER_LINE} ", "\nreplica: off ", 1))
    changed, _ = with_values(file, {("replica",): text})
    mode = stat.S_IMODE(path.stat().st_mode) if text == str(address) else 0o600
    write_whole(path.resolve(), changed.encode(), mode=mode)
    click.echo(f"The continuous copy goes to {address}", err=True)

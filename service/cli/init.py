"""`pitwatch init`: all that a new venue needs. It overwrites nothing, so it is safe to run again."""

from pathlib import Path

import click

from service.basics.errors import BadInput
from service.cli.init_replica import set_up_replica
from service.cli.user import password_option, read_password
from service.config.settings import load_config
from service.config.unit import STARTER, new_unit, unit_path
from service.config.venue_ledger import open_or_begin
from service.ledger.signing import public_key_path, signing_key
from service.ledger.staff import StaffLogins
from service.replica.keys import take_given_passphrase


def _write_new(path: Path, text: str) -> None:
    if path.exists():
        click.echo(f"Kept {path}", err=True)
        return
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}") from error
    click.echo(f"Wrote {path}", err=True)


@click.command()
@click.option("--supervisor", metavar="NAME", help="The first supervisor's login. Asked for if not given.")
@password_option
@click.option(
    "--replica",
    metavar="ADDRESS",
    help="Where the continuous copy goes: a folder, an sftp:// or s3:// address, or none. Asked for if not given.",
)
@click.option(
    "--config",
    "path",
    type=click.Path(dir_okay=False, path_type=Path),
    default="config.yaml",
    show_default=True,
    help="Where the configuration goes.",
)
def init(supervisor: str | None, password_stdin: bool, replica: str | None, path: Path) -> None:
    """Set up a venue: a commented configuration, the signing key, the first supervisor, a unit and a replica."""
    passphrase = take_given_passphrase()
    if password_stdin and not supervisor:
        raise BadInput("With --password-stdin, name the first supervisor with --supervisor.")
    _write_new(path, (STARTER / "config.yaml").read_text(encoding="utf-8"))
    config = load_config(path)
    _write_new(unit_path(path), new_unit(path))
    signing_key(config.signing_key_path)
    click.echo(f"Give auditors the public key, {public_key_path(config.signing_key_path)}", err=True)
    with open_or_begin(config) as ledger:
        staff = StaffLogins(ledger)
        if any(person.role == "supervisor" for person in staff.people.all()):
            click.echo("There is a supervisor already. `pitwatch user add` adds more.", err=True)
        else:
            name = supervisor or click.prompt("First supervisor's name", err=True)
            staff.add(name, "supervisor", read_password(password_stdin))
            click.echo(f"Added the supervisor {name}.", err=True)
        set_up_replica(config, ledger.venue_id, replica, passphrase, may_ask=not password_stdin)
    click.echo(f"Next: list your tables in {path}, then run `pitwatch serve --config {path}`.", err=True)

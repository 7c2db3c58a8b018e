"""`pitwatch init`: all that a new venue needs. It overwrites nothing, so it is safe to run again."""

import getpass
import sys
from pathlib import Path
from string import Template

import click

from service.basics.errors import BadInput
from service.cli.user import password_option, read_password
from service.config.settings import load_config
from service.config.venue_ledger import open_or_begin
from service.ledger.signing import public_key_path, signing_key
from service.ledger.staff import StaffLogins

STARTER = Path(__file__).parent.parent / "config" / "starter"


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
    "--config",
    "path",
    type=click.Path(dir_okay=False, path_type=Path),
    default="config.yaml",
    show_default=True,
    help="Where the configuration goes.",
)
def init(supervisor: str | None, password_stdin: bool, path: Path) -> None:
    """Set up a venue: a commented configuration, the signing key, the first supervisor and a systemd unit."""
    if password_stdin and not supervisor:
        raise BadInput("With --password-stdin, name the first supervisor with --supervisor.")
    _write_new(path, (STARTER / "config.yaml").read_text(encoding="utf-8"))
    config = load_config(path)
    unit = Template((STARTER / "pitwatch.service").read_text(encoding="utf-8"))
    values = {"user": getpass.getuser(), "python": sys.executable, "config": str(config.path).replace("%", "%%")}
    _write_new(path.with_name("pitwatch.service"), unit.substitute(values))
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
    click.echo(f"Next: list your tables in {path}, then run `pitwatch serve --config {path}`.", err=True)

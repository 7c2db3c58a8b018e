"""`pitwatch user`: personal logins. These work while the service runs."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from service.basics.errors import BadInput
from service.cli.options import config_option
from service.config.settings import Config
from service.config.venue_ledger import open_or_begin
from service.games.game import Refusal
from service.ledger.people import ROLES, Role
from service.ledger.staff import StaffLogins, is_locked

password_option = click.option("--password-stdin", is_flag=True, help="Read the password from standard input.")


def read_password(from_stdin: bool) -> str:
    if not from_stdin:
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    try:
        return sys.stdin.buffer.readline().decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise BadInput("The password is not UTF-8 text.") from None


@contextmanager
def _staff(config: Config) -> Iterator[StaffLogins]:
    with open_or_begin(config) as ledger:
        yield StaffLogins(ledger)


@click.group()
def user() -> None:
    """Add people and manage their logins."""


@user.command()
@click.argument("name")
@click.option("--role", type=click.Choice(ROLES), required=True)
@password_option
@config_option
def add(name: str, role: Role, password_stdin: bool, config: Config) -> None:
    """Add a person."""
    with _staff(config) as staff:
        staff.add(name, role, read_password(password_stdin))
    click.echo(f"Added the {role} login {name}.", err=True)


@user.command("list")
@config_option
def list_people(config: Config) -> None:
    """List everybody, with role and state."""
    with _staff(config) as staff:
        for person in staff.people.all():
            state = "disabled" if not person.active else "locked" if is_locked(person) else "active"
            unconfirmed = "\tunconfirmed" if staff.holders.unconfirmed(person.name).changes else ""
            click.echo(f"{person.name}\t{person.role}\t{state}{unconfirmed}")


@user.command()
@click.argument("name")
@password_option
@config_option
def password(name: str, password_stdin: bool, config: Config) -> None:
    """Set a new password. This ends the person's logins and lifts a lockout."""
    with _staff(config) as staff:
        staff.set_password(name, read_password(password_stdin))
    click.echo(f"Changed the password of {name}.", err=True)


@user.command("role")
@click.argument("name")
@click.argument("role", type=click.Choice(ROLES))
@config_option
def set_role(name: str, role: Role, config: Config) -> None:
    """Give a person another role. This ends their logins."""
    with _staff(config) as staff:
        staff.set_role(name, role)
    click.echo(f"{name} now has the role {role}.", err=True)


@user.command()
@click.argument("name")
@config_option
def confirm(name: str, config: Config) -> None:
    """Confirm what supervisors have done to a login, so that it can be their second person."""
    with _staff(config) as staff:
        try:
            staff.confirm_changes(name)
        except Refusal as refusal:
            raise BadInput(refusal.message) from None
    click.echo(f"Confirmed the changes to the login {name}.", err=True)


@user.command()
@click.argument("name")
@config_option
def disable(name: str, config: Config) -> None:
    """End a person's logins and refuse new ones."""
    with _staff(config) as staff:
        staff.set_active(name, False)
    click.echo(f"Disabled {name}.", err=True)


@user.command()
@click.argument("name")
@config_option
def enable(name: str, config: Config) -> None:
    """Let a disabled or locked-out person log in again."""
    with _staff(config) as staff:
        staff.set_active(name, True)
    click.echo(f"Enabled {name}.", err=True)

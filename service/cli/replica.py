"""`pitwatch replica`."""

import signal
import sys

import click

from service.basics.errors import BadInput
from service.cli.options import config_option
from service.config.settings import Config
from service.ledger.ledger import Ledger
from service.ledger.passwords import WeakSecret
from service.replica.keys import PASSPHRASE_VARIABLE, own_key, set_passphrase, take_given_passphrase
from service.runtime.logs import log_to_stderr

_KEEP_IT = "Keep it away from this server, as in the safe. Without it, nobody can recover the venue."


def ask_new_passphrase(config: Config) -> None:
    """Asks for a passphrase twice, and sets it. On a terminal, a weak one is asked for again."""
    click.echo(f"The recovery passphrase protects the keys and names in the replica. {_KEEP_IT}", err=True)
    while True:
        typed = click.prompt("New recovery passphrase", hide_input=True, confirmation_prompt=True, err=True)
        try:
            set_passphrase(config.database, typed)
            return
        except WeakSecret as problem:
            if not sys.stdin.isatty():
                raise
            click.echo(str(problem), err=True)


def set_first_passphrase(config: Config, given: str | None, *, may_ask: bool) -> None:
    """Gives a venue with a replica its key, if it has none yet and a passphrase can be had."""
    if config.replica is None or own_key(config.database):
        return
    if given:
        set_passphrase(config.database, given)
    elif may_ask:
        ask_new_passphrase(config)


@click.group()
def replica() -> None:
    """Work with the venue's continuous copy."""


@replica.command(
    help=f"Set or change the recovery passphrase. It is asked for twice, unless {PASSPHRASE_VARIABLE} gives it."
)
@config_option
def passphrase(config: Config) -> None:
    is_a_change = own_key(config.database) is not None
    if given := take_given_passphrase():
        set_passphrase(config.database, given)
    else:
        ask_new_passphrase(config)
    click.echo(f"{'Changed' if is_a_change else 'Set'} the recovery passphrase.", err=True)
    if config.replica is None:
        click.echo(f"There is no copy for it to protect until {config.path} names a `replica`.", err=True)
    elif is_a_change:
        click.echo(
            "The replica takes it within seconds while the service runs. Until then, only the old one opens it.",
            err=True,
        )


@replica.command(hidden=True)
@config_option
def keep(config: Config) -> None:
    """Keep the replica. The service runs this beside itself."""
    from service.replica.replicator import Replicator

    if config.replica is None:
        raise BadInput(f"{config.path} names no `replica`.")
    log_to_stderr()
    with Ledger(config.database) as ledger:
        replicator = Replicator(config, config.replica, ledger)
        signal.signal(signal.SIGTERM, lambda *_: replicator.stop())
        replicator.run()

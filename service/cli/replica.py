"""`pitwatch replica`."""

import signal

import click

from service.basics.errors import BadInput
from service.cli.options import config_option
from service.config.settings import Config
from service.ledger.ledger import Ledger
from service.replica.replicator import Replicator
from service.runtime.logs import log_to_stderr


@click.group()
def replica() -> None:
    """Work with the venue's continuous copy."""


@replica.command(hidden=True)
@config_option
def keep(config: Config) -> None:
    """Keep the replica. The service runs this beside itself."""
    if config.replica is None:
        raise BadInput(f"{config.path} names no `replica`.")
    log_to_stderr()
    with Ledger(config.database) as ledger:
        replicator = Replicator(config, config.replica, ledger)
        signal.signal(signal.SIGTERM, lambda *_: replicator.stop())
        replicator.run()

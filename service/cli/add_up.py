"""`pitwatch add-up`: the hidden command with which the service catches up on the day's takings."""

import pickle
import sys
from pathlib import Path

import click


@click.command("add-up", hidden=True)
@click.argument("database", type=click.Path(path_type=Path))
def add_up(database: Path) -> None:
    """Read the service's pickled takings, and print them brought up to date."""
    from service.ledger.ledger import Ledger

    takings = pickle.load(sys.stdin.buffer)
    with Ledger(database) as ledger:
        takings.catch_up(ledger)
        takings.catch_up(ledger)  # for what was played during the first pass
    pickle.dump(takings, sys.stdout.buffer)

"""`pitwatch trial`: the trials that reports and exports can be limited to."""

from typing import TYPE_CHECKING

import click

from service.cli.options import config_option
from service.cli.selection import listed_tables

if TYPE_CHECKING:
    from service.config.settings import Config
    from service.evidence.trials import Trial


@click.group()
def trial() -> None:
    """Record and list trials of a game."""


@trial.command()
@click.argument("name")
@click.option("--proprietor", required=True, help="Who owns the game.")
@click.option("--licence", required=True, help="The licence under which the venue offers it.")
@click.option("--from", "first_day", required=True, metavar="YYYY-MM-DD", help="The first gaming day.")
@click.option("--to", "last_day", required=True, metavar="YYYY-MM-DD", help="The last gaming day.")
@click.option("--table", "tables", multiple=True, help="A table on trial; repeat for more.  [default: all]")
@click.option("--amend", is_flag=True, help="Restate a trial of this name. The earlier statement stays on record.")
@config_option
def add(config: "Config", amend: bool, tables: tuple[str, ...], **fields: object) -> None:
    """Record a trial, with its tables' rules as they are configured now."""
    from service.evidence.trials import add_trial
    from service.ledger.ledger import Ledger

    with Ledger(config.database, create=True) as ledger:
        click.echo(_line(add_trial(ledger, config, fields | {"tables": listed_tables(tables)}, amend=amend)))


@trial.command("list")
@config_option
def list_trials(config: "Config") -> None:
    """List the trials, earliest first."""
    from service.evidence.trials import trials_of
    from service.ledger.ledger import Ledger

    with Ledger(config.database) as ledger:
        trials = trials_of(ledger)
    click.echo("\n".join(map(_line, trials)) or "No trial has been added.", err=not trials)


def _line(trial: "Trial") -> str:
    return (
        f"{trial.name}: {trial.first_day} to {trial.last_day} at {', '.join(trial.tables)}; "
        f"proprietor {trial.proprietor}, licence {trial.licence}"
    )

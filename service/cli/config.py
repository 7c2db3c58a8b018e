"""`pitwatch config check`."""

import click

from service.cli.options import config_option
from service.config import Config


def checked_tables(config: Config) -> list[str]:
    """A line on each table. Raises BadInput for a paytable that favours the player."""
    from service.games.registry import game_named
    from service.trials.odds import check_paytables

    lines = []
    for table in config.tables:
        if paytables := getattr(table.rules, "paytables", None):
            lines.append(check_paytables(table.id, paytables, getattr(table.rules, "paytables_favour_player", False)))
        else:
            lines.append(f"Table {table.id}: {game_named(table.game).title}, played between players.")
    return lines


@click.group()
def config() -> None:
    """Work with the configuration file."""


@config.command()
@config_option
def check(config: Config) -> None:
    """Check the configuration, and state each table's house edges."""
    for line in checked_tables(config):
        click.echo(line)
    click.echo(f"{config.path} is in order.")

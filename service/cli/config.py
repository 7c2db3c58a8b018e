"""`pitwatch config check`."""

from collections.abc import Iterator

import click

from service.cli.options import config_option
from service.cli.tls import check_tls
from service.config.settings import Config


def checked_tables(config: Config) -> list[str]:
    """A line on each table. Raises BadInput for a paytable that favours the player."""
    from service.games.registry import game_named
    from service.odds import check_paytables

    lines = []
    for table in config.tables:
        if paytables := getattr(table.rules, "paytables", None):
            lines.append(check_paytables(table.id, paytables, getattr(table.rules, "paytables_favour_player", False)))
        else:
            lines.append(f"Table {table.id}: {game_named(table.game).title}, played between players.")
    return lines


def warnings_of(config: Config) -> Iterator[str]:
    """What is allowed, but seldom meant."""
    host = config.listen.host
    if not (config.tls or config.behind_proxy or host in ("localhost", "::1") or host.startswith("127.")):
        yield f"{config.listen} is open to the network without `tls`, so passwords cross it unencrypted."
    if not config.tables:
        yield "There are no tables."


@click.group()
def config() -> None:
    """Work with the configuration file."""


@config.command()
@config_option
def check(config: Config) -> None:
    """Check the configuration and its TLS files, and state each table's house edges."""
    lines = checked_tables(config)
    if config.tls:
        check_tls(config.tls)
    for warning in warnings_of(config):
        click.echo(f"Warning: {warning}", err=True)
    for line in lines:
        click.echo(line)
    click.echo(f"{config.path} is in order.")

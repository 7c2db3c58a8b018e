"""`pitwatch paper`: a hand sheet from an outage, read for import. The pit's page runs this."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from service.cli.options import config_option
from service.cli.selection import FILE

if TYPE_CHECKING:
    from service.config.settings import Config


@click.command(hidden=True)
@click.argument("path", type=FILE, metavar="SHEET")
@click.option("--table", required=True, help="The table that it was played at.")
@click.option("--dates", type=click.Choice(["day-first", "month-first"]), help="How 01/03/2026 is meant.")
@config_option
def paper(path: Path, table: str, dates: Literal["day-first", "month-first"] | None, config: "Config") -> None:
    """Check a hand sheet kept in an outage, and print it as the fields of `enter_paper_rounds`. Nothing is stored."""
    import orjson

    from service.evidence.paper_sheet import read_paper_sheet

    click.echo(orjson.dumps(read_paper_sheet(path, config, table, dates)))

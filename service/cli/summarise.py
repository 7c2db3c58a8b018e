"""`pitwatch summarise`: brings the summaries and the index of rounds up to date. The service does so by itself."""

from typing import TYPE_CHECKING

import click

from service.cli.options import config_option

if TYPE_CHECKING:
    from service.config.settings import Config


@click.command()
@click.option("--afresh", is_flag=True, help="Throw the summaries away, and make them all again from the ledger.")
@config_option
def summarise(config: "Config", afresh: bool) -> None:
    """Summarise new play, so that reports, returns and players' pages are quick."""
    from service.basics.formatting import counted
    from service.evidence.summaries import refresh_summaries
    from service.ledger.gaming_days import venue_calendar
    from service.ledger.ledger import Ledger
    from service.runtime.summarising import all_kinds

    with Ledger(config.database) as ledger:
        days = refresh_summaries(ledger, venue_calendar(ledger, config.day_start), all_kinds(), afresh=afresh)
    click.echo(f"Summarised {counted(days, 'table day')}.")

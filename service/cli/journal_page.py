"""`pitwatch journal-page`: the hidden command with which the service makes a page of the journal."""

from typing import TYPE_CHECKING

import click

from service.cli.options import config_option
from service.cli.selection import journal_options, selection_options

if TYPE_CHECKING:
    from service.config.settings import Config
    from service.evidence.journal.query import JournalQuery
    from service.evidence.selection import Selection


@click.command("journal-page", hidden=True)
@config_option
@click.option("--after", type=int, default=0)
@click.option("--as-exported", is_flag=True)
@selection_options
@journal_options
def page(config: "Config", after: int, as_exported: bool, selection: "Selection", query: "JournalQuery") -> None:
    """Print a page of the selected transfers, and their sums, as JSON."""
    import msgspec

    from service.evidence.journal.page import journal_page
    from service.ledger.ledger import Ledger

    with Ledger(config.database) as ledger:
        click.echo(msgspec.json.encode(journal_page(ledger, config, selection, query, after, as_exported=as_exported)))

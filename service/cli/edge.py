"""`pitwatch edge`: the exact odds of any paytables."""

import json
from typing import TYPE_CHECKING

import click

from service.cli.pays import paytables_options

if TYPE_CHECKING:
    from service.games.three_card_draw.settlement import Paytables


@click.command()
@paytables_options
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def edge(paytables: "Paytables", as_json: bool) -> None:
    """Print the exact house edges, hand frequencies and best play of Three Card Draw."""
    from service.odds import odds_for, sheet

    odds = odds_for(paytables)
    click.echo(json.dumps(sheet.as_json(odds), indent=2) if as_json else sheet.as_text(odds))

"""`pitwatch check-trays`: the hidden command with which the service finds tray differences that raised no alert."""

from typing import TYPE_CHECKING

import click

from service.cli.options import config_option

if TYPE_CHECKING:
    from service.config.settings import Config


@click.command("check-trays", hidden=True)
@click.option("--through", type=int, required=True, help="The id of the last entry to take into account.")
@config_option
def check_trays(config: "Config", through: int) -> None:
    """Print, as JSON, an alert for each settled tray whose difference no alert has told of."""
    import msgspec

    from service.ledger.ledger import Ledger
    from service.supervision.tray_history import untold_differences

    with Ledger(config.database) as ledger:
        click.echo(msgspec.json.encode(untold_differences(ledger, config, through)))

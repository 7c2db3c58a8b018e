"""`pitwatch verify`: checks a bundle or the ledger, and settles every round again."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from service.basics.errors import BadInput
from service.cli.options import optional_config_option
from service.cli.selection import FILE, key_option

if TYPE_CHECKING:
    from service.config.settings import Config


@click.command()
@click.argument("bundle", type=FILE, required=False)
@optional_config_option
@key_option
@click.option(
    "--checkpoint",
    "checkpoints",
    type=FILE,
    multiple=True,
    help="An earlier bundle or checkpoint that must still hold.",
)
@click.option(
    "--since", type=FILE, help="With --config, a checkpoint that was verified before: check only what is new."
)
def verify(
    bundle: Path | None,
    config: "Config | None",
    keys: tuple[Path, ...],
    checkpoints: tuple[Path, ...],
    since: Path | None,
) -> None:
    """Check a BUNDLE against its venue's --key, or with --config the ledger. Exit 1, saying why, unless it holds."""
    from service.cli.progress import progress_bar
    from service.evidence.bundles.manifest import Discrepancy
    from service.evidence.verify.checks import verify_bundle, verify_ledger

    if since and (bundle or checkpoints):
        raise BadInput(
            "--since goes with --config alone. A bundle, or a history held to a --checkpoint, is read whole."
        )
    try:
        with progress_bar("Verifying") as progress:
            if bundle and not config:
                lines = verify_bundle(bundle, keys, checkpoints, progress)
            elif config and not bundle:
                from service.runtime.summarising import all_kinds

                lines = verify_ledger(config, keys, checkpoints, progress, since=since, kinds=all_kinds)
            else:
                raise BadInput("Give a bundle, or else --config for a venue's own ledger.")
    except Discrepancy as finding:
        click.echo(f"NOT VERIFIED\n{finding}")
        raise click.exceptions.Exit(1) from None
    click.echo("\n".join(lines))

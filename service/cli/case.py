"""`pitwatch case`: a case as one file."""

import sys
from pathlib import Path

import click

from service.basics.errors import BadInput
from service.cameras.stills import Stills
from service.cli.options import OUTPUT_FILE, config_option
from service.config.own_files import stills_folder
from service.config.settings import Config
from service.games.game import Refusal
from service.ledger.ledger import Ledger


@click.command()
@click.argument("number", type=click.IntRange(1))
@config_option
@click.option("--output", "-o", type=OUTPUT_FILE, help="Write this ZIP file, not standard output.")
def case(number: int, config: Config, output: Path | None) -> None:
    """Write a case as a ZIP file: its story as a PDF, its stills and attachments, and its signed rounds."""
    from service.evidence.exports.output import output_to
    from service.surveillance.case_file import write_case

    can_hold_zip = output.suffix.lower() == ".zip" if output else not sys.stdout.isatty()
    if not can_hold_zip:
        raise BadInput("A case is a ZIP file: give --output NAME.zip.")
    stills = Stills(stills_folder(config.database), config.keep_stills_days)
    try:
        with Ledger(config.database) as ledger, output_to(output) as file:
            lacks = write_case(file, ledger, config, number, stills.picture)
    except Refusal as refusal:
        raise BadInput(refusal.message) from None
    for lack in lacks:
        click.echo(lack, err=True)

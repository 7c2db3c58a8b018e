"""`pitwatch settle`: a hand sheet with its results worked out."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from service.cli.pays import sheet_options
from service.cli.selection import FILE

if TYPE_CHECKING:
    from service.evidence.sheets.cells import SheetOptions


@click.command()
@click.argument("path", type=FILE, metavar="SHEET")
@sheet_options
def settle(path: Path, sheet_options: "SheetOptions") -> None:
    """Print a CSV or XLSX hand sheet with its results worked out. Exit 1 if a `net` in it differs."""
    from service.evidence.exports.output import output_to
    from service.evidence.sheets.printing import write_settled
    from service.evidence.sheets.reader import open_sheet

    with open_sheet(path, sheet_options, times_matter=False) as sheet, output_to(None) as file:
        write_settled(sheet, file)
    remarks = sheet.remarks
    for line in [*remarks.notes.lines(), *remarks.doubtful_times.lines()[:1], *remarks.differences.lines()]:
        click.echo(line, err=True)
    if remarks.doubtful_times.count:
        click.echo("Times that could not be read are left as written. No result depends on them.", err=True)
    if remarks.differences.count:
        rows_differ = "row differs" if remarks.differences.count == 1 else "rows differ"
        click.echo(f"{remarks.differences.count} {rows_differ} from what was due.", err=True)
        raise click.exceptions.Exit(1)

"""`pitwatch read-workbook`: the child process in which a user's workbook is opened."""

import click


@click.command("read-workbook", hidden=True)
@click.argument("room", type=int)
def read_workbook(room: int) -> None:
    """Print the cells of the workbook on standard input as CSV, in at most ROOM bytes."""
    from service.evidence.sheets.workbook_cells import print_cells

    raise click.exceptions.Exit(print_cells(room))

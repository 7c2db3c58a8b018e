"""`pitwatch report`: how the game went, from hand sheets, bundles or the ledger."""

import json
import sys
from typing import TYPE_CHECKING

import click

from service.basics.clock import now_ms
from service.basics.errors import BadInput
from service.cli.selection import history_options

if TYPE_CHECKING:
    from service.evidence.history import History


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the main figures as JSON.")
@click.option("--html", is_flag=True, help="Print the full report as one self-contained page.")
@click.option("--pdf", is_flag=True, help="Print the full report as a PDF.")
@click.option("--linked", is_flag=True, hidden=True)
@history_options
def report(history: "History", as_json: bool, html: bool, pdf: bool, linked: bool) -> None:
    """Report on play: a summary, or with --html or --pdf the full trial report."""
    from service.evidence.history import UNCHECKED
    from service.reports.figures.report import ReportFigures

    if [as_json, html, pdf].count(True) > 1:
        raise BadInput("Choose one of --json, --html and --pdf.")
    if pdf and sys.stdout.isatty():
        raise BadInput("A PDF cannot be shown in a terminal. Send it to a file: pitwatch report --pdf ... > report.pdf")
    figures = ReportFigures(history)
    if as_json:
        warning = {"warning": UNCHECKED} if history.is_unchecked else {}
        click.echo(json.dumps(warning | figures.as_json(), indent=2))
        return

    from service.reports.printing import printed
    from service.reports.sections.outline import document_of

    form = "pdf" if pdf else "html" if html else None
    click.echo(printed(document_of(figures, now_ms(), summary_only=not form), form, linked=linked), nl=False)

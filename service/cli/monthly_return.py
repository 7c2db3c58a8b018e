"""`pitwatch return`: a month's drop, win and hold, as filed."""

import json
import sys
from typing import TYPE_CHECKING

import click

from service.basics.errors import BadInput
from service.cli.options import config_option

if TYPE_CHECKING:
    from service.basics.clock import Calendar
    from service.config.settings import Config
    from service.reports.returns.filing import MonthlyReturn


@click.command("return")
@click.argument("month", required=False, metavar="[YYYY-MM]")
@click.option("--json", "form", flag_value="json", help="Print it as JSON.")
@click.option("--pdf", "form", flag_value="pdf", help="Print it as a PDF.")
@click.option("--xlsx", "form", flag_value="xlsx", help="Print it as a workbook.")
@click.option("--html", "form", flag_value="html", help="Print it as one self-contained page.")
@click.option("--file", "to_file", is_flag=True, help="File it, or its restatement. That cannot be undone.")
@click.option("--filing", type=click.IntRange(1), metavar="N", help="The month's Nth filing.  [default: the last]")
@click.option("--by", default="", hidden=True)
@click.option("--shown", default="", hidden=True)
@click.option("--linked", is_flag=True, hidden=True)
@config_option
def monthly_return(
    config: "Config",
    month: str | None,
    form: str | None,
    to_file: bool,
    filing: int | None,
    by: str,
    shown: str,
    linked: bool,
) -> None:
    """Print a month's return of drop, win and hold, or file it. With no month, list the months."""
    from service.evidence.snapshot import Snapshot
    from service.ledger.gaming_days import venue_calendar
    from service.ledger.ledger import Ledger
    from service.reports.returns.filing import Returns

    if not month and (to_file or filing or form not in (None, "json")):
        raise BadInput("Name the month, as in `pitwatch return 2026-03`.")
    if form in ("pdf", "xlsx") and sys.stdout.isatty():
        raise BadInput(f"That cannot be shown in a terminal. Send it to a file: pitwatch return ... > return.{form}")
    with Ledger(config.database) as ledger:
        returns = Returns(Snapshot(ledger, config, delayed=False), month)
        if not month:
            _list([returns.of(each) for each in returns.months()], config.currency, form == "json")
            return
        if to_file:
            click.echo("Filed." if returns.file(month, by, shown) else "These figures are filed already.", err=True)
            returns = Returns(Snapshot(ledger, config, delayed=False), month)
        _print(returns.of(month, filing), form, venue_calendar(ledger, config.day_start), linked)


def _list(returns: list["MonthlyReturn"], currency: str, as_json: bool) -> None:
    from service.basics.formatting import money
    from service.reports.returns.data import heading_json

    months = list(map(heading_json, returns))
    if as_json:
        click.echo(json.dumps(months, indent=2))
        return
    if not months:
        click.echo("Nothing has been played.")
    for each in months:
        line = f"{each['month']}  {each['status']:<10} win {money(each['win'], currency)}"
        if each["status"] == "restated":
            line += f" as filed, now {money(each['now']['win'], currency)}"
        click.echo(line)


def _print(report: "MonthlyReturn", form: str | None, calendar: "Calendar", linked: bool) -> None:
    from service.evidence.exports.output import output_to
    from service.reports.printing import printed
    from service.reports.returns.data import as_json, write_xlsx
    from service.reports.returns.printed import document_of

    with output_to(None) as file:
        if form == "json":
            file.write(f"{json.dumps(as_json(report), indent=2)}\n".encode())
        elif form == "xlsx":
            write_xlsx(file, report, calendar)
        else:
            file.write(printed(document_of(report, calendar, summary_only=not form), form, linked=linked))

"""`pitwatch trial`: the trials that reports and exports can be limited to."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from service.cli.options import config_option
from service.cli.selection import FILE, listed_tables

if TYPE_CHECKING:
    from service.config.settings import Config
    from service.evidence.sheets.times import DateOrder
    from service.evidence.trials import Trial

_MOST_NOTES = 20


@click.group()
def trial() -> None:
    """Record and list trials of a game."""


@trial.command()
@click.argument("name")
@click.option("--proprietor", required=True, help="Who owns the game.")
@click.option("--licence", required=True, help="The licence under which the venue offers it.")
@click.option("--from", "first_day", required=True, metavar="YYYY-MM-DD", help="The first gaming day.")
@click.option("--to", "last_day", required=True, metavar="YYYY-MM-DD", help="The last gaming day.")
@click.option("--table", "tables", multiple=True, help="A table on trial; repeat for more.  [default: all]")
@click.option("--amend", is_flag=True, help="Restate a trial of this name. The earlier statement stays on record.")
@config_option
def add(config: "Config", amend: bool, tables: tuple[str, ...], **fields: object) -> None:
    """Record a trial, with its tables' rules as they are configured now."""
    from service.config.venue_ledger import open_or_begin
    from service.evidence.trials import add_trial

    with open_or_begin(config) as ledger:
        click.echo(_line(add_trial(ledger, config, fields | {"tables": listed_tables(tables)}, amend=amend)))


@trial.command("list")
@config_option
def list_trials(config: "Config") -> None:
    """List the trials, earliest first."""
    from service.evidence.trials import trials_of
    from service.ledger.ledger import Ledger

    with Ledger(config.database) as ledger:
        trials = trials_of(ledger)
    click.echo("\n".join(map(_line, trials)) or "No trial has been added.", err=not trials)


@trial.command()
@click.argument("sheet", type=FILE)
@click.option("--table", default="", metavar="NAME", help="The table that a sheet with no such column is about.")
@click.option("--dates", type=click.Choice(["day-first", "month-first"]), help="How to read a date like 01/03/2026.")
@click.option("--check", is_flag=True, help="Print what the sheet says, and record nothing.")
@click.option("--replace", is_flag=True, help="Set aside all figures given before, as after a misnamed table.")
@click.option("--by", default="", hidden=True)
@config_option
def figures(
    config: "Config", sheet: Path, table: str, dates: "DateOrder | None", check: bool, replace: bool, by: str
) -> None:
    """Record a SHEET of daily drop, win and hours, to compare trials with tables that Pitwatch does not run."""
    from service.basics.clock import Calendar, now_ms
    from service.basics.formatting import clipped, counted, money
    from service.config.venue_ledger import open_or_begin
    from service.ledger.gaming_days import venue_calendar
    from service.ledger.ledger import Ledger
    from service.reports.comparison.daily_sheet import read_daily_sheet
    from service.reports.comparison.given import give_figures

    currency = config.currency
    calendar = Calendar(config.day_start)
    if config.database.exists():
        with Ledger(config.database) as ledger:
            calendar = venue_calendar(ledger, config.day_start)
    today = calendar.gaming_day(now_ms())
    days, notes = read_daily_sheet(sheet, currency, today, table=table, dates=dates)
    if check:
        for note in notes:
            click.echo(note, err=True)
        for each in sorted(days, key=lambda given: (given.table, given.day)):
            expected = "" if each.expected is None else f", expected {money(each.expected, currency)}"
            amounts = f"drop {money(each.drop, currency)}, win {money(each.win, currency)}{expected}"
            click.echo(f"{each.table} {each.day}: {amounts}, {each.minutes / 60:.2f} hours")
        return
    with open_or_begin(config) as ledger:
        new = give_figures(ledger, sheet.name, days, by, replace_all=replace)
    said = f"Read {counted(len(days), 'day')}, and recorded {new:,} as new or different."
    if replace:
        said += " No other figures count now."
    own = {table.upper() for table in config.table_ids}
    tables = {each.table.upper(): each.table for each in days}
    if others := [name for key, name in tables.items() if key not in own]:
        said += f" Not in the configuration, so compared as other tables: {clipped(', '.join(others), 300)}."
    click.echo("\n".join([said, *notes[:_MOST_NOTES]]))
    if len(notes) > _MOST_NOTES:
        click.echo("And more.")


def _line(trial: "Trial") -> str:
    return (
        f"{trial.name}: {trial.first_day} to {trial.last_day} at {', '.join(trial.tables)}; "
        f"proprietor {trial.proprietor}, licence {trial.licence}"
    )

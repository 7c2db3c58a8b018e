"""The options that choose a part of the history, shared by `export`, `report` and `scan`."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from service.cli.options import optional_config_option
from service.cli.pays import sheet_options

if TYPE_CHECKING:
    from service.config.settings import Config
    from service.evidence.selection import Selection
    from service.evidence.sheets.cells import SheetOptions

Callback = Callable[..., Any]

FILE = click.Path(dir_okay=False, path_type=Path)
DAY = click.DateTime(["%Y-%m-%d"])

key_option = click.option(
    "--key", "keys", type=FILE, multiple=True, help="The venue's signing.key.pub, which must have signed each bundle."
)


def listed_tables(given: Sequence[str]) -> list[str]:
    """Gives the tables named by --table, which may be repeated or have commas."""
    return [table.strip() for listed in given for table in listed.split(",") if table.strip()]


def _with_options(options: Sequence[Callable[[Callback], Callback]], command: Callback) -> Callback:
    for option in reversed(options):
        command = option(command)
    return command


def selection_options(command: Callback) -> Callback:
    """Passes the command a `selection`."""

    @wraps(command)
    def run(first_day: datetime | None, last_day: datetime | None, **others: Any) -> Any:
        from service.evidence.selection import selection_from

        given = {name: others.pop(name) for name in ("dealer", "player", "only", "least_win", "trial", "mode", "as_of")}
        tables = listed_tables(others.pop("tables"))
        days = {"first_day": first_day and first_day.date(), "last_day": last_day and last_day.date()}
        return command(selection=selection_from(given | days | {"tables": tables}), **others)

    modes = click.Choice(["live", "simulated", "practice"])
    marks = click.Choice(["corrected", "disputed", "void", "paper", "held", "withdrawn"])
    options = [
        click.option("--trial", default="", metavar="NAME", help="Only this trial's tables and days."),
        click.option("--table", "tables", multiple=True, metavar="ID", help="Only this table. May be repeated."),
        click.option("--from", "first_day", type=DAY, metavar="YYYY-MM-DD", help="The first gaming day."),
        click.option("--to", "last_day", type=DAY, metavar="YYYY-MM-DD", help="The last gaming day."),
        click.option("--dealer", default="", metavar="NAME", help="Only this dealer's rounds."),
        click.option("--player", default="", metavar="PSEUDONYM", help="Only rounds in which this person had a hand."),
        click.option("--only", type=marks, help="Only rounds of this kind."),
        click.option("--least-win", metavar="AMOUNT", help="Only rounds in which a seat won this much or more."),
        click.option("--mode", type=modes, help="By default live rounds, or simulated ones if there are no live ones."),
        click.option("--as-of", type=click.IntRange(1), metavar="EVENT", help="The ledger as it stood at this event."),
    ]
    return _with_options(options, run)


def journal_options(command: Callback) -> Callback:
    """Passes the command a `query`, which chooses among the journal's transfers."""

    @wraps(command)
    def run(**others: Any) -> Any:
        from service.evidence.journal.query import JournalQuery, query_from

        given = {name: others.pop(name) for name in JournalQuery.model_fields}
        return command(query=query_from(given), **others)

    options = [
        click.option("--game", metavar="NAMES", help="Journal: only these games, or all of a sort: house, players."),
        click.option("--round", metavar="N", help="Journal: only this round of the one table."),
        click.option("--rounds", metavar="RUNS", help="Journal: only these rounds, like T1:5-40,T2:7."),
        click.option("--seat", metavar="N", help="Journal: only this seat."),
        click.option("--event", metavar="N", help="Journal: only the transfers of this event."),
        click.option("--session", metavar="N", help="Journal: a tray session, or counted, overrun, uncounted, none."),
        click.option("--play", metavar="SORT", help="Journal: only rounds, dealt, paper, paper-rounds or totals."),
        click.option("--wager", metavar="NAMES", help="Journal: only what is due on these wagers."),
        click.option("--account", metavar="NAME", help="Journal: only transfers from or to this account."),
        click.option("--kind", metavar="NAMES", help="Journal: only transfers of these kinds."),
        click.option("--total", metavar="NAME", help="Journal: only transfers that add to this total."),
        click.option("--whole-rounds", is_flag=True, help="Journal: with --player, the other seats' transfers too."),
    ]
    return _with_options(options, run)


def history_options(command: Callback, *, delayed: bool = True) -> Callback:
    """Passes the command an open `history`, from SHEET_OR_BUNDLE... or --config, and prints its notes afterwards."""

    @wraps(command)
    def run(
        files: tuple[Path, ...],
        config: "Config | None",
        selection: "Selection",
        sheet_options: "SheetOptions",
        keys: tuple[Path, ...],
        **others: Any,
    ) -> None:
        from service.evidence.opening import open_history

        with open_history(config, files, selection, sheet_options=sheet_options, keys=keys, delayed=delayed) as history:
            if keys and (config or history.sheets):
                history.note("--key checks only bundles. Hand sheets and the ledger are not signed.")
            if (sheet_options.game or sheet_options.paytables) and history.sources:
                history.note("The game and pays given apply only to hand sheets. Recorded rounds keep their own.")
            command(history=history, **others)
            for note in history.notes:
                click.echo(note, err=True)

    files = click.argument("files", nargs=-1, type=FILE, metavar="[SHEET_OR_BUNDLE]...")
    return _with_options([files, optional_config_option, selection_options, sheet_options, key_option], run)

"""`pitwatch paper`: the service's child that reads hand sheets from an outage, and settles them. It stores nothing."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from service.games.game import Json
    from service.ledger.ledger import Ledger


@click.command(hidden=True)
@click.argument("database", type=click.Path(path_type=Path))
def paper(database: Path) -> None:
    """Answer the service's questions about hand sheets."""
    from service.runtime.asking import keep_answering

    keep_answering(partial(answer, database))


def answer(database: Path, question: "Json") -> "Json":
    from service.ledger.ledger import Ledger
    from service.tables.adjustments.paper_process import settle

    with Ledger(database) as ledger:
        if "path" in question:
            return _read(ledger, question)
        return settle(ledger, question)


def _read(ledger: "Ledger", question: "Json") -> "Json":
    from service.evidence.paper_sheet import ImportTarget, read_paper_sheet
    from service.evidence.sheets.cells import SheetOptions
    from service.ledger.gaming_days import recorded_calendar
    from service.tables.history import TableHistory
    from service.tables.rule_changes import GameRules

    target = ImportTarget(**question["to"] | {"offer": GameRules(*question["to"]["offer"])})
    calendar = recorded_calendar(ledger)
    night_ends = calendar.start_at(target.now_ms).time_of_day
    options = SheetOptions(
        dates=question["dates"], zone=calendar.zone, night_ends=night_ends, night_date=question["night_date"]
    )
    history = TableHistory(ledger, target.table, question["round"])
    return read_paper_sheet(Path(question["path"]), options, target, history)

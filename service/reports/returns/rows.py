"""The rows of a return, from which each of its forms is made."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple

from service.basics.formatting import natural_order
from service.ledger.events.reporting import Restatement, ReturnLine, ReturnStatement
from service.reports.returns.filing import MonthlyReturn
from service.reports.returns.sums import ReturnSum, grouped, total

NO_PLAY = "No play"
SPANS = {"day": "Day", "month_to_date": "Month to date", "year_to_date": "Year to date"}
RESTATED = {
    "since_filing": "Since the last filing, and not in the figures here",
    "in_this_filing": "In this filing, against the one before",
    "of_earlier_months": "Of earlier months since they were filed",
}


class ReturnRow(NamedTuple):
    """The figures of one game at one table, on a gaming day or at the month's end. An empty name means all."""

    period: str
    table: str
    game: str
    day: ReturnSum | None
    month_to_date: ReturnSum
    year_to_date: ReturnSum

    @property
    def sums(self) -> list[ReturnSum]:
        return [each for each in (self.day, self.month_to_date, self.year_to_date) if each]


def _by_day(
    statement: ReturnStatement, lines: Sequence[ReturnLine], table: str = "", game: str = ""
) -> Iterator[ReturnRow]:
    month = ReturnSum()
    year = total(line for line in lines if line.period < statement.month)
    for period, today in sorted(grouped(lines, lambda line: line.period).items()):
        if period.startswith(statement.month):
            for line in today:
                month.add(line)
                year.add(line)
            yield ReturnRow(period, table, game, total(today), copy(month), copy(year))


def _at_end(statement: ReturnStatement, lines: Sequence[ReturnLine], table: str = "", game: str = "") -> ReturnRow:
    month = total(line for line in lines if line.period.startswith(statement.month))
    return ReturnRow(statement.month, table, game, None, month, total(lines))


def rows_of(statement: ReturnStatement) -> dict[str, list[ReturnRow]]:
    """Gives the rows of each of a return's tables, under the name that it has in JSON."""
    games = grouped(statement.lines, lambda line: line.game or NO_PLAY)
    tables = grouped(statement.lines, lambda line: (line.table, line.game or NO_PLAY))
    places = sorted(tables, key=natural_order)
    return {
        "total": [_at_end(statement, statement.lines)],
        "games": [_at_end(statement, games[game], "", game) for game in sorted(games)],
        "tables": [_at_end(statement, tables[place], *place) for place in places],
        "days": list(_by_day(statement, statement.lines)),
        "table_days": [row for place in places for row in _by_day(statement, tables[place], *place)],
    }


def restatements_of(report: MonthlyReturn) -> dict[str, Sequence[Restatement]]:
    """Gives the restatements of each kind that RESTATED names."""
    return {
        "since_filing": report.now.restated,
        "in_this_filing": report.shown.restated if report.filing else (),
        "of_earlier_months": report.shown.earlier_restated,
    }

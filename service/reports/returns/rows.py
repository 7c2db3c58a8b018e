"""The rows of a return, from which each of its forms is made."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple

from service.basics.formatting import natural_order
from service.reports.returns.filing import Return
from service.reports.returns.statement import Line, Restatement, Statement, Sum, grouped, total

_NO_PLAY = "No play"
SPANS = {"day": "Day", "month_to_date": "Month to date", "year_to_date": "Year to date"}
RESTATED = {
    "since_filing": "Since the last filing, and not in the figures here",
    "in_this_filing": "In this filing, against the one before",
    "of_earlier_months": "Of earlier months since they were filed",
}


class Row(NamedTuple):
    """A table and game, or with either empty all of them, on a gaming day or at the month's end."""

    period: str
    table: str
    game: str
    day: Sum | None
    month_to_date: Sum
    year_to_date: Sum

    @property
    def sums(self) -> list[Sum]:
        return [each for each in (self.day, self.month_to_date, self.year_to_date) if each]


def _by_day(statement: Statement, lines: Sequence[Line], table: str = "", game: str = "") -> Iterator[Row]:
    month, year = Sum(), total(line for line in lines if line.period < statement.month)
    for period, today in sorted(grouped(lines, lambda line: line.period).items()):
        if period.startswith(statement.month):
            for line in today:
                month.add(line)
                year.add(line)
            yield Row(period, table, game, total(today), copy(month), copy(year))


def _at_end(statement: Statement, lines: Sequence[Line], table: str = "", game: str = "") -> Row:
    month = total(line for line in lines if line.period.startswith(statement.month))
    return Row(statement.month, table, game, None, month, total(lines))


def _places(statement: Statement) -> list[tuple[list[Line], str, str]]:
    groups = grouped(statement.lines, lambda line: (line.table, line.game or _NO_PLAY))
    return [(groups[place], *place) for place in sorted(groups, key=natural_order)]


def rows_of(statement: Statement) -> dict[str, list[Row]]:
    games = grouped(statement.lines, lambda line: line.game or _NO_PLAY)
    return {
        "total": [_at_end(statement, statement.lines)],
        "games": [_at_end(statement, games[game], "", game) for game in sorted(games)],
        "tables": [_at_end(statement, *place) for place in _places(statement)],
        "days": list(_by_day(statement, statement.lines)),
        "table_days": [row for place in _places(statement) for row in _by_day(statement, *place)],
    }


def restatements_of(report: Return) -> dict[str, Sequence[Restatement]]:
    return {
        "since_filing": report.now.restated,
        "in_this_filing": report.shown.restated if report.filing else (),
        "of_earlier_months": report.shown.earlier_restated,
    }

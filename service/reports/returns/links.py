"""Gives the sums of a return the addresses at which the journal shows their transfers."""

from datetime import date

from service.basics.formatting import NOTHING
from service.evidence.selection import Selection
from service.reports.links import JournalLink
from service.reports.returns.filing import MonthlyReturn
from service.reports.returns.months import first_and_last_day
from service.reports.returns.rows import ReturnRow
from service.reports.returns.sums import ReturnSum, grouped


class ReturnLinks:
    """Prints the drop and the win of one return's rows, each with its link."""

    def __init__(self, report: MonthlyReturn) -> None:
        statement = report.shown
        first_day, last_day = first_and_last_day(statement.month)
        month = {"first_day": first_day, "last_day": last_day, "mode": statement.mode, "as_of": statement.as_of}
        self._month = JournalLink(Selection.model_validate(month))
        self._game_names = report.game_names
        self._by_game = grouped(report.shown.lines, lambda line: line.game)
        self._by_table = grouped(report.shown.lines, lambda line: line.table)

    def drops_and_wins(self, row: ReturnRow, currency: str = "") -> list[tuple[str, str]]:
        """Gives the two for each of the row's sums."""
        to_date = self._month.narrowed(tables=(row.table,) if row.table else ())
        spans = []
        if row.day:
            day = date.fromisoformat(row.period)
            to_date = to_date.narrowed(last_day=day)
            spans.append(to_date.narrowed(first_day=day))
        spans += [to_date, to_date.narrowed(first_day=date(int(row.period[:4]), 1, 1))]
        return [
            (self._drop(row, link, sums, currency), self._win(row, link, sums, currency))
            for link, sums in zip(spans, row.sums, strict=True)
        ]

    def _win(self, row: ReturnRow, link: JournalLink, sums: ReturnSum, currency: str) -> str:
        if row.game and row.game not in self._game_names:  # chips were counted, and nothing was played
            link = JournalLink()
        return link.total(sums.win, currency, game=tuple(self._game_names.get(row.game, ())), total="house_win")

    def _drop(self, row: ReturnRow, link: JournalLink, sums: ReturnSum, currency: str) -> str:
        """Prints a drop. Chips are counted for a table, so a game's drop has a link only if it is all its tables'."""
        if sums.drop is None:
            return NOTHING
        if row.game:
            tables = [row.table] if row.table else sorted({line.table for line in self._by_game.get(row.game, ())})
            games = {line.game for table in tables for line in self._by_table[table] if line.drop}
            link = link.narrowed(tables=tuple(tables)) if tables and games <= {row.game} else JournalLink()
        return link.total(sums.drop, currency, kind=("drop",))

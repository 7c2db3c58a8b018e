"""Gives the sums of a return the addresses at which the journal shows their transfers."""

from collections import Counter
from datetime import date
from functools import cache

from service.basics.formatting import NOTHING
from service.evidence.selection import Selection
from service.games.money import Money
from service.ledger.events.reporting import Restatement, ReturnLine, ReturnStatement
from service.reports.links import JournalLink
from service.reports.returns.filing import MonthlyReturn
from service.reports.returns.months import first_and_last_day
from service.reports.returns.rows import NO_PLAY, ReturnRow
from service.reports.returns.sums import grouped, month_of


class _RivalLines:
    """Lines of games that the journal's `game` filter cannot tell apart, so that tables and days must."""

    def __init__(self, lines: list[ReturnLine]) -> None:
        self._by_game = grouped(lines, lambda line: line.game or NO_PLAY)
        self._by_table = grouped(lines, lambda line: line.table)

    def link(self, whole: JournalLink, row: ReturnRow, first_day: date, last_day: date) -> JournalLink:
        """Gives the link to the tables and days of a row's own lines, unless another game has some of those."""
        candidates = self._by_table.get(row.table, []) if row.table else self._by_game.get(row.game, [])
        own = [line for line in _between(candidates, first_day, last_day) if (line.game or NO_PLAY) == row.game]
        if not own:
            return JournalLink()
        tables = sorted({line.table for line in own})
        first_day, _ = _days_of(min(line.period for line in own))
        _, last_day = _days_of(max(line.period for line in own))
        if sum(len(_between(self._by_table[table], first_day, last_day)) for table in tables) > len(own):
            return JournalLink()
        return whole.narrowed(tables=tuple(tables), first_day=first_day, last_day=last_day)


class ReturnLinks:
    """Prints the drop and the win of one return's rows, each with its link."""

    def __init__(self, report: MonthlyReturn) -> None:
        self._report = report
        statement = report.shown
        self._whole = JournalLink(Selection.model_validate({"mode": statement.mode, "as_of": statement.as_of}))
        self._game_names = report.game_names
        self._with_drop = _RivalLines([line for line in statement.lines if line.drop])  # counts name no game
        titles = Counter(name for names in self._game_names.values() for name in names)
        self._retitled = {title for title, names in self._game_names.items() if any(titles[name] > 1 for name in names)}
        self._of_retitled = _RivalLines([line for line in statement.lines if line.game in self._retitled])

    def drops_and_wins(self, row: ReturnRow, currency: str = "") -> list[tuple[str, str]]:
        """Gives the two for each of the row's sums."""
        first_day, last_day = _days_of(row.period)
        starts = [last_day] if row.day else []
        starts += [first_day.replace(day=1), first_day.replace(month=1, day=1)]
        cells = []
        for start, sums in zip(starts, row.sums, strict=True):
            link = self._whole.narrowed(tables=(row.table,) if row.table else (), first_day=start, last_day=last_day)
            of_drop = self._with_drop.link(link, row, start, last_day) if row.game else link
            of_win = self._of_retitled.link(link, row, start, last_day) if row.game in self._retitled else link
            cells.append((_drop(of_drop, sums.drop, currency), self._win(of_win, row.game, sums.win, currency)))
        return cells

    def as_filed_and_restated(self, kind: str, restatement: Restatement) -> list[str]:
        """Gives a line's two drops and then its two wins. Each opens as the ledger stood when it was stated."""
        lines = restatement.was, restatement.now
        first_day, last_day = _days_of(restatement.now.period)
        link = self._whole.narrowed(tables=(restatement.now.table,), first_day=first_day, last_day=last_day)
        drops = []
        wins = []
        for line, statement in zip(lines, self._compared(kind, restatement), strict=True):
            then = link.narrowed(as_of=statement.as_of)
            drops.append(_drop(then if _has_whole_drop(line, statement) else JournalLink(), line.drop))
            wins.append(self._win(then, line.game or NO_PLAY, line.win))
        return drops + wins

    def _compared(self, kind: str, restatement: Restatement) -> tuple[ReturnStatement, ReturnStatement]:
        """Gives the statement that a line was filed in, and the one that restates it."""
        report = self._report
        restating = report.now if kind == "since_filing" else report.shown
        month = month_of(restatement.now.period) if kind == "of_earlier_months" else restating.month
        earlier = [each for each in report.all_filings[month] if each.entry.id <= restating.as_of]
        return earlier[-1].statement, restating

    def _win(self, link: JournalLink, game: str, win: Money, currency: str = "") -> str:
        if game and game not in self._game_names:  # chips were counted, and nothing was played
            link = JournalLink()
        return link.total(win, currency, game=tuple(self._game_names.get(game, ())), total="house_win")


def _drop(link: JournalLink, drop: Money | None, currency: str = "") -> str:
    return NOTHING if drop is None else link.total(drop, currency, kind=("drop",))


def _has_whole_drop(line: ReturnLine, statement: ReturnStatement) -> bool:
    """Whether a line has all the drop of its table and period. Chips are counted for a table, not for a game."""
    alike = [each for each in statement.lines if (each.table, each.period) == (line.table, line.period)]
    return bool(line.drop) and not any(each.drop and each.game != line.game for each in alike)


def _between(lines: list[ReturnLine], first_day: date, last_day: date) -> list[ReturnLine]:
    return [line for line in lines if first_day <= _days_of(line.period)[0] <= last_day]


@cache
def _days_of(period: str) -> tuple[date, date]:
    """Gives the first and the last gaming day of a line's period."""
    if period == month_of(period):
        return first_and_last_day(period)
    day = date.fromisoformat(period)
    return day, day

"""A return as a document."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from service.basics.clock import Calendar
from service.basics.formatting import NOTHING, clipped, counted, moment, money, number, percent
from service.games.money import Money
from service.ledger.events.reporting import Restatement, ReturnStatement
from service.reports.document import (
    BANNERS,
    Block,
    Document,
    Facts,
    ReportTable,
    Section,
    Text,
    Tile,
    Tiles,
    signatures,
)
from service.reports.returns.filing import MonthlyReturn, month_in_words, period_in_words
from service.reports.returns.links import ReturnLinks
from service.reports.returns.rows import RESTATED, ReturnRow, restatements_of, rows_of
from service.reports.returns.sums import ReturnSum, total

_STARRED = "* Not simply the win over the drop: it leaves out rake, and the win of table days with no counted drop."


def _filing_status(report: MonthlyReturn, calendar: Calendar) -> str:
    if not report.filing:
        return "Not filed." if report.is_over else "Not filed: the month is not over."
    entry = report.filing.entry
    count = len(report.filings)
    which = f" This is filing {report.filing.number} of {count}." if count > 1 else ""
    by = f"by {entry.actor}" if entry.actor else "from the command line"
    return f"Filed {by} on {moment(entry.time_ms, calendar)}, as event {entry.id}.{which}"


def facts_of(report: MonthlyReturn, calendar: Calendar) -> list[tuple[str, str]]:
    """Gives what a return covers and what its words mean, each with a label."""
    statement = report.shown
    day_start = f"Each starts at {statement.gaming_day_starts} in {statement.timezone}"
    return [
        ("Venue", statement.venue),
        ("Month", month_in_words(statement.month)),
        ("Standing", _filing_status(report, calendar)),
        ("Source", f"The ledger as of event {statement.as_of}: {statement.mode} play"),
        ("Gaming days", "; ".join([day_start, *(statement.day_changes or ())])),
        ("Tables", "Those that Pitwatch runs. Daily figures given for comparison are left out"),
        ("Amounts", f"In {statement.currency}"),
        ("Drop", "What players paid for chips, on the gaming day of the table's opener"),
        ("Win", "The house's win or rake by the rounds on record, as corrected, with those from paper"),
        ("Hold", "Win over drop, on days with a counted drop and in games that the house banks"),
    ]


def _cells(row: ReturnRow, links: ReturnLinks) -> list[str]:
    spans = zip(links.drops_and_wins(row), row.sums, strict=True)
    return [cell for (drop, win), sums in spans for cell in (drop, win, _hold(sums))]


def _hold(of: ReturnSum) -> str:
    """Gives the hold, with a star if it is not simply the win over the drop."""
    is_plain = of.hold is None or (of.win, of.drop) == (of.banked_win, of.banked_drop)
    star = "" if is_plain else "*"
    return star + percent(of.hold, 1)


def _footnoted(table: ReportTable) -> ReportTable:
    figures = (cell for row in (*table.rows, table.total) for cell in row[table.words :])
    has_star = any(cell.startswith("*") for cell in figures)
    return table._replace(note=_STARRED if has_star else "")


def _drop(amount: Money | None) -> str:
    return NOTHING if amount is None else money(amount)


def _headings(*spans: str) -> list[str]:
    return [f"{span} {what}" for span in spans for what in ("drop", "win", "hold")]


def _days_table(title: str, rows: Sequence[ReturnRow], links: ReturnLinks) -> ReportTable:
    """Gives a row for each day. The header names the table too, since only that is repeated on the next page."""
    cells = [(period_in_words(row.period).replace(" ", "\xa0"), *_cells(row, links)) for row in rows]
    header = (f"Day at {rows[0].table or 'all tables'}", *_headings("Day", "MTD", "YTD"))
    return _footnoted(ReportTable(title, header, cells))


def _month_and_year(statement: ReturnStatement) -> str:
    month = total(statement.days)
    currency = statement.currency
    drop = "" if month.drop is None else f" on a drop of {money(month.drop, currency)}"
    year = money(total(statement.lines).win, currency)
    return f"the month a win of {money(month.win, currency)}{drop}, and the year a win of {year}"


def _other_filings(report: MonthlyReturn) -> Iterator[Text]:
    if not report.filing:
        return
    number = report.filing.number
    last = report.filings[-1]
    if number < last.number:
        text = f"The figures here are as filed then. Filing {last.number} gives {_month_and_year(last.statement)}."
        yield Text(text, "Filed again since.", warning=True)
    if number > 1:
        text = f"Filing {number - 1} gave {_month_and_year(report.filings[number - 2].statement)}."
        yield Text(f"{text} The figures here replace those.", "A restatement.", warning=True)
    if report.now.restated:
        lines = counted(len(report.now.restated), "line")
        text = f"The ledger now differs from the last filing in {lines}, and gives {_month_and_year(report.now)}."
        yield Text(f"{text} The figures here are as filed.", "Restated since.", warning=True)


def remarks_on(report: MonthlyReturn) -> Iterator[Text]:
    """Gives what a reader must be told beside the figures."""
    statement = report.shown
    currency = statement.currency
    yield from _other_filings(report)
    in_year = [each for each in statement.earlier_restated if each.now.period[:4] == statement.month[:4]]
    if in_year:
        change = money(sum(each.now.win - each.was.win for each in in_year), currency)
        yield Text(f"The year's win includes {change} restated in earlier months since they were filed.")
    yield from map(Text, statement.notes)
    month = total(statement.days)
    year = total(statement.lines)
    if year.hold is not None and year.win_outside_hold not in (0, month.win - month.win_with_drop):
        left_out = money(year.win_outside_hold, currency)
        yield Text(f"The year's hold leaves out {left_out} of its win, as rake or from days with no counted drop.")


def _tiles(whole: ReturnRow, links: ReturnLinks, currency: str) -> Tiles:
    (drop, win), (year_drop, year_win) = links.drops_and_wins(whole, currency)
    month, year = whole.sums
    figures = {
        "Drop": (drop, year_drop),
        "Win": (win, year_win),
        "Hold": (percent(month.hold, 1), percent(year.hold, 1)),
        "Rounds": (number(month.rounds), number(year.rounds)),
    }
    return Tiles([Tile(label, of_month, f"{of_year} this year") for label, (of_month, of_year) in figures.items()])


def _summary(
    report: MonthlyReturn, rows: dict[str, list[ReturnRow]], links: ReturnLinks, calendar: Calendar
) -> Iterator[Block]:
    (whole,) = rows["total"]
    yield _tiles(whole, links, report.shown.currency)
    yield Text(_filing_status(report, calendar), warning=not report.filing)
    yield from remarks_on(report)
    header = _headings("Month", "YTD")
    totals = _cells(whole, links)
    cells = [(row.game, *_cells(row, links)) for row in rows["games"]]
    yield _footnoted(ReportTable("By game", ("Game", *header), cells, 1, ("All", *totals)))
    cells = [(row.table, row.game, *_cells(row, links)) for row in rows["tables"]]
    yield _footnoted(ReportTable("By table", ("Table", "Game", *header), cells, 2, ("All", "", *totals)))


def _sums_of(found: Sequence[Restatement]) -> list[str]:
    was = total(each.was for each in found)
    now = total(each.now for each in found)
    return [_drop(was.drop), _drop(now.drop), money(was.win), money(now.win)]


def _restated_tables(report: MonthlyReturn, links: ReturnLinks) -> Iterator[Block]:
    for name, found in restatements_of(report).items():
        rows = [
            (
                period_in_words(each.now.period).replace(" ", "\xa0"),
                each.now.table,
                " ".join(each.causes),
                *links.as_filed_and_restated(name, each),
            )
            for each in found
        ]
        if rows:
            header = ("Period", "Table", "Cause", "Drop as filed", "Drop restated", "Win as filed", "Win restated")
            totals = ("These lines", "", "", *_sums_of(found)) if len(rows) > 1 else ()
            yield ReportTable(RESTATED[name], header, rows, 3, totals)


def _causes(report: MonthlyReturn) -> Iterator[Text]:
    for each in report.now.restated:
        yield Text(" ".join(each.causes), f"{period_in_words(each.now.period)}, {each.now.table}:")


def _banner(report: MonthlyReturn) -> str:
    if not report.filing:
        return "NOT FILED: these figures may still change"
    is_latest = report.filing == report.filings[-1] and not report.now.restated
    return "" if is_latest else "RESTATED SINCE: these figures are as filed, and the summary gives the later ones"


def document_of(report: MonthlyReturn, calendar: Calendar, *, summary_only: bool = False) -> Document:
    """Gives the printed return. With `summary_only`, the summary tells the causes of restatements too."""
    statement = report.shown
    rows = rows_of(statement)
    links = ReturnLinks(report)
    tables = [
        _days_table(f"{table}: {game}", list(days), links)
        for (table, game), days in groupby(rows["table_days"], lambda row: (row.table, row.game))
    ]
    all_tables = [_days_table("All tables", rows["days"], links)] if len(tables) > 1 else []
    note = Text("MTD and YTD are the month and the year to date, at the end of each day.")
    sections = [
        Section("Summary", [*_summary(report, rows, links, calendar), *(_causes(report) if summary_only else ())]),
        Section("Restatements", list(_restated_tables(report, links)) or [Text("None.")]),
        Section("Day by day", [*all_tables, *tables, note] if tables else [Text("Nothing was played or counted.")]),
        Section("What this return covers", [Facts(facts_of(report, calendar))]),
        Section("Signatures", [signatures("return")]),
    ]
    title = f"Monthly return: {month_in_words(statement.month)}"
    status = f"filing {report.filing.number}" if report.filing else "not filed"
    banner = BANNERS[statement.mode] or _banner(report)
    return Document(title, statement.venue, banner, f"{title} · {clipped(statement.venue, 40)} · {status}", sections)

"""A return as a document."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from service.basics.clock import Calendar
from service.basics.formatting import NOTHING, clipped, counted, moment, money, number, percent
from service.games.money import Money
from service.reports.document import BANNERS, Block, Document, Facts, Section, Table, Text, Tile, Tiles, signatures
from service.reports.returns.filing import Return, month_in_words, period_in_words
from service.reports.returns.rows import RESTATED, Row, restatements_of, rows_of
from service.reports.returns.statement import Sum, total


def _standing(report: Return, calendar: Calendar) -> str:
    if not report.filing:
        return "Not filed." if report.is_over else "Not filed: the month is not over."
    entry, count = report.filing.entry, len(report.filings)
    which = f" This is filing {report.filing.number} of {count}." * (count > 1)
    by = f"by {entry.actor}" if entry.actor else "from the command line"
    return f"Filed {by} on {moment(entry.time_ms, calendar)}, as event {entry.id}.{which}"


def facts_of(report: Return, calendar: Calendar) -> list[tuple[str, str]]:
    statement = report.shown
    return [
        ("Venue", statement.venue),
        ("Month", month_in_words(statement.month)),
        ("Standing", _standing(report, calendar)),
        ("Source", f"The ledger as of event {statement.as_of}: {statement.mode} play"),
        ("Gaming days", f"Each starts at {statement.gaming_day_starts} in {statement.timezone}"),
        ("Amounts", f"In {statement.currency}"),
        ("Drop", "What players paid for chips, on the gaming day of the table's opener"),
        ("Win", "The house's win or rake by the rounds on record, as corrected, with those from paper"),
        ("Hold", "Win over drop, on days with a counted drop and in games that the house banks"),
    ]


def _cells(sums: Sequence[Sum]) -> list[str]:
    return [cell for each in sums for cell in (_drop(each.drop), money(each.win), percent(each.hold, 1))]


def _drop(amount: Money | None, currency: str = "") -> str:
    return NOTHING if amount is None else money(amount, currency)


def _headings(*spans: str) -> list[str]:
    return [f"{span} {what}" for span in spans for what in ("drop", "win", "hold")]


def _days_table(title: str, rows: Sequence[Row]) -> Table:
    cells = [(period_in_words(row.period).replace(" ", "\xa0"), *_cells(row.sums)) for row in rows]
    return Table(title, ("Gaming day", *_headings("Day", "MTD", "YTD")), cells)


def remarks_on(report: Return) -> Iterator[Text]:
    statement, currency = report.shown, report.shown.currency
    if report.now.restated:
        now = total(report.now.days)
        drop = "" if now.drop is None else f" on a drop of {money(now.drop, currency)}"
        text = (
            f"The figures here are as filed. The ledger now differs in {counted(len(report.now.restated), 'line')}, "
            f"and gives the month a win of {money(now.win, currency)}{drop}, and the year a win of "
            f"{money(total(report.now.lines).win, currency)}. “Restatements” gives each cause."
        )
        yield Text(text, "Restated since.", warning=True)
    if in_year := [each for each in statement.earlier_restated if each.now.period[:4] == statement.month[:4]]:
        change = money(sum(each.now.win - each.was.win for each in in_year), currency)
        yield Text(f"The year's win includes {change} restated in earlier months since they were filed.")
    yield from map(Text, statement.notes)


def _summary(report: Return, rows: dict[str, list[Row]], calendar: Calendar) -> Iterator[Block]:
    (whole,), currency = rows["total"], report.shown.currency
    month, year = (
        (_drop(each.drop, currency), money(each.win, currency), percent(each.hold, 1), number(each.rounds))
        for each in whole.sums
    )
    labels = "Drop", "Win", "Hold", "Rounds"
    yield Tiles([Tile(*each[:2], f"{each[2]} this year") for each in zip(labels, month, year, strict=True)])
    yield Text(_standing(report, calendar), warning=not report.filing)
    yield from remarks_on(report)
    header, ends = _headings("Month", "YTD"), _cells(whole.sums)
    yield Table(
        "By game", ("Game", *header), [(row.game, *_cells(row.sums)) for row in rows["games"]], 1, ("All", *ends)
    )
    cells = [(row.table, row.game, *_cells(row.sums)) for row in rows["tables"]]
    yield Table("By table", ("Table", "Game", *header), cells, 2, ("All", "", *ends))


def _restated_tables(report: Return) -> Iterator[Block]:
    for name, found in restatements_of(report).items():
        rows = [
            (
                period_in_words(each.now.period).replace(" ", "\xa0"),
                each.now.table,
                " ".join(each.causes),
                *(_drop(line.drop) for line in (each.was, each.now)),
                *(money(line.win) for line in (each.was, each.now)),
            )
            for each in found
        ]
        if rows:
            header = ("Period", "Table", "Cause", "Drop as filed", "Drop restated", "Win as filed", "Win restated")
            yield Table(RESTATED[name], header, rows, 3)


def document_of(report: Return, calendar: Calendar) -> Document:
    statement, rows = report.shown, rows_of(report.shown)
    tables = [
        _days_table(f"{table}: {game}", list(days))
        for (table, game), days in groupby(rows["table_days"], lambda row: (row.table, row.game))
    ]
    all_tables = [_days_table("All tables", rows["days"])] * (len(tables) > 1)
    note = Text("MTD and YTD are the month and the year to date, at the end of each day.")
    sections = [
        Section("Summary", list(_summary(report, rows, calendar))),
        Section("Restatements", list(_restated_tables(report)) or [Text("None.")]),
        Section("Day by day", [*all_tables, *tables, note] if tables else [Text("Nothing was played or counted.")]),
        Section("What this return covers", [Facts(facts_of(report, calendar))]),
        Section("Signatures", [signatures("return")]),
    ]
    title = f"Monthly return: {month_in_words(statement.month)}"
    standing = f"filing {report.filing.number}" if report.filing else "not filed"
    banner = BANNERS[statement.mode] or ("" if report.filing else "NOT FILED: these figures may still change")
    return Document(title, statement.venue, banner, f"{title} · {clipped(statement.venue, 40)} · {standing}", sections)

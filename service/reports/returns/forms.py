"""A return as a document, a workbook and JSON. All three are made from the same rows."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import groupby
from typing import IO, NamedTuple

from service.basics.clock import Calendar
from service.basics.formatting import NOTHING, clipped, counted, moment, money, natural_order, number, percent
from service.games.game import Json
from service.games.money import Money, to_major
from service.reports.document import BANNERS, Block, Document, Facts, Section, Table, Text, Tile, Tiles, signatures
from service.reports.returns.filing import Return, month_in_words, period_in_words
from service.reports.returns.statement import Line, Restatement, Statement, Sum, grouped, total

_NO_PLAY = "No play"
_SPANS = {"day": "Day", "month_to_date": "Month to date", "year_to_date": "Year to date"}


class Row(NamedTuple):
    """A table and game, or with either empty all of them, on a gaming day or at the month's end."""

    period: str
    table: str
    game: str
    day: Sum | None
    month_to_date: Sum
    year_to_date: Sum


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


def _rows(statement: Statement) -> dict[str, list[Row]]:
    games = grouped(statement.lines, lambda line: line.game or _NO_PLAY)
    return {
        "total": [_at_end(statement, statement.lines)],
        "games": [_at_end(statement, games[game], "", game) for game in sorted(games)],
        "tables": [_at_end(statement, *place) for place in _places(statement)],
        "days": list(_by_day(statement, statement.lines)),
        "table_days": [row for place in _places(statement) for row in _by_day(statement, *place)],
    }


def _restatements(report: Return) -> dict[str, Sequence[Restatement]]:
    return {
        "since_filing": report.now.restated,
        "in_this_filing": report.shown.restated if report.filing else (),
        "of_earlier_months": report.shown.earlier_restated,
    }


_RESTATED = {
    "since_filing": "Since the last filing, and not in the figures here",
    "in_this_filing": "In this filing, against the one before",
    "of_earlier_months": "Of earlier months since they were filed",
}


def _standing(report: Return, calendar: Calendar) -> str:
    if not report.filing:
        return "Not filed." if report.is_over else "Not filed: the month is not over."
    entry, count = report.filing.entry, len(report.filings)
    which = f" This is filing {report.filing.number} of {count}." * (count > 1)
    by = f"by {entry.actor}" if entry.actor else "from the command line"
    return f"Filed {by} on {moment(entry.time_ms, calendar)}, as event {entry.id}.{which}"


def _facts(report: Return, calendar: Calendar) -> list[tuple[str, str]]:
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


def _cells(sums: Sequence[Sum | None]) -> list[str]:
    return [cell for each in sums if each for cell in (_drop(each.drop), money(each.win), percent(each.hold, 1))]


def _drop(amount: Money | None) -> str:
    return NOTHING if amount is None else money(amount)


def _headings(*spans: str) -> list[str]:
    return [f"{span} {what}" for span in spans for what in ("drop", "win", "hold")]


def _days_table(title: str, rows: Sequence[Row]) -> Table:
    cells = [(period_in_words(row.period).replace(" ", "\xa0"), *_cells(row[3:])) for row in rows]
    return Table(title, ("Gaming day", *_headings("Day", "MTD", "YTD")), cells)


def _summary(report: Return, rows: dict[str, list[Row]], calendar: Calendar) -> Iterator[Block]:
    statement, (whole,) = report.shown, rows["total"]
    month, year, currency = whole.month_to_date, whole.year_to_date, statement.currency

    def tile(label: str, amount: Money | None, in_year: Money | None) -> Tile:
        return Tile(
            label,
            *(NOTHING if a is None else money(a, currency) + end for a, end in ((amount, ""), (in_year, " this year"))),
        )

    hold = Tile("Hold", percent(month.hold, 1), f"{percent(year.hold, 1)} this year")
    rounds = Tile("Rounds", number(month.rounds), f"{number(year.rounds)} this year")
    yield Tiles([tile("Drop", month.drop, year.drop), tile("Win", month.win, year.win), hold, rounds])
    yield Text(_standing(report, calendar), warning=not report.filing)
    if report.now.restated:
        now = total(report.now.days)
        drop = "" if now.drop is None else f" on a drop of {money(now.drop, currency)}"
        text = (
            f"The figures here are as filed. The ledger now differs in {counted(len(report.now.restated), 'line')}, "
            f"and gives the month a win of {money(now.win, currency)}{drop}, and the year a win of "
            f"{money(total(report.now.lines).win, currency)}. Section 2 gives each cause."
        )
        yield Text(text, "Restated since.", warning=True)
    if in_year := [each for each in statement.earlier_restated if each.now.period[:4] == statement.month[:4]]:
        change = money(sum(each.now.win - each.was.win for each in in_year), currency)
        yield Text(f"The year's win includes {change} restated in earlier months since they were filed: see section 2.")
    yield from map(Text, statement.notes)
    header, ends = _headings("Month", "YTD"), _cells(whole[3:])
    yield Table(
        "By game", ("Game", *header), [(row.game, *_cells(row[3:])) for row in rows["games"]], 1, ("All", *ends)
    )
    cells = [(row.table, row.game, *_cells(row[3:])) for row in rows["tables"]]
    yield Table("By table", ("Table", "Game", *header), cells, 2, ("All", "", *ends))


def _restated_tables(report: Return) -> Iterator[Block]:
    for name, found in _restatements(report).items():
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
            yield Table(_RESTATED[name], header, rows, 3)


def document_of(report: Return, calendar: Calendar) -> Document:
    statement, rows = report.shown, _rows(report.shown)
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
        Section("What this return covers", [Facts(_facts(report, calendar))]),
        Section("Signatures", [signatures("return")]),
    ]
    title = f"Monthly return: {month_in_words(statement.month)}"
    standing = f"filing {report.filing.number}" if report.filing else "not filed"
    banner = BANNERS[statement.mode] or ("" if report.filing else "NOT FILED: these figures may still change")
    return Document(title, statement.venue, banner, f"{title} · {clipped(statement.venue, 40)} · {standing}", sections)


def _figures(each: Sum | Line) -> Json:
    each = each if isinstance(each, Sum) else total([each])
    return {"rounds": each.rounds, "drop": each.drop, "win": each.win, "hold": each.hold}


def heading_json(report: Return) -> Json:
    filings = [
        {"event": each.entry.id, "time_ms": each.entry.time_ms, "by": each.entry.actor} for each in report.filings
    ]
    return {
        "month": report.shown.month,
        "mode": report.shown.mode,
        "status": report.status,
        "filings": filings,
        **_figures(total(report.shown.days)),
        "now": _figures(total(report.now.days)) | {"fingerprint": report.now.fingerprint},
    }


def as_json(report: Return) -> Json:
    def row_json(row: Row) -> Json:
        names = {"gaming_day": row.day and row.period, "table": row.table, "game": row.game}
        sums = {span: _figures(each) for span, each in zip(_SPANS, row[3:], strict=True) if each}
        return {name: value for name, value in names.items() if value} | sums

    rows = {name: list(map(row_json, found)) for name, found in _rows(report.shown).items()}
    restated = [
        {"kind": kind, **each.now.model_dump(include={"period", "table", "game"}), "causes": each.causes}
        | {"filed": _figures(each.was), "restated": _figures(each.now)}
        for kind, found in _restatements(report).items()
        for each in found
    ]
    about = report.shown.model_dump(include={"venue", "currency", "as_of", "notes"})
    filing = {"filing": report.filing and report.filing.number}
    return heading_json(report) | filing | about | rows | {"total": rows["total"][0], "restatements": restated}


def write_xlsx(file: IO[bytes], report: Return, calendar: Calendar) -> None:
    from service.evidence.exports.xlsx import Column, Worksheet, write_workbook

    def amount(value: Money | None) -> str:
        return "" if value is None else to_major(value)

    def worksheet(name: str, rows: Sequence[Row], spans: Sequence[str]) -> Worksheet:
        columns = [Column("Period", width=12), Column("Table"), Column("Game", width=26)]
        columns += (Column(f"{span} {what}", "amount") for span in spans for what in ("drop", "win", "hold %"))
        figures = (
            [amount(each.drop), amount(each.win), "" if each.hold is None else f"{each.hold * 100:.4f}"]
            for row in rows
            for each in row[3:]
            if each
        )
        cells = [
            [row.period, row.table or "All", row.game or "All", *(cell for _ in spans for cell in next(figures))]
            for row in rows
        ]
        return Worksheet(name, columns, cells)

    rows, spans = _rows(report.shown), list(_SPANS.values())
    restated = [
        [
            _RESTATED[kind],
            *each.now.place,
            *map(amount, (each.was.drop, each.now.drop, each.was.win, each.now.win)),
            " ".join(each.causes),
        ]
        for kind, found in _restatements(report).items()
        for each in found
    ]
    columns = [Column("Restated", width=46), Column("Period", width=12), Column("Table"), Column("Game", width=26)]
    columns += (Column(f"{what} {when}", "amount") for what in ("Drop", "Win") for when in ("as filed", "restated"))
    texts = [block for block in _summary(report, rows, calendar) if isinstance(block, Text)][1:]
    about = [*_facts(report, calendar), *(("Note", f"{each.lead} {each.text}".strip()) for each in texts)]
    about.append(("Format", signatures("return").statement))
    write_workbook(
        file,
        [
            Worksheet("Return", [Column("Monthly return"), Column(BANNERS[report.shown.mode], width=120)], about),
            worksheet("Month", rows["tables"] + rows["games"] + rows["total"], spans[1:]),
            worksheet("Days", rows["days"], spans),
            worksheet("Days by table", rows["table_days"], spans),
            Worksheet("Restatements", [*columns, Column("Cause", width=100)], restated),
        ],
    )

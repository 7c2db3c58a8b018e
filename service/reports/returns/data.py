"""A return as JSON and as a workbook."""

from collections.abc import Sequence
from itertools import chain
from typing import IO

from service.basics.clock import Calendar
from service.evidence.exports.xlsx import Column, Worksheet, write_workbook
from service.games.game import Json
from service.games.money import Money, to_major
from service.reports.document import BANNERS, signatures
from service.reports.returns.filing import Return
from service.reports.returns.printed import facts_of, remarks_on
from service.reports.returns.rows import RESTATED, SPANS, Row, restatements_of, rows_of
from service.reports.returns.statement import Line, Sum, total

_PLACE = [Column("Period", width=12), Column("Table"), Column("Game", width=26)]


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
        sums = {span: _figures(each) for span in SPANS if (each := getattr(row, span))}
        return {name: value for name, value in names.items() if value} | sums

    rows = {name: list(map(row_json, found)) for name, found in rows_of(report.shown).items()}
    restated = [
        {"kind": kind, **each.now.model_dump(include={"period", "table", "game"}), "causes": each.causes}
        | {"filed": _figures(each.was), "restated": _figures(each.now)}
        for kind, found in restatements_of(report).items()
        for each in found
    ]
    about = report.shown.model_dump(include={"venue", "currency", "as_of", "notes"})
    filing = {"filing": report.filing and report.filing.number}
    return heading_json(report) | filing | about | rows | {"total": rows["total"][0], "restatements": restated}


def _amount(value: Money | None) -> str:
    return "" if value is None else to_major(value)


def _worksheet(name: str, rows: Sequence[Row], spans: Sequence[str]) -> Worksheet:
    def figures(each: Sum) -> list[str]:
        return [_amount(each.drop), _amount(each.win), "" if each.hold is None else f"{each.hold * 100:.4f}"]

    columns = _PLACE + [Column(f"{span} {what}", "amount") for span in spans for what in ("drop", "win", "hold %")]
    cells = [[row.period, row.table or "All", row.game or "All", *chain(*map(figures, row.sums))] for row in rows]
    return Worksheet(name, columns, cells)


def _restated(report: Return) -> Worksheet:
    amounts = [Column(f"{what} {when}", "amount") for what in ("Drop", "Win") for when in ("as filed", "restated")]
    rows = [
        [RESTATED[kind], *now.place, *map(_amount, (was.drop, now.drop, was.win, now.win)), " ".join(causes)]
        for kind, found in restatements_of(report).items()
        for was, now, causes in ((each.was, each.now, each.causes) for each in found)
    ]
    return Worksheet(
        "Restatements", [Column("Restated", width=46), *_PLACE, *amounts, Column("Cause", width=100)], rows
    )


def write_xlsx(file: IO[bytes], report: Return, calendar: Calendar) -> None:
    rows, spans = rows_of(report.shown), list(SPANS.values())
    about = facts_of(report, calendar) + [("Note", f"{each.lead} {each.text}".strip()) for each in remarks_on(report)]
    about.append(("Format", signatures("return").statement))
    worksheets = [
        Worksheet("Return", [Column("Monthly return"), Column(BANNERS[report.shown.mode], width=120)], about),
        _worksheet("Month", rows["tables"] + rows["games"] + rows["total"], spans[1:]),
        _worksheet("Days", rows["days"], spans),
        _worksheet("Days by table", rows["table_days"], spans),
        _restated(report),
    ]
    write_workbook(file, worksheets)

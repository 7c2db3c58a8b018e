"""A return as JSON and as a workbook."""

from collections.abc import Sequence
from typing import IO

from service.basics.clock import Calendar
from service.evidence.exports.xlsx import Column, Worksheet, write_workbook
from service.games.game import Json
from service.games.money import Money, to_major
from service.ledger.events.reporting import Restatement
from service.reports.document import BANNERS, signatures
from service.reports.returns.filing import MonthlyReturn
from service.reports.returns.printed import facts_of, remarks_on
from service.reports.returns.rows import RESTATED, SPANS, ReturnRow, restatements_of, rows_of
from service.reports.returns.sums import ReturnSum, total

_PLACE = [Column("Period", width=12), Column("Table"), Column("Game", width=26)]


def _figures(each: ReturnSum) -> Json:
    return {"rounds": each.rounds, "drop": each.drop, "win": each.win, "hold": each.hold}


def heading_json(report: MonthlyReturn) -> Json:
    """Gives what the list of months shows about a return."""
    filings = [
        {"event": each.entry.id, "time_ms": each.entry.time_ms, "by": each.entry.actor} for each in report.filings
    ]
    return {
        "month": report.shown.month,
        "mode": report.shown.mode,
        "status": report.status,
        "as_of": report.shown.as_of,
        "filings": filings,
        **_figures(total(report.shown.days)),
        "now": _figures(total(report.now.days)) | {"fingerprint": report.now.fingerprint},
    }


def as_json(report: MonthlyReturn) -> Json:
    rows = {name: list(map(_row_json, found)) for name, found in rows_of(report.shown).items()}
    restated = []
    for kind, found in restatements_of(report).items():
        restated += [_restatement_json(kind, each) for each in found]
    return {
        **heading_json(report),
        "filing": report.filing.number if report.filing else None,
        "venue": report.shown.venue,
        "currency": report.shown.currency,
        "notes": report.shown.notes,
        **rows,
        "total": rows["total"][0],
        "restatements": restated,
    }


def _row_json(row: ReturnRow) -> Json:
    names = {"gaming_day": row.period if row.day else "", "table": row.table, "game": row.game}
    fields: Json = {name: value for name, value in names.items() if value}
    for span in SPANS:
        sums = getattr(row, span)
        if sums:
            fields[span] = _figures(sums)
    return fields


def _restatement_json(kind: str, restatement: Restatement) -> Json:
    return {
        "kind": kind,
        "period": restatement.now.period,
        "table": restatement.now.table,
        "game": restatement.now.game,
        "causes": restatement.causes,
        "filed": _figures(total([restatement.was])),
        "restated": _figures(total([restatement.now])),
    }


def _amount(value: Money | None) -> str:
    return "" if value is None else to_major(value)


def _worksheet(name: str, rows: Sequence[ReturnRow], spans: Sequence[str]) -> Worksheet:
    columns = _PLACE + [Column(f"{span} {what}", "amount") for span in spans for what in ("drop", "win", "hold %")]
    return Worksheet(name, columns, [_cells(row) for row in rows])


def _cells(row: ReturnRow) -> list[str]:
    cells = [row.period, row.table or "All", row.game or "All"]
    for each in row.sums:
        hold = "" if each.hold is None else f"{each.hold * 100:.4f}"
        cells += [_amount(each.drop), _amount(each.win), hold]
    return cells


def _restated(report: MonthlyReturn) -> Worksheet:
    amounts = [Column(f"{what} {when}", "amount") for what in ("Drop", "Win") for when in ("as filed", "restated")]
    rows = []
    for kind, found in restatements_of(report).items():
        for each in found:
            figures = (each.was.drop, each.now.drop, each.was.win, each.now.win)
            rows.append([RESTATED[kind], *each.now.place, *map(_amount, figures), " ".join(each.causes)])
    return Worksheet(
        "Restatements", [Column("Restated", width=46), *_PLACE, *amounts, Column("Cause", width=100)], rows
    )


def write_xlsx(file: IO[bytes], report: MonthlyReturn, calendar: Calendar) -> None:
    rows = rows_of(report.shown)
    spans = list(SPANS.values())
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

"""A streaming XLSX writer for plain tables.

openpyxl is too slow for a trial's seven million cells. Every cell is a number or an
inline string: there is no way here to write a formula. A table too long for one worksheet goes on in the next.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import chain, islice
from operator import call
from typing import IO, Literal, NamedTuple
from xml.sax.saxutils import escape

from service.evidence.exports.output import add_member, new_archive
from service.evidence.sheets.problems import column_letters

Kind = Literal["text", "count", "amount", "time"]

MOST_ROWS = 1_048_575  # under the header
_BATCH_ROWS = 2000
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_CONTENT = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_UNIX_DAY = 25_569

# Styles: 0 plain, 1 bold, 2 amount, 3 time, 4 text that stays text when it is edited.
_STYLES = f"""<styleSheet {_MAIN}>\
<numFmts count="1"><numFmt numFmtId="164" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>\
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font>\
</fonts><fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/>\
</fill></fills><borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="5">\
<xf/><xf fontId="1" applyFont="1"/><xf numFmtId="4" applyNumberFormat="1"/><xf numFmtId="164" applyNumberFormat="1"/>\
<xf numFmtId="49" quotePrefix="1" applyNumberFormat="1"/></cellXfs>\
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"""


class Column(NamedTuple):
    name: str
    kind: Kind = "text"
    width: int = 0  # in characters, where the name is too short a guide


class Worksheet(NamedTuple):
    name: str
    columns: Sequence[Column]
    rows: Iterable[Sequence[str]]


@lru_cache(maxsize=1 << 15)
def _text(text: str, style: str = "") -> str:
    if not text:
        return "<c/>"
    style = ' s="4"' if text.lstrip().startswith(("=", "+", "-", "@")) else style
    space = ' xml:space="preserve"' if text != text.strip() else ""
    return f'<c t="inlineStr"{style}><is><t{space}>{escape(_NOT_XML.sub("�", text))}</t></is></c>'


@lru_cache(maxsize=1024)
def _count(text: str) -> str:
    return f"<c><v>{text}</v></c>" if text else "<c/>"


@lru_cache(maxsize=4096)
def _amount(text: str) -> str:
    return f'<c s="2"><v>{text}</v></c>' if text else "<c/>"


@lru_cache(maxsize=16)
def _time(text: str) -> str:
    return f'<c s="3"><v>{datetime.fromisoformat(text).timestamp() / 86_400 + _UNIX_DAY}</v></c>'


_CELLS: dict[Kind, Callable[[str], str]] = {"text": _text, "count": _count, "amount": _amount, "time": _time}


def write_workbook(file: IO[bytes], worksheets: Iterable[Worksheet]) -> None:
    names: list[str] = []
    with new_archive(file) as archive:
        for name, columns, rows in chain.from_iterable(map(_split, worksheets)):
            names.append(name)
            add_member(
                archive, f"xl/worksheets/sheet{len(names)}.xml", map(str.encode, _worksheet(columns, iter(rows)))
            )
        for path, xml in _frame(names).items():
            add_member(archive, path, [xml.encode()])


def _split(worksheet: Worksheet) -> Iterator[Worksheet]:
    rows = iter(worksheet.rows)
    yield worksheet._replace(rows=islice(rows, MOST_ROWS))
    for part, first in enumerate(rows, 2):
        yield Worksheet(f"{worksheet.name} {part}", worksheet.columns, chain([first], islice(rows, MOST_ROWS - 1)))


def _worksheet(columns: Sequence[Column], rows: Iterator[Sequence[str]]) -> Iterator[str]:
    widths = (
        f'<col min="{place}" max="{place}" width="{max(column.width, len(column.name) + 4)}" customWidth="1"/>'
        for place, column in enumerate(columns, 1)
    )
    header = "".join(_text(column.name, ' s="1"') for column in columns)
    yield (
        f'<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f"<cols>{''.join(widths)}</cols><sheetData><row>{header}</row>"
    )
    cells, count = [_CELLS[column.kind] for column in columns], 1
    while batch := list(islice(rows, _BATCH_ROWS)):
        count += len(batch)
        yield "".join(f"<row>{''.join(map(call, cells, row))}</row>" for row in batch)
    yield f'</sheetData><autoFilter ref="A1:{column_letters(len(columns) - 1)}{count}"/></worksheet>'


def _relations(*targets: tuple[str, str]) -> str:
    links = (
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{"".join(links)}</Relationships>'


def _frame(names: Sequence[str]) -> dict[str, str]:
    """The parts that hold the worksheets together."""
    parts = [("worksheet", f"worksheets/sheet{number}.xml") for number in range(1, len(names) + 1)]
    parts.append(("styles", "styles.xml"))
    types = "".join(
        f'<Override PartName="/xl/{path}" ContentType="{_CONTENT}.{kind}+xml"/>'
        for kind, path in [("sheet.main", "workbook.xml"), *parts]
    )
    sheets = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="rId{n}"/>' for n, name in enumerate(names, 1))
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
            f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>'
        ),
        "_rels/.rels": _relations(("officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": (
            f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
            f"<sheets>{sheets}</sheets></workbook>"
        ),
        "xl/_rels/workbook.xml.rels": _relations(*parts),
        "xl/styles.xml": _STYLES,
    }

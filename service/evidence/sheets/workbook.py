"""The cells of an XLSX workbook, as text.

Only values and date formats are looked at, so no oddity of style or layout can stop a reading, and an empty row or
column costs nothing. openpyxl refuses such oddities, and fills in every cell up to the furthest one.
"""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.cell import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from service.basics.errors import BadInput
from service.evidence.archives import DAMAGE, room_in, too_much

_BLOCK_BYTES = 1 << 16
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")  # how Excel stores a control character
_EASTERN_DATES = {*range(27, 37), *range(50, 59)}  # built-in formats that a workbook need not list
_OTHER_ZIPS = {
    "manifest.sig": "a bundle, not a hand sheet: `pitwatch verify` settles its rounds again",
    "content.xml": "an OpenDocument file: save it as .xlsx or .csv",
    "workbook.bin": "a binary .xlsb workbook: save it as .xlsx or .csv",
    "Document.iwa": "a Numbers file: export it as .xlsx or .csv",
}


class _Book(NamedTuple):
    """What all the tabs share."""

    strings: list[str]
    date_styles: set[str]
    epoch: datetime


def workbook_rows(path: Path, file: IO[bytes]) -> Iterator[tuple[str, int, list[str]]]:
    """Each row that holds something, with its tab and number."""
    try:
        with zipfile.ZipFile(file) as archive:
            names = {name.rpartition("/")[2] for name in archive.namelist()}
            for mark, advice in _OTHER_ZIPS.items():
                if mark in names:
                    raise BadInput(f"{path} is {advice}")
            room = room_in(path, archive)
            for tab, number, cells in _rows(archive):
                # A cell far to the right, or one long text used again and again, is more than the bytes that hold it.
                if (room := room - len(cells) - sum(map(len, cells))) < 0:
                    raise too_much(path)
                yield tab, number, cells
    except (*DAMAGE, ParseError, LookupError, StopIteration):
        raise BadInput(f"{path} is damaged, or is not an XLSX workbook: open it, and save it again.") from None


def _rows(archive: zipfile.ZipFile) -> Iterator[tuple[str, int, list[str]]]:
    (workbook,) = _parts(archive, "", "officeDocument").values()
    listed = list(_elements(archive, workbook, "workbookPr", "sheet"))
    book = _Book(
        [
            _text(item)
            for part in _parts(archive, workbook, "sharedStrings").values()
            for item in _elements(archive, part, "si")
        ],
        {style for part in _parts(archive, workbook, "styles").values() for style in _date_styles(archive, part)},
        MAC_EPOCH if any(each.get("date1904") in ("1", "true") for each in listed) else WINDOWS_EPOCH,
    )
    unread = _parts(archive, workbook, "worksheet")
    for tab in listed:
        link = next((value for key, value in tab.items() if key.endswith("}id")), "")
        number = 0
        for row in _elements(archive, unread.pop(link), "row") if link in unread else ():
            number = int(row.get("r") or number + 1)
            if cells := _cells(row, book):
                yield tab.get("name") or "?", number, cells


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]  # Excel's "strict" form has other namespaces


def _elements(archive: zipfile.ZipFile, part: str, *names: str) -> Iterator[Element]:
    """Each is emptied once it has been used."""
    parser: XMLPullParser[Element] = XMLPullParser(["end"])
    with archive.open(part) as file:
        while block := file.read(_BLOCK_BYTES):
            if b"<!ENTITY" in block.replace(b"\0", b""):
                raise ParseError("entities can multiply without end, and no spreadsheet writes one")
            parser.feed(block)
            for _, element in parser.read_events():  # type: ignore[misc]
                if isinstance(element, Element) and _name(element) in names:
                    yield element
                    del element[:]
    parser.close()


def _parts(archive: zipfile.ZipFile, source: str, kind: str) -> dict[str, str]:
    """The parts of one kind that another refers to, each once, by the reference's id."""
    folder, name = posixpath.split(source)
    stored, found = {each.lower().replace("\\", "/"): each for each in archive.namelist()}, {}
    for link in _elements(archive, stored[posixpath.join(folder, "_rels", f"{name}.rels").lower()], "Relationship"):
        if link.get("Type", "").endswith(f"/{kind}"):
            target = posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/").lower()
            if target in stored or kind == "worksheet":
                found[stored[target]] = link.get("Id", "")
    return {link: part for part, link in found.items()}


def _date_styles(archive: zipfile.ZipFile, part: str) -> Iterator[str]:
    codes = {str(number): code for number, code in BUILTIN_FORMATS.items()} | dict.fromkeys(
        map(str, _EASTERN_DATES), "d"
    )
    for element in _elements(archive, part, "numFmts", "cellXfs"):
        if _name(element) == "numFmts":
            codes |= {each.get("numFmtId", ""): each.get("formatCode", "")[:255] for each in element}
        else:
            formats = (codes.get(style.get("numFmtId", "0"), "") for style in element)
            yield from (str(place) for place, code in enumerate(formats) if is_date_format(code))


def _text(item: Element) -> str:
    """A plain or a rich text, without its phonetic guide."""
    runs = (run if _name(part) == "r" else part for part in item if _name(part) != "rPh" for run in part or [part])
    text = "".join(run.text or "" for run in runs if _name(run) == "t")
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16) or 32), text).strip()


def _cells(row: Element, book: _Book) -> list[str]:
    cells: list[str] = []
    column = 0
    for cell in row:
        column = column_index_from_string(cell.get("r", "").rstrip("0123456789")) if cell.get("r") else column + 1
        if text := _value(cell, book):
            cells += [""] * (column - len(cells))
            cells[column - 1] = text
    return cells


def _value(cell: Element, book: _Book) -> str:
    kind, written = cell.get("t", "n"), ""
    for part in cell:
        if _name(part) == "is":
            return _text(part)
        if _name(part) == "v":
            written = (part.text or "").strip()
    if not written or kind not in ("s", "n", "b"):
        return written
    if kind == "s":
        return book.strings[int(written)]
    if kind == "b":
        return str(written == "1")
    if cell.get("s", "0") in book.date_styles and 0 <= float(written) < 2_900_000:
        return str(from_excel(float(written), book.epoch).isoformat())
    if written.isdigit():
        return written
    # Nine decimals drop a formula's binary noise and keep a time's seconds. A stored 1.234 gets a fourth decimal so
    # that it is never taken for a thousand and more.
    text = f"{float(written):.9f}".rstrip("0").rstrip(".")
    return f"{text}0" if text[-4:-3] == "." else text

"""The report as an A4 PDF, with vector charts and text that can be searched."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import Any, Literal

from reportlab.graphics import shapes
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    BaseDocTemplate,
    CondPageBreak,
    Flowable,
    Frame,
    Image,
    KeepTogether,
    PageTemplate,
    Paragraph,
    Spacer,
    Table,
)

from service.reports import document as look
from service.reports.document import (
    Area,
    Block,
    Chart,
    Document,
    Dot,
    Facts,
    Label,
    Mark,
    Picture,
    Polyline,
    ReportTable,
    Signatures,
    Text,
    Tiles,
)
from service.reports.pdf_text import BOLD, REGULAR, is_plain, load_fonts, markup, runs, width

_WIDTH = look.CHART_WIDTH
_MARGIN = (A4[0] - _WIDTH) / 2
_FOOT = A4[1] - 30
_BODY = 8.5
_SMALL = 7.2
_PADDING = 3.5
_PICTURE_HEIGHT = 300
_SHORT_TABLE = 16  # rows: a longer one may run over a page

Command = tuple[Any, ...]


def as_pdf(report: Document) -> bytes:
    load_fonts()

    def frame_page(canvas: Canvas, _: object) -> None:
        canvas.doForm(f"number{canvas.getPageNumber()}")
        page = shapes.Drawing(*A4)
        marks: list[Mark] = [Label((_MARGIN, _FOOT), report.footer)]
        if report.banner:
            marks.append(Area([(0, 14), (A4[0], 14), (A4[0], 32), (0, 32)], look.WARN_WASH))
            marks.append(Label((A4[0] / 2, 25.5), report.banner, "middle", look.INK))
        _draw(page, marks).drawOn(canvas, 0, 0)

    story: list[Flowable] = [_text(report.title, 19, BOLD), _text(report.subtitle, 10, colour=look.MUTED, before=3)]
    for number, section in enumerate(report.sections, 1):
        heading = _Heading(f"{number}  {section.title}")
        for place, block in enumerate(section.blocks):
            story += _kept([] if place else [Spacer(0, 14), heading], block)
    output = BytesIO()
    frame = Frame(_MARGIN, 48, _WIDTH, A4[1] - 48 - 44, 0, 0, 0, 0)
    template = BaseDocTemplate(
        output,
        pagesize=A4,
        pageTemplates=[PageTemplate(frames=[frame], onPage=frame_page)],
        title=report.title,
        author="",
        subject=report.subtitle,
        creator="Pitwatch",
        lang="en-GB",
        initialFontName=REGULAR,
    )
    template.build(story, canvasmaker=_Numbered)
    return output.getvalue()


class _Numbered(Canvas):
    """Fills in each page's number at the end, when it can say of how many: a missing last page then shows."""

    def save(self) -> None:
        pages = self.getPageNumber() - 1
        for page in range(1, pages + 1):
            self.beginForm(f"number{page}")
            label = Label((_MARGIN + _WIDTH, _FOOT), f"Page {page} of {pages}", "end")
            _draw(shapes.Drawing(*A4), [label]).drawOn(self, 0, 0)
            self.endForm()
        super().save()


class _Heading(Paragraph):
    """A section's heading, with a rule under it and a place in the reader's outline."""

    def __init__(self, title: str) -> None:
        style = ParagraphStyle("", fontSize=12, leading=18, textColor=HexColor(look.ACCENT), spaceAfter=2)
        super().__init__(markup(title, BOLD), style)
        self._title = title

    def draw(self) -> None:
        super().draw()
        self.canv.setStrokeColor(HexColor(look.ACCENT))
        self.canv.setLineWidth(0.8)
        self.canv.line(0, 0, _WIDTH, 0)
        self.canv.bookmarkHorizontal(self._title, 0, 24)
        self.canv.addOutlineEntry(self._title, self._title)


def _text(
    text: str,
    size: float = _BODY,
    font: str = REGULAR,
    *,
    colour: str = look.INK,
    before: float = 0,
    align: Literal[0, 2] = 0,
    lead: str = "",
) -> Paragraph:
    style = ParagraphStyle(
        "",
        fontName=font,
        fontSize=size,
        leading=size * 1.38,
        textColor=HexColor(colour),
        spaceBefore=before,
        alignment=align,
    )
    return Paragraph(f"{markup(lead, BOLD)} {markup(text, font)}", style)


def _kept(heading: list[Flowable], block: Block) -> list[Flowable]:
    """Lays out a block with whatever heads it, which is never left alone at the foot of a page."""
    parts = [*heading, *_flowables(block)]
    if isinstance(block, ReportTable) and len(block.rows) > _SHORT_TABLE:
        return [CondPageBreak(130), *parts]
    return [KeepTogether(parts)]


def _flowables(block: Block) -> Iterator[Flowable]:
    match block:
        case Text(warning=False):
            yield _text(block.text, before=6, lead=block.lead)
        case Text():
            wash = [("BACKGROUND", (0, 0), (-1, -1), look.WARN_WASH), *_padded(6, 5)]
            yield _grid([[_text(block.text, lead=block.lead)]], [_WIDTH], wash, before=7)
        case Facts():
            rows = [[_text(name, 8, colour=look.MUTED), _text(value, 8)] for name, value in block.pairs]
            yield _grid(rows, [100, _WIDTH - 100], [*_padded(0, 1.5), ("VALIGN", (0, 0), (-1, -1), "TOP")], before=6)
        case Tiles():
            yield _tiles(block)
        case Picture():
            yield Spacer(0, 8)
            yield Image(BytesIO(block.jpeg), _WIDTH, _PICTURE_HEIGHT, kind="proportional", hAlign="LEFT")
            yield _text(block.caption, _SMALL, colour=look.MUTED, before=3)
        case Signatures():
            yield _text(block.statement, before=6)
            rows = [
                [_text(words, _SMALL, colour=look.MUTED) for words in (role, "Signature", "Date")]
                for role in block.roles
            ]
            lines = [("LINEABOVE", (0, 0), (-1, -1), 0.5, look.MUTED), ("BOTTOMPADDING", (0, 0), (-1, -2), 28)]
            yield _grid(rows, [200, 210, 100], [*_padded(0, 2), *lines], before=36)
        case ReportTable() | Chart():
            yield _text(block.title, _BODY, BOLD, before=11)
            yield Spacer(0, 3)
            if isinstance(block, ReportTable):
                yield _table(block)
            else:
                yield _draw(shapes.Drawing(_WIDTH, block.height), block.marks)
            if block.note:
                yield _text(block.note, _SMALL, colour=look.MUTED, before=3)


def _padded(across: float, down: float) -> list[Command]:
    sides = {"LEFT": across, "RIGHT": across, "TOP": down, "BOTTOM": down}
    return [(f"{side}PADDING", (0, 0), (-1, -1), points) for side, points in sides.items()]


def _grid(rows: Sequence[list[Any]], widths: list[float], style: list[Command], before: float = 0) -> Table:
    return Table(rows, widths, style=[("FONTNAME", (0, 0), (-1, -1), REGULAR), *style], spaceBefore=before)


def _tiles(block: Tiles) -> Table:
    each = _WIDTH / len(block.tiles)
    size = min(14.0, *((each - 18) / width(tile.value, 1, BOLD) for tile in block.tiles))
    cells = [
        [_text(label, _SMALL, colour=look.MUTED), _text(value, size, BOLD), _text(detail, _SMALL, colour=look.MUTED)]
        for label, value, detail in block.tiles
    ]
    style = [("BACKGROUND", (0, 0), (-1, -1), look.WASH), ("INNERGRID", (0, 0), (-1, -1), 3, look.PAPER)]
    return _grid([cells], [each] * len(cells), [*style, *_padded(8, 7), ("VALIGN", (0, 0), (-1, -1), "TOP")], before=8)


def _fit(table: ReportTable) -> tuple[float, list[float]]:
    """Gives a type size and column widths. Figures never wrap; words share the rest, the longest giving way first."""
    needs = [
        max(
            *(width(word, 1, BOLD) for word in title.split(" ")),
            *(width(row[column], 1) for row in table.rows),
            width(table.total[column], 1, BOLD) if table.total else 0,
        )
        for column, title in enumerate(table.header)
    ]
    room = _WIDTH - (2 * _PADDING + 0.5) * len(needs)
    size = min(_SMALL, room / (sum(min(need, 8) for need in needs[: table.words]) + sum(needs[table.words :])))
    widths = [need * size for need in needs]
    left = room - sum(widths[table.words :])
    for done, column in enumerate(sorted(range(table.words), key=widths.__getitem__)):
        widths[column] = min(widths[column], left / (table.words - done))
        left -= widths[column]
    return size, [each + (_WIDTH - sum(widths)) / len(widths) for each in widths]


def _table(table: ReportTable) -> Table:
    size, widths = _fit(table)

    def cells(row: Sequence[str], font: str) -> list[Paragraph | str]:
        """Gives a row's cells. A paragraph is slow to lay out, so only words that wrap or change font get one."""
        words = [
            cell if is_plain(cell) and width(cell, size, font) < room - 2 * _PADDING else _text(cell, size, font)
            for cell, room in zip(row[: table.words], widths, strict=False)
        ]
        return [*words, *row[table.words :]]

    header = [
        _text(title, size, BOLD, colour=look.MUTED, align=0 if column < table.words else 2)
        for column, title in enumerate(table.header)
    ]
    rows: list[list[Any]] = [header, *(cells(row, REGULAR) for row in table.rows)]
    style = [
        *_padded(_PADDING, 2),
        ("FONT", (0, 0), (-1, -1), REGULAR, size, size * 1.38),
        ("TEXTCOLOR", (0, 0), (-1, -1), look.INK),
        ("ALIGN", (table.words, 0), (-1, -1), "RIGHT"),
        ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
        ("VALIGN", (0, 1), (-1, -1), "TOP"),
        ("LINEBELOW", (0, 1), (-1, -1), 0.3, look.RULE),
        ("LINEBELOW", (0, 0), (-1, 0), 0.6, look.MUTED),
    ]
    if table.total:
        rows.append(cells(table.total, BOLD))
        last = (0, len(rows) - 1), (-1, len(rows) - 1)
        style += ("FONTNAME", *last, BOLD), ("BACKGROUND", *last, look.WASH)
    return Table(rows, widths, style=style, repeatRows=1, splitInRow=1)


def _draw(drawing: shapes.Drawing, marks: Sequence[Mark]) -> shapes.Drawing:
    for mark in marks:
        for shape in _shapes(mark, drawing.height):
            drawing.add(shape)
    return drawing


def _shapes(mark: Mark, height: float) -> Iterator[shapes.Shape]:
    colour = HexColor(mark.colour)
    if isinstance(mark, Polyline | Area):
        points = [each for x, y in mark.points for each in (x, height - y)]
        if isinstance(mark, Area):
            yield shapes.Polygon(points, fillColor=colour, strokeColor=None)
        else:
            dashes = [3, 2] if mark.dashed else []
            yield shapes.PolyLine(
                points, strokeColor=colour, strokeWidth=mark.width, strokeDashArray=dashes, strokeLineJoin=1
            )
    elif isinstance(mark, Dot):
        yield shapes.Circle(mark.at[0], height - mark.at[1], mark.radius, fillColor=colour, strokeColor=None)
    else:
        x = mark.at[0] - width(mark.text, look.LABEL_SIZE) * {"start": 0, "middle": 0.5, "end": 1}[mark.anchor]
        for font, piece in runs(mark.text):
            yield shapes.String(
                x, height - mark.at[1], piece, fontName=font, fontSize=look.LABEL_SIZE, fillColor=colour
            )
            x += stringWidth(piece, font, look.LABEL_SIZE)

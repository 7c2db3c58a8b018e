"""A report as text, tables and drawings with no layout, so that the page and the PDF cannot say different things."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

INK = "#1a2421"
MUTED = "#5d6965"
RULE = "#d5d3ca"
WASH = "#f3f2ec"
PAPER = "#ffffff"
ACCENT = "#14604b"
ACCENT_WASH = "#dcebe4"
WARN = "#9a5b00"
WARN_WASH = "#fbefd2"

Point = tuple[float, float]  # from the top left


class Polyline(NamedTuple):
    points: Sequence[Point]
    colour: str
    width: float = 0.6
    dashed: bool = False


class Area(NamedTuple):
    points: Sequence[Point]
    colour: str


class Dot(NamedTuple):
    at: Point
    colour: str
    radius: float = 2.6


class Label(NamedTuple):
    at: Point  # on the baseline
    text: str
    anchor: Literal["start", "middle", "end"] = "start"
    colour: str = MUTED


Mark = Polyline | Area | Dot | Label
CHART_WIDTH = 510
LABEL_SIZE = 7


class Chart(NamedTuple):
    title: str
    height: float
    marks: Sequence[Mark]
    note: str = ""


class LinkedTotal(str):
    """A total as it is printed, which also knows the address at which the journal shows its transfers."""

    address: str

    @classmethod
    def at(cls, address: str, text: str) -> "LinkedTotal":
        total = cls(text)
        total.address = address
        return total


class Text(NamedTuple):
    text: str
    lead: str = ""  # a few words in bold before it
    warning: bool = False


class Facts(NamedTuple):
    pairs: Sequence[tuple[str, str]]


class Tile(NamedTuple):
    label: str
    value: str
    detail: str


class Tiles(NamedTuple):
    tiles: Sequence[Tile]


class ReportTable(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: int = 1  # this many columns hold words, and the rest figures
    total: Sequence[str] = ()
    note: str = ""


class Signatures(NamedTuple):
    statement: str
    roles: Sequence[str]


class Picture(NamedTuple):
    """A photograph, which only a PDF shows."""

    jpeg: bytes
    caption: str


Block = Text | Facts | Tiles | ReportTable | Chart | Signatures | Picture


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block]


class Document(NamedTuple):
    title: str
    subtitle: str
    banner: str  # on every page, unless the play was live
    footer: str
    sections: Sequence[Section]


BANNERS = {
    "live": "",
    "simulated": "SIMULATED PLAY: these rounds were not played by real people",
    "practice": "PRACTICE PLAY: these rounds were not played for real stakes",
}


def signatures(what: str) -> Signatures:
    statement = f"This {what} follows no regulator's format, and claims no regulator's approval."
    return Signatures(statement, ("Prepared by", "Reviewed by"))

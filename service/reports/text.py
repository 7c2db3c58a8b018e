"""The report's summary, for a terminal."""

from collections.abc import Iterator
from textwrap import fill

from service.reports.document import Document, Text, Tiles


def as_text(report: Document) -> str:
    return "\n\n".join(_paragraphs(report)) + "\n"


def _paragraphs(report: Document) -> Iterator[str]:
    yield "\n".join(filter(None, (report.title, report.subtitle, report.banner)))
    for block in report.sections[0].blocks:
        if isinstance(block, Tiles):
            yield "\n".join(f"{label:<10}{value:>18}  {detail}" for label, value, detail in block.tiles)
        elif isinstance(block, Text):
            yield fill(f"{block.lead} {block.text}".strip(), 80)

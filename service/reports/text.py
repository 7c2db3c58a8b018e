"""A document for a terminal, in 80 columns."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from textwrap import fill, wrap

from service.reports.document import Block, Document, Facts, ReportTable, Text, Tiles

_WIDTH = 80


def as_text(report: Document) -> str:
    """Prints just the summary."""
    summary = [block for block in report.sections[0].blocks if isinstance(block, Tiles | Text)]
    return "\n\n".join([_heading(report), *map(_in_text, summary)]) + "\n"


def as_whole_text(report: Document) -> str:
    """Prints all that can be said without drawing."""
    parts = [_heading(report)]
    for title, blocks in report.sections:
        parts += [f"{title}\n{'=' * len(title)}", *filter(None, map(_in_text, blocks))]
    return "\n\n".join(parts) + "\n"


def _heading(report: Document) -> str:
    return "\n".join(filter(None, (report.title, report.subtitle, report.banner)))


def _in_text(block: Block) -> str:
    match block:
        case Tiles():
            return "\n".join(f"{label:<10}{value:>18}  {detail}" for label, value, detail in block.tiles)
        case Text():
            return fill(f"{block.lead} {block.text}".strip(), _WIDTH, break_on_hyphens=False)
        case Facts():
            return "\n".join(_columns(block.pairs, words=2))
        case ReportTable():
            rows = _columns([block.header, *block.rows, *filter(None, [block.total])], block.words)
            return "\n".join(filter(None, (block.title, *rows, fill(block.note, _WIDTH))))
    return ""


def _columns(rows: Sequence[Sequence[str]], words: int) -> Iterator[str]:
    """Lines up the rows. The widest column of words wraps, if need be."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    widest = max(range(max(words, 1)), key=widths.__getitem__)
    excess = max(0, sum(widths) + 2 * (len(widths) - 1) - _WIDTH)
    widths[widest] = max(12, widths[widest] - excess)
    for row in rows:
        wrapped = (wrap(cell, max(width, 1), break_on_hyphens=False) for cell, width in zip(row, widths, strict=True))
        for line in zip_longest(*wrapped, fillvalue=""):
            cells = [cell.ljust(widths[at]) if at < words else cell.rjust(widths[at]) for at, cell in enumerate(line)]
            yield "  ".join(cells).rstrip()

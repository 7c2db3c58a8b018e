"""The report as one HTML file that needs no script, font or other request."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from service.basics.paths import TEMPLATES
from service.reports import document
from service.reports.document import Document


def as_html(report: Document, *, linked: bool = False) -> str:
    """Gives the page. With `linked`, its totals open the journal, which only works where the service shows it."""
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["path"] = lambda points: " ".join(f"{x:g},{y:g}" for x, y in points)
    return environment.get_template("report.html").render(report=report, look=document, linked=linked)

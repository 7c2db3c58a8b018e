"""A document in any of its forms. Each renderer is loaded only when it is wanted."""

from service.reports.document import Document


def printed(document: Document, form: str | None, *, linked: bool = False) -> bytes:
    """Prints a document as `pdf` or `html`, or for None its first section as text."""
    if form == "pdf":
        from service.reports.pdf import as_pdf

        return as_pdf(document)
    if form == "html":
        from service.reports.page import as_html

        return as_html(document, linked=linked).encode()
    from service.reports.text import as_text

    return as_text(document).encode()

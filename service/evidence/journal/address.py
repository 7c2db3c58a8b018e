"""The address of the Journal page for a selection. A filter has one name there and on the command line."""

from collections.abc import Mapping
from urllib.parse import urlencode

from service.evidence.journal.query import JournalQuery
from service.evidence.selection import FILTER_NAMES, Selection
from service.games.money import to_major

QUERY_NAMES = {field.replace("_", "-"): field for field in JournalQuery.model_fields}

AS_EXPORTED = "as-exported"
"""With this in its address, the page leaves out what exports and reports still hold back."""


def journal_address(selection: Selection, query: JournalQuery, *, as_exported: bool = False, epoch: int = 0) -> str:
    values: dict[str, object] = {name: getattr(selection, field) for name, field in FILTER_NAMES.items()}
    values["least-win"] = selection.least_win and to_major(selection.least_win)
    values |= {name: getattr(query, field) for name, field in QUERY_NAMES.items()}
    values[AS_EXPORTED] = as_exported
    values["epoch"] = epoch
    return f"/audit/journal?{urlencode(_as_texts(values))}"


def _as_texts(values: Mapping[str, object]) -> dict[str, str]:
    texts = {}
    for name, value in values.items():
        if isinstance(value, tuple):
            texts[name] = ",".join(map(str, value))
        elif value:
            texts[name] = "yes" if value is True else str(value)
    return {name: text for name, text in texts.items() if text}

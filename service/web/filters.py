"""The filters in an audit page's address. Each has the same name on the command line."""

from collections.abc import Iterable

from flask import request

from service.basics.formatting import natural_order
from service.evidence.journal.address import QUERY_NAMES
from service.evidence.journal.query import JournalQuery, query_from
from service.evidence.selection import FILTER_NAMES, Selection, selection_from
from service.games.game import Json
from service.ledger.entry import VENUE
from service.web.context import parts


def typed_filters(names: Iterable[str] = FILTER_NAMES) -> dict[str, str]:
    """Gives those of the filters that the address sets, by their names there."""
    given = {name: request.args.get(name, "").strip() for name in names}
    return {name: text for name, text in given.items() if text}


def typed_selection() -> Selection:
    fields: Json = {FILTER_NAMES[name]: text for name, text in typed_filters().items()}
    if "tables" in fields:
        fields["tables"] = [table.strip() for table in fields["tables"].split(",") if table.strip()]
    return selection_from(fields)


def typed_query() -> JournalQuery:
    return query_from({QUERY_NAMES[name]: text for name, text in typed_filters(QUERY_NAMES).items()})


def selection_options() -> list[str]:
    """Gives the address's selection as options for a job. It refuses a bad filter without the wait."""
    typed_selection()
    return [f"--{name}={text}" for name, text in typed_filters().items()]


def query_options() -> list[str]:
    """Gives the address's journal filters as options for a job."""
    flags = ["--whole-rounds"] if typed_query().whole_rounds else []
    return [f"--{name}={text}" for name, text in typed_filters(QUERY_NAMES).items() if name != "whole-rounds"] + flags


def known_tables() -> list[str]:
    """Gives the tables to choose from: those that are configured, and those that ever were."""
    known = {*parts().ledger.chains(), *parts().config.table_ids} - {VENUE}
    return sorted(known, key=lambda table: natural_order((table,)))

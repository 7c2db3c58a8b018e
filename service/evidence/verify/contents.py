"""Checks that a bundle's hand sheet and rules are what its events give."""

import csv
import io
from hashlib import sha256
from itertools import zip_longest

import orjson

from service.evidence.bundles.manifest import HANDS, RULES, Discrepancy
from service.evidence.bundles.reader import Bundle
from service.evidence.csv_text import csv_blocks
from service.evidence.exports.bundle import DerivedFiles
from service.evidence.history import History
from service.evidence.selection import Selection
from service.games.game import Json
from service.ledger.older_shapes import with_upgraded_rules


def check_contents(bundle: Bundle) -> None:
    """Raises Discrepancy if they differ. The bundle's files must have been checked against its manifest."""
    history = History([bundle], [], Selection())
    derived = DerivedFiles(history)
    digest = sha256()
    for block in csv_blocks(derived.hand_rows()):
        digest.update(block)
    if digest.hexdigest() != bundle.manifest.files[HANDS]:
        _check_by_column(bundle, DerivedFiles(history))
    if _rules_in(bundle) != orjson.loads(derived.rules_json()):
        raise Discrepancy(f"{RULES} is not what the events give.")


def _rules_in(bundle: Bundle) -> dict[str, list[Json]]:
    """Gives the bundle's rules in today's shape, which is how its events give them."""
    try:
        by_table = orjson.loads(bundle.read(RULES))
        return {table: [with_upgraded_rules(span) for span in spans] for table, spans in by_table.items()}
    except (AttributeError, LookupError, TypeError, ValueError):
        raise Discrepancy(f"{RULES} is not what the events give.") from None


def _check_by_column(bundle: Bundle, derived: DerivedFiles) -> None:
    """Compares only the columns that the bundle's sheet has, since older bundles have fewer."""
    due = derived.hand_rows()
    header = next(due)
    with bundle.member(HANDS) as file:
        found = csv.reader(io.TextIOWrapper(file, "utf-8", errors="replace", newline=""))
        columns = next(found, [])
        if not columns or not set(columns).issubset(header):
            raise Discrepancy(f"{HANDS} does not have the columns of a hand sheet.")
        places = [header.index(column) for column in columns]
        for number, (row, due_row) in enumerate(zip_longest(found, due), 2):
            if not row or not due_row or row != [due_row[place] for place in places]:
                raise Discrepancy(f"Row {number} of {HANDS} is not what the events give.")

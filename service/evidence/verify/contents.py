"""That a bundle's hand sheet and rules are what its events give."""

import csv
import io
from hashlib import sha256
from itertools import zip_longest

from service.evidence.bundles.manifest import HANDS, RULES, Discrepancy
from service.evidence.bundles.reader import Bundle
from service.evidence.csv_text import csv_blocks
from service.evidence.exports.bundle import Contents
from service.evidence.history import History
from service.evidence.selection import Selection


def check_contents(bundle: Bundle) -> None:
    """Raises Discrepancy if they differ. The bundle's files must have been checked against its manifest."""
    history = History([bundle], [], Selection())
    contents = Contents(history)
    digest = sha256()
    for block in csv_blocks(contents.hand_rows()):
        digest.update(block)
    if digest.hexdigest() != bundle.manifest.files[HANDS]:
        _check_by_column(bundle, Contents(history))
    if bundle.read(RULES) != contents.rules_json():
        raise Discrepancy(f"{RULES} is not what the events give.")


def _check_by_column(bundle: Bundle, contents: Contents) -> None:
    """An earlier release may have written fewer."""
    due = contents.hand_rows()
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

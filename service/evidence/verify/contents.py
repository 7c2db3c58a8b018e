"""Checks that a bundle's calendar, hand sheet and rules are what its events give."""

import csv
import io
from hashlib import sha256
from itertools import zip_longest

import orjson

from service.evidence.bundles.manifest import HANDS, RULES, Discrepancy
from service.evidence.bundles.reader import Bundle
from service.evidence.csv_text import csv_blocks
from service.evidence.exports.bundle import DerivedFiles, indented_json
from service.evidence.history import History
from service.evidence.selection import Selection
from service.ledger.events.venue import GamingDaysSet
from service.ledger.gaming_days import calendar_in
from service.ledger.older_shapes import with_upgraded_rules


def check_calendar(bundle: Bundle) -> None:
    """Checks that the manifest's changes of gaming day are those that the bundle's events record."""
    settings = list(bundle.entries(GamingDaysSet.type))
    if not settings and not bundle.venue.day_changes:
        return
    try:
        # The calendar may begin at any setting of an earlier release: that depends on returns, which no bundle holds.
        undated = [place for place, entry in enumerate(settings) if entry.read(GamingDaysSet).first_day is None]
        is_right = any(calendar_in(settings[place:]) == bundle.venue.calendar for place in undated)
    except (LookupError, OverflowError, ValueError):
        is_right = False
    if not is_right:
        raise Discrepancy("The gaming days in the manifest are not what the events give.")


def check_contents(bundle: Bundle) -> None:
    """Makes the hand sheet and the rules again, and compares them. Its answer counts only if the events are sound."""
    history = History([bundle], [], Selection())
    derived = DerivedFiles(history)
    digest = sha256()
    for block in csv_blocks(derived.hand_rows()):
        digest.update(block)
    if digest.hexdigest() != bundle.manifest.files[HANDS]:
        _check_by_column(bundle, DerivedFiles(history))
    if _in_todays_shape(bundle.read(RULES)) != derived.rules_json():
        raise Discrepancy(f"{RULES} is not what the events give.")


def _in_todays_shape(rules_json: bytes) -> bytes | None:
    """Gives a bundle's rules as its events now give them, or None if Pitwatch would not have written them so."""
    try:
        by_table = orjson.loads(rules_json)
        if indented_json(by_table) != rules_json:  # it may have a repeated key
            return None
        return indented_json({table: list(map(with_upgraded_rules, spans)) for table, spans in by_table.items()})
    except (AttributeError, LookupError, TypeError, ValueError):
        return None


def _check_by_column(bundle: Bundle, derived: DerivedFiles) -> None:
    """Compares only the columns that the bundle's sheet has, since older bundles have fewer."""
    due = derived.hand_rows()
    header = next(due)
    with bundle.member(HANDS) as file:
        found = csv.reader(io.TextIOWrapper(file, "utf-8", errors="replace", newline=""))
        columns = next(found, [])
        if not columns or not set(columns).issubset(header):
            raise Discrepancy(f"{HANDS} does not have the columns of a hand sheet.")
        if "still_to_move" not in columns:  # nor has it the rows that give only that
            due = (row for row in due if row[header.index("ante")])
        places = [header.index(column) for column in columns]
        for number, (row, due_row) in enumerate(zip_longest(found, due), 2):
            if not row or not due_row or row != [due_row[place] for place in places]:
                raise Discrepancy(f"Row {number} of {HANDS} is not what the events give.")

"""Checks that the stored summaries and index follow from the events.

Mere damage is no finding, since it can change no answer. A file with the right checksums and the wrong figures is one.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import orjson

from service.basics.clock import Calendar
from service.basics.formatting import counted
from service.evidence.bundles.manifest import Discrepancy
from service.evidence.summaries import SummaryKind, ask_summaries, days_changed, indexed_closings, summarise_day
from service.ledger.ledger import Ledger
from service.ledger.round_index import DayExtent, UnreadableIndex
from service.ledger.search import closings_between
from service.ledger.summary_file import DaySummaries, SummaryFile, TableDay, path_of, players_in

Kinds = Sequence[SummaryKind[Any]]

_AFTERMATH = "The summaries were thrown away, and the service makes them again. Check the returns filed from them."


def check_summaries(ledger: Ledger, calendar: Calendar, kinds: Kinds, *, after: int = 0) -> int:
    """Makes again every stored day that has changed since entry `after`, and says how many. Raises Discrepancy."""

    def check(file: SummaryFile) -> int:
        stored_kinds = [kind for kind in kinds if kind.label in file.progress.recipe.split()]
        try:
            return _check(ledger, calendar, stored_kinds, file, min(after, file.progress.id))
        except Discrepancy as wrong:
            file.condemn()
            raise Discrepancy(f"{wrong} {_AFTERMATH}") from None

    return ask_summaries(ledger, calendar, check)


def checked_in_words(days: int) -> list[str]:
    """Gives the line, if any, that `verify` prints about the summaries."""
    return [f"The summaries of {counted(days, 'table day')} follow from the events."] if days else []


def _check(ledger: Ledger, calendar: Calendar, kinds: Kinds, file: SummaryFile, after: int) -> int:
    stored_days = file.days()
    places = {place for place, extent in stored_days.items() if extent.last_closing > after or not after}
    places.update(days_changed(ledger, calendar, after, after))
    checked = 0
    for place in sorted(places):
        closings = _closings_if_right(ledger, calendar, kinds, file, place, stored_days.get(place))
        if not closings:
            raise Discrepancy(f"The summary of {place.table} on {place.day} is not what the events give.")
        checked += sum(closing > after for closing in closings)
    path = path_of(ledger.store.path)
    if checked != sum(1 for _ in closings_between(ledger, after + 1, file.progress.id)):
        raise Discrepancy(f"{path} does not have the same rounds as the ledger.")
    if not after:
        for kind in kinds:
            if file.key_counts(kind.name) != Counter(key for place in places for key in file.values(place, kind.name)):
                raise Discrepancy(f"{path} does not have the same players as the ledger.")
    return len(places)


def _closings_if_right(
    ledger: Ledger, calendar: Calendar, kinds: Kinds, file: SummaryFile, place: TableDay, extent: DayExtent | None
) -> list[int]:
    """Gives a day's closings if all that is stored about the day is what the ledger gives for them, or else none."""
    try:
        closings = indexed_closings(file, calendar, place)
        if not closings or max(closings) > file.progress.id:
            return []
        rounds, made = summarise_day(ledger, kinds, closings, file.progress.id, calendar.start_ms(place.day))
        stored = {kind.name: file.values(place, kind.name) for kind in kinds}
        with file.index(place) as index:
            is_right = (
                extent == DayExtent.of(rounds)
                and index.holds(rounds)
                and (stored == made or _alike(_as_json(stored), _as_json(made)))
                and all(place in file.days_of([player]) for player in players_in(rounds, made))
            )
    except (LookupError, TypeError, ValueError, UnreadableIndex):  # it names no closing, or cannot be parsed
        return []
    return closings if is_right else []


def _as_json(summaries: DaySummaries) -> list[object]:
    return [[kind, key, orjson.loads(values[key])] for kind, values in summaries.items() for key in sorted(values)]


def _alike(one: object, other: object) -> bool:
    """Whether two pieces of JSON are equal, but for a statistic's last digits, which machines may round differently."""
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-6)
    if isinstance(one, dict) and isinstance(other, dict):
        return list(one) == list(other) and all(_alike(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_alike, one, other))
    return one == other

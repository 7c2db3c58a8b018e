"""The selection's table sessions, and how the win of its rounds leads to the win that was counted in chips."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple, cast

import orjson

from service.evidence.history import Source
from service.evidence.snapshot import Snapshot
from service.games.money import Money
from service.games.shapes import Record
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED
from service.ledger.entry import Entry
from service.reports.survey.days import Result
from service.reports.survey.reading import Days, days_at, has_summaries
from service.tables.chips import CHIPS_COUNTED, SESSION_ENTRIES, ChipSession, chip_sessions

Sessions = list[tuple[str, ChipSession]]  # each with its venue


def _selected(source: Source, mode: str, entries: Iterable[Entry]) -> list[ChipSession]:
    bounds = source.bounds
    return [
        session
        for session in chip_sessions(entries)
        if session.opening.mode == mode and bounds.has_table(session.table) and bounds.has_time(session.opening.time_ms)
    ]


def counts_at(source: Source, mode: str) -> list[ChipSession]:
    """The sessions without their rounds' side. Chips are counted for a table, so only whole tables have them."""
    return [] if source.bounds.picks_rounds else _selected(source, mode, source.record.entries(CHIPS_COUNTED))


def sessions_in(sources: Sequence[Source], mode: str, days: Days) -> Sessions:
    """Where bundles overlap, the later account of a session stands."""
    found = {}
    for source in sorted(sources, key=lambda source: source.record.as_of):
        if counted := counts_at(source, mode):
            quick = len(sources) == 1 and has_summaries(source)
            entries = _abridged(source, mode, days, counted) if quick else source.record.entries(*SESSION_ENTRIES)
            for session in _selected(source, mode, entries):
                found[source.venue.id, session.id, session.opening.time_ms] = source.venue.name, session
    return list(found.values())


def _record_of(result: Result) -> Record:
    """As much of it as a session reads."""
    return cast(
        Record, {"house_net": result.house_win} | ({"played_at_ms": result.played_ms} if result.is_paper else {})
    )


def _abridged(source: Source, mode: str, days: Days, counted: list[ChipSession]) -> Iterator[Entry]:
    """The entries that sessions are made from, with each uncorrected round's closing made up from its summary."""
    record, bounds, calendar = source.record, source.bounds, source.venue.calendar
    assert isinstance(record, Snapshot)
    last_ms = max((session.closing or session.opening).time_ms for session in counted)
    if last_ms >= bounds.end_ms:
        end_ms = calendar.start_ms(calendar.gaming_day(last_ms) + timedelta(days=1))
        days = days | days_at(source._replace(bounds=bounds._replace(start_ms=bounds.end_ms, end_ms=end_ms)), mode)
    others = list(record.entries(*(each for each in SESSION_ENTRIES if each != ROUND_CLOSED)))
    corrected = {(entry.chain, entry.round or 0) for entry in others if entry.type == ROUND_CORRECTED}
    closings = [entry for place in corrected for entry in record.ledger.round_entries(*place, ROUND_CLOSED)]
    for place, day in days.items():
        for result in day.results:
            if (place.table, result.number) not in corrected:
                data = orjson.dumps({"mode": mode, "record": _record_of(result)}).decode()
                closings.append(Entry(result.id, place.table, 0, 0, result.number, ROUND_CLOSED, 0, "", "", data, ""))
    return heapq.merge(others, sorted(closings))


class Uncounted(NamedTuple):
    rounds: int = 0
    win: Money = 0


def outside_sessions(days: Days, sessions: Sessions) -> tuple[Uncounted, Uncounted]:
    """The selected rounds that are in none of these sessions: those dealt with Pitwatch, and those from paper."""
    by_table: dict[tuple[str, str], list[ChipSession]] = defaultdict(list)
    for venue, session in sessions:
        by_table[venue, session.table].append(session)
    outside: dict[bool, list[Money]] = {False: [], True: []}
    for place, day in days.items():
        candidates = by_table[place[:2]]
        for result in day.results:
            record = _record_of(result)
            own = next((at for at, each in enumerate(candidates) if each.covers(result.number, record)), None)
            if own is None:
                outside[result.is_paper].append(result.house_win)
            elif own:  # the next round is likely to be in the same one
                candidates[:] = candidates[own:] + candidates[:own]
    dealt, paper = (Uncounted(len(wins), sum(wins)) for wins in outside.values())
    return dealt, paper

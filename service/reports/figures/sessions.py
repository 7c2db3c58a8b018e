"""The selection's table sessions, and how the win of its rounds leads to the win that was counted in chips."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from service.evidence.bundles.manifest import SESSION_SUMS
from service.evidence.bundles.reader import Bundle
from service.evidence.snapshot import Snapshot
from service.evidence.sources import HistorySource
from service.games.money import Money
from service.ledger.entry import Entry
from service.ledger.events.chips import ChipsCounted
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.reports.figures.days import RoundResult
from service.reports.figures.reading import Days, days_at, has_summaries
from service.tables.chips import SESSION_ENTRIES, ChipSession, chip_sessions

Sessions = list[tuple[str, ChipSession]]  # each with its venue


def _selected(source: HistorySource, mode: str, entries: Iterable[Entry]) -> list[ChipSession]:
    bounds = source.filter
    return [
        session
        for session in chip_sessions(entries)
        if session.opening.mode == mode and bounds.has_table(session.table) and bounds.has_time(session.opening.time_ms)
    ]


def counts_at(source: HistorySource, mode: str) -> list[ChipSession]:
    """Gives the sessions without their rounds' side. Chips are counted for a table, so only whole tables have any."""
    return [] if source.filter.picks_rounds else _selected(source, mode, source.events.entries(ChipsCounted.type))


def sessions_in(sources: Sequence[HistorySource], mode: str, days: Days) -> Sessions:
    """Gives the selected sessions. Where bundles overlap, the later account of a session stands."""
    if len(sources) == 1 and has_summaries(sources[0]):
        return _from_summaries(sources[0], mode, days)
    found = {}
    for source in sorted(sources, key=lambda source: source.events.as_of):
        if not counts_at(source, mode):
            continue
        for session in _selected(source, mode, source.events.entries(*SESSION_ENTRIES)):
            found[source.venue.id, session.id, session.opening.time_ms] = source.venue.name, session
            _add_play_beyond(source, session)
    return list(found.values())


def _add_play_beyond(source: HistorySource, session: ChipSession) -> None:
    """Adds the sums that a bundle states for a session that runs past its last day or makes good an earlier mispay."""
    if isinstance(source.events, Bundle) and (sums := source.events.manifest.stated.sessions.get(session.id)):
        for name, amount in zip(SESSION_SUMS, sums, strict=True):
            setattr(session, name, getattr(session, name) + amount)


def _from_summaries(source: HistorySource, mode: str, days: Days) -> Sessions:
    """Gives the sessions with their wins from the summaries. Only corrected rounds are read from the ledger."""
    record = source.events
    bounds = source.filter
    calendar = source.venue.calendar
    assert isinstance(record, Snapshot)
    entries = list(record.entries(*(each for each in SESSION_ENTRIES if each != RoundClosed.type)))
    corrected = {(entry.chain, entry.round or 0) for entry in entries if entry.type == RoundCorrected.type}
    entries += (entry for place in corrected for entry in record.ledger.round_entries(*place, RoundClosed.type))
    sessions = [(source.venue.name, session) for session in _selected(source, mode, sorted(entries))]
    last_ms = max(((session.closing or session.opening).time_ms for _, session in sessions), default=0)
    if last_ms >= bounds.end_ms:
        end_ms = calendar.start_ms(calendar.gaming_day(last_ms) + timedelta(days=1))
        days = days | days_at(source._replace(filter=bounds._replace(start_ms=bounds.end_ms, end_ms=end_ms)), mode)
    for table, result, session in _shared_out(days, sessions):
        if session and (table, result.number) not in corrected:
            session.rounds_win += result.house_win
    return sessions


def _shared_out(days: Days, sessions: Sessions) -> Iterator[tuple[str, RoundResult, ChipSession | None]]:
    """Gives each round's table and result, with the session that it belongs to."""
    by_table: dict[tuple[str, str], list[ChipSession]] = defaultdict(list)
    for venue, session in sessions:
        by_table[venue, session.table].append(session)
    for place, day in days.items():
        candidates = by_table[place[:2]]
        for result in day.results:
            paper_ms = result.played_ms if result.is_paper else None
            own = next((at for at, each in enumerate(candidates) if each.covers(result.number, paper_ms)), None)
            if own:  # the next round is likely to be in the same one
                candidates[:] = candidates[own:] + candidates[:own]
            yield place.table, result, None if own is None else candidates[0]


class UncountedRounds(NamedTuple):
    rounds: int = 0
    win: Money = 0


def outside_sessions(days: Days, sessions: Sessions) -> tuple[UncountedRounds, UncountedRounds]:
    """Counts the selected rounds that are in none of these sessions: those dealt with Pitwatch, and from paper."""
    dealt: list[Money] = []
    paper: list[Money] = []
    for _, result, session in _shared_out(days, sessions):
        if not session:
            wins = paper if result.is_paper else dealt
            wins.append(result.house_win)
    return UncountedRounds(len(dealt), sum(dealt)), UncountedRounds(len(paper), sum(paper))

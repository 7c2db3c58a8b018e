"""The selection's table sessions, and how the win of its rounds leads to the win that was counted in chips."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from service.evidence.bundles.reader import Bundle
from service.evidence.snapshot import Snapshot
from service.evidence.sources import HistorySource
from service.games.money import Money
from service.journal.paper import totals_transfers
from service.journal.play import play_in
from service.journal.rounds import as_one_sum, round_transfers
from service.journal.sessions import ChipSession, SessionFinder, sessions_of
from service.journal.transfers import Transfer, TransferOrigin
from service.ledger.closed import ROUND_AMENDMENTS, with_amendments
from service.ledger.events.chips import ChipsCounted
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.reports.figures.days import RoundResult
from service.reports.figures.reading import Days, days_at, has_summaries

Sessions = list[tuple[str, ChipSession]]  # each with its venue


def _counted_at(source: HistorySource) -> list[ChipSession]:
    return sessions_of(source.events.entries(ChipsCounted.type))


def _selected(source: HistorySource, mode: str, sessions: list[ChipSession]) -> list[ChipSession]:
    """Gives the selected sessions. Chips are counted for a table, so only whole tables have any."""
    bounds = source.filter
    if bounds.picks_rounds:
        return []
    return [
        session
        for session in sessions
        if session.opening.mode == mode and bounds.has_table(session.table) and bounds.has_time(session.opening.time_ms)
    ]


def counts_at(source: HistorySource, mode: str) -> list[ChipSession]:
    """Gives the selected sessions without their play's side."""
    return _selected(source, mode, _counted_at(source))


def sessions_in(sources: Sequence[HistorySource], mode: str, days: Days) -> Sessions:
    """Gives the selected sessions of sources that are in the order made. The latest account of a session stands."""
    found = {}
    for source in sources:
        sessions = _counted_at(source)
        selected = _selected(source, mode, sessions)
        if not selected:
            continue
        if len(sources) > 1:  # the days do not say which of them a round came from
            play = play_in(source.events.entries)
        elif has_summaries(source):
            play = _summed_up_play(source, mode, days | _days_after(source, mode, selected))
        else:
            play = _summed_up_play(source, mode, days)
        SessionFinder(sessions).add_up(play)
        for session in selected:
            found[source.venue.id, session.id, session.opening.time_ms] = source.venue.name, session
            _add_play_beyond(source, session)
    return list(found.values())


def _add_play_beyond(source: HistorySource, session: ChipSession) -> None:
    """Adds the sums that a bundle states for a session that runs past its last day or makes good an earlier mispay."""
    if isinstance(source.events, Bundle) and (sums := source.events.manifest.stated.sessions.get(session.id)):
        _, rounds_win, paper_totals, mispaid, made_good, written_off = sums
        session.rounds_win += rounds_win
        session.paper_totals += paper_totals
        session.mispaid += mispaid
        session.made_good += made_good
        session.written_off += written_off


def _days_after(source: HistorySource, mode: str, sessions: list[ChipSession]) -> Days:
    """Gives the days after the selection into which its sessions run."""
    bounds = source.filter
    calendar = source.venue.calendar
    last_ms = max((session.closing or session.opening).time_ms for session in sessions)
    if last_ms < bounds.end_ms:
        return {}
    end_ms = calendar.start_ms(calendar.gaming_day(last_ms) + timedelta(days=1))
    return days_at(source._replace(filter=bounds._replace(start_ms=bounds.end_ms, end_ms=end_ms)), mode)


def _summed_up_play(source: HistorySource, mode: str, days: Days) -> Iterator[Transfer]:
    """Gives a source's play. A round of these days that was never corrected is one sum, and is not read again."""
    events = source.events
    corrected = {(entry.chain, entry.round or 0) for entry in events.entries(RoundCorrected.type)}
    summed_up = set()
    for place, day in days.items():
        for result in day.results:
            is_from_a_sheet = not result.id
            if not is_from_a_sheet and (place.table, result.number) not in corrected:
                summed_up.add(result.id)
                yield from as_one_sum(_origin_of(place.table, mode, result), result.house_win)

    if isinstance(events, Snapshot) and has_summaries(source):  # then the days have every other round that is needed
        closings = (entry for place in corrected for entry in events.ledger.round_entries(*place, RoundClosed.type))
    else:
        closings = (entry for entry in events.entries(RoundClosed.type) if entry.id not in summed_up)
    for closed in with_amendments(closings, events.entries(*ROUND_AMENDMENTS)):
        yield from round_transfers(closed)
    for entry in events.entries(PaperTotalsEntered.type):
        yield from totals_transfers(entry)


def _origin_of(table: str, mode: str, result: RoundResult) -> TransferOrigin:
    time_ms = result.played_ms
    paper = (time_ms, time_ms) if result.is_paper else None
    return TransferOrigin(result.id, time_ms, "", table, mode, time_ms, round=result.number, paper=paper)


class UncountedRounds(NamedTuple):
    rounds: int = 0
    win: Money = 0


def outside_sessions(days: Days, mode: str, sessions: Sessions) -> tuple[UncountedRounds, UncountedRounds]:
    """Counts the selected rounds that are in none of these sessions: those dealt with Pitwatch, and from paper."""
    venues = {place.venue for place in days}
    by_venue = {venue: SessionFinder(each for at, each in sessions if at == venue) for venue in venues}
    dealt: list[Money] = []
    paper: list[Money] = []
    for place, day in days.items():
        for result in day.results:
            if not by_venue[place.venue].of_play(_origin_of(place.table, mode, result)):
                wins = paper if result.is_paper else dealt
                wins.append(result.house_win)
    return UncountedRounds(len(dealt), sum(dealt)), UncountedRounds(len(paper), sum(paper))

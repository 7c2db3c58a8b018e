"""A table's gaming day, and each shift of it, as the amounts from which rates are made."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import Literal, NamedTuple

from service.basics.clock import HOUR_MS, MINUTE_MS, Calendar
from service.games.money import Money
from service.journal.sessions import ChipSession
from service.ledger.events.reporting import GivenDay
from service.reports.figures.days import DealerHour
from service.reports.figures.totals import Totals
from service.reports.paper_totals import PaperTotals

SHIFT_HOURS = 8
LONGEST_LULL_MS = HOUR_MS
_A_ROUND_MS = 2 * MINUTE_MS

Measure = Literal["expected", "win", "drop", "hold", "occupancy", "pace", "take_up", "returning"]
Amounts = dict[Measure, tuple[float, float]]  # each with what it is divided by
Span = tuple[int, int]


class Stint(NamedTuple):
    """One table's gaming day, or one shift of it."""

    table: tuple[str, str]  # with its venue
    day: date
    shift: str  # empty for the whole day
    hours: float
    amounts: Amounts
    players: frozenset[str] = frozenset()
    is_given: bool = False
    has_unseen: bool = False  # whether cards that nobody saw may hide mistakes


def given_stint(venue: str, given: GivenDay) -> Stint:
    hours = given.minutes / 60
    amounts: Amounts = {"win": (given.win, hours), "drop": (given.drop, hours)}
    amounts["hold"] = given.win, given.drop
    if given.expected is not None:
        amounts["expected"] = given.expected, hours
    return Stint((venue, given.table), given.day, "", hours, amounts, is_given=True)


@dataclass
class RecordedDay:
    """What the ledger has of one table's day."""

    dealer_hours: list[DealerHour] = field(default_factory=list)
    sessions: list[ChipSession] = field(default_factory=list)  # every one that was open during it
    totals: list[PaperTotals] = field(default_factory=list)
    has_unseen: bool = False

    def stints(self, table: tuple[str, str], day: date, calendar: Calendar) -> Iterator[Stint]:
        """Gives a stint for the whole day, and one for each shift in which the table was open."""
        open_for = list(_runs(sorted(time_ms for hour in self.dealer_hours for time_ms in hour.times_ms)))
        open_for += [_span_of(session) for session in self.sessions]
        open_for += [(paper.from_ms, paper.to_ms) for paper in self.totals]
        for shift, window in _shifts(day, calendar):
            hours = _hours(open_for, window)
            if not hours:
                continue
            dealt = [hour for hour in self.dealer_hours if window[0] <= hour.times_ms[0] < window[1]]
            players = frozenset(player for hour in dealt for player in hour.players)
            amounts = self._amounts([hour.totals for hour in dealt], window, hours, bool(shift))
            yield Stint(table, day, shift, hours, amounts, players, has_unseen=self.has_unseen)

    def _amounts(self, dealt: list[Totals], window: Span, hours: float, is_shift: bool) -> Amounts:
        win = sum(each.house_win for each in dealt) + self._paper_win(window, is_shift)
        amounts: Amounts = {
            "win": (win, hours),
            "occupancy": (sum(each.hands for each in dealt), sum(each.rounds for each in dealt)),
            "pace": (sum(each.timed_rounds for each in dealt), sum(each.timed_ms for each in dealt) / HOUR_MS),
            "take_up": (sum(each.side_hands for each in dealt), sum(each.side_offers for each in dealt)),
        }
        expected = [each.expected_win for each in dealt if each.expected_win is not None]
        if len(expected) == len(dealt):
            paper_hours = _hours([(paper.from_ms, paper.to_ms) for paper in self.totals], window)
            amounts["expected"] = sum(expected), hours - paper_hours
        drop = self._drop(window, is_shift)
        if drop is not None:
            amounts["drop"] = drop, hours
            amounts["hold"] = win, drop
        return amounts

    def _paper_win(self, window: Span, is_shift: bool) -> float:
        """Gives the win of which only totals were written down. Shifts share it by their hours."""
        win: float = 0
        for paper in self.totals:
            span = paper.from_ms, paper.to_ms
            share = _hours([span], window) / _hours([span], span) if is_shift else 1
            win += paper.house_net * share
        return win

    def _drop(self, window: Span, is_shift: bool) -> Money | None:
        """Gives the drop of the sessions opened in the window. A shift has none if a session runs over its ends."""
        during = [session for session in self.sessions if _hours([_span_of(session)], window)]
        own = [session for session in during if window[0] <= session.opening.time_ms < window[1]]
        runs_over = own != during or any(_span_of(session)[1] > window[1] for session in own)
        if not own or (is_shift and runs_over) or any(session.difference is None for session in own):
            return None
        return sum(session.total("drop") for session in own)


def _shifts(day: date, calendar: Calendar) -> Iterator[tuple[str, Span]]:
    """Gives the whole day, with no name, and then each shift by the wall clock. The last one ends with the day."""
    start_ms = calendar.start_ms(day)
    end_ms = calendar.start_ms(day + timedelta(days=1))
    yield "", (start_ms, end_ms)

    setting = calendar.start_on(day)
    starts = datetime.combine(day, setting.time_of_day, setting.zone)
    changes = [starts + timedelta(hours=hour) for hour in range(0, 25, SHIFT_HOURS)]
    edges_ms = [min(int(change.timestamp()) * 1000, end_ms) for change in changes[:-1]]
    for (start, end), span in zip(pairwise(changes), pairwise([*edges_ms, end_ms]), strict=True):
        yield f"{start:%H:%M}–{end:%H:%M}", span


def _span_of(session: ChipSession) -> Span:
    """Gives the time for which a session was open. One that was never closed adds no hours."""
    return session.opening.time_ms, (session.closing or session.opening).time_ms


def _runs(times_ms: Sequence[int]) -> Iterator[Span]:
    """Gives the spans in which rounds followed one another with no long lull."""
    start = 0
    for place, time_ms in enumerate(times_ms, 1):
        if place == len(times_ms) or times_ms[place] - time_ms > LONGEST_LULL_MS:
            yield times_ms[start] - _A_ROUND_MS, time_ms + 1
            start = place


def _hours(spans: Iterable[Span], window: Span) -> float:
    """Gives the hours that the spans cover within the window, counting any overlap once."""
    length_ms = 0
    reached = window[0]
    for start, end in sorted(spans):
        length_ms += max(0, min(end, window[1]) - max(start, reached))
        reached = max(reached, end)
    return length_ms / HOUR_MS

"""A table's gaming day, and each shift of it, as the amounts from which rates are made."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import Literal, NamedTuple

from service.basics.clock import HOUR_MS, MINUTE_MS, Calendar
from service.ledger.events.reporting import GivenDay
from service.reports.figures.days import DealerHour
from service.reports.paper_totals import PaperTotals
from service.tables.chips import ChipSession

SHIFT_HOURS = 8
LONGEST_LULL_MS = HOUR_MS
_A_ROUND_MS = 2 * MINUTE_MS

Measure = Literal["expected", "win", "drop", "hold", "occupancy", "pace", "take_up", "returning"]
Span = tuple[int, int]


class Stint(NamedTuple):
    table: tuple[str, str]  # with its venue
    day: date
    shift: str  # empty for the whole day
    hours: float
    amounts: dict[Measure, tuple[float, float]]  # each with what it is divided by
    players: frozenset[str] = frozenset()
    is_given: bool = False
    has_unseen: bool = False  # whether cards that nobody saw may hide mistakes


def given_stint(venue: str, given: GivenDay) -> Stint:
    hours = given.minutes / 60
    amounts: dict[Measure, tuple[float, float]] = {"win": (given.win, hours), "drop": (given.drop, hours)}
    amounts["hold"] = given.win, given.drop
    if given.expected is not None:
        amounts["expected"] = given.expected, hours
    return Stint((venue, given.table), given.day, "", hours, amounts, is_given=True)


@dataclass
class RecordedDay:
    """What the ledger has of one table's day."""

    hours_dealt: list[DealerHour] = field(default_factory=list)
    sessions: list[ChipSession] = field(default_factory=list)  # every one that was open during it
    totals: list[PaperTotals] = field(default_factory=list)
    has_unseen: bool = False

    def stints(self, table: tuple[str, str], day: date, calendar: Calendar) -> Iterator[Stint]:
        starts = datetime.combine(day, calendar.day_starts, calendar.zone)
        changes = [starts + timedelta(hours=hour) for hour in range(0, 25, SHIFT_HOURS)]  # by the wall clock
        windows = [("", changes[0], changes[-1]), *((f"{a:%H:%M}–{b:%H:%M}", a, b) for a, b in pairwise(changes))]
        played = list(_runs(sorted(time_ms for hour in self.hours_dealt for time_ms in hour.times_ms)))
        open_for = [*played, *map(_span_of, self.sessions), *((each.from_ms, each.to_ms) for each in self.totals)]
        for shift, start, end in windows:
            window = int(start.timestamp()) * 1000, int(end.timestamp()) * 1000
            if hours := _hours(open_for, window):
                hours_dealt = [hour for hour in self.hours_dealt if window[0] <= hour.times_ms[0] < window[1]]
                players = frozenset(player for hour in hours_dealt for player in hour.players)
                amounts = self._amounts(hours_dealt, window, hours, bool(shift))
                yield Stint(table, day, shift, hours, amounts, players, has_unseen=self.has_unseen)

    def _amounts(
        self, hours_dealt: list[DealerHour], window: Span, hours: float, is_shift: bool
    ) -> dict[Measure, tuple[float, float]]:
        each, alone = [hour.totals for hour in hours_dealt], [(t, (t.from_ms, t.to_ms)) for t in self.totals]
        win: float = sum(totals.house_win for totals in each)
        win += sum(
            t.house_net * (_hours([span], window) / _hours([span], span) if is_shift else 1) for t, span in alone
        )
        amounts: dict[Measure, tuple[float, float]] = {
            "win": (win, hours),
            "expected": (sum(t.expected_win for t in each), hours - _hours([span for _, span in alone], window)),
            "occupancy": (sum(t.hands for t in each), sum(t.rounds for t in each)),
            "pace": (sum(t.timed_rounds for t in each), sum(t.timed_ms for t in each) / HOUR_MS),
            "take_up": (sum(t.side_hands for t in each), sum(t.hands for t in each if t.take_up is not None)),
        }
        during = [session for session in self.sessions if _hours([_span_of(session)], window)]
        own = [session for session in during if window[0] <= session.opening.time_ms < window[1]]
        splits = is_shift and (own != during or any(_span_of(session)[1] > window[1] for session in own))
        if own and not splits and all(session.difference is not None for session in own):
            drop = sum(session.total("drop") for session in own)
            amounts["drop"], amounts["hold"] = (drop, hours), (win, drop)
        return amounts


def _span_of(session: ChipSession) -> Span:
    """One that was never closed adds no hours."""
    return session.opening.time_ms, (session.closing or session.opening).time_ms


def _runs(times_ms: Sequence[int]) -> Iterator[Span]:
    start = 0
    for place, time_ms in enumerate(times_ms, 1):
        if place == len(times_ms) or times_ms[place] - time_ms > LONGEST_LULL_MS:
            yield times_ms[start] - _A_ROUND_MS, time_ms + 1
            start = place


def _hours(spans: Iterable[Span], window: Span) -> float:
    """Within the window, counting any overlap once."""
    length_ms, reached = 0, window[0]
    for start, end in sorted(spans):
        length_ms += max(0, min(end, window[1]) - max(start, reached))
        reached = max(reached, end)
    return length_ms / HOUR_MS

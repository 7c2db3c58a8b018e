"""The trial's stints, and those that it is compared with."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta
from typing import Literal, NamedTuple

from service.evidence.sources import HistorySource
from service.evidence.trials import Trial
from service.ledger.events.players import PlayerParted, PlayersJoined
from service.ledger.events.reporting import DailyFiguresGiven
from service.ledger.players import Players
from service.ledger.round_filter import RoundFilter
from service.reports.comparison.estimates import Estimate
from service.reports.comparison.given import given_in
from service.reports.comparison.stints import Measure, RecordedDay, Stint, given_stint
from service.reports.figures.reading import Days, calendar_of, days_at
from service.reports.figures.report import ReportFigures
from service.reports.figures.sessions import counts_at
from service.reports.paper_totals import selected_totals

Side = Literal["trial", "before", "others", "others_before"]
SIDES: tuple[Side, ...] = ("trial", "before", "others", "others_before")

_LEAST_LOOK_BACK = timedelta(days=28)


class ComparedGroup(NamedTuple):
    """The stints on one side of a comparison."""

    stints: list[Stint]

    def where(self, holds: Callable[[Stint], bool]) -> "ComparedGroup":
        return ComparedGroup([stint for stint in self.stints if holds(stint)])

    def rate(self, measure: Measure) -> Estimate | None:
        """Gives a measure's rate. Expected win needs every stint to have one, as it is read beside actual win."""
        if measure == "expected" and any(measure not in stint.amounts for stint in self.stints):
            return None
        return Estimate.of((stint.day, *stint.amounts[measure]) for stint in self.stints if measure in stint.amounts)

    @property
    def has_unseen(self) -> bool:
        """Whether most of its expected win may be short of the truth."""
        return 2 * self.where(lambda stint: stint.has_unseen).hours > self.hours

    @property
    def days(self) -> list[date]:
        return sorted({stint.day for stint in self.stints})

    @property
    def hours(self) -> float:
        return sum(stint.hours for stint in self.stints)

    @property
    def tables(self) -> set[tuple[str, str]]:
        return {stint.table for stint in self.stints}


class Comparison:
    """The trial and each side that it is compared with, by day and by shift."""

    def __init__(self, report: ReportFigures) -> None:
        self._report = report
        self._mode = report.history.mode
        self.overruled = 0  # days of a sheet that the ledger has too
        found: dict[Side, list[Stint]] = {side: [] for side in SIDES}
        for source in report.latest_sources:
            if source.trial:
                players = Players(source.events.entries(PlayersJoined.type, PlayerParted.type))
                for side, stints in self._at(source, source.trial):
                    found[side] += _with_returning(stints, players)
        self.by_shift = {side: ComparedGroup([stint for stint in found[side] if stint.shift]) for side in SIDES}
        self.by_day = {side: ComparedGroup([stint for stint in found[side] if not stint.shift]) for side in SIDES}

    def _at(self, source: HistorySource, trial: Trial) -> Iterator[tuple[Side, list[Stint]]]:
        """Gives each side's stints. Other tables are taken on the trial's days so far, and before is as long as it."""
        bounds = source.filter
        calendar = calendar_of(source)
        on_trial = {table.upper() for table in trial.tables}
        own = {place: day for place, day in self._report.days.items() if place.venue == source.venue.name}
        stints = _recorded(source, own, self._mode)
        yield "trial", stints
        if not stints:
            return
        first = min(stint.day for stint in stints)
        last = max(stint.day for stint in stints)
        since = trial.first_day - max(trial.last_day - trial.first_day + timedelta(days=1), _LEAST_LOOK_BACK)
        before = RoundFilter(None, calendar.start_ms(since), calendar.start_ms(trial.first_day))
        during = RoundFilter(None, calendar.start_ms(first), calendar.start_ms(last + timedelta(days=1)))
        windows: dict[Side, RoundFilter] = {
            "before": before._replace(tables=bounds.tables),
            "others": during,
            "others_before": before,
        }
        for side, window in windows.items():

            def is_wanted(table: str, side: Side = side) -> bool:
                return side == "before" or table.upper() not in on_trial

            part = source._replace(filter=window)
            stints = _recorded(part, days_at(part, self._mode, has_table=is_wanted), self._mode)
            yield side, [stint for stint in stints + self._given(part, stints) if is_wanted(stint.table[1])]

    def _given(self, source: HistorySource, recorded: list[Stint]) -> list[Stint]:
        """Gives the stints from the venue's daily figures, for the days that the ledger does not have."""
        known = {(stint.table[1].upper(), stint.day) for stint in recorded}
        starts_ms = calendar_of(source).start_ms
        given = given_in(source.events.entries(DailyFiguresGiven.type))
        within = [at for at in given if source.filter.has_table(at[0]) and source.filter.has_time(starts_ms(at[1]))]
        self.overruled += len(known.intersection(within))
        return [given_stint(source.venue.name, given[at]) for at in within if at not in known]


def _recorded(source: HistorySource, days: Days, mode: str) -> list[Stint]:
    """Gives the stints of the tables that played a house game, on every day that they were open for one."""
    calendar = calendar_of(source)
    recorded = defaultdict[tuple[str, date], RecordedDay](RecordedDay)
    for place, day in days.items():
        if place.day and day.plays:
            hours = [hour for play in day.plays for hour in play.dealer_hours]
            has_unseen = any(play.departures.has_unseen for play in day.plays)
            recorded[place.table, place.day] = RecordedDay(hours, has_unseen=has_unseen)
    for totals in selected_totals(source, mode):
        recorded[totals.table, calendar.gaming_day(totals.from_ms)].totals.append(totals)
    played = {table for table, _ in recorded}
    between_players = {(place.table, place.day) for place, day in days.items() if day.rakes and not day.plays}
    for session in counts_at(source, mode):
        first = calendar.gaming_day(session.opening.time_ms)
        last = calendar.gaming_day((session.closing or session.opening).time_ms)
        for on in {first, min(last, first + timedelta(days=1))}:  # one left open for longer was forgotten
            at = session.table, on
            if session.table in played and at not in between_players and source.filter.has_time(calendar.start_ms(on)):
                recorded[at].sessions.append(session)
    venue = source.venue.name
    return [stint for (table, on), each in recorded.items() for stint in each.stints((venue, table), on, calendar)]


def _with_returning(stints: Iterable[Stint], players: Players) -> Iterator[Stint]:
    """Adds each stint's returning players: those who were at these tables on an earlier day, under any pseudonym."""
    first_seen: dict[str, date] = {}
    for stint in sorted(stints, key=lambda stint: (stint.day, stint.table, stint.shift)):
        people = {players.pseudonyms(player)[0] for player in stint.players}
        back = sum(first_seen.setdefault(person, stint.day) < stint.day for person in people)
        yield stint._replace(amounts=stint.amounts | {"returning": (back, len(people))})

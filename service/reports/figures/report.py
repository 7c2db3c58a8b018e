"""All that the report will say of a history. Each part is worked out when it is first wanted."""

from collections import defaultdict
from functools import cached_property

from service.basics.clock import Calendar
from service.basics.formatting import clipped
from service.evidence.bundles.reader import Bundle
from service.evidence.gaps import Gap, entries_of, gaps_in
from service.evidence.history import History
from service.evidence.selection import Selection
from service.evidence.sources import HistorySource
from service.games.game import Json
from service.games.house.released import IMPLIED
from service.games.money import Money
from service.ledger.adjustments import Adjustment, adjustments_in
from service.ledger.events.adjustments import ADJUSTMENT_EVENTS
from service.reports.figures.by_game import GameFigures, NameAtVenue, PlayPeriod, figures_of, periods_of
from service.reports.figures.days import RakeTotal, RoundResult
from service.reports.figures.incidents import Incidents
from service.reports.figures.reading import calendar_of, days_in
from service.reports.figures.sessions import Sessions, UncountedRounds, outside_sessions, sessions_in
from service.reports.paper_totals import PaperTotals, selected_totals

_LONGEST_NAME = 100


class ReportFigures:
    def __init__(self, history: History) -> None:
        self.history = history
        self._calendars = {source.venue.name: calendar_of(source) for source in history.sources}
        self.days = days_in(history, self.calendar)
        self._figures = figures_of(self.days)
        self.games = [figures for figures in self._figures if figures.total.rounds]

    def as_json(self) -> Json:
        """Programs written for the first house game find its figures at the top, whatever else was played."""
        first = next((each for each in self._figures if each.game.name == IMPLIED.name), None)
        top = first or next(iter(self._figures), GameFigures(IMPLIED))
        figures = top.as_json() | {"mode": self.history.mode}
        if self._figures in ([], [first]):
            return figures
        return figures | {"game": top.game.name, "games": [{"game": f.game.name} | f.as_json() for f in self._figures]}

    @property
    def house_win(self) -> Money:
        return sum(figures.total.house_win for figures in self.games)

    @property
    def void_rounds(self) -> int:
        """Of house games."""
        return sum(figures.void_rounds for figures in self._figures)

    @cached_property
    def periods(self) -> list[PlayPeriod]:
        return periods_of(placed for figures in self.games for placed in figures.hours_dealt)

    @cached_property
    def rakes(self) -> dict[tuple[NameAtVenue, str], RakeTotal]:
        """By table and game."""
        rakes: dict[tuple[NameAtVenue, str], RakeTotal] = defaultdict(RakeTotal)
        for place, day in self.days.items():
            for game, rake in day.rakes.items():
                so_far = rakes[place[:2], game]
                so_far.hands, so_far.rake = so_far.hands + rake.hands, so_far.rake + rake.rake
        return rakes

    @cached_property
    def incidents(self) -> Incidents:
        return Incidents(self.history, self.days)

    @cached_property
    def sessions(self) -> Sessions:
        return sessions_in(self.history.sources, self.history.mode, self.days)

    @cached_property
    def counted_sessions(self) -> Sessions:
        """Those with a closer and a drop."""
        return [(venue, session) for venue, session in self.sessions if session.difference is not None]

    @cached_property
    def uncounted_rounds(self) -> tuple[UncountedRounds, UncountedRounds]:
        return outside_sessions(self.days, self.counted_sessions)

    @cached_property
    def paper_rounds(self) -> list[RoundResult]:
        return [result for day in self.days.values() for result in day.results if result.is_paper]

    @cached_property
    def latest_sources(self) -> list[HistorySource]:
        """One for each venue."""
        ordered = sorted(self.history.sources, key=lambda source: source.events.as_of)
        return list({source.venue.id: source for source in ordered}.values())

    @cached_property
    def bundled_selections(self) -> list[Selection]:
        """Those of the bundles that hold nothing else. A bundle of version 1 holds whole chains."""
        records = (source.events for source in self.history.sources)
        return [record.selection for record in records if isinstance(record, Bundle) and record.manifest.has_trees]

    @cached_property
    def paper_totals(self) -> list[tuple[str, PaperTotals]]:
        found = {
            (source.venue.name, totals.table, totals.from_ms, totals.to_ms): totals
            for source in sorted(self.history.sources, key=lambda source: source.events.as_of)
            for totals in selected_totals(source, self.history.mode)
        }
        return [(venue, totals) for (venue, *_), totals in found.items()]

    @cached_property
    def open_adjustments(self) -> list[tuple[str, Adjustment]]:
        """At the selected tables, whenever they were begun, since any may be about the selected days."""
        latest = {
            (source.venue.name, each.table, each.id): each
            for source in sorted(self.history.sources, key=lambda source: source.events.as_of)
            for each in adjustments_in(entries_of(source.events, *ADJUSTMENT_EVENTS))
            if each.mode == self.history.mode and source.filter.has_table(each.table)
        }
        return [(venue, each) for (venue, *_), each in latest.items() if each.is_open]

    @cached_property
    def gaps(self) -> list[tuple[str, Gap]]:
        latest = {
            (source.venue.name, gap.cause, gap.to_ms): gap
            for source in sorted(self.history.sources, key=lambda source: source.events.as_of)
            for gap in gaps_in(source.events, source.filter)
        }
        return [(venue, gap) for (venue, *_), gap in latest.items()]

    def calendar(self, venue: str) -> Calendar:
        return self._calendars.get(venue, self.history.calendar)

    @cached_property
    def venues(self) -> list[str]:
        return sorted({*self._calendars, *(place.venue for place in self.days)} - {""})

    def name(self, named: NameAtVenue) -> str:
        """A table or dealer, with its venue if there are several."""
        venue, name = named
        name = clipped(name, _LONGEST_NAME) or "Not stated"
        return f"{clipped(venue, _LONGEST_NAME)}: {name}" if venue and len(self.venues) > 1 else name

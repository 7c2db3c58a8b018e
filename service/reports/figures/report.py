"""All that the report will say of a history. Each part is worked out when it is first wanted."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from service.basics.clock import Calendar
from service.basics.formatting import clipped
from service.evidence.bundles.reader import Bundle
from service.evidence.gaps import Gap, entries_of, gaps_in
from service.evidence.history import History
from service.evidence.selection import Selection
from service.evidence.sources import HistorySource, corrected_rounds
from service.games import DEFAULT_GAME
from service.games.game import Json
from service.games.money import Money
from service.games.shapes import is_for_money
from service.journal.rounds import money_by_seat
from service.ledger.adjustments import Adjustment, adjustments_in
from service.ledger.events.adjustments import ADJUSTMENT_EVENTS
from service.odds.analysis import shipped_analysis
from service.reports.figures.by_game import GameFigures, NameAtVenue, PlayPeriod, TableHour, figures_of, periods_of
from service.reports.figures.days import RakeTotal, RoundResult
from service.reports.figures.hour_runs import HourRuns
from service.reports.figures.incidents import Incidents
from service.reports.figures.reading import calendar_of, days_in
from service.reports.figures.rounds import GameTerms
from service.reports.figures.sessions import Sessions, UncountedRounds, outside_sessions, sessions_in
from service.reports.links import JournalLink
from service.reports.paper_totals import PaperTotals, latest_totals

_LONGEST_NAME = 100
_SET_ASIDE = ("set_aside", "made")


class ReportFigures:
    def __init__(self, history: History) -> None:
        self.history = history
        self._oldest_first = history.oldest_first
        self._calendars = {source.venue.name: calendar_of(source) for source in self._oldest_first}
        self.days = days_in(history, self.calendar)
        self._figures = figures_of(self.days)
        self.games = [figures for figures in self._figures if figures.total.rounds]

    def as_json(self) -> Json:
        """Gives the main figures. The default game's are at the top whenever it was played, as programs expect."""
        default = next((each for each in self._figures if each.game.name == DEFAULT_GAME), None)
        if not self._figures:
            top = GameFigures(GameTerms.of(shipped_analysis(DEFAULT_GAME)))
        else:
            top = default or self._figures[0]
        figures = top.as_json() | {"mode": self.history.mode}
        if any(each is not default for each in self._figures):
            figures["game"] = top.game.name
            figures["games"] = [{"game": each.game.name} | each.as_json() for each in self._figures]
        return figures

    @property
    def house_win(self) -> Money:
        return sum(figures.total.house_win for figures in self.games)

    @property
    def void_rounds(self) -> int:
        """The number of void rounds in games against the house."""
        return sum(figures.void_rounds for figures in self._figures)

    @property
    def table_hours(self) -> list[TableHour]:
        return [hour for figures in self.games for hour in figures.table_hours]

    @cached_property
    def periods(self) -> list[PlayPeriod]:
        return periods_of(self.table_hours)

    @cached_property
    def rakes(self) -> dict[tuple[NameAtVenue, str], RakeTotal]:
        """The rake, by table and game."""
        rakes: dict[tuple[NameAtVenue, str], RakeTotal] = defaultdict(RakeTotal)
        for place, day in self.days.items():
            for game, rake in day.rakes.items():
                rakes[place[:2], game].add(rake)
        return rakes

    @cached_property
    def incidents(self) -> Incidents:
        return Incidents(self.history, self.days)

    @cached_property
    def sessions(self) -> Sessions:
        return sessions_in(self._oldest_first, self.history.mode, self.days)

    @cached_property
    def counted_sessions(self) -> Sessions:
        """The sessions that have a closer and a drop."""
        return [(venue, session) for venue, session in self.sessions if session.difference is not None]

    @cached_property
    def uncounted_rounds(self) -> tuple[UncountedRounds, UncountedRounds]:
        return outside_sessions(self.days, self.history.mode, self.counted_sessions)

    @cached_property
    def paper_rounds(self) -> list[RoundResult]:
        return [result for day in self.days.values() for result in day.results if result.is_paper]

    @cached_property
    def latest_sources(self) -> list[HistorySource]:
        """The latest ledger or bundle of each venue."""
        return list({source.venue.id: source for source in self._oldest_first}.values())

    @cached_property
    def bundled_selections(self) -> list[Selection]:
        """The selections of the bundles that hold nothing else. A bundle of version 1 holds whole chains."""
        records = (source.events for source in self.history.sources)
        return [record.selection for record in records if isinstance(record, Bundle) and record.manifest.has_trees]

    @cached_property
    def paper_totals(self) -> list[tuple[str, PaperTotals]]:
        found = {
            (source.venue.name, totals.table, totals.from_ms, totals.to_ms): totals
            for source in self._oldest_first
            for totals in latest_totals(source, self.history.mode)
        }
        return [(venue, totals) for (venue, *_), totals in found.items() if totals.stands]

    @cached_property
    def open_adjustments(self) -> list[tuple[str, Adjustment]]:
        """The unfinished adjustments at the selected tables. One begun at any time may be about the selected days."""
        return [(source.venue.name, each) for source, each in self._adjustments if each.is_open]

    @property
    def set_aside(self) -> list[Adjustment]:
        """The adjustments by which selected play was set aside."""
        made = [(source, each) for source, each in self._adjustments if (each.kind, each.status) == _SET_ASIDE]
        return [each for source, each in made if source.filter.has_round(each.table, each.time_ms, each.dealer)]

    @cached_property
    def _adjustments(self) -> list[tuple[HistorySource, Adjustment]]:
        latest = {
            (source.venue.name, each.table, each.id): (source, each)
            for source in self._oldest_first
            for each in adjustments_in(entries_of(source.events, *ADJUSTMENT_EVENTS))
            if each.mode == self.history.mode and source.filter.has_table(each.table)
        }
        return list(latest.values())

    @cached_property
    def chips_owed(self) -> dict[tuple[str, str, int], Money]:
        """What is still to be paid or recovered, either way, by the venue, table and round of an open adjustment."""
        owed = {}
        for source in self._oldest_first:
            venue = source.venue.name
            places = {(each.table, each.round or 0) for at, each in self.open_adjustments if at == venue}
            for closed in corrected_rounds(source, places):
                if is_for_money(closed.record):
                    seats = money_by_seat(closed).values()
                    owed[venue, closed.table, closed.number] = sum(abs(seat.owed) for seat in seats)
        return owed

    @cached_property
    def link(self) -> JournalLink:
        return JournalLink.of(self.history)

    def link_to_play(self, hours: Sequence[TableHour]) -> JournalLink:
        """Gives the link to some hours of one game. It names their rounds only if the game has other hours too."""
        name = hours[0].terms.game.name
        link = self.link.only(game=(name,), play="rounds")
        of_game = sum(len(figures.table_hours) for figures in self.games if figures.game.name == name)
        if len(hours) == of_game or not link.selection:
            return link
        return link.only(rounds=self._hour_runs.of(hours))

    @cached_property
    def _hour_runs(self) -> HourRuns:
        return HourRuns(self.days, self.table_hours)

    @cached_property
    def gaps(self) -> list[tuple[str, Gap]]:
        latest = {
            (source.venue.name, gap.cause, gap.to_ms): gap
            for source in self._oldest_first
            for gap in gaps_in(source.events, source.filter)
        }
        return [(venue, gap) for (venue, *_), gap in latest.items()]

    def calendar(self, venue: str) -> Calendar:
        return self._calendars.get(venue, self.history.calendar)

    @cached_property
    def venues(self) -> list[str]:
        return sorted({*self._calendars, *(place.venue for place in self.days)} - {""})

    def name(self, named: NameAtVenue) -> str:
        """Gives the name of a table or dealer, with its venue if there are several."""
        venue, name = named
        name = clipped(name, _LONGEST_NAME) or "Not stated"
        return f"{clipped(venue, _LONGEST_NAME)}: {name}" if venue and len(self.venues) > 1 else name

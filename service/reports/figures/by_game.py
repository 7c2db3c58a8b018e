"""Everything that the report counts about one game against the house, put together from its tables' days."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, TypeVar

from service.games.game import Json
from service.games.money import Money
from service.odds.analysis import Analysis
from service.odds.intervals import EdgeTally, Interval
from service.reports.chance import chance_of_luck
from service.reports.figures.days import DealerHour, GamePlay
from service.reports.figures.decisions import UNSEEN_CARDS, Departures
from service.reports.figures.frequencies import HandCounts
from service.reports.figures.reading import Days, VenueTableDay
from service.reports.figures.rounds import GameTerms
from service.reports.figures.totals import Totals

_MOST_STEPS = 240

Key = TypeVar("Key", bound=Hashable)
NameAtVenue = tuple[str, str]  # a venue, and a table or dealer there


class TableHour(NamedTuple):
    """A dealer's hour, with where it was dealt and under what terms."""

    place: VenueTableDay
    terms: GameTerms
    hour: DealerHour

    @property
    def table(self) -> NameAtVenue:
        return self.place.venue, self.place.table

    @property
    def first_ms(self) -> int:
        return self.hour.times_ms[0] if self.hour.times_ms else 0

    @property
    def last_ms(self) -> int:
        return self.hour.times_ms[-1] if self.hour.times_ms else 0


@dataclass
class PlayPeriod:
    """A period of play under one set of terms, at any number of tables."""

    terms: GameTerms
    first_ms: int
    last_ms: int
    tables: set[NameAtVenue] = field(default_factory=set)
    totals: Totals = field(default_factory=Totals)
    table_hours: list[TableHour] = field(default_factory=list)


class WagerEdge(NamedTuple):
    """The observed and exact edges of a wager that was made at least once."""

    place: int  # in `Totals.edges`
    title: str
    tally: EdgeTally
    exact: float


class WinParts(NamedTuple):
    """The house's win in three parts."""

    edge: Money
    mistakes: Money  # those that were seen
    rest: Money
    has_unseen: bool  # whether the rest may hold mistakes as well as luck
    usual_luck: Money  # luck is within this either way in 19 trials of 20, or more


class GameFigures:
    """One game's figures, whatever its pays. Those from `win_parts` on are only for a game that has an analysis."""

    def __init__(self, terms: GameTerms) -> None:
        self.game = terms.game  # as first played
        self.analysis = terms.analysis
        self.total = Totals()
        self.void_rounds = 0
        self.table_hours: list[TableHour] = []
        self.departures = Departures()
        self.dealt = HandCounts()
        self.dealer = HandCounts()
        self._plays: list[GamePlay] = []

    def add(self, place: VenueTableDay, play: GamePlay) -> None:
        self._plays.append(play)
        self.void_rounds += play.void_rounds
        self.departures.add(play.departures)
        self.dealt.add(play.dealt)
        self.dealer.add(play.dealer)
        for hour in play.dealer_hours:
            self.total.add(hour.totals)
            self.table_hours.append(TableHour(place, play.terms, hour))

    def _by(self, key: Callable[[TableHour], Key]) -> dict[Key, Totals]:
        groups: dict[Key, Totals] = defaultdict(Totals)
        for each in self.table_hours:
            groups[key(each)].add(each.hour.totals)
        return dict(groups)

    @cached_property
    def by_table(self) -> dict[NameAtVenue, Totals]:
        return self._by(lambda each: each.table)

    @cached_property
    def by_dealer(self) -> dict[NameAtVenue, Totals]:
        return self._by(lambda each: (each.place.venue, each.hour.dealer))

    @cached_property
    def by_day(self) -> dict[date | None, Totals]:
        return self._by(lambda each: each.place.day)

    @property
    def left_out(self) -> str:
        """The sentence that a report gives if this game has no analysis."""
        return (
            f"Pitwatch cannot work out the odds of {self.game.title}, so only its money is given. This leaves out its "
            "edges, its expected win, the players' choices and how often each hand came up."
        )

    def as_json(self) -> Json:
        figures: Json = {"rounds": self.total.rounds, "hands": self.total.hands, "void_rounds": self.void_rounds}
        figures |= self._edges_as_json(self.analysis) if self.analysis else self._money_as_json()
        if self.total.withheld:
            figures["withheld"] = self.total.withheld
        return figures

    def _money_as_json(self) -> Json:
        wagers = {
            wager.name: {
                "staked": self.total.stakes.get(wager.name, 0),
                "house_win": self.total.wins.get(wager.name, 0),
            }
            for wager in self.game.wagers
        }
        return {"wagers": wagers, "left_out": self.left_out}

    def _edges_as_json(self, analysis: Analysis) -> Json:
        """Gives the edges. A wager that was never made has no observed one, and expects that of the first pays."""
        figures: Json = {}
        for place, wager in enumerate(analysis.wagers):
            tally = self.total.edges[place] if self.total.edges else EdgeTally()
            interval = tally.interval()
            observed = interval._asdict() if interval else dict.fromkeys(Interval._fields)
            exact = self.total.exact_edge(place) if tally.staked else float(analysis.price(wager).edge)
            sums = {"wagers": tally.wagers, "staked": tally.staked, "house_win": tally.house_win}
            figures[wager.name] = observed | {"expected": exact} | sums
        least, most = self.departures.bounds
        figures["departures"] = {"least": least, "most": most, "unjudged_hands": self.departures.hands(UNSEEN_CARDS)}
        return figures

    @cached_property
    def win_parts(self) -> WinParts:
        mistakes, _ = self.departures.bounds
        edge = round(sum(self.total.expected))
        luck = round(sum(tally.usual_luck for tally in self.total.edges))
        return WinParts(edge, mistakes, self.total.house_win - edge - mistakes, self.departures.has_unseen, luck)

    @cached_property
    def wagers(self) -> list[WagerEdge]:
        found = []
        for place, wager in enumerate(self.analysis.wagers if self.analysis else ()):
            exact = self.total.exact_edge(place)
            if exact is not None:
                found.append(WagerEdge(place, wager.title, self.total.edges[place], exact))
        return found

    def running_edges(self) -> Iterator[tuple[int, list[Interval | None]]]:
        """Gives each wager's edge as it stood after so many rounds."""
        so_far = Totals()
        stride = len(self.table_hours) // _MOST_STEPS + 1
        for count, each in enumerate(sorted(self.table_hours, key=lambda each: each.first_ms), 1):
            so_far.add(each.hour.totals)
            if count % stride == 0 or count == len(self.table_hours):
                yield so_far.rounds, [tally.interval() for tally in so_far.edges]

    def mistakes_in(self, wager: WagerEdge) -> tuple[Money, Money]:
        """Gives the least and the most that departures from best play were worth on one wager."""
        whole = self.departures.whole
        if not whole.least:
            return 0, 0
        return round(whole.least[wager.place]), round(whole.most[wager.place])

    def chance_of(self, wager: WagerEdge, luck: float) -> float:
        """Gives the chance of luck as great as this on one wager, with the stakes that were made."""
        stakes: dict[Analysis, Counter[Money]] = defaultdict(Counter)
        for play in self._plays:
            if play.terms.analysis and play.stakes:
                stakes[play.terms.analysis].update(play.stakes[wager.place])
        bets = []
        for analysis, made in stakes.items():
            results = analysis.price(analysis.wagers[wager.place]).results
            if made:
                bets.append((made, {-float(gain): float(chance) for gain, chance in results.items()}))
        return chance_of_luck(bets, luck, wager.tally.predicted_variance)


def figures_of(days: Days) -> list[GameFigures]:
    """Gives each game's figures, the most played first. Terms that differ only in their pays count as one game."""
    games: dict[Hashable, GameFigures] = {}
    for place in sorted(days, key=lambda place: (place.day or date.max, place.venue, place.table)):
        for play in days[place].plays:
            game, analysis = play.terms
            wagers = tuple((wager.name, wager.kind) for wager in game.wagers)
            key = game.name, wagers, analysis.outline if analysis else None
            if key not in games:
                games[key] = GameFigures(play.terms)
            games[key].add(place, play)
    return sorted(games.values(), key=lambda figures: -figures.total.rounds)


def periods_of(hours: Iterable[TableHour]) -> list[PlayPeriod]:
    """Gives the periods in the order begun. Tables share one while none of them has left its terms and come back."""
    runs = []  # each is one table's unbroken hours under one set of terms, and which time that table had them
    times_offered = Counter[tuple[NameAtVenue, GameTerms]]()
    by_table = sorted(hours, key=lambda each: (each.table, each.first_ms))
    for offer, unbroken in groupby(by_table, lambda each: (each.table, each.terms)):
        times_offered[offer] += 1
        runs.append((list(unbroken), times_offered[offer]))

    periods: dict[tuple[GameTerms, int], PlayPeriod] = {}
    for run, time_offered in sorted(runs, key=lambda pair: pair[0][0].first_ms):
        first = run[0]
        period = periods.setdefault((first.terms, time_offered), PlayPeriod(first.terms, first.first_ms, 0))
        period.tables.add(first.table)
        period.table_hours += run
        for each in run:
            period.last_ms = max(period.last_ms, each.last_ms)
            period.totals.add(each.hour.totals)
    return list(periods.values())

"""Everything that the report counts about one house game, put together from its tables' days."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, TypeVar

from service.games.game import Json
from service.games.house.definition import Definition
from service.games.money import Money
from service.odds.gains import MAIN
from service.odds.intervals import EdgeTally, Interval
from service.odds.pricing import odds_of
from service.reports.chance import chance_of_luck
from service.reports.figures.days import DealerHour, GamePlay
from service.reports.figures.decisions import UNSEEN_CARDS, Departures
from service.reports.figures.frequencies import HandCounts
from service.reports.figures.hands import Terms
from service.reports.figures.reading import Days, VenueTableDay
from service.reports.figures.totals import Totals

_MOST_STEPS = 240

Key = TypeVar("Key", bound=Hashable)
NameAtVenue = tuple[str, str]  # a venue, and a table or dealer there


class TableHour(NamedTuple):
    place: VenueTableDay
    terms: Terms
    hour: DealerHour

    @property
    def first_ms(self) -> int:
        return self.hour.times_ms[0] if self.hour.times_ms else 0

    @property
    def last_ms(self) -> int:
        return self.hour.times_ms[-1] if self.hour.times_ms else 0


@dataclass
class PlayPeriod:
    """A stretch of play under one set of terms, at any number of tables."""

    terms: Terms
    first_ms: int
    last_ms: int
    tables: set[NameAtVenue] = field(default_factory=set)
    totals: Totals = field(default_factory=Totals)


class WagerEdge(NamedTuple):
    """One with an edge of its own, which was made at least once."""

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


def titles_of(game: Definition) -> list[str]:
    """Of the wagers with an edge of their own."""
    return ["Main game", *(wager.title for wager in game.side_wagers)]


def shape_of_game(game: Definition) -> Hashable:
    """Definitions that agree in this can be added up, whatever their pays."""
    return game.name, game.dealer.cards, game.wager_names, game.net_names, game.decision_names, len(game.side_wagers)


class GameFigures:
    def __init__(self, game: Definition) -> None:
        self.game = game  # as first played
        self.total, self.departures, self.void_rounds = Totals(), Departures(), 0
        self.dealt, self.dealer = HandCounts(3), HandCounts(game.dealer.cards)
        self.hours_dealt: list[TableHour] = []
        self._plays: list[GamePlay] = []

    def add(self, place: VenueTableDay, play: GamePlay) -> None:
        self._plays.append(play)
        self.void_rounds += play.void_rounds
        self.departures.add(play.departures)
        self.dealt.add(play.dealt)
        self.dealer.add(play.dealer)
        for hour in play.hours_dealt:
            self.total.add(hour.totals)
            self.hours_dealt.append(TableHour(place, play.terms, hour))

    def _by(self, key: Callable[[TableHour], Key]) -> dict[Key, Totals]:
        groups: dict[Key, Totals] = defaultdict(Totals)
        for placed in self.hours_dealt:
            groups[key(placed)].add(placed.hour.totals)
        return dict(groups)

    @cached_property
    def by_table(self) -> dict[NameAtVenue, Totals]:
        return self._by(lambda placed: placed.place[:2])

    @cached_property
    def by_dealer(self) -> dict[NameAtVenue, Totals]:
        return self._by(lambda placed: (placed.place.venue, placed.hour.dealer))

    @cached_property
    def by_day(self) -> dict[date | None, Totals]:
        return self._by(lambda placed: placed.place.day)

    @cached_property
    def split(self) -> WinParts:
        total, (least, _) = self.total, self.departures.bounds
        edge, luck = round(sum(total.expected)), round(sum(tally.usual_luck for tally in total.edges))
        return WinParts(edge, least, total.house_win - edge - least, self.departures.has_unseen, luck)

    @cached_property
    def wagers(self) -> list[WagerEdge]:
        exact = map(self.total.exact_edge, range(len(self.total.edges)))
        return [
            WagerEdge(place, titles_of(self.game)[place], self.total.edges[place], edge)
            for place, edge in enumerate(exact)
            if edge is not None
        ]

    def steps(self) -> Iterator[tuple[int, list[Interval | None]]]:
        """Each wager's edge as it stood after so many rounds."""
        so_far, stride = Totals(), len(self.hours_dealt) // _MOST_STEPS + 1
        for count, placed in enumerate(sorted(self.hours_dealt, key=lambda placed: placed.first_ms), 1):
            so_far.add(placed.hour.totals)
            if count % stride == 0 or count == len(self.hours_dealt):
                yield so_far.rounds, [tally.interval() for tally in so_far.edges]

    def mistakes_in(self, wager: WagerEdge) -> tuple[Money, Money]:
        """The least and the most that departures from best play were worth on one wager."""
        whole = self.departures.whole
        place = [place for place, each in enumerate(self.game.placed) if each.chosen][wager.place]
        return (round(whole.least[place]), round(whole.most[place])) if whole.least else (0, 0)

    def chance_of(self, wager: WagerEdge, luck: float) -> float:
        """Of luck as great as this on one wager, with these stakes."""
        stakes: dict[Definition, Counter[Money]] = defaultdict(Counter)
        for play in self._plays:
            stakes[play.terms.game].update(play.stakes[wager.place] if play.stakes else {})
        prices = ((made, [*odds_of(game).prices.values()][wager.place]) for game, made in stakes.items() if made)
        bets = [(made, {-float(gain): float(p) for gain, p in price.results.items()}) for made, price in prices]
        return chance_of_luck(bets, luck, wager.tally.predicted_variance)

    def as_json(self) -> Json:
        """Where a wager was never made it has no observed edge, and its expected one is the first paytables'."""
        total, (least, most) = self.total, self.departures.bounds
        figures: Json = {"rounds": total.rounds, "hands": total.hands, "void_rounds": self.void_rounds}
        for place, name in enumerate([MAIN, *(wager.name for wager in self.game.side_wagers)]):
            tally = total.edges[place] if total.edges else EdgeTally()
            exact = total.exact_edge(place) if tally.staked else float(odds_of(self.game).prices[name].edge)
            observed = dict(zip(Interval._fields, tally.interval() or (None, None, None), strict=True))
            sums = {"wagers": tally.wagers, "staked": tally.staked, "house_win": tally.house_win}
            figures[name] = observed | {"expected": exact} | sums
        figures["departures"] = {"least": least, "most": most, "unjudged_hands": self.departures.hands(UNSEEN_CARDS)}
        return figures | ({"withheld": total.withheld} if total.withheld else {})


def figures_of(days: Days) -> list[GameFigures]:
    """For each house game, the most played first."""
    games: dict[Hashable, GameFigures] = {}
    for place in sorted(days, key=lambda place: (place.day or date.max, place.venue, place.table)):
        for play in days[place].plays:
            game = play.terms.game
            shape = shape_of_game(game)
            (games.get(shape) or games.setdefault(shape, GameFigures(game))).add(place, play)
    return sorted(games.values(), key=lambda figures: -figures.total.rounds)


def periods_of(hours_dealt: Iterable[TableHour]) -> list[PlayPeriod]:
    """In the order begun. Tables share a period while none of them has left its terms and come back."""
    runs = []
    for table, at_table in groupby(sorted(hours_dealt, key=lambda p: (p.place[:2], p.first_ms)), lambda p: p.place[:2]):
        visits = Counter[Terms]()
        for terms, run in groupby(at_table, lambda placed: placed.terms):
            visits[terms] += 1
            runs.append((table, (terms, visits[terms]), list(run)))
    periods: dict[tuple[Terms, int], PlayPeriod] = {}
    for table, key, placed in sorted(runs, key=lambda run: run[2][0].first_ms):
        period = periods.setdefault(key, PlayPeriod(key[0], placed[0].first_ms, 0))
        period.last_ms = max(period.last_ms, *(each.last_ms for each in placed))
        period.tables.add(table)
        for each in placed:
            period.totals.add(each.hour.totals)
    return list(periods.values())

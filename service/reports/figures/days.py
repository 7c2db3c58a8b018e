"""One table's gaming day, summed up. A ledger keeps these; for bundles and sheets they are made on the way."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import orjson

from service.basics.clock import HOUR_MS, MINUTE_MS
from service.evidence.played import PlayedRound
from service.evidence.summaries import SummaryKind
from service.games.house.definition import Definition, definition_from
from service.games.money import Money
from service.games.shapes import is_for_money
from service.ledger.closed import ClosedRound
from service.odds.pricing import odds_of
from service.reports.figures.decisions import Departures, judged
from service.reports.figures.frequencies import HandCounts
from service.reports.figures.hands import Dealt, Hands, Terms, observed
from service.reports.figures.registers import DayErrors
from service.reports.figures.totals import Totals

BREAK_MS = 15 * MINUTE_MS


@lru_cache(maxsize=64)
def _definition(stored: str) -> Definition:
    return definition_from(orjson.loads(stored))


@dataclass
class DealerHour:
    """One dealer's rounds in one hour."""

    dealer: str
    times_ms: list[int]
    players: list[str]
    totals: Totals


@dataclass
class GamePlay:
    """The rounds under one set of terms."""

    definition: str
    cap: Money | None
    void_rounds: int
    dealt: HandCounts
    dealer: HandCounts
    stakes: list[dict[Money, int]] = field(default_factory=list)  # how often each was made, on each priced wager
    departures: Departures = field(default_factory=Departures)
    hours_dealt: list[DealerHour] = field(default_factory=list)

    @property
    def terms(self) -> Terms:
        return Terms(_definition(self.definition), self.cap)


@dataclass
class RakeTotal:
    """A game played between players, in which the house has no edge."""

    hands: int = 0
    rake: Money = 0


class RoundResult(NamedTuple):
    id: int  # of its closing entry
    number: int
    played_ms: int
    house_win: Money  # as last corrected; nothing for play chips
    is_paper: bool


@dataclass
class DayOfPlay:
    plays: list[GamePlay] = field(default_factory=list)
    rakes: dict[str, RakeTotal] = field(default_factory=dict)  # by the game's title
    stored_results: list[tuple[int, int, int, Money, bool]] = field(default_factory=list)  # plain, to load quickly
    paper_reasons: list[str] = field(default_factory=list)  # each once
    errors: DayErrors = field(default_factory=DayErrors)

    @property
    def results(self) -> Iterator[RoundResult]:
        return map(RoundResult._make, self.stored_results)

    def add_closed(self, closed: ClosedRound) -> bool:
        """Takes in what only a ledger's round tells, and says whether it is of a house game."""
        record, game = closed.record, closed.played_game
        win = record["house_net"] * is_for_money(record)
        self.stored_results.append((closed.closed_id, closed.number, closed.played_ms, win, "played_at_ms" in record))
        if "played_at_ms" in record and (reason := record["reason"]) and reason not in self.paper_reasons:
            self.paper_reasons.append(reason)
        self.errors.add_closed(closed)
        if not game.banked and record["status"] == "finished":
            rake = self.rakes.setdefault(game.title, RakeTotal())
            rake.hands, rake.rake = rake.hands + 1, rake.rake + win
        return game.banked

    def add_from_sheet(self, played: PlayedRound) -> None:
        win = -sum(hand.settlement.net for hand in played.hands)
        self.stored_results.append((0, played.number, played.time_ms or 0, win, played.source == "paper"))
        self.errors.add_from_sheet(played)

    def add_dealt(self, rounds: Sequence[Dealt], starts_ms: int, before: Dealt | None = None) -> None:
        """`before` is the round that came before these at the table, if the day is added in parts."""
        by_terms: dict[Terms, list[tuple[Dealt, int | None]]] = defaultdict(list)
        for dealt in rounds:
            by_terms[dealt.terms].append((dealt, _took_ms(before, dealt)))
            before = dealt
        self.plays += (_play(terms, timed, starts_ms) for terms, timed in by_terms.items())


def _took_ms(before: Dealt | None, dealt: Dealt) -> int | None:
    """From the end of the round before, unless that one is missing or there was a break."""
    if not before or before.time_ms is None or dealt.time_ms is None or abs(dealt.number - before.number) != 1:
        return None
    gap_ms = (dealt.time_ms - before.time_ms) * (dealt.number - before.number)  # a sheet may run newest first
    return gap_ms if 0 <= gap_ms <= BREAK_MS else None


def _play(terms: Terms, timed: Sequence[tuple[Dealt, int | None]], starts_ms: int) -> GamePlay:
    game, odds = terms.game, odds_of(terms.game)
    hours_dealt: dict[tuple[int, str], list[tuple[Dealt, int | None]]] = defaultdict(list)
    for dealt, took_ms in timed:
        if dealt.rows:
            hours_dealt[((dealt.time_ms or 0) - starts_ms) // HOUR_MS, dealt.dealer].append((dealt, took_ms))
    finished = [dealt for hour in hours_dealt.values() for dealt, _ in hour]
    dealer = HandCounts.of(*observed([dealt.dealer_cards for dealt in finished], game.dealer.cards))
    play = GamePlay(orjson.dumps(game.to_json()).decode(), terms.cap, len(timed) - len(finished), HandCounts(3), dealer)
    if finished:
        hands = Hands.of(game, finished)
        seen = observed(hands.cards, 3)
        play.dealt = HandCounts.of(*seen)
        play.stakes = [Counter(filter(None, column)) for column in hands.priced_stakes(game)]
        play.departures, mistakes = judged(hands, *seen, odds)
        own = slice(0)
        for hour in hours_dealt.values():
            own = slice(own.stop, own.stop + sum([len(dealt.rows) for dealt, _ in hour]))
            play.hours_dealt.append(made := _turn(hour, hands.part(own), terms))
            made.totals.mistakes = float(mistakes[own].sum())
    return play


def _turn(timed: list[tuple[Dealt, int | None]], hands: Hands, terms: Terms) -> DealerHour:
    rounds, gaps_ms = [dealt for dealt, _ in timed], [gap for _, gap in timed if gap is not None]
    totals = Totals.of(rounds, hands, odds_of(terms.game), terms.cap)
    totals.timed_rounds, totals.timed_ms = len(gaps_ms), sum(gaps_ms)
    times_ms = sorted(dealt.time_ms for dealt in rounds if dealt.time_ms is not None)
    return DealerHour(
        rounds[0].dealer, times_ms, sorted(set().union(*(dealt.players for dealt in rounds)) - {""}), totals
    )


class _DayTally:
    def __init__(self) -> None:
        self._day, self._dealt = DayOfPlay(), list[Dealt]()

    def add(self, closed: ClosedRound) -> None:
        if self._day.add_closed(closed):
            self._dealt.append(Dealt.of_closed(closed))

    def summaries(self, starts_ms: int) -> dict[str, DayOfPlay]:
        self._day.add_dealt(self._dealt, starts_ms)
        return {"": self._day}


DAYS_OF_PLAY = SummaryKind("play", 3, DayOfPlay, _DayTally)

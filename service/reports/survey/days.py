"""One table's gaming day, summed up. A ledger keeps these; for bundles and sheets they are made on the way."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import orjson

from service.basics.clock import HOUR_MS, MINUTE_MS, Calendar
from service.evidence.played import PlayedHand, PlayedRound
from service.evidence.records import played_round
from service.evidence.summaries import Kind
from service.games.house.definition import Definition, definition_from
from service.games.money import Money
from service.games.shapes import is_for_money
from service.ledger.closed import ClosedRound
from service.odds.pricing import SCALE, odds_of
from service.reports.survey.frequencies import HandCounts
from service.reports.survey.play import Departures
from service.reports.survey.registers import Slips
from service.reports.survey.totals import Totals, priced_stakes

BREAK_MS = 15 * MINUTE_MS


class Terms(NamedTuple):
    """All of a table's rules that bear on the odds."""

    game: Definition
    cap: Money | None


@lru_cache(maxsize=64)
def _definition(stored: str) -> Definition:
    return definition_from(orjson.loads(stored))


@dataclass
class Turn:
    """One dealer's rounds in one hour."""

    dealer: str
    times_ms: list[int]
    players: list[str]
    totals: Totals


@dataclass
class Play:
    """The rounds under one set of terms."""

    definition: str
    cap: Money | None
    void_rounds: int
    dealt: HandCounts
    dealer: HandCounts
    stakes: list[dict[Money, int]] = field(default_factory=list)  # how often each was made, on each priced wager
    departures: Departures = field(default_factory=Departures)
    turns: list[Turn] = field(default_factory=list)

    @property
    def terms(self) -> Terms:
        return Terms(_definition(self.definition), self.cap)


@dataclass
class Rake:
    """A game played between players, in which the house has no edge."""

    hands: int = 0
    rake: Money = 0


class Result(NamedTuple):
    id: int  # of its closing entry
    number: int
    played_ms: int
    house_win: Money  # as last corrected; nothing for play chips
    is_paper: bool


@dataclass
class DayOfPlay:
    plays: list[Play] = field(default_factory=list)
    rakes: dict[str, Rake] = field(default_factory=dict)  # by the game's title
    results: list[Result] = field(default_factory=list)
    slips: Slips = field(default_factory=Slips)

    def add_closed(self, closed: ClosedRound) -> bool:
        """Takes in what only a ledger's round tells, and says whether it is of a house game."""
        record, game = closed.record, closed.played_game
        win = record["house_net"] * is_for_money(record)
        self.results.append(Result(closed.closed_id, closed.number, closed.played_ms, win, "played_at_ms" in record))
        self.slips.add_closed(closed)
        if not game.banked and record["status"] == "finished":
            rake = self.rakes.setdefault(game.title, Rake())
            rake.hands, rake.rake = rake.hands + 1, rake.rake + win
        return game.banked

    def add_played(self, rounds: Sequence[PlayedRound], starts_ms: int, before: PlayedRound | None = None) -> None:
        """`before` is the round that came before these at the table, if the day is added in parts."""
        by_terms: dict[Terms, list[tuple[PlayedRound, int | None]]] = defaultdict(list)
        for played in rounds:
            by_terms[Terms(played.game, played.cap)].append((played, _took_ms(before, played)))
            before = played
        self.plays += (_play(terms, timed, starts_ms) for terms, timed in by_terms.items())


def _took_ms(before: PlayedRound | None, played: PlayedRound) -> int | None:
    """From the end of the round before, unless that one is missing or there was a break."""
    if not before or before.time_ms is None or played.time_ms is None or abs(played.number - before.number) != 1:
        return None
    gap_ms = (played.time_ms - before.time_ms) * (played.number - before.number)  # a sheet may run newest first
    return gap_ms if 0 <= gap_ms <= BREAK_MS else None


def _play(terms: Terms, timed: Sequence[tuple[PlayedRound, int | None]], starts_ms: int) -> Play:
    game, odds = terms.game, odds_of(terms.game)
    turns: dict[tuple[int, str], list[tuple[PlayedRound, list[PlayedHand], int | None]]] = defaultdict(list)
    for played, took_ms in timed:
        if not played.void and (live := [hand for hand in played.hands if hand.settlement.outcome != "void"]):
            turns[((played.time_ms or 0) - starts_ms) // HOUR_MS, played.dealer].append((played, live, took_ms))
    finished = [each for turn in turns.values() for each in turn]
    hands = [hand for _, live, _ in finished for hand in live]
    play = Play(
        orjson.dumps(game.to_json()).decode(),
        terms.cap,
        len(timed) - len(finished),
        HandCounts.of(3, [hand.cards for hand in hands]),
        HandCounts.of(game.dealer.cards, [played.dealer_cards for played, _, _ in finished]),
        [Counter(filter(None, column)) for column in priced_stakes(game, hands)] if hands else [],
    )
    for (_, dealer), turn in turns.items():
        rounds, gaps_ms = [live for _, live, _ in turn], [gap for _, _, gap in turn if gap is not None]
        hands = [hand for live in rounds for hand in live]
        totals, departures = Totals.of(rounds, odds, terms.cap), Departures.of(hands, odds)
        totals.timed_rounds, totals.timed_ms = len(gaps_ms), sum(gaps_ms)
        totals.mistakes = sum([sum(cost.least) for cost in departures.costs.values()]) / SCALE
        times_ms = sorted(played.time_ms for played, _, _ in turn if played.time_ms is not None)
        play.turns.append(Turn(dealer, times_ms, sorted({hand.player for hand in hands} - {""}), totals))
        play.departures.add(departures)
    return play


def _summarise(rounds: Sequence[ClosedRound], calendar: Calendar) -> dict[str, DayOfPlay]:
    day = DayOfPlay()
    played = [played_round("", closed) for closed in rounds if day.add_closed(closed)]
    day.add_played(played, calendar.start_ms(calendar.gaming_day(rounds[0].played_ms)))
    return {"": day}


DAYS_OF_PLAY = Kind("play", 1, DayOfPlay, _summarise)

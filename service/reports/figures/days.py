"""One table's gaming day, summed up. A ledger keeps these; for bundles and sheets they are made on the way."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from service.basics.clock import HOUR_MS, MINUTE_MS
from service.evidence.hand_arrays import hand_arrays
from service.evidence.played import PlayedRound, RoundReading
from service.evidence.summaries import SummaryKind
from service.games.money import Money
from service.games.shapes import is_withdrawn
from service.journal.transfers import house_win
from service.ledger.events.rounds import RoundCorrected
from service.odds.analysis import Analysis, analysis_from
from service.reports.figures.decisions import Departures, judge_decisions
from service.reports.figures.frequencies import HandCounts
from service.reports.figures.registers import DayErrors
from service.reports.figures.rounds import BankedGame, BankedRound, GameTerms
from service.reports.figures.totals import Totals

BREAK_MS = 15 * MINUTE_MS


@dataclass
class DealerHour:
    dealer: str
    times_ms: list[int]
    players: list[str]
    totals: Totals


@dataclass
class GamePlay:
    """A day's rounds under one set of terms."""

    game: BankedGame
    analysis: str | None  # as `Analysis.to_text` gives it
    void_rounds: int = 0
    dealer_hours: list[DealerHour] = field(default_factory=list)

    # These are empty for a game that has no analysis.
    dealt: HandCounts = field(default_factory=HandCounts)
    dealer: HandCounts = field(default_factory=HandCounts)
    stakes: list[dict[Money, int]] = field(default_factory=list)  # how often each was made, on each priced wager
    departures: Departures = field(default_factory=Departures)

    @property
    def terms(self) -> GameTerms:
        return GameTerms(self.game, analysis_from(self.analysis) if self.analysis else None)


@dataclass
class RakeTotal:
    """The hands and rake of a game played between players, in which the house has no edge."""

    hands: int = 0
    rake: Money = 0

    def add(self, other: "RakeTotal") -> None:
        self.hands += other.hands
        self.rake += other.rake


class RoundResult(NamedTuple):
    """One round's win for the house, in any game."""

    id: int  # of its closing entry
    number: int
    played_ms: int
    house_win: Money  # as last corrected; nothing for play chips
    is_paper: bool


@dataclass
class WithdrawnRounds:
    """A day's rounds of one entry from paper that was withdrawn. They count in no figure."""

    by: str
    reason: str
    first_ms: int | None  # when the first was said to be played
    numbers: list[int]
    house_win: Money | None = None  # that they had until then. A sheet does not say


@dataclass
class DayOfPlay:
    """All that the report counts of one table's gaming day."""

    plays: list[GamePlay] = field(default_factory=list)
    rakes: dict[str, RakeTotal] = field(default_factory=dict)  # by the game's title
    stored_results: list[tuple[int, int, int, Money, bool]] = field(default_factory=list)  # plain, to load quickly
    paper_reasons: list[str] = field(default_factory=list)  # each once
    errors: DayErrors = field(default_factory=DayErrors)
    withdrawn: list[WithdrawnRounds] = field(default_factory=list)

    @property
    def results(self) -> Iterator[RoundResult]:
        return map(RoundResult._make, self.stored_results)

    def add_stored(self, reading: RoundReading) -> None:
        """Takes in a stored round's result, errors and rake. A banked round must also go to `add_banked`."""
        closed = reading.closed
        record = closed.record
        if is_withdrawn(record):
            self._add_withdrawn(_withdrawal_of(reading))
            if any(transfer.kind == "made_good" for transfer in reading.results):  # those chips did really move
                self.errors.list_corrections(closed)
            return
        win = house_win(reading.results)
        is_paper = "played_at_ms" in record
        self.stored_results.append((closed.closed_id, closed.number, closed.played_ms, win, is_paper))
        if is_paper and record["reason"] and record["reason"] not in self.paper_reasons:
            self.paper_reasons.append(record["reason"])
        self.errors.add_closed(closed)
        game = reading.game
        if not game.banked and record["status"] == "finished":
            self.rakes.setdefault(game.title, RakeTotal()).add(RakeTotal(1, win))

    def add_from_sheet(self, played: PlayedRound) -> None:
        """Takes in the result and errors of a round that only a sheet has."""
        if played.withdrawn:
            self._add_withdrawn(WithdrawnRounds("", played.correction, played.time_ms, [played.number]))
            return
        win = -sum(hand.settlement.net for hand in played.hands)
        self.stored_results.append((0, played.number, played.time_ms or 0, win, played.source == "paper"))
        self.errors.add_from_sheet(played)

    def _add_withdrawn(self, one: WithdrawnRounds) -> None:
        last = self.withdrawn[-1] if self.withdrawn else None
        if last and (last.by, last.reason) == (one.by, one.reason):
            last.numbers += one.numbers
            if last.house_win is not None:
                last.house_win += one.house_win or 0
        else:
            self.withdrawn.append(one)

    def add_banked(self, rounds: Sequence[BankedRound], starts_ms: int, before: BankedRound | None = None) -> None:
        """Sums up rounds against the house. If the day is added in parts, `before` is the last of the part before."""
        by_terms: dict[GameTerms, list[_TimedRound]] = defaultdict(list)
        for each in rounds:
            if each.is_withdrawn:
                continue
            by_terms[each.terms].append(_TimedRound(each, _took_ms(before, each)))
            before = each
        for terms, timed in by_terms.items():
            self.plays.append(_game_play(terms, timed, starts_ms))


def _withdrawal_of(reading: RoundReading) -> WithdrawnRounds:
    closed = reading.closed
    entry = next(each for each in closed.corrections if is_withdrawn(each.read(RoundCorrected).record))
    reason = entry.read(RoundCorrected).correction["reason"]
    by = " and ".join(dict.fromkeys([entry.actor, entry.supervisor]))
    taken_back = house_win(transfer for transfer in reading.results if transfer.origin.is_withdrawal)
    return WithdrawnRounds(by, reason, closed.played_ms, [closed.number], -taken_back)


class _TimedRound(NamedTuple):
    round: BankedRound
    took_ms: int | None


def _took_ms(before: BankedRound | None, now: BankedRound) -> int | None:
    """Gives the time from the end of the round before, unless that one is missing or there was a break."""
    if not before or before.time_ms is None or now.time_ms is None or abs(now.number - before.number) != 1:
        return None
    gap_ms = (now.time_ms - before.time_ms) * (now.number - before.number)  # a sheet may run newest first
    return gap_ms if 0 <= gap_ms <= BREAK_MS else None


def _game_play(terms: GameTerms, rounds: Sequence[_TimedRound], starts_ms: int) -> GamePlay:
    play = GamePlay(terms.game, terms.analysis.to_text() if terms.analysis else None)
    hours: dict[tuple[int, str], list[_TimedRound]] = defaultdict(list)
    for timed in rounds:
        if timed.round.lines:
            hour = ((timed.round.time_ms or 0) - starts_ms) // HOUR_MS
            hours[hour, timed.round.dealer].append(timed)
        else:
            play.void_rounds += 1
    play.dealer_hours = [_dealer_hour(timed) for timed in hours.values()]
    if terms.analysis and hours:
        _analyse(play, terms.analysis, [timed.round for hour in hours.values() for timed in hour])
    return play


def _dealer_hour(timed: Sequence[_TimedRound]) -> DealerHour:
    rounds = [each.round for each in timed]
    gaps_ms = [each.took_ms for each in timed if each.took_ms is not None]
    totals = Totals.of(rounds)
    totals.timed_rounds = len(gaps_ms)
    totals.timed_ms = sum(gaps_ms)
    times_ms = sorted(each.time_ms for each in rounds if each.time_ms is not None)
    players = {each.players.get(str(seat), "") for each in rounds if each.players for seat in each.seats}
    return DealerHour(rounds[0].dealer, times_ms, sorted(players - {""}), totals)


def _analyse(play: GamePlay, analysis: Analysis, rounds: Sequence[BankedRound]) -> None:
    """Fills in all that needs the cards. The rounds are those of `play.dealer_hours`, in that order."""
    hands = hand_arrays([each.played for each in rounds if each.played])
    hands = hands.only(~hands.void)
    _, first_hands = np.unique(hands.round, return_index=True)
    play.dealt = HandCounts.of(hands.cards, analysis)
    play.dealer = HandCounts.of(hands.dealer[first_hands, : analysis.dealer_cards], analysis)
    for wager in analysis.wagers:
        stakes = [line.stake for each in rounds for line in each.lines if line.wager == wager.staked_on]
        play.stakes.append(Counter(stakes))
    play.departures, mistakes = judge_decisions(hands, analysis)
    start = 0
    for hour in play.dealer_hours:
        hour.totals.mistakes = float(mistakes[start : start + hour.totals.hands].sum())
        start += hour.totals.hands


class _DayTally:
    def __init__(self) -> None:
        self._day = DayOfPlay()
        self._banked: list[BankedRound] = []

    def add(self, reading: RoundReading) -> None:
        self._day.add_stored(reading)
        if reading.game.banked:
            self._banked.append(BankedRound.of_stored(reading))

    def summaries(self, starts_ms: int) -> dict[str, DayOfPlay]:
        self._day.add_banked(self._banked, starts_ms)
        return {"": self._day}


DAYS_OF_PLAY = SummaryKind("play", 8, DayOfPlay, _DayTally)

"""What was staked and won over any set of rounds. Folds count; void rounds and dead hands do not."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from service.basics.clock import HOUR_MS
from service.evidence.played import PlayedHand
from service.games.money import Money
from service.odds import Odds
from service.odds.intervals import EdgeTally, Moments


@lru_cache(maxsize=16)
def _moments(odds: Odds) -> tuple[Moments, Moments]:
    return Moments.of(odds.main, odds.seat_covariance), Moments.of(odds.first3)


@lru_cache(maxsize=4096)
def _expected_wins(odds: Odds, ante: Money, first3: Money) -> tuple[float, float]:
    main_edge, first3_edge = odds.edges_at(ante, first3)
    return ante * float(main_edge), first3 * float(first3_edge)


@dataclass(slots=True)
class Totals:
    """Wins are the house's."""

    rounds: int = 0
    main: EdgeTally = field(default_factory=EdgeTally)
    first3: EdgeTally = field(default_factory=EdgeTally)
    play_staked: Money = 0
    ante_win: Money = 0
    play_win: Money = 0
    main_expected: float = 0.0  # at best play
    first3_expected: float = 0.0
    timed_rounds: int = 0
    timed_ms: int = 0

    @classmethod
    def of_round(cls, hands: Sequence[PlayedHand], odds: Odds, took_ms: int | None) -> "Totals":
        play_staked = ante_net = play_net = bonus_net = first3_net = 0
        main_expected = first3_expected = 0.0
        for hand in hands:
            outcome, (on_ante, on_play, bonus, on_first3), _ = hand.settlement
            if outcome != "fold":
                play_staked += hand.ante
            ante_net += on_ante
            play_net += on_play
            bonus_net += bonus
            first3_net += on_first3
            expected = _expected_wins(odds, hand.ante, hand.first3)
            main_expected += expected[0]
            first3_expected += expected[1]
        main_moments, first3_moments = _moments(odds)
        main = EdgeTally.of_round([hand.ante for hand in hands], -ante_net - play_net - bonus_net, main_moments)
        first3 = EdgeTally.of_round([hand.first3 for hand in hands if hand.first3], -first3_net, first3_moments)
        timing = (0, 0) if took_ms is None else (1, took_ms)
        return cls(1, main, first3, play_staked, -ante_net, -play_net, main_expected, first3_expected, *timing)

    def add(self, other: "Totals") -> None:
        self.rounds += other.rounds
        self.main.add(other.main)
        self.first3.add(other.first3)
        self.play_staked += other.play_staked
        self.ante_win += other.ante_win
        self.play_win += other.play_win
        self.main_expected += other.main_expected
        self.first3_expected += other.first3_expected
        self.timed_rounds += other.timed_rounds
        self.timed_ms += other.timed_ms

    @property
    def hands(self) -> int:
        return self.main.wagers

    @property
    def staked(self) -> Money:
        return self.main.staked + self.play_staked + self.first3.staked

    @property
    def house_win(self) -> Money:
        return self.main.house_win + self.first3.house_win

    @property
    def bonus_win(self) -> Money:
        """Never above 0: the bonus is paid without a stake of its own."""
        return self.main.house_win - self.ante_win - self.play_win

    @property
    def rounds_an_hour(self) -> float | None:
        return self.timed_rounds * HOUR_MS / self.timed_ms if self.timed_ms else None

    @property
    def hands_a_round(self) -> float | None:
        return self.hands / self.rounds if self.rounds else None

    @property
    def take_up(self) -> float | None:
        return self.first3.wagers / self.hands if self.hands else None

    @property
    def expected_main_edge(self) -> float | None:
        return self.main_expected / self.main.staked if self.main.staked else None

    @property
    def expected_first3_edge(self) -> float | None:
        return self.first3_expected / self.first3.staked if self.first3.staked else None

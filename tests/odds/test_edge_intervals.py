import numpy as np
import pytest

from service.odds.intervals import EdgeTally, Moments
from service.odds.pricing import odds_of
from tests.support.house_games import DRAW
from tools.benchmarks.coverage import coverage

ODDS = odds_of(DRAW)
MAIN, FIRST3 = map(Moments.of, ODDS.prices.values())


def tally(rounds, moments=MAIN):
    total = EdgeTally()
    for stakes, house_win in rounds:
        total.add(EdgeTally.of([(stakes, house_win)], moments))
    return total


def test_nothing_staked_gives_no_interval():
    assert tally([([], 0)]).interval() is None


def test_a_long_trial_gets_the_usual_interval_for_a_ratio():
    rng = np.random.default_rng(1)
    stakes = rng.choice([500, 1000, 5000], 20_000)
    wins = stakes * rng.choice([-2, 2], 20_000)
    edge = wins.sum() / stakes.sum()
    reach = 1.96 * np.sqrt(((wins - edge * stakes) ** 2).sum()) / stakes.sum()
    interval = tally(([stake], win) for stake, win in zip(stakes.tolist(), wins.tolist(), strict=True)).interval()
    assert interval == pytest.approx((edge, edge - reach, edge + reach), abs=1e-4)


def test_seats_that_win_and_lose_together_count_as_one():
    together = tally(([100] * 7, 1400 * sign) for sign in (1, -1) * 1000)
    alone = tally(([100], 200 * sign) for sign in (1, -1) * 1000)
    assert together.interval() == pytest.approx(alone.interval(), rel=0.01)


def test_a_run_of_losing_first3_wagers_does_not_prove_an_edge_of_100_percent():
    interval = tally([([500], 500)] * 10, FIRST3).interval()
    assert interval.low < ODDS.prices["first3"].edge < interval.edge == interval.high == 1


def test_the_largest_stakes_lose_no_precision():
    small, large = (tally(([unit], 2 * unit * sign) for sign in (1, 1, -1) * 50) for unit in (1, 10**12))
    assert large.interval() == pytest.approx(small.interval())


def test_short_trials_are_covered_where_the_usual_interval_fails():
    shares = coverage(trials=200, rounds=100)
    assert shares["first3", "usual"] < 0.85
    assert shares["first3", "report"] >= 0.95
    assert 0.92 <= shares["main", "report"] <= 0.99

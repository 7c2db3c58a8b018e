"""Stated chances and intervals, against exact counts and against repeated trials."""

from datetime import date, timedelta
from math import comb
from random import Random

import numpy as np
import pytest

from service.odds.pricing import odds_of
from service.reports.chance import binomial_tail, chance_of_luck
from service.reports.comparison.estimates import Estimate
from tests.support.house_games import DRAW


@pytest.mark.parametrize(("hands", "house_win"), [(4, -299), (4, -95), (30, -100), (30, 28), (300, -200), (2000, 300)])
def test_the_chance_of_a_result_is_near_the_exact_one_however_far_out(hands, house_win):
    price = odds_of(DRAW).prices["first3"]
    one, spread = np.zeros(102), np.ones(1)
    for gain, chance in price.results.items():
        one[int(gain) + 1] = chance
    for _ in range(hands):
        spread = np.convolve(spread, one)[: hands + 400]
    at, luck = hands - house_win, house_win - hands * float(price.edge)
    exact = spread[: at + 1].sum() if luck > 0 else 1 - spread[:at].sum()
    results = {-float(gain): float(chance) for gain, chance in price.results.items()}
    stated = chance_of_luck([({1: hands}, results)], luck, hands * float(price.variance))
    assert exact / 5 < stated < exact * 3


def test_a_binomial_tail_is_exact():
    assert binomial_tail(3, 4, 0.01) == pytest.approx(4 * 0.01**3 * 0.99 + 0.01**4)
    assert binomial_tail(2, 50, 0.3) == pytest.approx(sum(comb(50, k) * 0.3**k * 0.7 ** (50 - k) for k in range(3)))


@pytest.mark.parametrize("days", [14, 90])
def test_two_tables_that_earn_alike_are_told_apart_about_one_time_in_twenty(days):
    rng, calendar = Random(days), [date(2026, 1, 1) + timedelta(days=count) for count in range(days)]

    def table(crowds):
        hours = [rng.uniform(6, 16) for _ in calendar]
        return Estimate.of(
            (day, h * crowd + rng.gauss(0, 300 * h**0.5), h)
            for day, h, crowd in zip(calendar, hours, crowds, strict=True)
        )

    nights = [[rng.uniform(0, 400) for _ in calendar] for _ in range(1000)]
    assert 30 <= sum(table(crowds).less(table(crowds)).sign != 0 for crowds in nights) <= 75

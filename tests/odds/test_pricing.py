from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from service.config.game_file import load_game
from service.games.cards import DECK
from service.games.house.paytables import with_paytables
from service.games.house.ranking import Category, category, strength
from service.odds.card_arrays import positions
from service.odds.decision_costs import decision_costs
from service.odds.expected import cap_applies_from, round_expectation, seat_expectation
from service.odds.frequencies import hand_counts, lines
from service.odds.leaks import leaks_of
from service.odds.pricing import SCALE, odds_of
from tests.support.house_games import DRAW, GAME_A, GAME_B, GAMES, POKER, edited
from tools.benchmarks.odds import edge_seeing_dealer_hand
from tools.harness.rounds import final_hand, settle_hand

KEPT = with_paytables(DRAW, {"first3_on": "kept_cards"})


def percent(share, places):
    return round(float(share) * 100, places)


@pytest.mark.parametrize(
    ("game", "pays", "wager", "edge"),
    [
        (DRAW, {}, "main", "45735103/4389805875"),
        (DRAW, {}, "first3", "122/5525"),
        (DRAW, {"first3": [1, 3, 6, 30, 50, 200]}, "first3", "132/5525"),
        (DRAW, {"first3": [1, 4, 6, 30, 60, 100]}, "first3", "-152/5525"),
        (POKER, {}, "main", "686689/20358520"),
        (POKER, {}, "pair_plus", "402/5525"),
        (POKER, {"pair_plus": [1, 4, 6, 30, 40]}, "pair_plus", "128/5525"),
        (GAME_A, {}, "main", "109549/7270900"),
        (GAME_B, {}, "main", "-683814549/1170614900"),
    ],
)
def test_the_known_edges_come_out_exactly_from_the_files(game, pays, wager, edge):
    assert odds_of(with_paytables(game, pays)).prices[wager].edge == Fraction(edge)


def test_the_other_figures_of_three_card_draw():
    odds = odds_of(DRAW)
    assert (percent(odds.edge_on_all_staked, 5), percent(odds.edge_without_folding, 5)) == (0.54029, 2.05685)
    assert (round(float(odds.main.variance) ** 0.5, 3), round(odds.main.round_variance(7) ** 0.5, 1)) == (2.352, 9.3)
    assert list(hand_counts(3).values()) == [16_440, 3_744, 1_096, 720, 52, 44, 4]
    assert list(hand_counts(4).values()) == [123_624, 71_856, 41_376, 29_052, 2_509, 2_112, 196]
    assert sum(odds.final_hands.values()) == 1 - odds.outcomes["fold"] == 1 - Fraction(1_584, 22_100)
    assert percent(odds_of(with_paytables(DRAW, {"first3_on": "final_hand"})).edges_at((1, 0))["first3"], 0) == -118


def test_best_play_stands_on_exactly_the_flushes_and_better():
    odds = odds_of(DRAW)
    decisions = {hand: odds.choices(hand).best().decision for hand in combinations(DECK, 3)}
    assert Counter(decisions.values()) == odds.decisions == {"fold": 1_584, "stand": 1_916, "draw": 18_600}
    assert all((play == "stand") == (category(strength(hand)) >= Category.FLUSH) for hand, play in decisions.items())


def test_the_leaks_are_priced_exactly():
    draw, poker = leaks_of(odds_of(DRAW)), leaks_of(odds_of(POKER))
    assert (percent(draw.draw_card, 1), percent(draw.dealer_card, 3)) == (-37.5, 0.295)
    assert (poker.draw_card, percent(poker.dealer_card, 2)) == (None, -3.48)
    first = {rank: percent(value, 3) for rank, value in draw.first_card["main"].items() if rank in "AKQJT92"}
    assert first == {"A": 34.784, "K": 14.032, "Q": 12.494, "J": 5.149, "T": 0.520, "9": -2.989, "2": -22.022}
    estimate, error = edge_seeing_dealer_hand(DRAW, samples=10_000, seed=1)
    assert estimate + 3 * error < -0.15


@pytest.mark.parametrize("name", GAMES)
def test_the_lines_of_a_payout_cover_every_hand_and_add_up_to_its_edge(name):
    odds = odds_of(GAMES[name])
    for payout, found in lines(odds):
        assert sum(line.chance for line in found) == 1
        if payout.name in odds.prices:
            assert sum(line.gain * line.chance for line in found) == -odds.prices[payout.name].edge


@pytest.mark.parametrize(
    ("dealer_cards", "dealt"), [(3, ("9h", "9c", "2h")), (3, ("Kh", "8h", "2c")), (4, ("9h", "8h", "2c"))]
)
def test_the_value_of_every_play_agrees_with_settling_every_deal(tmp_path, dealer_cards, dealt):
    """In a game that uses the whole language at once."""
    game = load_game(
        edited(
            tmp_path,
            "three_card_poker",
            ("cards: 3", f"cards: {dealer_cards}"),
            ("dealer:", "rounding: {wins: down}\ndealer:"),
            ("placed: optional", "placed: optional\n    judged_on: kept_cards\n    paid: on_a_win"),
            ("pair: 1", "pair: 3 to 2"),
            ("on: ante", "on: play\n    judged_on: first_three"),
            ("      straight: 1", "      pair: 6 to 5\n      flush: 2\n      straight: 3"),
            (
                "play: {bet: 1}",
                "play: {bet: 1}\n  swap: {bet: 2, swap: true}\n  press: {bet: 3, swap: true, needs: pair}",
            ),
        )
    )
    stub = [card for card in DECK if card not in dealt]
    strengths = {three: strength(three) for three in combinations(stub, 3)}
    dealers, holding = Counter(), {card: Counter() for card in stub}
    for cards in combinations(stub, dealer_cards):
        dealers[best := max(map(strengths.get, combinations(cards, 3)))] += 1
        for card in cards:
            holding[card][best] += 1

    def value(decision, final, hands):
        gain = sum(n * settle_hand(game, (10, 30), decision, dealt, final, best).net for best, n in hands.items())
        return Fraction(gain, hands.total())

    for play in odds_of(game).choices(dealt).plays:
        if not play.discard:
            assert Fraction(play.worth((10, 30)), SCALE) == value(play.decision, dealt, dealers)
        elif play.discard == dealt[2]:
            finals = {card: final_hand(dealt, play.discard, card) for card in stub}
            total = sum(value(play.decision, final, dealers - holding[card]) for card, final in finals.items())
            assert Fraction(play.worth((10, 30)), SCALE) == total / 49


def test_a_side_wager_on_the_first_three_cards_never_changes_best_play():
    assert not odds_of(DRAW).stakes_matter and not odds_of(POKER).stakes_matter


def test_a_side_wager_on_the_kept_cards_is_worth_keeping_a_pair_for():
    odds = odds_of(KEPT)
    choices = odds.choices(("2h", "Ah", "2c"))
    assert (choices.best().discard, choices.best((10, 5)).discard) == ("2c", "Ah")
    assert odds.edges_at((10, 5))["main"] > odds.main.edge and odds.edges_at((10, 5))["first3"] == Fraction(122, 5525)
    assert odds.edges_at((10, 0)) == {"main": odds.main.edge, "first3": Fraction(122, 5525) + Fraction(2 * 24, 22_100)}
    cards = positions([("Ah", "2h", "2c")] * 2, 3)
    draws, unknown_then_2c = np.full(2, KEPT.decision_names.index("draw")), np.array([-1, 2])
    costs = decision_costs(odds, cards, draws, unknown_then_2c, np.array([(10.0, 5.0)] * 2))
    least, most = costs.least.sum(axis=0), costs.most.sum(axis=0)
    assert least[0] == 0 < least[1] <= most[0]


def test_a_hand_with_a_card_twice_has_no_value():
    with pytest.raises(ValueError, match="twice"):
        odds_of(DRAW).choices(("As", "As", "2c"))


def test_the_house_expects_each_stake_times_its_edge_and_more_under_a_cap():
    odds = odds_of(POKER)
    free = seat_expectation(odds, (1000, 500))
    assert free.mean == pytest.approx(1000 * 686689 / 20358520 + 500 * 402 / 5525)
    assert seat_expectation(odds, (1000, 500), cap=27_000) == free
    assert seat_expectation(odds, (1000, 500), cap=10_000).mean > free.mean
    assert round_expectation(odds, [(100, 0)] * 7).variance == pytest.approx(odds.main.round_variance(7) * 100**2)


def test_a_cap_applies_from_the_stake_at_which_the_best_hand_first_exceeds_it():
    def withheld(game, stakes, decision):
        royal = ("As", "Ks", "Qs")
        return settle_hand(game, stakes, decision, royal, royal, strength(("Kd", "9c", "2h")), 100_000).withheld

    ante = cap_applies_from(odds_of(GAME_A), 100_000, (1, 1), (0, 0))
    assert not withheld(GAME_A, (ante - 1,) * 2, "raise_3") and withheld(GAME_A, (ante,) * 2, "raise_3")
    side = cap_applies_from(odds_of(DRAW), 100_000, (0, 1), (500, 0))
    assert not withheld(DRAW, (500, side - 1), "stand") and withheld(DRAW, (500, side), "stand")

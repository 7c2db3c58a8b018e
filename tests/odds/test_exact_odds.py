import json
import re
from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest
from click.testing import CliRunner

from service.basics.errors import BadInput
from service.cli import main
from service.games.cards import DECK, RANKS
from service.games.three_card_draw.ranking import Category, category, strength
from service.games.three_card_draw.settlement import Paytables, final_hand, settle_hand
from service.odds import check_paytables, dealer_hands, dealt_hands, odds_for
from service.odds.strategy import advice, strategy_card, suiting

STANDARD = Paytables()
RICH = Paytables(bonus=(3, 10, 100, 1000))
KEPT = Paytables(first3_on="kept_cards")
ALL_HANDS = list(combinations(DECK[::-1], 3))


def percent(share, places):
    return round(float(share) * 100, places)


def edge(*arguments):
    return CliRunner().invoke(main, ["edge", *arguments])


def test_the_published_edges_come_out_exactly():
    odds = odds_for(STANDARD)
    assert odds.main.edge == Fraction(45735103, 4389805875)
    assert odds.first3.edge == Fraction(122, 5525)
    assert percent(odds.edge_on_all_staked, 5) == 0.54029
    assert percent(odds.edge_without_folding, 5) == 2.05685


def test_other_first3_paytables():
    assert percent(odds_for(Paytables(first3=(1, 3, 6, 30, 50, 200))).first3.edge, 5) == 2.38914
    assert percent(odds_for(Paytables(first3=(1, 4, 6, 30, 60, 100))).first3.edge, 2) == -2.75


def test_hand_frequencies():
    assert list(dealt_hands().values()) == [16_440, 3_744, 1_096, 720, 52, 44, 4]
    assert list(dealer_hands().values()) == [123_624, 71_856, 41_376, 29_052, 2_509, 2_112, 196]
    odds = odds_for(STANDARD)
    assert sum(odds.final_hands.values()) == 1 - odds.outcomes["fold"] == 1 - Fraction(1_584, 22_100)


def test_best_play_stands_on_exactly_the_flushes_and_better():
    odds = odds_for(STANDARD)
    decisions = {hand: odds.choices(hand).best().decision for hand in ALL_HANDS}
    assert Counter(decisions.values()) == odds.decisions == {"fold": 1_584, "stand": 1_916, "draw": 18_600}
    assert all((play == "stand") == (category(strength(hand)) >= Category.FLUSH) for hand, play in decisions.items())


def test_seats_sharing_a_dealer_hand_widen_a_round():
    odds = odds_for(STANDARD)
    assert round(float(odds.main.variance) ** 0.5, 3) == 2.352
    assert round(odds.round_variance(7) ** 0.5, 1) == 9.3


def test_the_value_of_a_play_agrees_with_settling_every_deal():
    dealt = ("9h", "8h", "2c")
    stub = [card for card in DECK if card not in dealt]
    strengths = {three: strength(three) for three in combinations(stub, 3)}
    dealers, holding = Counter(), {card: Counter() for card in stub}
    for four in combinations(stub, 4):
        best = max(map(strengths.get, combinations(four, 3)))
        dealers[best] += 1
        for card in four:
            holding[card][best] += 1

    def value(final, hands):
        gain = sum(count * settle_hand(RICH, 1, 0, dealt, final, best).net for best, count in hands.items())
        return Fraction(gain, hands.total())

    choices = odds_for(RICH).choices(dealt)
    assert choices.stand.exact == value(dealt, dealers)
    [play] = choices.matching("draw", "2c")
    assert play.exact == sum(value(final_hand(dealt, "2c", card), dealers - holding[card]) for card in stub) / 49


@pytest.mark.parametrize("bonus", [(0, 0, 0, 0), STANDARD.bonus])
def test_a_first3_wager_on_the_first_three_cards_never_changes_best_play(bonus):
    odds = odds_for(Paytables(bonus=bonus))
    assert all(odds.choices(hand).best(1, 100).ways == odds.choices(hand).best().ways for hand in ALL_HANDS[::7])
    assert odds.edges_at(5, 100) == (odds.main.edge, odds.first3.edge)


def test_a_first3_wager_on_the_kept_cards_is_worth_keeping_a_pair_for():
    odds = odds_for(KEPT)
    choices = odds.choices(("2h", "Ah", "2c"))
    assert (choices.best().discard, choices.best(10, 5).discard) == ("2c", "Ah")
    main_edge, first3_edge = odds.edges_at(10, 5)
    assert main_edge > odds.main.edge and first3_edge == Fraction(122, 5525)
    assert odds.edges_at(10, 0) == (odds.main.edge, Fraction(122, 5525) + Fraction(2 * 24, 22_100))


def test_a_hand_with_a_card_twice_has_no_value():
    with pytest.raises(ValueError, match="twice"):
        odds_for(STANDARD).choices(("As", "As", "2c"))


@pytest.mark.parametrize("paytables", [STANDARD, RICH])
def test_following_the_strategy_card_is_best_play_for_every_hand(paytables):
    odds = odds_for(paytables)
    card = {}
    for rule in strategy_card(odds):
        card[rule.hands] = rule.usually
        for play, runs in rule.exceptions.items():
            for high, middle, top, bottom in (re.fullmatch(r"(.)-(.)-\(?(.)(?:\.\.(.)\))?", r).groups() for r in runs):
                for low in RANKS[RANKS.index(bottom or top) : RANKS.index(top) + 1]:
                    card[rule.hands, high + middle + low] = play
    for hand in ALL_HANDS:
        label = category(strength(hand)).label
        name = label if label in card else f"{label}, {suiting(hand)}"
        told = card.get((name, "".join(each[0] for each in hand)), card[name])
        choices = odds.choices(hand)
        plays = (choices.stand, *choices.draws, choices.fold)
        assert {play.ways for play in plays if advice(hand, play) == told} == {choices.best().ways}, hand


def test_a_paytable_that_favours_the_player_is_refused_unless_meant():
    assert (
        check_paytables("T1", STANDARD, False)
        == "Table T1: house edge 1.042% on the main game, 2.208% on the First 3 Bonus"
    )
    generous = Paytables(first3=(1, 4, 6, 30, 60, 100), bonus=(2, 5, 10, 20))
    with pytest.raises(
        BadInput, match=r"T1.*main game favours the player.*\n.*First 3 Bonus favours the player by 2.75%"
    ):
        check_paytables("T1", generous, False)
    assert "-2.751% on the First 3 Bonus (favours the player" in check_paytables("T1", generous, True)


def test_edge_prints_json_for_the_pays_given():
    figures = json.loads(edge("--json", "--first3", "1,3,6,30,50,200").stdout)
    assert figures["main"]["exact"] == "45735103/4389805875"
    assert figures["first3"]["exact"] == "132/5525"
    assert figures["main"]["edge"] == pytest.approx(0.0104185, abs=1e-7)


def test_edge_prints_a_sheet_that_fits_a_terminal():
    sheet = edge("--first3", "1,4,6,30,60,100", "--first3-on", "kept_cards").stdout
    for figure in ("1.04185%", "THE PLAYER IS AHEAD by 2.75%", "1,584 / 1,916 / 18,600", "±1.53", "Flush: stand"):
        assert figure in sheet
    assert max(map(len, sheet.splitlines())) <= 80


@pytest.mark.parametrize("pays", ["1,5,10", "1,5,10,x", "1,5,10,-20", "1,5,10,2.5", "", "1,5,10,99999999999999999999"])
def test_edge_refuses_pays_that_it_cannot_use(pays):
    result = edge("--bonus", pays)
    assert result.exit_code == 2
    assert "4 pays from the lowest hand up" in result.stderr

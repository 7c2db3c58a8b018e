from collections import Counter
from itertools import combinations

import pytest
from pydantic import TypeAdapter, ValidationError

from service.games.cards import DECK, parse_card, parse_cards
from service.games.house.paytables import with_paytables
from service.games.house.ranking import Category, best_three, category, strength
from service.games.house.rules import rules_for
from service.games.house.settlement import settle_fold
from service.games.money import MAJOR_UNITS, Amount, to_major, to_minor
from tests.support.house_games import DRAW
from tools.harness.rounds import settle_hand

Rules = rules_for(DRAW)


def test_the_22100_hands_fall_into_the_published_counts_and_741_strengths():
    strengths = [strength(hand) for hand in combinations(DECK, 3)]
    counts = Counter(map(category, strengths))
    assert [counts[kind] for kind in Category] == [16_440, 3_744, 1_096, 720, 52, 44, 4]
    assert len(set(strengths)) == 741


def test_the_dealers_270725_hands_fall_into_the_published_counts():
    counts = Counter(category(strength(best_three(cards))) for cards in combinations(DECK, 4))
    assert [counts[kind] for kind in Category] == [123_624, 71_856, 41_376, 29_052, 2_509, 2_112, 196]


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("2h 3d 4c", "As 2d 3c"),
        ("As 2d 3c", "Ah Kh Jh"),
        ("2s 2d 3c", "Ks Ad 2c"),
        ("3s 3d 2c", "2h 2d Ac"),
        ("9s 9d Kc", "9h 9c Qs"),
        ("Ks 9d 3c", "Kh 9c 2s"),
        ("As 2s 3s", "Ah Ad Ac"),
        ("As Ks Qs", "Kh Qh Jh"),
    ],
)
def test_one_hand_beats_another(better, worse):
    assert strength(better.split()) > strength(worse.split())


def settled(dealt, final, dealer, **paytables):
    against = strength(best_three(dealer.split()))
    game, decision = with_paytables(DRAW, paytables), "stand" if dealt == final else "draw"
    settlement = settle_hand(game, (1000, 500), decision, dealt.split(), final.split(), against)
    return (settlement.outcome, *settlement.nets)


def test_suits_are_equal_and_a_tie_still_pays_both_bonuses():
    assert settled("As Ks Qs", "As Ks Qs", "Ah Kh Qh 2c") == ("push", 0, 0, 20_000, 50_000)


def test_the_bonus_is_paid_on_a_losing_hand():
    assert settled("Ah 2c 3d", "Ah 2c 3d", "2h 3s 4d Kc") == ("lose", -1000, -1000, 1000, 3000)


def test_first_3_is_judged_on_the_cards_dealt_and_the_bonus_on_the_final_hand():
    assert settled("7h 7c 2d", "7h 7c 7d", "2h 5s 9d Kc") == ("win", 1000, 1000, 5000, 500)


def test_on_kept_cards_first_3_is_a_pair_or_nothing_after_a_draw():
    assert settled("7h 8c 9d", "7h 8c 8d", "2h 5s 9c Kc", first3_on="kept_cards")[4] == -500
    assert settled("7h 7c 7s", "7h 7c 8d", "2h 5s 9c Kc", first3_on="kept_cards")[4] == 500
    assert settled("7h 8c 9d", "7h 8c 9d", "2h 5s 9c Kc", first3_on="kept_cards")[4] == 3000


def test_a_fold_loses_the_ante_and_first_3():
    assert settle_fold(DRAW, (1000, 500)).net == -1500


@pytest.mark.parametrize("text", ["Th", "10h", "TH", " th ", "T♥", "10♥\ufe0f"])
def test_a_card_reads_as_people_write_it(text):
    assert parse_card(text) == "Th"


@pytest.mark.parametrize("text", ["", "1h", "Tx", "??", "AsKs"])
def test_anything_else_is_not_a_card(text):
    with pytest.raises(ValueError, match="not a card"):
        parse_card(text)


def test_cards_need_no_separator_and_an_unknown_one_keeps_its_place():
    assert parse_cards("as10d, ?? 2C") == ("As", "Td", "??", "2c")


def test_money_is_exact():
    assert [to_minor(amount) for amount in ("7.50", 0.29, 5, "-0.05")] == [750, 29, 500, -5]
    assert [to_major(amount) for amount in (750, -5, 0)] == ["7.50", "-0.05", "0.00"]


@pytest.mark.parametrize("amount", ["7.505", "nan", "inf", "five", "1e400"])
def test_money_is_never_rounded_or_guessed(amount):
    with pytest.raises(ValueError, match=r"amount|decimals"):
        to_minor(amount)


@pytest.mark.parametrize("amount", [10.5, "10", True, -1])
def test_an_amount_in_a_command_is_a_whole_number_of_minor_units(amount):
    with pytest.raises(ValidationError):
        TypeAdapter(Amount).validate_python(amount)


def test_limits_are_configured_in_major_units_and_stored_in_minor():
    rules = Rules.model_validate({"limits": {"ante": [7.5, 100]}}, context=MAJOR_UNITS)
    assert (rules.limits.ante, rules.limits.first3) == ((750, 10_000), (100, 10_000))
    assert Rules.model_validate(rules.model_dump(mode="json")) == rules


@pytest.mark.parametrize("limits", [{"ante": [600, 500]}, {"ante": [0, 500]}, {"first3": [2, 1]}])
def test_limits_must_make_sense(limits):
    with pytest.raises(ValidationError, match="minimum"):
        Rules(limits=limits)

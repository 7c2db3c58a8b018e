from collections import Counter
from itertools import combinations, combinations_with_replacement
from math import comb, prod

import pytest
from click.testing import CliRunner

from service.cli import main
from service.games.cards import RANKS
from service.games.five_card_draw.ranking import hand_name, has_openers, is_seven_or_better, rank


def compare(game, *hands, **options):
    return CliRunner().invoke(main, ["compare", "--game", game, *hands], **options)


def test_the_categories_of_all_2598960_hands_have_the_known_counts():
    """One hand stands for all that differ only in suits; tools/benchmarks/five_card.py ranks every one."""
    counts = Counter()
    for ranks in combinations_with_replacement(RANKS, 5):
        if len(set(ranks)) > 1:
            hands = prod(comb(4, count) for count in Counter(ranks).values())
            mixed = [face + "cdhs"[place % 4] for place, face in enumerate(ranks)]
            counts[rank(mixed).category] += hands - 4 * (len(set(ranks)) == 5)
    for ranks in combinations(RANKS, 5):
        counts[rank([face + "h" for face in ranks]).category] += 4
    assert counts == {
        "Royal flush": 4,
        "Straight flush": 36,
        "Four of a kind": 624,
        "Full house": 3744,
        "Flush": 5108,
        "Straight": 10200,
        "Three of a kind": 54912,
        "Two pair": 123552,
        "One pair": 1098240,
        "High card": 1302540,
    }


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        pytest.param("Ah 2c 3d 4s 5h", "Ac Ad As Kh Qh", id="A-2-3-4-5 is a straight"),
        pytest.param("2c 3d 4s 5h 6h", "Ah 2c 3d 4s 5h", id="A-2-3-4-5 is the lowest straight"),
        pytest.param("Ah 2h 3h 4h 5h", "Ac Ad As Ah Kh", id="A-2-3-4-5 suited is a straight flush"),
        pytest.param("2s 3s 4s 5s 6s", "Ah 2h 3h 4h 5h", id="A-2-3-4-5 is the lowest straight flush"),
        pytest.param("2c 2d 3h 4s 6c", "Qh Kc Ad 2s 3h", id="a straight does not go round the ace"),
        pytest.param("Ac Kd 9h 5s 3c", "Ad Kh 9s 5c 2d", id="high card goes to the last card"),
        pytest.param("8c 8d Ah Ks 3c", "8h 8s Ac Kd 2d", id="a pair goes to the last kicker"),
        pytest.param("Jc Jd 4h 4s 3c", "Jh Js 4c 4d 2d", id="two pair goes to the kicker"),
        pytest.param("Ac Jc 9c 5c 3c", "Ad Jd 9d 5d 2d", id="a flush goes to the last card"),
        pytest.param("Kc Kd 2h 2s 3c", "Qc Qd Jh Js Ac", id="two pair is decided by the higher pair"),
        pytest.param("4c 4d 4h 2s 2c", "3c 3d 3h As Ac", id="a full house is decided by its three"),
    ],
)
def test_the_better_high_hand_wins(better, worse):
    assert compare("five_card", worse, better).stdout == "2\n"


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        pytest.param("Ah 2h 3h 4h 5h", "6c 4d 3s 2c Ad", id="straights and flushes do not count"),
        pytest.param("8c 5d 4h 3s 2c", "8d 6h 3c 2d As", id="lows are read from the top"),
        pytest.param("Kc Qd Jh Ts 9c", "Ac Ad 2h 3s 4c", id="any pair loses to no pair"),
        pytest.param("Ac Ad Kh Qs Jc", "2c 2d 3h 4s 5c", id="aces are the lowest pair"),
    ],
)
def test_the_better_low_hand_wins(better, worse):
    assert compare("lowball", better, worse).stdout == "1\n"


@pytest.mark.parametrize(
    ("hand", "low", "name"),
    [
        ("Ts Js Qs Ks As", False, "Royal flush"),
        ("Ah 2h 3h 4h 5h", False, "Straight flush, five high"),
        ("6c 6d 6h Ks Kc", False, "Sixes full of kings"),
        ("Kh Kd Kc 4d 9h", False, "Three kings"),
        ("2c 2d Ah 9s 9c", False, "Two pair, nines and twos"),
        ("2c 4d Ah 9s Jc", False, "Ace high"),
        ("Ah 2h 3h 4h Th", True, "10-4-3-2-A low"),
        ("Ac Ad 2h 2s 9c", True, "Two pair, twos and aces"),
    ],
)
def test_hands_are_named_as_a_dealer_announces_them(hand, low, name):
    assert hand_name(hand.split(), low) == name


def test_openers_begin_at_jacks_and_sevens_end_below_eights():
    assert [has_openers(hand.split()) for hand in ("Jc Jd 2h 3s 4c", "Tc Td Ah Ks Qc")] == [True, False]
    assert [is_seven_or_better(hand.split()) for hand in ("7c 6d 5h 4s 3c", "8c 4d 3h 2s Ac")] == [True, False]


def test_compare_lists_every_hand_that_ties_even_if_they_share_cards():
    assert compare("five_card", "AS KD 10H 4C 2C", "2d 3d 4d 5d 7h", "A♠K♥T♦4♣2♣").stdout == "1 3\n"


def test_compare_ranks_a_three_card_straight_above_a_flush():
    assert compare("three_card", "Ah Kh 2h", "Ac 2d 3s").stdout == "2\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_compare_reads_a_deal_from_each_line_however_the_file_was_saved(encoding):
    lines = '2c 3d 5h,As Ks Qs\r\n\r\n"2c 2d 5h";"2h 2s 5c";\r\nAs Ad Ac\t2c 3d 5h'
    assert compare("three_card", "-", input=lines.encode(encoding)).stdout == "2\n1 2\n1\n"


@pytest.mark.parametrize(
    ("hand", "cause"),
    [("As Ks", "has 2 cards"), ("As As Ks", "same card twice"), ("As ?? Ks", "nobody observed"), ("As 1x Ks", "'1x'")],
)
def test_compare_names_the_line_and_the_cause_of_a_bad_hand(hand, cause):
    result = compare("three_card", "-", input=f"2c 3d 5h,As Ks Qs\n2c 3d 5h,{hand}\n")
    assert result.exit_code == 2
    assert "line 2" in result.stderr
    assert cause in result.stderr

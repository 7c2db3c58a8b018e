"""Openers in jacks or better, and the sevens rule in lowball."""

import pytest

from service.games.five_card_draw.events import HandFinished
from service.games.five_card_draw.game import GAME
from tests.games.five_card_draw.poker_table import SHOE, PokerTable, deal_order

JACKS, TENS, NINES = "Jc Jd 2h 3s 7c", "Tc Td 2s 3h 7d", "9c 9d 2c 3d 7h"
SEVEN, SIX, EIGHT = "7c 5d 4h 3s 2c", "6c 5h 4s 3c 2d", "8d 5s 4c 3d 2h"


def jacks(stacks=(1000, 1000, 1000), **settings):
    return PokerTable(stacks, variant="jacks_or_better", **settings).play("deal")


def test_if_nobody_opens_the_antes_stay_and_all_ante_again():
    table = jacks().play("check, check, check")
    assert (table.finish(), table.records[0]["carried_out"]) == ([990] * 3, 30_00)
    assert table.play("deal").view["pot"] == 60_00
    assert table.play("bet, fold, fold").finish() == [980, 1040, 980]


def test_a_player_all_in_for_a_pot_that_stays_is_dealt_in_for_what_they_matched():
    table = jacks([4, 1000, 1000]).play("check, check, finish, deal, bet, call").stand_pat().play("check, check")
    assert table.show("Ac Ad 4h 5s 8c", TENS, JACKS).finish() == [12, 960, 1032]


def test_only_those_who_were_in_the_hand_may_play_for_its_pot():
    table = jacks(cash=True).play("check, check, check, finish").send("sit_down", seat=4, amount=500_00)
    table.send("sit_out", seat=1).play("deal")
    assert [seat["status"] for seat in table.view["seats"]] == ["sitting_out", "in", "in", "waiting"]
    assert table.play("bet, fold").finish() == [990, 980, 1030, 500]


def test_the_last_player_with_a_claim_takes_a_pot_that_the_others_leave():
    table = jacks(cash=True).play("check, check, check, finish").send("leave", seat=1).send("leave", seat=2)
    assert (table.stacks, table.view["pot"]) == ([1020], 0)


def test_sitting_out_gives_up_the_claim_and_an_event_says_who_takes_the_pot():
    table = jacks(cash=True).play("check, check, check, finish").send("sit_out", seat=1).send("sit_out", seat=2)
    assert (table.events[-1].type, table.stacks, table.view["pot"]) == ("carried_pot_taken", [990, 990, 1020], 0)
    assert table.view["undo"].endswith("Seat 3 has the last claim, and takes the pot of ¤30.00.")
    assert [seat["took_pot"] for seat in table.view["seats"]] == [0, 0, 30_00]
    assert (table.send("undo").view["pot"], table.seat(2)["status"]) == (30_00, "ready")
    table.send("sit_out", seat=2).send("sit_down", seat=4, amount=500_00).send("sit_down", seat=5, amount=500_00)
    assert table.play("deal").view["pot"] == 30_00


def test_sitting_back_in_does_not_bring_the_claim_back():
    table = jacks(cash=True).play("check, check, check, finish").send("sit_out", seat=1).send("sit_in", seat=1)
    assert table.seat(1)["status"] == "waiting"
    assert (table.send("leave", seat=2).stacks, table.events[-1].type) == ([990, 1020], "carried_pot_taken")


def test_a_false_opener_loses_the_opening_bet_and_gets_back_the_others_while_betting_is_open():
    table = jacks().play("bet, raise, call, raise, false_openers")
    assert (table.seat(1)["status"], table.seat(1)["stack"]) == ("false_openers", 970_00)
    assert table.send("declare_open", seat=2).view["phase"] == "drawing"
    assert table.stand_pat().play("bet, fold").finish() == [970, 1080, 950]


def test_a_false_openers_other_bets_stay_once_the_betting_is_complete():
    table = jacks().play("bet, raise, call, call, false_openers").send("declare_open", seat=2)
    assert table.stand_pat().play("bet, fold").finish() == [950, 1100, 950]


def test_a_player_who_passed_cannot_declare_the_pot_open():
    table = jacks().play("check, bet, call, false_openers")
    assert (table.view["may_declare"], table.refused("declare_open", seat=1)) == ([3], "passed")
    assert table.send("declare_open", seat=3).view["turn"]["call"] == 20_00


@pytest.mark.parametrize("moves", ["bet, raise, call", "bet, raise, fold, call", "bet, raise, call, call"])
def test_if_nobody_declares_only_the_opening_bet_and_the_antes_stay(moves):
    table = jacks().play(f"{moves}, false_openers, nobody_opens")
    assert (table.finish(), table.view["pot"]) == ([970, 990, 990], 50_00)
    assert [seat["status"] for seat in table.view["seats"]] == ["ready"] * 3


def test_an_uncalled_opening_bet_stays_too_if_the_openers_were_false():
    table = jacks().play("bet, fold, fold, false_openers")
    assert (table.finish(), table.view["pot"]) == ([970, 990, 990], 50_00)


def test_a_pat_opener_without_jacks_cannot_win_the_showdown():
    table = jacks([1000] * 2).play("bet, call").stand_pat().play("check, check").show(TENS, NINES)
    assert table.finish() == [970, 1030]
    assert table.records[0]["seats"][0]["outcome"] == "false openers"


@pytest.mark.parametrize(("answer", "stacks"), [("show_openers", [1030, 970]), ("false_openers", [970, 1030])])
def test_an_opener_who_may_have_split_openers_is_asked_for_them(answer, stacks):
    table = jacks([1000] * 2).play("bet, call, draw 1, draw 0, check, check").show(TENS, NINES)
    assert (table.seat(1)["question"], table.seat(1)["net"], table.may("finish")) == ("openers", None, False)
    assert table.send(answer).finish() == stacks


@pytest.mark.parametrize(
    ("drew", "hand", "asked"),
    [
        (1, "2d 5d 8d Td Kd", True),
        (1, "Kc Kd 2h 3s 7c", True),
        (3, "Kc Kd Kh 3s 7c", True),
        (1, "Kc Kd Kh 3s 7c", False),
        (1, "4c 4d 4h 3s 3c", False),
        (0, "2d 5d 8d Td Kd", False),
    ],
)
def test_an_opener_is_asked_for_openers_unless_the_kept_cards_must_hold_them(drew, hand, asked):
    table = jacks([1000] * 2).play(f"bet, call, draw {drew}, draw 0, check, check").show(hand, NINES)
    assert (table.seat(1)["question"], table.may("finish")) == (("openers", False) if asked else (None, True))


def test_under_the_first_rules_a_hand_could_be_paid_without_asking_for_openers():
    table = jacks([1000] * 2).play("bet, call, draw 1, draw 0, check, check").show("2d 5d 8d Td Kd", NINES)
    for rules_version, nets in ((1, [3000, -3000]), (2, [0, 0])):
        finished = GAME.apply(table.state._replace(rules_version=rules_version), HandFinished(at_ms=0))
        assert [seat["net"] for seat in GAME.record(finished)["seats"]] == nets


@pytest.mark.parametrize(("second", "stacks"), [("Jd", [1030, 970]), ("Qd", [970, 1030])])
def test_with_a_shoe_the_openers_are_judged_on_the_cards_first_dealt(second, stacks):
    table = jacks([1000] * 2, sources=SHOE).pull(deal_order(f"Jc {second} 2h 3s 7c", NINES))
    table.play("bet, call, draw 1, draw 0").pull("Jh").play("check, check").show("Jc Jh 2h 3s 7c", NINES)
    assert table.finish() == stacks


def test_an_opener_must_show_even_if_the_caller_mucks():
    table = jacks([1000] * 2).play("bet, call").stand_pat().play("check, check").show(None, "muck")
    assert not table.may("finish")
    assert (table.show(TENS).finish(), table.view["pot"]) == ([970, 970], 60_00)


def lowball(after_draw, stacks=(1000, 1000), **settings):
    table = PokerTable(stacks, variant="lowball", **settings).play("deal, bet" + ", call" * (len(stacks) - 1))
    return table.stand_pat().play(after_draw)


@pytest.mark.parametrize(
    ("after_draw", "hands", "stacks"),
    [
        pytest.param("check, bet, call", (SEVEN, EIGHT), [1030, 970], id="a checked seven wins only the earlier pot"),
        pytest.param("check, bet, raise, call", (SEVEN, EIGHT), [1030, 970], id="raises go back too"),
        pytest.param("check, bet, call", (SEVEN, SIX), [930, 1070], id="a beaten seven loses its calls"),
        pytest.param("bet, call", (SEVEN, EIGHT), [1070, 930], id="a seven that bets wins it all"),
        pytest.param("check, bet, call", (EIGHT, TENS), [1070, 930], id="an eight may check"),
        pytest.param("check, bet, call", (SEVEN, "muck"), [1030, 970], id="a muck does not hide a checked seven"),
    ],
)
def test_the_sevens_rule(after_draw, hands, stacks):
    assert lowball(after_draw).show(*hands).finish() == stacks


def test_later_bets_go_back_to_a_player_who_has_since_folded():
    table = lowball("check, bet, raise, call, fold", [1000] * 3).show(SEVEN, None, EIGHT)
    assert table.finish() == [1060, 970, 970]


def test_the_sevens_rule_can_be_switched_off_and_the_table_says_so():
    table = lowball("check, bet, call", sevens_rule=False).show(SEVEN, EIGHT)
    assert (table.view["rules"]["sevens_rule"], table.finish()) == (False, [1070, 930])


@pytest.mark.parametrize(("variant", "drew"), [("club", 2), ("lowball", None), ("jacks_or_better", None)])
def test_at_fixed_limit_the_draws_are_told_only_until_there_is_action(variant, drew):
    table = PokerTable(variant=variant).play("deal, bet, call, draw 2, draw 0")
    assert [seat["drew"] for seat in table.view["seats"]] == [2, 0]
    assert table.play("check").seat(1)["drew"] == drew

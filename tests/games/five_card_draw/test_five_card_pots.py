import pytest

from service.games.five_card_draw.game import GAME
from service.games.game import Refusal
from tests.games.five_card_draw.poker_table import PokerTable

ACES, KINGS, QUEENS, NOTHING = "Ac Ad 2h 3s 7c", "Kc Kd 2s 3h 7d", "Qc Qd 2c 3d 7h", "Jc 9d 2d 3c 7s"
STRAIGHTS = ("4c 5d 6h 7s 8c", "4d 5h 6s 7c 8d", "4h 5s 6c 7d 8h")
RAKED = {"cash": True, "rake": {"percent": 5, "cap": 8}}


def test_30302_split_three_ways_gives_the_odd_chips_one_each_from_the_buttons_left():
    table = PokerTable([10_100, 10_100, 10_100, 2]).send("move_button", seat=1).play("deal, all_in, call, call")
    table.stand_pat().show(*STRAIGHTS, "muck")
    assert table.view["pot"] == 30_302_00
    assert table.finish() == [10_100, 10_101, 10_101, 0]


def test_a_side_pot_may_have_several_winners():
    table = PokerTable([50, 201, 201, 201]).play("deal, all_in, all_in, call, call").stand_pat()
    table.show("Ac Ad Ah As 2c", *STRAIGHTS[:2], "Kc Kd 2s 3h 9d")
    assert [(pot["amount"], pot["seats"]) for pot in table.view["pots"]] == [
        (200_00, [1, 2, 3, 4]),
        (453_00, [2, 3, 4]),
    ]
    assert table.finish() == [200, 227, 226, 0]


def test_each_all_in_wins_only_what_it_matched():
    table = PokerTable([50, 100, 300, 1000]).play("deal, all_in, all_in, all_in, call").stand_pat()
    assert table.show(ACES, KINGS, QUEENS, NOTHING).finish() == [200, 150, 400, 700]


@pytest.fixture
def side_pot():
    """Seat 1 is all in for a main pot of 150; seats 2 and 3 have a side pot of 300."""
    return PokerTable([50, 1000, 1000]).play("deal, all_in, raise 190, call")


def test_a_side_pot_whose_contributors_all_folded_is_the_last_ones(side_pot):
    side_pot.send("fold", seat=2, out_of_turn=True).send("fold", seat=3, out_of_turn=True)
    assert side_pot.finish() == [150, 800, 1100]


def test_the_unmatched_bet_of_a_seat_that_folds_goes_back_and_is_not_raked():
    table = PokerTable([1000, 50, 1000], cash=True, rake={"percent": 10, "cap": 50, "before_draw": True})
    table.play("deal, bet 100, all_in").send("fold", seat=1, out_of_turn=True).play("fold")
    collected = [(seat["winner"], seat["collects"]) for seat in table.view["seats"]]
    assert collected == [(False, 60_00), (True, 99_00), (False, 0)]
    assert table.view["to_pay"] == {"1": 0, "2": 99_00, "3": 0}
    assert GAME.view(table.state._replace(rules_version=2))["to_pay"] == {"1": 54_00, "2": 99_00, "3": 0}
    assert table.finish() == [950, 99, 990]
    assert [seat["outcome"] for seat in table.records[0]["seats"]] == ["fold", "win", "fold"]


def test_carried_antes_that_only_one_player_still_has_go_back():
    table = PokerTable([100, 3, 100], variant="jacks_or_better").play("deal, check, check, finish")
    table.send("leave", seat=3).play("deal").stand_pat().show(KINGS, ACES).finish()
    assert [(seat["outcome"], seat["net"]) for seat in table.records[1]["seats"]] == [("lose", 7_00), ("win", 16_00)]


def test_mucking_to_an_all_in_hand_does_not_give_up_a_side_pot_already_won(side_pot):
    assert side_pot.stand_pat().play("bet 20, fold").show(ACES, "muck").finish() == [150, 1100, 800]


def test_a_side_pot_between_fouled_hands_goes_back(side_pot):
    for seat in (2, 3):
        side_pot.send("foul", supervised=True, seat=seat, reason="six cards")
    assert side_pot.finish() == [150, 950, 950]


def test_a_fouled_hand_cannot_win_and_its_bets_stay_in_the_pot():
    table = PokerTable().play("deal, check, check").stand_pat().play("bet 100")
    assert table.send("foul", supervised=True, seat=1, reason="four cards").finish() == [890, 1110]


def test_a_pot_that_nobody_can_win_stays_for_the_next_hand():
    table = PokerTable().play("deal, bet 20, call").stand_pat().play("check, check").show("muck")
    assert table.send("foul", supervised=True, seat=2, reason="six cards").finish() == [970, 970]
    assert table.play("deal, fold").finish() == [1040, 960]


@pytest.mark.parametrize(("bet", "rake"), [(20, 3), (29, 3), (500, 8)])
def test_the_rake_is_rounded_down_to_a_chip_and_capped(bet, rake):
    table = PokerTable(**RAKED).play(f"deal, bet {bet}, call").stand_pat().play("check, check").show(ACES, KINGS)
    assert table.finish() == [1010 + bet - rake, 990 - bet]
    assert table.records[0]["house_net"] == rake * 100


def test_no_rake_is_taken_from_an_uncalled_bet_or_before_the_draw():
    assert PokerTable(**RAKED).play("deal, bet 500, fold").finish() == [1010, 990]
    assert PokerTable(**RAKED).play("deal, check, check").stand_pat().play("bet 500, fold").finish() == [1009, 990]


def test_the_game_runs_until_one_player_has_every_chip():
    table = PokerTable([1000] * 3).play("deal, all_in, call, fold").stand_pat().show(ACES, KINGS).play("finish")
    assert table.refused("sit_down", seat=4) == "game_under_way"
    assert table.refused("new_game") == "needs_supervisor"
    table.play("deal, all_in, call").stand_pat().show(ACES, None, KINGS).play("finish")
    assert (table.stacks, table.view["champion"], table.refused("deal")) == ([3000, 0, 0], 1, "game_over")
    assert table.send("new_game").stacks == [1000] * 3


def test_cash_players_buy_in_top_up_sit_out_and_leave():
    table = PokerTable([], cash=True)
    assert [table.refused("sit_down", seat=1, amount=amount) for amount in (None, 199_00, 2001_00)] == [
        "bad_amount"
    ] * 3
    for seat in (1, 3, 5):
        table.send("sit_down", seat=seat, amount=500_00)
    assert table.refused("top_up", seat=1, amount=1501_00) == "bad_amount"
    table.send("top_up", seat=1, amount=100_00).send("sit_out", seat=3).play("deal")
    assert table.refused("top_up", seat=1, amount=100_00) == "wrong_phase"
    assert table.play("fold").finish() == [590, 500, 510]
    table.send("leave", seat=5).send("sit_in", seat=3).play("deal, fold, finish")
    assert table.records[1]["chip_moves"] == [{"kind": "left", "seat": 5, "amount": -510_00}]
    assert table.stacks == [600, 490]


def test_an_idle_round_begun_again_from_its_own_carry_loses_nothing():
    table = PokerTable(variant="jacks_or_better").play("deal, check, check, finish")
    before = table.view
    table.open(GAME.carry(table.state))
    assert table.view == before


def test_play_chips_never_become_money_when_the_configuration_changes():
    table = PokerTable().play("deal, fold, finish")
    table.rules = GAME.rules(cash=True)
    table.open(GAME.carry(table.state))
    assert not table.play("deal, fold, finish").records[-1]["cash"]
    assert table.send("leave", seat=1).send("leave", seat=2).view["rules"]["cash"]


def test_a_table_that_everybody_has_left_takes_new_players():
    table = PokerTable().play("deal, fold, finish").send("leave", seat=1).send("leave", seat=2)
    assert table.send("sit_down", seat=4).stacks == [1000]


def test_a_void_returns_every_stake_and_leaves_the_button():
    table = PokerTable().play("deal, bet 20, raise 90").send("void", supervised=True, reason="fire alarm")
    assert (table.stacks, table.view["button"], table.records[0]["status"]) == ([1000, 1000], 2, "void")


def test_undo_takes_back_one_tap_at_a_time_as_far_as_the_deal():
    table, views = PokerTable(), []
    for move in ("deal", "bet 20", "call", "draw 2", "fold"):
        views.append(table.view)
        table.play(move)
    while views:
        assert table.send("undo").view == views.pop()


def corrected(record, *seats):
    dues = [dict(zip(("seat", "net", "written_off"), seat, strict=True)) for seat in seats]
    return GAME.correct(GAME.rules(), record, GAME.correction(reason="misread", seats=dues))


def test_a_correction_records_what_was_due_and_what_was_paid_recovered_or_written_off():
    record = PokerTable().play("deal, fold, finish").records[0]
    after = corrected(record, (1, 10_00, 0), (2, -10_00, 5_00))
    assert [(seat["net"], seat["paid_net"]) for seat in after["seats"]] == [(10_00, 10_00), (-10_00, -5_00)]
    assert [(seat["repaid"], seat["recovered"]) for seat in after["corrections"][0]["seats"]] == [
        (20_00, 0),
        (0, 15_00),
    ]
    with pytest.raises(Refusal, match="do not add up"):
        corrected(record, (1, 10_00, 0))

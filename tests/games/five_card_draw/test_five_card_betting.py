import pytest
from pydantic import ValidationError

from service.games.observations import Fault, Tick
from tests.games.five_card_draw.poker_table import SHOE, WORKED_DEAL, PokerTable


def test_the_worked_hand_ends_930_to_1070():
    table = PokerTable(sources=SHOE).play("deal").pull(WORKED_DEAL).play("bet 20, call")
    assert table.view["pot"] == 60_00
    table.play("draw 3").pull("Qh 8d 3s").play("draw 3").pull("Kc 4d 9h").play("check, bet 40, call")
    table.show("Jd Js Qh 8d 3s", "Kh Kd Kc 4d 9h")
    assert (table.seat(2)["hand"], table.seat(2)["collects"]) == ("Three kings", 140_00)
    assert table.finish() == [930, 1070]


def test_each_round_of_a_hand_starts_on_the_buttons_left_and_the_button_moves_on():
    table = PokerTable([1000] * 3).play("deal, fold, fold, finish, deal")
    assert (table.view["button"], table.turn) == (1, 2)
    assert table.play("check, check, check").turn == 2
    assert table.stand_pat().turn == 2


def test_a_move_for_another_seat_is_refused():
    assert PokerTable().play("deal, check").refused("check", seat=1) == "out_of_turn"


def test_only_the_legal_moves_are_offered():
    table, moves = PokerTable().play("deal"), ("check", "call", "bet", "raise", "all_in", "fold", "draw")
    assert list(filter(table.may, moves)) == ["check", "bet", "all_in", "fold"]
    assert list(filter(table.play("bet 20").may, moves)) == ["call", "raise", "all_in", "fold"]
    assert list(filter(table.play("all_in").may, moves)) == ["call", "all_in", "fold"]


@pytest.mark.parametrize("to", [19_00, 20_50, 991_00])
def test_a_bet_is_in_whole_chips_from_the_least_to_the_stack(to):
    assert PokerTable().play("deal").refused("bet", seat=1, to=to) == "bad_amount"


@pytest.mark.parametrize(("matches_last", "least"), [(False, 120_00), (True, 200_00)])
def test_the_smallest_raise_is_20_unless_it_must_match_the_last(matches_last, least):
    table = PokerTable(raise_matches_last=matches_last).play("deal, bet 100")
    assert table.view["turn"]["raise_to"] == [least, 990_00]


def test_a_short_all_in_does_not_reopen_the_betting():
    table = PokerTable([1000, 40, 1000]).play("deal, bet 20, all_in")
    assert table.may("raise")
    assert table.play("call").refused("raise", seat=1) == "betting_closed"
    assert not table.may("all_in")


def test_short_all_ins_that_add_up_to_a_raise_reopen_it():
    assert PokerTable([1000, 40, 50, 1000]).play("deal, bet 20, all_in, all_in, call").may("raise")


def test_a_stack_shorter_than_the_ante_is_all_in_and_still_draws():
    table = PokerTable([4, 1000, 1000]).play("deal")
    assert (table.seat(1)["status"], table.turn) == ("all_in", 2)
    assert [pot["amount"] for pot in table.view["pots"]] == [12_00, 12_00]
    assert table.play("check, check").turn == 1


def test_an_uncalled_bet_goes_back_and_the_last_player_wins_without_showing():
    table = PokerTable(sources=SHOE).play("deal").pull(WORKED_DEAL).play("bet 20, raise 300, fold")
    assert (table.seat(2)["handed_back"], table.seat(2)["cards"], table.may("show")) == (280_00, None, False)
    assert table.finish() == [970, 1030]


@pytest.mark.parametrize("variant", ["jacks_or_better", "lowball"])
def test_fixed_limit_is_20_then_40_with_three_raises(variant):
    table = PokerTable(variant=variant).play("deal")
    assert (table.refused("bet", seat=1, to=40_00), table.may("all_in")) == ("bad_amount", False)
    assert not table.play("bet 20, raise 40, raise 60, raise 80").may("raise")
    assert table.play("call").stand_pat().view["turn"]["raise_to"] == [40_00, 40_00]


def test_the_showdown_variant_has_no_betting():
    table = PokerTable(variant="showdown").play("deal, draw 3, draw 1").show("2c 2d 5h 7s 9c", "Ac Kd 5d 7h 9s")
    assert [seat["winner"] for seat in table.view["seats"]] == [True, False]
    assert table.finish() == [1000, 1000]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"rake": {"percent": 5, "cap": 3}}, "only in cash play"), ({"limits": {"ante": 0.5}}, "smallest_chip")],
)
def test_settings_that_cannot_be_played_are_refused(settings, cause):
    with pytest.raises(ValidationError, match=cause):
        PokerTable(**settings)


def out_of_time(table):
    table.now_ms = table.view["clock"]["deadline_ms"]
    return table.observe(Tick())


def test_by_default_a_timeout_waits_for_the_dealer_so_a_slow_tap_folds_nobody():
    table = PokerTable().play("deal, bet 20")
    assert table.refused("time_out", seat=2) == "time_left"
    assert out_of_time(table).view["clock"]["expired"]
    assert table.play("call").view["phase"] == "drawing"
    assert table.view["clock"]["deadline_ms"] == 60_000


@pytest.mark.parametrize("timeouts", ["confirmed", "automatic"])
@pytest.mark.parametrize(
    ("moves", "forced"), [("deal", "checks"), ("deal, bet 20", "folds"), ("deal, check, check", "stands pat")]
)
def test_out_of_time_a_player_checks_if_free_folds_if_not_and_keeps_all_cards(timeouts, moves, forced):
    table = out_of_time(PokerTable(timeouts=timeouts).play(moves))
    if timeouts == "confirmed":
        table.play("time_out")
    assert table.view["undo"].endswith(f"{forced} on running out of time.")
    assert table.replayed() == table.state


def test_an_early_tick_changes_nothing():
    table = PokerTable(timeouts="automatic").play("deal")
    table.now_ms = 29_999
    assert table.observe(Tick()).turn == 1


def test_a_paused_clock_keeps_the_time_that_was_left():
    table = PokerTable().play("deal")
    table.now_ms = 12_000
    table.send("pause_clock").now_ms = 500_000
    assert not table.observe(Tick()).view["clock"]["expired"]
    assert table.send("start_clock").view["clock"]["deadline_ms"] == 518_000


@pytest.mark.parametrize("outage", ["restart", "write_failed"])
def test_nobody_loses_a_turn_to_an_outage(outage):
    table = PokerTable(timeouts="automatic").play("deal, bet 20")
    table.now_ms = 90_000
    table.observe(Fault(outage, "Out.")).observe(Tick())
    assert (table.turn, table.view["clock"]["deadline_ms"]) == (2, 120_000)


def test_the_clock_starts_when_the_shoe_has_dealt_the_last_card():
    table = PokerTable(sources=SHOE).play("deal")
    assert (table.view["phase"], table.view["clock"]) == ("dealing", None)
    table.now_ms = 9000
    assert table.pull(WORKED_DEAL).view["clock"]["deadline_ms"] == 39_000

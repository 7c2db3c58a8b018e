"""A hand belongs to the person to whom it was dealt, and a correction can say who that was."""

import pytest

from service.journal.transfers import NO_SESSION, OWED, WRITTEN_OFF, balance
from tests.support.bad_night import POKER, poker_steps
from tests.support.journal import stacks_in, transfers_in
from tests.support.trays import correct


def name(pit, seat, player, **more):
    return pit.send("seat_player", who="supervisor", seat=seat, player=player, **more)


def deal(pit):
    pit.send("wager", seat=1, ante=1000, first3=0)
    pit.send("close_bets")


def finish(pit):
    """Seat 1 wins 30.00. Gives the round's players."""
    pit.send("decide", seat=1, decision="stand")
    pit.send("reveal")
    pit.send("show", seat="dealer", cards=["Kd", "9s", "4c", "2h"])
    pit.send("show", seat=1, cards=["5h", "6d", "7c"])
    number = pit.send("finish")["last_round"]["round"]
    return pit.get(f"/api/tables/T1/rounds/{number}")["players"]


def wins(pit, *players):
    """Each player's win on their own page, which must be the journal's."""
    shown = [pit.get(f"/api/pit/players?player={player}")["play"]["total"]["win"] for player in players]
    transfers = list(transfers_in(pit.ledger.entries))
    assert shown == [sum(each.player_win for each in transfers if each.player == player) for player in players]
    return shown


def give_hand(pit, player):
    return pit.attempt("correct", who="supervisor", target_round=1, players={"1": player}, reason="Changed hands")


def test_the_next_player_is_named_before_the_finish(pit):
    name(pit, 1, "ann")
    deal(pit)
    view = name(pit, 1, "bob")
    assert (view["players"], view["dealt_to"]) == ({"1": "bob"}, {"1": "ann"})
    pit.restart()
    assert finish(pit) == {"1": "ann"}
    deal(pit)
    assert finish(pit) == {"1": "bob"}
    assert wins(pit, "ann", "bob") == [30_00, 30_00]
    pit.verify()


def test_a_player_who_is_named_during_their_hand_gets_it(pit):
    deal(pit)
    name(pit, 1, "ann")
    assert finish(pit) == {"1": "ann"}


@pytest.mark.parametrize("from_round, players, won", [(1, {"1": "bob"}, 60_00), (2, {}, 30_00)])
def test_at_a_seat_with_no_name_the_supervisor_says_who_is_meant(pit, from_round, players, won):
    assert pit.send("wager", seat=1, ante=1000, first3=0)["dealt_in"] == []
    assert pit.send("close_bets")["dealt_in"] == [1]
    name(pit, 1, "bob", from_round=from_round)
    pit.restart()
    assert finish(pit) == players
    deal(pit)
    assert finish(pit) == {"1": "bob"}
    assert wins(pit, "bob") == [won]
    pit.verify()


@pytest.mark.parametrize("from_round, player", [(1, "bob"), (2, "")])
def test_in_five_card_draw_an_unnamed_hand_and_its_stack_go_together(make_pit, from_round, player):
    pit = make_pit(tables=f"tables: [{{id: T1, {POKER}}}]")
    steps = list(poker_steps())
    for kind, fields in steps[:4]:
        view = pit.send(kind, **fields)
    assert view["dealt_in"] == [1, 6]
    name(pit, 6, "bob", from_round=from_round)
    for kind, fields in steps[4:]:
        pit.send(kind, **fields)
    view = pit.send("leave", seat=6)
    assert pit.get("/api/tables/T1/rounds/1")["players"].get("6", "") == player
    assert [each.player for each in stacks_in(pit.ledger.entries) if each.kind == "cash_out"] == [player]
    assert view["players"] == ({} if player else {"6": "bob"})
    pit.verify()


@pytest.mark.parametrize("from_round, watched", [(1, True), (2, False)])
def test_the_watch_on_an_unnamed_player_does_not_pass_to_the_next(pit, from_round, watched):
    pit.send("watch_seat", who="supervisor", seat=1)
    deal(pit)
    name(pit, 1, "bob", from_round=from_round)
    assert bool(pit.ledger.latest("player_watched")) == watched


def test_a_next_player_who_is_named_just_after_the_hand_gets_nothing_of_the_last_ones(make_pit):
    pit = make_pit(tables=f"tables: [{{id: T1, {POKER}}}]")
    for kind, fields in poker_steps():
        pit.send(kind, **fields)
    pit.send("watch_seat", who="supervisor", seat=6)
    refused = pit.attempt("seat_player", who="supervisor", seat=6, player="bob", from_round=2)
    assert refused["error"]["code"] == "hand_not_free"
    pit.send("leave", seat=6)
    name(pit, 6, "bob", from_round=2)
    assert pit.ledger.latest("player_watched") == []
    assert [each.player for each in stacks_in(pit.ledger.entries) if each.kind == "cash_out"] == [""]


@pytest.mark.parametrize("from_round, players", [(1, {"1": "ann"}), (2, {"2": "ann"})])
def test_a_player_named_at_another_seat_is_playing_this_hand_or_moving_here(pit, from_round, players):
    name(pit, 2, "ann")
    pit.send("wager", seat=2, ante=1000, first3=0)
    deal(pit)
    name(pit, 1, "ann", from_round=from_round)
    pit.send("void", who="supervisor", reason="Misdeal")
    assert pit.get("/api/tables/T1/rounds/1")["players"] == players


def test_the_next_player_gets_the_next_hand_though_it_is_dealt_before_they_are_named(pit):
    pit.play()
    deal(pit)
    name(pit, 1, "bob", from_round=2)
    assert finish(pit) == {"1": "bob"}


@pytest.mark.parametrize("from_round, code", [(1, "hand_not_free"), (2, "hand_not_free"), (4, "no_such_round")])
def test_a_hand_that_is_over_or_taken_or_far_off_cannot_be_claimed(pit, from_round, code):
    pit.play()
    deal(pit)
    name(pit, 1, "ann")
    refused = pit.attempt("seat_player", who="supervisor", seat=1, player="bob", from_round=from_round)
    assert refused["error"]["code"] == code
    assert finish(pit) == {"1": "ann"}


def test_a_change_of_player_before_the_bets_close_applies_at_once(pit):
    name(pit, 1, "ann")
    pit.send("wager", seat=1, ante=1000, first3=0)
    name(pit, 1, "bob")
    pit.send("close_bets")
    assert finish(pit) == {"1": "bob"}


def test_a_newcomer_does_not_get_the_hand_of_somebody_who_was_never_named(pit):
    deal(pit)
    pit.send("new_player", seat=1)
    name(pit, 1, "bob")
    assert finish(pit) == {}


@pytest.mark.parametrize("seat, player", [(1, ""), (2, "ann")])
def test_a_player_who_leaves_or_moves_keeps_their_hand(pit, seat, player):
    name(pit, 1, "ann")
    deal(pit)
    name(pit, seat, player)
    assert finish(pit)["1"] == "ann"


@pytest.mark.parametrize("takes_her_bet_back, player", [(False, "ann"), (True, "bob")])
def test_when_the_bets_are_opened_again_a_hand_goes_with_its_wager(pit, takes_her_bet_back, player):
    name(pit, 1, "ann")
    deal(pit)
    name(pit, 1, "bob")
    pit.send("undo")
    if takes_her_bet_back:
        pit.send("wager", seat=1, ante=0, first3=0)
        pit.send("wager", seat=1, ante=1000, first3=0)
    pit.send("close_bets")
    assert finish(pit) == {"1": player}
    pit.verify()


@pytest.mark.parametrize("is_played_out", [True, False])
def test_a_stack_is_cashed_out_by_its_owner_though_the_next_player_is_named(make_pit, is_played_out):
    pit = make_pit(tables=f"tables: [{{id: T1, {POKER}}}]")
    steps = list(poker_steps())
    name(pit, 6, "ann")
    for kind, fields in steps[:4]:
        pit.send(kind, **fields)
    name(pit, 6, "bob")
    for kind, fields in steps[4:] if is_played_out else [("undo", {})]:
        pit.send(kind, **fields)
    for _ in ("ann", "bob"):
        pit.send("leave", seat=6)
        view = pit.send("sit_down", seat=6, amount=300_00)
    moves = [(each.kind, each.player) for each in stacks_in(pit.ledger.entries) if each.seat == 6]
    assert moves[1:] == [("cash_out", "ann"), ("buy_in", "bob"), ("cash_out", "bob"), ("buy_in", "")]
    assert view["dealt_to"] == {}
    pit.verify()


@pytest.mark.parametrize("seat, player", [(6, "bob"), (3, "ann")])
def test_a_stack_is_its_owners_until_it_is_cashed_out_though_the_names_have_moved_on(make_pit, seat, player):
    pit = make_pit(tables=f"tables: [{{id: T1, {POKER}}}]")
    steps = list(poker_steps())
    name(pit, 6, "ann")
    for kind, fields in steps[:4]:
        pit.send(kind, **fields)
    name(pit, seat, player)
    for kind, fields in steps[4:]:
        pit.send(kind, **fields)
    pit.send("set_stack", who="supervisor", seat=6, stack=420_00, reason="Counted")
    pit.send("undo", who="supervisor")
    view = pit.send("leave", seat=6)
    assert [each.player for each in stacks_in(pit.ledger.entries) if each.seat == 6] == ["ann"] * 4
    assert view["players"] == {str(seat): player}
    pit.verify()


@pytest.mark.parametrize("summarised", [False, True])
def test_a_correction_moves_a_hand_and_its_debt_to_another_player(pit, summarised):
    name(pit, 1, "ann")
    pit.play()
    correct(pit, ante=2000)
    if summarised:
        pit.cli("summarise")
    (listed,) = give_hand(pit, "bob")["adjustments"]
    assert (listed["players"], listed["to_move"][0]["move"]) == ({"1": "bob"}, 30_00)
    assert wins(pit, "ann", "bob") == [0, 60_00]
    assert give_hand(pit, "bob")["error"]["code"] == "no_change"

    pit.cli("summarise")
    assert wins(pit, "ann", "bob") == [0, 60_00]
    assert ",bob," in pit.cli("export", "--format=csv", "--player=bob")
    pit.verify()


def test_a_write_off_stands_when_a_hand_is_moved(pit):
    pit.play()
    correct(pit, paid=50_00, written_off=20_00)
    assert give_hand(pit, "bob")["adjustments"] == []


def test_what_a_hand_was_paid_goes_with_it_so_that_neither_player_seems_to_owe_it(pit):
    name(pit, 1, "ann")
    pit.play()
    correct(pit, paid=50_00, written_off=15_00)
    give_hand(pit, "bob")
    for player, balances in (("ann", [0, 0, 0]), ("bob", [5_00, 15_00, -50_00])):
        own = [transfer for transfer in transfers_in(pit.ledger.entries) if transfer.player == player]
        assert [balance(own, account) for account in (OWED, WRITTEN_OFF, NO_SESSION)] == balances


def test_nobody_can_be_given_a_hand_that_was_not_played(pit):
    pit.play()
    refused = pit.attempt("correct", who="supervisor", target_round=1, players={"4": "bob"}, reason="x")
    assert refused["error"]["code"] == "no_such_seat"

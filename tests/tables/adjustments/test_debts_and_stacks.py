"""A correction's debt is a person's: whose stack it may go into, and what undoing that does."""

import pytest

from service.journal.transfers import OWED, STACK, balance
from tests.support.bad_night import ACES, POKER, SECOND, poker_steps
from tests.support.bench import SUPERVISOR
from tests.support.journal import transfers_in

QUEENS = "Qc Qd 9h 5s 2c"


def play(night, keys=POKER, sixth=""):
    """Seat 6 is paid a pot of 140 that should have gone to seat 1."""
    night.start(keys)
    steps = list(poker_steps(first=QUEENS))
    night.run(steps[:2])
    if sixth:
        night.send("seat_player", SUPERVISOR, seat=6, player=sixth)
    night.run(steps[2:])


def correct(night, cards=ACES):
    fields = {"target_round": 1, "reason": "Mistyped", "seats": [{"seat": 1, "cards": cards.split()}]}
    return night.adjust("correct", **fields)["preview"]


def whereabouts(night):
    (listed,) = night.view["adjustments"]
    return listed["left"], listed["stacks"]


def stacks(night):
    """Gives the stacks on the felt, which must be the journal's too."""
    on_the_felt = night.table.round.stacks
    assert balance(transfers_in(night.ledger.entries), STACK) == sum(on_the_felt.values())
    return on_the_felt


def owed(night, seat):
    return -balance((each for each in transfers_in(night.ledger.entries) if each.seat == seat), OWED)


def void_a_hand(night):
    night.send("deal")
    night.send("void", SUPERVISOR, reason="Exposed card")


@pytest.mark.parametrize("player", ["", "ann"])
@pytest.mark.parametrize("hands_since", [0, 2])
def test_a_newcomer_does_not_pay_the_debt_of_the_seat(night, player, hands_since):
    play(night, sixth=player)
    night.run([("leave", {"seat": 6}), ("sit_down", {"seat": 6, "amount": 300_00})])
    for _ in range(hands_since):
        void_a_hand(night)
    name = correct(night)
    for _ in ("as it runs", "after a restart"):
        assert whereabouts(night) == ([6], {"1": 1})
        assert night.refused("chips_moved", adjustment=name, seat=6, stack=True) == "player_left"
        night.start(POKER)
    night.send("chips_moved", adjustment=name, seat=6)
    assert (stacks(night), owed(night, 6)) == ({1: 430_00, 6: 300_00}, 0)


def test_a_player_whose_leaving_was_undone_never_left(night):
    play(night)
    name = correct(night)
    night.run([("leave", {"seat": 6}), ("sit_down", {"seat": 6, "amount": 300_00}), ("undo", {}), ("undo", {})])
    void_a_hand(night)
    night.start(POKER)
    assert whereabouts(night) == ([], {"1": 1, "6": 6})
    night.send("chips_moved", adjustment=name, seat=6, stack=True)
    assert stacks(night) == {1: 430_00, 6: 430_00}


def test_a_named_player_is_found_at_another_seat(night):
    play(night, sixth="ann")
    name = correct(night)
    night.send("leave", seat=6)
    for seat in (3, 6):
        night.send("sit_down", seat=seat, amount=500_00)
    night.send("seat_player", SUPERVISOR, seat=3, player="ann")
    assert whereabouts(night) == ([], {"1": 1, "6": 3})
    night.send("chips_moved", adjustment=name, seat=6, stack=True)
    assert stacks(night) == {1: 430_00, 3: 360_00, 6: 500_00}
    night.adjust("undo")
    assert (stacks(night)[3], owed(night, 6)) == (500_00, -140_00)


def test_the_stack_that_played_the_hand_is_found_whatever_its_seat_is_called(night):
    play(night, sixth="ann")
    correct(night)
    night.send("seat_player", SUPERVISOR, seat=6, player="bob")
    assert whereabouts(night) == ([], {"1": 1, "6": 6})
    night.send("seat_player", SUPERVISOR, seat=1, player="ann")  # she had been named at the wrong seat
    assert whereabouts(night) == ([], {"1": 1, "6": 6})


def test_a_player_who_is_back_under_a_joined_pseudonym_is_found(make_pit):
    pit = make_pit(tables=f"tables: [{{id: T1, {POKER}}}]")
    pit.send("seat_player", who="supervisor", seat=6, player="ann")
    for kind, fields in [
        *poker_steps(first=QUEENS),
        ("leave", {"seat": 6}),
        ("sit_down", {"seat": 3, "amount": 500_00}),
    ]:
        pit.send(kind, **fields)
    pit.send("seat_player", who="supervisor", seat=3, player="member-7")
    pit.send("correct", who="supervisor", target_round=1, reason="x", seats=[{"seat": 1, "cards": ACES.split()}])

    def listed():
        return pit.get("/api/tables/T1")["adjustments"][0]

    assert listed()["left"] == [6]
    assert pit.post("/api/pit/players/join", player="ann", other="member-7") is None
    assert listed()["stacks"] == {"1": 1, "6": 3}
    assert pit.post("/api/pit/players/part", player="ann") is None
    assert listed()["left"] == [6]
    assert pit.post("/api/pit/players/join", player="ann", other="member-7") is None
    view = pit.send("chips_moved", adjustment=listed()["id"], seat=6, stack=True)
    assert [seat["stack"] for seat in view["seats"]] == [430_00, 360_00]
    pit.verify()


def test_one_supervisor_cannot_give_a_large_sum_that_is_owed_to_somebody_else(night):
    play(night, f"{POKER}, approve_payouts_above: 100")
    night.send("approve_adjustment", SECOND, adjustment=correct(night))
    shown = night.adjust("correct", target_round=1, reason="Wrong name", players={"1": "friend"})
    assert (shown["sum"], shown["needs_second"]) == (140_00, True)


def test_a_debt_follows_a_hand_that_is_given_to_another_player(night):
    play(night, sixth="ann")
    correct(night)
    night.send("sit_down", seat=3, amount=500_00)
    night.send("seat_player", SUPERVISOR, seat=3, player="bob")
    night.adjust("correct", target_round=1, reason="Wrong name", players={"6": "bob"})
    assert [each["stacks"] for each in night.view["adjustments"]] == [{"1": 1}, {"6": 3}]


@pytest.mark.parametrize("restarts", [False, True])
def test_undoing_a_tick_lists_the_chips_again(night, restarts):
    play(night)
    name = correct(night)
    for seat in (1, 6):
        night.send("chips_moved", adjustment=name, seat=seat, stack=True)
    night.adjust("set_stack", seat=6, stack=290_00, reason="Counted")
    assert "listed_again" not in night.adjust("undo")["facts"]

    for seat, move, listed in ((6, -140_00, [(6, -140_00)]), (1, 140_00, [(1, 140_00), (6, -140_00)])):
        if restarts:
            night.start(POKER)
        assert night.adjust("undo")["facts"] == {"listed_again": {"round": 1, "seat": seat, "move": move}}
        assert (night.to_move, owed(night, seat)) == (listed, move)
        if restarts:
            night.start(POKER)
            assert night.to_move == listed
    assert stacks(night) == {1: 430_00, 6: 570_00}

    night.send("chips_moved", adjustment=name, seat=6, stack=True)
    assert (stacks(night)[6], night.to_move) == (430_00, [(1, 140_00)])


def test_a_tick_stands_until_a_second_supervisor_agrees_to_undo_it(night):
    play(night, f"{POKER}, approve_payouts_above: 100")
    name = correct(night)
    night.send("approve_adjustment", SECOND, adjustment=name)
    for seat in (1, 6):
        night.send("chips_moved", adjustment=name, seat=seat, stack=True)
    undo = night.adjust("undo")["preview"]
    assert night.to_move == []
    night.send("approve_adjustment", SECOND, adjustment=undo)
    assert (stacks(night)[6], night.to_move) == (570_00, [(6, -140_00)])


def test_a_tick_that_a_later_correction_started_from_is_not_undone(night):
    play(night)
    name = correct(night)
    night.send("chips_moved", adjustment=name, seat=6, stack=True)
    correct(night, QUEENS)
    assert night.no_preview("undo").code == "corrected_since"
    assert night.to_move == [(6, 140_00)]

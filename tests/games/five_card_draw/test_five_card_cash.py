"""A cash table's night: who comes and goes, and closing."""

import pytest

from service.basics.clock import Calendar
from service.config.settings import Config
from service.evidence.buy_ins import buy_ins
from service.evidence.selection import Selection
from tests.support.bench import SUPERVISOR, Bench

CASH = "game: five_card_draw, cash: true, variant: jacks_or_better"


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path)
    bench.start(CASH)
    for seat in (1, 2, 3):
        bench.send("sit_down", seat=seat, amount=200_00)
    bench.send("seat_player", SUPERVISOR, seat=1, player="M-17")
    yield bench
    bench.ledger.close()


def booked(bench):
    moves = buy_ins(bench.ledger, Calendar(Config().day_start), Selection(), bench.ledger.last_id())
    return [(move.kind, move.seat, move.player, move.amount) for move in moves[3:]]


def nobody_opens(bench):
    bench.send("deal")
    while turn := bench.view["turn"]:
        bench.send("check", seat=turn["seat"])
    bench.send("finish")


def test_the_pseudonym_and_its_watch_leave_with_the_player_and_come_back_with_an_undo(bench):
    bench.send("watch_seat", SUPERVISOR, seat=1)
    assert bench.send("leave", seat=1)["players"] == {}
    bench.start(CASH)
    assert bench.send("undo")["players"] == {"1": "M-17"}
    assert bench.table.round.arrangements.watched == [1]
    bench.send("leave", seat=1)
    assert bench.send("sit_down", seat=1, amount=300_00)["players"] == {}
    assert bench.table.round.arrangements.watched == []
    leaves = [("cash_out", 1, "M-17", amount) for amount in (200_00, -200_00, 200_00)]
    assert booked(bench) == [*leaves, ("buy_in", 1, "", 300_00)]


def test_closing_cashes_everybody_out_for_good(bench):
    bench.send("top_up", seat=2, amount=50_00)
    view = bench.send("set_status", SUPERVISOR, status="closed")
    assert (view["seats"], [each["amount"] for each in view["cashed_out"]]) == ([], [200_00, 250_00, 200_00])
    assert booked(bench)[1:] == [
        ("cash_out", 1, "M-17", 200_00),
        ("cash_out", 2, "", 250_00),
        ("cash_out", 3, "", 200_00),
    ]
    bench.start(CASH)
    assert "undo" not in bench.send("set_status", SUPERVISOR, status="open")["allowed"]


def test_closing_shares_out_a_carried_pot_among_those_with_a_claim(bench):
    nobody_opens(bench)
    bench.send("sit_out", seat=3)
    assert bench.send("set_status", SUPERVISOR, status="closed")["pot"] == 0
    assert [amount for *_, amount in booked(bench)] == [205_00, 205_00, 190_00]


def test_play_chips_stay_at_a_closed_table_and_can_still_leave_it(tmp_path):
    bench = Bench(tmp_path)
    bench.start("game: five_card_draw")
    bench.send("sit_down", seat=1)
    assert len(bench.send("set_status", SUPERVISOR, status="closed")["seats"]) == 1
    assert (bench.refused("sit_down", seat=2), bench.send("leave", seat=1)["seats"]) == ("table_closed", [])
    assert buy_ins(bench.ledger, Calendar(Config().day_start), Selection(), bench.ledger.last_id()) == []
    bench.ledger.close()


def test_a_player_marked_as_leaving_stays_marked_until_the_next_deal(bench):
    bench.send("mark_leaving", seat=2)
    bench.send("deal")
    bench.send("mark_leaving", seat=3)
    bench.send("void", SUPERVISOR, reason="Exposed card")
    assert [seat["leaving"] for seat in bench.start(CASH)["seats"]] == [False, False, True]


def test_a_cash_out_is_booked_while_the_deck_holds_the_table(bench):
    assert bench.send("count_stub", cards=51)["hold"]
    bench.send("leave", SUPERVISOR, seat=1)
    assert booked(bench) == [("cash_out", 1, "M-17", 200_00)]

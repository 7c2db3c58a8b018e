"""What follows a correction: a write-off, a second correction, a change of shift. `pit.play` wins 30.00 at seat 1."""

from service.journal.transfers import NO_SESSION, OWED, PLAYER, TRAY, WRITTEN_OFF, balance, house_win
from tests.support.journal import transfers_in
from tests.support.trays import LOSES, correct, enter, sessions, tick_off


def money(pit):
    (seat,) = pit.get("/api/tables/T1/rounds/1")["money"]
    return seat["due"], seat["paid"], seat["owed"], seat["written_off"]


def balances(pit, *accounts):
    transfers = list(transfers_in(pit.ledger.entries))
    return [balance(transfers, account) for account in accounts]


def test_writing_a_debt_off_moves_no_chips_in_either_tray(pit):
    enter(pit, opener=1000)
    pit.play()
    enter(pit, closer=940, drop=0)
    assert sessions(pit)[0]["difference"] == -30_00

    assert correct(pit, paid=60_00) == [-30_00]
    assert sessions(pit)[0]["difference"] == 0

    enter(pit, opener=940)
    assert correct(pit, written_off=30_00) == []
    enter(pit, closer=940, drop=0)
    assert [session["difference"] for session in sessions(pit)] == [0, 0]
    assert money(pit) == (30_00, 60_00, 0, -30_00)
    assert balances(pit, PLAYER, OWED, WRITTEN_OFF, TRAY) == [30_00, 0, 30_00, 0]


def test_a_correction_that_is_taken_back_leaves_nothing_to_move(pit):
    pit.play()
    assert correct(pit, ante=2000) == [30_00]
    assert money(pit) == (60_00, 30_00, 30_00, 0)
    assert correct(pit, ante=1000) == []
    assert money(pit) == (30_00, 30_00, 0, 0)


def test_two_corrections_that_cancel_can_be_struck_off_though_an_earlier_release_listed_both(pit, monkeypatch):
    pit.play()
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("service.tables.adjustments.corrections.money_by_seat", lambda _: {})
        correct(pit, ante=2000)
        assert correct(pit, ante=1000) == [30_00, -30_00]
    assert correct(pit, written_off=0) == []  # as Write off sends it, when nothing is owed in all
    assert money(pit) == (30_00, 30_00, 0, 0)
    pit.verify()


def test_what_was_paid_can_be_put_back_to_an_earlier_figure_but_not_said_twice(pit):
    pit.play()
    assert [correct(pit, paid=paid) for paid in (40_00, 30_00, 40_00)] == [[-10_00], [], [-10_00]]
    tick_off(pit)
    again = pit.attempt("correct", who="supervisor", target_round=1, seats=[{"seat": 1, "paid": 40_00}], reason="x")
    assert again["error"]["code"] == "repeated"


def test_a_second_correction_lists_the_whole_debt_once(pit):
    pit.play()
    correct(pit, ante=2000)
    assert correct(pit, ante=3000) == [60_00]
    tick_off(pit)
    assert correct(pit, ante=2000) == [-30_00]
    assert money(pit) == (60_00, 90_00, -30_00, 0)


def test_a_correction_of_the_dealers_cards_takes_over_a_debt_at_a_seat_that_it_does_not_name(pit):
    pit.play()
    correct(pit, ante=2000)
    better = ["As", "Ks", "Qs", "2h"]
    view = pit.send("correct", who="supervisor", target_round=1, dealer_cards=better, reason="Misread")
    due, paid, owed, _ = money(pit)
    assert (paid, owed) == (30_00, due - 30_00) and due < 0
    assert [each["to_move"] for each in view["adjustments"]] == [[{"seat": 1, "move": owed}]]


def test_chips_count_in_the_tray_that_is_open_when_they_are_ticked_off(pit):
    enter(pit, opener=1000)
    pit.play()
    correct(pit, ante=2000)
    enter(pit, closer=970, drop=0, opener=970)
    tick_off(pit)
    enter(pit, closer=940, drop=0)
    assert [(session["made_good"], session["difference"]) for session in sessions(pit)] == [(-30_00, 0), (0, 0)]


def test_chips_that_move_with_no_tray_open_are_in_no_session(pit):
    enter(pit, opener=1000)
    pit.play()
    correct(pit, ante=2000)
    enter(pit, closer=970, drop=0)
    tick_off(pit)
    assert balances(pit, PLAYER, OWED, TRAY, NO_SESSION) == [60_00, 0, 0, -30_00]
    assert house_win(transfers_in(pit.ledger.entries)) == -60_00


def test_totals_from_paper_count_on_the_floor(pit):
    pit.play()
    began_ms = pit.get("/api/tables/T1/rounds/1")["closed_ms"]
    pit.send("enter_paper_totals", who="supervisor", from_ms=began_ms, to_ms=began_ms + 1, house_net=500_00, reason="x")
    takings = pit.beat()["T1"]["takings"]["live"]
    assert (takings["win"], takings["totals_alone"]) == (470_00, 500_00)


def test_undoing_a_second_tick_leaves_the_first(pit):
    pit.send("wager", seat=1, ante=1000, first3=0)
    pit.send("close_bets")
    pit.send("decide", seat=1, decision="stand")
    pit.send("reveal")
    pit.send("show", seat="dealer", cards=["Kd", "9s", "4c", "2h"])
    pit.send("show", seat=1, cards=LOSES.split())
    pit.send("mark_paid", seat=1)
    pit.send("show", seat=1, cards=["5h", "6d", "7c"])
    pit.send("mark_paid", seat=1)
    (seat,) = pit.send("mark_paid", seat=1, paid=False)["seats"]
    assert (seat["paid_net"], seat["owed"]) == (-20_00, 50_00)

    pit.restart()
    (voided,) = pit.send("void", who="supervisor", reason="Misdeal")["adjustments"]
    assert [move["move"] for move in voided["to_move"]] == [20_00]
    pit.verify()

"""Slips and faults, and the way out of each."""

import pytest

from service.games.cards import DECK
from service.games.game import NEEDS_SUPERVISOR
from service.games.observations import FaceRead, Fault, Sources, Tick
from service.ledger.stored_events import to_stored
from tests.games.house.felt import DEAL, DEALER, GAME, HANDS, NOW_MS, TRUE_PAY, Table, confirm, dealt, revealed
from tools.benchmarks.faults import NO_FAULT, failures, simulate

LOSSES = ("link_lost", "restart", "write_failed", "device_restarted", "sequence_gap")
STUB = [card for card in DECK if card not in (*DEAL.split(), "Qc")]


def kinds(table):
    return [alert["kind"] for alert in table.alerts]


def reminders(table):
    return [reminder["code"] for reminder in table.view["reminders"]]


def test_a_forgotten_fold_holds_with_both_counts_and_the_round_pays_only_once_confirmed():
    table = dealt()
    table.decide(stand=1)
    table.pull("Qc")
    hold = table.send("reveal")["hold"]
    assert (hold["code"], hold["message"]) == ("draw_count", "Seats drawing: 2. Draw cards read: 1.")
    assert table.column("cards") == [None] * 3
    table.decide(fold=3)
    table.send("resume")
    table.send("reveal")
    assert table.column("question") == ["cards", "cards", None]
    assert table.seat(1)["confirm"] == [HANDS[1].split()]
    assert ["Qs", "Jh", "Qc"] in table.seat(2)["confirm"]
    table.show(1, HANDS[1])
    assert table.seat(1)["net"] is None  # the dealer's hand is not confirmed yet
    assert confirm(table).column("net") == TRUE_PAY
    assert table.finish()["holds"] == ["draw_count"]


@pytest.mark.parametrize("code", LOSSES)
def test_cards_can_be_missing_only_while_a_shoe_deals(code):
    fault = Fault(code, "Something happened.")
    betting = Table()
    betting.wager(1)
    for table, hold in ((betting, None), (dealt(), code), (revealed(dealt()), None), (dealt(Sources()), None)):
        table.observe(fault)
        assert table.hold == hold
        assert GAME.observe(table.state, fault, table.context) == []


def test_a_gap_before_the_first_card_may_be_the_last_rounds_so_it_only_calls_for_confirming():
    table = dealt(cards="")
    table.observe(Fault("sequence_gap", "A message was lost."))
    table.pull(DEAL)
    assert (table.hold, reminders(table)) == (None, ["check_count"])
    assert revealed(table).column("question") == ["cards", "cards", None]


def test_the_dealer_can_finish_by_hand_and_the_readings_are_set_aside():
    table = dealt(cards="5h 6d")
    table.observe(Fault("link_lost", "The link was lost."))
    table.send("resume", by_hand=True)
    table.pull("6d As")
    assert confirm(revealed(table)).column("net") == TRUE_PAY
    assert table.finish()["deck"] == []


def test_after_the_reveal_only_a_supervisor_can_set_the_readings_aside():
    table = revealed(dealt())
    assert table.refused("go_by_hand") == NEEDS_SUPERVISOR
    table.observe(Fault("jam", "The shuffler has jammed."))
    assert table.refused("resume", by_hand=True) == NEEDS_SUPERVISOR
    assert table.send("resume")["phase"] == "showdown"


def test_a_card_read_twice_needs_a_supervisor_and_is_repaired_by_position():
    table = dealt(cards=DEAL.replace("Jh", "Jh Jh"))
    assert (table.hold, table.view["hold"]["position"], kinds(table)) == ("duplicate_card", 6, ["duplicate_card"])
    assert table.refused("resume") == table.refused("repair", kind="read_twice") == NEEDS_SUPERVISOR
    assert table.send("repair", supervised=True, kind="read_twice", position=6)["cards_read"] == 13
    table.send("resume", supervised=True)
    assert table.refused("undo") == "nothing_to_undo"
    assert confirm(revealed(table)).column("net") == TRUE_PAY


def test_a_card_misread_as_another_in_the_deal_is_asked_for_at_both_places():
    table = dealt(cards=DEAL.replace("Kd", "6d"))
    table.send("resume", supervised=True)
    revealed(table)
    assert (table.seat(1)["cards"], table.view["dealer"]["cards"]) == (["5h", "??", "7c"], ["5s", "5d", "??", "8c"])
    assert confirm(table).column("net") == TRUE_PAY


def test_a_late_face_that_repeats_a_card_holds_too():
    table = dealt(cards="5h ?? 7c")
    table.observe(FaceRead("7c", 1))
    assert (table.hold, table.view["hold"]["position"]) == ("duplicate_card", 2)


def test_a_graver_hold_replaces_a_lesser_and_never_the_other_way():
    table = dealt(cards="5h")
    table.observe(Fault("link_lost", "The link was lost."))
    table.pull("5h")
    table.observe(Fault("restart", "The service restarted."))
    assert table.hold == "duplicate_card"


def test_a_lost_card_taken_for_a_forgotten_stand_cannot_be_paid():
    table = dealt(cards=DEAL.replace("Jh ", ""))
    table.decide(stand=1, fold=3)
    table.pull("Qc")
    table.send("reveal")
    table.decide(stand=2)
    table.send("resume")
    table.send("reveal")
    table.show("dealer", DEALER)
    assert (table.hold, table.column("net")) == ("card_mismatch", [None] * 3)
    table.rule("change_decision", seat=2, decision="draw")
    assert table.refused("resume", supervised=True) == "draw_count"
    table.send("repair", supervised=True, kind="missed", position=5)
    table.send("resume", supervised=True)
    assert confirm(table).column("net") == TRUE_PAY


def test_a_repair_at_the_wrong_place_cannot_pay_first_3_on_a_neighbours_card():
    # Seat 2's discard is missed and the gap is put in seat 3, which folds: every face-up card still fits.
    table = dealt(cards=DEAL.replace("2c 9d", "Td"), first3=500)
    table.send("repair", kind="missed", position=9)
    confirm(revealed(table))
    assert table.seat(2)["cards"] == ["Qs", "Jh", "Td"]
    assert [table.seat(2)[key] for key in ("question", "any_card", "net")] == ["discard", True, None]
    table.send("discard", seat=2, card="2c")
    assert table.hold == "card_mismatch"


def test_unread_cards_cannot_hide_a_shifted_deal():
    # Seat 2's discard is lost, so seat 3's Td moves into its place. The dealer's first and the draw card are unread.
    table = Table()
    table.wager(2, 3, first3=500)
    table.pull("Qs Jh Td 4h 2s ?? 5d Kd 8c ??")
    table.decide(fold=3)
    table.send("repair", kind="missed")
    table.send("reveal")
    table.show("dealer", DEALER)
    table.show(2, "Qs Jh Qc")
    assert (table.seat(2)["question"], table.seat(2)["net"]) == ("discard", None)


def test_a_card_that_is_burned_after_the_deal_changes_only_its_own_hand():
    table = dealt()
    assert table.refused("repair", kind="burned", position=2) == "needs_replacement"
    assert table.send("repair", kind="burned", position=2, replaced_by="next")["phase"] == "dealing"
    assert table.view["undo"] == "Card 2 is burned, and card 14 takes its place."
    table.pull("As")
    table = revealed(table)
    first, _, third = DEAL.split()[:3]
    assert table.seat(1)["cards"] == [first, "As", third]
    assert table.view["dealer"]["cards"] == DEALER.split()
    assert table.seat(2)["drawn"] == "Qc"


def test_two_burned_cards_are_replaced_in_the_order_in_which_they_were_burned():
    table = dealt()
    table.send("repair", kind="burned")
    table.send("repair", kind="burned", position=2, replaced_by="next")
    table.pull("As Ad")
    table = revealed(table)
    assert table.seat(1)["cards"][1] == "Ad"
    assert table.view["dealer"]["cards"] == [*DEALER.split()[:3], "As"]


def test_a_burned_card_gives_its_place_to_the_next():
    table = dealt(first3=500)
    table.pull("As")
    assert table.send("repair", kind="burned")["positions"][-2:] == ["The dealer, card 4", "Burned"]
    assert table.refused("repair", kind="burned") == table.refused("repair", kind="missed", position=16)
    assert confirm(revealed(table)).column("net") == [6000, 1500, -1500]
    assert table.finish()["deck"][-2:] == ["As", "Qc"]


def test_a_repair_can_be_undone_without_losing_later_cards():
    table = dealt(cards="5h 6d")
    table.send("repair", kind="read_twice")
    table.pull(DEAL[6:])
    view = table.send("undo")
    assert (view["cards_read"], view["unverified"]) == (13, False)


def test_a_tap_on_the_wrong_seat_is_put_right_by_a_supervisor():
    table = dealt()
    table.decide(stand=1, fold=2)
    table.pull("Qc")
    table.send("reveal")
    table.send("mark_paid", seat=1)
    assert table.refused("change_decision", supervised=True, seat=2, decision="draw", reason="x") == "revealed"
    table.send("cards_dont_match", seat=2)
    assert table.refused("resume") == NEEDS_SUPERVISOR
    table.rule("change_decision", seat=2, decision="draw")
    table.rule("change_decision", seat=3, decision="fold")
    table.send("resume", supervised=True)
    assert confirm(table).column("net") == TRUE_PAY
    assert table.column("owed") == [0, 2000, -1000]


def test_a_seat_that_was_dealt_in_is_added_and_the_cards_are_assigned_again():
    table = Table()
    table.wager(1, 3)
    table.pull(DEAL)
    assert table.rule("change_wager", seat=2, ante=1000)["unverified"]
    assert (kinds(table), table.alerts[0]["seat"]) == (["late_wager"], 2)
    assert confirm(revealed(table)).column("net") == TRUE_PAY


def test_a_late_change_of_amount_leaves_the_cards_alone():
    table = revealed(dealt())
    table.rule("change_wager", seat=1, ante=2000)
    assert table.seat(1)["net"] == 6000
    assert table.refused("change_wager", supervised=True, seat=4, ante=1000, reason="x") == "revealed"


@pytest.mark.parametrize(("ruling", "outcome", "net"), [("fold", "fold", -1000), ("dead", "void", 0)])
def test_a_hand_that_is_ruled_out_keeps_the_draw_card_that_it_took(ruling, outcome, net):
    table = dealt()
    table.pull("As")
    table.rule("rule_hand", seat=1, ruling=ruling, drew=True)
    assert table.refused("decide", seat=1, decision="stand") == "ruled"
    table.decide(fold=3)
    table.pull("Qc")
    table.send("reveal")
    assert (table.seat(1)["cards"], table.seat(2)["drawn"]) == (None, "Qc")
    table.send("discard", seat=2, card="2c")
    record = table.finish()
    assert (record["seats"][0]["outcome"], record["seats"][0]["net"]) == (outcome, net)
    assert GAME.conceal(record)["seats"][0]["cards"] is None


@pytest.mark.parametrize("code", ["jam", "foreign_card", "short_deck", "long_deck"])
def test_a_bad_deck_or_a_jam_in_the_deal_needs_a_supervisor_and_a_void_returns_every_stake(code):
    table = dealt(first3=500)
    table.observe(Fault(code, "Something is wrong."))
    assert (table.hold, table.refused("resume")) == (code, NEEDS_SUPERVISOR)
    assert kinds(table) == [code]
    table.rule("void")
    record = table.records[-1]
    assert (record["status"], record["house_net"], record["staked"]) == ("void", 0, 0)
    assert table.view["last_wagers"][0] == {"seat": 1, "ante": 1000, "first3": 500}


def test_the_dealer_can_stop_play_for_what_no_device_sees():
    table = dealt(Sources())
    assert "burn" in table.send("stop_play", problem="exposed_card")["hold"]["advice"]
    assert table.refused("resume") == NEEDS_SUPERVISOR


def test_a_card_out_of_turn_joins_no_round():
    table = Table()
    table.pull("As Ks")
    assert (kinds(table), reminders(table), table.view["cards_read"]) == (["card_out_of_turn"], ["out_of_turn"], 0)
    table.wager(*HANDS)
    table.pull(DEAL)
    assert revealed(table).seat(1)["net"] == 3000
    assert table.view["out_of_turn"] == 0


@pytest.mark.parametrize("before_taking", [0, 3])
def test_cards_dealt_before_finish_can_be_taken_into_the_new_round(before_taking):
    cards = DEAL.split()
    table = confirm(revealed(dealt()))
    table.pull(" ".join(["As", *cards[:3], "??"]))
    table.observe(FaceRead(cards[3], 0))
    table.finish()
    assert "As" not in str([to_stored(event).data for event in table.last_events])
    table.pull(cards[4])
    table.send("repeat_wagers")
    table.pull(" ".join(cards[5 : 5 + before_taking]))
    table.send("take_cards", last=5)
    table.pull(" ".join(cards[5 + before_taking :]))
    assert revealed(table).view["unverified"]
    assert [seat["net"] for seat in confirm(table).finish()["seats"]] == TRUE_PAY
    assert kinds(table) == ["card_out_of_turn"]


def test_new_wagers_on_cards_already_dealt_are_a_late_wager():
    table = Table()
    table.pull("As Ks As")
    table.wager(1)
    table.send("take_cards")
    assert (kinds(table), table.hold) == (["card_out_of_turn", "late_wager", "duplicate_card"], "duplicate_card")


def test_a_shoe_that_reads_nothing_after_bets_close_reminds_the_dealer_and_blocks_nothing():
    table = dealt(cards="")
    assert GAME.observe(table.state, Tick(), table.context) == []
    table.context = table.context._replace(now_ms=GAME.deadline_ms(table.state))
    table.observe(Tick())
    assert (kinds(table), reminders(table), table.hold) == ([], ["shoe_silent"], None)
    assert table.context.now_ms > NOW_MS
    assert GAME.deadline_ms(table.state) is GAME.deadline_ms(dealt().state) is None


def test_the_reminder_to_count_the_stub_never_blocks_and_a_count_clears_it():
    table = Table(count_stub_every=2)
    for due in ([], ["count_stub"], ["count_stub"]):
        table.wager(*HANDS)
        table.pull(DEAL)
        assert reminders(revealed(table)) == due
        confirm(table).finish()
    table.send("count_stub", cards=len(STUB))
    assert (reminders(table), table.hold) == ([], None)
    assert table.send("count_stub", cards=52)["hold"] is None


def test_the_stub_counted_through_the_shoe_is_no_slip_and_completes_the_deck():
    table = confirm(revealed(dealt()))
    table.send("start_stub_count")
    assert table.pull(" ".join(STUB))["stub_read"] == 38
    table.send("count_stub")
    assert (sorted(table.finish()["deck"]), table.alerts) == (sorted(DECK), [])


@pytest.mark.parametrize(
    ("cards", "code"), [(STUB[1:], "short_deck"), ([*STUB, "??"], "long_deck"), ([*STUB[1:], "9d"], "duplicate_card")]
)
def test_a_wrong_stub_holds_the_table(cards, code):
    table = revealed(dealt())
    table.send("start_stub_count")
    table.pull(" ".join(cards))
    table.send("count_stub")
    assert (table.hold, kinds(table)) == (code, [code])


def test_through_the_real_parsers_one_fault_never_pays_wrongly_and_none_never_holds():
    by_fault, by_device = simulate(rounds=480, seed=2)
    assert failures(by_fault) == []
    assert by_fault[NO_FAULT]["rounds"] > 20
    assert sum(counts["held"] for counts in by_device.values()) > 50


def test_bets_cannot_be_opened_again_once_anybody_has_decided():
    table = Table(Sources())
    table.wager(1, 2)
    table.send("close_bets")
    table.decide(stand=1, fold=2)
    for _ in range(2):
        table.send("undo")
    assert table.column("decision") == [None, None]
    assert (table.refused("undo"), table.refused("wager", seat=1, ante=200_00)) == ("nothing_to_undo", "bets_closed")


@pytest.mark.parametrize(("kind", "fields"), [("wager", {"seat": 1, "ante": 200_00}), ("undo", {})])
@pytest.mark.parametrize(("sources", "alerts"), [(Sources(), ["late_wager"]), (Sources(shoe=True), [])])
def test_a_wager_changed_after_bets_reopen_is_late_unless_a_shoe_saw_no_card(sources, alerts, kind, fields):
    table = Table(sources)
    table.wager(1, 2)
    table.send("close_bets")
    table.send("undo")
    assert table.alerts == []
    table.send(kind, **fields)
    assert [alert["kind"] for alert in table.alerts] == alerts

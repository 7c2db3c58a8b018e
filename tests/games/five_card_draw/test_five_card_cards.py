"""The draw, the irregularities, and cards from each kind of source."""

import pytest

from service.games.cards import DECK
from service.games.five_card_draw.game import GAME
from service.games.observations import DeckReady, FaceRead, Fault, Seen, Sources
from service.ledger.stored_events import to_stored
from tests.games.five_card_draw.poker_table import SHOE, WORKED_DEAL, PokerTable, deal_order, deck_from

A, B, DRAWN = "Jd Js Qh 8d 3s", "Kh Kd Kc 4d 9h", "Qh 8d 3s Kc 4d 9h"


def worked_hand(sources=SHOE, drawn=DRAWN):
    table = PokerTable(sources=sources).play("deal").pull(WORKED_DEAL if sources.shoe else "")
    return table.play("bet 20, call, draw 3, draw 3").pull(drawn if sources.shoe else "").play("check, bet 40, call")


def seen(seat, hand):
    return Seen(seat, tuple(hand.split()))


def test_four_cards_are_drawn_only_to_an_ace_and_never_five():
    table = PokerTable().play("deal, check, check")
    assert table.refused("draw", seat=1, cards=5, ace="As") == "draw_limit"
    assert [table.refused("draw", seat=1, cards=4, ace=ace) for ace in (None, "Ks")] == ["needs_ace"] * 2
    assert table.play("draw 4 As").refused("draw", seat=2, cards=4, ace="As") == "duplicate_card"


def test_a_four_card_draw_is_not_checked_against_hidden_cards_until_the_showdown():
    table = PokerTable(sources=SHOE).play("deal").pull(WORKED_DEAL).play("check, check, draw 4 As, draw 0")
    assert table.pull("3c 4c 5c 6c").play("check, check").view["hold"] is None
    assert table.send("show", seat=1).view["hold"]["code"] == "card_mismatch"


def test_a_hand_without_the_ace_that_it_showed_needs_a_supervisor():
    table = PokerTable().play("deal, check, check, draw 4 As, draw 0, check, check")
    assert table.refused("show", seat=1, cards=A.split()) == "needs_supervisor"


def test_six_players_drawing_the_most_they_can_use_exactly_52_cards():
    aces, rest = DECK[-4:], DECK[:-4]
    table = PokerTable([1000] * 6, SHOE, variant="showdown").play("deal").pull(" ".join(aces + rest[:26]))
    table.play(", ".join(f"draw 4 {ace}" for ace in aces))
    assert table.play("draw 3").view["cards_left"] == 3
    table.play("draw 3").pull(" ".join(rest[26:]))
    assert (table.view["cards_read"], table.view["cards_due"]) == (52, 52)
    for seat in range(1, 7):
        table.send("show", seat=seat)
    assert set(table.seat(1)["cards"]) == {"Ac", *rest[26:30]}
    assert set(table.seat(6)["cards"]) == set(rest[-3:])


def test_when_the_deck_runs_out_earlier_discards_finish_the_draw():
    table = PokerTable([1000] * 6, SHOE, variant="lowball").play("deal").pull(" ".join(DECK[:30]))
    table.play(", ".join(["check"] * 6 + ["draw 5"] * 4))
    assert table.view["cards_left"] == 2
    table.play("draw 5, draw 0").pull(" ".join(DECK[30:] + DECK[:3])).play(", ".join(["check"] * 6))
    assert set(table.send("show", seat=5).seat(5)["cards"]) == {*DECK[50:], *DECK[:3]}


def test_a_short_hand_before_any_action_is_a_misdeal_and_the_antes_stay():
    table = PokerTable(sources=SHOE).play("deal").pull("2c 3c 4c").send("short_hand", seat=1)
    assert (table.view["phase"], table.view["pot"]) == ("misdeal", 20_00)
    assert [alert["kind"] for alert in table.alerts] == ["misdeal"]
    table.play("deal").pull(WORKED_DEAL)
    assert (table.view["button"], table.turn, table.view["pot"]) == (2, 1, 20_00)
    assert table.play("check").refused("misdeal") == "had_action"


@pytest.mark.parametrize("moves", ["deal", "deal, bet 20"])
def test_the_button_simply_gets_its_fifth_card(moves):
    table = PokerTable().play(moves).send("short_hand", seat=2)
    assert (table.view["phase"], table.seat(2)["missing"]) == ("betting", 0)


def test_after_action_a_short_hand_draws_enough_to_make_five():
    table = PokerTable().play("deal, check").send("short_hand", seat=1).play("check, draw 2")
    assert table.seat(1)["drew"] == 3
    assert table.refused("short_hand", seat=1) == "already_drew"


def test_turning_a_hand_up_shows_what_it_drew_and_never_a_discard():
    table = worked_hand().send("show", seat=1)
    assert (table.seat(1)["cards"], table.seat(1)["question"]) == (["Qh", "8d", "3s"], "cards")
    assert table.seat(2)["cards"] is None
    assert table.refused("muck", seat=1) == "already_shown"


@pytest.mark.parametrize("hand", ["Jd Jc Qh 8d 3s", "Jd Js 9c 8d 3s", "Jd Kh Qh 8d 3s"])
def test_a_hand_that_does_not_fit_the_shoe_holds_the_table_for_a_supervisor(hand):
    table = worked_hand().show(hand)
    assert (table.view["hold"]["code"], table.alerts[0]["seat"]) == ("card_mismatch", 1)
    assert [table.refused(kind) for kind in ("resume", "undo", "finish")] == ["needs_supervisor"] * 2 + ["held"]
    assert table.send("resume", supervised=True).show(A, B).finish() == [930, 1070]


def test_an_unread_card_fits_any_card_that_was_not_read_elsewhere():
    assert worked_hand(drawn="?? 8d 3s Kc 4d 9h").show(A, B).finish() == [930, 1070]
    assert worked_hand(drawn="?? 8d 3s Kc 4d 9h").show("Jd Js Kc 8d 3s").view["phase"] == "held"


def test_a_face_that_comes_late_takes_its_cards_place():
    table = worked_hand(drawn="Qh 8d ?? Kc 4d 9h").observe(FaceRead("3s", 3))
    assert table.send("show", seat=1).seat(1)["cards"] == ["Qh", "8d", "3s"]


def test_a_wrong_count_holds_the_table_and_shows_no_card():
    table = worked_hand(drawn="Qh 8d Kc 4d 9h").send("show", seat=1)
    assert (table.view["hold"]["code"], table.seat(1)["cards"]) == ("draw_count", None)
    assert table.refused("resume") == "draw_count"
    assert table.send("resume", by_hand=True).show(A, B).finish() == [930, 1070]


def test_a_draw_entered_wrongly_can_be_undone_from_the_hold_that_it_caused():
    table = PokerTable(sources=SHOE, variant="showdown").play("deal").pull(f"{WORKED_DEAL} {DRAWN}")
    assert table.play("draw 3, draw 2").send("show", seat=1).view["phase"] == "held"
    assert table.send("undo").play("draw 3").show(A, B).seat(2)["winner"]


def test_a_burned_card_is_replaced_by_the_next_and_every_card_is_then_confirmed():
    table = worked_hand(drawn="Qh 7c 8d 3s Kc 4d 9h").send("repair", kind="burned", position=12, replaced_by=13)
    assert table.send("show", seat=1).seat(1)["cards"] == []
    assert table.show(A, B).finish() == [930, 1070]


def dealt_hands(table):
    table.send("void", supervised=True, reason="to see")
    return [" ".join(seat["dealt"]) for seat in table.records[0]["seats"]]


@pytest.mark.parametrize("dealt_first", [False, True])
def test_a_card_that_is_burned_after_the_deal_changes_only_its_own_hand(dealt_first):
    table = PokerTable(sources=SHOE).play("deal").pull(WORKED_DEAL).pull("Ac" if dealt_first else "")
    assert table.refused("repair", kind="burned", position=3) == "needs_replacement"
    table.send("repair", kind="burned", position=3, replaced_by=11 if dealt_first else "next")
    assert table.view["phase"] == ("betting" if dealt_first else "dealing")
    table.pull("" if dealt_first else "Ac")
    assert [table.view["positions"][at] for at in (2, 3, 10)] == ["Burned", "Seat 2, card 2", "Seat 1, card 2"]
    table.play("bet 20, call, draw 3, draw 3").pull(DRAWN).play("check, check")
    assert table.show("Jd Ac Qh 8d 3s", B).finish() == [970, 1030]
    assert [alert["kind"] for alert in table.alerts] == ["exposed_card"]


def test_two_burned_cards_are_replaced_in_turn_and_a_replacement_can_be_burned_too():
    table = PokerTable(sources=SHOE).play("deal").pull(WORKED_DEAL)
    for position in (3, 2):
        table.send("repair", kind="burned", position=position, replaced_by="next")
    table.pull("Ac Ad").send("repair", kind="burned").pull("Ah")
    assert dealt_hands(table) == ["Jd Ac 9c 6h 2s", "Ah Kd 8c 5s 2h"]


def test_cards_that_were_dropped_during_the_deal_can_be_burned_in_either_order():
    table = PokerTable(sources=SHOE).play("deal").pull(WORKED_DEAL.replace("Js", "Ac Ad Js"))
    for position in (4, 3):
        table.send("repair", kind="burned", position=position, replaced_by=5)
    assert dealt_hands(table) == ["Jd Js 9c 6h 2s", "Kh Kd 8c 5s 2h"]


@pytest.mark.parametrize(
    ("pulled", "repair", "hand"),
    [
        ("", {"kind": "missed"}, "Jd ?? 9c 6h 2s"),
        ("2h Ac", {"kind": "read_twice", "position": 11}, "Jd Ac 9c 6h 2s"),
        ("Ac", {"kind": "read_twice", "position": 1}, "Kh Kd 8c 5s 2h"),
    ],
)
def test_a_replacement_keeps_its_place_through_a_later_repair(pulled, repair, hand):
    table = PokerTable(sources=SHOE).play("deal").pull(WORKED_DEAL)
    table.send("repair", kind="burned", position=3, replaced_by="next").pull(pulled)
    assert dealt_hands(table.send("repair", supervised=True, **repair))[0] == hand


def test_a_replacement_must_be_a_later_card_that_is_free():
    table = PokerTable(sources=SHOE).play("deal").pull(f"{WORKED_DEAL} Ac")
    table.send("repair", kind="burned", position=5, replaced_by=11)
    for other in (2, 3, 5, 11, 13):
        assert table.refused("repair", kind="burned", position=3, replaced_by=other) == "no_position"
    assert table.refused("repair", kind="missed", replaced_by=4) == "not_burned"


def test_the_hold_for_a_player_who_has_left_advises_what_can_be_done():
    table = PokerTable(stacks=(1000, 1000, 1000)).play("deal, check").send("stop_play", problem="misdeal")
    assert table.view["hold"]["advice"] == (
        "Call the supervisor, who can foul a hand, repair the readings or void the round. "
        "If a player has left, resume and fold that seat."
    )
    assert all(table.may(kind, supervised=True) for kind in ("foul", "repair", "void"))
    table.send("resume", supervised=True).send("fold", seat=3, out_of_turn=True)
    table.play("check").stand_pat().play("check, check").send("stop_play", problem="misdeal")
    assert table.view["hold"]["advice"].endswith("resume and muck that hand.")
    assert table.send("resume", supervised=True).send("muck", seat=2).finish() == [1020, 990, 990]


def test_a_card_read_twice_holds_the_table_until_a_supervisor_strikes_it_out():
    table = PokerTable(sources=SHOE).play("deal").pull("Jd Jd")
    assert (table.view["hold"]["code"], table.view["hold"]["position"]) == ("duplicate_card", 2)
    assert table.refused("repair", kind="read_twice") == "needs_supervisor"
    table.send("repair", kind="read_twice", supervised=True).send("resume", supervised=True).pull(WORKED_DEAL[3:])
    assert table.play("check, check").stand_pat().play("check, check").show("Jd Js 9c 6h 2s").view["hold"] is None


@pytest.mark.parametrize("code", ["link_lost", "restart", "write_failed"])
def test_an_outage_holds_the_table_only_while_cards_may_be_missing(code):
    table = PokerTable(sources=SHOE).observe(Fault(code, "Out.")).play("deal").pull("Jd").observe(Fault(code, "Out."))
    assert table.view["hold"]["code"] == code
    assert table.send("resume", by_hand=True).view["phase"] == "betting"
    assert worked_hand().observe(Fault(code, "Out.")).view["hold"] is None


def test_a_dead_shoe_does_not_stop_the_game():
    assert PokerTable(sources=SHOE).send("deal", shoe_online=False).view["phase"] == "betting"
    assert PokerTable(sources=SHOE).play("deal").send("go_by_hand").view["phase"] == "betting"


def test_cards_pulled_before_the_deal_was_tapped_can_be_taken_into_it():
    table = worked_hand().show(A, B).pull(WORKED_DEAL[:8]).play("finish").pull(WORKED_DEAL[8:])
    assert table.view["out_of_turn"] == 10
    assert table.send("take_cards").view["phase"] == "betting"
    assert len(table.records[0]["deck"]) == 16


def test_a_shufflers_order_gives_the_hands_and_stays_out_of_the_round_before():
    table = PokerTable(sources=Sources(order=True)).observe(DeckReady(deck_from(f"{WORKED_DEAL} {DRAWN}")))
    table.play("deal").observe(DeckReady(DECK)).play("bet 20, call, draw 3, draw 3, check, bet 40, call")
    assert table.send("show", seat=2).seat(2)["cards"] == ["Kc", "4d", "9h"]
    assert [stored.data for stored in map(to_stored, table.events) if stored.sealed] == [{"at_ms": 0}] * 2
    table.show(A, B).play("finish, deal, check, check").stand_pat().play("check, check").send("show", seat=2)
    assert set(table.seat(2)["cards"]) == set(DECK[:10:2])


def test_an_order_that_may_be_for_another_deck_is_not_used():
    late = PokerTable(sources=Sources(order=True)).play("deal").observe(DeckReady(DECK)).play("fold, finish")
    stale = PokerTable(sources=Sources(order=True)).observe(DeckReady(DECK)).observe(Fault("restart", "Out."))
    assert [table.play("deal").view["by_hand"] for table in (late, stale)] == [True, True]


def test_the_dealer_is_reminded_to_count_the_stub_and_may_do_it_through_the_shoe():
    table = PokerTable(sources=SHOE, count_stub_every=1).play("deal").pull(" ".join(DECK[:10])).play("fold, finish")
    assert ([each["code"] for each in table.view["reminders"]], table.may("deal")) == (["count_stub"], True)
    table.send("start_stub_count").pull(" ".join(DECK[10:])).send("count_stub")
    assert (table.view["reminders"], table.view["phase"], table.play("deal").alerts) == ([], "waiting", [])


def test_cards_pulled_with_no_count_started_can_be_counted_as_the_stub():
    table = PokerTable(sources=SHOE).play("deal").pull(" ".join(DECK[:10])).play("fold").pull(" ".join(DECK[10:]))
    assert (table.send("count_stub").view["out_of_turn"], table.view["hold"]) == (0, None)
    assert table.pull(" ".join((*DECK[10:-4], *["3c"] * 4))).send("count_stub").view["hold"]["code"] == "duplicate_card"


def test_a_wrong_stub_count_holds_the_table_for_a_supervisor():
    table = worked_hand().send("count_stub", cards=35)
    assert table.view["hold"]["message"] == "35 cards were counted, and there should be 36."
    assert table.refused("resume") == "needs_supervisor"


def test_a_shoe_that_disagrees_with_the_shuffler_holds_the_table():
    table = PokerTable(sources=Sources(shoe=True, order=True)).observe(DeckReady(DECK)).play("deal").pull("2c 2h")
    assert table.view["hold"]["code"] == "card_mismatch"


def test_with_a_shoe_and_a_camera_nothing_is_asked():
    table = worked_hand(Sources(shoe=True, camera=True)).observe(seen(1, A)).observe(seen(2, B))
    assert table.finish() == [930, 1070]


def test_with_a_camera_alone_the_dealer_confirms():
    table = worked_hand(Sources(camera=True)).observe(seen(1, A)).observe(seen(2, B))
    assert (set(table.seat(1)["seen"]), table.seat(1)["net"], table.may("finish")) == (set(A.split()), None, False)
    assert table.show(A, B).finish() == [930, 1070]


def test_a_camera_that_disagrees_with_the_dealer_holds_the_table_once():
    table = worked_hand(Sources(camera=True)).show(A).observe(seen(1, "Jd Jc Qh 8d 3s"))
    assert table.view["hold"]["code"] == "card_mismatch"
    assert table.send("resume", supervised=True).show(A).observe(seen(1, "Jd Jc Qh 8d 3s")).view["hold"] is None


def test_the_same_card_cannot_be_entered_for_two_seats():
    assert worked_hand(Sources()).show(A).refused("show", seat=2, cards=A.split()) == "duplicate_card"


def test_a_peek_cannot_be_undone_without_a_supervisor_and_an_alert():
    table = worked_hand().send("show", seat=1)
    assert table.refused("undo") == "needs_supervisor"
    assert table.send("undo", supervised=True).seat(1)["cards"] is None
    assert [alert["kind"] for alert in table.alerts] == ["undo_after_showdown"]


def test_a_mucked_hand_is_only_in_the_full_record():
    table = worked_hand().show("muck").observe(seen(1, A))
    assert [(seat["cards"], seat["seen"]) for seat in table.view["seats"]] == [(None, None)] * 2
    assert table.refused("show", seat=2) == "uncalled"
    record = table.play("finish").records[0]
    assert " ".join(card.card for card in GAME.hands(record)[0].cards) == "Jd Js 9c 6h 2s Qh 8d 3s"
    assert not [card for card in DECK if f"'{card}'" in str(GAME.conceal(record))]


def test_amounts_are_marked_as_money_but_a_typed_reason_is_left_alone():
    marked = {
        "Undone: Seat 2 raises to 7.50, all in.": "Undone: Seat 2 raises to ¤7.50, all in.",
        "Seat 6’s stack is changed by -127: out by 2.": "Seat 6’s stack is changed by −¤127.00: out by 2.",
        "The table closes: seat 1 leaves with 5.": "The table closes: seat 1 leaves with ¤5.00.",
        "Seat 1 draws 3.": "Seat 1 draws 3.",
    }
    assert {bare: GAME.mark_amounts(bare) for bare in marked} == marked


def test_a_hand_history_tells_each_seats_story_and_discards():
    record = worked_hand().show(A, B).play("finish").records[0]
    loser, winner = GAME.hands(record)
    assert winner.text == "Button; calls 20; draws 3; bets 40; Three kings; wins 140"
    assert [card.card for card in loser.cards if card.note == "discard"] == ["9c", "6h", "2s"]
    assert [len(line.cards) for line in GAME.hands(GAME.conceal(record))] == [5, 5]


@pytest.mark.parametrize("variant", ["club", "jacks_or_better", "lowball"])
def test_hands_with_different_cards_look_the_same_until_one_is_shown(variant):
    def outside(first, second, drawn):
        table, looks = PokerTable(sources=SHOE, variant=variant), []
        steps = ["deal", *deal_order(first, second).split(), "bet", "call", "draw 4 As", "draw 1", *drawn.split()]
        for step in [*steps, "check", "bet", "fold", "finish"]:
            table.pull(step) if step in DECK else table.play(step)
            looks.append((table.view, list(filter(table.may, GAME.commands)), len(table.events)))
        return looks, table.alerts, GAME.conceal(table.records[0])

    strong = outside("As Ac Ad 2c 3c", "7c 5d 4h 3s 2d", "4c 5c 6c 8c 9c")
    assert strong == outside("2h 4s 6d 9s Jh", "Kc Kd Kh Qs Qd", "Th Ts Td Tc 3h")


@pytest.mark.parametrize("news", ["fold", "draw"])
def test_undoing_a_bet_from_before_a_draw_or_the_end_of_the_hand_raises_an_alert(news):
    table = PokerTable().send("deal")
    table.send("bet", seat=table.turn)
    if news == "draw":
        table.send("call", seat=table.turn).send("draw", seat=table.turn, cards=3)
    else:
        table.send("fold", seat=table.turn)
    assert table.send("undo").alerts == []
    assert [alert["kind"] for alert in table.send("undo").alerts] == ["late_wager"]

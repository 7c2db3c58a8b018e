"""Rounds in which nothing goes wrong."""

import pytest
from pydantic import ValidationError

from service.games.cards import DECK
from service.games.game import NEEDS_SUPERVISOR
from service.games.house.events import SeatPaid
from service.games.observations import DeckReady, FaceRead, Fault, Sources
from service.ledger.stored_events import to_stored
from tests.games.house.felt import DEAL, DEALER, GAME, HANDS, TRUE_PAY, Table, confirm, dealt, revealed

BY_HAND = Sources()
SHUFFLER = Sources(order=True, deck_count=True)
BOTH = SHUFFLER._replace(shoe=True)
TOP = (*DEAL.split(), "Qc")
ORDER = (*TOP, *(card for card in DECK if card not in TOP))


def shuffled(sources, order=ORDER):
    table = Table(sources)
    table.observe(DeckReady(order))
    table.wager(*HANDS)
    table.send("close_bets")
    return table


def test_a_round_goes_from_the_shoe_to_the_payout():
    table = Table()
    table.wager(*HANDS, first3=500)
    assert table.pull("5h")["phase"] == "dealing"  # the first card closes the bets
    assert table.pull(DEAL[3:])["phase"] == "deciding"
    table.decide(stand=1, fold=3)
    table.pull("Qc")
    assert table.column("decision") == ["stand", None, "fold"]
    view = table.send("reveal")
    assert (view["dealer"]["best"], view["dealer"]["hand"]) == (["5s", "5d", "Kd"], "Pair")
    assert table.column("net") == [6000, None, -1500]
    assert table.column("cards") == [["5h", "6d", "7c"], ["Qs", "Jh", "2c"], None]
    assert (table.seat(2)["question"], table.seat(2)["choices"]) == ("discard", ["Qs", "Jh", "2c"])
    assert table.refused("finish") == "question_open"
    table.send("discard", seat=2, card="2c")
    assert [(bet["label"], bet["action"], bet["amount"]) for bet in table.seat(2)["bets"]] == [
        ("Ante", "pay", 1000),
        ("Draw", "pay", 1000),
        ("First 3", "take", 500),
    ]
    record = table.finish()
    assert (record["house_net"], record["staked"], record["held"]) == (-6000, 6500, False)
    assert record["deck"] == list(TOP)
    assert [seat["discard_asked"] for seat in record["seats"]] == ["", "for_pay", ""]
    assert (table.view["phase"], table.view["seats"], table.view["cards_read"]) == ("betting", [], 0)


def test_cards_can_go_out_one_at_a_time():
    table = revealed(dealt(cards="5h Qs 9d 6d Jh 4h 7c 2c 2s " + DEALER, deal="one_at_a_time"))
    assert table.column("cards")[:2] == [HANDS[1].split(), HANDS[2].split()]


def test_a_discard_that_cannot_change_the_pay_is_not_asked_and_is_recorded_as_unknown():
    table = revealed(dealt(), drawn="7d")
    assert (table.seat(2)["question"], table.seat(2)["net"]) == (None, -2000)
    assert table.finish()["seats"][1]["discard"] is None


@pytest.mark.parametrize(("rules", "watched"), [({"ask_discard": "always"}, ()), ({}, (2,))])
def test_every_discard_is_asked_by_the_setting_or_for_a_seat_on_watch(rules, watched):
    table = dealt(**rules)
    table.context = table.context._replace(watched=frozenset(watched))
    revealed(table, drawn="7d")
    assert table.column("question") == [None, "discard", None]
    table.send("discard", seat=2, card="Jh")
    assert table.finish()["seats"][1]["discard_asked"] == "always"


def test_a_full_round_takes_seven_taps():
    table = Table()
    table.open(GAME.carry(table.state) | {"wagers": [[seat, 1000, 500] for seat in range(1, 8)]})
    table.send("repeat_wagers")
    table.pull("5h 6d 7c Qs Jh 2c 9d 4h 2s Ks 3h 8d 2d 7s Jc 3c 9h Ah 4c 9s Kh " + DEALER)
    table.decide(stand=1, fold=3)
    table.pull("Qc Kc 4d 6s 2h")
    table.send("reveal")
    assert [seat["seat"] for seat in table.view["seats"] if seat["question"]] == [2, 4]
    table.send("discard", seat=2, card="2c")
    table.send("discard", seat=4, card="3h")
    table.finish()
    assert sum(event.type not in ("card_read", "bets_closed") for event in table.last_events) == 7


@pytest.mark.parametrize("wager", [{"ante": 499}, {"ante": 50_001}, {"first3": 99}, {"first3": 10_001}])
def test_a_wager_outside_the_limits_is_refused(wager):
    assert Table().refused("wager", **{"seat": 1, "ante": 1000} | wager) == "outside_limits"


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("wager", {"seat": 8, "ante": 1000}),
        ("wager", {"seat": True, "ante": 1000}),
        ("show", {"seat": 1, "cards": ["As", "as", "2c"]}),
        ("show", {"seat": "dealer", "cards": ["As", "Ks", "2c"]}),
        ("show", {"seat": 1, "cards": ["As", "Ks", "2c"], "drawn": "3c"}),
        ("void", {"reason": " "}),
    ],
)
def test_a_malformed_command_never_reaches_the_game(kind, fields):
    with pytest.raises(ValidationError):
        GAME.commands[kind].model_validate(fields)


def test_wagers_are_not_repeated_outside_new_limits():
    table = confirm(revealed(dealt()))
    table.rules = GAME.rules(limits={"ante": (2000, 5000)})
    table.finish()
    assert table.refused("repeat_wagers") == "outside_limits"


def test_repeating_the_wagers_keeps_a_seat_that_was_changed_first():
    table = Table()
    table.open(GAME.carry(table.state) | {"wagers": [[1, 1000, 500], [2, 100, 0], [3, 2500, 0]]})
    assert table.refused("repeat_wagers") == "outside_limits"
    table.send("wager", seat=2, ante=500, first3=0)
    table.send("repeat_wagers")
    assert table.column("ante") == [1000, 500, 2500]


def test_commands_out_of_turn_name_their_cause():
    table = Table()
    assert [table.refused(kind) for kind in ("reveal", "close_bets", "resume")] == [
        "bets_open",
        "no_wagers",
        "not_held",
    ]
    table = dealt(cards="5h 6d")
    assert table.refused("wager", seat=4, ante=1000) == "bets_closed"
    assert table.refused("reveal") == "still_dealing"
    assert table.refused("decide", seat=4, decision="fold") == "no_such_seat"
    assert table.refused("void", reason="no") == NEEDS_SUPERVISOR
    table = revealed(dealt())
    assert table.refused("decide", seat=3, decision="stand") == "revealed"
    assert table.refused("discard", seat=1, card="5h") == "no_draw"
    assert table.refused("discard", seat=2, card="Qc") == "not_the_discard"
    assert table.refused("show", seat=3, cards=HANDS[3].split()) == "folded"


def test_undo_takes_back_one_step_at_a_time_until_a_card_is_read():
    table = Table()
    table.wager(1, 2)
    table.send("close_bets")
    assert table.send("undo")["phase"] == "betting"
    assert table.view["undo"] == "Seat 2 wagers Ante ¤10.00."
    table.send("undo")
    table.pull("5h")
    table.decide(fold=1, stand=1)
    table.send("undo")
    assert table.column("decision") == ["fold"]
    table.send("undo")
    assert table.refused("undo") == "nothing_to_undo"


def test_a_seat_is_paid_once_and_then_only_the_difference():
    table = revealed(dealt())
    assert table.refused("mark_paid", seat=2) == "question_open"
    table.send("discard", seat=2, card="Qs")
    table.send("mark_paid", seat=2)
    assert table.refused("mark_paid", seat=2) == "already_paid"
    table.send("discard", seat=2, card="2c")
    assert [table.seat(2)[key] for key in ("paid", "paid_net", "net", "owed")] == [False, -2000, 2000, 4000]
    table.send("mark_paid", seat=2)
    assert table.events[-1] == SeatPaid(seat=2, amount=4000)
    table.send("mark_paid", seat=2, paid=False)
    assert [table.seat(2)[key] for key in ("paid_net", "owed")] == [-2000, 4000]
    table.send("mark_paid", seat=2, paid=False)
    assert [table.seat(2)[key] for key in ("paid_net", "owed")] == [None, 2000]
    assert table.finish()["seats"][1]["answers_changed"] == 1


@pytest.mark.parametrize(
    ("unread", "dealer_asked", "questions"),
    [
        ("9d", None, [None, "discard", None]),  # in a folded hand
        ("6d", None, ["cards", "discard", None]),
        ("8c", "cards", [None, None, None]),
    ],
)
def test_an_unread_card_keeps_its_place_and_is_asked_for_where_it_matters(unread, dealer_asked, questions):
    table = revealed(dealt(cards=DEAL.replace(unread, "??")))
    assert (table.view["dealer"]["question"], table.column("question")) == (dealer_asked, questions)
    assert confirm(table).column("net") == TRUE_PAY


def test_an_unread_card_that_cannot_matter_stays_unobserved():
    table = Table()
    table.wager(1)
    table.pull("2c 7d ?? As Ad Ah Kc")
    table.decide(stand=1)
    table.send("reveal")
    record = table.finish()
    assert (record["seats"][0]["cards"], record["seats"][0]["net"]) == (["2c", "7d", "??"], -2000)
    assert [card.source for card in GAME.hands(record)[1].cards] == ["read", "read", "unobserved"]


def test_an_unread_discard_is_turned_over_for_a_first_3_wager():
    table = confirm(revealed(dealt(cards=DEAL.replace("2c", "??"), first3=500)))
    assert (table.seat(2)["question"], table.seat(2)["any_card"]) == ("discard", True)
    table.send("discard", seat=2, card="Td")
    seat = table.finish()["seats"][1]
    assert (seat["first3_net"], seat["sources"]) == (3000, {"Qs": "shoe", "Jh": "shoe", "Qc": "shoe", "Td": "typed"})


def test_a_withheld_face_fills_its_place():
    table = dealt(cards=DEAL.replace("Kd", "??"))
    table.observe(FaceRead("Kd", 1))
    assert revealed(table).view["dealer"]["cards"] == DEALER.split()


def test_with_no_device_every_decision_and_card_is_entered():
    table = dealt(BY_HAND)
    table.decide(stand=1, fold=3)
    assert table.refused("reveal") == "undecided"
    assert revealed(table).column("question") == ["cards", "cards", None]
    assert confirm(table).column("net") == TRUE_PAY
    seat = table.finish()["seats"][1]
    assert (seat["cards"], seat["drawn"], sorted(seat["final"])) == (["??"] * 3, "??", ["Jh", "Qc", "Qs"])


def test_with_no_device_a_first_3_wager_needs_the_drawn_card_and_the_discard():
    table = confirm(revealed(dealt(BY_HAND, first3=500)))
    assert (table.seat(2)["question"], table.seat(2)["choices"]) == ("drawn", ["Qs", "Jh", "Qc"])
    table.show(2, "Qs Jh Qc", drawn="Qc")
    assert table.seat(2)["question"] == "discard"
    table.send("discard", seat=2, card="Kc")
    assert (table.seat(2)["first3_hand"], table.seat(2)["net"]) == ("Straight", 5000)


def test_on_kept_cards_the_discard_is_never_entered_and_the_drawn_card_only_for_a_pair():
    table = confirm(revealed(dealt(BY_HAND, first3=500, paytables={"first3_on": "kept_cards"})))
    assert table.seat(2)["question"] == "drawn"
    table.show(2, "Qs Jh Qc", drawn="Jh")
    assert table.seat(2)["net"] == 2500
    table.show(2, "Qs Jh 3c")
    assert table.seat(2)["net"] == -2500


def test_a_round_closed_with_the_shoe_offline_goes_by_hand_and_the_next_does_not():
    table = Table()
    table.context = table.context._replace(shoe_online=False)
    table.wager(*HANDS)
    view = table.send("close_bets")
    assert (view["phase"], view["by_hand"], view["default_decision"]) == ("deciding", True, None)
    assert confirm(revealed(table)).finish()["source"] == "typed"
    assert not table.view["by_hand"]


def test_with_the_order_known_a_table_needs_no_shoe():
    table = revealed(shuffled(SHUFFLER))
    table.send("discard", seat=2, card="2c")
    assert table.column("net") == TRUE_PAY
    assert table.finish()["deck"] == list(ORDER)


def test_the_next_decks_order_stays_out_of_this_rounds_history():
    table = shuffled(SHUFFLER)
    table.observe(DeckReady(ORDER[::-1]))
    record = confirm(revealed(table)).finish()
    assert record["deck"] == list(ORDER)
    assert [to_stored(event).data for event in table.last_events if event.type == "deck_ready"] == [{}, {}]
    table.open(GAME.carry(table.state))  # as when the limits change between rounds
    table.wager(*HANDS)
    table.send("close_bets")
    assert revealed(table).seat(1)["cards"] == list(ORDER[:-4:-1])


def test_an_order_is_used_once():
    table = shuffled(SHUFFLER)
    confirm(revealed(table)).finish()
    assert [reminder["code"] for reminder in table.view["reminders"]] == ["no_order"]


def test_a_round_that_ends_before_the_deal_takes_its_inherited_order_with_it():
    table = shuffled(SHUFFLER)
    table.observe(DeckReady(ORDER[::-1]))
    confirm(revealed(table)).finish()
    table.rule("void")
    assert table.carried["order"] == []


def test_an_order_that_may_be_stale_makes_its_round_unverified_unless_a_shoe_checks_it():
    for sources, unverified in ((SHUFFLER, True), (BOTH, False)):
        table = Table(sources)
        table.observe(DeckReady(ORDER))
        table.observe(Fault("link_lost", "The link was lost."))
        table.wager(1)
        assert table.send("close_bets")["unverified"] == unverified


def test_the_order_fills_in_a_card_that_the_shoe_could_not_read():
    table = shuffled(BOTH)
    table.pull(DEAL.replace("6d", "??"))
    assert revealed(table).seat(1)["net"] == 3000


def test_an_order_that_comes_just_after_bets_close_is_checked_by_the_shoe():
    table = dealt(BOTH, cards="")
    table.observe(DeckReady(ORDER))
    table.pull(DEAL)
    assert confirm(revealed(table)).finish()["source"] == "shoe+shuffler"


def test_the_shoe_and_the_order_check_each_other():
    table = shuffled(BOTH)
    table.pull(DEAL.replace("Jh ", ""))
    assert (table.hold, table.view["hold"]["position"], len(table.alerts)) == ("card_mismatch", 5, 1)
    table.send("repair", supervised=True, kind="missed", position=5)
    table.send("resume", supervised=True)
    assert confirm(revealed(table)).column("net") == TRUE_PAY

"""The camera, and cards that are not where they were dealt."""

from itertools import combinations, product

import pytest

from service.games.observations import Fault, Seen, Sources
from tests.games.house.felt import DEAL, DEALER, HANDS, TRUE_PAY, confirm, dealt, revealed

CAMERA, WITH_SHOE = Sources(camera=True), Sources(shoe=True, camera=True)
FACE_UP = {"dealer": DEALER, 1: HANDS[1], 2: "Qs Jh Qc"}


def see(table, place, cards):
    return table.observe(Seen(place, tuple(cards.split())))


def see_all(table):
    for place, cards in FACE_UP.items():
        see(table, place, cards)
    return table


@pytest.mark.parametrize("by_camera", [False, True])
def test_every_swap_between_hands_is_caught_when_it_is_shown(by_camera):
    held = {"dealer": DEALER, 1: HANDS[1], 2: f"{HANDS[2]} Qc", 3: HANDS[3]}
    swaps = [
        (place, mine, other, theirs)
        for place, other in product(FACE_UP, held)
        if place != other
        for mine, theirs in product(FACE_UP[place].split(), held[other].split())
    ]
    assert len(swaps) == 103
    for place, mine, other, theirs in swaps:
        table = revealed(dealt(WITH_SHOE))
        cards = FACE_UP[place].replace(mine, theirs)
        see(table, place, cards) if by_camera else table.show(place, cards)
        (alert,) = table.alerts
        assert table.hold == alert["kind"] == "card_mismatch"
        where = "the dealer" if other == "dealer" else f"seat {other}"
        assert f"{theirs} was {'drawn by' if theirs == 'Qc' else 'dealt to'} {where}." in alert["after_round"]


def test_a_swap_is_caught_behind_an_unread_card():
    table = revealed(dealt(cards=DEAL.replace("7c", "??")))
    table.show(1, "5h 6d 4h")
    assert table.hold == "card_mismatch"


def test_a_mismatch_looks_the_same_whether_the_card_was_folded_or_never_dealt():
    outside = []
    for card in ("4h", "4c"):
        table = revealed(dealt())
        refusal = table.refused("discard", seat=2, card=card)
        view = table.show(1, f"5h 6d {card}")
        outside.append((refusal, view, table.allowed, [alert | {"after_round": ""} for alert in table.alerts]))
    assert outside[0] == outside[1]


def test_the_showdown_looks_the_same_whatever_was_folded():
    unread = DEAL.replace("7c", "??")
    one, other = (revealed(dealt(cards=unread.replace(HANDS[3], folded))) for folded in ("4h 4s 4d", "As ?? Ah"))
    assert (one.view, one.allowed) == (other.view, other.allowed)
    assert confirm(one).view == confirm(other).view


def test_keeping_the_discard_and_not_the_drawn_card_is_a_mismatch():
    table = revealed(dealt())
    table.show(2, HANDS[2])
    assert table.hold == "card_mismatch"


def test_one_card_entered_in_two_hands_holds_and_the_other_hands_are_offered_again():
    table = revealed(dealt(Sources()))
    table.show("dealer", DEALER)
    table.show(1, "5s 6d 7c")
    assert table.hold == "duplicate_card"
    assert table.send("resume", supervised=True)["dealer"]["confirm"] == [DEALER.split()]
    assert confirm(table).column("net") == TRUE_PAY


def test_the_camera_is_ignored_while_the_cards_are_face_down():
    table = dealt(WITH_SHOE)
    stored = len(table.events)
    assert len(see_all(table).events) == stored


def test_beside_a_shoe_the_camera_answers_the_discard():
    table = see_all(revealed(dealt(WITH_SHOE)))
    assert table.column("net") == TRUE_PAY
    stored = len(table.events)
    assert len(see_all(table).events) == stored
    seat = table.finish()["seats"][1]
    assert (seat["discard"], seat["discard_asked"]) == ("2c", "camera")


def test_part_of_a_hand_or_one_with_its_discard_turned_over_answers_nothing():
    table = revealed(dealt(WITH_SHOE))
    for cards in (*map(" ".join, combinations(FACE_UP[2].split(), 2)), "Qs Jh 2c Qc"):
        see(table, 2, cards)
        assert (table.hold, table.seat(2)["question"]) == (None, "discard")


def test_the_camera_confirms_an_unverified_round():
    table = dealt(WITH_SHOE)
    table.observe(Fault("restart", "The service restarted."))
    table.send("resume")
    assert see_all(revealed(table)).column("net") == TRUE_PAY


def test_the_camera_alone_is_not_believed_about_a_card_that_the_shoe_missed():
    table = see_all(revealed(dealt(WITH_SHOE, DEAL.replace("7c", "??"))))
    assert [table.seat(1)[key] for key in ("question", "confirm", "net")] == ["cards", [HANDS[1].split()], None]


def test_the_camera_catches_a_discard_answered_in_the_players_favour():
    table = revealed(dealt(WITH_SHOE))
    table.send("discard", seat=2, card="2c")
    see(table, 2, "2c Jh Qc")
    assert table.hold == "card_mismatch"


def test_a_hand_that_changes_after_it_is_turned_over_holds():
    table = see_all(revealed(dealt(WITH_SHOE)))
    see(table, 2, "2c Qs Qc")
    assert table.hold == "card_mismatch"


@pytest.mark.parametrize("seat", [3, 6])
def test_a_hand_face_up_at_a_seat_out_of_play_holds_once(seat):
    table = revealed(dealt(WITH_SHOE))
    see(table, seat, HANDS[3])
    assert table.hold == "card_mismatch"
    table.send("resume", supervised=True)
    assert see(table, seat, HANDS[3])["hold"] is None


def test_the_dealer_can_overrule_the_cameras_discard_and_that_is_recorded():
    table = revealed(dealt(WITH_SHOE))
    see(table, 2, "2c Jh Qc")
    table.send("discard", seat=2, card="2c")
    seat = table.finish()["seats"][1]
    assert (seat["net"], seat["camera_overruled"], seat["discard_asked"]) == (2000, ["2c", "Jh", "Qc"], "for_pay")


def test_with_a_camera_alone_the_dealer_confirms_or_overrules_each_reading():
    table = revealed(dealt(CAMERA))
    see(table, 1, "5h 6d 7s")
    see(table, 2, FACE_UP[2])
    assert table.column("net") == [None, None, -1000]
    assert table.column("confirm") == [[["5h", "6d", "7s"]], [["Qs", "Jh", "Qc"]], None]
    one, two, _ = confirm(table).finish()["seats"]
    assert (one["camera_overruled"], one["sources"]) == (
        ["5h", "6d", "7s"],
        {"5h": "camera", "6d": "camera", "7c": "typed"},
    )
    assert (two["camera_overruled"], two["net"]) == (None, 2000)


def test_a_camera_that_disagrees_with_typed_cards_has_them_asked_again_once():
    table = confirm(revealed(dealt(CAMERA)))
    see(table, 1, "5h 6d 8d")
    assert (table.seat(1)["question"], table.hold) == ("cards", None)
    table.show(1, HANDS[1])
    see(table, 1, "5h 6d 9c")
    assert table.column("net") == TRUE_PAY

"""A stub that is counted at the showdown is checked against the cards that the dealer enters, whichever comes first."""

import pytest

from service.games.alerts import AlertRaised
from service.games.cards import DECK
from tests.support.bad_night import ACES, DEALERS_CARDS, KINGS, POKER, STRAIGHT, Night
from tests.support.bench import SHOE, SUPERVISOR

POKER_WITH_SHOE = f"{POKER}, devices: [{{driver: beetek, port: shoe}}]"
POKER_HANDS = {1: ACES.split(), 2: KINGS.split()}
HOUSE_HANDS = {"dealer": DEALERS_CARDS, 1: STRAIGHT.split()}


@pytest.fixture
def night(tmp_path):
    night = Night(tmp_path)
    yield night
    night.check()
    night.ledger.close()


def deal_poker_by_hand(night):
    night.start(POKER_WITH_SHOE)
    night.run([("sit_down", {"seat": seat, "amount": 500_00}) for seat in (1, 2)])
    night.run([("move_button", {"seat": 2}), ("deal", {}), ("go_by_hand", {})])


def each_seat(night, kind, **fields):
    night.run([(kind, {"seat": seat, **fields}) for seat in (1, 2)])


def five_card_showdown(night):
    deal_poker_by_hand(night)
    each_seat(night, "check")
    each_seat(night, "draw", cards=0)
    each_seat(night, "check")
    return POKER_HANDS


def house_showdown(night, decision="stand"):
    night.start(SHOE)
    night.run([("wager", {"seat": 1, "ante": 1000, "first3": 500}), ("close_bets", {}), ("go_by_hand", {})])
    night.run([("decide", {"seat": 1, "decision": decision}), ("reveal", {})])
    return HOUSE_HANDS


def stub_after(hands, *others):
    dealt = [*(card for hand in hands.values() for card in hand), *others]
    return [card for card in DECK if card not in dealt]


def count(night, stub):
    night.send("start_stub_count")
    night.pull(" ".join(stub))
    return night.send("count_stub")["hold"]


def enter(night, hands):
    """Enters the hands until the table is held, and gives the hold."""
    for place, cards in hands.items():
        if hold := night.send("show", seat=place, cards=cards)["hold"]:
            return hold
    return None


every_game = pytest.mark.parametrize("showdown", [five_card_showdown, house_showdown])


@every_game
@pytest.mark.parametrize("stub_first", [False, True])
def test_a_stub_with_a_card_that_is_entered_holds_the_table_until_a_supervisor_resumes(night, showdown, stub_first):
    hands = showdown(night)
    twice = hands[1][0]
    stub = [twice, *stub_after(hands)[1:]]
    if stub_first:
        assert count(night, stub) is None
        hold = enter(night, hands)
    else:
        assert enter(night, hands) is None
        hold = count(night, stub)
    assert hold["code"] == "duplicate_card"
    assert twice not in hold["message"]
    assert [entry.data["kind"] for entry in night.ledger.entries(AlertRaised.type)] == ["duplicate_card"]

    assert night.refused("resume") == "needs_supervisor"
    night.send("resume", SUPERVISOR)
    assert enter(night, hands) is None
    night.send("finish")
    assert night.closed().record["status"] == "finished"


@every_game
def test_a_true_stub_is_accepted_before_and_after_the_cards(night, showdown):
    hands = showdown(night)
    assert count(night, stub_after(hands)) is None
    assert enter(night, hands) is None
    assert count(night, stub_after(hands)) is None


@every_game
def test_a_stub_is_remembered_over_a_restart_and_a_hold_for_another_card(night, showdown):
    hands = showdown(night)
    stub = stub_after(hands)
    count(night, stub)
    for mistyped in stub[:2]:
        night.start(POKER_WITH_SHOE if showdown is five_card_showdown else SHOE)
        assert enter(night, {1: [mistyped, *hands[1][1:]]})["code"] == "duplicate_card"
        night.send("resume", SUPERVISOR)


@pytest.mark.parametrize("stub_first", [False, True])
def test_a_discard_that_is_entered_is_checked_too(night, stub_first):
    hands = house_showdown(night, "draw")
    enter(night, hands)
    stub = stub_after(hands, "As")
    if stub_first:
        count(night, stub)
    hold = night.send("discard", seat=1, card="Qs")["hold"]
    assert bool(hold) == stub_first
    assert (hold or count(night, stub))["code"] == "duplicate_card"


def test_a_hand_whose_entry_was_undone_says_nothing_of_the_stub(night):
    hands = five_card_showdown(night)
    stub = stub_after(hands)
    enter(night, {1: stub[:5]})
    night.send("undo")
    assert count(night, stub) is None


def test_a_card_that_is_drawn_from_a_counted_stub_after_an_undo_is_accepted(night):
    hands = five_card_showdown(night)
    stub = stub_after(hands)
    count(night, stub)
    night.run([("undo", {})] * 3)
    night.send("draw", seat=2, cards=1)
    each_seat(night, "check")
    assert enter(night, {2: [stub[0], *hands[2][1:]]}) is None


def test_where_the_shoe_read_the_deal_a_hold_does_not_tell_the_stub_from_a_folded_hand(night):
    night.start(SHOE)
    night.run([("wager", {"seat": seat, "ante": 1000}) for seat in (1, 2)])
    night.send("close_bets")
    dealt = ["??", "6d", "7c", "Ah", "Jc", "3s", *DEALERS_CARDS]
    night.pull(" ".join(dealt))
    night.run([("decide", {"seat": 1, "decision": "stand"}), ("decide", {"seat": 2, "decision": "fold"})])
    night.send("reveal")
    assert count(night, stub_after({1: dealt}, "5h")) is None
    holds = []
    for guess in ("Qs", "Jc"):
        holds.append(enter(night, {1: [guess, "6d", "7c"]}))
        night.send("resume", SUPERVISOR)
    assert holds[0] == holds[1]
    assert holds[0]["code"] == "card_mismatch"

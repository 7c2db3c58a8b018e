"""The pots of a hand that is corrected by its nets, and the amount at which a pot is approved."""

from random import Random

import pytest

from service.games.five_card_draw.game import GAME
from service.games.five_card_draw.pots_by_nets import awards_for
from service.games.five_card_draw.settlement import settle
from tests.games.five_card_draw.poker_table import PokerTable
from tests.games.five_card_draw.test_five_card_properties import short_deck
from tests.support.bad_night import ACES, BY_HAND, KINGS, NOTHING, POKER, STRAIGHT, poker_steps

QUEENS = "Qc Qd 9d 5d 2d"


def correct(night, nets, **fields):
    """Gives each pot's amount, winners and refunds, in whole chips."""
    seats = [{"seat": seat, "net": round(net * 100)} for seat, net in nets.items()]
    night.adjust("correct", target_round=1, reason=str(nets), seats=seats, **fields)

    def by_seat(shares):
        return {share["seat"]: share["amount"] / 100 for share in shares}

    pots = night.closed().record["pots"]
    return [(pot["amount"] / 100, by_seat(pot["won"]), by_seat(pot["returned"])) for pot in pots]


def outcomes(night):
    return [seat["outcome"] for seat in night.closed().record["seats"]]


@pytest.fixture
def side_pot(night):
    """Seat 1 wins a main pot of 600, and seat 2 a side pot of 100 from seat 3."""
    night.start(POKER)
    for seat, amount in ((1, 200_00), (2, 500_00), (3, 500_00)):
        night.send("sit_down", seat=seat, amount=amount)
    night.run([("move_button", {"seat": 3}), ("deal", {}), ("all_in", {"seat": 1})])
    night.run([("raise", {"seat": 2, "to": 240_00}), ("call", {"seat": 3})])
    night.run(("draw", {"seat": seat, "cards": 0}) for seat in (1, 2, 3))
    night.run(("check", {"seat": seat}) for seat in (2, 3))
    night.run(("show", {"seat": seat, "cards": hand.split()}) for seat, hand in enumerate((ACES, KINGS, QUEENS), 1))
    night.send("finish")
    return night


def test_a_side_pot_has_its_winner_even_if_that_seat_lost_on_the_hand(side_pot):
    assert correct(side_pot, {2: -250, 3: -150}) == [(600, {1: 600}, {}), (100, {3: 100}, {})]
    assert outcomes(side_pot) == ["win", "lose", "win"]
    assert correct(side_pot, {2: -200, 3: -200}) == [(600, {1: 600}, {}), (100, {2: 50, 3: 50}, {})]
    assert correct(side_pot, {1: 100, 2: 150, 3: -250}) == [(600, {1: 300, 2: 300}, {}), (100, {2: 100}, {})]
    assert correct(side_pot, {1: 400, 2: -150}) == [(600, {1: 600}, {}), (100, {2: 100}, {})]
    assert outcomes(side_pot) == ["win", "win", "lose"]


def test_a_bet_that_was_smaller_than_the_record_says_is_not_a_win(side_pot):
    assert correct(side_pot, {2: -160, 3: -240}) == [(600, {1: 600}, {}), (100, {2: 90}, {3: 10})]
    assert outcomes(side_pot) == ["win", "win", "lose"]


def test_a_raked_pot_that_is_split_has_two_winners(night):
    night.start(f"{POKER}, rake: {{percent: 5, cap: 10}}")
    night.run(poker_steps())
    assert correct(night, {1: -3, 6: -4}) == [(140, {1: 67, 6: 66}, {})]
    assert outcomes(night) == ["win", "win"]
    assert correct(night, {1: -5, 6: -5}, rake=10_00) == [(140, {1: 65, 6: 65}, {})]


@pytest.mark.parametrize("seed", range(40))
def test_the_nets_of_other_cards_give_the_winners_that_those_cards_give(seed):
    random = Random(seed)
    stacks = [random.choice([11, 25, 47, 133, 400]) for _ in range(random.randint(2, 6))]
    table = PokerTable(stacks, cash=True, rake={"percent": 5, "cap": 9}).play("deal")
    while table.view["phase"] == "betting":
        table.play("all_in" if table.may("all_in") else "call" if table.may("call") else "check")
    showdown = table.stand_pat().state

    def settlement():
        deck = short_deck(random)
        table.state = showdown
        hands = [deck[at * 5 : at * 5 + 5] for at in range(len(stacks))]
        return settle(table.show(*map(" ".join, hands)).state)

    played = settlement()
    true = settlement()
    nets = {seat.number: true.net(seat) for seat in true.play.dealt}
    awards = awards_for(played, nets, true.rake, GAME.rules().smallest_chip)
    assert [(award.amount, set(award.won)) for award in awards] == [
        (award.amount, set(award.won)) for award in true.awards
    ]


def test_a_pot_is_approved_at_what_the_felt_says_to_pay(night):
    night.start(f"{POKER}, approve_payouts_above: 50")
    night.run(list(poker_steps())[:-1])
    assert night.preview("approve_payout")["facts"]["to_pay"] == {"1": 140_00}


def test_a_lost_side_bet_is_not_taken_off_what_is_approved(night):
    night.start(f"{BY_HAND}, approve_payouts_above: 50")
    view = night.showdown({1: (100_00, 5_00, "Ah Jc 3s"), 2: (10_00, 0, NOTHING), 3: (10_00, 0, STRAIGHT)})
    assert [(bet["action"], bet["amount"]) for bet in view["seats"][0]["bets"]] == [
        ("pay", 100_00),
        ("pay", 100_00),
        ("take", 5_00),
    ]
    assert night.preview("approve_payout")["facts"]["to_pay"] == {"1": 200_00}

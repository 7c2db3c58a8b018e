"""A stub that is counted after Finish is checked against the hands of the round that left it."""

import pytest

from service.games.cards import DECK
from tests.games.five_card_draw.poker_table import WORKED_DEAL
from tests.support.bench import SHOE, SUPERVISOR, Bench


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path)
    with bench.ledger:
        yield bench


def five_card_hand(bench):
    bench.start(SHOE.replace("three_card_draw", "five_card_draw"))
    for seat in (1, 2):
        bench.send("sit_down", seat=seat)
    bench.send("deal")
    bench.pull(WORKED_DEAL)
    for kind, fields in (("check", {}), ("draw", {"cards": 0}), ("check", {}), ("show", {})):
        for seat in (1, 2):
            bench.send(kind, seat=seat, **fields)
    bench.send("finish")
    return WORKED_DEAL.split()


def house_round(bench):
    bench.start()
    bench.play()
    return ["5h", "6d", "7c", "Kd", "9s", "4c", "2h"]


def hold_after_counting(bench, cards):
    bench.send("start_stub_count")
    bench.pull(" ".join(cards))
    hold = bench.send("count_stub")["hold"]
    return hold and hold["code"]


@pytest.mark.parametrize("play", [five_card_hand, house_round])
def test_a_stub_with_a_card_that_was_just_shown_holds_the_table(bench, play):
    shown = play(bench)
    stub = [card for card in DECK if card not in shown]
    assert hold_after_counting(bench, stub) is None
    assert hold_after_counting(bench, DECK) is None  # the cards have been gathered up
    assert hold_after_counting(bench, [shown[0], *stub[1:]]) == "duplicate_card"
    assert shown[0] not in bench.view["hold"]["message"]


def test_a_round_from_paper_says_nothing_of_the_stub(bench):
    shown = house_round(bench)
    hand = {"seat": 1, "ante": 1000, "decision": "fold", "cards": ["As", "Ks", "3d"]}
    played_at_ms = next(bench.ledger.entries("round_closed")).time_ms - 3_600_000
    bench.send("enter_paper_round", SUPERVISOR, reason="An outage.", played_at_ms=played_at_ms, seats=[hand])
    assert hold_after_counting(bench, [card for card in DECK if card not in shown]) is None

"""The tablet follows from the game file."""

from playwright.sync_api import expect

from tests.support.tablet import Tablet
from tests.support.three_card_tablet import nets

SEATS = range(1, 8)
# Seats 1, 4 and 6 have a straight, a pair and an ace. Seats 2, 3 and 7 are below queen-six-four.
HANDS = "5h 6d 7c  2s 7d Jc  2d 4s 8h  Qs Qh 3d  3c 8s Kh  Ah Th 6c  2c 6s Td"


def signs(tablet, seat):
    return tablet.seat(seat).locator(".sign").all_inner_texts()


def lines(tablet, seat):
    return [" ".join(text.split()) for text in tablet.seat(seat).locator(".line").all_inner_texts()]


def test_a_full_round_of_three_card_poker_takes_six_taps(open_page, house):
    tablet = Tablet(open_page, house, "Poker")
    for seat in SEATS:
        tablet.send("wager", seat=seat, ante=1000, pair_plus=500)
    tablet.send("close_bets")
    tablet.send("void", who="supervisor", reason="To leave wagers to repeat")
    expect(tablet.page.locator(".printed")).to_contain_text("Dealer qualifies with queen high")

    tablet.tap("Same wagers")
    tablet.look("poker-betting")
    tablet.pull(f"{HANDS}  Js 9d 4c")
    tablet.says("A seat that is not marked counts as Play")
    for seat in (2, 3, 7):
        tablet.tap("Fold", tablet.seat(seat))
    tablet.look("poker-deciding")
    tablet.tap("Reveal")
    expect(tablet.page.locator(".dealer")).to_contain_text("Does not qualify")
    tablet.look("poker-showdown")
    assert signs(tablet, 1) == ["PUSH", "PAY £50"]
    assert lines(tablet, 1) == ["Play £10", "Ante £10", "Ante Bonus £10", "Pair Plus £30", "Net +£50"]
    assert signs(tablet, 5) == ["TAKE £5", "PUSH", "PAY £10"]
    tablet.tap("Finish round")
    assert tablet.taps == 6
    assert nets(tablet.finished(2)) == {1: 5000, 2: -1500, 3: -1500, 4: 1500, 5: 500, 6: 500, 7: -1500}


def test_a_game_that_no_code_knows_is_dealt_from_a_shoe(open_page, house):
    tablet = Tablet(open_page, house, "A")
    for seat in (1, 2, 3, 4):
        tablet.tap(tablet.seat(seat))
        tablet.tap("£10", tablet.page.get_by_role("group", name="Ante"))
    expect(tablet.seat(4)).to_contain_text("£10Blind£10Ante")
    tablet.look("a-betting")
    tablet.pull("5h 6d 7c  2s 7d Jc  Ad 4s 8h  Qs Qh 3d  Ks 9d 4c")
    for seat, decision in ((1, "Raise 3"), (2, "Fold"), (3, "Raise 2")):
        tablet.tap(decision, tablet.seat(seat))
    tablet.look("a-deciding")
    tablet.tap("Reveal")
    expect(tablet.page.locator(".dealer .card")).to_have_count(3)
    tablet.says("Take and pay")
    tablet.look("a-showdown")
    assert lines(tablet, 1) == ["Ante £10", "Blind £40", "Raise £30"]
    expect(tablet.seat(3)).to_contain_text("Only Raise")
    assert lines(tablet, 3) == ["Blind £10", "Excess £10", "Ante £10", "Raise £10", "Net +£20"]
    tablet.tap("Finish round")
    assert nets(tablet.finished(1)) == {1: 8000, 2: -2000, 3: 2000, 4: 2000}


def test_the_cap_is_shown_where_it_applied(open_page, house):
    tablet = Tablet(open_page, house, "Capped")
    expect(tablet.page.locator(".printed")).to_contain_text("A seat wins at most £100")
    for seat in (1, 2):
        tablet.send("wager", seat=seat, ante=1000, pair_plus=500)
    tablet.pull("9h 9d 9c  Qs Qh 3d  Ks 8d 4c")
    tablet.tap("Reveal")
    tablet.tap("Approve payout")
    tablet.approve()
    expect(tablet.seat(1).locator(".sign")).to_have_text("PAY £100")
    assert lines(tablet, 1) == ["Ante £10", "Play £10", "Ante Bonus £40", "Pair Plus £150", "Over the cap −£110"]
    expect(tablet.seat(2)).not_to_contain_text("cap")
    tablet.look("capped")


def test_the_widest_game_that_a_file_can_hold_fits_the_screen(open_page, house):
    tablet = Tablet(open_page, house, "Widest")
    sides = dict.fromkeys(("pair_or_better", "colour_match", "three_of_them", "royal_progressive"), 500)
    for seat in range(2, 8):
        tablet.send("wager", seat=seat, ante=2500, **sides)
    tablet.says("6 seats")
    tablet.look("widest-printed")
    for name in (tablet.seat(1), "£25", "Colour Match", "£5"):
        tablet.tap(name, tablet.page.locator(".tray"))
    tablet.look("widest-betting")
    seat = tablet.view()["seats"][0]
    assert [seat[name] for name in ("ante", *sides)] == [2500, 100, 500, 0, 0]
    tablet.pull("2c 6s Td  2s 7d Jc  2d 4s 8h  Qs Qh 3d  3c 8s Kh  Ah Th 6c  5h 6d 7c  Ks 9d 4c 2h")
    for seat in range(1, 7):
        tablet.send("decide", seat=seat, decision="raise_3")
    tablet.tap("Raise 3", tablet.seat(7))
    tablet.look("widest-deciding")
    tablet.tap("Reveal")
    expect(tablet.seat(7)).to_contain_text("Over the cap")
    tablet.look("widest-showdown")

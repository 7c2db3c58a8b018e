"""Five-card draw on the tablet. One service has a table for each test."""

import pytest
from playwright.sync_api import expect

from tests.support.forked_venue import ForkedVenue
from tests.support.tablet import Tablet

SETTINGS = """
tables:
  - {id: Club, game: five_card_draw, clock_s: 3600, devices: [{driver: beetek, port: club.shoe}]}
  - {id: Cash, game: five_card_draw, clock_s: 3600, cash: true, smallest_chip: 0.5, rake: {percent: 5, cap: 5}}
  - {id: Jacks, game: five_card_draw, variant: jacks_or_better, clock_s: 1}
  - {id: Low, game: five_card_draw, variant: lowball, clock_s: 0, sevens_rule: false}
  - {id: Sevens, game: five_card_draw, variant: lowball, clock_s: 0}
"""


@pytest.fixture(scope="module")
def card_room(tmp_path_factory):
    venue = ForkedVenue(tmp_path_factory.mktemp("card_room"), SETTINGS)
    yield venue.start()
    venue.close()


def taps(tablet, *names):
    for name in names:
        tablet.tap(name)


def key_in(tablet, amount):
    for key in [*amount, "Set"]:
        tablet.tap(key, tablet.dialog)


def stacks(tablet):
    return tablet.page.locator(".chips-left")


def test_the_worked_hand_ends_930_to_1070(open_page, card_room):
    tablet = Tablet(open_page, card_room, "Club")
    taps(tablet, "Seat 2", "Seat 5", "Deal")
    card_room.pull("Jd Kh Js Kd 9c 8c 6h 5s 2s 2h", "Club")
    tablet.says("Seat 2 to act")
    tablet.look("five-betting")
    taps(tablet, "20 Least", "Call 20", "3")
    card_room.pull("Qh 8d 3s", "Club")
    tablet.tap("3")
    card_room.pull("Kc 4d 9h", "Club")
    expect(tablet.seat(5)).to_contain_text("Drew 3")
    taps(tablet, "Check", "40 Double", "Call 40")
    tablet.says("Seat 2: show or muck")
    expect(tablet.page.locator(".felt .card:not(.back)")).to_have_count(0)
    for kept in ("Jd Js", "Kh Kd"):
        tablet.tap("Show")
        tablet.pick(kept)
        tablet.tap("They match")
    expect(tablet.seat(2)).to_contain_text("Pair of jacks")
    expect(tablet.seat(5)).to_contain_text("Three kingsPAY 140")
    tablet.look("five-showdown")
    tablet.tap("Finish hand")
    expect(stacks(tablet)).to_have_text(["930", "1,070"])
    assert tablet.taps == 19
    expect(tablet.page.locator("#last-round")).to_contain_text("Seat 5 won")
    tablet.tap(tablet.page.locator("#last-round"))
    expect(tablet.dialog.locator(".number")).to_have_text(["−70", "+70"])


def test_a_full_cash_table_with_side_pots_is_paid_and_then_corrected(open_page, card_room):
    tablet = Tablet(open_page, card_room, "Cash")
    tablet.tap("Seat 1")
    key_in(tablet, "200")
    for seat, amount in enumerate((350_50, 600_00, 1250_50, 2000_00, 2000_00), 2):
        tablet.send("sit_down", seat=seat, amount=amount)
    tablet.says("seats 1, 2, 3, 4, 5, 6")
    taps(tablet, "Deal", "Other")
    key_in(tablet, "19")
    expect(tablet.dialog).to_contain_text("may make it from £20 to £190")
    taps(tablet, "Cancel", "£190 All in", "£340.50 All in", "£590 All in", "£1,240.50 All in")
    taps(tablet, "Call £1,240.50", "Call £1,240.50", "4 with an ace", "ace of spades")
    for seat in range(2, 7):
        tablet.send("draw", seat=seat, cards=0)
    tablet.says("Seat 5 to act")
    tablet.look("five-side-pots")
    taps(tablet, "£20 Least", "Call £20", "Show")
    expect(tablet.dialog).to_contain_text("Enter the cards beside the ace.")
    tablet.pick("Ks Qs Js Ts")
    for seat, hand in enumerate(("7c 7d 7h Qc Qd", "4c 5d 6h 7s 8c", "4d 5h 6s 3c 2d", "4h 5s 6c 3d 2c"), 2):
        tablet.send("show", seat=seat, cards=hand.split())
    tablet.says("Seat 6: show or muck")
    tablet.tap("Muck")
    paid = ["PAY £1,195", "PAY £752.50", "PAY £998", "PAY £976", "PAY £1,015.50"]
    expect(tablet.page.locator(".sign")).to_have_text(paid)
    tablet.look("five-side-pots-paid")
    tablet.tap("Finish hand")
    tablet.tap(tablet.page.locator("#last-round"))
    tablet.tap("Correct this round")
    tablet.fill("Seat 1: Net due", "990")
    tablet.fill("Seat 2: Net due", "407")
    tablet.fill("Reason", "Miscounted")
    tablet.look("five-correction")
    tablet.tap("Preview")
    tablet.approve(button="Confirm")
    expect(tablet.dialog).to_contain_text("Pay £5 at seat 2")
    assert [seat["net"] for seat in tablet.finished(1)["seats"][:2]] == [990_00, 407_00]


def test_a_timeout_waits_for_the_dealer_and_false_openers_leave_the_pot(open_page, card_room):
    tablet = Tablet(open_page, card_room, "Jacks")
    taps(tablet, "Seat 1", "Seat 3", "Seat 4", "Deal")
    tablet.says("Seat 1: time is up")
    tablet.look("five-time-up")
    taps(tablet, "Time: check", "Open 20", "Raise to 40", "Seat 3", "Has false openers")
    expect(tablet.dock.get_by_role("button")).to_have_text(["Seat 4", "Nobody"])
    tablet.tap("Nobody")
    expect(tablet.seat(4)).to_contain_text("RETURN 40")
    tablet.tap("Finish hand")
    expect(tablet.page.locator(".pot")).to_have_text("Carried over50")
    expect(stacks(tablet)).to_have_text(["990", "970", "990"])


def test_lowball_says_that_sevens_are_off_and_stops_telling_the_draws_after_action(open_page, card_room):
    tablet = Tablet(open_page, card_room, "Low")
    expect(tablet.page.locator(".printed")).to_contain_text("Sevens rule OFF")
    taps(tablet, "Seat 1", "Seat 2", "Deal", "Check", "Check", "5", "Pat")
    expect(tablet.seat(1)).to_contain_text("Drew 5")
    tablet.tap("Fold")
    tablet.tap(tablet.page.locator(".undo"))
    tablet.tap("Bet 40")
    tablet.says("Seat 2: 40 to call")
    expect(tablet.page.locator(".felt")).not_to_contain_text("Drew")
    tablet.page.reload()
    tablet.tap("Fold")
    tablet.says("The hand is not shown")
    expect(tablet.seat(1)).to_contain_text("PAY 20RETURN 40")
    tablet.look("five-uncalled")


def test_a_checked_seven_is_paid_the_first_pot_and_its_call_is_a_return(open_page, card_room):
    tablet = Tablet(open_page, card_room, "Sevens")
    taps(tablet, "Seat 1", "Seat 2", "Deal", "Check", "Check", "Pat", "Pat", "Check", "Bet 40", "Call 40")
    tablet.tap("Seat 1")
    expect(tablet.dialog.get_by_role("button").filter(has=tablet.page.locator("svg"))).to_have_text(["Fouled hand"])
    tablet.tap("Cancel")
    for seat, hand in ((1, "7h 5d 3c 2c Ah"), (2, "8h 6d 4c 2d As")):
        tablet.send("show", seat=seat, cards=hand.split())
    tablet.says("Seat 1 wins 20")
    expect(tablet.page.locator(".sign")).to_have_text(["PAY 20", "RETURN 40", "RETURN 40"])
    tablet.look("five-sevens")

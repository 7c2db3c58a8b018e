"""The end of a cash table's night, on the tablet and for the auditor."""

import csv

import pytest
from playwright.sync_api import expect

from tests.support.forked_venue import ForkedVenue
from tests.support.tablet import Tablet

SETTINGS = """
unturned_cards_delay_minutes: 30
tables:
  - {id: Night, game: five_card_draw, cash: true, variant: jacks_or_better, devices: [{driver: beetek, port: n.shoe}]}
"""


@pytest.fixture
def card_room(tmp_path):
    venue = ForkedVenue(tmp_path, SETTINGS)
    yield venue.start()
    venue.close()


def test_a_cash_tables_night_ends_with_every_cash_out_on_a_page_and_in_a_download(open_page, card_room):
    tablet = Tablet(open_page, card_room, "Night")
    for seat in (1, 2, 3):
        tablet.send("sit_down", seat=seat, amount=200_00)
    tablet.send("seat_player", who="supervisor", seat=2, player="=M-17")
    tablet.tap("Deal")
    card_room.pull("2c 3c 4c 5d 6d 7d 8h 9h Th Js Qs Ks 2d 3d 4d Ah", "Night")
    tablet.says("Seat 1 to act")
    tablet.tap("The shoe has read 16 cards of 15.")
    for name in ("A card was exposed, dropped or pulled by mistake", "16 Draw card 1"):
        tablet.tap(name)
    expect(tablet.page.locator(".note")).to_contain_text("Card 16 is burned")
    for name in ("Seat 2", "Is leaving after this hand", "Pass", "Pass", "Pass", "Finish hand"):
        tablet.tap(name)
    tablet.says("Seat 2 is leaving")
    for name in ("Leave with £190", "More", "Table status", "Closed", "Close the table"):
        tablet.tap(name)
    tablet.approve()
    expect(tablet.page.locator(".vacant .caption")).to_have_text(["Left with £205", "Left with £190", "Left with £205"])
    tablet.look("five-closed")

    page = open_page(card_room, "/audit/buy-ins", "auditor")
    expect(page.locator("#buy-ins tr", has_text="=M-17")).to_contain_text("£190")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download this day").click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [(row["kind"], row["player"], row["amount"]) for row in rows[3:]] == [
        ("cash_out", "'=M-17", "190.00"),
        ("cash_out", "", "205.00"),
        ("cash_out", "", "205.00"),
    ]


def test_cards_are_replaced_after_the_deal_and_a_player_who_has_left_is_folded(open_page, card_room):
    tablet = Tablet(open_page, card_room, "Night")
    for seat in (1, 2, 3):
        tablet.send("sit_down", seat=seat, amount=200_00)
    tablet.tap("Deal")
    card_room.pull("2c 3c 4c 5d 6d 7d 8h 9h Th Js Qs Ks 2d 3d 4d", "Night")
    tablet.says("Seat 1 to act")
    burn = ("More", "Missed or extra card", "A card was exposed, dropped or pulled by mistake")
    for name in (*burn, "2 Seat 2, card 1"):
        tablet.tap(name)
    tablet.look("five-replacement")
    tablet.tap("None yet: I will deal it now")
    tablet.says("15 of 16 cards")
    card_room.pull("Ah As", "Night")
    tablet.tap("The shoe has read 17 cards of 16.")
    for name in (burn[-1], "4 Seat 1, card 2", "A later one: the others stayed where they were", "17 Draw card 1"):
        tablet.tap(name)
    expect(tablet.page.locator(".note")).to_contain_text("Card 4 is burned")
    assert tablet.view()["positions"][-3:] == ["Seat 3, card 5", "Seat 2, card 1", "Seat 1, card 2"]

    for name in ("More", "Report a problem", "A wrong hand, or a player has left"):
        tablet.tap(name)
    tablet.says("resume and fold that seat")
    tablet.look("five-player-left")
    tablet.tap("Resume")
    tablet.approve()
    for name in ("Seat 3", "Fold out of turn"):
        tablet.tap(name)
    card_room.wait_until(lambda view: view["seats"][2]["status"] == "folded", "Night")

"""Naming a player at a seat that has a hand in play and no name."""

import pytest
from playwright.sync_api import expect

from tests.support.bad_night import POKER, poker_steps
from tests.support.office import press, submit
from tests.support.tablet import Tablet
from tools.harness.relay import Relay

THIS_HAND = "The person playing this hand"
NEXT_PLAYER = "The next player, after this hand"
HOUSE_DEAL = [("wager", {"seat": 1, "ante": 1000, "first3": 0}), ("close_bets", {})]
DEALS = {"T1": HOUSE_DEAL, "P1": list(poker_steps())[:4]}


@pytest.fixture
def venue(make_venue):
    venue = make_venue(f"tables: [{{id: T1, game: three_card_draw}}, {{id: P1, {POKER}}}]")
    venue.start()
    return venue


def deal(venue, table="T1"):
    for kind, fields in DEALS[table]:
        venue.send(kind, table, **fields)


def void(venue, table="T1"):
    """Gives the players of the round."""
    number = venue.send("void", table, "supervisor", reason="Misdeal")["last_round"]["round"]
    return venue.get(f"/api/tables/{table}/rounds/{number}", "supervisor").json()["players"]


def find_bob(page):
    press(page, "Player at seat 1")
    page.keyboard.type("Bob")
    page.get_by_label("A new player with this name").check()


@pytest.mark.parametrize("table", DEALS)
@pytest.mark.parametrize("answer", [THIS_HAND, NEXT_PLAYER])
def test_the_dialog_asks_who_is_meant(venue, open_page, table, answer):
    deal(venue, table)
    page = open_page(venue, f"/floor/{table}", "supervisor", size=(390, 700))
    find_bob(page)
    press(page, "Seat the player")
    expect(page.locator("dialog input:invalid")).to_have_count(2)
    page.get_by_label(answer).check()
    submit(page, "Seat the player")
    expect(page.locator("#seats").get_by_role("link", name="member-")).to_be_visible()
    assert ("1" in void(venue, table)) == (answer == THIS_HAND)


def test_a_hand_that_is_dealt_while_the_dialog_is_open_is_asked_about(venue, open_page):
    page = open_page(venue, "/floor/T1", "supervisor")
    find_bob(page)
    expect(page.get_by_label(NEXT_PLAYER)).to_have_count(0)
    deal(venue)
    press(page, "Seat the player")
    page.get_by_label(NEXT_PLAYER).check()
    submit(page, "Seat the player")
    assert void(venue) == {}


def test_a_hand_that_ends_while_the_dialog_is_open_is_asked_about_afresh(venue, open_page):
    deal(venue)
    page = open_page(venue, "/floor/T1", "supervisor")
    find_bob(page)
    page.get_by_label(THIS_HAND).check()
    void(venue)
    deal(venue)
    press(page, "Seat the player")
    expect(page.get_by_role("alert")).to_contain_text("Round 1 is over.")
    expect(page.get_by_label(THIS_HAND)).not_to_be_checked()
    page.get_by_label(THIS_HAND).check()
    submit(page, "Seat the player")
    assert list(void(venue)) == ["1"]


def test_a_hand_that_somebody_else_names_meanwhile_stays_as_they_named_it(venue, open_page):
    deal(venue)
    page = open_page(venue, "/floor/T1", "supervisor")
    find_bob(page)
    page.get_by_label(THIS_HAND).check()
    venue.send("seat_player", "T1", "supervisor2", seat=1, player="ann")
    press(page, "Seat the player")
    expect(page.get_by_role("alert")).to_contain_text("now belongs to ann")
    expect(page.get_by_label(THIS_HAND)).to_have_count(0)
    submit(page, "Seat the player")
    assert void(venue) == {"1": "ann"}


def test_an_answer_whose_reply_is_lost_can_be_sent_again_after_the_hand(venue, open_page):
    deal(venue)
    with Relay(venue) as line:
        page = open_page(line, "/floor/T1", "supervisor")
        find_bob(page)
        page.get_by_label(THIS_HAND).check()
        line.cut_after("seat_player")
        press(page, "Seat the player")
        expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("did not answer")
        assert list(void(venue)) == ["1"]
        line.mend()
        submit(page, "Seat the player")


@pytest.mark.parametrize("delay_ms", [0, 150])
def test_a_double_tap_seats_one_player_once(venue, open_page, delay_ms):
    deal(venue)
    page = open_page(venue, "/floor/T1", "supervisor", size=(390, 700), hasty=True)
    page.get_by_role("button", name="Player at seat 1").press("Enter")
    page.keyboard.type("Bob")
    page.get_by_label("A new player with this name").press("Space")
    page.get_by_label(NEXT_PLAYER).press("Space")
    page.get_by_role("button", name="Seat the player").dblclick(delay=delay_ms)
    expect(page.locator("#seats").get_by_role("link", name="member-")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
    found = page.request.post("/api/pit/players/search", data={"text": "Bob"}).json()["players"]
    assert [each["player"] for each in found] == [venue.view("T1")["players"]["1"]]
    assert void(venue) == {}


def test_the_five_card_tablet_shows_whose_hand_it_is_until_the_hand_is_over(venue, open_page):
    venue.send("seat_player", "P1", "supervisor", seat=1, player="ann")
    deal(venue, "P1")
    tablet = Tablet(open_page, venue, "P1")
    tablet.send("seat_player", who="supervisor", seat=6, player="cy", from_round=2)
    tablet.send("seat_player", who="supervisor", seat=1, player="bob")
    tablet.send("bet", seat=1, to=60_00)  # once this shows, the names have reached the page
    tablet.says("Seat 6: £60 to call")
    tablet.send("undo")
    expect(tablet.dock).not_to_contain_text("to call")
    expect(tablet.seat(1)).to_contain_text("ann")
    expect(tablet.seat(6)).not_to_contain_text("cy")
    tablet.look("five-whose-hand")
    tablet.tap("Seat 1")
    expect(tablet.dialog).to_contain_text("ann")
    tablet.tap("Cancel")
    void(venue, "P1")
    expect(tablet.seat(1)).to_contain_text("bob")
    expect(tablet.seat(6)).to_contain_text("cy")
    tablet.look("five-next-players")

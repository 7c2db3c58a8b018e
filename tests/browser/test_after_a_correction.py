"""What follows a correction, on the round's page and the tablet."""

import pytest
from playwright.sync_api import expect

from tests.support.bad_night import STRAIGHT, showdown_steps
from tests.support.office import press


@pytest.fixture
def venue(make_venue):
    """Ann has won 30.00 at seat 1 in round 1."""
    venue = make_venue("tables: [{id: T1, game: three_card_draw}]").start()
    venue.send("seat_player", who="supervisor", seat=2, player="bob")
    venue.send("seat_player", who="supervisor", seat=1, player="ann")
    play(venue)
    return venue


def play(venue):
    for kind, fields in showdown_steps({1: (1000, 0, STRAIGHT)}):
        venue.send(kind, **fields)
    venue.send("finish")


def correct_ante(page, amount):
    press(page, "Correct")
    expect(page.get_by_label("Seat 1: Net as paid")).to_have_attribute("placeholder", "+£30")
    page.get_by_label("Seat 1: Ante").fill(amount)
    page.get_by_label("Reason").fill("Checked")
    press(page, "Preview")


def test_the_form_and_its_preview_agree_while_chips_are_unmoved(venue, open_page):
    page = open_page(venue, "/rounds/T1/1", "supervisor")
    preview = page.locator("dialog.signing")
    correct_ante(page, "20")
    press(preview, "Confirm")
    press(page, "Close")
    expect(page.locator("#still-to-do")).to_contain_text("Pay £30")

    correct_ante(page, "10")
    expect(preview).to_contain_text("Nothing to move")
    expect(preview).to_contain_text("This takes the place of “Pay £30” at seat 1")
    press(preview, "Confirm")
    expect(page.locator("#still-to-do")).to_have_count(0)
    assert venue.view("T1")["adjustments"] == []


def test_a_hand_is_given_to_another_player_on_a_phone(venue, open_page):
    page = open_page(venue, "/rounds/T1/1", "supervisor", size=(390, 844))
    press(page, "Change a player")
    page.get_by_label("Name, pseudonym or card").fill("bob")
    page.get_by_role("radio", name="bob").check()
    page.get_by_label("Reason").fill("The seat had changed hands")
    press(page, "Preview")
    preview = page.locator("dialog.signing")
    expect(preview).to_contain_text("Seat 1’s hand moves from ann to bob.")
    press(preview, "Confirm")
    expect(page.locator("tr[data-place='1']:visible th").first).to_contain_text("bob")


def test_the_tablet_marks_a_last_round_of_practice(venue, open_page):
    venue.send("set_status", who="supervisor", status="practice")
    play(venue)
    venue.send("set_status", who="supervisor", status="open")
    page = open_page(venue, "/tables/T1", "dealer", size=(1024, 768))
    expect(page.locator("#last-round")).to_contain_text("Last round, practice")

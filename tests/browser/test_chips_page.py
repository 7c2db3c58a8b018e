"""The Chips page of a table, after an outage."""

from playwright.sync_api import expect

from service.basics.clock import Calendar
from tests.support.office import press, submit
from tests.support.paper import in_one_day
from tools.harness.venue import PASSWORD


def count(page, kind, chips, within=None, at="", **fields):
    """Enters a count of 25.00 chips."""
    (within or page).get_by_role("button", name=kind, exact=True).click()
    page.get_by_label("Number of £20" if kind == "Drop" else "Number of £25", exact=True).fill(str(chips))
    page.get_by_label("Counted at").fill(at)
    submit(page, "Confirm the count", user="dealer", password=PASSWORD, **fields)


def test_a_missed_session_is_entered_in_its_place_and_found_from_its_alert(make_venue, open_page):
    venue = make_venue("tables: [{id: T1, game: three_card_draw}]").start()

    def hours_ago(hours):
        return f"{Calendar(venue.config.day_start).local(in_one_day(hours)):%Y-%m-%dT%H:%M}"

    page = open_page(venue, "/chips/T1", "supervisor")
    count(page, "Opener", 40)
    count(page, "Missed session", 40, at=hours_ago(9))
    missed = page.locator(".session").last
    expect(missed).to_contain_text("Closer to enter")
    count(page, "Fill", 20, missed, at=hours_ago(7), slip="F17")
    count(page, "Closer", 60, missed, at=hours_ago(4))
    count(page, "Drop", 0, missed)
    expect(missed).to_contain_text("Agrees")

    period = {"from_ms": in_one_day(8), "to_ms": in_one_day(5)}
    venue.send("enter_paper_totals", "T1", "supervisor", house_net=400_00, reason="Outage", **period)
    page.goto("/alerts")
    expect(page.locator(".alert")).to_contain_text("The tray is £400.00 short.")
    page.get_by_role("link", name="Counts").click()
    expect(missed).to_contain_text("£400.00 short")


def test_chips_paid_out_or_taken_in_can_be_added_to_a_closed_session(make_venue, open_page):
    venue = make_venue("tables: [{id: T1, game: three_card_draw}]").start()
    page = open_page(venue, "/chips/T1", "supervisor", size=(390, 800))
    for kind, chips in (("Opener", 40), ("Closer", 38), ("Drop", 0)):
        count(page, kind, chips)
    session = page.locator(".session")
    expect(session).to_contain_text("£50.00 short")
    count(page, "Late paid out", 3, reason="Goodwill")
    expect(session).to_contain_text("£25.00 over")
    count(page, "Late taken in", 1, reason="Found on the floor")
    expect(session).to_contain_text("Agrees")


def test_the_closers_form_shows_the_chips_that_are_still_to_move(make_venue, open_page):
    venue = make_venue("tables: [{id: T1, game: three_card_draw}]").start()
    page = open_page(venue, "/chips/T1", "supervisor", size=(390, 800))
    venue.send("wager", "T1", seat=1, ante=1000, first3=0)
    venue.send("close_bets", "T1")
    venue.send("decide", "T1", seat=1, decision="fold")
    venue.send("reveal", "T1")
    venue.send("finish", "T1")
    venue.send("correct", "T1", "supervisor", target_round=1, seats=[{"seat": 1, "ante": 2000}], reason="Misheard")
    count(page, "Opener", 40)
    press(page, "Closer")
    expect(page.get_by_role("dialog")).to_contain_text("Chips are still to be moved. Round 1: Recover £10 at seat 1.")

"""The tablet and the pit after a restore with no readable ledger."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from service.basics.clock import Calendar, now_ms
from service.ledger.ledger import Ledger
from service.supervision.losses.record import record_recovery
from tests.support.bad_night import THREE_SEATS, poker_steps, showdown_steps
from tests.support.forked_venue import ForkedVenue
from tests.support.tablet import Tablet
from tools.harness.venue import PASSWORD

SETTINGS = """
tables:
  - {id: Paid, game: three_card_draw, approve_payouts_above: off}
  - {id: Some, game: three_card_draw, approve_payouts_above: off}
  - {id: Owed, game: three_card_draw, approve_payouts_above: off}
  - {id: Moved, game: three_card_draw, approve_payouts_above: off}
  - {id: Lost, game: three_card_draw, approve_payouts_above: 5}
  - {id: Poker, game: five_card_draw, cash: true, clock_s: 0, approve_payouts_above: off}
"""


def recover(venue):
    venue.kill()
    with Ledger(venue.config.database) as ledger:
        died_ms = ledger.entry(ledger.last_id()).time_ms
        record_recovery(venue.config, ledger, died_ms, died_ms)
    return venue.start()


def count(venue, kind, chips):
    sessions = venue.get("/api/pit/chips/Owed").json()["sessions"]
    counted = {"kind": kind, "session": sessions[0]["id"] if sessions else None, "chips": [[500, chips]]}
    body = {"id": kind, "count": counted, "witness": {"user": "dealer", "password": PASSWORD}}
    assert venue.post("/api/pit/chips/Owed", body).ok


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    venue = ForkedVenue(tmp_path_factory.mktemp("restored"), SETTINGS).start()
    for table in ("Paid", "Some", "Owed", "Moved", "Poker"):
        for kind, fields in [*poker_steps()][:-1] if table == "Poker" else showdown_steps(THREE_SEATS):
            venue.send(kind, table, **fields)
    for table in ("Owed", "Moved"):
        venue.send("finish", table)
        venue.send("correct", table, "supervisor", target_round=1, seats=[{"seat": 1, "ante": 2000}], reason="CCTV")
    venue.send("wager", "Lost", seat=1, ante=1000, first3=0)
    venue.send("close_bets", "Lost")
    count(venue, "opener", 200)
    yield recover(venue)
    venue.close()


def test_the_floor_lists_each_question_on_a_phone(open_page, venue):
    page = open_page(venue, "/floor", "supervisor", (390, 844))
    expect(page.locator(".need", has_text="Was this round already paid?").first).to_be_visible()
    expect(page.locator(".need", has_text="may already have moved at seat 1").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_one_answer_finishes_a_round_that_was_paid(open_page, venue):
    tablet = Tablet(open_page, venue, "Paid")
    tablet.says("Was this round already paid?")
    expect(tablet.page.locator(".sign")).to_have_count(0)
    tablet.look("restored-question")
    tablet.tap("Already paid")
    tablet.approve()
    tablet.says("Place your bets")


def test_a_large_round_whose_result_is_lost_waits_for_a_second_supervisor(open_page, venue):
    tablet = Tablet(open_page, venue, "Lost")
    tablet.tap("Already paid")
    tablet.tap("No: close the round without a result")
    expect(tablet.dialog).to_contain_text("It counts for nothing, and no chips move")
    tablet.look("restored-lost")
    tablet.approve(button="Confirm")
    expect(tablet.dialog).to_contain_text("waits for a second supervisor")
    tablet.tap("Close")
    tablet.says("A void waits for a second supervisor")
    tablet.look("restored-lost-waits")
    tablet.tap("Review the void")
    tablet.tap("Review")
    tablet.approve("supervisor2")
    tablet.says("Place your bets")


def test_only_the_seats_that_were_not_paid_say_what_to_do(open_page, venue):
    tablet = Tablet(open_page, venue, "Some", "supervisor")
    tablet.tap("Some seats")
    tablet.dialog.get_by_label("Seat 1").check()
    tablet.look("restored-seats")
    tablet.tap("Confirm")
    tablet.says("Already paid: seat 1.")
    expect(tablet.seat(1).locator(".sign")).to_have_text("DONE")
    tablet.look("restored-some")


def test_a_corrections_chips_are_listed_once_a_supervisor_says_that_they_have_not_moved(open_page, venue):
    tablet = Tablet(open_page, venue, "Owed")
    tablet.tap(tablet.page.locator("#to-do"))
    tablet.look("restored-chips")
    tablet.tap("Not moved yet")
    tablet.approve()
    expect(tablet.page.locator("[data-move='1']")).to_contain_text("Pay £")


def test_chips_that_were_moved_are_ticked_off_with_their_time(open_page, venue):
    tablet = Tablet(open_page, venue, "Moved", "supervisor")
    tablet.tap(tablet.page.locator("#to-do"))
    tablet.tap("Already paid")
    tablet.fill("When?", f"{Calendar(venue.config.day_start).local(now_ms()):%Y-%m-%dT%H:%M:%S}".removesuffix(":00"))
    tablet.look("restored-when")
    tablet.tap("Confirm")
    expect(tablet.page.locator("dialog[open]")).to_have_count(0)
    assert tablet.view()["adjustments"] == []


def test_a_tray_that_lost_records_is_marked(open_page, venue):
    count(venue, "closer", 10)
    count(venue, "drop", 0)
    for path in ("/chips", "/chips/Owed"):
        page = open_page(venue, path, "supervisor", (390, 844))
        expect(page.get_by_text("Records were lost")).to_be_visible()


def test_a_tablet_that_stays_open_drops_what_it_had_begun(open_page, tmp_path):
    with closing(ForkedVenue(tmp_path, SETTINGS).start()) as venue:
        tablet = Tablet(open_page, venue, "Paid")
        tablet.tap("More")
        expect(tablet.dialog).to_be_visible()
        recover(venue)
        expect(tablet.page.locator("dialog[open]")).to_have_count(0)
        tablet.says("Place your bets")


def test_a_pot_is_not_offered_and_a_player_who_left_is_not_cashed_out_again(open_page, venue):
    tablet = Tablet(open_page, venue, "Poker", "supervisor")
    expect(tablet.page.locator(".sign.wins")).to_have_count(0)
    tablet.look("restored-pot")
    tablet.tap("Already paid")
    tablet.says("Nobody cashes out")
    tablet.look("restored-between")
    tablet.tap("Check the stacks")
    tablet.dialog.locator("[data-stack='6']").get_by_label("Already cashed out").check()
    tablet.look("restored-stacks")
    tablet.tap("The stacks are right")
    expect(tablet.seat(6)).to_contain_text("Left with")

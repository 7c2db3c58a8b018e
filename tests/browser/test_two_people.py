"""What the tablet and the People page do to keep a second person a second person."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.bad_night import NOTHING, STRAIGHT, THREE_SEATS, poker_steps, showdown_steps
from tests.support.forked_venue import ForkedVenue
from tests.support.tablet import Tablet
from tools.harness.relay import Relay
from tools.harness.venue import PASSWORD

SETTINGS = """
tables:
  - {id: Large, game: three_card_draw}
  - {id: Ruled, game: three_card_draw, approve_payouts_above: 100}
  - {id: Own, game: three_card_draw}
  - {id: Held, game: three_card_draw}
  - {id: Asked, game: three_card_draw, approve_payouts_above: 100}
  - {id: Both, game: three_card_draw}
  - {id: Shared, game: three_card_draw, approve_payouts_above: off}
  - {id: Pot, game: five_card_draw, cash: true, clock_s: 0, approve_payouts_above: 50}
  - {id: Stack, game: five_card_draw, cash: true, clock_s: 0, approve_payouts_above: off}
"""
PHONE = (390, 844)
NEEDS = ".need:not([data-kind])"  # and not the alerts beside them


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    running = ForkedVenue(tmp_path_factory.mktemp("two_people"), SETTINGS).start()
    yield running
    running.close()


@pytest.fixture
def tablet_at(open_page, venue):
    def tablet(table, steps=(), who="dealer"):
        for kind, fields in steps:
            venue.send(kind, table, **fields)
        return Tablet(open_page, venue, table, who)

    return tablet


def look(page, name):
    if folder := os.environ.get("PITWATCH_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


def test_no_seat_says_pay_until_a_large_payout_is_approved(tablet_at):
    tablet = tablet_at("Large", showdown_steps(THREE_SEATS | {1: (400_00, 0, STRAIGHT)}))
    signs = tablet.page.locator(".sign")
    expect(signs).to_have_text(["WAIT", "TAKE £25", "TAKE £1", "WAIT"])
    tablet.look("payout-waits")
    tablet.tap("Approve payout")
    tablet.approve()
    expect(signs).to_have_text(["PAY £1,200", "TAKE £25", "TAKE £1", "PAY £20"])


def test_no_seat_says_pay_until_a_large_pot_is_approved(tablet_at):
    tablet = tablet_at("Pot", [*poker_steps()][:-1])
    expect(tablet.page.locator(".sign")).to_have_text(["WAIT"])
    tablet.look("pot-waits")
    tablet.tap("Approve payout")
    tablet.approve()
    expect(tablet.page.locator(".sign")).to_have_text(["PAY £140"])


def test_a_large_ruling_and_a_large_void_each_wait_for_another_supervisor(tablet_at, venue):
    tablet = tablet_at("Ruled", showdown_steps({1: (100_00, 0, NOTHING), 2: (10_00, 0, STRAIGHT)}))
    signs = tablet.page.locator(".sign")
    venue.send("rule_hand", "Ruled", "supervisor", seat=1, ruling="dead", reason="Four cards")
    tablet.says("The result at seat 1 needs a supervisor other than supervisor.")
    expect(signs).to_have_text(["WAIT", "WAIT"])
    tablet.tap("Approve payout")
    expect(tablet.dialog).to_contain_text("This result rests on the word of supervisor")
    tablet.look("ruling-waits")
    tablet.approve("supervisor")
    expect(tablet.dialog).to_contain_text("supervisor had a hand in this")
    tablet.approve("supervisor2")
    expect(signs).to_have_text(["PUSH", "PAY £30"])
    venue.send("void", "Ruled", "supervisor", reason="Foreign card")
    expect(signs).to_have_text(["WAIT", "WAIT"])


def test_a_watching_dealer_ticks_nothing_off_and_an_open_dialog_takes_no_table_back(tablet_at, venue):
    first = tablet_at("Shared", [*showdown_steps(THREE_SEATS), ("finish", {})])
    venue.send("correct", "Shared", "supervisor", target_round=1, reason="x", seats=[{"seat": 1, "ante": 2000}])
    second = tablet_at("Shared", who="dealer2")
    second.tap(second.page.locator("#to-do"))
    expect(second.dialog).to_contain_text("Pay £30")
    expect(second.dialog.get_by_role("button")).to_have_text(["Close"])
    second.tap("Close")

    first.tap("More")
    first.tap("Count the stub")
    second.tap("Take over")
    for key in ("5", "2", "Set"):
        first.tap(key, first.dialog)
    expect(first.dialog).to_contain_text("dealer2 is dealing this table")
    assert first.view()["on_duty"] == "dealer2"


def test_undoing_a_stack_correction_shows_its_amounts_first(tablet_at, venue):
    tablet = tablet_at("Stack", [("sit_down", {"seat": 1, "amount": 500_00})])
    venue.send("set_stack", "Stack", "supervisor", seat=1, stack=450_00, reason="Counted")
    expect(tablet.seat(1)).to_contain_text("£450")
    tablet.tap("Undo")
    expect(tablet.dialog.locator("td.number")).to_have_text(["£450", "£500", "+£50"])
    tablet.approve(button="Confirm")
    expect(tablet.seat(1)).to_contain_text("£500")


def test_a_new_login_is_confirmed_once_by_another_supervisor_on_a_phone(open_page, venue):
    assert venue.post("/api/pit/people", {"id": "p", "name": "Ada", "role": "supervisor", "password": PASSWORD}).ok
    maker = open_page(venue, "/people", "supervisor")
    expect(maker.get_by_role("row", name="Ada").get_by_role("button", name="Confirm")).to_be_disabled()
    look(maker, "people")
    with Relay(venue) as line:
        page = open_page(line, "/people", "supervisor2", PHONE)
        row, dialog = page.get_by_role("row", name="Ada"), page.get_by_role("dialog")
        expect(row).to_contain_text("Not confirmed")
        look(page, "people-phone")
        row.get_by_role("button", name="Confirm").click()
        expect(dialog).to_contain_text("supervisor added it with the role supervisor on")
        look(page, "people-confirm-phone")
        line.cut_after('"change":')
        dialog.get_by_role("button", name="Confirm").dblclick()
        expect(dialog).to_contain_text("The service did not answer")
        line.mend()
        dialog.get_by_role("button", name="Confirm").click()
        expect(row).to_contain_text("Active")
        page.close()
    assert venue.get("/audit/log").text.count("Confirmed the changes to the login Ada") == 1


def test_your_own_new_password_needs_the_old_one(open_page, venue):
    assert venue.post("/api/pit/people", {"id": "q", "name": "Bo", "role": "supervisor", "password": PASSWORD}).ok
    page = open_page(venue, "/people", "Bo", PHONE)
    page.get_by_role("row", name="Bo").get_by_role("button", name="New password").click()
    dialog = page.get_by_role("dialog")
    for old, new, said in (("a wrong guess", "plum anvil tide", "do not match"), (PASSWORD, "password", "too common")):
        for name, text in {"old_password": old, "password": new, "again": new}.items():
            dialog.locator(f"[name={name}]").fill(text)
        dialog.get_by_role("button", name="Set the password").click()
        expect(dialog).to_contain_text(said)
    look(page, "own-password-phone")
    for name in ("password", "again"):
        dialog.locator(f"[name={name}]").fill("plum anvil tide")
    dialog.get_by_role("button", name="Set the password").click()
    expect(page).to_have_url(f"{venue.url}/login?next=%2Fpeople")


def test_a_dealer_is_told_before_play_that_their_login_is_not_confirmed(tablet_at, venue):
    assert venue.post("/api/pit/people", {"id": "r", "name": "Cy", "role": "dealer", "password": PASSWORD}).ok
    tablet = tablet_at("Large", who="Cy")
    expect(tablet.dialog).to_contain_text("supervisor made or changed it")
    tablet.look("login-not-confirmed")


def play_a_large_win(venue, table, resumed_by):
    wager, close, *rest = showdown_steps({1: (400_00, 0, STRAIGHT)})
    for kind, fields in (wager, close):
        venue.send(kind, table, **fields)
    for supervisor in resumed_by:
        venue.send("stop_play", table, problem="jam")
        venue.send("resume", table, supervisor)
    for kind, fields in rest:
        venue.send(kind, table, **fields)


def test_the_floor_offers_approve_only_to_a_supervisor_who_took_no_part(open_page, venue):
    play_a_large_win(venue, "Own", ["supervisor"])
    other = open_page(venue, "/floor/Own", "supervisor2")
    expect(other.locator(NEEDS).get_by_role("button")).to_have_text(["Approve"])
    page = open_page(venue, "/floor/Own", "supervisor", PHONE)
    need, dialog = page.locator(NEEDS), page.get_by_role("dialog")
    expect(need).to_contain_text("You took part")
    look(page, "floor-took-part-phone")
    need.get_by_role("button", name="Ask another").click()
    dialog.get_by_label("Another supervisor’s name").fill("supervisor2")
    dialog.get_by_label("Password").fill(PASSWORD)
    dialog.get_by_role("button", name="Approve").click()
    expect(need).to_have_count(0)


def test_the_floor_does_not_offer_approve_to_a_login_that_a_participant_holds(open_page, venue):
    assert venue.post("/api/pit/people", {"id": "s", "name": "Di", "role": "supervisor", "password": PASSWORD}).ok
    play_a_large_win(venue, "Held", ["supervisor"])
    need = open_page(venue, "/floor/Held", "Di").locator(NEEDS)
    expect(need).to_contain_text("Your login is not confirmed")
    expect(need.get_by_role("button")).to_have_text(["Ask another"])


def test_a_review_asks_for_another_supervisor_if_the_viewer_holds_the_askers_login(open_page, venue):
    assert venue.post("/api/pit/people", {"id": "t", "name": "Ed", "role": "supervisor", "password": PASSWORD}).ok
    for kind, fields in [*showdown_steps(THREE_SEATS), ("finish", {})]:
        venue.send(kind, "Asked", **fields)
    venue.send("correct", "Asked", "Ed", target_round=1, reason="x", seats=[{"seat": 1, "ante": 100_00}])
    page = open_page(venue, "/rounds/Asked/1", "supervisor", PHONE)
    page.get_by_role("button", name="Review").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Another supervisor’s name").fill("supervisor2")
    dialog.get_by_label("Password").fill(PASSWORD)
    look(page, "review-by-a-holder-phone")
    expect(dialog.locator(".move")).to_be_in_viewport(ratio=1)
    dialog.get_by_role("button", name="Approve").click()
    expect(page.locator("[data-move] .move")).to_have_text(["Pay £270"])


def test_a_payout_with_one_of_two_signatures_is_offered_for_review_and_not_afresh(tablet_at, open_page, venue):
    play_a_large_win(venue, "Both", ["supervisor", "supervisor2"])
    venue.send("approve_payout", "Both", "supervisor")
    page = open_page(venue, "/floor/Both", "supervisor2")
    expect(page.locator(NEEDS).get_by_role("button")).to_have_text(["Open"])
    tablet = tablet_at("Both")
    tablet.tap("Review the payout")
    tablet.tap("Review", tablet.dialog)
    tablet.approve("supervisor2")
    expect(tablet.page.locator(".sign")).to_have_text(["PAY £1,200"])

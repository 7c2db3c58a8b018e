import os
import signal

import pytest
from playwright.sync_api import expect

from service.games.alerts import AlertRaised
from service.ledger.entry import VENUE, Draft
from service.ledger.ledger import Ledger
from tests.support.forked_venue import ForkedVenue
from tests.support.office import press, submit
from tools.harness.relay import Relay
from tools.harness.venue import PASSWORD

SETTINGS = """
tables:
  - {id: T1, game: three_card_draw, devices: [{driver: beetek, port: T1.shoe}]}
  - {id: T2, game: three_card_draw, devices: [{driver: beetek, port: T2.shoe}], approve_payouts_above: 50}
  - {id: T3, game: three_card_draw, devices: [{driver: beetek, port: T3.shoe}]}
  - {id: T4, game: three_card_draw}
  - {id: T5, game: three_card_draw}
  - {id: T6, game: three_card_draw}
  - {id: T7, game: three_card_draw}
  - {id: P1, game: five_card_draw}
"""
HTML = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    """One service for the file: each test keeps to a table of its own."""
    running = ForkedVenue(tmp_path_factory.mktemp("pit"), SETTINGS).start()
    yield running
    running.close()


def test_an_alert_appears_without_a_reload_and_is_acknowledged(venue, open_page):
    page = open_page(venue, "/alerts?table=T1", "supervisor")
    expect(page.locator("#alerts")).to_have_text("No open alerts.")
    venue.send("wager", seat=1, ante=1000, first3=0)
    venue.pull("As Kd As")
    alert = page.locator("#alerts [data-kind=duplicate_card]")
    expect(alert).to_contain_text("Round 1, in play")
    expect(alert.locator(".evidence")).to_have_count(0)
    venue.send("void", who="supervisor2", reason="Two aces of spades")
    expect(alert.get_by_role("link", name="Round 1")).to_have_attribute("href", "/rounds/T1/1")
    expect(alert.locator(".evidence")).to_be_visible()
    press(alert, "Acknowledge")
    submit(page, "Acknowledge", note=HTML)
    expect(alert).to_have_count(0)
    expect(page.locator("#acknowledged")).to_contain_text(HTML)
    expect(page.locator("#acknowledged .evidence")).to_be_visible()


def test_an_alert_puts_its_player_on_watch_wherever_they_sit_and_says_so(venue, open_page):
    finding = {"kind": "worth_watching", "table": "T7", "round": 1, "seat": 3, "player": "Heron", "message": "Odd."}
    with Ledger(venue.config.database) as ledger:
        ledger.append(VENUE, [Draft(AlertRaised.type, finding | {"evidence": "Twelve hands."})])
    venue.send("seat_player", "T7", "supervisor", seat=5, player="Heron")
    page = open_page(venue, "/alerts?table=T7", "supervisor")
    press(page, "Watch the player")
    submit(page, "Put on watch")
    expect(page.locator("[data-kind=worth_watching]")).to_contain_text("On watch")
    page.goto("/floor/T7")
    expect(page.locator('[data-seat="5"]').last).to_contain_text("On watch")


def test_a_tile_says_that_it_is_stale_when_the_service_falls_silent(venue, open_page):
    page = open_page(venue, "/floor", "auditor")
    tile = page.locator(".tile[data-table=P1]")
    expect(tile).to_contain_text("ago")
    os.killpg(venue.server.pid, signal.SIGSTOP)  # its sockets stay open, as when Wi-Fi drops
    try:
        expect(tile).to_contain_text("Stale")
        expect(page.get_by_role("alert")).to_contain_text("No contact with the service")
        press(page, "Compact")
        expect(tile).to_contain_text("Stale")
    finally:
        os.killpg(venue.server.pid, signal.SIGCONT)
    expect(tile).not_to_contain_text("Stale")


def test_a_call_and_a_payout_are_dealt_with_from_the_floor_and_the_round_is_two_taps_away(venue, open_page):
    page = open_page(venue, "/floor", "supervisor")
    tile = page.locator(".tile[data-table=T2]")
    venue.send("call_supervisor", "T2")
    expect(tile).to_contain_text("Calling")
    expect(tile.locator("footer")).to_contain_text("Shoe")
    press(page, "Answer")
    venue.play_round("T2", finish=False)
    press(page, "Approve")
    expect(page.get_by_role("dialog")).to_contain_text("Seat 1£60")
    submit(page, "Approve")
    venue.send("finish", "T2")
    expect(tile).to_contain_text("−£50")
    tile.click()
    expect(page.locator(".chart")).to_have_attribute("aria-label", "The house’s running win: −£50 after 1 round")
    page.get_by_role("link", name="Round 1", exact=True).click()

    press(page, "Note a dispute")
    submit(page, "Note the dispute", note="Seat 2 says that she stood.")
    expect(page.locator("main")).to_contain_text("Seat 2 says that she stood.")


def test_a_double_tap_on_answer_leaves_the_next_tables_call(venue, open_page):
    page = open_page(venue, "/floor", "supervisor", hasty=True)
    for table in ("T5", "T6"):
        venue.send("call_supervisor", table)
    answers = page.get_by_role("button", name="Answer")
    expect(answers).to_have_count(2)
    page.wait_for_timeout(500)
    box = answers.first.bounding_box()
    spot = (box["x"] + 10, box["y"] + 10)
    page.mouse.click(*spot)
    page.wait_for_function("() => document.querySelectorAll('#waiting button').length === 1", polling="raf")
    page.mouse.click(*spot)  # the other table's button has just moved here
    page.wait_for_timeout(300)
    assert [bool(venue.view(table)["call"]) for table in ("T5", "T6")] == [False, True]
    venue.send("answer_call", "T6", "supervisor")


def test_a_name_made_of_html_stays_text(venue, open_page):
    page = open_page(venue, "/people", "supervisor")
    press(page, "Add a person")
    submit(page, "Add", name=HTML, password=PASSWORD, again=PASSWORD)
    expect(page.locator("#people")).to_contain_text(HTML)
    venue.send("call_supervisor", "P1", HTML)
    venue.send("take_table", "P1", HTML)
    page.goto("/floor")
    expect(page.locator(".tile[data-table=P1]")).to_contain_text(HTML)
    expect(page.locator("#waiting")).to_contain_text(f"{HTML} is calling.")
    expect(page.locator("main img")).to_have_count(0)
    page.goto("/floor/P1")
    venue.send("seat_player", "P1", "supervisor", seat=2, player=HTML)
    expect(page.locator("[data-seat='2']")).to_contain_text(HTML)
    expect(page.locator("main img")).to_have_count(0)
    venue.send("answer_call", "P1", "supervisor")


def test_a_supervisor_runs_a_table_from_its_page(venue, open_page):
    page = open_page(venue, "/floor/T4", "supervisor")
    press(page, "Limits")
    page.get_by_label("Ante, least").fill("750")
    press(page, "Set the limits")
    expect(page.get_by_role("dialog")).to_contain_text("Ante: the least is above the most.")
    page.get_by_label("Ante, least").fill("7.50")
    submit(page, "Set the limits")
    expect(page.locator("#now")).to_contain_text("£7.50–£500")
    press(page.locator("[data-seat='3']"), "Watch")
    submit(page, "Put on watch")
    expect(page.locator("[data-seat='3']")).to_contain_text("On watch")
    venue.send("wager", "T4", seat=1, ante=1000, first3=0)
    press(page, "Limits")
    page.get_by_label("Ante, most").fill("200")
    venue.send("set_limits", "T4", "supervisor2", limits={"first3": [200, 5000]})
    submit(page, "Set the limits")
    for coming in ("£7.50–£200 from the next round", "£2–£50 from the next round"):
        expect(page.locator("#now")).to_contain_text(coming)
    press(page, "Void")
    press(page, "Misdeal")
    press(page, "Preview")
    expect(page.get_by_role("dialog").last).to_contain_text("No seat has been paid")
    submit(page, "Confirm")
    expect(page.locator("#rounds")).to_contain_text("Void")
    press(page, "Closed")
    submit(page, "Close the table")
    expect(page.locator("#badges")).to_have_text("Closed")


def test_a_tray_is_counted_and_handed_over(venue, open_page):
    page = open_page(venue, "/chips", "supervisor")
    page.get_by_role("link", name="T3").click()

    def count(kind, value, number):
        press(page, kind)
        page.get_by_label(f"Number of {value}", exact=True).fill(number)
        submit(page, "Confirm the count", user="dealer", password=PASSWORD)

    count("Opener", "£25", "40")
    expect(page.locator("main")).not_to_contain_text("Adding up")
    venue.play_round("T3")
    press(page, "Closer")
    page.locator("[name=user]").fill("dealer")
    page.locator("[name=password]").fill(PASSWORD)
    press(page, "Confirm the count")
    expect(page.get_by_role("dialog")).to_contain_text("Nothing is counted yet")
    press(page, "Cancel")
    elsewhere = open_page(venue, "/chips", "auditor")
    count("Closer", "£25", "33")
    expect(page.locator(".session")).to_contain_text("Provisional")
    count("Drop", "£20", "5")
    expect(page.locator(".session")).to_contain_text("£25.00 short")
    expect(elsewhere.locator("#trays")).to_contain_text("£25.00 short")

    page.get_by_role("link", name="Handover").click()
    expect(page.locator("#outstanding")).to_contain_text("T3")
    press(page, "Hand over the shift")
    submit(page, "Hand over", note="Recount T3.", user="supervisor2", password=PASSWORD)
    expect(page.locator("#handovers")).to_contain_text("supervisor to supervisor2")


def test_a_supervisor_finds_the_way_back_from_a_tablet(venue, open_page):
    page = open_page(venue, "/tables/T5", "supervisor")
    press(page, "More")
    page.get_by_role("link", name="Back to the floor").click()
    expect(page.locator(".tile[data-table=T5]")).to_be_visible()


def test_forty_hands_and_a_named_player_fit_their_panel(venue, open_page):
    venue.send("seat_player", "T6", "supervisor", seat=1, player="member-0012345678")
    for _ in range(40):
        venue.send("wager", "T6", seat=1, ante=1000, first3=0)
        venue.send("void", "T6", "supervisor", reason="Player left")
    page = open_page(venue, "/floor/T6", "supervisor")
    expect(page.locator("[data-seat='1'] .marks a")).to_have_count(40)
    assert page.locator("#seats").evaluate("panel => panel.scrollWidth - panel.clientWidth") == 0


def test_an_unknown_card_is_not_taken_for_a_pseudonym_and_can_be_joined_to_a_guest(venue, open_page):
    guest = venue.send("new_player", "T7", seat=1)["players"]["1"]
    page = open_page(venue, "/floor/T7", "supervisor")
    press(page, "Player at seat 1")
    page.keyboard.type(";7000111222?\n")
    expect(page.get_by_role("alert")).to_have_text("Choose from the list.")
    page.get_by_label("A new player with this card").check()
    page.get_by_label(f"the same person as {guest}").check()
    submit(page, "Seat the player")
    page.locator("#seats").get_by_role("link", name="member-").click()
    expect(page.locator("#identity")).to_contain_text(f"…222Pseudonyms{guest}")
    page.get_by_role("button", name="Part").first.click()
    submit(page, "Part them")
    expect(page.locator("#identity")).not_to_contain_text(guest)


def test_a_case_is_opened_once_though_its_reply_is_lost_and_edits_do_not_overwrite_each_other(venue, open_page):
    for _ in range(2):
        venue.send("wager", "T7", seat=2, ante=1000, first3=0)
        venue.send("void", "T7", "supervisor", reason="Player left")
    with Relay(venue) as line:
        page = open_page(line, "/rounds/T7/1", "surveillance")
        page.get_by_role("link", name="Open a case on this round").click()
        page.locator("[name=note]").fill(HTML)
        line.cut_after("onerror")
        press(page, "Open the case")
        expect(page.get_by_role("dialog")).to_contain_text("did not answer")
        line.mend()
        submit(page, "Open the case")
        expect(page.locator("#story")).to_contain_text(HTML)
        (case,) = venue.get("/api/pit/cases").json()["open"]

        press(page, "Edit")
        page.get_by_label("Rounds").fill("t7 1 - 2")
        path = f"/api/pit/cases/{case['number']}"
        theirs = {"id": "theirs", "version": venue.get(path).json()["version"], "changes": {"seat": 2}}
        assert venue.post(path, theirs, "surveillance").ok
        press(page, "Save")
        expect(page.get_by_role("dialog")).to_contain_text("Someone has just changed this case")
        press(page, "Cancel")
        expect(page.locator("#details")).to_contain_text("Seat2")
        press(page, "Edit")
        submit(page, "Save", rounds="t7 1 - 2")
        expect(page.locator("#rounds")).to_contain_text("2 rounds")

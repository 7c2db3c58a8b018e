"""Erasing notes from the pages that show them, and swiping cards as real readers do."""

import pytest
from playwright.sync_api import expect

from tests.support.forked_venue import ForkedVenue
from tests.support.office import press, submit
from tools.harness.relay import Relay
from tools.harness.venue import PASSWORD

ERASED = "The note was erased by"
PHONE = (390, 844)


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    running = ForkedVenue(tmp_path_factory.mktemp("erasing")).start()
    yield running
    running.close()


def office(venue, path, who="supervisor", **body):
    reply = venue.post(f"/api/pit/{path}", {"id": f"{path} {body}"[:100]} | body, who)
    assert reply.ok, reply.text


def erase(page, place):
    press(page.locator(place), "Erase")
    submit(page, "Erase for good")
    expect(page.locator(place)).to_contain_text(ERASED)
    expect(page.locator(place)).not_to_contain_text("Dupont")


def test_each_note_is_erased_on_its_page(venue, open_page):
    venue.play_round()
    venue.send("note_dispute", who="supervisor", target_round=1, note="Dupont <b>says</b> that he stood")
    venue.send("wager", seat=1, ante=1000, first3=0)
    venue.pull("As Kd As")
    venue.send("void", who="supervisor2", reason="Two aces of spades")
    (alert,) = venue.get("/api/alerts").json()["alerts"]
    office(venue, "acknowledgements", alert=alert["id"], note="Dupont brought it")
    office(venue, "handovers", note="Dupont is back", incoming={"user": "supervisor2", "password": PASSWORD})
    office(venue, "watchlist", watched=True, player="heron", reason="Dupont peeks")
    office(venue, "watchlist", watched=False, player="heron")

    other = open_page(venue, "/rounds/T1/1", "supervisor2")
    expect(other.get_by_role("button", name="Note a dispute")).to_be_visible()
    expect(other.locator(".register")).to_contain_text(["Dupont <b>says</b> that he stood"])
    expect(other.get_by_role("button", name="Erase")).to_have_count(0)

    page = open_page(venue, "/", "supervisor", PHONE)
    for path, place in {
        "/rounds/T1/1": ".register:has-text('Disputes')",
        "/alerts": "#acknowledged",
        "/players?player=heron": "#earlier-watches",
    }.items():
        page.goto(path)
        erase(page, place)

    eye = open_page(venue, "/handover", "surveillance")
    press(eye, "Erase")
    with Relay(venue) as line:
        page = open_page(line, "/handover", "supervisor")
        press(page, "Erase")
        line.cut_after("notes/erasures")
        page.get_by_role("button", name="Erase for good").dblclick()
        expect(page.get_by_role("dialog")).to_contain_text("The service did not answer")
        submit(eye, "Erase for good")
        line.mend()
        submit(page, "Erase for good")
    expect(eye.locator("#handovers")).to_contain_text(f"{ERASED} supervisor.")
    assert venue.get("/audit/log").text.count("Erased the note that") == 4


def test_a_reason_that_cannot_be_erased_asks_for_the_seat_and_not_the_name(venue, open_page):
    venue.play_round()
    page = open_page(venue, "/rounds/T1/1", "supervisor", PHONE)
    press(page, "Correct")
    expect(page.get_by_label("Reason")).to_have_attribute("placeholder", "Name the seat, not the player")


def test_a_card_is_swiped_into_the_name_and_a_doubtful_one_is_confirmed_once(venue, open_page):
    page = open_page(venue, "/players?player=anna", "supervisor")
    press(page, "Name or card")
    page.locator("[name=name]").fill("Anna Roth")
    page.keyboard.type("%CASINO 2024?\n;0417=000123456?\n")
    expect(page.locator("#identity")).to_contain_text("NameAnna RothCards…456")

    office(venue, "players/identity", player="boris", name="Boris", card="000987654")
    page.goto("/floor/T2")
    press(page, "Player at seat 1")
    page.keyboard.type(";0417=000987654?\n")
    expect(page.get_by_role("alert")).to_have_text("Choose from the list.")
    expect(page.get_by_role("dialog")).not_to_contain_text("Anna")
    page.get_by_label("Boris").check()
    submit(page, "Seat the player")
    press(page, "Player at seat 2")
    page.keyboard.type(";0417=000987654?\n")
    expect(page.locator("#seats [data-seat='2']")).to_contain_text("boris")

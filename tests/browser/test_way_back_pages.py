"""A supervisor brings a table back from its page, and a table that is closed for its settings says why."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from service.ledger.entry import Draft
from service.ledger.ledger import Ledger
from service.tables.commands import Caller
from service.tables.floor import Floor
from tests.support.forked_venue import ForkedVenue
from tests.support.lost_replies import lose_the_first_reply
from tools.harness.previews import give

SETTINGS = """
tables:
  - {id: P1, game: five_card_draw, cash: true}
  - {id: T1, game: three_card_draw, limts: {ante: [5, 500]}}
"""
PHONE = (390, 844)


@pytest.fixture
def venue(tmp_path):
    venue = ForkedVenue(tmp_path, SETTINGS)
    with Ledger(venue.config.database) as ledger:
        table = Floor(venue.config, ledger).table("P1")
        for seat in (1, 2):
            give(table, "sit_down", {"seat": seat, "amount": 300_00}, Caller("dealer", "dealer"))
        ledger.append("P1", [Draft("from_nowhere", {}, 1)])
    yield venue.start()
    venue.close()


def look(page, name):
    if folder := os.environ.get("PITWATCH_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_one_table_says_why_it_is_closed_and_another_is_brought_back(open_page, venue):
    for name, path, size in (("floor", "/floor", (1280, 800)), ("tablet", "/tables/T1", PHONE)):
        page = open_page(venue, path, "supervisor", size)
        expect(page.get_by_text("did you mean limits?").first).to_be_visible()
        look(page, f"closed-{name}")

    second = open_page(venue, "/floor/P1", "supervisor2")
    second.get_by_role("button", name="Try again").click()
    for seat in (1, 2):
        second.get_by_role("textbox", name=f"Seat {seat}").fill("300")
    second.get_by_role("button", name="Stakes handed back").click()
    second.get_by_role("button", name="Preview").click()

    page = open_page(venue, "/floor/P1", "supervisor", PHONE)
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
    look(page, "way-back")
    page.get_by_role("button", name="Try again").dblclick()
    page.get_by_role("textbox", name="Seat 1").fill("450")
    page.get_by_role("textbox", name="Seat 2").fill("150")
    page.get_by_role("button", name="Settled from the felt").click()
    look(page, "way-back-form")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("cannot tell how much was at stake")).to_be_visible()
    look(page, "way-back-preview")
    ids = lose_the_first_reply(page, "**/commands")
    page.get_by_role("button", name="Confirm").dblclick()
    expect(page.get_by_text("Still to do at P1")).to_be_visible()
    assert ids == [ids[0]] * 2

    second.get_by_role("button", name="Confirm").click()
    expect(second.get_by_text("supervisor has asked for this already")).to_be_visible()
    look(second, "way-back-second")
    second.reload()
    second.locator(".need", has_text="Second signature").get_by_role("button").click()
    second.get_by_role("button", name="Review").click()
    second.get_by_role("button", name="Approve").click()
    expect(second.locator("#waiting .need")).to_have_count(0)
    assert [seat["stack"] for seat in venue.get("/api/tables/P1").json()["seats"]] == [450_00, 150_00]

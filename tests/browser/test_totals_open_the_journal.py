"""Each total that a script draws opens the Journal page at the same sum."""

import re
from contextlib import closing

from playwright.sync_api import expect

from service.app import Service
from service.games.money import to_minor
from tests.support.bad_night import poker_steps, showdown_steps
from tests.support.jobs import jobs_in_this_process
from tests.support.linked_totals import total_on
from tests.support.two_days import TABLES
from tools.harness.venue import PASSWORD

ONE_SEAT = {1: (1000, 500, "5h 6d 7c")}


def count(venue, kind, pounds, session=None):
    counted = {"kind": kind, "session": session, "chips": [[500, pounds // 5]], "reason": "As counted"}
    witness = {"user": "dealer", "password": PASSWORD}
    reply = venue.post("/api/pit/chips/T1", {"id": kind, "count": counted, "witness": witness})
    assert reply.ok, reply.text


def play_a_shift(venue):
    count(venue, "opener", 1000)
    session = venue.get("/api/pit/chips/T1").json()["sessions"][0]["id"]
    venue.send("seat_player", who="supervisor", seat=1, player="p1")
    venue.send("seat_player", "P1", "supervisor", seat=1, player="p1")
    for kind, fields in [*showdown_steps(ONE_SEAT), ("finish", {})]:
        venue.send(kind, **fields)
    for kind, fields in poker_steps():
        venue.send(kind, "P1", **fields)
    view = venue.send("correct", who="supervisor", target_round=1, seats=[{"seat": 1, "paid": 70_00}], reason="Seen")
    venue.send("chips_moved", adjustment=view["adjustments"][0]["id"], seat=1)
    for kind, pounds in {"fill": 200, "paid_out": 15, "closer": 1020, "drop": 100}.items():
        count(venue, kind, pounds, session)


def totals_at(venue, addresses):
    """Stops the server and opens each address in this process, where a page need not wait for another to start."""
    login = {"Authorization": f"Bearer {venue.token('supervisor')}"}
    venue.kill()
    with closing(Service(venue.config)) as service, jobs_in_this_process():
        http = service.app.test_client()
        pages = {address: http.get(address, headers=login, follow_redirects=True) for address in addresses}
    return {address: total_on(page.text) for address, page in pages.items()}


def test_each_total_opens_at_the_same_sum(make_venue, open_page):
    venue = make_venue(TABLES).start()
    play_a_shift(venue)
    page = open_page(venue, "/audit", "supervisor")
    links_on = {"/floor": 3, "/floor/T1": 5, "/floor/P1": 6, "/chips/T1": 12, "/chips": 4, "/players?player=p1": 7}
    totals = {}
    for path, links in links_on.items():
        page.goto(path)
        expect(page.locator("a.total")).to_have_count(links)
        for address, text in page.locator("a.total").evaluate_all("links => links.map((a) => [a.href, a.textContent])"):
            amount = to_minor(re.sub(r"[^\d.]", "", text))
            totals[address] = -amount if "−" in text else amount
    assert sum(map(bool, totals.values())) > 25

    link = page.locator("a.total").first
    address = link.evaluate("a => a.href")
    link.click()
    expect(page.locator("#total")).to_have_attribute("data-amount", str(totals[address]))
    assert totals_at(venue, totals) == totals


def test_the_page_fits_a_phone_and_exports_what_it_shows(make_venue, open_page):
    venue = make_venue(TABLES).start()
    play_a_shift(venue)
    page = open_page(venue, "/audit/journal", "auditor", size=(390, 800))
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_role("link", name="Fill").click()
    expect(page.locator("#total")).to_have_text("£200.00")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Export as CSV").click()
    _, row = saved.value.path().read_text().splitlines()
    assert ",fill,cage,tray,200.00," in row

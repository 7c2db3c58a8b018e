"""The auditor's pages, in a real browser against the real service."""

import json
import re

import pytest
from playwright.sync_api import expect

from service.basics.clock import Calendar
from service.ledger.ledger import Ledger
from service.simulation.trial import Plan, simulate
from tests.support.evidence import rows_of, run
from tests.support.forked_venue import ForkedVenue
from tools.harness.relay import Relay
from tools.harness.venue import TABLES

NIGHT = """
tables:
  - {id: T1, game: three_card_draw, devices: [{driver: beetek, port: T1.shoe}]}
  - {id: P1, game: five_card_draw, clock_s: 3600}
"""
MARKUP = "<img src=x onerror=alert(1)> & =1"


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    """T2 has 60 simulated rounds. T1 has one live round, corrected and disputed, and a second being dealt."""
    venue = ForkedVenue(tmp_path_factory.mktemp("audit"), f"timezone: Asia/Kolkata\n{TABLES}")
    with Ledger(venue.config.database) as ledger:
        simulate(ledger, venue.config, Plan(rounds=60, days=2, tables=("T2",)))
    try:
        venue.start().play_round()
        venue.send("wager", seat=1, ante=1000)
        venue.pull("As Ad Ac")
        venue.send("correct", who="supervisor", target_round=1, reason=MARKUP, seats=[{"seat": 1, "paid": 5000}])
        venue.send("note_dispute", who="supervisor", target_round=1, note="Says that he did not fold.")
        yield venue
    finally:
        venue.close()


def test_rounds_are_filtered_and_paged(venue, open_page):
    page = open_page(venue, "/", "auditor")
    rounds = page.locator("#rounds tbody td:first-child a")
    expect(rounds).to_have_text(["T1 · 1"])
    expect(page.locator("#rounds .badge")).to_have_text(["Corrected", "Disputed"])
    page.select_option("#filters [name=mode]", "simulated")
    page.select_option("#filters [name=trial]", "Simulated trial")
    page.get_by_role("button", name="Show").click()
    newest = [f"T2 · {number}" for number in range(60, 10, -1)]
    expect(rounds).to_have_text(newest)
    page.get_by_role("link", name="Older").click()
    expect(rounds).to_have_text([f"T2 · {number}" for number in range(10, 0, -1)])
    page.get_by_role("link", name="Newer").click()
    expect(rounds).to_have_text(newest)
    first = rows_of(run("export", "--config", venue.config_path, "--mode", "simulated").stdout)[0]
    page.fill("#filters [name=to]", first["gaming_day"])
    page.fill("#filters [name=dealer]", first["dealer"].upper())
    page.get_by_role("button", name="Show").click()
    expect(rounds).to_have_text([f"T2 · {number}" for number in range(30, 0, -1)])


def test_a_mistyped_round_number_stays_on_the_audit_page(venue, open_page):
    page = open_page(venue, "/audit", "auditor")
    for number, heading in (("99", "Audit"), ("1", "Table T1, round 1")):
        page.get_by_label("Round number").fill(number)
        page.get_by_role("button", name="Open round").click()
        expect(page.locator("h1")).to_have_text(heading)
        expect(page.get_by_text("Table T1 has no finished round 99.")).to_have_count(int(number == "99"))
        expect(page.locator(".tabs [aria-current]")).to_have_text(["Rounds"] * (number == "99"))


def test_a_round_shows_its_cards_notes_and_events(venue, open_page):
    page = open_page(venue, "/rounds/T1/1", "supervisor")
    seat = page.locator('#hands [data-place="1"]:visible')
    expect(seat.get_by_role("img", name="5 of hearts")).to_be_visible()
    expect(seat.locator("figcaption")).to_have_text(["read"] * 3)
    expect(page.locator(".register")).to_contain_text([MARKUP, "did not fold"])
    closed_ms = venue.get("/api/tables/T1/rounds/1").json()["closed_ms"]
    expect(page.locator(".stats")).to_contain_text(f"{Calendar(venue.config.day_start).local(closed_ms):%H:%M:%S}")
    page.locator("#steps li", has_text="The shoe reads 5h.").click()
    expect(page.locator("#hands figure:not(.to-come):visible")).to_have_count(1)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#steps [aria-current]")).to_contain_text("6d")
    page.get_by_role("button", name="End").click()
    expect(page.locator("#hands figure:not(.to-come):visible")).to_have_count(10)
    assert venue.get("/rounds/T1/2").status_code == 404


def test_downloads_and_the_report_follow_the_filters(venue, open_page, tmp_path):
    page = open_page(venue, "/audit?mode=simulated&table=T2", "auditor")
    with page.expect_download() as download:
        page.get_by_role("link", name="Signed bundle").click()
    download.value.save_as(bundle := tmp_path / download.value.suggested_filename)
    assert "simulated rounds, table T2" in run("verify", bundle, "--key", f"{venue.config.signing_key_path}.pub").stdout
    with page.expect_popup() as report:
        page.get_by_role("link", name="Open", exact=True).click()
    expect(report.value.locator("body")).to_contain_text("simulated")
    assert [row["net"] for row in rows_of(venue.get("/audit/export/csv").content.decode())] == ["60.00", "-10.00"]
    assert venue.get("/audit/report.pdf").content.startswith(b"%PDF")


def test_a_trial_is_added_and_a_mistake_keeps_what_was_typed(venue, open_page):
    page = open_page(venue, "/audit/trials", "auditor")
    fields = {"name": MARKUP, "proprietor": "P", "licence": "L", "first_day": "2026-04-02", "last_day": "2026-04-01"}
    for name, text in fields.items():
        page.fill(f"[name={name}]", text)
    page.get_by_role("button", name="Add trial").click()
    expect(page.get_by_role("alert")).to_contain_text("before the first")
    page.fill("[name=last_day]", "2026-06-30")
    page.get_by_role("button", name="Add trial").click()
    page.get_by_role("link", name=MARKUP).click()
    expect(page.locator("#filters [name=trial]")).to_have_value(MARKUP)


@pytest.mark.parametrize("query", ["from=soon", "mode=all", "as-of=0", f"as-of={10**30}", "trial=none", "before=x"])
def test_a_bad_filter_is_refused(venue, query):
    assert venue.get(f"/audit?{query}").status_code == 400


@pytest.mark.parametrize("width", [1024, 1280])
def test_a_rounds_nets_and_the_menu_fit_the_screen(venue, open_page, width):
    page = open_page(venue, "/rounds/T1/1", "supervisor", (width, 800))
    expect(page.get_by_role("img", name="5 of hearts").first).to_be_attached()
    panel, table = (page.locator(part).bounding_box() for part in ("#hands", "#hands table:visible"))
    assert table["x"] + table["width"] <= panel["x"] + panel["width"]
    assert page.locator(".masthead").bounding_box()["height"] < 60


def test_a_round_of_a_removed_table_offers_nothing_that_needs_the_table(make_venue):
    venue = make_venue(TABLES).start()
    venue.play_round()
    assert 'id="round-actions"' in venue.get("/rounds/T1/1").text
    venue.kill()
    venue.config_path.write_text(venue.config_path.read_text().replace("id: T1,", "id: T9,"))
    venue.ports["T9"] = venue.ports.pop("T1")
    page = venue.start().get("/rounds/T1/1").text
    assert "Straight" in page and 'id="round-actions"' not in page


def test_unturned_cards_stay_off_the_round_page_during_the_delay(make_venue):
    venue = make_venue(f"unturned_cards_delay_minutes: 30\n{TABLES}").start()
    venue.play_round()
    venue.send("correct", who="supervisor", target_round=1, reason="CCTV", seats=[{"seat": 2, "ante": 2000}])
    suggested = re.search(r'name="as-of".* placeholder="(\d+)"', venue.get("/audit").text)[1]
    assert venue.get(f"/audit/export/csv?as-of={suggested}").ok
    page = venue.get("/rounds/T1/1", "supervisor").text
    assert [card for card in ("5h", "Qs", "Jh", "3d") if card in page] == ["5h"]


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """T1's round 1 had its Ante corrected, and then a card. Its round 2 is a void with no wager. P1 had a side pot."""
    venue = ForkedVenue(tmp_path_factory.mktemp("night"), NIGHT)
    try:
        venue.start().play_round()
        for seat in ({"ante": 2000}, {"cards": ["5h", "6d", "9c"]}):
            venue.send("correct", who="supervisor", target_round=1, reason="CCTV", seats=[{"seat": 1, **seat}])
        venue.send("void", who="supervisor", reason="a spilt drink")
        for seat, stack in ((1, 300_00), (2, 200_00), (3, 100_00)):
            venue.send("sit_down", "P1", seat=seat)
            venue.send("set_stack", "P1", "supervisor", seat=seat, stack=stack, reason="short stacks")
        venue.send("deal", "P1")
        venue.send("all_in", "P1", seat=1)
        for kind, fields in (("call", {}), ("draw", {"cards": 0})):
            while kind in (view := venue.view("P1"))["allowed"]:
                venue.send(kind, "P1", seat=view["turn"]["seat"], **fields)
        for seat, cards in ((3, "As Ad Ac 4d 2s"), (2, "Ks Kd 9c 4h 2h"), (1, "Qs Jd 9d 4s 2c")):
            venue.send("show", "P1", seat=seat, cards=cards.split())
        venue.send("finish", "P1")
        yield venue
    finally:
        venue.close()


def test_a_corrected_round_says_was_and_now_and_each_step_as_it_stood(night, open_page):
    with Relay(night) as line:
        page = open_page(line, "/rounds/T1/1", "auditor")
        ante, card = (page.locator(".was-now").nth(place).locator("tbody tr").first.locator("td") for place in (0, 1))
        expect(ante).to_contain_text(["Ante £10.00", "Ante £20.00"])
        expect(ante).to_contain_text(["+£60.00", "+£90.00"])
        expect(card.first.get_by_role("img", name="7 of clubs")).to_be_visible()
        expect(card.last.get_by_role("img", name="9 of clubs")).to_be_visible()
        expect(page.locator("#signed-for")).to_contain_text("Pay £30.00 at seat 1: replaced by a later correction")
        expect(page.locator("#signed-for")).to_contain_text("Recover £105.00 at seat 1: still to do")

        line.cut()
        seat, house = page.locator('#hands [data-place="1"]:visible'), page.locator(".stat:visible").last
        for step, shown, net in (("is recorded as", "7 of clubs", "+£60.00"), ("Corrected", "7 of clubs", "+£90.00")):
            page.locator("#steps li", has_text=step).first.click()
            expect(seat.get_by_role("img", name=shown)).to_be_visible()
            expect(seat).to_contain_text(net)
        expect(house).to_contain_text("−£80.00")
        page.locator("#steps li", has_text="The shoe reads 6d.").click()
        expect(seat.get_by_role("img", name="face-down card")).to_have_count(1)
        assert seat.inner_text().split()[-1] == "£15.00" and "win" not in seat.inner_text()
        assert "£" not in house.inner_text()
        page.get_by_role("button", name="End").click()
        expect(seat.get_by_role("img", name="9 of clubs")).to_be_visible()


def test_a_round_opened_from_an_as_of_list_is_as_it_stood_then(night, open_page):
    with Ledger(night.config.database) as ledger:
        closing, first = next(ledger.entries("round_closed")), next(ledger.entries("round_corrected"))
    page = open_page(night, f"/audit?as-of={first.id}", "supervisor")
    page.get_by_role("link", name="T1 · 1").click()
    expect(page.locator("#as-of")).to_contain_text("It has been corrected since.")
    expect(page.locator('#hands [data-place="1"]:visible')).to_contain_text("+£90.00")
    assert page.locator(".was-now").count() == 1 and not page.locator("[rel=next], #round-actions").count()
    assert night.get(f"/rounds/T1/1?as-of={closing.id - 1}").status_code == 404


def test_a_five_card_round_shows_its_pots_stacks_and_returned_bets(night, open_page):
    page = open_page(night, "/rounds/P1/1", "auditor")
    pots = [
        "Main pot, 300.00, between seats 1, 2, 3. Seat 3 wins 300.00.",
        "Side pot, 200.00",
    ]
    expect(page.get_by_role("list", name="Pots").locator("li")).to_contain_text(pots)
    last = page.locator('#hands [data-place="1"] td')
    expect(last.nth(1)).to_contain_text("200.00Returned 100.00")
    expect(last.nth(3)).to_contain_text("100.00from 300.00")


def test_a_download_takes_the_filters_as_typed_and_says_what_it_lacks(night, open_page):
    with Relay(night) as line:
        page = open_page(line, "/audit", "auditor")
        status, saved = page.locator("#download-status"), []
        page.on("download", lambda download: saved.append(download))

        def download(label):
            with page.expect_download() as waiting:
                page.get_by_role("link", name=label, exact=True).click()
            return waiting.value.path().read_text()

        assert {row["round"] for row in rows_of(download("CSV"))} == {"1"}
        expect(status).to_contain_text("Left out: 1 round of Five-card draw")
        expect(status).to_contain_text("Left out: 1 void round with no wager")

        page.select_option("#filters [name=table]", "P1")
        expect(page.locator("#not-shown")).to_be_visible()
        line.cut_after("/audit/export/jsonl")
        page.get_by_role("link", name="JSON Lines").click()
        expect(status).to_contain_text("Not saved: JSON LinesThe connection was lost")
        assert len(saved) == 1
        line.mend()
        assert [json.loads(each)["table"] for each in download("JSON Lines").splitlines()] == ["P1"]

        page.fill("#filters [name=dealer]", "nobody")
        page.get_by_role("link", name="XLSX").click()
        expect(status).to_contain_text("nobody has dealt no round")

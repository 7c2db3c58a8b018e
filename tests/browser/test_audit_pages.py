"""The auditor's pages, in a real browser against the real service."""

import pytest
from playwright.sync_api import expect

from service.ledger.ledger import Ledger
from service.simulation.trial import Plan, simulate
from tests.support.evidence import rows_of, run
from tools.harness.venue import TABLES, Venue

MARKUP = "<img src=x onerror=alert(1)> & =1"


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    """T2 has 60 simulated rounds. T1 has one live round, corrected and disputed, and a second being dealt."""
    venue = Venue(tmp_path_factory.mktemp("audit"), f"timezone: Asia/Kolkata\n{TABLES}")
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
    rounds = page.locator("#rounds tbody a")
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
    seat = page.locator("#hands tbody tr").nth(1)
    expect(seat.get_by_role("img", name="5 of hearts")).to_be_visible()
    expect(seat.locator("figcaption")).to_have_text(["read"] * 3)
    expect(page.locator(".register")).to_contain_text([MARKUP, "did not fold"])
    closed_ms = venue.get("/api/tables/T1/rounds/1").json()["closed_ms"]
    expect(page.locator(".stats")).to_contain_text(f"{venue.config.calendar.local(closed_ms):%H:%M:%S}")
    page.locator("#steps li", has_text="The shoe reads 5h.").click()
    expect(page.locator("#hands figure:not(.to-come)")).to_have_count(1)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#steps [aria-current]")).to_contain_text("6d")
    page.get_by_role("button", name="End").click()
    expect(page.locator("#hands figure:not(.to-come)")).to_have_count(10)
    assert venue.get("/rounds/T1/2").status_code == 404


def test_downloads_and_the_report_follow_the_filters(venue, open_page, tmp_path):
    page = open_page(venue, "/audit?mode=simulated&table=T2", "auditor")
    with page.expect_download() as download:
        page.get_by_role("link", name="Signed bundle").click()
    download.value.save_as(bundle := tmp_path / download.value.suggested_filename)
    assert "simulated rounds, table T2" in run("verify", bundle).stdout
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


def test_unturned_cards_stay_off_the_round_page_during_the_delay(make_venue):
    venue = make_venue(f"unturned_cards_delay_minutes: 30\n{TABLES}").start()
    venue.play_round()
    page = venue.get("/rounds/T1/1", "supervisor").text
    assert [card for card in ("5h", "Qs", "Jh", "3d") if card in page] == ["5h"]

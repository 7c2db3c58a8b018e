"""A trial's paperwork in a real browser: amending it, figures to compare with, a change of pays and a return."""

import re
from datetime import date

from playwright.sync_api import expect

from service.basics.clock import now_ms
from service.ledger.ledger import Ledger
from service.simulation.trial import Plan, simulate
from service.tables.floor import Floor
from tests.support.bench import SUPERVISOR
from tests.support.office import press, submit
from tools.harness.previews import give


def test_a_trial_is_amended_compared_changed_and_filed(make_venue, open_page, tmp_path):
    venue = make_venue("simulated: true\ntables: [{id: T1, game: three_card_draw}, {id: T2, game: three_card_poker}]")
    with Ledger(venue.config.database) as ledger:
        simulate(ledger, venue.config, Plan(rounds=20, days=2, last_day=date(2026, 4, 1)))
    page = open_page(venue.start(), "/audit/trials", "supervisor")
    other = open_page(venue, "/audit/trials?amend=Simulated trial", "supervisor2")

    page.get_by_role("link", name="Amend").click()
    page.get_by_label("Last gaming day").fill("2026-06-30")
    press(page, "Amend trial")
    expect(page.locator("#trials")).to_contain_text("2026-03-31 to 2026-06-30")
    press(other, "Amend trial")
    expect(other.get_by_role("alert")).to_contain_text("supervisor has amended this trial meanwhile")

    sheet = tmp_path / "blackjack.csv"
    for win, outcome in (("lots", "blackjack.csv, row 2, column win (D): 'lots' is not an amount"), ("90", "£90.00")):
        sheet.write_text(f"Table,Date,Drop,Win,Hours\nBJ1,2026-03-31,500,{win},8\n")
        page.get_by_label("Sheet", exact=True).set_input_files(sheet)
        press(page, "Record the figures")
        expect(page.locator("#figures")).to_contain_text(outcome)
    sheet.write_text(sheet.read_text().replace("BJ1", "BJ2"))
    page.get_by_label("Sheet", exact=True).set_input_files(sheet)
    page.get_by_label("Set aside all").check()
    press(page, "Record the figures")
    expect(page.locator("#figures tbody tr")).to_have_text([re.compile("BJ2")])

    page.get_by_role("link", name="Rules").click()
    page.get_by_role("link", name="Propose a change").first.click()
    page.get_by_label("First 3 Bonus").fill("1, 3, 6, 30, 50, 200")
    page.get_by_label("Reason").fill("A larger top prize")
    page.get_by_label("Reference").fill("GC-17")
    press(page, "Show the edge")
    expect(page.get_by_role("status")).to_contain_text("First 3 Bonus 2.389%")
    press(page, "Propose")
    expect(page.get_by_text("Awaits a second supervisor")).to_be_visible()
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)
    expect(page.get_by_role("button", name="Withdraw")).to_have_count(0)  # for a double tap to land on
    page.get_by_text("Withdraw…").click()
    expect(page.get_by_role("button", name="Withdraw it for good")).to_be_visible()
    other.goto("/audit/rules")
    other.get_by_label("I have checked").check()
    press(other, "Approve")
    expect(other.locator("#in-force")).to_contain_text("First 3 pays 1, 3, 6, 30, 50, 200")

    page.get_by_role("link", name="Returns").click()
    march = page.get_by_role("row").filter(has_text="2026-03")
    press(march, "File")
    expect(march).to_contain_text("Filing 1 by supervisor")
    venue.send("correct", who="supervisor", target_round=1, reason="Misdeal", void=True)
    page.reload()
    expect(march).to_contain_text("Restated")
    with page.expect_download() as download:
        march.get_by_role("link", name="XLSX").click()
    assert download.value.suggested_filename == "Pitwatch-return-2026-03.xlsx"


def test_after_a_table_is_removed_and_another_changes_game_the_pit_still_has_their_past(make_venue, open_page):
    venue = make_venue("tables: [{id: T1, game: three_card_draw}, {id: T2, game: three_card_draw}]")
    with Ledger(venue.config.database) as ledger:
        seats = [{"seat": 1, "ante": 1000, "decision": "fold"}]
        fields = {"reason": "Outage", "played_at_ms": now_ms(), "seats": seats}
        give(Floor(venue.config, ledger).table("T2"), "enter_paper_round", fields, SUPERVISOR)
    venue.config_path.write_text(f"listen: {venue.config.listen}\ntables: [{{id: T1, game: three_card_poker}}]")
    page = open_page(venue.start(), "/floor", "supervisor")
    expect(page.locator("#totals")).to_contain_text(re.compile(r"\+£10.*include T2, no longer on the floor"))

    page.goto("/floor/T1")
    press(page, "Paper")
    press(page, "One round")
    page.get_by_label("Played at").fill("2026-03-01T21:30")
    press(page, "Next")
    page.get_by_label("Seat 1: Ante").fill("10")
    page.get_by_label("Seat 1: First 3", exact=True).fill("5")
    page.get_by_label("Seat 1: Decision").select_option("fold")
    page.get_by_label("Reason").fill("Outage")
    press(page, "Preview")
    submit(page, "Confirm")
    entered = venue.get("/api/tables/T1/rounds/1").json()
    assert (entered["game"], entered["house_net"]) == ("three_card_draw", 15_00)

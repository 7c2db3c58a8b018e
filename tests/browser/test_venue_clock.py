"""Pages turn times by the server's zone rules, whatever the browser's own zone and rules."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from service.ledger.events.chips import ChipsCounted
from service.ledger.events.rounds import RoundClosed
from service.ledger.ledger import Ledger
from tests.support.forked_venue import ForkedVenue
from tests.support.lost_replies import lose_the_first_reply
from tools.harness.venue import PASSWORD, wait_for

TABLES = "tables: [{id: T1, game: three_card_draw}]"

# A browser from before 2023, when Egypt took up summer time again.
OLD_RULES = """
const Format = Intl.DateTimeFormat;
Intl.DateTimeFormat = function (locale, options = {}) {
  const timeZone = options.timeZone === "Africa/Cairo" ? "Etc/GMT-2" : options.timeZone;
  return new Format(locale, { ...options, timeZone });
};
"""


def at(*fields):
    return int(datetime(*fields, tzinfo=UTC).timestamp()) * 1000


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    running = ForkedVenue(tmp_path_factory.mktemp("cairo"), f"timezone: Africa/Cairo\n{TABLES}").start()
    yield running
    running.close()


def old_browser(open_page, venue, path, **options):
    page = open_page(venue, path, "supervisor", timezone_id="America/Los_Angeles", **options)
    page.add_init_script(OLD_RULES)
    page.reload()
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def begin_paper_round(page, typed):
    press(page, "Paper")
    press(page, "One round")
    page.get_by_label("Seat 1: Ante").fill("10")
    page.get_by_label("Seat 1: Decision").select_option("fold")
    page.get_by_label("Played at").fill(typed)
    page.get_by_label("Reason").fill("Power cut")


def confirm_paper_round(page, venue, shown):
    """Gives the time that was stored."""
    press(page, "Preview")
    signing = page.locator("dialog.signing")
    expect(signing).to_contain_text(shown)
    signing.locator("footer button").last.click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    with Ledger(venue.config.database) as ledger:
        return ledger.latest(RoundClosed.type)[0].read(RoundClosed).record["played_at_ms"]


def test_a_time_is_read_and_shown_by_the_servers_rules(open_page, venue):
    page = old_browser(open_page, venue, "/floor/T1")
    begin_paper_round(page, "2025-07-01T21:30")
    assert confirm_paper_round(page, venue, "1 Jul 2025, 21:30:00") == at(2025, 7, 1, 18, 30)


def test_a_skipped_time_is_refused_and_a_repeated_one_is_asked_about(open_page, venue):
    page = old_browser(open_page, venue, "/floor/T1")
    begin_paper_round(page, "2025-04-25T00:30")
    press(page, "Preview")
    expect(page.get_by_role("dialog")).to_contain_text("The clocks went forward then, and skipped 00:30.")
    page.get_by_label("Played at").fill("2025-10-30T23:30")
    which = page.get_by_label("The clocks showed that time twice")
    expect(which).to_have_value("")
    which.select_option(label="After they went back (EET)")
    page.set_viewport_size({"width": 390, "height": 800})
    which.scroll_into_view_if_needed()
    assert confirm_paper_round(page, venue, "30 Oct 2025, 23:30:00 EET") == at(2025, 10, 30, 21, 30)


def test_correcting_a_count_from_the_repeated_hour_keeps_its_time(open_page, venue):
    page = old_browser(open_page, venue, "/chips/T1")

    def confirm(chips):
        page.get_by_label("Number of £25", exact=True).fill(chips)
        page.locator("[name=user]").fill("dealer")
        page.locator("[name=password]").fill(PASSWORD)
        for reason in page.get_by_label("Reason").all():
            reason.fill("Power cut")
        page.set_viewport_size({"width": 390, "height": 900})
        press(page, "Confirm the count")
        expect(page.get_by_role("dialog")).to_have_count(0)

    press(page, "Opener")
    page.get_by_label("Counted at").fill("2025-10-30T23:10")
    page.get_by_label("The clocks showed that time twice").select_option(label="After they went back (EET)")
    confirm("40")
    press(page, "Correct")
    confirm("41")
    expect(page.locator(".session")).to_contain_text("30 Oct 2025, 23:10:00 EET")


def test_forms_with_a_repeated_time_act_once_after_a_double_tap_and_a_lost_reply(open_page, make_venue):
    venue = make_venue(f"timezone: Africa/Cairo\n{TABLES}").start()
    page = open_page(venue, "/chips/T1", "supervisor", size=(390, 800), hasty=True)
    ids = lose_the_first_reply(page, "**/api/pit/chips/T1")
    page.get_by_role("button", name="Opener").dblclick()
    page.get_by_label("Number of £25", exact=True).fill("40")
    page.get_by_label("Counted at").fill("2025-10-30T23:10")
    page.get_by_label("The clocks showed that time twice").select_option(label="After they went back (EET)")
    page.locator("[name=user]").fill("dealer")
    page.locator("[name=password]").fill(PASSWORD)
    page.get_by_role("button", name="Confirm the count").dblclick()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert ids == [ids[0]] * 2

    page = open_page(venue, "/floor/T1", "supervisor", size=(390, 800))
    ids = lose_the_first_reply(page, "**/commands")
    begin_paper_round(page, "2025-10-30T23:30")
    page.get_by_label("The clocks showed that time twice").select_option(label="After they went back (EET)")
    expect(page.get_by_label("Played at")).to_be_in_viewport(ratio=1)
    press(page, "Preview")
    page.locator("dialog.signing footer button").last.dblclick()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert ids == [ids[0]] * 2
    with Ledger(venue.config.database) as ledger:
        (count,) = ledger.entries(ChipsCounted.type)
        (closing,) = ledger.entries(RoundClosed.type)
    assert count.read(ChipsCounted).counted_at_ms == at(2025, 10, 30, 21, 10)
    assert closing.read(RoundClosed).record["played_at_ms"] == at(2025, 10, 30, 21, 30)


def test_a_page_that_stays_open_follows_a_restart_in_another_zone(open_page, make_venue):
    venue = make_venue(TABLES).start()
    page = open_page(venue, "/floor", "supervisor")
    expect(page.locator("main")).to_contain_text("06:00")
    venue.kill()
    venue.config_path.write_text(f"timezone: Asia/Kathmandu\n{venue.config_path.read_text()}")
    with page.expect_response("**/offsets") as answer:
        venue.start()
    answer.value.finished()
    shown = "async () => (await import('/static/lib/time.js')).clock(Date.UTC(2026, 0, 1))"
    wait_for(lambda: page.evaluate(shown) == "05:45:00", "the new zone")

from playwright.sync_api import expect

from tools.harness.venue import PASSWORD


def log_in(page, name, password=PASSWORD):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Log in").click()


def test_a_login_leads_to_the_page_that_was_asked_for_and_ends_with_log_out(open_page, venue):
    page = open_page(venue, "/tables/T2", None)
    log_in(page, "dealer", "not the password")
    expect(page.get_by_role("alert")).to_contain_text("password")
    log_in(page, "dealer")
    expect(page.locator(".dock")).to_contain_text("Place your bets")
    assert page.url == f"{venue.url}/tables/T2"

    page.goto("/tables")
    expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(["Tables"])
    expect(page.locator(".tile h2")).to_have_text(["T1", "T2"])
    page.get_by_role("button", name="Log out").click()
    expect(page.get_by_role("button", name="Log in")).to_be_visible()
    assert page.request.get("/api/tables").status == 401


def test_a_tablet_whose_login_has_ended_asks_for_another(open_page, venue):
    page = open_page(venue, "/tables/T1", "dealer")
    expect(page.locator(".dock")).to_be_visible()
    assert page.request.post("/api/logout", data={}).ok
    log_in(page, "auditor")
    expect(page.locator('[data-seat="1"]')).to_be_disabled()
    page.goto("/tables")
    expect(page.get_by_role("navigation")).to_contain_text("Audit")
    expect(page.get_by_role("navigation")).not_to_contain_text("People")

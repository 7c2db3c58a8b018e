from playwright.sync_api import expect

from tests.support.house_games import FILES


def test_a_game_is_priced_as_it_is_typed_and_printed(make_venue, open_page):
    venue = make_venue("tables: [{id: T1, game: three_card_draw, paytables: {first3: [1, 3, 6, 30, 50, 200]}}]").start()
    page = open_page(venue, "/odds", "auditor")
    edges, file = page.get_by_label("House edge, at best play"), page.get_by_label("The game file")
    expect(edges).to_contain_text("45735103/4389805875")
    page.get_by_label("Start from").select_option(label="Three Card Draw Poker at T1")
    expect(edges).to_contain_text("2.38914%")

    page.get_by_label("Start from").select_option(label="Three Card Poker")
    expect(page.get_by_label("Best play", exact=True)).to_contain_text("Q-6-4 or better")
    flush = page.get_by_label("Pair Plus: Flush")
    flush.fill("")
    expect(page.get_by_role("alert").last).to_contain_text("Line 21: wagers.pair_plus.paytable.flush: must be odds")
    expect(page.get_by_role("button", name="Rules card")).to_be_disabled()
    flush.press_sequentially("4 to 1")
    expect(edges).to_contain_text("128/5525")
    assert "flush: 4 to 1\n" in file.input_value()
    page.get_by_label("Cap on").fill("1,000")
    expect(edges).to_contain_text("£142.86")
    expect(page.get_by_label("Leaks")).to_contain_text("The player gains 3.483%")

    file.fill(FILES["game_a"].read_text().replace("Test game A", "<b>Ours</b>"))
    expect(edges).to_contain_text("109549/7270900")
    expect(page.locator(".page-head p")).to_have_text("<b>Ours</b>")
    for button, name in (("Rules card", "game_a-rules.pdf"), ("Mathematics", "game_a-mathematics.pdf")):
        with page.expect_download() as download:
            page.get_by_role("button", name=button).click()
        assert download.value.suggested_filename == name
        assert download.value.path().read_bytes().startswith(b"%PDF")

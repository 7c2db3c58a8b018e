"""Surveillance's whole task, in the demo: from a cheat's first alert to the closed case in one download."""

from zipfile import ZipFile

from playwright.sync_api import expect

from tests.support.demo import Demo
from tests.support.office import press, submit
from tests.support.pdf import text_of
from tools.harness.venue import pitwatch

CATCHING_MS = 180_000
SWIPED = ";601234567890=2512?"


def step_in(open_page, demo, who):
    page = open_page(demo, "/login", None)
    page.locator(f"[data-user={who}]").click()
    expect(page.locator(".masthead .who")).to_contain_text(who)
    return page


def test_a_cheat_is_caught_watched_found_again_after_a_restart_and_written_up(tmp_path, open_page):
    demo = Demo(tmp_path, "--keep", "kept")
    with demo.running():
        eye = step_in(open_page, demo, "surveillance")
        eye.goto("/floor")
        eye.get_by_role("switch").check()
        eye.get_by_role("link", name="Alerts", exact=True).click()
        caught = eye.locator("#alerts [data-kind=knows_draw_card]")
        expect(caught).to_be_visible(timeout=CATCHING_MS)
        demo.call("/api/demo/cheat", {"seated": False})
        evidence = caught.locator(".evidence").inner_text()
        link = caught.get_by_role("link", name="guest-")
        player = link.inner_text()
        link.click()

        expect(eye.locator("#sittings")).to_contain_text("T2, seat 4")
        expect(eye.locator(".chart")).to_be_visible()
        press(eye, "Watch")
        submit(eye, "Put on watch", note="Sees the draw card")
        press(eye, "Name or card")
        submit(eye, "Save", name="Émile Dupont", card="6012 3456 7890")
        expect(eye.locator("h1")).to_have_text("Émile Dupont")
        press(eye.locator("[data-kind=knows_draw_card]"), "Acknowledge")
        submit(eye, "Acknowledge", note="On watch")
        eye.goto("about:blank")

    with demo.running():
        pit = step_in(open_page, demo, "supervisor")
        pit.goto("/floor/T5")
        press(pit, "Player at seat 2")
        pit.keyboard.type(f"{SWIPED}\n")
        expect(pit.locator("#seats [data-seat='2']")).to_contain_text(player)
        expect(pit.locator("#seats [data-seat='2']")).to_contain_text("On watch")

        eye.goto("/alerts")
        expect(eye.locator("[data-kind=watched_player_seated]")).to_contain_text(f"T5Round 1, in playSeat 2{player}")
        earlier = eye.locator("#acknowledged [data-kind=knows_draw_card]")
        expect(earlier).to_contain_text(evidence)
        press(earlier, "Open a case")
        submit(eye, "Open the case", note="Back at T5 after the restart.", amount="250")
        press(eye, "Attach a file")
        eye.locator("[name=file]").set_input_files(
            {"name": "cctv.txt", "mimeType": "text/plain", "buffer": b"Camera 12"}
        )
        submit(eye, "Attach")
        expect(eye.locator("#story")).to_contain_text("cctv.txt")
        pit.get_by_role("link", name="Handover").click()
        expect(pit.locator("#outstanding")).to_contain_text(f"Case {eye.url.rpartition('/')[2]}")

        press(eye, "Close")
        eye.get_by_label("Outcome").select_option("cheating")
        submit(eye, "Close the case", note="Barred.")
        expect(eye.locator(".page-head")).to_contain_text("Closed: cheating found")
        with eye.expect_download() as download:
            eye.get_by_role("link", name="Download").click()
        case = ZipFile(download.value.path())

    story = " ".join(text_of(case.read("case.pdf")).split())
    assert all(words in story for words in (player, "£250.00", "Barred.", "times for CCTV", "SIMULATED", evidence[:40]))
    key = next(tmp_path.rglob("signing.key.pub"))
    assert pitwatch("verify", case.extract("rounds.zip", tmp_path), "--key", key).returncode == 0

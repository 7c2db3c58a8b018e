from playwright.sync_api import expect

from tests.support.overhead import film_showdown


def test_a_supervisor_marks_zones_on_the_picture_and_sees_what_each_reads(make_venue, open_page):
    venue = make_venue("tables: [{id: T1, game: three_card_draw, cameras: [{source: table.avi}]}]")
    zones = film_showdown(venue.folder / "table.avi")
    page = open_page(venue.start(), "/cameras/T1", "supervisor", size=(1280, 1000))
    expect(page.locator("#deck")).to_contain_text("10 of 52 cards read, 10 outside the saved zones")

    picture = page.locator("#picture").bounding_box()
    for place, name in (("1", "Seat 1"), ("2", "Seat 2"), ("dealer", "Dealer")):
        page.locator("#places").get_by_role("button", name=name).click()
        for (x, y), press in ((zones[place][0], page.mouse.down), (zones[place][2], page.mouse.up)):
            page.mouse.move(picture["x"] + x * picture["width"], picture["y"] + y * picture["height"])
            press()
    page.get_by_role("button", name="Save zones").click()
    expect(page.get_by_role("button", name="Saved")).to_be_disabled()

    page.reload()
    expect(page.locator("#places button").filter(has_text="read")).to_have_text(
        ["Seat 13 read", "Seat 23 read", "Dealer4 read"]
    )
    venue.send("wager", seat=1, ante=1000, first3=0)
    expect(page.locator("#notice")).to_contain_text("only between rounds")

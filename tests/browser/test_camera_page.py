from playwright.sync_api import expect

from tests.support.overhead import DEAL, SHOE, LiveTable, film_showdown
from tools.harness.venue import wait_for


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


def test_a_supervisor_enrols_chips_and_copies_spots_and_the_tablet_and_the_pit_see_the_wagers(make_venue, open_page):
    venue = make_venue(f"tables: [{{id: T1, game: three_card_draw, {SHOE}, cameras: [{{view: overhead}}]}}]").start()
    with LiveTable().watched_for(venue) as table:
        film, page = table.film, open_page(venue, "/cameras/T1", "supervisor", size=(900, 1900))
        showing, places = film.top.showing({value: film.faces[value] for value in (1000, 2500)})
        table.show(showing)

        def wait_for_picture(point, is_right):
            pixel = "([x, y]) => [...picture.getContext('2d').getImageData(x, y, 1, 1).data]"
            wait_for(lambda: is_right(page.evaluate(pixel, list(map(int, point)))), "the picture")

        def drag(start, end):
            box = page.locator("#picture").bounding_box()
            for (x, y), press in ((start, page.mouse.down), (end, page.mouse.up)):
                scale = box["width"] / film.top.size[0]
                page.mouse.move(box["x"] + x * scale, box["y"] + y * scale)
                press()

        page.get_by_role("button", name="2. Chips").click()
        on_chip = (places[1000][0], places[1000][1] - 10)
        wait_for_picture(on_chip, lambda pixel: pixel[0] > 150)
        for value, (x, y) in places.items():
            drag((x + 2, y - 1), (x + 24, y))
            page.get_by_label("Value").fill(str(value // 100))
            page.get_by_role("button", name="Enrol", exact=True).click()
            expect(page.locator(".enrolled")).to_contain_text(f"£{value // 100}")
        table.show()
        wait_for_picture(on_chip, lambda pixel: pixel[1] > 0 and pixel[0] < 80)

        page.get_by_role("button", name="3. Spots").click()
        for name in ("ante", "first3", "bet", "bet-swap"):
            drag(film.top.spots[f"1.{name}"], film.top.spots[f"1.{name}"] + (0, 48))
        drag(film.top.spots["2.ante"], film.top.spots["2.bet-swap"])
        page.get_by_role("button", name="Save spots").click()
        film.place("1.ante", 2500), film.place("2.ante", 1000), film.place("2.first3", 1000)
        expect(page.get_by_role("button", name="Saved")).to_be_disabled()
        table.show()
        expect(page.locator(".spot small")).to_have_text(["£25", *["empty"] * 3, "£10", "£10", "empty", "empty"])

        venue.send("wager", seat=1, ante=1000, first3=0)
        venue.send("wager", seat=2, ante=1000, first3=0)
        venue.pull(DEAL)
        tablet = open_page(venue, "/tables/T1", "dealer")
        expect(tablet.locator(".seat .wager-check")).to_have_text(["Ante: chip too high", "First 3: not entered"])
        film.place("1.bet", 1000), film.place("2.bet", 1000), film.place("2.ante", 1000, 2500)
        table.show()
        expect(tablet.locator("[data-decision=stand][aria-pressed=true][data-seen]")).to_have_count(2)
        tablet.locator("[data-seat='1'] [data-decision=fold]").click()
        expect(tablet.locator("[data-seat='1'] [aria-pressed=true]")).to_have_text("Fold")
        venue.send("reveal")
        wait_for(lambda: venue.get("/api/pit/cameras/T1/late-wagers/1").json()["late_wagers"], "the pictures")
        alerts = open_page(venue, "/alerts", "supervisor")
        expect(alerts.locator("[data-kind=late_wager] img")).to_have_count(2)

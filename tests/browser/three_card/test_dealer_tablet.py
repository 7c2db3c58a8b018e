"""Three Card Draw on the tablet: usual play."""

from playwright.sync_api import expect

from tests.support.tablet import Tablet
from tests.support.three_card_tablet import DEAL, DRAWS, SMALL_DEAL, WAGERS, deal_two_seats, nets, place, reach_showdown
from tools.harness.venue import PASSWORD


def test_a_full_round_takes_seven_taps(tablet):
    tablet.look("empty")
    place(tablet, WAGERS)
    tablet.pull(DEAL)
    for seat in WAGERS:
        tablet.send("decide", seat=seat, decision="fold")
    tablet.send("reveal")
    tablet.send("finish")
    tablet.says("Repeat the last round’s wagers")
    tablet.look("betting")

    tablet.tap("Same wagers")
    tablet.says("Deal when ready")
    tablet.look("wagers-down")
    tablet.pull(" ".join(DEAL.split()[:11]))
    tablet.says("11 of 25 cards")
    tablet.look("dealing")
    tablet.pull(" ".join(DEAL.split()[11:]))
    tablet.tap("Stand", tablet.seat(1))
    tablet.tap("Fold", tablet.seat(3))
    tablet.pull(DRAWS)
    expect(tablet.page.get_by_role("img", name="face-down card")).to_have_count(25)
    tablet.look("deciding")
    tablet.tap("Reveal")
    tablet.says("Seat 4 Which card is gone?")
    tablet.look("question")
    tablet.tap("3 of diamonds", tablet.dock)
    tablet.says("Seat 6 Which card is gone?")
    tablet.tap("6 of clubs", tablet.dock)
    tablet.says("Take and pay")
    tablet.look("showdown")
    signs = {seat: tablet.seat(seat).locator(".sign").all_inner_texts() for seat in WAGERS}
    tablet.tap("Finish round")

    expect(tablet.page.locator("#last-round")).to_contain_text("House +£86")
    assert tablet.taps == 7
    assert signs == {
        1: ["PAY £60"],
        2: ["TAKE £50"],
        3: ["TAKE £11"],
        4: ["TAKE £10", "PAY £100"],
        5: ["TAKE £10"],
        6: ["TAKE £5", "PAY £40"],
        7: ["TAKE £200"],
    }
    assert nets(tablet.finished(2)) == {1: 6000, 2: -5000, 3: -1100, 4: 9000, 5: -1000, 6: 3500, 7: -20000}


def test_changing_a_wager_takes_two_taps(tablet):
    place(tablet, WAGERS)
    tablet.says("7 seats")
    tablet.tap(tablet.seat(4))
    tablet.look("chip-tray")
    tablet.tap("£25", tablet.page.get_by_role("group", name="Ante"))
    tablet.pull("As")
    tablet.says("1 of 25 cards")
    assert tablet.taps == 2
    assert [(seat["ante"], seat["first3"]) for seat in tablet.view()["seats"]][3] == (2500, 1000)


def test_an_odd_wager_is_typed_and_one_outside_the_limits_is_refused(tablet):
    tablet.tap(tablet.seat(2))
    tablet.tap("Other", tablet.page.get_by_role("group", name="Ante"))
    for key in ("7", "5", "0", "Set"):
        tablet.tap(key, tablet.dialog)
    expect(tablet.dialog).to_contain_text("Ante of £750 is outside £5 to £500")
    tablet.look("amount-pad")
    for key in ("Erase", "Erase", ".", "5", "Set"):
        tablet.tap(key, tablet.dialog)
    expect(tablet.seat(2)).to_contain_text("£7.50")
    tablet.tap("Undo")
    tablet.says("Tap a chip for the Ante")
    assert tablet.view()["seats"] == []


def test_a_table_with_no_device_takes_one_tap_a_card(open_page, pit):
    tablet = Tablet(open_page, pit, "Plain")
    place(tablet, {3: (1000, 500), 5: (1000, 0)})
    tablet.tap("Close bets")
    tablet.tap("Draw", tablet.seat(3))
    tablet.says("1 seat to go")
    tablet.look("by-hand-deciding")
    tablet.tap("Stand", tablet.seat(5))
    tablet.tap("Reveal")
    tablet.says("Dealer Which four cards")
    tablet.look("by-hand-question")
    tablet.tap("Enter the cards")
    tablet.pick("Kd 9s")
    tablet.look("picker")
    tablet.pick("4c 2h")
    tablet.says("Seat 3 Which three cards")
    tablet.tap("Enter the cards")
    before = tablet.taps
    tablet.pick("Qs Qc 5h")
    assert tablet.taps - before == 3
    tablet.says("Seat 3 Which card lies crosswise?")
    tablet.tap("queen of clubs", tablet.dock)
    tablet.tap("Enter the card")
    tablet.pick("5d")
    tablet.says("Seat 5 Which three cards")
    tablet.tap("Enter the cards")
    tablet.pick("Ks 9d 4h")
    expect(tablet.seat(5).locator(".sign")).to_have_text("PUSH")
    tablet.look("by-hand-showdown")
    tablet.tap("Finish round")
    assert nets(tablet.finished(1)) == {3: 2500, 5: 0}


def test_a_cameras_reading_is_confirmed_or_overruled(open_page, pit):
    zones = dict.fromkeys(("dealer", "1"), ((0, 0), (1, 0), (1, 1)))
    assert pit.post("/api/pit/cameras/Camera/zones", {"zones": zones}).ok
    tablet = Tablet(open_page, pit, "Camera")
    place(tablet, {1: (1000, 0)})
    tablet.send("close_bets")
    tablet.send("decide", seat=1, decision="stand")
    tablet.send("reveal")
    look = pit.post("/api/camera/heartbeat", {"problem": ""}, None, headers=pit.as_camera).json()["look"]
    hands = {"dealer": ["Kd", "9s", "4c", "2h"], "1": ["5h", "6d", "8c"]}
    assert pit.post("/api/camera/sight", {"look": look["id"], "hands": hands}, None, headers=pit.as_camera).ok

    tablet.says("The camera read it")
    tablet.tap(tablet.dock.locator('[data-cards="Kd 9s 4c 2h"]'))
    expect(tablet.dock.locator('[data-cards="5h 6d 8c"]')).to_be_visible()
    expect(tablet.seat(1).locator(".sign")).to_have_count(0)
    tablet.look("camera")
    tablet.tap("Other cards")
    tablet.pick("5h 6d 7c")
    tablet.tap("Finish round")
    (seat,) = tablet.finished(1)["seats"]
    assert (seat["net"], seat["camera_overruled"]) == (3000, ["5h", "6d", "8c"])


def test_a_changed_answer_moves_only_the_difference(tablet):
    deal_two_seats(tablet, f"{SMALL_DEAL} Qc")
    tablet.send("decide", seat=1, decision="stand")
    tablet.tap("Reveal")
    tablet.tap("queen of spades", tablet.dock)
    expect(tablet.seat(2).locator(".sign")).to_have_text("TAKE £20")
    tablet.tap(tablet.seat(2))
    expect(tablet.seat(2)).to_contain_text("Done")
    tablet.look("paid")
    tablet.tap("Change cards")
    tablet.tap("Seat 2", tablet.dialog)
    tablet.look("change-cards")
    tablet.tap("3 of diamonds", tablet.dialog)
    expect(tablet.seat(2).locator(".sign")).to_have_text("PAY £40")
    tablet.look("difference")


def test_large_amounts_and_long_names_fit_and_wait_for_approval(open_page, pit):
    tablet = Tablet(open_page, pit, "Salon-Prive-Number-12")
    place(tablet, dict.fromkeys(WAGERS, (4_999_950, 999_950)))
    for seat in WAGERS:
        tablet.send("seat_player", who="supervisor", seat=seat, player=f"<i>Wolfeschlegelsteinhausen the {seat}th</i>")
    expect(tablet.seat(7)).to_contain_text("<i>Wolfe")
    tablet.tap(tablet.seat(1))
    tablet.look("large-betting")
    # Seats 1, 4 and 7 draw to tie with the dealer's straight: a take, a push and a pay at one seat.
    tablet.pull("5h 6d Kc  Ah Kh Qh  2d 2s 2c  5d 6h Qc  3c 8s Kd  9h 9d 9c  5s 6c Jd  5c 6s 7s Td  7c 7d 7h")
    for seat in (2, 3, 5, 6):
        tablet.send("decide", seat=seat, decision="stand")
    tablet.tap("Call supervisor")
    tablet.look("large-deciding")
    tablet.tap("Reveal")
    for card in ("king of clubs", "queen of clubs", "jack of diamonds"):
        tablet.tap(card, tablet.dock)
    tablet.says("Wait for a supervisor before you pay")
    expect(tablet.seat(4).locator(".sign")).to_have_text(["TAKE £9,999.50", "WAIT", "WAIT"])
    tablet.tap("Approve payout")
    tablet.approve("supervisor2")
    expect(tablet.seat(4).locator(".sign")).to_have_text(["TAKE £9,999.50", "PUSH", "PAY £49,999.50"])
    tablet.look("large-showdown")
    tablet.tap("Finish round")
    tablet.says("Place your bets")
    tablet.look("large-next")
    tablet.tap(tablet.page.locator("#call"))
    tablet.approve()
    assert tablet.view()["call"] is None


def test_a_change_of_dealer_keeps_the_round(tablet):
    reach_showdown(tablet)
    tablet.tap(tablet.page.locator("#dealer"))
    tablet.fill("New dealer’s name", "dealer2")
    tablet.fill("Password", PASSWORD)
    tablet.look("change-dealer")
    tablet.dialog.get_by_role("button", name="Take the table").tap()
    expect(tablet.page.locator("#dealer")).to_contain_text("dealer2")
    expect(tablet.seat(1)).to_contain_text("PAY £60")
    assert tablet.view()["on_duty"] == "dealer2"


def test_a_double_tap_never_acts_on_the_next_screen(open_page, pit):
    """Reveal, Finish round and Same wagers follow each other in one place. The page's clock is held meanwhile."""
    tablet = Tablet(open_page, pit, next(pit.unused), hasty=True)
    deal_two_seats(tablet)
    tablet.send("decide", seat=1, decision="stand")
    tablet.send("decide", seat=2, decision="fold")
    tablet.says("Mark each Fold")
    box = tablet.dock.get_by_role("button", name="Reveal").bounding_box()
    spot = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    tablet.hold_clock()

    tablet.page.touchscreen.tap(*spot)
    tablet.says("Take and pay")
    expect(tablet.page.locator("html.sending")).to_have_count(0)
    tablet.page.clock.run_for(400)
    sent = []
    tablet.page.on("request", lambda request: sent.append(request.post_data_json["type"]))
    tablet.page.touchscreen.tap(*spot)
    tablet.page.clock.run_for(100)
    assert (sent, tablet.view()["phase"]) == ([], "showdown")

    tablet.page.touchscreen.tap(*spot)
    tablet.says("Place your bets")
    assert sent == ["finish"]


def test_a_command_whose_answer_is_lost_acts_once(tablet):
    place(tablet, {1: (1000, 0), 2: (1000, 0)})
    ids = []

    def lose_the_first_answer(route):
        ids.append(route.request.post_data_json["id"])
        answer = route.fetch()
        route.abort() if len(ids) == 1 else route.fulfill(response=answer)

    tablet.page.route("**/commands", lose_the_first_answer)
    tablet.says("2 seats")
    tablet.tap("Undo")
    assert len(ids) == 2
    assert ids[0] == ids[1]
    assert [seat["seat"] for seat in tablet.view()["seats"]] == [1]


def test_a_lost_connection_covers_the_screen_and_a_reload_lands_on_the_same_state(open_page, venue):
    tablet = Tablet(open_page, venue, "T1")
    reach_showdown(tablet)
    felt = tablet.page.locator(".felt").inner_text()
    tablet.tap("More")
    venue.kill()
    cover = tablet.page.get_by_role("alertdialog", name="No connection")
    expect(cover).to_be_visible()
    tablet.look("offline")
    venue.start()
    expect(cover).to_be_hidden()
    tablet.page.reload()
    tablet.says("Take and pay")
    assert tablet.page.locator(".felt").inner_text() == felt

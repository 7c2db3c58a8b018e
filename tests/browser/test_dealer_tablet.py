"""Three Card Draw on the tablet. One service has a table for each test."""

from itertools import count

import pytest
from playwright.sync_api import expect

from service.cameras.tokens import Post, issue_token
from service.ledger.ledger import Ledger
from tests.support.tablet import Tablet
from tests.support.venue import PASSWORD, Venue

WAGERS = {1: (1000, 500), 2: (2500, 0), 3: (1000, 100), 4: (5000, 1000), 5: (500, 0), 6: (2000, 500), 7: (10000, 0)}
# Seat 1 stands on a straight and seat 3 folds. Against a pair of nines, only the discards of seats 4 and 6 matter.
DEAL = "5h 6d 7c  2s 7d Jc  2d 4s 8h  Qs Jh 3d  3c 8s Kh  Ah Th 6c  2c 6s Td  9d 9s Kd 2h"
DRAWS = "4d Qc 5d 4h Qd"
# Seat 1 has a straight and seat 2 a queen high, against a king high.
SMALL_DEAL = "5h 6d 7c  Qs Jh 3d  Kd 9s 4c 2h"

SHOE_TABLES = [f"T{number}" for number in range(1, 20)]
SETTINGS = "venue: The Grand\ntables:\n" + "".join(
    f"  - {{id: {table}, game: three_card_draw, {more}}}\n"
    for table, more in {
        **{table: f"devices: [{{driver: beetek, port: {table}.shoe}}]" for table in SHOE_TABLES},
        "Plain": "count_stub_every: 0",
        "Paper": "count_stub_every: 0",
        "Camera": "cameras: [{view: overhead}]",
        "Salon-Prive-Number-12": "limits: {ante: [500, 50000], first3: [100, 10000]}, approve_payouts_above: 1000, "
        "devices: [{driver: beetek, port: salon.shoe}]",
    }.items()
)


@pytest.fixture(scope="module")
def pit(tmp_path_factory):
    venue = Venue(tmp_path_factory.mktemp("pit"), SETTINGS)
    with Ledger(venue.config.database) as ledger:
        venue.as_camera = {"Authorization": f"Bearer {issue_token(ledger, Post('Camera', 'overhead'))}"}
    venue.unused = (f"T{number}" for number in count(1))
    yield venue.start()
    venue.close()


@pytest.fixture
def tablet(open_page, pit):
    return Tablet(open_page, pit, next(pit.unused))


def place(tablet, wagers):
    for seat, (ante, first3) in wagers.items():
        tablet.send("wager", seat=seat, ante=ante, first3=first3)


def deal_two_seats(tablet, cards=SMALL_DEAL):
    place(tablet, {1: (1000, 500), 2: (1000, 0)})
    tablet.pull(cards)


def reach_showdown(tablet):
    tablet.venue.play_round(tablet.table, finish=False)
    tablet.says("Take and pay")


def confirm(tablet, *places):
    for name in places:
        tablet.says(f"{name} Is this the hand on the felt?")
        tablet.tap(tablet.dock.locator(".offer"))
    tablet.says("Take and pay")


def from_menu(tablet, item):
    tablet.tap("More")
    tablet.tap(item, tablet.dialog)


def nets(record):
    return {seat["seat"]: seat["net"] for seat in record["seats"]}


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
    expect(tablet.dialog).to_contain_text("Ante of 750.00 is outside 5.00 to 500.00")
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


def test_a_forgotten_fold_holds_the_table_and_every_hand_is_then_confirmed(tablet):
    deal_two_seats(tablet)
    tablet.tap("Stand", tablet.seat(1))
    tablet.tap("Reveal")
    tablet.says("Seats drawing: 1. Draw cards read: 0.")
    expect(tablet.page.locator(".felt svg.card:not(.back)")).to_have_count(0)
    tablet.look("held")
    tablet.tap("Fold", tablet.seat(2))
    tablet.tap("Resume")
    tablet.tap("Reveal")
    tablet.says("Dealer Is this the hand")
    expect(tablet.seat(1).locator(".sign")).to_have_count(0)
    tablet.look("confirm")
    confirm(tablet, "Dealer", "Seat 1")
    expect(tablet.seat(1).locator(".sign")).to_have_text("PAY £60")


def test_an_extra_card_is_burned_by_its_position(tablet):
    place(tablet, WAGERS)
    tablet.pull(f"{DEAL} As")
    tablet.tap("Stand", tablet.seat(1))
    tablet.tap("Fold", tablet.seat(3))
    tablet.pull(DRAWS)
    tablet.tap("Reveal")
    tablet.says("Draw cards read: 6")
    tablet.look("held-full")
    tablet.tap("Missed or extra card")
    tablet.look("repair-kind")
    tablet.tap("A card was exposed, dropped or pulled by mistake")
    tablet.look("repair-position")
    tablet.tap("26 Draw card 1")
    tablet.tap("Resume")
    tablet.tap("Reveal")
    tablet.tap(tablet.dock.locator(".offer"))
    tablet.tap(tablet.seat(4))
    tablet.says("Seat 4 Which hand?")
    tablet.look("confirm-drawn")
    tablet.tap(tablet.dock.locator('[data-cards="Qs Jh Qc"]'))
    assert tablet.view()["seats"][3]["final"] == ["Qs", "Jh", "Qc"]


def test_a_pulled_cable_holds_the_deal_and_the_round_goes_on_by_hand(tablet):
    deal_two_seats(tablet, "5h 6d 7c")
    tablet.venue.ports.pop(tablet.table).close()
    tablet.says("The link to the shoe was lost")
    expect(tablet.page.locator(".bar")).to_contain_text("Shoe offline")
    tablet.look("link-lost")
    tablet.tap("Finish by hand")
    tablet.tap("Go by hand")
    tablet.says("Enter every decision")


def test_cards_pulled_before_the_wagers_are_taken_in(tablet):
    tablet.pull(SMALL_DEAL)
    place(tablet, {1: (1000, 500), 2: (1000, 0)})
    tablet.says("2 seats")
    tablet.look("out-of-turn")
    tablet.tap(tablet.page.locator(".reminder"))
    tablet.tap("Take them into this round")
    tablet.says("Mark folds and stands")
    assert tablet.view()["cards_read"] == 10


def test_a_wrong_stub_count_holds_the_table(tablet):
    reach_showdown(tablet)
    from_menu(tablet, "Count the stub")
    tablet.tap("Pull it through the shoe")
    tablet.pull("As Ah")
    tablet.says("Counting the stub: 2")
    tablet.look("stub")
    tablet.tap("Enter a number")
    for key in ("4", "1", "Set"):
        tablet.tap(key, tablet.dialog)
    tablet.says("41 cards were counted, and there should be 42.")


def test_a_supervisor_repairs_a_tap_on_the_wrong_seat(tablet):
    deal_two_seats(tablet)
    tablet.send("decide", seat=1, decision="fold")
    tablet.send("decide", seat=2, decision="stand")
    tablet.tap("Reveal")
    tablet.tap("Cards don’t match")
    tablet.tap("Seat 1", tablet.dialog)
    tablet.says("the cards of seat 1 do not match")
    tablet.look("mismatch")
    for seat, decision in ((1, "Stand"), (2, "Fold")):
        tablet.tap(decision, tablet.seat(seat))
        tablet.tap("Tapped the wrong seat")
        tablet.look("change-decision")
        tablet.tap("Confirm")
        tablet.approve()
    tablet.tap("Resume")
    tablet.approve()
    confirm(tablet, "Dealer", "Seat 1")
    assert nets(tablet.view()) == {1: 6000, 2: -1000}


def test_a_supervisor_changes_a_wager_and_rules_a_hand_dead(tablet):
    deal_two_seats(tablet)
    tablet.tap("Report a problem")
    tablet.tap("A wrong hand, or a player has left")
    from_menu(tablet, "Change a wager")
    tablet.tap("1", tablet.dialog)
    tablet.fill("Ante", "£12.50")
    tablet.fill("First 3", "0")
    tablet.tap("Wrong amount entered")
    tablet.look("change-wager")
    tablet.tap("Confirm")
    expect(tablet.dialog).to_contain_text("seat 1 has an Ante of £12.50, and no First 3")
    tablet.approve()
    expect(tablet.seat(1)).to_contain_text("£12.50")
    from_menu(tablet, "Rule on a hand")
    for choice in ("2", "Dead: stakes returned", "It took none", "Wrong number of cards"):
        tablet.tap(choice, tablet.dialog)
    tablet.look("rule-hand")
    tablet.tap("Confirm")
    expect(tablet.dialog).to_contain_text("seat 2 is dead, and gets its stakes back")
    tablet.approve()
    expect(tablet.seat(2)).to_contain_text("Dead hand")


def test_a_void_takes_a_reason_and_a_supervisors_own_credentials(tablet):
    deal_two_seats(tablet)
    tablet.says("Mark folds")
    tablet.tap("More")
    tablet.look("menu")
    tablet.tap("Void the round")
    tablet.fill("Reason", "<b>Drink</b> on the cards")
    tablet.look("void")
    tablet.tap("Confirm")
    tablet.approve("dealer2")
    expect(tablet.dialog).to_contain_text("That is for supervisors.")
    tablet.look("supervisor")
    assert tablet.view()["round"] == 1
    tablet.approve()
    expect(tablet.page.locator("#last-round")).to_contain_text("Void")
    assert tablet.finished(1)["reason"] == "<b>Drink</b> on the cards"
    expect(tablet.page.locator("#dealer")).to_contain_text("dealer")


def test_a_correction_says_which_chips_must_move(tablet):
    tablet.venue.play_round(tablet.table)
    tablet.tap(tablet.page.locator("#last-round"))
    tablet.look("last-round")
    tablet.tap("Correct this round")
    tablet.fill("Seat 1: Ante", "twenty")
    tablet.fill("Reason", "Two chips were stacked")
    tablet.tap("Correct the round")
    expect(tablet.dialog).to_contain_text("Seat 1: Ante: “twenty” is not an amount")
    tablet.fill("Seat 1: Ante", "20")
    tablet.look("correction")
    tablet.tap("Correct the round")
    tablet.approve()
    expect(tablet.dialog).to_contain_text("Pay £30")
    tablet.look("corrected")
    assert nets(tablet.finished(1)) == {1: 9000, 2: -1000}


def test_a_paper_round_is_timed_by_the_venues_clock(open_page, pit):
    tablet = Tablet(open_page, pit, "Paper")
    from_menu(tablet, "Enter a paper round")
    tablet.fill("Seat 4: Ante", "10")
    tablet.dialog.get_by_label("Seat 4: Decision").select_option("stand")
    tablet.fill("Played at", "2025-07-01T21:30")
    tablet.fill("Reason", "Power cut")
    tablet.tap("Seat 4: First three")
    tablet.pick("5h 6d 7c")
    tablet.tap("Enter the round")
    tablet.approve()
    expect(tablet.page.locator("dialog.sheet")).to_contain_text("Seat 4's pay depends on the dealer's cards.")
    tablet.tap("Dealer’s cards")
    tablet.pick("Kd 9s 4c 2h")
    tablet.look("paper")
    tablet.tap("Enter the round")
    tablet.approve()
    record = tablet.finished(1)
    assert nets(record) == {4: 3000}
    assert record["played_at_ms"] == 1_751_401_800_000  # 20:30 UTC, in British Summer Time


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
    expect(tablet.seat(4).locator(".sign")).to_have_text(["TAKE £9,999.50", "PUSH", "PAY £49,999.50"])
    tablet.look("large-showdown")
    tablet.tap("Approve payout")
    tablet.approve("supervisor2")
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


def test_a_double_tap_never_acts_on_the_next_screen(tablet):
    """Reveal, Finish round and Same wagers follow each other in one place. The page's clock is held meanwhile."""
    deal_two_seats(tablet)
    tablet.send("decide", seat=1, decision="stand")
    tablet.send("decide", seat=2, decision="fold")
    tablet.says("Mark folds")
    expect(tablet.page.locator("html.settling")).to_have_count(0)
    box = tablet.dock.get_by_role("button", name="Reveal").bounding_box()
    spot = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    tablet.page.clock.install(time=0)
    tablet.page.clock.pause_at(1000)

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

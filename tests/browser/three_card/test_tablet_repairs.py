"""Three Card Draw on the tablet: holds, repairs and what a supervisor does."""

from playwright.sync_api import expect

from tests.support.tablet import Tablet
from tests.support.three_card_tablet import (
    DEAL,
    DRAWS,
    SMALL_DEAL,
    WAGERS,
    confirm,
    deal_two_seats,
    from_menu,
    nets,
    place,
    reach_showdown,
)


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
    tablet.tap("The one after it: dealing went on in order")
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
    tablet.says("Mark each Fold and Stand")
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
    expect(tablet.dialog).to_contain_text("seat 1 has Ante £12.50, no First 3")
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
    tablet.says("Mark each Fold")
    tablet.tap("More")
    tablet.look("menu")
    tablet.tap("Void the round")
    tablet.fill("Reason", "<b>Drink</b> on the cards")
    tablet.look("void")
    tablet.tap("Preview")
    tablet.approve("dealer2", button="Confirm")
    expect(tablet.dialog).to_contain_text("That is for supervisors.")
    tablet.look("supervisor")
    assert tablet.view()["round"] == 1
    tablet.approve(button="Confirm")
    expect(tablet.page.locator("#last-round")).to_contain_text("Void")
    assert tablet.finished(1)["reason"] == "<b>Drink</b> on the cards"
    expect(tablet.page.locator("#dealer")).to_contain_text("dealer")


def test_a_paper_round_is_timed_by_the_venues_clock(open_page, pit):
    tablet = Tablet(open_page, pit, "Paper")
    from_menu(tablet, "Enter a paper round")
    tablet.fill("Seat 4: Ante", "10")
    tablet.dialog.get_by_label("Seat 4: Decision").select_option("stand")
    tablet.fill("Played at", "2025-07-01T21:30")
    tablet.fill("Reason", "Power cut")
    tablet.tap("Seat 4: First three")
    tablet.pick("5h 6d 7c")
    tablet.tap("Preview")
    expect(tablet.page.locator("dialog.sheet")).to_contain_text("Seat 4's pay depends on the dealer's cards")
    tablet.tap("Dealer’s cards")
    tablet.pick("Kd 9s 4c 2h")
    tablet.look("paper")
    tablet.tap("Preview")
    expect(tablet.dialog).to_contain_text("1 Jul 2025, 21:30:00")
    tablet.look("paper-preview")
    tablet.approve(button="Confirm")
    record = tablet.finished(1)
    assert nets(record) == {4: 3000}
    assert record["played_at_ms"] == 1_751_401_800_000  # 20:30 UTC, in British Summer Time

"""Taps land on what was seen, and the tablet says what is going on."""

from playwright.sync_api import expect

from tests.support.tablet import Tablet
from tests.support.three_card_tablet import DEAL, SMALL_DEAL, WAGERS, deal_two_seats, from_menu, place
from tools.harness.relay import Relay
from tools.harness.venue import PASSWORD


def middle_of(target):
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_quick_taps_on_different_seats_all_count_in_order_though_no_answer_has_come(open_page, house):
    tablet = Tablet(open_page, house, "Quick", hasty=True)
    place(tablet, WAGERS)
    tablet.pull(DEAL)
    tablet.says("Mark each Fold")
    tablet.hold_clock()

    def tap_all(targets):
        held = []
        tablet.page.route("**/commands", lambda route: held.append(route))
        for target in targets:
            tablet.page.touchscreen.tap(*middle_of(target))
            tablet.page.clock.run_for(330)
        while not held:
            tablet.page.wait_for_timeout(10)
        assert len(held) == 1
        held[0].continue_()
        tablet.page.unroute_all(behavior="ignoreErrors")

    folds = [tablet.seat(seat).get_by_role("button", name="Fold") for seat in WAGERS]
    tap_all([*folds, tablet.dock.get_by_role("button", name="Reveal")])
    tablet.says("Take and pay")
    expect(tablet.page.locator("html.sending")).to_have_count(0)
    tablet.page.clock.run_for(500)
    tap_all([tablet.seat(seat) for seat in (1, 1, 2, 3, 4, 5, 6, 7)])
    expect(tablet.page.locator(".seat.paid")).to_have_count(7)


def test_a_double_tap_on_answer_leaves_the_next_tables_call(open_page, house):
    for table in ("Calls", "Limits"):
        house.send("call_supervisor", table)
    page = open_page(house, "/floor", "supervisor", hasty=True)
    answers = page.get_by_role("region", name="Needs you").get_by_role("button", name="Answer")
    expect(answers).to_have_count(2)
    page.wait_for_timeout(500)
    spot = middle_of(answers.first)
    # The second tap comes the moment that the next call has moved under the finger.
    page.evaluate(
        """([x, y]) => new MutationObserver((_, watch) => {
          const under = document.elementFromPoint(x, y);
          if (document.querySelector("#waiting").textContent.split("Answer").length !== 2) return;
          watch.disconnect();
          under.dispatchEvent(new MouseEvent("click", {bubbles: true, detail: 1, clientX: x, clientY: y}));
          document.body.dataset.tapped = under.textContent;
        }).observe(document.querySelector("#waiting"), {childList: true, subtree: true})""",
        spot,
    )
    page.mouse.click(*spot)
    expect(page.locator("body")).to_have_attribute("data-tapped", "Answer")
    expect(page.locator("html.sending")).to_have_count(0)
    assert [bool(house.view(table)["call"]) for table in ("Calls", "Limits")] == [False, True]


def test_a_table_changes_hands_only_between_dealers_and_says_so(open_page, house):
    first = Tablet(open_page, house, "Shared")
    deal_two_seats(first)
    first.tap(first.page.locator("#dealer"))
    for other in ("auditor", "supervisor"):
        first.fill("New dealer’s name", other)
        first.fill("Password", PASSWORD)
        first.tap("Take the table")
        expect(first.dialog).to_contain_text(f"{other} is not a dealer")
    first.tap("Cancel")
    first.tap("Fold", first.seat(1))

    second = Tablet(open_page, house, "Shared", "dealer2")
    second.says("dealer is dealing this table")
    expect(second.seat(2).get_by_role("button", name="Fold")).to_be_disabled()
    second.look("anothers")
    second.tap("Take over")
    first.says("dealer2 is dealing this table")
    second.tap("Fold", second.seat(2))
    assert [seat["decision"] for seat in second.view()["seats"]] == ["fold", "fold"]


def test_a_stub_count_can_be_cancelled_and_gives_back_a_deal(open_page, house):
    tablet = Tablet(open_page, house, "Stub")
    place(tablet, {1: (1000, 500), 2: (1000, 0)})
    expect(tablet.page.locator(".undo")).to_contain_text("Seat 2 wagers")
    from_menu(tablet, "Count the stub")
    tablet.tap("Pull it through the shoe")
    tablet.pull(SMALL_DEAL)
    tablet.tap("Cancel", tablet.dock)
    tablet.tap(tablet.page.locator(".reminder"))
    tablet.tap("Take them into this round")
    tablet.says("Mark each Fold")


def test_the_repair_dialog_points_at_the_repeat(open_page, house):
    tablet = Tablet(open_page, house, "Repeat", "supervisor")
    deal_two_seats(tablet, "5h 6d 7c 7c Qs Jh")
    tablet.tap("Missed or extra card")
    tablet.tap("A card was read twice")
    expect(tablet.dialog.locator(".primary b")).to_have_text("4")
    tablet.tap(tablet.dialog.locator(".primary"))
    expect(tablet.page.locator(".note")).to_contain_text("Card 4 is struck out")


def test_a_deal_that_stops_short_asks_whether_a_card_was_missed(open_page, house):
    tablet = Tablet(open_page, house, "Stalled")
    tablet.page.clock.install()
    deal_two_seats(tablet, SMALL_DEAL.replace("Jh ", ""))
    tablet.says("9 of 10 cards")
    tablet.page.clock.fast_forward(5000)
    tablet.says("the shoe has missed one")
    tablet.look("stalled")
    for name in ("Missed or extra card", "A card was not counted", "5 Seat 2, card 2"):
        tablet.tap(name)
    tablet.says("Mark each Fold")


def test_limits_set_during_a_round_are_announced(open_page, house):
    tablet = Tablet(open_page, house, "Limits")
    place(tablet, {1: (1000, 0)})
    tablet.send("set_limits", who="supervisor", limits={"ante": [2500, 50000]})
    expect(tablet.page.locator(".reminder")).to_have_text("New limits start with the next round.")
    expect(tablet.page.locator(".printed")).to_contain_text("From the next round: Ante £25 to £500")
    tablet.look("next-limits")


def test_a_waiting_approval_does_not_hide_the_dealers_question(open_page, house):
    tablet = Tablet(open_page, house, "Asking")
    deal_two_seats(tablet, f"{SMALL_DEAL} Qc")
    tablet.send("decide", seat=1, decision="stand")
    tablet.tap("Reveal")
    tablet.says("Seat 2 Which card is gone?")
    tablet.says("Do not pay yet")
    tablet.look("asking")
    tablet.tap("queen of spades", tablet.dock)
    tablet.says("Wait for a supervisor before you pay")


def test_a_devices_warning_shows_until_it_works_again(open_page, house):
    tablet = Tablet(open_page, house, "Warned")
    place(tablet, {1: (1000, 0)})
    house.ports["Warned"].write(b"<W0x01>")
    expect(tablet.page.locator(".reminder")).to_contain_text("The shoe gave warning W0x01.")
    expect(tablet.page.locator(".device")).to_have_text("Shoe warning")
    tablet.look("warning")
    tablet.pull("As")
    expect(tablet.page.locator(".device")).to_have_text("Shoe")


def test_a_table_that_is_out_of_service_offers_nothing(open_page, house):
    tablet = Tablet(open_page, house, "Broken")
    tablet.says("This table is out of service")
    expect(tablet.page.locator(".felt button, .dock button")).to_have_count(0)
    tablet.look("out-of-service")


def test_a_form_sent_again_after_a_lost_reply_acts_once(open_page, house):
    house.send("sit_down", "Cash", seat=1, amount=200_00)
    with Relay(house) as line:
        tablet = Tablet(open_page, line, "Cash")
        for name in ("Seat 1", "Top up", "5", "0"):
            tablet.tap(name)
        line.cut_after("top_up")
        tablet.tap("Set")
        form = tablet.page.locator("dialog.narrow")
        expect(form).to_contain_text("it cannot be recorded twice")
        line.mend()
        expect(tablet.page.get_by_role("alertdialog")).to_be_hidden()
        for name in ("0", "Set"):
            tablet.tap(name, form)
        expect(form).to_contain_text("This was recorded as you first sent it")
        for name in ("Erase", "Set"):
            tablet.tap(name, form)
        expect(form).to_have_count(0)
    assert house.view("Cash")["seats"][0]["stack"] == 250_00

"""Adjustments on the tablet and in the pit, over a network that is really cut."""

import pytest
from playwright.sync_api import expect

from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.ledger import Ledger
from tests.support.bad_night import ACES, MINI_ROYAL, THREE_SEATS, poker_steps, showdown_steps
from tests.support.forked_venue import ForkedVenue
from tests.support.tablet import Tablet
from tools.harness.relay import Relay
from tools.harness.venue import PASSWORD, wait_for

SETTINGS = """
tables:
  - {id: Void, game: three_card_draw, approve_payouts_above: off}
  - {id: Twice, game: three_card_draw, approve_payouts_above: off}
  - {id: Large, game: three_card_draw, approve_payouts_above: 50}
  - {id: Poker, game: five_card_draw, cash: true, clock_s: 0}
  - {id: Left, game: five_card_draw, cash: true, clock_s: 0}
  - {id: Ticks, game: five_card_draw, cash: true, clock_s: 0}
  - {id: Pot, game: five_card_draw, cash: true, clock_s: 0, approve_payouts_above: 50}
  - {id: Paper, game: three_card_draw, approve_payouts_above: off}
  - {id: Totals, game: three_card_draw, approve_payouts_above: off}
"""


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    running = ForkedVenue(tmp_path_factory.mktemp("night"), SETTINGS).start()
    yield running
    running.close()


@pytest.fixture
def line(venue):
    with Relay(venue) as relay:
        yield relay


@pytest.fixture
def tablet_at(open_page, venue, line):
    def tablet(table, steps):
        for kind, fields in steps:
            venue.send(kind, table, **fields)
        return Tablet(lambda _, *page, **options: open_page(line, *page, **options), venue, table)

    return tablet


def press(within, name):
    within.get_by_role("button", name=name, exact=True).last.click()


def confirm_into_the_void(page, line, button="Confirm"):
    """The confirmation arrives, its reply is lost, and once the network is back the same button is pressed again."""
    dialog = page.locator("dialog.signing")
    if dialog.get_by_label("Password").count():
        dialog.get_by_label("Supervisor’s name").fill("supervisor")
        dialog.get_by_label("Password").fill(PASSWORD)
    line.cut_after('"preview":"')
    press(dialog, button)
    expect(dialog).to_contain_text("The service did not answer")
    line.mend()
    expect(page.locator("dialog.offline[open]")).to_have_count(0)
    press(dialog, button)


def moves(within):
    return within.locator("[data-move] .move")


def test_a_void_after_paying_lists_its_chips_until_they_are_ticked_off(tablet_at, line):
    tablet = tablet_at("Void", [*showdown_steps(THREE_SEATS), *(("mark_paid", {"seat": seat}) for seat in THREE_SEATS)])
    tablet.tap("More")
    tablet.tap("Void the round")
    tablet.tap("Faulty deck")
    tablet.look("void-paid")
    tablet.tap("Preview")
    undoing = ["Recover £60", "Pay £25", "Recover £19"]
    expect(tablet.dialog.locator(".move")).to_have_text(undoing)
    tablet.look("void-preview")
    confirm_into_the_void(tablet.page, line)
    expect(moves(tablet.dialog)).to_have_text(undoing)
    tablet.look("to-move")
    assert (tablet.view()["round"], len(tablet.finished(1)["corrections"])) == (2, 1)

    tablet.tap("Paid")
    expect(moves(tablet.dialog)).to_have_count(2)
    tablet.tap("Write off")
    tablet.tap("The player has left")
    tablet.tap("Preview")
    expect(tablet.dialog).to_contain_text("This takes the place of “Recover £19”")
    tablet.approve(button="Confirm")
    expect(moves(tablet.dialog)).to_have_text(["Recover £60"])
    tablet.page.reload()
    expect(tablet.page.locator("#to-do")).to_contain_text("Recover £60")
    tablet.look("chips-in-sight")
    tablet.tap(tablet.page.locator("#to-do"))
    tablet.tap("Recovered")
    expect(tablet.page.locator("#to-do, dialog[open]")).to_have_count(0)
    assert [seat["paid_net"] for seat in tablet.finished(1)["seats"]] == [0, 0, 1900]


def test_a_lost_reply_books_no_correction_or_paper_round_twice(tablet_at, line, open_page):
    tablet = tablet_at("Twice", [*showdown_steps(THREE_SEATS), ("finish", {})])
    tablet.tap(tablet.page.locator("#last-round"))
    tablet.tap("Correct this round")
    tablet.fill("Seat 1: Ante", "twenty")
    tablet.fill("Reason", "Two chips were stacked")
    tablet.tap("Preview")
    expect(tablet.dialog).to_contain_text("Seat 1: Ante: “twenty” is not an amount")
    tablet.fill("Seat 1: Ante", "20")
    tablet.look("correction")
    tablet.tap("Preview")
    expect(tablet.dialog).to_contain_text("Pay £30")
    tablet.look("correction-preview")
    confirm_into_the_void(tablet.page, line)
    expect(moves(tablet.dialog)).to_have_text(["Pay £30"])
    assert len(tablet.finished(1)["corrections"]) == 1
    tablet.tap("Close")
    expect(tablet.page.locator("#last-round")).to_contain_text("corrected")
    tablet.page.close()

    page = open_page(line, "/floor/Twice", "supervisor")
    expect(page.locator("#waiting")).to_contain_text("Round 1: Pay £30 at seat 1")
    for again in (False, True):
        press(page, "Paper")
        press(page, "One round")
        page.get_by_label("Seat 1: Ante").fill("10")
        page.get_by_label("Seat 1: Decision").select_option("fold")
        page.get_by_label("Played at").fill("2025-07-01T21:30")
        page.get_by_label("Reason").fill("Power cut")
        press(page, "Preview")
        if not again:
            expect(page.locator("dialog.signing")).to_contain_text("−£10")
            confirm_into_the_void(page, line)
            expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_role("dialog")).to_contain_text("on record already, as round 2")
    assert tablet.view()["round"] == 3


def test_an_approval_is_for_what_was_shown_and_a_large_correction_takes_two(venue, line, open_page):
    for kind, fields in showdown_steps(THREE_SEATS):
        venue.send(kind, "Large", **fields)
    page = open_page(line, "/floor/Large", "supervisor")
    press(page, "Approve")
    dialog = page.get_by_role("dialog").last
    expect(dialog.locator(".move")).to_have_text(["£60"])
    line.cut()
    venue.send("show", "Large", seat=2, cards=MINI_ROYAL.split())
    line.mend()
    press(dialog, "Approve")
    expect(dialog).to_contain_text("This changed while you were looking")
    expect(dialog.locator(".move")).to_have_text(["£60", "£720"])
    assert venue.view("Large")["approval"] == {"seats": [1, 2]}
    confirm_into_the_void(page, line, "Approve")
    expect(page.get_by_role("dialog")).to_have_count(0)
    venue.send("finish", "Large")

    page.goto("/rounds/Large/1")
    press(page, "Correct")
    press(page, "Void the round")
    page.get_by_label("Reason").fill("Foreign card")
    press(page, "Preview")
    expect(dialog).to_contain_text("a second must approve it")
    press(dialog, "Confirm")
    press(dialog, "Close")
    expect(page.locator("#still-to-do")).to_contain_text("£799 waits for a second supervisor")
    press(page, "Review")
    dialog.get_by_label("Another supervisor’s name").fill("supervisor2")
    dialog.get_by_label("Password").fill(PASSWORD)
    press(dialog, "Approve")
    expect(moves(page)).to_have_text(["Recover £60", "Recover £720", "Recover £19"])
    expect(page.locator(".page-head")).to_contain_text("Corrected")


def test_a_mistyped_poker_hand_changes_the_winner_on_every_screen(tablet_at, line, open_page, venue):
    tablet = tablet_at("Poker", poker_steps(first="Qc Qd 9h 5s 2c"))
    expect(tablet.page.locator("#last-round")).to_contain_text("Seat 6 won")
    tablet.tap(tablet.page.locator("#last-round"))
    tablet.tap("Correct this round")
    tablet.fill("Seat 1: Net due", "70")
    tablet.fill("Reason", "Mistyped")
    tablet.tap("Preview")
    expect(tablet.dialog).to_contain_text("these nets come to £140 too much")
    tablet.fill("Seat 1: Net due", "")
    tablet.tap("Seat 1: Cards shown")
    tablet.pick(ACES)
    tablet.tap("Preview")
    expect(tablet.dialog.locator(".move")).to_have_text(["Pay £140", "Recover £140"])
    tablet.look("poker-preview")
    confirm_into_the_void(tablet.page, line)
    tablet.tap("Done: stack is £430")
    tablet.look("poker-to-move")
    tablet.tap("Done: stack is £570")
    expect(tablet.page.locator("#last-round")).to_contain_text("Seat 1 won")
    wait_for(lambda: [seat["stack"] for seat in tablet.view()["seats"]] == [570_00, 430_00])
    tablet.page.close()

    page = open_page(venue, "/floor/Poker", "auditor")
    expect(page.locator("[data-seat] .marks a")).to_have_text(["W", "L"])
    page.goto("/rounds/Poker/1")
    expect(page.locator("main")).to_contain_text("Pair of aces; wins £140")


def test_a_newcomers_stack_is_not_offered_and_an_undone_tick_is_listed_again(tablet_at, line, open_page, venue):
    newcomer = [("leave", {"seat": 6}), ("sit_down", {"seat": 6, "amount": 300_00})]
    tablet = tablet_at("Left", [*poker_steps(first="Qc Qd 9h 5s 2c"), *newcomer])
    seats = [{"seat": 1, "cards": ACES.split()}]
    venue.send("correct", "Left", "supervisor", target_round=1, reason="Mistyped", seats=seats)
    phone = open_page(venue, "/rounds/Left/1", "supervisor", (390, 800))
    expect(phone.locator("[data-move='6']")).to_contain_text("This player has left the table.")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390

    tablet.tap(tablet.page.locator("#to-do"))
    expect(tablet.dialog.locator("[data-move='6'] button")).to_have_text(["Write off", "Done off the table"])
    tablet.look("poker-player-left")
    tablet.tap("Done: stack is £570")
    tablet.tap("Close")
    expect(tablet.page.locator("#to-do")).to_contain_text("Player left, round 1")
    tablet.tap(tablet.page.get_by_role("button", name="Undo"))
    expect(tablet.dialog).to_contain_text("“Pay £140” for seat 1 of round 1 is listed again.")
    tablet.look("poker-undo-tick")
    confirm_into_the_void(tablet.page, line)
    expect(phone.locator("[data-move] .move")).to_have_text(["Pay £140", "Recover £140"])
    assert [seat["stack"] for seat in tablet.view()["seats"]] == [430_00, 300_00]


def test_chips_are_ticked_off_once_through_a_double_tap_a_lost_reply_and_a_second_person(venue, line, open_page):
    venue.send("seat_player", "Ticks", "supervisor", seat=6, player="ann")
    for kind, fields in poker_steps(first="Qc Qd 9h 5s 2c"):
        venue.send(kind, "Ticks", **fields)
    venue.send("correct", "Ticks", "supervisor", target_round=1, reason="x", seats=[{"seat": 1, "cards": ACES.split()}])
    (listed,) = venue.send("seat_player", "Ticks", "supervisor", seat=6, player="bob")["adjustments"]
    page = open_page(line, "/rounds/Ticks/1", "supervisor", (390, 844), hasty=True)
    expect(page.locator("[data-move='6']")).to_contain_text("That stack is now under the name bob.")

    def stacks():
        return [seat["stack"] for seat in venue.view("Ticks")["seats"]]

    # The second tap falls where the next row's button has moved to.
    page.get_by_role("button", name="Done: stack is £570").dblclick(delay=100)
    expect(moves(page)).to_have_text(["Recover £140"])
    assert stacks() == [570_00, 570_00]

    page = open_page(line, "/rounds/Ticks/1", "supervisor")
    line.cut_after('"chips_moved"')
    press(page, "Done: stack is £430")
    expect(page.get_by_role("alert")).to_contain_text("The service did not answer")
    line.mend()
    expect(moves(page)).to_have_count(0)
    assert stacks() == [570_00, 430_00]

    def somebody_else_is_first(route):
        venue.send("chips_moved", "Ticks", adjustment=listed["id"], seat=6)
        route.continue_()

    venue.send("undo", "Ticks", "supervisor")
    page.reload()
    page.route("**/commands", somebody_else_is_first)
    press(page, "Done: stack is £430")
    expect(page.get_by_role("alert")).to_contain_text("Seat 6 has no chips left to move")
    assert stacks() == [570_00, 570_00]


def test_a_pot_is_approved_at_the_amount_that_the_felt_says_to_pay(tablet_at, open_page, venue):
    tablet = tablet_at("Pot", list(poker_steps())[:-1])
    expect(open_page(venue, "/floor", "supervisor").locator("main")).to_contain_text("Pay £140 to seat 1.")
    tablet.tap("Approve payout")
    expect(tablet.dialog.locator(".move")).to_have_text("£140")
    expect(tablet.dialog).to_contain_text("The player’s net is +£70")
    tablet.look("poker-approval")
    tablet.approve()
    expect(tablet.seat(1)).to_contain_text("PAY £140")


def test_totals_are_booked_once_through_a_lost_reply_a_double_tap_and_play_meanwhile(venue, line, open_page):
    def play():
        for kind, fields in [*showdown_steps(THREE_SEATS), ("finish", {})]:
            venue.send(kind, "Totals", **fields)

    def preview(page, day):
        press(page, "Paper")
        press(page, "Totals alone")
        for label, time in (("From", "06:00"), ("To", "08:00")):
            page.get_by_label(label, exact=True).fill(f"{day}T{time}")
        for name, text in {"win": "1200", "reason": "Power cut"}.items():
            page.locator(f"dialog [name={name}]").fill(text)
        press(page, "Preview")
        expect(page.locator("dialog.signing")).to_contain_text("Gaming day")

    page = open_page(line, "/floor/Totals", "supervisor")
    preview(page, "2025-07-01")
    confirm_into_the_void(page, line)
    expect(page.locator("dialog[open]")).to_have_count(0)
    preview(page, "2025-07-02")
    play()
    page.get_by_role("button", name="Confirm", exact=True).dblclick()
    expect(page.locator("dialog[open]")).to_have_count(0)
    with Ledger(venue.config.database) as ledger:
        assert [entry.data["house_net"] for entry in ledger.entries(PaperTotalsEntered.type)] == [1200_00, 1200_00]


NIGHT_SHEET = """\
date,dealer,round,time,seat,ante,cards,decision,dealer_cards
2025-07-01,dealer,1,23:58,1,10,5h 6d 7c,stand,Kd 9s 4c 2h
,,2,00:05,1,10,?? ?? ??,fold,
"""


@pytest.mark.parametrize("size", [(1280, 800), (390, 844)])
def test_entries_from_paper_are_found_again_corrected_and_withdrawn(venue, line, open_page, size):

    def preview(**typed):
        for name, text in typed.items():
            page.locator(f"dialog [name={name}]").fill(text)
        press(page, "Preview")
        return page.locator("dialog.signing")

    def listed():
        return venue.get("/api/pit/tables/Paper/paper/entries").json()["entries"]

    period = {"from_ms": 1_751_378_400_500, "to_ms": 1_751_382_000_500}
    venue.send("enter_paper_totals", "Paper", "supervisor", house_net=-120_50, reason="Power cut", **period)
    page = open_page(line, "/floor/Paper", "supervisor", size)
    press(page, "Paper")
    press(page, "A hand sheet")
    page.locator("[name=sheet]").set_input_files({"name": "a.csv", "mimeType": "", "buffer": NIGHT_SHEET.encode()})
    expect(preview(reason="Power cut")).to_contain_text("1 Jul 2025, 23:58:00 to 2 Jul 2025, 00:05:00")
    press(page, "Confirm")
    expect(page.locator("dialog[open]")).to_have_count(0)

    press(page, "Paper")
    press(page, "What was entered")
    sheet, totals = (page.locator(f"[data-entry='{each['entry']}']") for each in listed()[:2])
    press(totals, "Correct")
    expect(preview(dealer="dealer2", reason="Misread")).to_contain_text("dealer2was Not known")
    page.get_by_role("button", name="Confirm", exact=True).dblclick()
    expect(page.locator(".paper-entries li").first).to_contain_text("Dealer: dealer2")
    assert listed()[0].items() >= (period | {"house_net": -120_50}).items()

    number = listed()[1]["first_round"]
    doubled = {"target_round": number, "seats": [{"seat": 1, "ante": 2000}], "reason": "CCTV"}
    (correction,) = venue.send("correct", "Paper", "supervisor", **doubled)["adjustments"]
    venue.send("chips_moved", "Paper", "supervisor", adjustment=correction["id"], seat=1)
    press(sheet, "Withdraw")
    expect(preview(reason="Wrong table").get_by_text("Recover £30")).to_be_in_viewport(ratio=1)
    assert page.locator("dialog .adjusting").evaluate("shown => shown.scrollWidth <= shown.clientWidth")
    confirm_into_the_void(page, line)
    expect(page.locator(".open-adjustment")).to_contain_text(f"Withdrawal of round {number}")
    press(page.locator("dialog[open]"), "Recovered")
    expect(sheet).to_contain_text("Withdrawn")

    press(page.locator(".paper-entries li").first, "Withdraw")
    expect(preview(reason="Entered twice")).to_contain_text("−£120.50")
    venue.send("withdraw_paper", "Paper", "supervisor2", entry=listed()[0]["entry"], reason="Wrong table")
    press(page, "Confirm")
    expect(page.locator("dialog.signing")).to_contain_text("has been withdrawn already")

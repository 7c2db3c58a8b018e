"""Each of a case's forms acts once, through a double tap and a reply that is lost."""

import pytest
from playwright.sync_api import expect

from service.ledger.ledger import Ledger
from tests.support.forked_venue import ForkedVenue
from tools.harness.relay import Relay


@pytest.fixture
def venue(tmp_path):
    running = ForkedVenue(tmp_path, "tables:\n  - {id: T1, game: three_card_draw}").start()
    yield running
    running.close()


def test_every_form_of_a_case_acts_once(venue, open_page):
    with Relay(venue) as line:
        page = open_page(line, "/cases", "surveillance")
        dialog, story = page.get_by_role("dialog"), page.locator("#story")

        def tap(label, within=page):
            within.get_by_role("button", name=label, exact=True).last.click()

        def send_badly(label, words_in_request, form=dialog):
            line.cut_after(words_in_request)
            form.get_by_role("button", name=label, exact=True).dblclick()
            expect(form).to_contain_text("Send this again: it cannot be recorded twice")
            line.mend()
            tap(label, form)
            expect(dialog).to_have_count(0)

        def add_staff(login):
            tap("Add to staff")
            expect(dialog.last).to_contain_text("kept from them for good")
            dialog.last.get_by_label("Login").select_option(login)
            tap("Add")
            expect(dialog).to_have_count(1)

        tap("Open a case")
        dialog.locator("[name=note]").fill("First words")
        add_staff("supervisor")
        send_badly("Open the case", "First words")

        tap("Edit")
        add_staff("dealer")
        send_badly("Save", '"changes"')
        expect(page.locator("#details")).to_contain_text("dealer, supervisor")

        story.locator("[name=note]").fill("Second words")
        send_badly("Add the note", "Second words", story)
        expect(story.locator(".typed")).to_have_text(["First words", "Second words"])

        tap("Attach a file")
        dialog.locator("[name=file]").set_input_files({"name": "slip.txt", "mimeType": "text/plain", "buffer": b"Slip"})
        send_badly("Attach", "slip.txt")
        expect(story).to_contain_text("slip.txt")

        tap("Erase")
        send_badly("Erase for good", '"item"')
        expect(story).to_contain_text("An attachment, erased by surveillance")

        tap("Close")
        dialog.get_by_label("Outcome").select_option(index=1)
        dialog.locator("[name=note]").fill("Third words")
        send_badly("Close the case", "Third words")

        tap("Open again")
        dialog.locator("[name=note]").fill("Fourth words")
        send_badly("Open it again", "Fourth words")
        expect(story.locator(".typed")).to_have_text(["First words", "Second words", "Third words", "Fourth words"])
        page.close()

    with Ledger(venue.config.database) as ledger:
        types = [entry.type for entry in ledger.entries() if entry.type.startswith("case_")]
    assert (types.count("case_opened"), types.count("case_changed"), len(types)) == (1, 3, 10)

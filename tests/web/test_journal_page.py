"""The Journal page, and the totals that open it. The play is described in tests/support/two_days.py."""

import re
from html import unescape

import pytest

from service.evidence.journal import page as journal_page
from service.evidence.snapshot import cards_in
from tests.support.bad_night import poker_steps
from tests.support.evidence import rows_of
from tests.support.linked_totals import check_every_total, page_at, total_on, totals_in
from tests.support.report_page import rows_of as table_rows
from tests.support.trays import attempt, correct, enter
from tests.support.two_days import TABLES, TwoDays


@pytest.fixture
def days(make_pit, monkeypatch):
    return TwoDays(make_pit, monkeypatch)


def shown(days, path, status=200):
    reply = days.pit.request("GET", path, "auditor")
    assert reply.status_code == status, reply.text
    return reply.text


def test_the_page_sums_a_selection_tells_its_transfers_and_exports_just_those(days):
    html = shown(days, f"/audit/journal?from={days.today}&to={days.today}&table=T1&account=owed&player=p1")
    assert total_on(html) == 30_00
    rows = [[re.sub(r"<[^>]*>|£", "", cell).strip() for cell in row] for row in table_rows(html)]
    assert ["Seat 1, p1", "Repaid to the player", "", "Tray → Owed", "30.00", "30.00"] in rows
    assert ["All", "30.00", "30.00", "0.00"] in rows
    assert 'href="/rounds/T1/1"' in html
    export = unescape(re.search(r'href="(/audit/export/journal[^"]*)"', html)[1])
    assert [(row["kind"], row["amount"]) for row in rows_of(shown(days, export))] == [("made_good", "30.00")]


def test_with_no_filter_it_opens_at_today(days):
    reply = days.pit.request("GET", "/audit/journal", "auditor")
    assert reply.location == f"/audit/journal?from={days.today}&to={days.today}"


def test_a_bad_filter_is_explained_beside_the_form_and_typed_text_stays_text(days):
    assert "choose the round&#39;s table" in shown(days, "/audit/journal?round=1", 400)
    assert "<i>" not in shown(days, "/audit/journal?kind=<i>&wager=<i>&game=<i>", 400)
    days.pit.send("correct", who="supervisor", target_round=2, seats=[{"seat": 1, "ante": 2000}], reason="<i>Seen")
    assert "<q>&lt;i&gt;Seen</q>" in shown(days, "/audit/journal?table=T1&round=2")


def test_the_pages_hold_each_transfer_once(days, monkeypatch):
    monkeypatch.setattr(journal_page, "PAGE_TRANSFERS", 7)
    first = page = page_at(days, "?total=house_win")
    events = list(page["events"])
    while page["later"]:
        page = page_at(days, "?total=house_win", f"--after={page['later']}")
        events += page["events"]
    listed = [each for event in events for each in event]
    assert page != first
    assert (len(listed), sum(each["share"] for each in listed)) == (first["sums"]["transfers"], first["sums"]["total"])


def test_the_page_waits_for_the_delay_on_unturned_cards_only_when_a_report_opens_it(make_pit, monkeypatch):
    days = TwoDays(make_pit, monkeypatch, "unturned_cards_delay_minutes: 30\n")
    before = page_at(days, "?total=house_win")["sums"]["total"]
    days.pit.play()
    assert page_at(days, "?total=house_win")["sums"]["total"] == before - 30_00
    check_every_total(days, days.cli("report", "--html", "--linked").stdout, at_least=30)


def test_the_page_and_its_export_are_for_the_office_and_name_no_card_of_a_hidden_hand(make_pit):
    pit = make_pit("", TABLES)
    for kind, fields in poker_steps():
        pit.send(kind, "P1", **fields)
    for path in ("/audit/journal?table=P1&round=1", "/audit/export/journal?table=P1"):
        assert pit.request("GET", path, "dealer").status_code == 403
        text = pit.request("GET", path, "auditor").text
        assert "63.00" in text
        assert cards_in(text) == set()


@pytest.mark.parametrize("options", [[], ["--to=2031-03-04"], ["--player=p1"], ["--only=corrected", "--table=T1"]])
def test_each_total_of_the_report_opens_at_the_same_sum_even_after_more_play(days, options):
    days.pit.play()
    assert attempt(days.pit, "paid_out", 15, reason="Goodwill") is None
    enter(days.pit, closer=455, drop=0)
    correct(days.pit, 3, paid=40_00)
    assert days.cli("summarise").exit_code == 0
    html = days.cli("report", "--html", "--linked", *options).stdout
    correct(days.pit, 2, ante=3000)
    days.pit.play("T2")
    check_every_total(days, html, at_least=20)


def test_only_a_report_that_the_service_shows_has_links(days):
    assert 'class="total"' not in days.cli("report", "--html").stdout
    assert totals_in(shown(days, "/audit/report"))


def test_each_total_of_a_return_opens_at_the_same_sum(days):
    check_every_total(days, shown(days, "/audit/returns/2031-03/html"), at_least=30)
    check_every_total(days, shown(days, "/audit/returns"), at_least=2)


def test_the_totals_of_a_days_buy_ins_open_at_the_same_sums(days):
    check_every_total(days, shown(days, f"/audit/buy-ins?day={days.yesterday}"), at_least=2)


def test_each_total_of_a_round_opens_at_the_same_sum_as_each_correction_left_it(days):
    check_every_total(days, shown(days, "/audit"), at_least=14)
    html = shown(days, "/rounds/T1/1")
    check_every_total(days, html, at_least=4)
    assert sorted(totals_in(html).values()) == [-60_00, -30_00, 20_00, 40_00]


def test_a_corrected_round_shows_where_each_seat_stands(days):
    correct(days.pit, 1, ante=1000)
    html = shown(days, "/rounds/T1/1").replace("£", "").replace("−", "-")
    assert ["1", "30.00", "60.00", "-30.00", "0.00"] in table_rows(html)
    assert "Seat 1 netted 30.00 and was due 60.00; 30.00 to repay." in html
    assert "Seat 1 netted 30.00 and was due 30.00; 30.00 repaid; 30.00 to recover." in html

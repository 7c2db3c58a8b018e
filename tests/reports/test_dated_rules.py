"""Changes of game and pays, through the real pages and tables. The floor's clock is driven by hand."""

import json
import re
from html import unescape

import pytest

from service.basics.clock import DAY_MS, HOUR_MS, Calendar, now_ms, steady_ms, utc_text
from service.config.game_file import shipped_game
from service.ledger.events.rules import RuleChangeApplied, RuleChangeProposed
from tests.support.evidence import run
from tests.support.house_games import FILES
from tests.support.report_page import rows_of
from tests.support.rules_office import RICHER, USUAL, Office


@pytest.fixture
def office(tmp_path):
    office = Office(tmp_path)
    yield office
    office.service.close()


def test_a_change_needs_a_second_person_and_waits_for_its_time_and_for_the_round_in_play(office):
    assert "Main game 1.042%, First 3 Bonus 2.389%" in office.show()[1].text
    form, shown = office.propose(when=office.in_hours(3))
    office.open("/audit/rules/new", data=form)  # its reply was lost
    assert len(list(office.service.parts.ledger.entries(RuleChangeProposed.type))) == 1
    assert "somebody else must sign for it" in office.resolve(shown, who="supervisor").text
    assert office.resolve(shown).status_code == office.resolve(shown).status_code == 303
    office.floor.beat(now_ms())
    office.begin_round()
    office.floor.beat(now_ms() + 5 * HOUR_MS)
    assert office.pays == USUAL
    office.end_round()
    assert office.pays == RICHER and office.terms()["rules"]["limits"]["ante"] == [1000, 20_000]
    assert "has taken effect" in office.resolve(shown, "withdraw").text

    office.restart("[10, 200]", "[10, 300]")  # with the clock back before its time
    assert office.pays == RICHER and office.terms()["rules"]["limits"]["ante"] == [1000, 30_000]
    assert len(list(office.service.parts.ledger.entries(RuleChangeApplied.type))) == 1
    assert "An approved change stands over the file" in office.cli("config", "check")
    office.cli("verify")


def test_a_clock_that_jumps_past_a_change_applies_it_only_once_the_jump_is_answered(office):
    office.resolve(office.propose(when=office.in_hours(3))[1])
    office.floor.check_clock(later_ms := now_ms() + 5 * HOUR_MS, steady_ms())
    office.floor.check_clock(later_ms := later_ms + HOUR_MS, steady_ms())
    office.floor.beat(later_ms)
    office.floor.beat(later_ms)
    assert office.pays == USUAL and [each["count"] for each in office.alerts("rules_waiting")] == [1]
    jump = office.alerts("clock_step")[0]
    office.open("/api/pit/acknowledgements", json={"id": "1", "alert": jump["id"], "note": "The clock is right"})
    office.floor.beat(later_ms)
    assert office.pays == RICHER


def test_a_proposal_is_made_once_whoever_sends_it_and_however_late(office, monkeypatch):
    when = office.in_hours(3)
    first, _ = office.propose(when=when)
    form, reply = office.show(when=when)
    form |= {"action": "propose", "shown": re.search(r'name="shown" value="([^"]+)"', reply.text)[1]}
    assert "supervisor has proposed this already" in office.open("/audit/rules/new", "supervisor2", data=form).text
    monkeypatch.setattr("service.web.rules.now_ms", lambda: now_ms() + 5 * HOUR_MS)
    assert "proposed already, as you first sent it" in office.open("/audit/rules/new", data=first).text
    assert len(office.floor.rulebook.changes()) == 1


def test_a_trial_sent_twice_is_added_once_and_its_name_is_still_taken(office):
    form = {"name": "Spring", "proprietor": "P", "licence": "L", "first_day": "2026-01-01", "last_day": "2026-03-31"}
    assert [office.open("/audit/trials", data=form).status_code for _ in range(2)] == [303, 303]
    assert "already a trial named" in office.open("/audit/trials", data=form | {"licence": "L2"}).text
    assert len(list(office.service.parts.ledger.entries("trial_declared"))) == 1


def test_a_month_that_only_a_jump_of_the_clock_has_ended_is_not_filed(office):
    office.play()
    office.floor.check_clock(now_ms() + 40 * DAY_MS, steady_ms())
    month = f"{Calendar(office.service.parts.config.day_start).gaming_day(now_ms()):%Y-%m}"
    assert "jumped past the end of" in office.open("/audit/returns", data={"month": month, "shown": ""}).text


def test_what_is_not_approved_as_shown_and_in_time_never_applies(office, monkeypatch):
    (_, withdrawn), (_, stale) = office.propose(), office.propose(cap="500")
    (_, late), (_, first) = office.propose(when=office.in_hours(2)), office.propose(pays=[1, 3, 6, 30, 50, 100])
    office.resolve(withdrawn, "withdraw")
    assert "has been withdrawn" in office.resolve(withdrawn).text
    office.resolve(first)
    assert "changed since it was shown" in office.resolve(stale).text
    monkeypatch.setattr("service.tables.rulebook.now_ms", lambda: now_ms() + 5 * HOUR_MS)
    assert "Its time has passed" in office.resolve(late).text
    office.floor.beat(now_ms() + 5 * HOUR_MS)
    assert office.pays == [1, 3, 6, 30, 50, 100] and "cap" not in office.terms()["rules"]


def test_a_bad_proposal_is_refused_in_words_and_an_edited_one_is_shown_again(office):
    for typed, complaint in [
        ({"pays": [1, 3, 6]}, "First 3 Bonus takes 6 pays"),
        ({"pays": [1, 3, "x", 30, 50, 200]}, "First 3 Bonus, pay 3, must be odds"),
        ({"pays": [1, 30, 6, 30, 50, 200]}, "favours the player"),
        ({"cap": "lots"}, "The cap must be an amount"),
        ({"when": "2020-01-01T06:00"}, "That time has passed"),
        ({"when": "2099-03-29T01:30"}, "skip that time"),
        ({"reference": " "}, "Give a reference"),
        ({"table": "T9"}, "Tick the tables"),
        ({"game": "pasted", "file": "name: [a"}, "The game file, line 1"),
    ]:
        reply = office.show(**typed)[1]
        assert reply.status_code == 400 and complaint in unescape(reply.text)
    form, reply = office.show()
    form |= {"action": "propose", "shown": re.search(r'name="shown" value="([^"]+)"', reply.text)[1], "cap": "900"}
    assert "it is not proposed yet" in office.open("/audit/rules/new", data=form).text
    assert not office.floor.rulebook.changes()


@pytest.mark.parametrize(("option", "utc"), [("Before", "2099-10-25T00:30:00Z"), ("After", "2099-10-25T01:30:00Z")])
def test_a_time_that_comes_twice_is_asked_about(office, option, utc):
    asked = office.show(when="2099-10-25T01:30")[1]
    assert asked.status_code == 400
    which = re.search(rf'value="(\d+)">{option} they go back', asked.text)[1]
    assert "Choose which you mean" in office.show(when="2099-10-25T01:45", which=which)[1].text
    office.propose(when="2099-10-25T01:30", which=which)
    (change,) = office.floor.rulebook.changes()
    assert utc_text(change.from_ms) == utc


def test_reports_show_periods_apart_and_judge_a_round_by_what_was_declared_then(office):
    office.declare()
    office.play()
    office.resolve(office.propose()[1])
    office.play()
    office.declare("--amend", "--licence=L2")
    assert "other than those declared" not in office.cli("report", "--html", "--trial=Spring")

    office.restart("limits:", "paytables: {bonus: [1, 4, 9, 20]}, limits:")
    assert office.pays == USUAL and "In the configuration file" in office.open("/audit/rules").text
    office.play()
    office.play()
    office.declare("--amend")
    office.play()
    page = office.cli("report", "--html", "--trial=Spring")
    assert "T1 played 2 rounds under paytables other than those declared" in page
    rows = rows_of(page)
    assert [row[:2] for row in rows if len(row) == 7 and row[2:4] == ["1.00", "0.0%"]] == [
        ["1", "1"],
        ["2", "1"],
        ["3", "3"],
    ]
    approved, edited = (row[3] for row in rows if len(row) == 4 and row[2].startswith("Three Card Draw Poker: "))
    assert approved == "Better take-up (GC-17). Proposed by supervisor, approved by supervisor2."
    assert edited.startswith("In the configuration file")
    office.cli("export", "-o", office.path.with_name("all.zip"))
    key = f"{office.service.parts.config.signing_key_path}.pub"
    assert run("verify", office.path.with_name("all.zip"), "--key", key).exit_code == 0


def test_a_table_changes_its_game_and_each_game_has_its_own_report(office):
    office.play()
    office.resolve(office.propose(game=shipped_game("three_card_poker").fingerprint)[1])
    office.play()
    office.resolve(office.propose(table="P1", game="pasted", file=FILES["game_a"].read_text())[1])
    assert (office.terms()["game"], office.terms("P1")["game"]) == ("three_card_poker", "game_a")
    figures = json.loads(office.cli("report", "--json"))
    assert (figures["game"], figures["rounds"], "first3" in figures) == ("three_card_draw", 1, True)
    assert figures["games"][1]["pair_plus"]["expected"] == pytest.approx(402 / 5525)
    assert "Three Card Poker: the house edge" in office.cli("report", "--html")
    office.declare()
    page = office.cli("report", "--html", "--trial=Spring")
    assert "Three Card Poker: the house edge" in page
    assert "This takes Three Card Draw Poker and Three Card Poker" in page
    assert page.index("On record.") < page.index("Main game.")

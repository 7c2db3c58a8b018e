"""A round that was withdrawn reads so everywhere, and is nobody's void or error."""

import json
import re

import pytest

from service.basics.clock import MINUTE_MS, now_ms
from service.ledger.paper import paper_entries
from tests.support.evidence import Casino, rows_of, run
from tests.support.paper import enter_sheet, folded, in_london, straight, withdraw_latest
from tests.support.trays import correct, enter, sessions, tick_off

NIGHT_MS = in_london("2025-07-01 21:30")


@pytest.fixture(scope="module")
def casino(tmp_path_factory):
    """A return is filed with a sheet of two rounds and some totals, which are then withdrawn. One round stands."""
    casino = Casino(tmp_path_factory.mktemp("withdrawn"))
    casino.rule("enter_paper_round", reason="Outage", **folded(in_london("2025-07-05 21:30")))
    casino.rule("enter_paper_rounds", reason="Outage", rounds=[straight(NIGHT_MS), folded(NIGHT_MS + MINUTE_MS)])
    period = {"from_ms": NIGHT_MS - 60 * MINUTE_MS, "to_ms": NIGHT_MS}
    casino.rule("enter_paper_totals", reason="Outage", house_net=42_00, **period)
    assert casino.cli("return", "2025-07", "--file").exit_code == 0
    for entry in paper_entries(casino.ledger, "T1")[1:]:
        casino.rule("withdraw_paper", entry=entry.seq, reason="Wrong table")
    assert casino.cli("summarise").exit_code == 0
    return casino


def words(result):
    assert result.exit_code == 0, result.output
    return " ".join(result.stdout.split())


def register(report, title):
    """Gives the text of one of a report's tables."""
    table = report.partition(title)[2].partition("</table>")[0]
    return " ".join(re.sub("<[^>]*>", " ", table).split())


def test_the_report_lists_them_apart_from_a_ledger_a_bundle_or_a_sheet(casino):
    exports = casino.export("b.zip"), casino.export("hands.csv")
    for said in (words(casino.cli("report")), *(words(run("report", path)) for path in exports)):
        assert "Left out: 2 rounds entered from paper and then withdrawn." in said
        assert "0 void rounds" in said and "0 corrections" in said and "only totals were written" not in said
    listed = register(casino.cli("report", "--html").stdout, "Withdrawn from paper")
    assert "Wrong table 2 −20.00" in listed and "Wrong table Totals only 42.00" in listed


def test_a_report_on_a_day_with_nothing_else_says_why_it_is_empty(casino):
    result = casino.cli("report", "--from", "2025-07-01", "--to", "2025-07-01")
    assert "withdrawn" in result.output


def test_exports_say_withdrawn_and_the_filters_tell_it_from_a_void(casino):
    sheet = casino.export("hands.csv")
    assert [row["outcome"] for row in rows_of(sheet.read_text())] == ["fold", "withdrawn", "withdrawn"]
    assert [row["outcome"] for row in rows_of(run("settle", sheet).stdout)] == ["fold", "withdrawn", "withdrawn"]
    story = casino.export("story.txt", "--format", "history").read_text()
    assert story.count("Withdrawn, with its whole entry from paper: Wrong table") == 2 and "Void" not in story
    for only, count in (("withdrawn", 2), ("void", 0), ("corrected", 0)):
        assert len(casino.cli("export", "--format", "jsonl", "--only", only).stdout.splitlines()) == count


def test_the_journal_takes_their_payments_back_and_has_no_mispay(casino):
    rows = rows_of(casino.export("journal.csv", "--format", "journal").read_text())
    assert {row["kind"] for row in rows if row["reason"] == "Withdrawn: Wrong table"} == {"due", "paid"}


def test_the_filed_return_is_restated_by_the_withdrawals(casino):
    (restatement,) = json.loads(casino.cli("return", "2025-07", "--json").stdout)["restatements"]
    assert (restatement["filed"]["win"], restatement["restated"]["win"]) == (22_00, 0)
    assert [cause.partition(" by ")[0] for cause in restatement["causes"]] == [
        "2 paper rounds withdrawn",
        "Totals from paper withdrawn",
    ]
    assert casino.cli("verify").exit_code == 0


def test_the_floor_the_tray_and_the_pages_leave_them_out(pit):
    enter(pit, opener=1000)
    enter_sheet(pit, [straight(now_ms(), players={"1": "P7"})])
    assert pit.beat()["T1"]["takings"]["live"]["rounds"] == 1
    assert withdraw_latest(pit)["last_round"]["withdrawn"]
    takings = pit.beat()["T1"]["takings"]["live"]
    assert [takings[name] for name in ("rounds", "hands", "staked", "win", "expected")] == [0] * 5
    enter(pit, closer=1000, drop=0)
    assert [sessions(pit)[0][name] for name in ("rounds", "difference")] == [0, 0]
    for path in ("/audit", "/rounds/T1/1"):
        page = pit.request("GET", path).text
        assert ">Withdrawn</span>" in page and ">Void</span>" not in page and ">Corrected</span>" not in page


def test_chips_that_moved_for_a_round_stay_in_the_report_after_it_is_withdrawn(pit):
    pit.play()
    enter_sheet(pit, [straight(NIGHT_MS), straight(NIGHT_MS + MINUTE_MS)])
    correct(pit, 2, ante=5000)
    tick_off(pit)
    correct(pit, 3, ante=2000)
    withdraw_latest(pit)
    correct(pit, 2, written_off=120_00)
    listed = register(pit.cli("report", "--html"), "Corrections (3)")
    assert "T1 2" in listed and "T1 3" not in listed
    assert "Withdrawn." in listed and "120.00 written off" in listed


def test_the_report_lists_each_correction_of_totals_even_to_nothing(tmp_path):
    casino = Casino(tmp_path)
    casino.play()
    period = {"from_ms": NIGHT_MS, "to_ms": NIGHT_MS + 60 * MINUTE_MS}
    for reason, win in (("Outage", 400_00), ("Misread", 100_00), ("Never was", 0)):
        casino.rule("enter_paper_totals", reason=reason, house_net=win, **period)
    for report in (casino.cli("report", "--html"), run("report", "--html", casino.export("b.zip"))):
        listed = register(report.stdout, "Corrections of totals from paper (2)")
        assert re.findall(r"House win ([\d.]+)", listed) == ["400.00", "100.00", "100.00", "0.00"]
        assert "Misread" in listed and "Never was" in listed

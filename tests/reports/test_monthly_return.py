"""The monthly return, from rounds whose wins are known: each fold here loses its Ante to the house."""

import io
import json
from datetime import UTC, datetime

import pytest
from openpyxl import load_workbook

from service.basics.clock import now_ms
from service.ledger.entry import VENUE, Draft
from service.ledger.events.chips import ChipsCounted
from service.ledger.gaming_days import record_days
from tests.support.evidence import Casino
from tests.support.report_page import rows_of


def at(*when):
    return int(datetime(*when, tzinfo=UTC).timestamp() * 1000)


def fold(casino, ante, *when, table="T2"):
    seats = [{"seat": 1, "ante": ante, "decision": "fold"}]
    casino.rule("enter_paper_round", table, reason="Outage", played_at_ms=at(*when), seats=seats)


def count_session(casino, *day, drop, win):
    count = {"table": "T2", "confirmed_by": "", "mode": "live", "next_round": 1, "replaces": None, "reason": ""}
    session = None
    for hour, kind, amount in ((10, "opener", 100_000), (22, "closer", 100_000 + win - drop), (23, "drop", drop)):
        data = count | {"kind": kind, "chips": [[100, amount // 100]], "session": session}
        [entry] = casino.ledger.append(VENUE, [Draft(ChipsCounted.type, data)], "sam", time_ms=at(*day, hour))
        session = session or entry.id


@pytest.fixture
def casino(tmp_path):
    casino = Casino(tmp_path)
    fold(casino, 500, 2024, 12, 31, 20)
    fold(casino, 1000, 2025, 2, 10, 20)
    fold(casino, 2000, 2025, 3, 1, 5, 59)  # still February's last gaming day
    fold(casino, 4000, 2025, 3, 1, 20)
    fold(casino, 8000, 2025, 3, 2, 20)
    fold(casino, 16000, 2025, 3, 2, 20, table="T1")
    count_session(casino, 2025, 3, 2, drop=40_000, win=7500)
    return casino


def returned(casino, *words):
    result = casino.cli("return", *words, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def said(casino, *words):
    return " ".join(casino.cli("return", "2025-03", *words).stdout.split())


def test_each_day_has_its_month_and_year_to_date(casino):
    march = returned(casino, "2025-03")
    days = [row for row in march["table_days"] if row["table"] == "T2"]
    spans = [[row[span]["win"] for span in ("day", "month_to_date", "year_to_date")] for row in days]
    assert spans == [[4000, 4000, 7000], [8000, 12000, 15000]]
    assert march["total"]["month_to_date"] == {"rounds": 3, "drop": 40_000, "win": 28_000, "hold": 0.2}
    assert [row["game"] for row in march["games"]] == [days[0]["game"]] and march["status"] == "not filed"
    notes = " ".join(march["notes"])
    assert "£280.00 of the win was entered from paper" in notes and "£5.00 less than the rounds" in notes
    assert "No drop was counted on 2 table days, whose win of £200.00" in notes


def test_a_filed_return_stays_as_filed_and_later_entries_are_restatements(casino):
    filed = returned(casino, "2025-03", "--file")
    casino.rule("correct", "T2", target_round=5, reason="Ante was 90", seats=[{"seat": 1, "ante": 9000}])
    fold(casino, 700, 2025, 3, 9, 20)
    fold(casino, 600, 2025, 3, 9, 21)
    assert casino.cli("summarise").exit_code == 0
    later = returned(casino, "2025-03")
    figures = ("total", "games", "tables", "days", "table_days", "notes", "as_of")
    assert [later[key] for key in figures] == [filed[key] for key in figures] and later["status"] == "restated"
    corrected, paper = later["restatements"]
    assert (corrected["period"], corrected["filed"]["win"], corrected["restated"]["win"]) == ("2025-03-02", 8000, 9000)
    assert (
        "Round 5 corrected by sam" in corrected["causes"][0] and "(Ante was 90): £10.00 more" in corrected["causes"][0]
    )
    assert len(paper["causes"]) == 1 and paper["causes"][0].startswith("2 paper rounds entered by sam")
    assert [each["kind"] for each in returned(casino, "2025-04")["restatements"]] == ["of_earlier_months"] * 2

    assert "2025-03  restated   win £280.00 as filed, now £303.00" in casino.cli("return").stdout
    assert "RESTATED SINCE" in said(casino) and "2 Mar 2025, T2: Round 5 corrected by sam" in said(casino)
    assert ["These lines", "", "", "400.00", "400.00", "80.00", "103.00"] in rows_of(
        casino.cli("return", "2025-03", "--html").stdout
    )

    again = returned(casino, "2025-03", "--file")
    assert "Filing 1 gave the month a win of £280.00" in said(casino) and "RESTATED" not in said(casino)
    assert "Filing 2 gives the month a win of £303.00" in said(casino, "--filing=1")
    assert (again["win"], again["status"], again["filing"]) == (30_300, "filed", 2)
    assert [each["kind"] for each in again["restatements"]] == ["in_this_filing"] * 2
    assert returned(casino, "2025-03", "--filing", "1")["win"] == 28_000
    assert returned(casino, "2025-03", "--file")["filing"] == 2
    assert casino.cli("verify").exit_code == 0


def test_an_edit_of_the_gaming_day_does_not_restate_a_filed_month(casino):
    record_days(casino.ledger, casino.config.day_start, now_ms())
    returned(casino, "2025-03", "--file")
    casino.config_path.write_text(f"gaming_day_starts: '05:00'\n{casino.config_path.read_text()}")
    march = returned(casino, "2025-03")
    assert (march["win"], march["status"], march["restatements"]) == (28_000, "filed", [])


def test_the_page_and_the_workbook_have_the_same_figures(casino):
    page = casino.cli("return", "2025-03", "--html").stdout
    assert "2 Mar 2025|400.00|80.00|20.0%|400.00|120.00|*20.0%|400.00|150.00|*20.0%" in map("|".join, rows_of(page))
    assert "* Not simply the win over the drop" in page and "hold leaves out £230.00 of its win" in page
    workbook = load_workbook(io.BytesIO(casino.cli("return", "2025-03", "--xlsx").stdout_bytes))
    assert [*workbook["Days by table"].values][-1][3:] == (400, 80, 20, 400, 120, 20, 400, 150, 20)
    assert casino.cli("return", "2025-03", "--pdf").stdout_bytes.rstrip().endswith(b"%%EOF")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (("2999-01", "--file"), "January 2999 is not over"),
        (("March",), "write it like 2026-03"),
        (("2025-03", "--file", "--shown", "stale"), "have changed since they were shown"),
        (("2025-03", "--filing", "1"), "has 0 filings"),
        (("--pdf",), "Name the month"),
    ],
)
def test_what_cannot_be_filed_or_printed_is_refused(casino, words, complaint):
    result = casino.cli("return", *words)
    assert result.exit_code == 2 and complaint in result.stderr
    assert all(not month["filings"] for month in returned(casino))

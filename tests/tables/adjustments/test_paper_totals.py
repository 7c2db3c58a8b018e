"""Totals alone: the periods that they may have, and finding and correcting them."""

import time

import pytest

from service.basics.clock import HOUR_MS, MINUTE_MS, now_ms
from service.evidence.verify.checks import verify_ledger
from service.ledger.paper import paper_entries
from tests.support.evidence import Casino, run
from tests.support.paper import entries, in_london, preview
from tests.support.trays import attempt, sessions


def at(clock):
    return in_london(f"2025-07-01 {clock}")


def totals(begins, ends, house_net=100_00, **more):
    return {"from_ms": at(begins), "to_ms": at(ends), "house_net": house_net, "reason": "Outage", **more}


def refusal(pit, fields):
    error = preview(pit, "enter_paper_totals", **fields)["error"]
    return error["code"], error["message"].replace("\xa0", " ")


@pytest.fixture
def two_trays(pit):
    """They are open from 12:00 to 16:00, and from 16:05 to 20:00. Each won 100.00."""
    for opens, closes in (("12:00", "16:00"), ("16:05", "20:00")):
        for kind, pounds, clock in (("opener", 1000, opens), ("closer", 1100, closes), ("drop", 0, closes)):
            assert attempt(pit, kind, pounds, counted_at_ms=at(clock)) is None
    return pit


def test_totals_over_two_sessions_are_refused_with_the_time_at_which_to_divide_them(two_trays):
    code, message = refusal(two_trays, totals("11:58", "20:00", 200_00))
    assert code == "two_sessions" and "Divide them at 2025-07-01 16:00 BST" in message
    for period in (("11:58", "16:00"), ("16:00", "20:02")):
        two_trays.send("enter_paper_totals", who="supervisor", **totals(*period))
    assert [session["difference"] for session in sessions(two_trays)] == [0, 0]


def test_totals_over_two_gaming_days_are_refused_with_the_time_at_which_to_divide_them(pit):
    code, message = refusal(pit, totals("05:00", "07:00"))
    assert code == "two_days" and "30 Jun 2025 ends" in message and "Divide them at 2025-07-01 06:00 BST" in message
    periods = (totals("05:00", "06:00"), totals("06:00", "07:00"))
    days = [preview(pit, "enter_paper_totals", **each)["facts"]["gaming_day"] for each in periods]
    assert days == ["30 Jun 2025", "1 Jul 2025"]


def test_totals_cannot_cover_a_round_that_the_table_recorded_unless_it_is_void(pit):
    pit.play()
    ended_ms = pit.get("/api/tables/T1/rounds/1")["closed_ms"]
    time.sleep(0.005)
    period = {"from_ms": ended_ms - 1, "to_ms": now_ms(), "house_net": 100_00}
    code, message = refusal(pit, period)
    assert code == "covered" and "recorded 1 round in that time, in which the house lost £30.00" in message
    assert "error" not in preview(pit, "enter_paper_totals", **period | {"from_ms": ended_ms})
    pit.send("correct", who="supervisor", target_round=1, void=True, reason="Not dealt")
    assert "error" not in preview(pit, "enter_paper_totals", **period)


def test_totals_are_found_again_and_their_dealer_amount_and_period_corrected(two_trays):
    pit = two_trays
    pit.send("enter_paper_totals", who="supervisor", **totals("12:00", "15:00", 90_00, dealer="dealer"))
    for change in ({"dealer": "dealer2"}, {"house_net": 100_00}, {"rounds": 40}):
        (old,) = entries(pit)
        fields = totals("12:00", "15:00", old["house_net"]) | change
        pit.send("enter_paper_totals", who="supervisor", replaces=old["entry"], **fields)
    assert refusal(pit, totals("12:00", "15:00", replaces=old["entry"]))[0] == "no_such_entry"
    assert [session["difference"] for session in sessions(pit)] == [100_00, 0]

    moved = totals("16:05", "20:00", rounds=40, replaces=entries(pit)[0]["entry"])
    assert preview(pit, "enter_paper_totals", **moved)["sum"] == 100_00
    pit.send("enter_paper_totals", who="supervisor", **moved)
    (entry,) = entries(pit)
    assert (entry["dealers"], entry["house_net"], entry["rounds"]) == (["dealer2"], 100_00, 40)
    assert [session["difference"] for session in sessions(pit)] == [0, 100_00]

    pit.send("enter_paper_totals", who="supervisor", **totals("12:00", "16:00"))
    assert refusal(pit, totals("15:00", "20:00", replaces=entry["entry"]))[0] == "covered"
    verify_ledger(pit.config)


def test_totals_that_moved_to_another_day_count_there_alone_in_bundles_old_and_new(tmp_path):
    casino = Casino(tmp_path)
    casino.play()
    casino.rule("enter_paper_totals", **totals("12:00", "13:00", 42_00))
    older = casino.export("older.zip")
    later = {"from_ms": at("12:00") + 24 * HOUR_MS, "to_ms": at("12:00") + 24 * HOUR_MS + 30 * MINUTE_MS}
    (entry,) = paper_entries(casino.ledger, "T1")
    casino.rule("enter_paper_totals", replaces=entry.seq, house_net=43_00, reason="Wrong date", **later)
    for day in ("2025-07-01", "2025-07-02"):
        assert casino.verify(casino.export(f"{day}.zip", "--from", day, "--to", day)).exit_code == 0
    for report in (casino.cli("report"), run("report", older, casino.export("newer.zip"))):
        assert "For 30 min only totals were written down: a win of £43.00" in " ".join(report.stdout.split())

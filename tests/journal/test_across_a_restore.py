"""What a restore lost is entered again, and each chip then counts once, in the tray that had it."""

import csv
import html
import re
from datetime import datetime

import pytest

from service.evidence.opening import open_history
from service.evidence.selection import Selection
from service.ledger.entry import VENUE
from service.ledger.events.venue import ServiceStarted
from service.reports.figures.report import ReportFigures
from tests.support import restoring
from tests.support.evidence import run
from tests.support.real_chips.clock import HOUR_MS, MINUTE_MS, WallClock
from tests.support.trays import LOSES, attempt, correct, enter, sessions, take_a_seat_out, tick_off

SHEET = "/api/pit/tables/T1/paper/sheet"
DEALERS = ["Kd", "9s", "4c", "2h"]
WINS = ["5h", "6d", "7c"]


@pytest.fixture
def clock(monkeypatch):
    return WallClock("Europe/London", datetime(2026, 3, 10, 12), monkeypatch)


@pytest.fixture
def pit(clock, make_pit):
    pit = make_pit()
    enter(pit, opener=1000)
    clock.wait(MINUTE_MS)
    return pit


def deal(pit):
    pit.send("wager", seat=1, ante=1000, first3=0)
    pit.send("close_bets")
    pit.send("decide", seat=1, decision="stand")


def finish(pit):
    """The seat wins 30.00."""
    pit.send("reveal")
    pit.send("show", seat="dealer", cards=DEALERS)
    pit.send("show", seat=1, cards=WINS)
    pit.send("finish")


def back_up(pit, clock):
    backup = pit.cli("backup").splitlines()[0]
    clock.wait(MINUTE_MS)
    return backup


def restore(pit, clock, backup, way="gone"):
    clock.wait(HOUR_MS)
    restoring.restore(pit, backup, way)
    clock.wait(MINUTE_MS)


def export(pit, clock, name):
    clock.wait(HOUR_MS)
    path = pit.config.path.with_name(name)
    pit.cli("export", "--output", path)
    return path


def bring(pit, sheet):
    headers = {"X-File-Name": sheet.name}
    read = pit.request("POST", SHEET, data=sheet.read_bytes(), headers=headers).json
    return pit.attempt("enter_paper_rounds", who="supervisor", reason="Lost in the restore", **read).get("error")


def nets(pit):
    return [row["net"] for row in csv.DictReader(pit.cli("export", "--format", "csv").splitlines())]


@pytest.mark.parametrize("way", ["gone", "readable"])
def test_a_round_that_was_in_play_counts_in_the_tray_that_paid_it(pit, clock, way):
    deal(pit)
    backup = back_up(pit, clock)
    finish(pit)
    clock.wait(MINUTE_MS)
    changed_ms = clock.now_ms
    enter(pit, closer=970, drop=0, opener=1000)
    restore(pit, clock, backup, way)

    if way == "gone":
        assert attempt(pit, "closer", 970, counted_at_ms=changed_ms) == "round_in_play"
        pit.send("check_round", who="supervisor", answer="paid")
        finish(pit)
    assert attempt(pit, "closer", 970, counted_at_ms=changed_ms) is None
    enter(pit, drop=0)
    assert attempt(pit, "opener", 1000, counted_at_ms=changed_ms) is None
    pit.play(cards=LOSES)
    enter(pit, closer=1020, drop=0)
    assert [(each["rounds"], each["difference"]) for each in sessions(pit)] == [(1, 0), (1, 0)]
    pit.verify()


@pytest.mark.parametrize(("is_dealt", "rounds"), [(True, [0, 1]), (False, [1, 0])])
def test_after_a_failure_a_round_is_the_old_trays_only_if_it_had_been_dealt(pit, clock, is_dealt, rounds):
    pit.send("wager", seat=1, ante=1000, first3=0)
    if is_dealt:
        pit.send("close_bets")
    clock.wait(HOUR_MS)
    changed_ms = clock.now_ms
    clock.wait(HOUR_MS)
    pit.restart()
    pit.ledger.append(VENUE, [ServiceStarted()])  # as `serve` does

    if not is_dealt:
        pit.send("close_bets")
    pit.send("decide", seat=1, decision="stand")
    finish(pit)
    assert attempt(pit, "closer", 1000, counted_at_ms=changed_ms) is None
    assert attempt(pit, "opener", 1000, counted_at_ms=changed_ms) is None
    enter(pit, closer=1000)
    assert [each["rounds"] for each in sessions(pit)] == rounds


@pytest.mark.parametrize("is_voided", [False, True])
def test_a_round_that_was_in_play_counts_once_when_the_lost_export_is_brought(pit, clock, is_voided):
    deal(pit)
    backup = back_up(pit, clock)
    finish(pit)
    clock.wait(5 * MINUTE_MS)
    pit.play(cards=LOSES)
    sheet = export(pit, clock, "lost.csv")
    restore(pit, clock, backup)

    if is_voided:
        pit.send("void", who="supervisor", reason="It is on the sheet")
    else:
        pit.send("check_round", who="supervisor", answer="paid")
        finish(pit)
    assert bring(pit, sheet) is None
    assert bring(pit, sheet)["code"] == "repeated"
    assert [net for net in nets(pit) if net != "0.00"] == ["30.00", "-20.00"]
    pit.verify()


def test_a_lost_round_with_chips_to_move_is_not_entered_as_if_they_had_moved(pit, clock):
    backup = back_up(pit, clock)
    pit.play()
    correct(pit, ante=500)
    owing = export(pit, clock, "owing.csv")
    assert bring(pit, owing)["code"] == "repeated"
    tick_off(pit)
    settled = export(pit, clock, "settled.csv")
    restore(pit, clock, backup)

    assert bring(pit, owing)["code"] == "chips_to_move"
    assert bring(pit, settled) is None
    enter(pit, closer=985, drop=0)
    assert sessions(pit)[0]["difference"] == 0


def test_bundles_from_both_sides_are_refused_only_if_they_would_count_a_round_twice(pit, clock):
    pit.play()
    kept = export(pit, clock, "kept.zip")
    backup = back_up(pit, clock)
    pit.play(cards=LOSES)
    lost = export(pit, clock, "lost.zip")
    sheet = export(pit, clock, "lost.csv")
    restore(pit, clock, backup)
    pit.play()
    assert run("report", lost, export(pit, clock, "restored.zip")).exit_code == 0

    assert bring(pit, sheet) is None
    entered = export(pit, clock, "entered.zip")
    assert "It would count twice" in run("report", entered, lost).output
    assert run("report", kept, entered).exit_code == 0


def test_a_round_that_a_restore_stored_again_does_not_count_twice_in_two_bundles(pit, clock):
    deal(pit)
    backup = back_up(pit, clock)
    finish(pit)
    lost = export(pit, clock, "lost.zip")
    restore(pit, clock, backup, "readable")
    assert "It would count twice" in run("report", lost, export(pit, clock, "restored.zip")).output


def test_a_bundle_from_after_a_restore_is_the_later_one_though_it_has_fewer_events(pit, clock):
    pit.play()
    backup = back_up(pit, clock)
    for _ in range(3):
        pit.play("T2")
    correct(pit, ante=2000)
    lost = export(pit, clock, "lost.zip")
    restore(pit, clock, backup)
    correct(pit, ante=500)
    pit.send("check_chips", who="supervisor", adjustment=pit.get("/api/tables/T1")["adjustments"][0]["id"])
    correct(pit, ante=1500)
    enter(pit, closer=970, drop=0)
    later = export(pit, clock, "later.zip")

    for files in ([lost, later], [later, lost]):
        with open_history(None, files, Selection(tables=("T1",))) as history:
            figures = ReportFigures(history)
            assert figures.house_win == -45_00
            assert [session.difference for _, session in figures.counted_sessions] == [0]


def test_the_debt_of_a_seat_that_was_taken_out_of_a_lost_round_is_not_dropped(pit, clock):
    backup = back_up(pit, clock)
    take_a_seat_out(pit)
    owing = export(pit, clock, "owing.csv")
    assert bring(pit, owing)["code"] == "repeated"
    restore(pit, clock, backup)
    assert "Seat 2 has no pay to enter, but has chips under still_to_move" in bring(pit, owing)["message"]


def test_the_debt_of_a_lost_round_that_is_wholly_void_is_not_dropped(pit, clock):
    backup = back_up(pit, clock)
    pit.play()
    pit.send("correct", who="supervisor", target_round=1, void=True, reason="Foreign card")
    clock.wait(5 * MINUTE_MS)
    pit.play(cards=LOSES)
    owing = export(pit, clock, "owing.csv")
    assert bring(pit, owing)["code"] == "repeated"
    restore(pit, clock, backup)
    read = pit.request("POST", SHEET, data=owing.read_bytes(), headers={"X-File-Name": owing.name})
    assert "this void round has chips that never went back" in read.text


@pytest.mark.parametrize("way", ["gone", "readable"])
def test_chips_that_were_ticked_off_in_the_lost_time_count_in_the_tray_of_that_time(pit, clock, way):
    pit.play()
    correct(pit, ante=2000)
    backup = back_up(pit, clock)
    moved_ms = clock.now_ms
    tick_off(pit)
    clock.wait(MINUTE_MS)
    changed_ms = clock.now_ms
    restore(pit, clock, backup, way)

    assert attempt(pit, "closer", 940, counted_at_ms=changed_ms) is None
    enter(pit, drop=0)
    assert attempt(pit, "opener", 1000, counted_at_ms=changed_ms) is None
    if way == "gone":
        tick = {"adjustment": pit.get("/api/tables/T1")["adjustments"][0]["id"], "seat": 1, "who": "supervisor"}
        assert pit.attempt("chips_moved", moved_ms=moved_ms - HOUR_MS, **tick)["error"]["code"] == "bad_time"
        pit.send("chips_moved", moved_ms=moved_ms, **tick)
    enter(pit, closer=1000, drop=0)
    assert [each["difference"] for each in sessions(pit)] == [0, 0]
    pit.verify()


@pytest.mark.parametrize(("way", "day"), [("readable", "10"), ("paid", "10"), ("not_paid", "11")])
def test_a_round_that_was_paid_in_the_lost_time_counts_on_that_gaming_day(pit, clock, way, day):
    deal(pit)
    backup = back_up(pit, clock)
    finish(pit)
    clock.wait(24 * HOUR_MS)
    if way == "readable":
        restore(pit, clock, backup, way)
        restore(pit, clock, backup, way)
    else:
        restore(pit, clock, backup)
        pit.send("check_round", who="supervisor", answer=way)
        finish(pit)
    (row,) = csv.DictReader(export(pit, clock, "hands.csv").read_text("utf-8-sig").splitlines())
    assert row["gaming_day"] == f"2026-03-{day}"
    key = f"{pit.config.signing_key_path}.pub"
    assert run("verify", export(pit, clock, "bundle.zip"), "--key", key).exit_code == 0
    pit.verify()


def test_a_link_that_was_saved_in_the_lost_time_does_not_show_other_events(pit, clock):
    def saved_links():
        clock.wait(HOUR_MS)
        pages = (f"/audit/journal?table=T1&round=1&as-of={pit.ledger.last_id()}", "/audit/report")
        texts = [pit.request("GET", page).text for page in pages]
        return [html.unescape(re.findall(r'href="([^"]*as-of=[^"]*)"', text)[0]) for text in texts]

    pit.play()
    kept = saved_links()
    backup = back_up(pit, clock)
    pit.play()
    lost = saved_links()
    restore(pit, clock, backup)
    for _ in range(2):
        pit.play(cards=LOSES)
    for link in lost:
        assert "a restore has since lost" in pit.request("GET", link).text, link
    assert all(pit.request("GET", link).status_code == 200 for link in [*kept, *saved_links()])

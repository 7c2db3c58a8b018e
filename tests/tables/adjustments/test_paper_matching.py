"""The same paper round counts once, whatever a spreadsheet has done to its time, and two rounds stay two."""

import re

import pytest

from service.basics.clock import MINUTE_MS
from tests.support.evidence import run
from tests.support.paper import enter_sheet, folded, in_london, preview, preview_file, straight, withdraw_latest


def at(clock):
    return in_london(f"2025-07-01 {clock}")


def new_rounds(pit, rounds):
    shown = preview(pit, "enter_paper_rounds", rounds=rounds)
    return shown["error"]["code"] if "error" in shown else shown["facts"]["rounds"]


@pytest.mark.parametrize("written", [straight, folded])
@pytest.mark.parametrize(
    ("first", "again"),
    [
        ("21:30:40 21:31:40 21:32:20", "21:30 21:31 21:32"),
        ("21:30:40 21:31:40 21:32:20", "21:31 21:32 21:32"),
        ("21:30 21:31 21:32", "21:30:40 21:31:40 21:32:20"),
        ("21:30:40.700 21:31:40.200 21:59:59.900", "21:30:41 21:31:39 22:00"),
        ("21:30:40.700 21:31:40.200 21:59:59.900", "21:30:40.699 21:31:40.201 21:59:57.900"),
    ],
)
def test_a_sheet_is_known_again_when_its_seconds_are_dropped_or_rounded(pit, written, first, again):
    enter_sheet(pit, [written(at(clock)) for clock in first.split()])
    rounds = [written(at(clock)) for clock in again.split()]
    assert new_rounds(pit, rounds) == "repeated"
    assert new_rounds(pit, [*rounds, written(at("21:33"))]) == 1
    assert preview(pit, "enter_paper_round", **rounds[0])["error"]["code"] == "repeated"


def test_two_rounds_with_no_cards_stay_two(pit):
    enter_sheet(pit, [folded(at("21:30")), folded(at("21:40:20"))])
    assert [new_rounds(pit, [folded(at(clock))]) for clock in ("21:29", "21:31", "21:41:05", "21:41")] == [1] * 4
    assert new_rounds(pit, [folded(at("21:30")), folded(at("21:30"))]) == 1


def test_a_round_whose_hands_were_edited_is_refused_until_it_is_voided(pit):
    enter_sheet(pit, [straight(at("21:30:40"))])
    edited = [{"seat": 1, "ante": 2000, "decision": "fold"}]
    assert [new_rounds(pit, [straight(at(clock), seats=edited)]) for clock in ("21:30", "21:31")] == ["differs"] * 2
    assert new_rounds(pit, [folded(at("21:31"))]) == 1
    pit.send("correct", who="supervisor", target_round=1, void=True, reason="Another table’s")
    assert new_rounds(pit, [straight(at("21:30"), seats=edited)]) == 1


def test_a_sheet_whose_rounds_were_voided_one_by_one_says_how_to_enter_it_again(pit):
    rounds = [straight(at("21:30")), folded(at("21:32"))]
    enter_sheet(pit, rounds)
    pit.send("correct", who="supervisor", target_round=1, void=True, reason="Wrong dealer")
    advice = "1 round of it, voided since, will stay void. If the entry was wrong as a whole, withdraw it first"
    assert advice in preview(pit, "enter_paper_rounds", rounds=rounds)["error"]["message"]
    assert advice in preview(pit, "enter_paper_rounds", rounds=[*rounds, folded(at("21:34"))])["notes"][0]
    withdraw_latest(pit)
    assert new_rounds(pit, rounds) == 2


@pytest.fixture
def played(pit):
    """A dealt round, and a summer night's sheet of which two rounds were corrected."""
    pit.play()
    drew = [
        {"seat": 1, "ante": 1000, "decision": "draw", "final": ["Qs", "Qc", "3d"]},
        folded(0)["seats"][0] | {"seat": 2},
    ]
    times = (at("21:30:40.500") + minutes * MINUTE_MS for minutes in range(5))
    rounds = [straight(next(times)), folded(next(times)), folded(next(times))]
    enter_sheet(pit, [*rounds, straight(next(times), seats=drew), straight(next(times), paid={"1": 35_00})])
    pit.send("correct", who="supervisor", target_round=2, seats=[{"seat": 1, "ante": 2000}], reason="CCTV")
    pit.send("correct", who="supervisor", target_round=5, seats=[{"seat": 2, "ante": 0}], reason="CCTV")
    return pit


def exported(pit, name):
    folder = pit.config.database.parent
    result = run("export", "-o", folder / name, "--config", next(folder.parent.glob("*.yaml")))
    assert result.exit_code == 0, result.output
    return (folder / name).read_bytes()


def test_pitwatchs_own_export_is_on_record_corrected_or_not(played):
    text = exported(played, "hands.csv")
    without_seconds = re.sub(rb"(\d{4})-(\d\d)-(\d\d)T(\d\d:\d\d):\d\dZ", rb"\3/\2/\1 \4", text)
    for data, name in ((text, "a.csv"), (without_seconds, "b.csv"), (exported(played, "hands.xlsx"), "c.xlsx")):
        assert preview_file(played, data, name)[1]["error"]["message"] == "All of this (6 rounds) is on record already."


def test_an_export_from_before_a_withdrawal_can_be_entered_and_one_from_after_it_cannot(played):
    before = exported(played, "before.csv")
    withdraw_latest(played)
    assert preview_file(played, before)[1]["facts"]["rounds"] == 5
    read, shown = preview_file(played, exported(played, "after.csv"))
    assert (read["left_out"], shown["error"]["code"]) == (["5 rows marked withdrawn"], "repeated")

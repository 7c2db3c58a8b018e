"""An auditor who adds up an export's columns gets the chips that really moved."""

import csv

import openpyxl

from service.basics.clock import DAY_MS, HOUR_MS, now_ms
from service.evidence.exports import hand_sheet
from service.evidence.sheets import columns
from service.ledger.paper import paper_entries
from tests.support.evidence import run
from tests.support.trays import correct, take_a_seat_out, tick_off


def export(pit, name, *options):
    path = pit.config.path.with_name(name)
    pit.cli("export", "--output", path, *options)
    return path


def paid(pit):
    rows = csv.DictReader(pit.cli("export", "--format", "csv").splitlines())
    return [(row["seat"], row["net"], row["paid_net"], row["still_to_move"]) for row in rows]


def test_the_hand_sheet_says_which_chips_have_not_moved(pit):
    pit.play()
    correct(pit, ante=500)
    assert paid(pit) == [("1", "15.00", "15.00", "-15.00")]
    correct(pit, written_off=500)
    assert paid(pit) == [("1", "15.00", "20.00", "-10.00")]
    assert "£5.00 is written off at seat 1." in pit.cli("export", "--format", "history")
    tick_off(pit)
    assert paid(pit) == [("1", "15.00", "20.00", "0.00")]


def test_a_seat_that_was_taken_out_has_a_row_until_its_chips_move(pit):
    take_a_seat_out(pit)
    assert paid(pit) == [("1", "30.00", "30.00", "0.00"), ("2", "0.00", "0.00", "10.00")]
    for name in ("hands.csv", "hands.xlsx"):
        settled = run("settle", export(pit, name))
        assert (settled.exit_code, settled.stderr, len(settled.stdout.splitlines())) == (0, "", 2)
    assert run("verify", export(pit, "all.zip"), "--key", f"{pit.config.signing_key_path}.pub").exit_code == 0
    tick_off(pit)
    assert paid(pit) == [("1", "30.00", "30.00", "0.00")]


def test_a_bundle_from_before_that_column_still_verifies(pit, monkeypatch):
    take_a_seat_out(pit)
    with monkeypatch.context() as earlier:
        earlier.setattr(hand_sheet, "money_by_seat", lambda _: {})
        earlier.setattr(
            hand_sheet,
            "columns_of",
            lambda games: [name for name in columns.columns_of(games) if name != "still_to_move"],
        )
        bundle = export(pit, "old.zip")
    assert run("verify", bundle, "--key", f"{pit.config.signing_key_path}.pub").exit_code == 0


def test_totals_from_paper_add_up_on_each_day_after_corrections_and_a_withdrawal(pit):
    noon_ms = now_ms() // DAY_MS * DAY_MS + 12 * HOUR_MS

    def enter(days_ago, house_net, **more):
        from_ms = noon_ms - days_ago * DAY_MS
        period = {"from_ms": from_ms, "to_ms": from_ms + HOUR_MS}
        pit.send("enter_paper_totals", who="supervisor", house_net=house_net, reason="Outage", **period, **more)
        return max(entry.seq for entry in paper_entries(pit.ledger, "T1"))

    def tab(name, *options):
        header, *rows = openpyxl.load_workbook(export(pit, name, *options))["Paper totals"].values
        return [dict(zip(header, row, strict=True)) for row in rows]

    enter(3, 100_00, rounds=4)
    enter(4, 120_00, replaces=enter(3, 120_00))
    pit.send("withdraw_paper", who="supervisor", entry=enter(2, 7_00), reason="Wrong table")
    rows = tab("all.xlsx")
    assert [row["house_net"] for row in rows] == [100, -100, 120, -120, 120, 7, -7]
    assert [row["kind"] for row in rows[-4:]] == ["reversal", "entry", "entry", "withdrawal"]
    assert sum(row["house_net"] for row in tab("later.xlsx", "--from", rows[0]["gaming_day"])) == 0

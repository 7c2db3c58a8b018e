"""Exports and history: what they hold, that they stand alone, and that asking again gives the same."""

import json
import shutil
from datetime import date

import openpyxl
import pytest

from service.basics.clock import Calendar, now_ms
from service.basics.errors import BadInput
from service.evidence.csv_text import guard_text, read_text
from service.evidence.exports import xlsx
from service.evidence.opening import open_history
from service.evidence.selection import Selection
from service.evidence.trials import add_trial
from service.ledger.currency import set_currency
from service.tables.commands import Caller
from tests.support.evidence import TABLES, Casino, forge, members_of, rows_of, run

FORMULA = '=HYPERLINK("x"),\r=1;+2'
FORMATS = ("csv", "xlsx", "jsonl", "history", "journal", "bundle", "checkpoint")


@pytest.fixture
def casino(tmp_path):
    return Casino(tmp_path / "venue")


@pytest.fixture(scope="module")
def eventful(tmp_path_factory):
    """Own paytables, unobserved cards, a dead hand, a void, a correction, a paper round, practice and poker."""
    pays = "paytables: {first3: [1, 3, 5, 30, 60, 100]}, devices"
    settings = f"venue: Zoë's\nunturned_cards_delay_minutes: 0\n{TABLES.replace('devices', pays)}"
    casino = Casino(tmp_path_factory.mktemp("eventful"), settings)
    casino.rule("seat_player", seat=1, player="@p1")
    casino.play()
    casino.play_by_hand()
    casino.deal()
    casino.rule("void", reason=FORMULA)
    casino.deal()
    casino.send("decide", seat=1, decision="stand")
    casino.rule("rule_hand", seat=2, ruling="dead", drew=False, reason="four cards")
    casino.send("reveal")
    casino.send("finish")
    casino.rule("correct", target_round=1, reason="-wrong Ante", seats=[{"seat": 2, "ante": 2000, "written_off": 1000}])
    paper = {"seat": 5, "ante": 500, "decision": "fold"}
    casino.rule("enter_paper_round", "T2", reason="outage", played_at_ms=1_774_746_000_000, seats=[paper])
    casino.play_poker()
    casino.rule("set_status", status="practice")
    casino.play(by=Caller("trainee", "dealer"))
    return casino


def played_in(*files, config=None, **selection):
    with open_history(config, files, Selection(**selection)) as history:
        return [played._replace(deck=(), time_ms=played.time_ms // 1000) for played in history.rounds()]


def test_the_hand_sheet_has_each_finished_hand_as_last_corrected(eventful):
    result = eventful.cli("export", "--format", "csv")
    rows = rows_of(result.stdout)
    assert [(row["table"], row["round"], row["seat"], row["outcome"], row["net"]) for row in rows] == [
        ("T1", "1", "1", "win", "55.00"),
        ("T1", "1", "2", "fold", "-20.00"),
        ("T2", "1", "3", "win", "20.00"),
        ("T2", "1", "4", "fold", "-10.00"),
        ("T1", "2", "1", "void", "0.00"),
        ("T1", "2", "2", "void", "0.00"),
        ("T1", "3", "1", "win", "55.00"),
        ("T1", "3", "2", "void", "0.00"),
        ("T2", "2", "5", "fold", "-5.00"),
    ]
    assert (rows[1]["paid_net"], rows[1]["correction"], rows[1]["venue"]) == ("-10.00", "'-wrong Ante", "Zoë's")
    assert (rows[0]["first3_pays"], rows[0]["source"], rows[2]["source"]) == ("1/3/5/30/60/100", "shoe", "typed")
    assert (sorted(rows[2]["final_cards"].split()), rows[3]["cards"]) == (["3h", "9d", "9s"], "?? ?? ??")
    # 01:00 UTC on the night that the clocks go forward is before the day's 06:00 start.
    assert (rows[8]["time"], rows[8]["gaming_day"]) == ("2026-03-29T01:00:00Z", "2026-03-28")
    assert {row["as_of"] for row in rows} == {str(eventful.ledger.last_id())}
    assert "Left out: 1 practice round." in result.stderr
    assert "is not in the hand sheet" in result.stderr


def test_an_export_settles_to_itself(eventful):
    result = run("settle", sheet := eventful.export("hands.csv"))
    assert (result.exit_code, result.stdout) == (0, sheet.read_text("utf-8-sig"))
    assert run("settle", eventful.export("hands.xlsx")).exit_code == 0


@pytest.mark.parametrize("name", ["hands.csv", "hands.xlsx", "bundle.zip"])
def test_an_export_alone_gives_the_ledgers_rounds(eventful, name):
    assert played_in(eventful.export(name)) == played_in(config=eventful.config)


def test_typed_text_never_becomes_a_formula(eventful):
    rows = rows_of(eventful.export("hands.csv").read_text("utf-8-sig"))
    assert (rows[0]["player"], rows[4]["reason"]) == ("'@p1", "'=HYPERLINK(\"x\"),\n=1;'+2")
    hands = openpyxl.load_workbook(eventful.export("hands.xlsx"))["Hands"]
    assert {cell.data_type for row in hands for cell in row} == {"s", "n", "d"}
    assert any(str(cell.value).startswith("=HYPERLINK") and cell.quotePrefix for cell in hands[6])


@pytest.mark.parametrize("text", ["=1", " +1", "\t@a", "'=1", "a;=1", "a;'-1", "'plain", "a; b"])
def test_guarded_text_reads_back_as_typed(text):
    assert read_text(guard_text(text)) == text


def test_any_game_is_exported_through_its_seam(eventful):
    book = openpyxl.load_workbook(eventful.export("hands.xlsx"))
    assert sorted(row[-1] for row in book["Other games"].iter_rows(min_row=2, values_only=True)) == [-10, 10]
    lines = list(map(json.loads, eventful.cli("export", "--format", "jsonl", "--table", "p1").stdout.splitlines()))
    assert [(line["game"], line["round"], line["venue"]) for line in lines] == [("five_card_draw", 1, "Zoë's")]
    assert "folds" in eventful.cli("export", "--format", "history", "--table", "P1").stdout


def test_a_table_too_long_for_a_worksheet_goes_on_in_the_next(eventful, monkeypatch):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 5)
    book = eventful.export("long.xlsx")
    assert openpyxl.load_workbook(book).sheetnames[:2] == ["Hands", "Hands 2"]
    assert played_in(book) == played_in(config=eventful.config)


def test_a_selection_narrows_a_ledger_a_bundle_and_a_sheet_alike(eventful):
    sources = [{"config": eventful.config}, {"files": eventful.export("b.zip")}, {"files": eventful.export("s.csv")}]
    for selection, rounds in [
        ({"tables": ("t2",)}, [("T2", 1), ("T2", 2)]),
        ({"first_day": date(2026, 3, 28), "last_day": date(2026, 3, 28)}, [("T2", 2)]),
        ({"dealer": "ANN", "tables": ("T1",)}, [("T1", 1), ("T1", 2), ("T1", 3)]),
        ({"dealer": "trainee"}, []),
    ]:
        for source in sources:
            found = played_in(*filter(None, [source.get("files")]), config=source.get("config"), **selection)
            assert [(played.table, played.number) for played in found] == rounds
    assert [played.number for played in played_in(config=eventful.config, mode="practice")] == [4]


def test_a_bundle_keeps_to_the_trial_that_it_was_made_for(casino):
    casino.play()
    casino.play_by_hand()
    today = Calendar(casino.config.day_start).gaming_day(now_ms())
    terms = {"name": "Spring", "proprietor": "P", "licence": "L", "first_day": "2020-01-01", "last_day": today}
    add_trial(casino.ledger, casino.config, terms | {"tables": ["T2"]})
    bundle = casino.export("trial.zip", "--trial", "spring")
    assert [played.table for played in played_in(bundle)] == ["T2"]
    assert casino.verify(bundle).exit_code == 0


def test_as_of_an_event_every_format_gives_the_same_bytes_for_ever(casino):
    casino.play()
    casino.deal()
    as_of = casino.ledger.last_id()
    before = [casino.export("out", "--format", name).read_bytes() for name in FORMATS]
    casino.rule("void", reason="a jam")
    casino.rule("correct", target_round=1, reason="not dealt", void=True)
    casino.play_by_hand()
    assert [casino.export("out", "--format", name, "--as-of", as_of).read_bytes() for name in FORMATS] == before
    assert casino.export("out").read_bytes() != before[0]


def test_overlapping_files_count_no_round_twice_and_use_the_later_correction(casino, tmp_path):
    casino.play()
    early = [casino.export("early.zip"), casino.export("early.csv")]
    casino.play()
    casino.rule("correct", target_round=1, reason="not dealt", void=True)
    late = [casino.export("late.zip"), casino.export("late.csv")]
    for files in [(early[0], late[0]), (early[1], late[1]), (*early, *late), (late[1], early[0]), (early[1], late[0])]:
        assert [(played.number, played.void) for played in played_in(*files)] == [(1, True), (2, False)]
    other = Casino(tmp_path / "other")
    other.play()
    assert len({played.venue for played in played_in(late[0], other.export("other.zip"))}) == 2


def test_history_refuses_a_changed_bundle_and_mixed_currencies(casino, tmp_path):
    casino.play()
    bundle = casino.export("bundle.zip")
    with pytest.raises(BadInput, match="was changed after it was signed"):
        played_in(forge(bundle, entries=[]))
    with pytest.raises(BadInput, match="EUR and GBP cannot be added"):
        played_in(bundle, Casino(tmp_path / "euro", f"currency: EUR\n{TABLES}").export("euro.zip"))


def test_simulated_rounds_are_taken_only_where_there_are_no_live_ones(tmp_path):
    simulated = Casino(tmp_path, f"simulated: true\n{TABLES}")
    simulated.play()
    assert "These are simulated rounds" in simulated.cli("export").stderr
    live = Casino(tmp_path)
    live.play()
    assert {(row["round"], row["mode"]) for row in rows_of(live.cli("export").stdout)} == {("2", "live")}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--table", "T9"], "no table T9"),
        (["--trial", "Autumn"], "no trial named 'Autumn'"),
        (["--as-of", 10**6], "no event 1000000"),
        (["--from", "2026-03-02", "--to", "2026-03-01"], "before the first"),
    ],
)
def test_a_bad_selection_is_refused_and_leaves_the_old_file(eventful, tmp_path, options, cause):
    old = shutil.copy(eventful.config_path, tmp_path / "out.csv")
    result = eventful.cli("export", "-o", old, *options)
    assert (result.exit_code, list(tmp_path.iterdir()), old.read_text()) == (2, [old], eventful.config_path.read_text())
    assert cause in result.stderr


def test_an_export_cannot_overwrite_the_ledger(casino):
    assert casino.cli("export", "-o", casino.config.database).exit_code == 2
    assert casino.cli("verify").exit_code == 0


def test_a_ledger_with_every_kind_of_round_verifies(eventful):
    assert "7 rounds and 1 correction " in eventful.cli("verify").stdout
    assert "6 rounds and 1 correction " in eventful.verify(eventful.export("live.zip")).stdout  # one was practice


def test_history_is_exported_in_the_currency_that_it_was_played_in(tmp_path):
    casino = Casino(tmp_path)
    set_currency(casino.ledger, "GBP")
    casino.play()
    casino.config_path.write_text(f"currency: JPY\n{casino.config_path.read_text()}")
    assert {row["currency"] for row in rows_of(casino.cli("export").stdout)} == {"GBP"}
    assert "GBP" in members_of(casino.export("bundle.zip"))["manifest.json"].decode()

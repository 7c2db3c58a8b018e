"""A report follows from a game's file: its wagers, its decisions and its table's cap."""

import json

import pytest

from tests.support.evidence import rows_of as sheet_rows
from tests.support.evidence import run
from tests.support.house_games import FILES
from tests.support.report_page import rows_of


def test_a_game_with_an_equal_wager_raises_and_a_cap_is_reported_as_its_sheet_adds_up(tmp_path):
    config = tmp_path / "config.yaml"
    config.write_text(f"simulated: true\ntables: [{{id: T1, game: {FILES['game_a']}, cap: 60}}]")

    def cli(*words):
        result = run(*words, "--config", config)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    cli("simulate", "--rounds=80", "--days=2", "--best-play")
    hands = [row for row in sheet_rows(cli("export", "--format=csv")) if row["outcome"] != "void"]
    figures, won = json.loads(cli("report", "--json")), -sum(round(float(row["net"]) * 100) for row in hands)
    assert (figures["game"], figures["hands"]) == ("game_a", len(hands))
    assert figures["withheld"] > 0 and figures["main"]["house_win"] + figures["withheld"] == won
    assert figures["main"]["expected"] == pytest.approx(109549 / 7270900)
    assert figures["departures"] == {"least": 0, "most": 0, "unjudged_hands": 0}

    rows = {row[0]: row[1:] for row in rows_of(cli("report", "--html")) if len(row) == 3}
    assert rows["Blind"][0] == rows["Ante"][0] != rows["Raise"][0] and "Kept back by the table's cap" in rows
    (tmp_path / "hands.csv").write_text(cli("export", "--format=csv"))
    from_sheet = json.loads(run("report", "--json", tmp_path / "hands.csv", "--game", FILES["game_a"]).stdout)
    assert from_sheet["main"] == pytest.approx(figures["main"])

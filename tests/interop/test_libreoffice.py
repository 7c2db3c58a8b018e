"""Exports that LibreOffice has opened and saved again still settle and report as they did."""

import json
import subprocess

import pytest

from tools.harness.venue import pitwatch

SAVE_AS = {"xlsx": "xlsx", "csv": "csv:Text - txt - csv (StarCalc):44,34,76"}


def figures(sheet):
    report = json.loads(pitwatch("report", "--json", sheet, check=True).stdout)
    return {key: report[key] for key in ("rounds", "hands", "main", "first3")}


@pytest.mark.parametrize("saved", SAVE_AS)
@pytest.mark.parametrize("exported", SAVE_AS)
def test_an_export_is_read_back_whole(exported, saved, make_venue, tmp_path):
    venue, export = (
        make_venue("venue: Zoë’s, Leeds\ntables: [{id: T1, game: three_card_draw}]"),
        tmp_path / f"hands.{exported}",
    )
    venue.cli("simulate", "--rounds=60", check=True)
    venue.cli("export", f"--format={exported}", f"--output={export}", check=True)
    office = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    subprocess.run([*office, "--convert-to", SAVE_AS[saved], "--outdir", tmp_path / "saved", export], check=True)
    again = tmp_path / "saved" / f"hands.{saved}"
    settled = pitwatch("settle", again)
    assert settled.returncode == 0, settled.stderr
    assert figures(again) == figures(export)
    assert figures(again)["rounds"] > 50

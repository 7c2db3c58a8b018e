from datetime import UTC, date, datetime, time
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from click.testing import CliRunner

from service.basics.clock import HOUR_MS, Calendar, DayStart
from service.basics.errors import BadInput
from service.cli import main
from service.config.settings import load_config

PLAIN = """\
venue: Café Royal
gaming_day_starts: 6:00
tables:
  - id: T1
    game: three_card_draw
    limits: {ante: [7.50, 500], first3: [1, 100]}
    devices:
      - {driver: beetek, port: shoe}
"""


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "config.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def test_only_id_and_game_are_required(saved, tmp_path):
    config = load_config(saved("tables: [{id: 7, game: three_card_draw}]"))
    assert (config.database, str(config.listen)) == (tmp_path / "data/pitwatch.db", "127.0.0.1:8300")
    assert (config.tables[0].id, config.tables[0].rules.limits.ante) == ("7", (500, 50000))


@pytest.mark.parametrize(
    "text",
    [
        "database: ~nosuchuser/x",
        "backups: {folder: ~nosuchuser/x}",
        "tables: [{id: T1, game: three_card_draw, devices: [{driver: beetek, port: ~nosuchuser/x}]}]",
        "tables: [{id: T1, game: three_card_draw, devices: [{driver: scanner, port: x, deck: ~nosuchuser/x}]}]",
        "tables: [{id: T1, game: three_card_draw, cameras: [{source: ~nosuchuser/x}]}]",
        "tables: [{id: T1, game: ~nosuchuser/x.yaml}]",
    ],
)
def test_an_unknown_users_home_folder_is_named_with_its_line(saved, text):
    result = CliRunner().invoke(main, ["config", "check", "--config", saved(text.encode())])
    assert result.exit_code == 2
    assert "line 1" in result.stderr and "~nosuchuser" in result.stderr


@pytest.mark.parametrize("escape", [r"\0", r"\ud800", r"\udc80"])
@pytest.mark.parametrize("setting", ["backups: {folder: PATH}", "database: PATH", "signing_key: PATH", "replica: PATH"])
def test_a_path_that_no_file_can_have_is_named_with_its_line(saved, setting, escape):
    text = setting.replace("PATH", f'"a{escape}b"') + "\n" + PLAIN
    result = CliRunner().invoke(main, ["config", "check", "--config", saved(text)])
    assert result.exit_code == 2
    assert "line 1" in result.stderr


@pytest.mark.parametrize("written", ["2026-13-45", "2026-02-28 25:00:00"])
def test_an_impossible_date_in_a_tables_entry_is_that_tables_mistake(saved, written):
    path = saved(PLAIN + f"  - {{id: T2, game: three_card_draw, cap: {written}}}\n")
    assert load_config(path).tables[0].rules.limits.ante == (750, 50000)
    assert "line 9" in CliRunner().invoke(main, ["config", "check", "--config", path]).stderr


def test_the_commented_configuration_is_in_order():
    result = CliRunner().invoke(main, ["config", "check", "--config", Path(__file__).parents[2] / "config.yaml"])
    assert result.exit_code == 0
    assert "1.042%" in result.stdout


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode(),
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r").encode(),
        PLAIN.encode("utf-16"),
        PLAIN.encode("cp1252"),
        PLAIN.replace("  ", "\xa0\xa0").replace("\n", " \t\n").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved, tmp_path, content):
    config = load_config(saved(content))
    assert (config.venue, config.gaming_day_starts) == ("Café Royal", time(6))
    assert config.tables[0].rules.limits.ante == (750, 50000)
    assert config.tables[0].devices[0].port == str(tmp_path / "shoe")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("limits", "limts", "line 6: tables[0].limts: is not a known key"),
        ("venue", "venu", "line 1: venu: is not a known key"),
        ("limits", "Limit", "is not a known key: did you mean limits?"),
        ("devices", "devcies", "did you mean devices?"),
        ("first3", "first_3", "did you mean first3?"),
        ("port: shoe", "port: shoe, buad: 9600", "did you mean baud?"),
        ("    devices", "devices", "line 7: devices: is not a known key here: check its indentation"),
        ("    game", "   game", "indent this line as far as"),
        ("Café Royal", "Café: Royal", "put quotes round text"),
        ("500]", "1,000]", "ante: takes 2 values, not 3"),
        ("7.50, 500", "5", "the list is too short"),
        ("venue: Café Royal", "database:", "line 1: database: must be a path"),
        ("venue: Café Royal", "database: .", "line 1: database: is a folder"),
        ("venue: Café Royal", "timezone: new york", "write it like America/New_York"),
        ("7.50", "7.505", "line 6: tables[0].limits.ante[0]: 7.505 has more than two decimals"),
        ("6:00", "25:00", "line 2: gaming_day_starts: must be a time of day"),
        ("three_card_draw", "baccarat", "line 5: tables[0].game: 'baccarat' is not a game"),
        ("beetek", "betek", "line 8: tables[0].devices[0].driver: 'betek' is not a driver"),
        ("venue: Café Royal", "timezone: London", "line 1: timezone: 'London' is not a time zone"),
        ("venue: Café Royal", "listen: everywhere", "line 1: listen: must be an address and a port"),
        ("venue: Café Royal", "gaming_day_starts: 7:00", "line 2: gaming_day_starts: is given twice"),
        ("    game", "\tgame", "line 5"),
        ("tables:", "tables:\n  - {id: t1, game: three_card_draw}", "the table id T1 is used twice"),
    ],
)
def test_a_mistake_is_named_with_its_line(saved, old, new, said):
    with pytest.raises(BadInput) as refusal:
        load_config(saved(PLAIN.replace(old, new))).require_no_mistakes()
    assert said in str(refusal.value)


def test_all_problems_are_told_at_once_with_exit_status_2(saved):
    result = CliRunner().invoke(main, ["config", "check", "--config", saved("currency: pounds\nlisten: x\nextra: 1")])
    assert (result.exit_code, result.stdout) == (2, "")
    assert all(f"line {number}" in result.stderr for number in (1, 2, 3))


def test_a_default_may_be_written_as_the_manual_gives_it(saved):
    table = "{id: T1, game: three_card_draw, devices: none, cameras: none}"
    written = load_config(saved(f"tls: off\nmetrics_token: none\ntables: [{table}]"))
    assert dict(written) == dict(load_config(saved("tables: [{id: T1, game: three_card_draw}]")))


def test_a_paytable_that_favours_the_player_is_refused_unless_meant(saved):
    generous = PLAIN + "    paytables: {first3: [1, 4, 6, 30, 60, 100]}\n"
    refused = CliRunner().invoke(main, ["config", "check", "--config", saved(generous)])
    assert refused.exit_code == 2
    assert "favours the player by 2.75%" in refused.stderr
    advised = refused.stderr.partition("or set ")[2].partition(" for this table")[0]
    assert CliRunner().invoke(main, ["config", "check", "--config", saved(f"{generous}    {advised}\n")]).exit_code == 0


def at(*moment):
    return int(datetime(*moment, tzinfo=UTC).timestamp()) * 1000


def test_gaming_days_follow_the_wall_clock_through_its_changes():
    london = Calendar(DayStart(ZoneInfo("Europe/London"), time(6)))
    assert london.start_ms(date(2026, 3, 29)) - london.start_ms(date(2026, 3, 28)) == 23 * HOUR_MS
    assert london.start_ms(date(2026, 10, 25)) - london.start_ms(date(2026, 10, 24)) == 25 * HOUR_MS
    assert london.gaming_day(at(2026, 7, 1, 4, 59)) == date(2026, 6, 30)
    assert london.gaming_day(at(2026, 7, 1, 5, 0)) == date(2026, 7, 1)


def test_a_gaming_day_that_starts_in_the_repeated_hour_does_not_start_twice():
    london = Calendar(DayStart(ZoneInfo("Europe/London"), time(1, 30)))
    days = [london.gaming_day(at(2026, 10, 25, *moment)).day for moment in ((0, 29), (0, 30), (1, 10), (1, 30))]
    assert days == [24, 25, 25, 25]

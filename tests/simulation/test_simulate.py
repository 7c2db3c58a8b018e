"""`simulate`: seeded, marked, through the real game, and never into a ledger that is in use."""

import pytest

from service.basics.clock import now_ms
from service.config.settings import load_config
from service.ledger.ledger import Ledger
from service.simulation import table
from tests.support.evidence import Casino, rows_of, run
from tests.support.house_games import FILES, GAMES
from tests.support.journal import sessions_with_play
from tools.benchmarks.odds import agreement


def hands(folder):
    rows = rows_of(run("export", "--config", folder / "config.yaml").stdout)
    return [{name: cell for name, cell in row.items() if name not in ("venue_id", "epoch")} for row in rows]


def test_the_same_seed_deals_the_same_rounds(tmp_path):
    for name, seed in (("a", 5), ("b", 5), ("c", 6)):
        options = ("--rounds", 25, "--seed", seed, "--tables", 2, "--days", 2, "--last-day", "2026-03-29", "--full")
        assert run("simulate", tmp_path / name, *options).exit_code == 0
    rows = hands(tmp_path / "a")
    assert rows == hands(tmp_path / "b") != hands(tmp_path / "c")
    assert len(rows) == 25 * 7
    assert {(row["mode"], row["gaming_day"]) for row in rows} == {("simulated", f"2026-03-{day}") for day in (28, 29)}


@pytest.mark.parametrize("rules", ["", ", deal: one_at_a_time, ask_discard: always, limits: {ante: [7.5, 20]}"])
def test_a_simulation_with_every_mishap_verifies_settles_and_balances(tmp_path, monkeypatch, rules):
    for chance in ("_VOID", "_MISPAY", "_DISPUTE", "_OUTAGE"):
        monkeypatch.setattr(table, chance, 0.2)
    (config := tmp_path / "config.yaml").write_text(f"tables: [{{id: A, game: three_card_draw{rules}}}]")
    assert run("simulate", "--config", config, "--rounds", 60, "--days", 3).exit_code == 0
    assert "60 rounds" in run("verify", "--config", config).stdout
    run("export", "--config", config, "--trial", "Simulated trial", "-o", sheet := tmp_path / "hands.csv")
    assert run("settle", sheet).exit_code == 0
    assert len({row["round"] for row in rows_of(sheet.read_text())}) == 60
    with Ledger(load_config(config).database) as ledger:
        assert [session.difference for session in sessions_with_play(ledger)] == [0, 0, 0]
        entries = list(ledger.chain("A"))
    assert {"round_voided", "round_corrected", "dispute_noted", "device_changed"} <= {entry.type for entry in entries}
    times = [entry.time_ms for entry in entries]
    assert times == sorted(times)
    assert times[-1] < now_ms()


@pytest.mark.parametrize("name", FILES)
def test_best_play_through_the_real_table_is_paid_what_the_odds_count_on(name):
    found = agreement(GAMES[name], rounds=150)
    assert found.hands > 1000 and found.paid_otherwise == 0
    assert all(abs(each.edge - each.exact) < 4 * each.error for each in found.wagers.values())


def test_any_game_file_can_be_simulated_and_verified_without_that_file(tmp_path):
    assert run("simulate", tmp_path, "--game", FILES["game_a"], "--rounds", 20).exit_code == 0
    assert {"blind", "raise_net"} <= hands(tmp_path)[0].keys()
    (tmp_path / "game.yaml").unlink()
    assert "20 rounds" in run("verify", "--config", tmp_path / "config.yaml").stdout


def test_a_ledger_with_history_is_left_alone(tmp_path):
    casino = Casino(tmp_path)
    casino.play()
    last, settings = casino.ledger.last_id(), casino.config_path.read_text()
    assert "needs a ledger of its own" in casino.cli("simulate").stderr
    assert "is already there" in run("simulate", tmp_path).stderr
    assert (casino.ledger.last_id(), casino.config_path.read_text()) == (last, settings)

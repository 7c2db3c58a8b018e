"""Checkpoints and bundles in format 1 go on vouching for the bundles that an upgraded venue exports."""

import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from service.ledger.card_delay import CardDelay
from service.ledger.ledger import Ledger
from tests.support.evidence import Casino, rechained
from tests.support.tampering import change_the_dealer, find

FORMATS = Path(__file__).parents[2] / "formats"


def upgraded(folder, name="v3"):
    stored = FORMATS / name
    for file in (stored / "ledger.db", *stored.glob("game.yaml")):
        shutil.copyfile(file, folder / file.name)
    casino = Casino(folder, f"database: ledger.db\n{(stored / 'config.yaml').read_text()}")

    def against(earlier, *selection):
        bundle = casino.export("new.zip", *selection)
        return casino.verify(bundle, "--key", stored / "signing.key.pub", "--checkpoint", stored / earlier)

    casino.against = against
    return casino


@pytest.mark.parametrize(("name", "rounds"), [("v1", 5), ("v2", 7), ("v3", 7)])
def test_they_vouch_for_an_honest_bundle_and_expose_a_rewritten_one(tmp_path, name, rounds):
    casino = upgraded(tmp_path, name)
    casino.send("take_table")
    casino.send("finish")
    for earlier in ("checkpoint.zip", "bundle.zip"):
        result = casino.against(earlier)
        assert result.exit_code == 0 and f"for {rounds} of the {rounds + 1} rounds" in result.stdout, result.output
    casino.rewrite(lambda entries: change_the_dealer(entries, 1))
    for earlier in ("checkpoint.zip", "bundle.zip"):
        result = casino.against(earlier)
        assert result.exit_code == 1 and "the history was rewritten" in result.stdout


def test_a_history_that_was_cut_short_fails(tmp_path):
    casino = upgraded(tmp_path)
    casino.rewrite(lambda entries: entries[: find(entries, "round_opened") + 1])
    result = casino.against("checkpoint.zip")
    assert result.exit_code == 1 and "cut short" in result.stdout


def test_a_change_to_an_event_after_the_last_round_fails(tmp_path):
    def change_the_dispute(entries):
        return rechained([replace(each, actor="bob") if each.type == "dispute_noted" else each for each in entries])

    casino = upgraded(tmp_path)
    casino.rewrite(change_the_dispute)
    assert "Event 64 (table T1) is not what" in casino.against("checkpoint.zip", "--table=T1").stdout


def test_a_table_with_an_event_left_out_is_named_and_fails_only_if_nothing_else_is_vouched_for(tmp_path, monkeypatch):
    casino, round_entries = upgraded(tmp_path), Ledger.round_entries
    monkeypatch.setattr(
        Ledger, "round_entries", lambda *a: [each for each in round_entries(*a) if each.type != "device_changed"]
    )
    for selection, exit_code in (([], 0), (["--table=T1"], 1)):
        result = casino.against("checkpoint.zip", *selection)
        assert result.exit_code == exit_code and "cannot vouch for the rounds at T1:" in result.stdout
    assert "vouches for 5 of the 7 rounds" in casino.against("checkpoint.zip").stdout


def test_a_bundle_of_later_rounds_passes_and_is_told_that_nothing_vouches_for_it(tmp_path):
    casino = upgraded(tmp_path)
    casino.send("take_table")
    casino.send("finish")
    result = casino.against("checkpoint.zip", "--dealer=ann")
    assert result.exit_code == 0 and "NONE of the rounds here" in result.stdout, result.output


def test_a_bundle_that_holds_hands_back_is_not_accused_of_being_cut_short(tmp_path, monkeypatch):
    casino = upgraded(tmp_path)
    monkeypatch.setattr("service.config.settings.Config.card_delay", CardDelay(0, between_players_ms=10**13))
    result = casino.against("checkpoint.zip")
    assert result.exit_code == 1 and "Export it again" in result.stdout and "cut short" not in result.stdout

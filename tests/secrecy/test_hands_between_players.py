"""By default the unturned cards of a game between players wait 30 minutes, and house games wait for nothing."""

import json
import re

import pytest

from service.basics.clock import MINUTE_MS, now_ms
from service.evidence.bundles.manifest import MANIFEST, SESSION_SUMS, Manifest
from service.evidence.snapshot import Snapshot
from service.ledger.entry import VENUE, Draft
from service.ledger.events.chips import ChipsCounted
from service.ledger.signing import public_key_path
from service.surveillance.player_file import play_of
from tests.support.crawler import texts_in
from tests.support.evidence import Casino, members_of, rows_of, run

TABLES = """
tables:
  - {id: T1, game: three_card_draw, devices: [{driver: beetek, port: T1.shoe}]}
  - {id: P1, game: five_card_draw, devices: [{driver: beetek, port: P1.shoe}]}
"""
HAND = "2s 3s 4s 5s 6s 7s 8s Ts Js Ks"  # "Ts" stands for it below, and "Jh" for the hand folded in a house game
WITH_CARDS = ("xlsx", "jsonl", "history", "bundle")


@pytest.fixture
def wait(monkeypatch):
    """Lets minutes pass, with no event written."""
    ahead_ms = [0]
    for module in ("ledger.ledger", "tables.table", "ledger.card_delay"):
        monkeypatch.setattr(f"service.{module}.now_ms", lambda: now_ms() + ahead_ms[0])

    def wait(minutes):
        ahead_ms[0] += minutes * MINUTE_MS

    return wait


def fold_a_hand(casino, cards=HAND):
    if not casino.tables["P1"].shown.play["seats"]:
        casino.tables["P1"].devices[0].opened()
        for seat in (1, 2):
            casino.send("sit_down", "P1", seat=seat)
        casino.rule("seat_player", "P1", seat=1, player="egret")
    casino.send("deal", "P1")
    casino.pull(cards, "P1")
    casino.send("fold", "P1", seat=casino.tables["P1"].shown.play["turn"]["seat"])
    casino.send("finish", "P1")


def export(casino, name, *options):
    result = casino.cli("export", "--format", name, *options)
    assert result.exit_code == 0, result.stderr
    return result


def shows(result, card):
    return any(re.search(rf"\b{card}\b", text) for _, text, _ in texts_in(result.stdout_bytes))


def formats_that_show(casino, card):
    return tuple(name for name in WITH_CARDS if shows(export(casino, name), card))


def verify(casino, bundle, *options):
    result = run("verify", bundle, "--key", public_key_path(casino.config.signing_key_path), *options)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize(
    ("setting", "house", "poker"),
    [("", WITH_CARDS, ()), ("0", WITH_CARDS, WITH_CARDS), ("30", (), ())],
)
def test_the_setting_says_which_games_wait(tmp_path, setting, house, poker):
    casino = Casino(tmp_path, f"unturned_cards_delay_minutes: {setting}\n{TABLES}" if setting else TABLES)
    fold_a_hand(casino)
    casino.play()
    assert (formats_that_show(casino, "Jh"), formats_that_show(casino, "Ts")) == (house, poker)


def test_the_nights_last_hand_is_released_after_30_minutes_though_nothing_more_is_written(tmp_path, wait):
    fold_a_hand(casino := Casino(tmp_path, TABLES))
    last_event = casino.ledger.last_id()
    wait(29)
    assert formats_that_show(casino, "Ts") == ()
    wait(1)
    assert formats_that_show(casino, "Ts") == WITH_CARDS
    assert casino.ledger.last_id() == last_event


def test_sheets_reports_returns_and_players_pages_are_as_they_would_be_with_no_delay(tmp_path):
    casino = Casino(tmp_path, TABLES)
    fold_a_hand(casino)
    casino.play()
    fold_a_hand(casino)

    def outputs():
        commands = (["export"], ["report", "--json"], ["report"], ["report", "--dealer", "ann"], ["return", "--json"])
        results = [casino.cli(*words) for words in commands]
        assert {result.exit_code for result in results} == {0}
        return [result.output for result in results], play_of(Snapshot(casino.ledger, casino.config), ["egret"])

    by_default, play = outputs()
    assert "2 hands between players" in " ".join(by_default[2].split())
    assert (play["held_back"], play["total"]["hands"]) == (False, 2)
    casino.config_path.write_text(f"unturned_cards_delay_minutes: 0\n{TABLES}")
    casino.config = casino.config.model_copy(update={"unturned_cards_delay_minutes": 0})
    assert outputs() == (by_default, play)


def test_each_export_says_what_it_leaves_out(tmp_path):
    casino = Casino(tmp_path, TABLES)
    fold_a_hand(casino)
    casino.play()
    for name in ("xlsx", "jsonl", "history"):
        assert "without their unturned cards, until the delay on those has passed: P1 round 1." in (
            export(casino, name).stderr
        )
        assert "delay" not in export(casino, name, "--table", "T1").stderr
    assert "Left out until the delay on unturned cards has passed: P1 round 1." in export(casino, "bundle").stderr
    assert shows(export(casino, "xlsx"), "unturned cards are not shown yet")
    poker, house = map(json.loads, export(casino, "jsonl").stdout.splitlines())
    assert (poker["concealed"], house["concealed"]) == (True, False)
    assert sorted(seat["outcome"] for seat in poker["seats"]) == ["fold", "win"]


def test_the_options_that_an_export_names_give_the_same_bytes_after_the_delay(tmp_path, wait):
    casino = Casino(tmp_path, TABLES)
    fold_a_hand(casino)
    wait(40)
    fold_a_hand(casino)
    casino.play()
    first = {name: export(casino, name) for name in ("csv", "checkpoint", *WITH_CARDS)}
    wait(40)
    casino.play()
    for name, result in first.items():
        options = re.search(r"For the same data later, give (.*)\.", result.stderr)[1].split()
        assert ("--hide-from" in options) == (name != "csv")
        assert export(casino, name, *options).stdout_bytes == result.stdout_bytes, name


def test_what_was_signed_within_the_delay_verifies_and_vouches_for_what_comes_after(tmp_path, wait):
    casino = Casino(tmp_path, TABLES)
    fold_a_hand(casino)
    wait(40)
    fold_a_hand(casino)
    fold_a_hand(casino)
    casino.play()
    early, checkpoint = casino.export("early.zip"), casino.export("early.checkpoint.zip")
    verify(casino, early)
    wait(40)
    verify(casino, casino.export("late.zip"), "--checkpoint", checkpoint)
    for option in ("--checkpoint", "--since"):
        assert casino.cli("verify", option, checkpoint).exit_code == 0


def test_a_table_that_changes_to_a_house_game_exports_it_at_once_but_signs_for_it_later(tmp_path, wait):
    casino = Casino(tmp_path, TABLES)
    fold_a_hand(casino)
    for seat in (1, 2):
        casino.send("leave", "P1", seat=seat)
    casino.ledger.close()
    casino = Casino(tmp_path, TABLES.replace("five_card_draw", "three_card_draw"))
    casino.play("P1")
    assert {(row["table"], row["round"]) for row in rows_of(export(casino, "csv").stdout)} == {("P1", "2")}
    assert formats_that_show(casino, "Jh") == ("xlsx", "jsonl", "history")
    assert formats_that_show(casino, "Ts") == ()
    assert "has passed: P1 round 1, P1 round 2." in export(casino, "bundle").stderr
    verify(casino, casino.export("bundle.zip"))
    wait(30)
    assert formats_that_show(casino, "Jh") == WITH_CARDS


def test_a_bundles_tray_takes_in_the_hands_that_it_must_leave_out(tmp_path):
    casino = Casino(tmp_path, TABLES.replace("five_card_draw", "five_card_draw, cash: true"))
    opener = {"table": "P1", "kind": "opener", "chips": [[500, 20]], "confirmed_by": "ann", "mode": "live"}
    opener |= {"next_round": 1, "replaces": None, "reason": "", "session": None}
    (opened,) = casino.ledger.append(VENUE, [Draft(ChipsCounted.type, opener)], "sam")
    casino.tables["P1"].devices[0].opened()
    for seat in (1, 2):
        casino.send("sit_down", "P1", seat=seat, amount=500_00)
    fold_a_hand(casino)
    stated = Manifest.model_validate_json(members_of(casino.export("bundle.zip"))[MANIFEST]).stated
    assert dict(zip(SESSION_SUMS, stated.sessions[opened.id], strict=True))["rounds"] == 1


def test_a_checkpoint_asks_for_no_correction_that_a_bundle_must_still_leave_out(tmp_path, wait):
    casino = Casino(tmp_path, TABLES)
    fold_a_hand(casino)
    wait(40)
    fold_a_hand(casino)
    nets = [{"seat": seat, "net": 0} for seat in (1, 2)]
    casino.rule("correct", "P1", target_round=1, reason="antes back", seats=nets)
    checkpoint = casino.export("now.checkpoint.zip")
    verify(casino, casino.export("now.zip"), "--checkpoint", checkpoint)

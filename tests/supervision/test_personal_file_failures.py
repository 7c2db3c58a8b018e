"""A personal file that is lost or damaged comes back from its backup, and an erasure that waits is not silent."""

import errno
import shutil
from pathlib import Path

import pytest

from service.ledger.personal import personal_path
from tests.support.evidence import run
from tests.surveillance.test_erasure import (
    PLAYERS,
    WORDS,
    acknowledge,
    dispute,
    do,
    hand_over,
    holding,
    name_of,
    pitwatch,
)

ANNA, BORIS = ";0417=000123456?", ";0417=000987654?"


@pytest.fixture
def pit(make_pit):
    """It has two named players, and a dispute's note."""
    pit = make_pit("backups: on")
    pit.play()
    dispute(pit)
    do(pit, "identity", "anna", name="Anna Roth", card=ANNA)
    do(pit, "identity", "carl", name="Carl Weiss")
    return pit


def back_up(pit, *options):
    return Path(pitwatch(pit, "backup", *options).split()[0])


def holder_of(pit, card):
    return pit.request("POST", f"{PLAYERS}/search", json={"text": card}).json["exact"]


def test_a_backup_does_not_bring_back_what_was_erased_while_the_file_was_lost(pit):
    copy = back_up(pit)
    personal_path(pit.config.database).unlink()
    do(pit, "forget", "anna")
    do(pit, "identity", "anna", name="Another Person", card=BORIS)
    pit.look_at_personal_file()
    assert [holder_of(pit, card) for card in (ANNA, BORIS)] == [None, "anna"]
    assert [name_of(pit, player) for player in ("anna", "carl")] == ["Another Person", "Carl Weiss"]
    assert holding(pit.config.database.parent, b"Roth") + holding(copy.parent, b"Roth") == []


def test_a_lost_file_comes_back_during_play_beside_what_was_written_meanwhile(pit, tmp_path):
    back_up(pit, "--to", stick := tmp_path / "stick")
    back_up(pit)
    personal_path(pit.config.database).unlink()
    do(pit, "identity", "boris", name="Boris", card=BORIS)
    do(pit, "join", "guest", other="anna")
    do(pit, "identity", "guest", name="Anna Berg")
    do(pit, "forget", "carl")
    back_up(pit)

    pit.look_at_personal_file()
    pit.look_at_personal_file()
    assert [(alert["kind"], alert["count"]) for alert in pit.alerts()] == [("personal_file_recovered", 1)]
    assert [name_of(pit, player) for player in ("anna", "boris", "carl")] == ["Anna Berg", "Boris", ""]
    assert [holder_of(pit, card) for card in (ANNA, BORIS)] == ["anna", "boris"]
    assert WORDS in pit.request("GET", "/rounds/T1/1").text
    assert holding(pit.config.database.parent, b"Weiss") + holding(stick, b"Weiss") == []


def test_a_restore_brings_back_a_lost_file_although_another_was_begun(pit, tmp_path):
    backup = back_up(pit, "--to", tmp_path)
    personal_path(pit.config.database).unlink()
    do(pit, "identity", "boris", name="Boris")
    pit.restart(lambda: pitwatch(pit, "restore", backup))
    assert [name_of(pit, player) for player in ("anna", "boris")] == ["Anna Roth", "Boris"]
    assert holder_of(pit, ANNA) == "anna"


def test_a_damaged_file_raises_an_alert_and_is_mended_by_moving_it_away(pit, tmp_path):
    back_up(pit)
    personal = personal_path(pit.config.database)
    personal.write_bytes(b"damaged" * 1000)
    pit.look_at_personal_file()
    (alert,) = pit.alerts()
    assert (alert["kind"], "move it away" in alert["message"]) == ("personal_file_failed", True)
    assert hand_over(pit) == "disk_failed"
    refused = pit.request("POST", "/api/pit/acknowledgements", json={"id": "a", "alert": alert["id"], "note": "Seen"})
    assert "Tell whoever runs the service" in refused.json["error"]["message"]

    shutil.move(personal, tmp_path)
    pit.look_at_personal_file()
    assert (name_of(pit, "anna"), acknowledge(pit)) == ("Anna Roth", None)


def test_a_restore_beside_a_damaged_file_succeeds_and_says_what_to_do(pit):
    backup = back_up(pit)
    personal_path(pit.config.database).write_bytes(b"damaged" * 1000)

    def restore():
        result = run("restore", backup, "--config", pit.config.path)
        assert (result.exit_code, "Move it away and restore again" in result.stderr) == (0, True)

    pit.restart(restore)


def test_a_damaged_backup_of_a_lost_file_is_named_and_stops_no_note(pit):
    back_up(pit)
    (copy,) = pit.config.backup_folder.glob("*.personal")
    copy.write_bytes(copy.read_bytes()[:20_000])
    personal_path(pit.config.database).unlink()
    pit.look_at_personal_file()
    (alert,) = pit.alerts()
    assert (alert["kind"], copy.name in alert["message"]) == ("personal_file_failed", True)
    assert acknowledge(pit) is None


def test_a_backup_that_cannot_take_an_erasure_raises_one_alert_and_takes_it_later(pit, monkeypatch):
    def refuse(draft, _target):  # permissions would not stop a test that runs as root
        raise OSError(errno.EROFS, "Read-only file system", str(draft))

    back_up(pit)
    with monkeypatch.context() as patch:
        patch.setattr("service.ledger.erasable_file.put_in_place", refuse)
        do(pit, "forget", "carl")
        pit.look_at_personal_file()
        pit.look_at_personal_file()
    (alert,) = pit.alerts()
    assert (alert["kind"], alert["count"]) == ("erasure_waiting", 1)
    assert alert["message"].endswith("cannot be replaced: Read-only file system.")
    assert holding(pit.config.backup_folder, b"Weiss") != []
    pit.look_at_personal_file()
    assert holding(pit.config.backup_folder, b"Weiss") == []

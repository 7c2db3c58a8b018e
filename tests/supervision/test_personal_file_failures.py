"""A personal file that is lost, older or damaged is noticed and put right, and an erasure that waits is not silent."""

import errno
import os
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from service.ledger.personal import PersonalFile, personal_path
from tests.support.damage import PAGE, SCALE, flipped, spoilt
from tests.support.evidence import run
from tests.surveillance.test_cases import open_case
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
    return with_names(make_pit("backups: on"))


def with_names(pit):
    """Gives it two named players, and a dispute's note."""
    pit.play()
    dispute(pit)
    do(pit, "identity", "anna", name="Anna Roth", card=ANNA)
    do(pit, "identity", "carl", name="Carl Weiss")
    return pit


def back_up(pit, *options):
    return Path(pitwatch(pit, "backup", *options).split()[0])


def holder_of(pit, card):
    return pit.request("POST", f"{PLAYERS}/search", json={"text": card}).json["exact"]


def told(pit):
    """Gives the kind of each alert that has been raised, after two more looks."""
    pit.look_at_personal_file()
    pit.look_at_personal_file()
    return sorted(alert["kind"] for alert in pit.alerts() for _ in range(alert["count"]))


def spoil_table(path, table):
    with closing(sqlite3.connect(path)) as file:
        (page,) = file.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table]).fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(b"\xff" * PAGE)


LOSSES = {
    "deleted": lambda path, _: path.unlink(),
    "emptied": lambda path, _: path.write_bytes(b""),
    "older": lambda path, older: path.write_bytes(older),
}
ADDITIONS = {
    "a name": lambda pit: do(pit, "identity", "boris", name="Boris"),
    "a new name": lambda pit: do(pit, "identity", "anna", name="Anna Berg"),
    "a second card": lambda pit: do(pit, "identity", "anna", card=BORIS),
    "a note": lambda pit: pit.send("note_dispute", who="supervisor", target_round=1, note="Later"),
    "a case": lambda pit: open_case(pit, rounds=[["T1", 1]]),
}


@pytest.mark.parametrize(
    ("loss", "addition", "is_running"),
    [
        *((loss, "a name", is_running) for loss in LOSSES for is_running in (True, False)),
        *(("older", addition, False) for addition in list(ADDITIONS)[1:]),
    ],
)
def test_a_loss_with_no_backup_is_told_once(make_pit, loss, addition, is_running):
    pit = with_names(make_pit("backups: off"))
    path = personal_path(pit.config.database)
    older = path.read_bytes()
    ADDITIONS[addition](pit)
    assert told(pit) == []
    if is_running:
        LOSSES[loss](path, older)
    else:
        pit.restart(lambda: LOSSES[loss](path, older))
    assert told(pit) == ["personal_file_lost"]
    pit.restart()
    assert told(pit) == ["personal_file_lost"]


def test_a_file_that_is_lost_before_any_look_is_told_although_another_was_begun(pit):
    personal_path(pit.config.database).unlink()
    do(pit, "identity", "boris", name="Boris")
    assert told(pit) == ["personal_file_lost"]
    assert "a name or a card of 2 players" in pit.alerts()[0]["message"]


def test_nothing_is_told_where_nothing_was_stored_or_all_was_erased(make_pit):
    pit = make_pit()
    pit.play()
    pit.restart()
    assert told(pit) == [] and not personal_path(pit.config.database).exists()
    do(pit, "identity", "anna", name="Anna Roth", card=ANNA)
    assert pit.post("/api/pit/watchlist", player="anna", watched=True, reason="Counts cards") is None
    do(pit, "forget", "anna")
    pit.restart(personal_path(pit.config.database).unlink)
    assert told(pit) == []


def test_an_erasure_that_a_restore_lost_is_not_taken_for_a_loss(pit):
    assert pit.post("/api/pit/watchlist", player="anna", watched=True, reason="Counts cards") is None
    backup = back_up(pit)
    do(pit, "forget", "anna")

    def restore_with_no_ledger():
        pit.config.database.unlink()
        pitwatch(pit, "restore", backup)

    pit.restart(restore_with_no_ledger)
    assert "personal_file_lost" not in told(pit)


@pytest.mark.parametrize("loss", ["deleted", "older"])
def test_a_backup_that_was_out_of_reach_is_taken_in_before_anything_replaces_it(pit, tmp_path, loss):
    path, folder = personal_path(pit.config.database), pit.config.backup_folder
    older = path.read_bytes()
    do(pit, "identity", "anna", name="Anna Berg")
    back_up(pit)
    folder.rename(tmp_path / "away")
    LOSSES[loss](path, older)
    assert told(pit) == ["personal_file_lost"]

    (tmp_path / "away").rename(folder)
    do(pit, "forget", "carl")
    back_up(pit)
    assert told(pit) == ["personal_file_lost", "personal_file_recovered"]
    assert [name_of(pit, player) for player in ("anna", "carl")] == ["Anna Berg", ""]
    assert holding(pit.config.database.parent, b"Weiss") == []


def test_an_older_file_loses_again_what_was_erased_since(pit):
    path = personal_path(pit.config.database)
    older = path.read_bytes()
    do(pit, "forget", "carl")
    assert told(pit) == []
    path.write_bytes(older)
    assert told(pit) == [] and holding(path.parent, b"Weiss") == []


def test_later_erasures_reach_every_old_copy_in_the_backup_folder(pit):
    back_up(pit)
    (copy,) = pit.config.backup_folder.glob("*.personal")
    shutil.copy(copy, copy.with_stem(f"{copy.stem} (2)"))
    personal_path(pit.config.database).unlink()
    do(pit, "identity", "boris", name="Boris")
    assert told(pit) == ["personal_file_recovered"]
    do(pit, "forget", "carl")
    assert holding(pit.config.backup_folder, b"Weiss") == []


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


def test_a_damaged_file_is_made_again_from_its_backup_and_from_what_can_be_read(pit):
    back_up(pit)
    do(pit, "identity", "anna", name="Anna Berg")
    spoil_table(personal_path(pit.config.database), "papers")
    assert WORDS not in pit.request("GET", "/rounds/T1/1").text
    assert set(told(pit)) == {"personal_file_recovered"}
    assert (name_of(pit, "anna"), holder_of(pit, ANNA), acknowledge(pit)) == ("Anna Berg", "anna", None)
    assert WORDS in pit.request("GET", "/rounds/T1/1").text
    assert pit.files_holding(b"Anna Berg") == ["pitwatch.db.personal"]


def test_a_flipped_bit_in_the_name_of_a_column_is_put_right(pit):
    back_up(pit)
    path = personal_path(pit.config.database)
    content = path.read_bytes()
    path.write_bytes(flipped(content, content.index(b"ending TEXT")))
    assert set(told(pit)) == {"personal_file_recovered"}
    assert PersonalFile(pit.config.database).card_endings(["anna"]) == ["456"]


def test_a_file_that_cannot_be_opened_is_left_alone_and_named(pit):
    path = personal_path(pit.config.database)
    away = path.rename(path.with_name("away"))
    path.mkdir()
    assert told(pit) == ["personal_file_failed"] and hand_over(pit) == "disk_failed"
    path.rmdir()
    away.rename(path)
    assert told(pit) == ["personal_file_failed"] and name_of(pit, "anna") == "Anna Roth"


def test_a_flipped_bit_in_a_note_is_put_right_from_the_backup(pit):
    back_up(pit)
    path = personal_path(pit.config.database)
    content = path.read_bytes()
    path.write_bytes(flipped(content, content.index(WORDS.encode())))
    assert set(told(pit)) == {"personal_file_recovered"}
    assert WORDS in pit.request("GET", "/rounds/T1/1").text


def test_a_damaged_file_with_the_only_copy_of_something_is_kept_until_an_erasure(pit):
    spoil_table(personal_path(pit.config.database), "papers")
    assert told(pit) == ["personal_file_lost", "personal_file_recovered"]
    assert sorted(pit.files_holding(b"Weiss")) == ["pitwatch.db.personal", "pitwatch.db.personal.unreadable"]
    do(pit, "forget", "carl")
    assert pit.files_holding(b"Weiss") == []


def test_a_damaged_file_is_not_kept_with_a_name_that_was_erased_long_before(pit):
    path = personal_path(pit.config.database)
    older = path.read_bytes()
    do(pit, "forget", "carl")
    path.write_bytes(older)
    spoil_table(path, "papers")
    os.utime(path, (time.time() + 86_400,) * 2)  # as if it were put back a day later
    assert told(pit) == ["personal_file_lost", "personal_file_recovered"]
    assert pit.files_holding(b"Weiss") == []


def flip_in(path, tree, text):
    """Flips a bit in the last byte of some text, in a table or an index that has one page."""
    with closing(sqlite3.connect(path)) as file:
        (page,) = file.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [tree]).fetchone()
    content = path.read_bytes()
    path.write_bytes(flipped(content, content.index(text, (page - 1) * PAGE, page * PAGE) + len(text) - 1, 1))


def people(pit):
    return [name_of(pit, "anna"), name_of(pit, "annc"), holder_of(pit, ANNA)]


@pytest.mark.parametrize("has_backup", [True, False])
@pytest.mark.parametrize(
    ("tree", "text", "left"),
    [
        ("names", b"anna", ["", "", "anna"]),
        ("names", b"Roth", ["", "", "anna"]),
        ("names_again", b"anna", ["", "", "anna"]),
        ("cards", b"anna", ["Anna Roth", "", None]),
        ("stripes", b'[[2,"', ["Anna Roth", "", None]),
    ],
)
def test_a_flipped_bit_gives_nobody_a_wrong_name_or_card(pit, tree, text, left, has_backup):
    if has_backup:
        back_up(pit)
    flip_in(personal_path(pit.config.database), tree, text)
    if tree != "stripes":
        assert people(pit) == left
    assert ("personal_file_lost" in told(pit)) != has_backup
    assert people(pit) == (["Anna Roth", "", "anna"] if has_backup else left)


@pytest.mark.parametrize("tables", ["names", "cards", "stripes", "cards marks"])
def test_the_loss_of_only_a_name_or_only_a_card_is_told(pit, tables):
    for table in tables.split():
        spoil_table(personal_path(pit.config.database), table)
    assert told(pit) == ["personal_file_lost", "personal_file_recovered"]


@pytest.mark.parametrize("tree", ["secret", "secret_again"])
def test_a_flipped_bit_in_the_key_loses_no_card(pit, tree):
    path = personal_path(pit.config.database)
    with closing(sqlite3.connect(path)) as file:
        (key,) = file.execute("SELECT key FROM secret").fetchone()
    flip_in(path, tree, key)
    assert (told(pit), holder_of(pit, ANNA)) == (["personal_file_recovered"], "anna")


def test_a_flipped_bit_does_not_move_a_note_out_of_the_reach_of_erasure(pit):
    back_up(pit)
    flip_in(personal_path(pit.config.database), "papers", b"notes")
    assert set(told(pit)) == {"personal_file_recovered"}
    assert [folder for folder, _ in PersonalFile(pit.config.database).documents()] == ["notes"]


@pytest.mark.parametrize(("tree", "text"), [("names", b"Roth"), ("papers", WORDS.encode())])
def test_a_flipped_bit_does_not_reach_the_backup(pit, tree, text):
    back_up(pit)
    flip_in(personal_path(pit.config.database), tree, text)
    assert "is damaged" in run("backup", "--config", pit.config.path).stderr
    do(pit, "forget", "carl")
    assert set(told(pit)) == {"personal_file_recovered"}
    assert name_of(pit, "anna") == "Anna Roth" and WORDS in pit.request("GET", "/rounds/T1/1").text
    assert holding(pit.config.backup_folder, b"Weiss") == []


def test_after_any_damage_the_file_can_be_used_and_has_its_note(pit):
    back_up(pit)
    path, random = personal_path(pit.config.database), Random(1)
    (copy,) = pit.config.backup_folder.glob("*.personal")
    whole, backup = path.read_bytes(), copy.read_bytes()
    for trial in range(5 * SCALE):
        copy.write_bytes(backup)
        path.write_bytes(spoilt(whole, b"", random))
        pit.restart()
        assert WORDS in pit.request("GET", "/rounds/T1/1").text, trial
        do(pit, "identity", f"guest{trial}", name="Guest", card=f";0417={trial:09}?")
        assert PersonalFile(pit.config.database).name_of([f"guest{trial}"]) == "Guest"


def test_a_restore_beside_a_damaged_file_brings_back_its_backup(pit, tmp_path):
    backup = back_up(pit, "--to", tmp_path / "stick")
    personal_path(pit.config.database).write_bytes(b"damaged" * 1000)

    def restore():
        assert run("restore", backup, "--config", pit.config.path).exit_code == 0

    pit.restart(restore)
    assert name_of(pit, "anna") == "Anna Roth" and pit.files_holding(b"damageddamaged") == []


def test_a_damaged_backup_of_a_lost_file_gives_what_it_can_and_is_replaced(pit):
    back_up(pit)
    (copy,) = pit.config.backup_folder.glob("*.personal")
    spoil_table(copy, "papers")
    personal_path(pit.config.database).unlink()
    do(pit, "forget", "carl")
    assert told(pit) == ["backup_mended", "personal_file_lost"]
    assert [name_of(pit, player) for player in ("anna", "carl")] == ["Anna Roth", ""]
    assert holding(copy.parent, b"Weiss") == [] and holding(copy.parent, b"Roth") != []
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

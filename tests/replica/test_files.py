"""The sealed copy of everything but the ledger, and how a new server gets it."""

import os
import shutil
from contextlib import suppress
from itertools import count

import pytest

from service.config.certificate_issue import issue
from service.config.settings import load_config
from service.ledger.ledger import Ledger
from service.ledger.personal import PersonalDocument, PersonalFile
from service.ledger.signing import signing_key
from service.replica.file_set import BLOCK_BYTES, FileSet
from service.replica.files_fetch import check_passphrase, fetch_files
from service.replica.keys import WrongPassphrase, own_key, set_passphrase
from service.replica.storage import ReplicaFailed
from tests.support.damage import flipped
from tests.support.replica import DECK, GAME_TEXT, PASSPHRASE, CopiedVenue, WatchedStorage
from tools.harness.venue import wait_for

SETTINGS = """
metrics_token: a-planted-metrics-token  # for the monitoring
tables:
  - id: T1
    game: games/stud.yaml
    devices: [{driver: scanner, port: "socket://127.0.0.1:9", deck: deck.csv}]
"""
KEPT = [
    "config.yaml",
    "games/stud.yaml",
    "deck.csv",
    "pitwatch.service",
    "data/signing.key",
    "data/signing.key.pub",
    "pitwatch.crt",
    "pitwatch.key",
    "pitwatch-authority.crt",
    "pitwatch-authority.key",
]


@pytest.fixture
def old(tmp_path):
    """A venue with one of each kind of file, all of them copied."""
    venue = CopiedVenue.made_in(tmp_path, SETTINGS)
    issue(venue.config, ["pit.example"])
    (venue.folder / "pitwatch.service").write_text("[Service]\nExecStart=pitwatch serve\n")
    venue.personal.set_name("P1", "Ada Quillfeather")
    venue.refresh()
    return venue


def contents(folder):
    return {name: (folder / name).read_bytes() for name in KEPT}


def test_a_new_server_gets_every_file_privately_and_needs_no_passphrase_again(old):
    before = old.storage.files()
    new, notes = old.fetch()
    assert (contents(new.path.parent), notes) == (contents(old.folder), [])
    assert PersonalFile(new.database).names() == {"P1": "Ada Quillfeather"}
    assert own_key(new.database) == own_key(old.config.database)
    assert {path.stat().st_mode & 0o077 for path in new.path.parent.rglob("*")} == {0}
    assert old.storage.files() == before


def test_nothing_is_in_the_replica_in_clear(old):
    old.personal.keep("notes", PersonalDocument(b"seen palming a chip"))
    old.refresh()
    key_lines = [(old.folder / name).read_bytes().splitlines()[1] for name in KEPT if name.endswith(".key")]
    planted = [b"Quillfeather", b"palming", b"a-planted-metrics-token", b"TAG0007", b"island_stud", *key_lines]
    stored = b"".join(bytes(path) + content for path, content in old.storage.files().items())
    assert [each for each in planted if each not in old.all_unsealed()] == []
    never = [PASSPHRASE.encode(), own_key(old.config.database).secret, b"stud.yaml"]
    assert [each for each in planted + never if each in stored] == []


def test_what_is_erased_cannot_be_had_even_with_the_passphrase(old):
    note = PersonalDocument(b"seen palming a chip" * 9000)
    old.personal.keep("notes", note)
    old.personal.set_name("P2", "Bo Stays")
    old.refresh()
    old.personal.forget(names=["P1"], documents=[("notes", note.digest)])
    old.refresh()
    unsealed = old.all_unsealed().lower()
    assert [each in unsealed for each in (b"quillfeather", b"palming", b"bo stays")] == [False, False, True]
    assert [path.name for path in old.config.database.parent.rglob("*draft*")] == []


def test_with_no_change_the_storage_is_left_alone(old):
    def is_quiet():
        calls = old.storage.calls
        old.refresh()
        return old.storage.calls == calls

    wait_for(is_quiet, "the files' times to settle")
    old.personal.names()
    assert is_quiet()


def test_what_is_sent_follows_the_change_and_not_the_size(old):
    old.personal.keep("case", PersonalDocument(os.urandom(40 * BLOCK_BYTES)))
    old.refresh()
    old.storage.bytes_written = 0
    old.personal.set_name("P2", "Bo")
    old.refresh()
    assert old.storage.bytes_written < 4 * BLOCK_BYTES
    assert old.fetched_names()["P2"] == "Bo"


def test_a_crash_at_any_step_leaves_a_whole_set_and_the_next_run_finishes_the_erasure(old):
    for steps in count():
        old.personal.set_name("P2", "Bo Erased")
        old.refresh()
        old.personal.forget(names=["P2"])
        attachment = PersonalDocument(os.urandom(BLOCK_BYTES))
        old.personal.keep("case", attachment)
        old.storage.changes_left = steps
        is_done = False
        with suppress(ReplicaFailed):
            is_done = bool(old.refresh())
        assert old.fetched_names()["P1"] == "Ada Quillfeather"
        old.storage.changes_left = None
        old.restart()
        old.refresh()
        assert b"Bo Erased" not in old.all_unsealed()
        if is_done:
            break
        old.personal.erase("case", [attachment.digest])
    assert steps > 3


def test_a_commit_during_an_upload_does_not_tear_the_copy(old):
    first, second = (PersonalDocument(os.urandom(3 * BLOCK_BYTES)) for _ in range(2))
    old.personal.keep("case", first)

    def commit():
        old.storage.before_change = None
        old.personal.erase("case", [first.digest])
        old.personal.keep("case", second)

    old.storage.before_change = commit
    for document in (first, second):
        old.refresh()
        assert PersonalFile(old.fetch()[0].database).content("case", document.digest) == document.content


@pytest.mark.parametrize(
    "spoil", [lambda path: path.unlink(), lambda path: path.write_text("half: [")], ids=["lost", "spoilt"]
)
def test_a_lost_or_spoilt_file_leaves_the_good_copy_and_erasures_still_reach_it(old, spoil):
    good = contents(old.folder)
    for name in KEPT:
        spoil(old.folder / name)
        old.refresh()
    old.restart()
    old.personal.forget(names=["P1"])
    old.refresh()
    assert contents(old.fetch()[0].path.parent) == good
    assert b"Quillfeather" not in old.all_unsealed()


@pytest.mark.parametrize(
    "edit", ["venue: Cut short\n", "{text}  - {{id: T2, game: new.yaml}}\n", "{text}tls: {{certificate: a, key: b}}\n"]
)
def test_an_edit_that_no_new_server_could_start_from_is_not_taken(old, edit):
    text = old.config.path.read_text()
    old.config.path.write_text(edit.format(text=text))
    old.refresh()
    old.restart()
    old.refresh()
    assert old.fetch()[0].path.read_text() == text


def test_an_edit_is_taken_once_the_file_that_it_names_is_there(old):
    old.config.path.write_text(old.config.path.read_text().replace("games/stud.yaml", "new.yaml"))
    old.refresh()
    (old.folder / "new.yaml").write_text(GAME_TEXT)
    old.refresh()
    (old.folder / "new.yaml").write_text(GAME_TEXT + "# changed\n")
    old.refresh()
    folder = old.fetch()[0].path.parent
    assert ((folder / "new.yaml").read_text()[-10:], (folder / "games").exists()) == ("# changed\n", False)


def test_a_signing_key_that_was_lost_and_made_anew_is_still_to_be_had(old):
    path = old.config.signing_key_path
    lost = path.read_bytes()
    path.unlink()
    signing_key(path)
    old.refresh()
    old.restart()
    old.refresh()
    new, (note,) = old.fetch()
    (kept,) = new.database.parent.glob("signing.key.replaced-*")
    assert (kept.read_bytes(), new.signing_key_path.read_bytes(), kept.name in note) == (lost, path.read_bytes(), True)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda content: content[:4096] + b"\xff" * 8192 + content[4096 + 8192 :],
        lambda content: flipped(content, content.index(b"Quillfeather")),
        lambda content: flipped(content, content.index(b"palming")),
    ],
)
def test_a_damaged_personal_file_leaves_the_good_copy(old, spoil):
    Ledger(old.config.database, create=True).close()
    old.personal.keep("notes", PersonalDocument(b"seen palming a chip"))
    old.personal.path.write_bytes(spoil(old.personal.path.read_bytes()))
    old.restart()
    with pytest.raises(ReplicaFailed, match="is damaged"):
        old.refresh()
    assert old.fetched_names() == {"P1": "Ada Quillfeather"}
    old.personal.path.unlink()
    old.refresh()
    assert old.personal.names() == {"P1": "Ada Quillfeather"}


@pytest.mark.parametrize("then", ["missing", "begun afresh", "merged from its backup", "copied from its backup"])
def test_a_lost_personal_file_comes_back_from_the_replica_with_what_its_backup_lacks(old, then):
    old.personal.back_up(old.config.backup_folder, "venue")
    (backup,) = old.config.backup_folder.glob("*.personal")
    old.personal.set_name("P1", "Ada Married")
    old.personal.set_name("P2", "Bo")
    old.personal.set_name("P3", "Cy")
    old.refresh()
    old.personal.path.unlink()
    expected = {"P1": "Ada Married", "P2": "Bo", "P3": "Cy"}
    if then == "merged from its backup":
        old.personal.merge_backup(backup)
    if then == "copied from its backup":
        shutil.copy(backup, old.personal.path)
    if then != "missing":
        old.personal.set_name("P3", "Cy Since")
        expected["P3"] = "Cy Since"
    old.refresh()
    assert old.personal.names() == old.fetched_names() == expected


def test_an_erasure_made_while_the_file_was_lost_is_not_undone(old):
    old.personal.path.unlink()
    old.personal.forget(names=["P1"], cards=["P1"])
    old.refresh()
    old.personal.finish_erasing()
    old.refresh()
    assert (old.personal.names(), b"Quillfeather" in old.all_unsealed()) == ({}, False)


def test_a_new_passphrase_reaches_the_replica_and_the_old_one_is_refused(old):
    set_passphrase(old.config.database, "émigré tundra socket plum")
    old.refresh()
    with pytest.raises(WrongPassphrase):
        check_passphrase(old.storage, [old.server], PASSPHRASE)
    assert old.fetch("e\u0301migre\u0301 tundra socket plum\r\n")[0].database.parent.exists()


def test_a_replica_that_lost_its_files_gets_them_again(old):
    shutil.rmtree(old.storage.root)
    old.personal.set_name("P2", "Bo")
    old.refresh()
    assert contents(old.fetch()[0].path.parent) == contents(old.folder)


def test_a_new_server_that_loses_a_file_at_once_takes_it_over_from_the_old_ones_set(old):
    new = old.successor()
    (new.folder / "deck.csv").unlink()
    new.personal.path.unlink()
    new.refresh()
    FileSet(old.storage, old.server).delete()
    assert contents(new.fetch()[0].path.parent) == contents(old.folder)
    assert new.fetched_names() == {"P1": "Ada Quillfeather"}


def test_damage_anywhere_is_named_and_an_earlier_whole_set_is_taken(old):
    new = old.successor()
    new.refresh()
    for path, content in new.storage.files().items():
        if new.server.folder in str(path):
            path.write_bytes(content[:60] + bytes([content[60] ^ 1]) + content[61:])
            assert "damaged. An earlier server's files" in new.fetch()[1][0]
            path.write_bytes(content)


def damage_block_of(venue, name):
    key = own_key(venue.config.database)
    listed = FileSet(venue.storage, venue.server).read_list().opened_with(key)
    block = listed.files.get(name, listed.personal).blocks[0]
    venue.storage.write(f"{venue.server.folder}/files/{block}", b"damaged")


@pytest.mark.parametrize("name", ["deck.csv", "data/pitwatch.db.personal"])
def test_one_damaged_file_fails_a_drill_and_does_not_keep_the_others_from_a_recovery(old, name):
    damage_block_of(old, name)
    with pytest.raises(ReplicaFailed, match=f"{name} is missing or damaged"):
        old.fetch(is_drill=True)
    new, (note,) = old.fetch()
    assert (name in note, (new.path.parent / name).exists()) == (True, False)
    assert new.signing_key_path.read_bytes() == old.config.signing_key_path.read_bytes()
    damage_block_of(old, "config.yaml")
    with pytest.raises(ReplicaFailed, match=r"config\.yaml"):
        old.fetch()


def test_damaged_blocks_are_found_a_few_at_a_time_and_sent_again(old, monkeypatch):
    monkeypatch.setattr("service.replica.files._CHECK_EVERY_MS", -1)
    monkeypatch.setattr("service.replica.files._READ_BACK_BLOCKS", 3)
    for name in KEPT:
        damage_block_of(old, name)
    for _ in range(5):
        old.refresh()
    assert contents(old.fetch(is_drill=True)[0].path.parent) == contents(old.folder)


def test_a_drill_follows_a_set_that_changes_under_it(old, tmp_path):
    def change(name):
        if not name.endswith("list"):
            reader.before_read = None
            old.personal.set_name("P2", "Bo")
            old.refresh()

    reader = WatchedStorage(old.storage.root)
    reader.before_read = change
    fetched = fetch_files(reader, [old.server], PASSPHRASE, tmp_path / "drill", is_drill=True)
    assert len(PersonalFile(fetched.database).names()) == 2


SCATTERED = """
database: {top}/var/pitwatch.db   # the fast disk
signing_key: ../keys/signing.key
tls: {{certificate: {top}/tls/pit.crt, key: '{top}/venue/pit.key'}}
backups: {{folder: ../nas}}
tables:
  - {{id: T1, game: &stud {top}/venue/games/stud.yaml}}  # by the bar
  - id: T2
    game: *stud
    devices: [{{driver: scanner, port: "socket://127.0.0.1:9", deck: ../venue/deck.csv, capture: {top}/logs/T2.bin}}]
"""


@pytest.fixture
def scattered(tmp_path):
    venue = CopiedVenue.made_in(tmp_path, SCATTERED.format(top=tmp_path))
    issue(venue.config, ["pit.example"])
    venue.personal.set_name("P1", "Ada Quillfeather")
    venue.personal.back_up(venue.config.backup_folder, "venue")
    venue.refresh()
    return venue


def test_files_from_all_over_the_old_server_are_put_inside_and_the_comments_stay(scattered):
    new, notes = scattered.fetch()
    (device,) = new.tables[1].devices
    authority = new.tls.certificate.with_name("pitwatch-authority.key")
    paths = [new.database.parent, new.signing_key, new.tls.certificate, new.tls.key, authority, device.capture.parent]
    assert [path for path in paths if not (path.exists() and path.is_relative_to(new.path.parent))] == []
    assert (device.codes, new.backup_folder) == (DECK, scattered.config.backup_folder.resolve())
    assert [each in new.path.read_text() for each in ("# the fast disk", "# by the bar", "*stud")] == [True] * 3
    assert len(notes) == 7


def test_an_erasure_on_the_new_server_reaches_the_old_backups_and_one_in_a_drill_does_not(scattered):
    (backup,) = scattered.config.backup_folder.glob("*.personal")
    drill = scattered.successor(is_drill=True)
    drill.personal.forget(names=["P1"])
    drill.personal.back_up(drill.config.backup_folder, "venue")
    assert b"Quillfeather" in backup.read_bytes()
    scattered.successor().personal.forget(names=["P1"])
    assert b"Quillfeather" not in backup.read_bytes()


def test_a_backup_folder_that_is_not_on_the_new_machine_is_mentioned(scattered):
    shutil.rmtree(scattered.config.backup_folder)
    assert sum("is not on this machine" in note for note in scattered.fetch()[1]) == 1


@pytest.mark.parametrize("written", ["../replica", "{top}/replica/", "/mnt/as-the-old-server-saw-it"])
def test_the_replica_setting_is_changed_only_if_it_would_lead_elsewhere(old, tmp_path, written):
    old.config.path.write_text(f"replica: {written.format(top=tmp_path)}  # the copy\n")
    moved = CopiedVenue(load_config(old.config.path), old.storage, old.server)
    moved.refresh()
    new, notes = moved.fetch(replica=str(tmp_path / "replica"))
    assert (new.replica.path, bool(notes)) == (tmp_path / "replica", "{top}" not in written)
    assert "# the copy" in new.path.read_text()


S3 = "bucket/copy?endpoint=http://127.0.0.1:9"


@pytest.mark.parametrize(
    ("written", "typed", "said"),
    [
        ("sftp://me@127.0.0.1:9/copy?key=a.key", "sftp://me@127.0.0.1:9/copy?key=/media/a.key", "needs /media/a.key"),
        (f"s3://key:secret@{S3}&ca=/etc/ca.pem", f"s3://key:secret@{S3}&ca=/etc/ca.pem", "needs /etc/ca.pem"),
        (f"s3://{S3}", f"s3://{S3}", "needs the replica's keys"),
        (f"s3://key:secret@{S3}", f"s3://{S3}", ""),
    ],
)
def test_a_new_server_keeps_its_way_to_the_replica_or_is_told_what_it_needs(old, written, typed, said):
    old.config.path.write_text(f"replica: {written}\n")
    moved = CopiedVenue(load_config(old.config.path), old.storage, old.server)
    moved.refresh()
    new, notes = moved.fetch(replica=typed)
    assert said in notes[-1] if said else (notes, new.replica.secret) == ([], "secret")

"""A restore leaves one whole ledger wherever it is killed, and a lost ledger is never replaced by an empty one."""

import os
import shutil
import signal
import sys
from itertools import count

import pytest

from service.basics.errors import BadInput
from service.config.settings import load_config
from service.config.venue_ledger import open_or_begin
from service.ledger.backup import restore
from service.ledger.integrity import check_whole
from service.ledger.ledger import Ledger
from service.ledger.personal import PersonalFile, personal_path
from service.ledger.replaced import kept_ledgers
from service.ledger.swap import tidy_after_swap
from tests.support.evidence import run
from tests.support.restoring import back_up, lose_the_ledger

STEPS = {"os.link", "os.remove", "os.rename", "os.mkdir", "os.rmdir", "sqlite3.connect", "shutil.copyfile"}


def begin_epoch(draft):
    draft.begin_epoch("restored")
    return []


def is_killed_at(step, backup, database):
    """Restores in a process that is killed just before its nth use of the disk. Gives False if it had fewer."""
    steps = count()

    def die_at_the_step(name, _):
        if name in STEPS and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    child = os.fork()
    if not child:
        try:
            sys.addaudithook(die_at_the_step)
            restore(backup, database, begin_epoch, another_venue=True)
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("is_foreign", [False, True])
def test_a_restore_that_is_killed_at_any_step_leaves_one_whole_ledger(pit, make_pit, tmp_path, is_foreign):
    backup = shutil.copy(back_up(make_pit() if is_foreign else pit), tmp_path / "backup.db")
    pit.play()
    PersonalFile(pit.config.database).set_name("anna", "Anna Roth")
    last = pit.ledger.entry(pit.ledger.last_id())
    assert pit.ledger.store.log_path.stat().st_size  # the round is only in the log, as after a crash

    outcomes = []
    for step in count():
        folder = shutil.copytree(pit.config.database.parent, tmp_path / str(step), ignore=lambda *_: ["backups"])
        database = folder / pit.config.database.name
        was_killed = is_killed_at(step, backup, database)
        tidy_after_swap(database)
        with Ledger(database) as ledger:
            check_whole(ledger)
            is_new = ledger.latest("epoch_began")[0].data["cause"] == "restored"
        (old,) = kept_ledgers(database) if is_new else [database, *kept_ledgers(database)]
        with Ledger(old) as ledger:
            assert ledger.entry(last.id) == last
        with_names = old if is_foreign else database
        assert list(folder.glob("*.personal")) == [personal_path(with_names)] and PersonalFile(with_names).names()
        assert not list(folder.glob(".*.restoring"))
        outcomes.append(is_new)
        shutil.rmtree(folder)
        if not was_killed:
            break
    assert outcomes == sorted(outcomes) and outcomes.count(False) > 5 and outcomes.count(True) > 2


@pytest.mark.parametrize("damage", ["header", "pages", "folder"])
def test_a_damaged_personal_file_spoils_no_restore_and_hides_no_warning(pit, damage):
    personal = PersonalFile(pit.config.database)
    personal.set_name("anna", "Anna Roth")
    backup = back_up(pit)
    pit.play()
    content = personal.path.read_bytes()
    if damage == "folder":
        personal.path.unlink()
        personal.path.mkdir()
    else:
        kept = 0 if damage == "header" else 4096
        personal.path.write_bytes(content[:kept] + b"x" * (len(content) - kept))
    pit.service.close()
    result = run("restore", backup, "--config", pit.config.path)
    assert result.exit_code == 0 and "Lost at T1: 1 round" in result.stderr and personal.path.name in result.stderr


@pytest.mark.parametrize("trace", ["backups", "pitwatch.db.personal", "pitwatch.db.replaced-20270101T0Z", "replica"])
@pytest.mark.parametrize("is_emptied", [False, True])
def test_no_command_begins_an_empty_ledger_where_there_has_been_one(pit, trace, is_emptied):
    database = pit.config.database
    if trace == "backups":
        back_up(pit)
    pit.service.close()
    for file in database.parent.glob(f"{database.name}*"):
        file.unlink()
    if trace == "replica":
        (database.parent / "pitwatch.db.replica").mkdir()
        trace = "pitwatch.db.replica/server"
    (database.parent / trace).touch()
    if is_emptied:
        database.touch()
    for words in (["serve"], ["user", "add", "ann", "--role", "dealer", "--password-stdin"]):
        result = run(*words, "--config", pit.config.path, input="a long enough secret\n")
        assert result.exit_code == 2 and "`pitwatch restore FILE`" in result.stderr
    assert not database.exists() or not database.stat().st_size


def test_a_new_database_may_be_begun_beside_the_backups_of_another(pit):
    back_up(pit)
    path = pit.config.path
    settings = path.read_text()
    path.write_text(f"database: {pit.config.database.with_name('euros.db')}\n{settings}")
    with open_or_begin(load_config(path)) as ledger:
        assert ledger.venue_id != pit.ledger.venue_id

    pit.service.close()
    lose_the_ledger(pit.config)
    with pytest.raises(BadInput, match="there has been one"):
        open_or_begin(pit.config)


def test_with_a_replica_and_no_ledger_a_backup_is_restored_only_if_that_is_meant(pit, tmp_path):
    backup = back_up(pit)
    pit.service.close()
    lose_the_ledger(pit.config)
    path = pit.config.path
    path.write_text(f"replica: {tmp_path}\n{path.read_text()}")
    refused = run("restore", backup, "--config", path)
    assert refused.exit_code == 2 and f"pitwatch recover {tmp_path}" in refused.stderr
    assert not pit.config.database.exists()
    assert run("restore", backup, "--ignore-replica", "--config", path).exit_code == 0

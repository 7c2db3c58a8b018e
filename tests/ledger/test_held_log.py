"""A held log cannot start again, which is what every fault of a checkpoint in another process needs."""

import subprocess
import sys
from contextlib import closing

import pytest

from service.ledger.entry import VENUE
from service.ledger.events.cases import Blank
from service.ledger.held_log import HeldLog
from service.ledger.ledger import Ledger
from service.ledger.store import litestream_folder


@pytest.fixture
def ledger(tmp_path):
    with Ledger(tmp_path / "pitwatch.db", create=True) as ledger:
        yield ledger


def checkpoint_elsewhere(ledger):
    script = "import sqlite3, sys; sqlite3.connect(sys.argv[1], 0).execute('PRAGMA wal_checkpoint(PASSIVE)')"
    subprocess.run([sys.executable, "-c", script, ledger.store.path], check=True)


@pytest.mark.parametrize("moved", [False, True])
def test_a_checkpoint_elsewhere_cannot_start_a_held_log_again(ledger, moved):
    checkpoint_elsewhere(ledger)  # after which a plain reader would not hold the log at all
    with closing(HeldLog(ledger.store)) as log:
        salt = log.salt()
        for _ in range(3):
            if moved:
                log.move_up()
            checkpoint_elsewhere(ledger)
            ledger.append(VENUE, [Blank()])
        assert log.salt() == salt


def test_the_log_starts_again_once_it_is_released_and_is_then_held_again(ledger):
    with closing(HeldLog(ledger.store)) as log:
        for _ in range(10):
            ledger.append(VENUE, [Blank()])
        before = log.salt()
        with ledger.store.turn(), log.released():
            checkpoint_elsewhere(ledger)
        after = log.salt()
        assert after != before
        assert log.pages() == 1
        checkpoint_elsewhere(ledger)
        ledger.append(VENUE, [Blank()])
        assert log.salt() == after


@pytest.mark.parametrize("is_copied", [False, True])
def test_the_log_outlasts_a_stop_only_if_a_copy_follows_it(tmp_path, is_copied):
    database = tmp_path / "pitwatch.db"
    if is_copied:
        litestream_folder(database).mkdir(parents=True)
    with Ledger(database, create=True) as ledger:
        ledger.append(VENUE, [Blank()])
    assert ledger.store.log_path.exists() == is_copied
    with Ledger(database) as ledger:
        assert ledger.last_id() == 2

import fcntl
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest

from service.basics.errors import BadInput
from service.games.custody.events import CardOutOfTurn
from service.ledger.clock_steps import last_id_before
from service.ledger.entry import VENUE, Draft
from service.ledger.integrity import check_at_start
from service.ledger.ledger import Ledger, Receipt
from service.ledger.signing import public_key_path, signing_key
from service.ledger.store import DiskFailed, claim


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "pit.db"


@pytest.fixture
def ledger(path):
    with Ledger(path, create=True) as opened:
        yield opened


def test_no_write_can_begin_while_another_connection_commits_and_checkpoints(ledger, path, monkeypatch):
    """SQLite checkpoints inside COMMIT, after giving up its own write lock."""
    others_had_to_wait = {}

    def try_a_turn(statement):
        try:
            fcntl.flock(log, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            others_had_to_wait[statement] = True

    with Path(f"{path}-wal").open("rb") as log:
        with ledger.store.transaction() as writer:
            writer.set_trace_callback(try_a_turn)
        writer.set_trace_callback(None)
        assert others_had_to_wait == {"COMMIT": True}
        fcntl.flock(log, fcntl.LOCK_EX | fcntl.LOCK_NB)
        monkeypatch.setattr("service.ledger.store._BUSY_TIMEOUT_S", 0.01)
        with pytest.raises(DiskFailed, match="keeps it locked"):
            ledger.append("T1", [Draft("a", {})])
    assert ledger.append("T1", [Draft("a", {})])[0].seq == 1


def test_each_chain_numbers_and_hashes_its_own_entries(ledger):
    (first,) = ledger.append("T1", [Draft("a", {"note": "é"}, 1)], "ann", time_ms=5)
    ledger.append("T2", [Draft("b", {})])
    (second,) = ledger.append("T1", [Draft("c", {})])
    body = (
        f'{{"id":2,"chain":"T1","seq":1,"epoch":{ledger.epoch},"round":1,"type":"a","time_ms":5,'
        '"actor":"ann","supervisor":"","data":{"note":"é"}}'
    )
    assert first.hash == sha256(("0" * 64 + body).encode()).hexdigest()
    assert (second.id, second.seq, second.hash) == (4, 2, sha256(first.hash.encode() + second.body).hexdigest())
    assert list(ledger.chain("T1")) == [first, second]
    assert ledger.chains() == [VENUE, "T1", "T2"]


def test_sealed_cards_are_kept_but_are_in_no_body(ledger):
    ledger.append("T1", [Draft.of(CardOutOfTurn("As"), 1)])
    (entry,) = ledger.round_entries("T1", 1)
    assert (entry.event, entry.without_sealed().event) == (CardOutOfTurn("As"), CardOutOfTurn("??"))
    assert b"As" not in entry.body


@pytest.mark.parametrize("statement", ["UPDATE events SET actor = 'x'", "DELETE FROM events"])
def test_entries_cannot_be_changed_or_deleted(ledger, statement):
    with pytest.raises(DiskFailed, match="only grows"), ledger.store.transaction() as writer:
        writer.execute(statement)


def test_events_and_their_receipt_are_stored_together_or_not_at_all(ledger):
    ledger.append("T1", [Draft("a", {})], receipt=Receipt("same", b"1"))
    with pytest.raises(DiskFailed):
        ledger.append("T1", [Draft("b", {})], receipt=Receipt("same", b"2"))
    assert [entry.type for entry in ledger.chain("T1")] == ["a"]


def test_two_writers_keep_one_unbroken_chain(ledger, path):
    with Ledger(path) as other, ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda writer: writer.append("T1", [Draft("a", {})]), [ledger, other] * 20))
    assert [entry.seq for entry in ledger.chain("T1")] == list(range(1, 41))
    check_at_start(ledger)


def test_long_reads_cross_pages_in_order_and_stop_where_asked(ledger):
    entries = ledger.append("T1", [Draft("abc"[step % 3], {}) for step in range(1700)])
    assert list(ledger.entries("a", "c", as_of=1601)) == [each for each in entries[:1600] if each.type != "b"]
    assert list(ledger.chain("T1", after_seq=3, as_of=1201)) == entries[3:1200]


def test_the_last_entry_by_a_time_is_found(ledger):
    began_ms = ledger.entry(1).time_ms
    for later_ms in (10, 20, 20, 30):
        ledger.append("T1", [Draft("a", {})], time_ms=began_ms + later_ms)
    assert [last_id_before(ledger, began_ms + later_ms + 1, began_ms + 999) for later_ms in (-1, 9, 20, 99)] == [
        0,
        1,
        4,
        5,
    ]


def test_the_database_its_side_files_and_the_key_are_private(ledger, path):
    key = signing_key(path.with_name("signing.key"))
    private = [file for file in path.parent.iterdir() if file != public_key_path(path.with_name("signing.key"))]
    assert len(private) == 4
    assert {stat.S_IMODE(file.stat().st_mode) for file in private} == {0o600}
    assert stat.S_IMODE(path.parent.stat().st_mode) == 0o700
    assert signing_key(path.with_name("signing.key")).public_key() == key.public_key()


def test_a_database_from_a_newer_version_is_refused_untouched(path):
    with Ledger(path, create=True) as ledger, ledger.store.transaction() as writer:
        writer.execute("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('pitwatch', 'm999_future')")
    before = path.read_bytes()
    with pytest.raises(BadInput, match="newer Pitwatch"):
        Ledger(path)
    assert path.read_bytes() == before


def test_somebody_elses_database_is_refused_untouched(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE recipes (name)")
    before = (tmp_path / "other.db").read_bytes()
    with pytest.raises(BadInput, match="not a Pitwatch ledger"):
        Ledger(tmp_path / "other.db", create=True)
    assert (tmp_path / "other.db").read_bytes() == before


def test_reading_a_ledger_that_is_not_there_does_not_make_one(path):
    with pytest.raises(BadInput, match="no ledger"):
        Ledger(path)
    assert not path.parent.exists()


def test_the_check_at_start_names_an_altered_event(ledger):
    ledger.append("T1", [Draft("wager", {"ante": 500})] * 3)
    with ledger.store.transaction() as writer:
        writer.execute("DROP TRIGGER events_never_change")
        writer.execute("UPDATE events SET data = '{\"ante\":900}' WHERE chain = 'T1' AND seq = 2")
    with pytest.raises(BadInput, match="event 2 of T1"):
        check_at_start(ledger)


def test_only_one_claim_holds_a_database(path):
    with claim(path), pytest.raises(BadInput, match="already running"):
        claim(path)
    claim(path).close()

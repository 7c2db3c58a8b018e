"""Appending to the ledger and reading it.

Since entries never change, long reads go page by page and hold no transaction open: an export of any size takes flat
memory and never keeps the writer's log from being folded in.
"""

import heapq
import secrets
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import starmap
from pathlib import Path
from typing import NamedTuple, Self

import orjson
from msgspec.structs import astuple, replace

from service.basics.clock import now_ms
from service.games.game import Event
from service.ledger.entry import GENESIS, VENUE, Draft, Entry, chain_hash
from service.ledger.events.venue import EpochBegan, EpochCause
from service.ledger.login_holders import LoginHolders
from service.ledger.store import Store

_PAGE = 500
_NEWEST = 2**63 - 1
_SELECT = "SELECT id, chain, seq, epoch, round, type, time_ms, actor, supervisor, data, hash, sealed FROM events"


class Receipt(NamedTuple):
    """A command's id and a digest of its body, kept with its events so that sending it again changes nothing."""

    id: str
    fingerprint: bytes


class Ledger:
    """A venue's events, in one SQLite file. Any thread may use it."""

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.store = Store(path, create=create)
        self.login_holders = LoginHolders(self)
        self.epoch = 0
        if not self.latest(EpochBegan.type):
            with self.store.transaction() as writer:
                if not writer.execute("SELECT 1 FROM events").fetchone():
                    self.venue_id = secrets.token_hex(6)
                    self.begin_epoch("created")
        for began in self.latest(EpochBegan.type):
            self.epoch = began.epoch
            self.venue_id = began.read(EpochBegan).venue_id

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    def begin_epoch(self, cause: EpochCause) -> None:
        """Begins an epoch. It is numbered by the second, so that two restores of one backup never share a round."""
        self.epoch = max(self.epoch + 1, now_ms() // 1000)
        self.append(VENUE, [EpochBegan(self.venue_id, cause, records_rules=cause == "created")])

    def transaction(self) -> AbstractContextManager[object]:
        """Makes several appends one durable write. Reads do not see them until it ends."""
        return self.store.transaction()

    def append(
        self,
        chain: str,
        events: Sequence[Event | Draft],
        actor: str = "",
        *,
        supervisor: str = "",
        time_ms: int | None = None,
        receipt: Receipt | None = None,
    ) -> list[Entry]:
        """Stores all the events or none, and raises DiskFailed if it cannot be sure that they are on disk.

        An event that belongs to a round is given as a Draft, which says which round.
        """
        drafts = [each if isinstance(each, Draft) else Draft.of(each) for each in events]
        with self.store.transaction() as writer:
            time_ms = now_ms() if time_ms is None else time_ms
            (last_id,) = writer.execute("SELECT coalesce(max(id), 0) FROM events").fetchone()
            head = writer.execute("SELECT seq, hash FROM events WHERE chain = ? ORDER BY seq DESC LIMIT 1", [chain])
            seq, last_hash = head.fetchone() or (0, GENESIS)
            entries = []
            for step, draft in enumerate(drafts, 1):
                entry = Entry(
                    id=last_id + step,
                    chain=chain,
                    seq=seq + step,
                    epoch=self.epoch,
                    round=draft.round,
                    type=draft.type,
                    time_ms=time_ms,
                    actor=actor,
                    supervisor=supervisor,
                    data_json=orjson.dumps(draft.data).decode(),
                    hash="",
                    sealed_json=orjson.dumps(draft.sealed).decode() if draft.sealed else None,
                )
                last_hash = chain_hash(last_hash, entry.body)
                entries.append(replace(entry, hash=last_hash))
            writer.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", map(astuple, entries))
            if receipt:
                writer.execute("INSERT INTO commands VALUES (?, ?, ?, ?)", [chain, *receipt, last_id + 1])
        return entries

    def receipt(self, chain: str, command_id: str) -> Receipt | None:
        rows = self.store.rows("SELECT id, fingerprint FROM commands WHERE chain = ? AND id = ?", [chain, command_id])
        return Receipt(*rows[0]) if rows else None

    def request_behind(self, entry: Entry, *, exactly: bool = False) -> str | None:
        """Gives the id of the last request on an entry's chain up to it, or `exactly` of one that began with it."""
        query = """
            SELECT id FROM commands INDEXED BY commands_by_event WHERE event_id BETWEEN ? AND ? AND chain = ?
            ORDER BY event_id DESC LIMIT 1
        """
        rows = self.store.rows(query, [entry.id if exactly else 1, entry.id, entry.chain])
        return rows[0][0] if rows else None

    def select(self, clauses: str, *parameters: object) -> list[Entry]:
        """Gives the entries that these SQL clauses, which follow `FROM events`, pick out."""
        return list(starmap(Entry, self.store.rows(f"{_SELECT} {clauses}", parameters)))

    def last_id(self) -> int:
        last: int = self.store.rows("SELECT coalesce(max(id), 0) FROM events")[0][0]
        return last

    def entry(self, entry_id: int) -> Entry | None:
        return next(iter(self.select("WHERE id = ?", entry_id)), None)

    def with_ids(self, ids: Sequence[int]) -> list[Entry]:
        """Gives the entries with these ids, in the order written."""
        return self.select("WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id", orjson.dumps(ids).decode())

    def entries(self, *types: str, after: int = 0, as_of: int | None = None) -> Iterator[Entry]:
        """Gives the entries of every chain in the order written, all of them or only those of some types."""
        last = self.last_id() if as_of is None else as_of
        if len(types) > 1:
            yield from heapq.merge(*(self.entries(each, after=after, as_of=last) for each in types))
            return
        clauses = f"WHERE id > ? AND id <= ? {'AND type = ?' if types else ''} ORDER BY id LIMIT {_PAGE}"
        while page := self.select(clauses, after, last, *types):
            yield from page
            after = page[-1].id

    def latest(self, entry_type: str, count: int = 1, *, before: int = _NEWEST) -> list[Entry]:
        """Gives the newest entries of one type in any chain, newest first."""
        return self.select("WHERE type = ? AND id < ? ORDER BY id DESC LIMIT ?", entry_type, before, count)

    def chains(self) -> list[str]:
        """Gives every chain's name, hopping along the index rather than reading all of it."""
        names = [""]
        while True:
            [(name,)] = self.store.rows("SELECT min(chain) FROM events WHERE chain > ?", [names[-1]])
            if not name:
                return names[1:]
            names.append(name)

    def chain(self, chain: str, *, after_seq: int = 0, as_of: int = _NEWEST) -> Iterator[Entry]:
        """Gives one chain's entries in order."""
        while page := self.select(f"WHERE chain = ? AND seq > ? ORDER BY seq LIMIT {_PAGE}", chain, after_seq):
            yield from (entry for entry in page if entry.id <= as_of)
            if page[-1].id >= as_of:
                return
            after_seq = page[-1].seq

    def chain_of_types(self, chain: str, *types: str, as_of: int = _NEWEST) -> Iterator[Entry]:
        """Gives one chain's entries of some types, in order. SQLite reads the whole chain for this."""
        clauses = f"""
            INDEXED BY events_by_seq WHERE chain = ? AND seq > ? AND id <= ? AND type IN ({", ".join("?" * len(types))})
            ORDER BY seq LIMIT {_PAGE}
        """
        after_seq = 0
        while page := self.select(clauses, chain, after_seq, as_of, *types):
            yield from page
            after_seq = page[-1].seq

    def chain_entry(self, chain: str, seq: int) -> Entry | None:
        return next(iter(self.select("WHERE chain = ? AND seq = ?", chain, seq)), None)

    def chain_between(self, chain: str, first_seq: int, last_seq: int) -> list[Entry]:
        """Gives a short run of one chain's entries, both ends included."""
        return self.select("WHERE chain = ? AND seq BETWEEN ? AND ? ORDER BY seq", chain, first_seq, last_seq)

    def chain_latest(self, chain: str, entry_type: str | None = None, count: int = 1) -> list[Entry]:
        """Gives a chain's newest entries, newest first. It reads back from the end, so it suits common types."""
        clauses = "INDEXED BY events_by_seq WHERE chain = ?1 AND (?2 IS NULL OR type = ?2) ORDER BY seq DESC LIMIT ?3"
        return self.select(clauses, chain, entry_type, count)

    def chain_back(self, chain: str, entry_type: str | None = None, *, as_of: int = _NEWEST) -> Iterator[Entry]:
        """Gives a chain's entries up to an id, newest first, read one at a time."""
        clauses = """
            INDEXED BY events_by_seq WHERE chain = ?1 AND seq < ?2 AND id <= ?3 AND (?4 IS NULL OR type = ?4)
            ORDER BY seq DESC LIMIT 1
        """
        seq = _NEWEST
        while found := self.select(clauses, chain, seq, as_of, entry_type):
            yield found[0]
            seq = found[0].seq

    def round_entries(self, table: str, number: int, *types: str) -> list[Entry]:
        """Gives all of a round's entries, later corrections and disputes included, or only those of some types."""
        of_types = f"AND type IN ({', '.join('?' * len(types))})" if types else ""
        clauses = f"INDEXED BY events_by_round WHERE chain = ? AND round = ? {of_types} ORDER BY id"
        return self.select(clauses, table, number, *types)

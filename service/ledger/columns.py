"""Many entries held field by field, for checks that go over every one and keep few."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from itertools import compress, repeat
from operator import itemgetter
from typing import NamedTuple

import orjson

from service.ledger.entry import Entry
from service.ledger.ledger import Ledger

_NUMBERS, _WORDS = ("seq", "epoch", "round", "time_ms"), ("chain", "type", "actor", "supervisor")
_NO_BLOB = " AND ".join(f"{name} >= x'' IS NOT TRUE" for name in (*_NUMBERS, *_WORDS, "data", "hash"))
_SELECT = f"""
    SELECT group_concat(data, '\n'), group_concat(hash, '\n'),
        {", ".join(f"json_group_array({name})" for name in _NUMBERS + _WORDS)}
    FROM events NOT INDEXED WHERE id > ? AND id <= ? AND {_NO_BLOB}
"""


class Columns(NamedTuple):
    """As `Entry`, with each one's body in place of what is sealed."""

    ids: Sequence[int] = ()
    chains: Sequence[str] = ()
    seqs: Sequence[int] = ()
    epochs: Sequence[int] = ()
    rounds: Sequence[int | None] = ()
    types: Sequence[str] = ()
    times_ms: Sequence[int] = ()
    actors: Sequence[str] = ()
    supervisors: Sequence[str] = ()
    data_jsons: Sequence[str] = ()
    hashes: Sequence[str] = ()
    bodies: Sequence[str] = ()  # empty for one with a field of the wrong kind, which SQLite allows

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "Columns":
        return cls(*zip(*[(*entry[:-1], _body(entry)) for entry in entries], strict=True))

    @classmethod
    def between(cls, ledger: Ledger, after: int, as_of: int) -> "Columns":
        return _as_written(ledger, after, as_of) or cls.of([*ledger.entries(after=after, as_of=as_of)])

    def entry(self, at: int) -> Entry:
        return Entry._make([*map(itemgetter(at), self[:-1]), None])

    def entries(self) -> Iterator[Entry]:
        return map(Entry._make, zip(*self[:-1], repeat(None)))

    def part(self, start: int, end: int | None = None) -> "Columns":
        return Columns._make(map(itemgetter(slice(start, end)), self))

    def by_chain(self) -> dict[str, "Columns"]:
        places = defaultdict[str, list[int]](list)
        for at, chain in enumerate(self.chains):
            places[chain].append(at)
        return {
            chain: Columns._make(map(itemgetter(*own), self)) if len(own) > 1 else self.part(own[0], own[0] + 1)
            for chain, own in places.items()
        }


def places_of(column: Sequence[object], wanted: Set[object]) -> Iterable[int]:
    return compress(range(len(column)), map(wanted.__contains__, column)) if wanted else ()


def _body(entry: Entry) -> str:
    with suppress(TypeError):
        return entry.body.decode() if isinstance(entry.data_json, str) else ""
    return ""


def _as_written(ledger: Ledger, after: int, as_of: int) -> Columns | None:
    """SQLite gives whole columns more quickly than rows, and already spelled as a body has them.

    None if an entry is missing, has a field of the wrong kind, or has text that JSON must escape.
    """
    ((texts, hashes, *columns),) = ledger.store.rows(_SELECT, (after, as_of))
    ids, numbers, words = range(after + 1, as_of + 1), columns[: len(_NUMBERS)], columns[len(_NUMBERS) :]
    if any(odd in column for column in numbers for odd in '".I') or any("\\" in column for column in words):
        return None
    seqs, epochs, rounds, times_ms = map(orjson.loads, numbers)
    if not seqs or not len(ids) == len(seqs) == len(texts := texts.split("\n")) == len(hashes := hashes.split("\n")):
        return None
    chains, types, actors, supervisors = (column[2:-2].split('","') for column in words)
    digits = (column[1:-1].split(",") for column in numbers)
    spelled = zip(ids, *digits, chains, types, actors, supervisors, texts, strict=True)
    bodies = [
        f'{{"id":{number},"chain":"{chain}","seq":{seq},"epoch":{epoch},"round":{in_round},"type":"{kind}",'
        f'"time_ms":{time_ms},"actor":"{actor}","supervisor":"{supervisor}","data":{text}}}'
        for number, seq, epoch, in_round, time_ms, chain, kind, actor, supervisor, text in spelled
    ]
    return Columns([*ids], chains, seqs, epochs, rounds, types, times_ms, actors, supervisors, texts, hashes, bodies)

"""The stored format of a bundle: its members, its manifest and its event lines. None of it may ever change."""

import io
import re
from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256
from types import NoneType
from typing import Any, Literal

import orjson

from service.basics.errors import BadInput
from service.evidence.selection import Selection
from service.evidence.snapshot import Venue
from service.games.game import Model
from service.ledger.columns import Columns
from service.ledger.entry import Entry

MANIFEST, SIGNATURE, PUBLIC_KEY = "manifest.json", "manifest.sig", "venue.pub"
EVENTS, RULES, HANDS = "events.jsonl", "rules.json", "hands.csv"
VERSION = 1

# The pattern only cuts a line into fields, which is twice as quick as judging them too. `_values` does that.
_NUMBER, _TEXT = r"-?[^,]{0,18}+", r'"[^"]*+"(?<!\\")|"(?:[^"\\]|\\.)*+"'
_LINE = re.compile(
    rf'{{"hash":"([^"]*+)","event":({{"id":({_NUMBER}),"chain":({_TEXT}),"seq":({_NUMBER}),"epoch":({_NUMBER}),'
    rf'"round":({_NUMBER}),"type":({_TEXT}),"time_ms":({_NUMBER}),"actor":({_TEXT}),"supervisor":({_TEXT}),'
    r'"data":(.*)})}\n|(?s:(.+))'  # the last takes all from the first line that is not one
)
_KINDS: list[set[type]] = [{int}, {str}, {int}, {int}, {int, NoneType}, {str}, {int}, {str}, {str}]


class Discrepancy(BadInput):
    """Evidence that is not as it was signed or recorded. The message never holds a card or a hash."""


class Head(Model):
    """The last released entry of a chain. Its hash stands for the whole chain up to there."""

    id: int
    seq: int
    hash: str


class Manifest(Model):
    version: int = VERSION
    kind: Literal["bundle", "checkpoint"]
    venue: Venue
    as_of: int
    as_of_time: str
    selection: Selection
    tables: tuple[str, ...] | None  # those whose chains it covers; none means all the venue's
    heads: dict[str, Head]  # by chain
    unchained: dict[int, tuple[str, str]]  # by id: the chain and `body_digest` of each entry released without its hash
    files: dict[str, str] = {}  # noqa: RUF012  # the SHA-256 of each member

    def covers(self, chain: str) -> bool:
        return self.tables is None or chain in self.tables or chain in self.heads


def body_digest(entry: Entry) -> str:
    return sha256(entry.body).hexdigest()


def line_of(entry: Entry) -> bytes:
    return b'{"hash":"%b","event":%b}\n' % (entry.hash.encode(), entry.body)


def entries_in(*blocks: bytes) -> tuple[Columns, bool]:
    """As far as the lines are exactly as `line_of` writes them: their entries, and whether that is all of them."""
    columns = [list[Any]() for _ in Columns._fields]
    for block in blocks:
        whole = _fields_in(block)
        for fields in [whole] if whole else map(_fields_in, io.BytesIO(block)):
            if not fields:
                return Columns._make(columns), False
            for column, more in zip(columns, fields, strict=True):
                column += more
    return Columns._make(columns), True


def _fields_in(lines: bytes) -> list[list[Any]] | None:
    try:
        cut, stride = _LINE.split(lines.decode()), _LINE.groups + 1
        hashes, bodies, *heads, texts, rest = (cut[group::stride] for group in range(1, stride))
        if any(rest) or "\n" in "".join(hashes):
            return None
        return [*map(_values, heads, _KINDS), texts, hashes, bodies]
    except ValueError:
        return None


def _values(spelled: list[str], kinds: set[type]) -> list[Any]:
    values: list[Any] = orjson.loads(text := f"[{','.join(spelled)}]".encode())
    if len(values) != len(spelled) or not kinds.issuperset(map(type, values)) or orjson.dumps(values) != text:
        raise ValueError("not as a body has them")
    return values


def type_of(line: bytes) -> bytes:
    """An event's type, without the cost of parsing its line."""
    start = line.find(b',"type":"') + 9
    return line[start : line.find(b'"', start)]


def round_of(line: bytes) -> bytes:
    start = line.find(b',"round":') + 9
    return line[start : line.find(b",", start)]


def lines_of_types(lines: bytes, types: frozenset[bytes], *, wanted: bool = True) -> Iterator[bytes]:
    """Those of these types, or of any other. One search passes over the rest."""
    search, end = _type_pattern(types, wanted).search, 0
    while found := search(lines, end):
        start, end = lines.rfind(b"\n", 0, found.start()) + 1, lines.find(b"\n", found.end()) + 1 or len(lines)
        if (type_of(line := lines[start:end]) in types) == wanted:
            yield line


@lru_cache(maxsize=32)
def _type_pattern(types: frozenset[bytes], wanted: bool) -> re.Pattern[bytes]:
    # A search is quickest from a rare letter.
    return re.compile(b'ype":"(?%b(?:%b)")' % (b"=" if wanted else b"!", b"|".join(map(re.escape, types))))

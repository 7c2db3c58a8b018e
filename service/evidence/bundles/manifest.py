"""The stored format of a bundle: its members, its manifest and its event lines. None of it may ever change."""

import io
import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import pairwise
from types import NoneType
from typing import Any, Literal

import orjson
from pydantic import Field

from service.basics.errors import BadInput
from service.basics.formatting import counted, listed
from service.evidence.selection import Selection
from service.evidence.snapshot import Venue
from service.games.game import Model
from service.ledger.columns import Columns
from service.ledger.entry import Entry
from service.ledger.search import NEVER

MANIFEST, SIGNATURE, PUBLIC_KEY = "manifest.json", "manifest.sig", "venue.pub"
EVENTS, RULES, HANDS = "events.jsonl", "rules.json", "hands.csv"
PROOF = "proof.json"

VERSION = 2
"""A bundle of version 1 holds whole chains with their hashes. One of version 2 holds a selection with its proof."""

# The pattern only cuts a line into fields, which is twice as quick as judging them too. `_values` does that.
_NUMBER, _TEXT = r"-?[^,]{0,18}+", r'"[^"]*+"(?<!\\")|"(?:[^"\\]|\\.)*+"'
_LINE = re.compile(
    rf'{{"(?:hash|proof)":"([^"]*+)","event":({{"id":({_NUMBER}),"chain":({_TEXT}),"seq":({_NUMBER}),"epoch":({_NUMBER}),'
    rf'"round":({_NUMBER}),"type":({_TEXT}),"time_ms":({_NUMBER}),"actor":({_TEXT}),"supervisor":({_TEXT}),'
    r'"data":(.*)})}\n|(?s:(.+))'  # the last takes all from the first line that is not one
)
_KINDS: list[set[type]] = [{int}, {str}, {int}, {int}, {int, NoneType}, {str}, {int}, {str}, {str}]


class Discrepancy(BadInput):
    """Evidence that is not as it was signed or recorded. The message never holds a card or a hash."""


class Head(Model):
    """The last released entry of a chain. Its hash stands for the whole chain up to there.

    From version 2 the hash is salted, `seq` is the size of the chain's tree, and the venue's `id` is the `as_of` event.
    """

    id: int
    seq: int = Field(lt=NEVER)
    hash: str
    time_ms: int = 0
    peaks: tuple[str, ...] = ()


WhyLeftOut = Literal["mode", "day"]


class Stated(Model):
    """What a reader needs from events outside the selection. The venue works it out and signs it, with no proof."""

    gaps: tuple[tuple[Literal["restore", "failure", "stop", "clock"], int, int], ...] = ()  # cause, from and to
    # By a session's opener: what play outside the selection adds to each of its `SESSION_SUMS`.
    sessions: dict[int, tuple[int, int, int, int, int, int]] = {}  # noqa: RUF012
    # By table, and the first round of each run that a selection of whole days or tables passes over.
    left_out: dict[str, dict[int, WhyLeftOut]] = {}  # noqa: RUF012
    # By table, where its chain stops at the delay on unturned cards: how many hands of the selection that leaves out.
    held_back: dict[str, int] = {}  # noqa: RUF012

    def held_back_in_words(self) -> str:
        """Empty if no hand of the selection was."""
        hands = [f"{counted(count, 'hand')} at {table}" for table, count in self.held_back.items() if count]
        return f"Left out by the delay on unturned cards: {listed(hands)}. A later bundle has them." if hands else ""


SESSION_SUMS = ("rounds", "rounds_win", "paper_totals", "mispaid", "made_good", "written_off")


class Manifest(Model):
    version: int = 1
    kind: Literal["bundle", "checkpoint"]
    venue: Venue
    as_of: int
    as_of_time: str
    selection: Selection
    tables: tuple[str, ...] | None  # those whose chains it covers; none means all the venue's
    heads: dict[str, Head]  # by chain
    unchained: dict[int, tuple[str, str]]  # by id: the chain and digest of each entry released after its chain's head
    files: dict[str, str] = {}  # noqa: RUF012  # the SHA-256 of each member
    stated: Stated = Stated()
    table_parts: tuple[str, ...] = ()  # see table_parts.py
    # In a checkpoint, by id: the table and round of the latest corrections, so that no bundle can leave one out.
    corrections: dict[int, tuple[str, int]] = {}  # noqa: RUF012

    @property
    def has_trees(self) -> bool:
        return self.version > 1

    def covers(self, chain: str) -> bool:
        return self.tables is None or chain in self.tables or chain in self.heads


def runs_between(rounds: Sequence[int]) -> list[range]:
    """The runs of numbers that are missing between these, which are in order."""
    return [range(before + 1, after) for before, after in pairwise(rounds) if after > before + 1]


def body_digest(entry: Entry) -> str:
    return sha256(entry.body).hexdigest()


def line_of(proof: str, body: bytes) -> bytes:
    """An event's line. The entry that is read from it has the proof in place of a hash."""
    return b'{"proof":"%b","event":%b}\n' % (proof.encode(), body)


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


def lines_of_rounds(lines: bytes, numbers: Collection[int]) -> Iterator[bytes]:
    """Those about rounds with these numbers, at any table, without the cost of parsing the rest."""
    pattern = b',"round":(?:%b),"type":' % b"|".join(b"%d" % number for number in sorted(numbers))
    for found in re.finditer(pattern, lines):
        yield lines[lines.rfind(b"\n", 0, found.start()) + 1 : lines.find(b"\n", found.end()) + 1 or len(lines)]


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

"""A bundle's events, unpacked once into a temporary file and indexed, so that each reader parses only what it wants."""

import heapq
import io
import os
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Set
from hashlib import sha256
from typing import IO, NamedTuple

from service.evidence.bundles.lines import type_and_round_in


class _LineBlock(NamedTuple):
    """A run of whole lines in the file."""

    start: int
    size: int
    rounds: set[int | None]  # the numbers of the rounds that its events belong to, at any table


class UnpackedEvents:
    """The lines of `events.jsonl`. Several threads may read them at once, since each read says where it starts."""

    def __init__(self, file: IO[bytes], blocks: Iterable[bytes]) -> None:
        """Writes `blocks` of whole lines into `file`."""
        self._file = file
        self._blocks: list[_LineBlock] = []
        self._starts_by_type: dict[str, array[int]] = defaultdict(lambda: array("q"))
        self._sizes_by_type: dict[str, array[int]] = defaultdict(lambda: array("i"))
        self.has_unreadable_line = False
        file.seek(0)
        digest = sha256()
        for block in blocks:
            digest.update(block)
            self._index(block, file.tell())
            file.write(block)
        file.flush()
        self.sha256 = digest.hexdigest()

    def _index(self, block: bytes, start: int) -> None:
        rounds: set[int | None] = set()
        self._blocks.append(_LineBlock(start, len(block), rounds))
        for line in io.BytesIO(block):
            if filed_under := type_and_round_in(line):
                event_type, round_number = filed_under
                self._starts_by_type[event_type].append(start)
                self._sizes_by_type[event_type].append(len(line))
                rounds.add(round_number)
            else:
                self.has_unreadable_line = True
            start += len(line)

    def blocks(self) -> Iterator[bytes]:
        """Gives all the lines, many at a time."""
        return map(self._read, self._blocks)

    def lines(self) -> Iterator[bytes]:
        for block in self.blocks():
            yield from io.BytesIO(block)

    def lines_of_types(self, types: Collection[str]) -> Iterator[bytes]:
        present = self._starts_by_type.keys() & types
        places = [zip(self._starts_by_type[each], self._sizes_by_type[each], strict=True) for each in present]
        for start, size in heapq.merge(*places):
            yield os.pread(self._file.fileno(), size, start)

    def lines_of_rounds(self, numbers: Set[int | None]) -> Iterator[bytes]:
        """Gives the lines of the rounds with these numbers, at any table."""
        for block in self._blocks:
            if block.rounds.isdisjoint(numbers):
                continue
            for line in io.BytesIO(self._read(block)):
                filed_under = type_and_round_in(line)
                if filed_under and filed_under[1] in numbers:
                    yield line

    def _read(self, block: _LineBlock) -> bytes:
        return os.pread(self._file.fileno(), block.size, block.start)

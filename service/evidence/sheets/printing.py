"""A sheet printed again with its results worked out, in the one spelling that exports have too."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import groupby
from operator import itemgetter
from typing import IO

from service.basics.clock import utc_text
from service.basics.processes import parallel_map
from service.evidence.csv_text import csv_blocks, csv_line, guard_text, lines_block, read_text
from service.evidence.played import PlayedHand
from service.evidence.sheets.amounts import parse_amount
from service.evidence.sheets.cells import Findings
from service.evidence.sheets.columns import REQUIRED, columns_of
from service.evidence.sheets.games import pay_cells, settings_for
from service.evidence.sheets.layout import Block
from service.evidence.sheets.problems import OWN
from service.evidence.sheets.reader import Reading, Sheet, SheetRound, WrongGuess
from service.evidence.sheets.values import is_blank
from service.games.cards import UNKNOWN
from service.games.house.definition import Definition, Stakes
from service.games.house.settlement import Settlement
from service.games.money import to_major

_PLAIN = re.compile(r"[A-Za-z0-9][-A-Za-z0-9 ]*")

_Column = Sequence[str]
# A row's game (by fingerprint), its place in its block, its hand, and its round's game, time and dealer's cards.
_Settled = tuple[str, int, PlayedHand, Definition, str, str]


@lru_cache(maxsize=4096)
def result_cells(settlement: Settlement) -> tuple[str, ...]:
    """Under `result_columns`."""
    return settlement.outcome, *map(to_major, (*settlement.nets, settlement.withheld, settlement.net))


def result_columns(game: Definition) -> tuple[str, ...]:
    return "outcome", *game.net_names, "withheld", "net"


@lru_cache(maxsize=4096)
def stake_cells(stakes: Stakes) -> tuple[str, ...]:
    return tuple(map(to_major, stakes))


def arranged(names: Sequence[str], columns: Iterable[str]) -> Callable[[Sequence[str]], Sequence[str]]:
    """From cells under `names`, with an empty one after them, to cells under `columns`. The first of a name counts."""
    return itemgetter(*(names.index(column) if column in names else -1 for column in columns))


def write_settled(sheet: Sheet, file: IO[bytes]) -> None:
    """The sheet's own rows and columns, header first.

    Its first part nearly always shows how the whole is to be read, so settling begins on that guess while the first
    pass goes on. If a later row proves it wrong, the work is thrown away.
    """
    try:
        findings = _write(guess := sheet.guess(), sheet.parts_on(guess), file)
    except WrongGuess:
        sheet.finish_first_pass()
        file.seek(0)
        file.truncate()
        findings = _write(sheet.reading, sheet.parts(), file)
    sheet.findings.extend(findings)
    sheet.problems.raise_any()


def _write(reading: Reading, parts: Iterable[bytes], file: IO[bytes]) -> Findings:
    findings = Findings.about(reading.name)
    file.writelines(csv_blocks([[guard_text(name.removeprefix(OWN)) for name in _columns(reading)]]))
    if reading.scattered:
        file.writelines(_settled_blocks(reading, parts, findings))
    else:
        for text, more in parallel_map(_settled_part, ((reading, part) for part in parts)):
            findings.extend(more)
            file.write(text)
    return findings


def _settled_part(job: tuple[Reading, bytes]) -> tuple[bytes, Findings]:
    reading, part = job
    findings = Findings.about(reading.name)
    return b"".join(_settled_blocks(reading, [part], findings)), findings


def _columns(reading: Reading) -> list[str]:
    """The user's own come last."""
    wanted = {*REQUIRED, "outcome", "net"}.union(*(heading.header.positions for heading in reading.headings))
    for game in reading.games.all:
        wanted |= {*game.net_names, *settings_for(game, reading.paytables), *["withheld"] * ("cap" in wanted)}
    own = dict.fromkeys(OWN + name for heading in reading.headings for name in heading.header.own)
    return [*(name for name in columns_of(reading.games.all) if name in wanted), *own]


def _settled_blocks(reading: Reading, parts: Iterable[bytes], findings: Findings) -> Iterator[bytes]:
    """A block's text waits for the blocks above, whose last rounds may end far below."""
    names, waiting, due = _columns(reading), dict[int, tuple[bytes, int]](), 0
    for block, settled in _whole_blocks(reading.rounds(parts, findings), findings):
        waiting[block.ordinal] = _block_text(block, settled, names, reading.conventions.decimal_mark), len(settled)
        while due in waiting:
            text, rows = waiting.pop(due)
            due += rows
            yield text


def _whole_blocks(rounds: Iterable[SheetRound], findings: Findings) -> Iterator[tuple[Block, list[_Settled]]]:
    """Each as soon as all its rows are settled."""
    begun = defaultdict[Block, list[_Settled]](list)
    for played, rows, _ in rounds:
        if findings.problems.count:  # nothing will be printed
            continue
        time, against = "" if played.time_ms is None else utc_text(played.time_ms), " ".join(played.dealer_cards)
        game, fingerprint = played.game, played.game.fingerprint
        for row, hand in zip(rows, played.hands, strict=True):
            (settled := begun[row.block]).append((fingerprint, row.at, hand, game, time, against))
            if len(settled) == len(row.block.numbers):
                yield row.block, begun.pop(row.block)


def _block_text(block: Block, settled: list[_Settled], names: list[str], decimal_mark: str) -> bytes:
    lines: dict[int, str] = {}
    for _, of_one_game in groupby(sorted(settled), itemgetter(0)):
        _, places, hands, games, times, against = zip(*of_one_game, strict=True)
        game = games[0]
        written = block.columns if len(places) == len(settled) else _picked(block, places)
        columns = _of_hands(game, hands, written) | _of_rounds(game, times, against, written, decimal_mark)
        cells = zip(*(columns.get(name) or _respelt(written[name], _as_written) for name in names), strict=True)
        lines.update(zip(places, map(",".join, cells), strict=True))
    return lines_block(map(lines.__getitem__, range(len(settled))))


def _picked(block: Block, places: Sequence[int]) -> Mapping[str, _Column]:
    columns = {name: [column[at] for at in places] for name, column in block.columns.items()}
    return defaultdict(lambda: [""] * len(places), columns)


def _of_rounds(
    game: Definition, times: _Column, against: _Column, written: Mapping[str, _Column], decimal_mark: str
) -> dict[str, _Column]:
    return {
        "time": [
            time if time and text and not date else _as_written(text)
            for time, text, date in zip(times, written["time"], written["date"], strict=True)
        ],
        "dealer_cards": [
            "" if text != cards and is_blank(text) else cards
            for cards, text in zip(against, written["dealer_cards"], strict=True)
        ],
        **{name: _respelt(written[name], partial(_as_amount, decimal_mark)) for name in ("paid_net", "cap")},
        **{name: [csv_line([pays])] * len(times) for name, pays in pay_cells(game).items()},
    }


def _of_hands(game: Definition, hands: Sequence[PlayedHand], written: Mapping[str, _Column]) -> dict[str, _Column]:
    """A cell that was left empty stays so."""
    seats, _, stakes, dealt, decisions, discards, drawn, settlements, *_ = zip(*hands, strict=True)
    antes, *wagers = zip(*map(stake_cells, stakes), strict=True)
    return {
        "seat": [text and str(seat) for seat, text in zip(seats, written["seat"], strict=True)],
        "ante": antes,
        **{
            name: [text and stake for stake, text in zip(column, written[name], strict=True)]
            for name, column in zip(game.wager_names[1:], wagers, strict=True)
        },
        "cards": [
            "" if UNKNOWN in cards and is_blank(text) else " ".join(cards)
            for cards, text in zip(dealt, written["cards"], strict=True)
        ],
        "decision": [decision or "" for decision in decisions],
        "discard": [card or "" for card in discards],
        "drawn": [
            card or ("" if not text or is_blank(text) else UNKNOWN)
            for card, text in zip(drawn, written["drawn"], strict=True)
        ],
        **dict(zip(result_columns(game), zip(*map(result_cells, settlements), strict=True), strict=True)),
    }


def _respelt(column: _Column, spell: Callable[[str], str]) -> _Column:
    changes = {text: spelt for text in set(column) if (spelt := spell(text)) != text}
    return [*map(changes.get, column, column)] if changes else column


@lru_cache(maxsize=4096)
def _as_amount(decimal_mark: str, text: str) -> str:
    try:
        return to_major(parse_amount(text, decimal_mark))
    except ValueError:
        return _as_written(text)


def _as_written(text: str) -> str:
    """Guarded, and quoted if it needs to be."""
    if _PLAIN.fullmatch(text) or text.removeprefix("-").replace(".", "", 1).isdigit():
        return text
    return csv_line([guard_text(read_text(text))])

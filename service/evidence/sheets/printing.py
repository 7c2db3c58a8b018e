"""A sheet printed again with its results worked out, in the one spelling that exports have too."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter

from service.basics.clock import utc_text
from service.basics.cores import in_order
from service.evidence.csv_text import csv_blocks, guard_text, read_text
from service.evidence.played import PlayedHand, PlayedRound
from service.evidence.sheets.amounts import parse_amount
from service.evidence.sheets.cells import Findings
from service.evidence.sheets.columns import REQUIRED, columns_of
from service.evidence.sheets.games import pay_cells, settings_for
from service.evidence.sheets.layout import Heading, Row
from service.evidence.sheets.reader import Reading, Sheet
from service.evidence.sheets.values import is_blank
from service.games.cards import UNKNOWN
from service.games.house.definition import Definition, Stakes
from service.games.house.settlement import Settlement
from service.games.money import to_major

_TIDIED = ("time", "seat", "cards", "decision", "discard", "drawn", "dealer_cards", "paid_net", "cap")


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


def settled_csv(sheet: Sheet) -> Iterator[bytes]:
    """The sheet's own rows and columns, header first."""
    reading = sheet.reading
    yield from csv_blocks([[guard_text(name.removeprefix("\0")) for name in _columns(reading)]])
    if reading.scattered:
        yield from csv_blocks(_settled_rows(reading, sheet.parts(), sheet.findings))
    else:
        for text, findings in in_order(_settled_part, ((reading, part) for part in sheet.parts())):
            for remarks, more in zip(sheet.findings, findings, strict=True):
                remarks.extend(more)
            yield text
    sheet.problems.raise_any()


def _settled_part(job: tuple[Reading, bytes]) -> tuple[bytes, Findings]:
    reading, part = job
    findings = Findings.about(reading.name)
    return b"".join(csv_blocks(_settled_rows(reading, [part], findings))), findings


def _columns(reading: Reading) -> list[str]:
    """The user's own come last, and are marked so that none is taken for one of ours."""
    wanted = {*REQUIRED, "outcome", "net"}.union(*(heading.header.positions for heading in reading.headings))
    for game in reading.games.all:
        wanted |= {*game.net_names, *settings_for(game, reading.paytables), *["withheld"] * ("cap" in wanted)}
    own = dict.fromkeys(f"\0{name}" for heading in reading.headings for name in heading.header.own)
    return [*(name for name in columns_of(reading.games.all) if name in wanted), *own]


def _settled_rows(reading: Reading, parts: Iterable[bytes], findings: Findings) -> Iterator[Sequence[str]]:
    columns, printers = _columns(reading), dict[tuple[int, Definition], _Printer]()
    waiting, due = dict[int, Sequence[str]](), 0
    for played, rows, ordinals in reading.rounds(parts, findings):
        if not reading.scattered and (key := (id(rows[0].heading), played.game)) in printers:
            yield from printers[key].rows(played, rows, played.hands)
            continue
        for row, hand, ordinal in zip(rows, played.hands, ordinals, strict=True):
            if (key := (id(row.heading), played.game)) not in printers:
                printers[key] = _Printer(row.heading, played.game, columns, reading.conventions.decimal_mark)
            (waiting[ordinal],) = printers[key].rows(played, [row], [hand])
        due = due if reading.scattered else ordinals[0]
        while due in waiting:
            yield waiting.pop(due)
            due += 1


class _Printer:
    """For one game under one header."""

    def __init__(self, heading: Heading, game: Definition, columns: list[str], decimal_mark: str) -> None:
        self._mark = decimal_mark
        positions = heading.header.positions | {f"\0{name}": at for name, at in heading.header.own.items()}
        tidied = (*_TIDIED, *game.wager_names, *result_columns(game), *pay_cells(game))
        kept = [name for name in columns if name in positions and name not in tidied]
        self._pays, self._wagers = tuple(pay_cells(game).values()), heading.picker(*game.wager_names)
        self._kept = itemgetter(*(positions[name] for name in kept), -1, -1)
        self._arranged = arranged([*tidied, *kept], columns)

    def rows(self, played: PlayedRound, rows: Sequence[Row], hands: Sequence[PlayedHand]) -> Iterator[Sequence[str]]:
        time, against = "" if played.time_ms is None else utc_text(played.time_ms), " ".join(played.dealer_cards)
        for row, hand in zip(rows, hands, strict=True):
            text, stakes = row.cells, stake_cells(hand.stakes)
            if "" in (wagers := self._wagers(row.written)):
                stakes = (
                    stakes[0],
                    *(written and stake for written, stake in zip(wagers[1:], stakes[1:], strict=True)),
                )
            yield self._arranged(
                (
                    time if time and text.time and not text.date else _as_written(text.time),
                    text.seat and str(hand.seat),
                    "" if UNKNOWN in hand.cards and is_blank(text.cards) else " ".join(hand.cards),
                    hand.decision or "",
                    hand.discard or "",
                    hand.drawn or ("" if not text.drawn or is_blank(text.drawn) else UNKNOWN),
                    "" if text.dealer_cards != against and is_blank(text.dealer_cards) else against,
                    _as_amount(text.paid_net, self._mark),
                    text.cap and _as_amount(text.cap, self._mark),
                    *stakes,
                    *result_cells(hand.settlement),
                    *self._pays,
                    *map(_as_written, self._kept(row.written)),
                )
            )


@lru_cache(maxsize=4096)
def _as_amount(text: str, decimal_mark: str) -> str:
    try:
        return to_major(parse_amount(text, decimal_mark))
    except ValueError:
        return _as_written(text)


@lru_cache(maxsize=4096)
def _as_written(text: str) -> str:
    is_plain = text.removeprefix("-").replace(".", "", 1).isdigit() or (
        text.isascii() and text.replace(" ", "").isalnum()
    )
    return text if is_plain else guard_text(read_text(text))

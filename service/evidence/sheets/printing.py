"""Played hands as the hand sheet's text: the one spelling that `settle` prints and exports hold."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from service.basics.clock import utc_text
from service.evidence.played import PlayedHand, PlayedRound
from service.evidence.sheets.columns import NETS, REQUIRED, Cells
from service.evidence.sheets.layout import Row
from service.evidence.sheets.reader import Sheet
from service.evidence.sheets.values import guard_text, is_blank, read_text
from service.games.cards import UNKNOWN
from service.games.house.settlement import Settlement
from service.games.money import to_major

_PAY_COLUMNS = {"first3": "first3_pays", "bonus": "bonus_pays", "first3_on": "first3_on"}

amount_text = lru_cache(maxsize=4096)(to_major)
_time_text = lru_cache(maxsize=64)(utc_text)


@lru_cache(maxsize=4096)
def _result_cells(settlement: Settlement) -> tuple[str, ...]:
    """`outcome` and the five nets."""
    return settlement.outcome, *map(to_major, (*settlement.nets, settlement.net))


def pays_text(pays: Iterable[int]) -> str:
    return "/".join(map(str, pays))


_pays_cell = lru_cache(maxsize=64)(pays_text)


def settled_rows(sheet: Sheet) -> Iterator[list[str]]:
    """The sheet's own rows and columns, header first, in standard spelling and with the results worked out."""
    wanted = {*sheet.columns, *REQUIRED, "outcome", *NETS, *(_PAY_COLUMNS[name] for name in sheet.cells.given_pays)}
    columns = [name for name in Cells._fields if name in wanted]
    yield [*columns, *map(guard_text, sheet.own_columns)]
    waiting, ordinal = {}, 0
    for played, rows, ordinals in sheet.rounds():
        for hand, row, place in zip(played.hands, rows, ordinals, strict=True):
            tidy = _tidied(played, hand, row)
            waiting[place] = [tidy[name] if name in tidy else _as_written(getattr(row.cells, name)) for name in columns]
            waiting[place] += [_as_written(row.own.get(name, "")) for name in sheet.own_columns]
        while ordinal in waiting:
            yield waiting.pop(ordinal)
            ordinal += 1


@lru_cache(maxsize=4096)
def _as_written(text: str) -> str:
    is_number = text.removeprefix("-").replace(".", "", 1).isdigit()
    return text if is_number else guard_text(read_text(text))


def _tidied(played: PlayedRound, hand: PlayedHand, row: Row) -> dict[str, str]:
    written = row.cells
    tidy = {
        "ante": amount_text(hand.ante),
        "first3": amount_text(hand.first3) if written.first3 else "",
        "cards": "" if is_blank(written.cards) else " ".join(hand.cards),
        "decision": hand.decision or "",
        "discard": hand.discard or "",
        "drawn": hand.drawn or ("" if is_blank(written.drawn) else UNKNOWN),
        "dealer_cards": "" if is_blank(written.dealer_cards) else " ".join(played.dealer_cards),
        "first3_pays": _pays_cell(played.paytables.first3),
        "bonus_pays": _pays_cell(played.paytables.bonus),
        "first3_on": played.paytables.first3_on,
        **dict(zip(("outcome", *NETS), _result_cells(hand.settlement), strict=True)),
    }
    if written.seat:
        tidy["seat"] = str(hand.seat)
    if played.time_ms is not None and not written.date and written.time:
        tidy["time"] = _time_text(played.time_ms)
    return tidy

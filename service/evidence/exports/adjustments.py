"""Adjustments beside the rounds that they are about: who asked, who agreed, and which chips have yet to move."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import to_builtins

from service.basics.clock import utc_text
from service.basics.formatting import money
from service.evidence.exports.xlsx import Column
from service.evidence.sources import HistorySource
from service.games.game import Json
from service.games.money import to_major
from service.ledger.adjustments import Adjustment, adjustments_in
from service.ledger.closed import ClosedRound
from service.ledger.events.adjustments import ADJUSTMENT_EVENTS

COLUMNS = (
    Column("table"),
    Column("round", "count"),
    Column("time", "time", 20),
    Column("kind", width=14),
    Column("status"),
    Column("by", width=14),
    Column("second_person"),
    Column("reason", width=36),
    Column("seat", "count"),
    *(Column(name, "amount") for name in ("was", "now", "move", "written_off", "still_to_move", "house_net")),
)
_KINDS_IN_WORDS = {
    "paper_withdrawal": "withdrawal from paper",
    "set_aside": "round set aside",
    "stack": "stack correction",
    "payout": "approval of a payout",
}


class SelectedAdjustments:
    """A selection's adjustments: its rounds' own, gathered as they pass, and its tables' paper days and totals."""

    def __init__(self, source: HistorySource, mode: str) -> None:
        self._by_round: dict[tuple[str, int], list[Adjustment]] = defaultdict(list)
        self._selected: dict[int, Adjustment] = {}
        for each in adjustments_in(source.events.entries(*ADJUSTMENT_EVENTS)):
            if each.round:
                self._by_round[each.table, each.round].append(each)
            elif each.mode == mode and source.filter.has_round(each.table, _played_ms(each), each.dealer):
                self._selected[each.first.id] = each

    def of(self, closed: ClosedRound) -> list[Adjustment]:
        """Gives a round's adjustments, which from now on count as selected."""
        found = self._by_round.get((closed.table, closed.number), [])
        self._selected |= {each.first.id: each for each in found}
        return found

    @property
    def selected(self) -> list[Adjustment]:
        return [each for _, each in sorted(self._selected.items())]


def _played_ms(each: Adjustment) -> int:
    return int(each.facts.get("from_ms", each.time_ms))


def as_json(each: Adjustment) -> Json:
    names = ("kind", "status", "reason", "by", "time_ms", "resolved_by", "resolved_ms")
    to_move = [{"seat": seat, "move": move} for seat, move in each.to_move.items()]
    return {name: getattr(each, name) for name in names} | {"seats": to_builtins(each.seats), "to_move": to_move}


def as_rows(adjustment: Adjustment) -> Iterator[Sequence[str]]:
    """Gives rows under COLUMNS: one for each seat, or one alone if it names no seat."""
    about = (
        adjustment.table,
        str(adjustment.round or ""),
        utc_text(adjustment.time_ms),
        adjustment.kind,
        adjustment.status,
        adjustment.by,
        adjustment.resolved_by,
        adjustment.reason,
    )
    for seat in adjustment.seats:
        still_to_move = adjustment.to_move.get(seat.seat, 0)
        amounts = (seat.was, seat.now, seat.move, seat.written_off, still_to_move)
        yield (*about, str(seat.seat), *map(to_major, amounts), "")
    if not adjustment.seats:
        no_seat = [""] * 6
        house_net = to_major(adjustment.facts["house_net"]) if "house_net" in adjustment.facts else ""
        yield (*about, *no_seat, house_net)


def in_words(adjustment: Adjustment, currency: str) -> str:
    kind = _KINDS_IN_WORDS.get(adjustment.kind, adjustment.kind.replace("_", " "))
    said = f"{kind.capitalize()} by {adjustment.by}"
    if adjustment.status == "pending":
        return f"{said}: it waits for a second supervisor, and counts nowhere yet."
    if adjustment.status == "declined":
        return f"{said}: declined by {adjustment.resolved_by}."
    sentences = [f"{said}, approved by {adjustment.resolved_by}." if adjustment.resolved_by else f"{said}."]
    unit = currency if adjustment.for_money else ""
    for seat in adjustment.seats:
        if seat.move:
            verb = "Pay" if seat.move > 0 else "Recover"
            amount = money(abs(seat.move), unit)
            sentences.append(f"{verb} {amount} at seat {seat.seat}: {_progress_at(seat.seat, adjustment)}.")
        if seat.written_off:
            sentences.append(f"{money(abs(seat.written_off), unit)} is written off at seat {seat.seat}.")
    return " ".join(sentences)


def _progress_at(seat: int, adjustment: Adjustment) -> str:
    if seat in adjustment.to_move:
        return "still to do"
    return "dealt with" if seat in adjustment.ticked else "replaced by a later correction"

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


class Adjustments:
    """Those of one selection: its rounds' own, gathered as they pass, and a table's paper days and totals."""

    def __init__(self, source: HistorySource, mode: str) -> None:
        self._by_round: dict[tuple[str, int], list[Adjustment]] = defaultdict(list)
        self._selected: dict[int, Adjustment] = {}
        for each in adjustments_in(source.events.entries(*ADJUSTMENT_EVENTS)):
            if each.round:
                self._by_round[each.table, each.round].append(each)
            elif each.mode == mode and source.filter.has_round(each.table, _played_ms(each), each.dealer):
                self._selected[each.first.id] = each

    def of(self, closed: ClosedRound) -> list[Adjustment]:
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


def as_rows(each: Adjustment) -> Iterator[Sequence[str]]:
    """Under COLUMNS: one for each seat, or one alone."""
    about = (each.table, str(each.round or ""), utc_text(each.time_ms), each.kind, each.status, each.by)
    about_it = (*about, each.resolved_by, each.reason)
    for seat in each.seats:
        amounts = (seat.was, seat.now, seat.move, seat.written_off, each.to_move.get(seat.seat, 0))
        yield (*about_it, str(seat.seat), *map(to_major, amounts), "")
    if not each.seats:
        yield (*about_it, *[""] * 6, to_major(each.facts["house_net"]) if "house_net" in each.facts else "")


def in_words(each: Adjustment, currency: str) -> str:
    kind = {"stack": "stack correction", "payout": "approval of a payout"}.get(each.kind, each.kind.replace("_", " "))
    said = f"{kind.capitalize()} by {each.by}"
    if each.status == "pending":
        return f"{said}: it waits for a second supervisor, and counts nowhere yet."
    if each.status == "declined":
        return f"{said}: declined by {each.resolved_by}."
    moves = (
        f" {'Pay' if seat.move > 0 else 'Recover'} {money(abs(seat.move), currency * each.for_money)} "
        f"at seat {seat.seat}: "
        f"{'still to do' if seat.seat in each.to_move else 'dealt with'}."
        for seat in each.seats
        if seat.move
    )
    return said + f", approved by {each.resolved_by}" * bool(each.resolved_by) + "." + "".join(moves)

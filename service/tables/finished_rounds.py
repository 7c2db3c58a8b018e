"""Finds a round that is over, and builds the views of it."""

from service.games.game import Json, Refusal
from service.games.shapes import Record, is_withdrawn
from service.journal.rounds import money_by_seat
from service.ledger.closed import ClosedRound, closed_round
from service.ledger.events.rounds import RoundCorrected
from service.ledger.ledger import Ledger


def require_closed(ledger: Ledger, table: str, number: int) -> ClosedRound:
    """Gives a finished round. Raises Refusal if the table has none of that number."""
    closed = closed_round(ledger, table, number) if 0 < number < 2**53 else None
    if closed is None:
        raise Refusal("no_such_round", f"Table {table} has no finished round {number}.")
    return closed


def round_view(closed: ClosedRound, unturned: bool) -> Json:
    """Gives a finished round in full. The cards that were never turned over are in it only if `unturned` is set."""
    record = closed.record if unturned else closed.played_game.conceal(closed.record)
    corrections = [
        {
            "time_ms": entry.time_ms,
            "supervisor": entry.supervisor,
            "reason": entry.read(RoundCorrected).correction["reason"],
        }
        for entry in closed.corrections
    ]
    return dict(record) | {
        "table": closed.table,
        "epoch": closed.epoch,
        "round": closed.number,
        "game": closed.game,
        "mode": closed.mode,
        "rules": closed.rules,
        "on_duty": closed.dealer,
        "players": closed.players,
        "started_ms": closed.started_ms,
        "closed_ms": closed.closed_ms,
        "corrected": corrections,
        "money": [{"seat": seat, **money._asdict()} for seat, money in money_by_seat(closed).items()],
        "concealed": not unturned,
    }


def summary(number: int, mode: str, record: Record) -> Json:
    """Gives a round's result without its cards."""
    return {
        "round": number,
        "mode": mode,
        "paper": "played_at_ms" in record,
        "status": record["status"],
        "house_net": record["house_net"],
        "corrected": bool(record["corrections"]) and not is_withdrawn(record),
        "withdrawn": is_withdrawn(record),
        "seats": [{"seat": seat["seat"], "net": seat["net"], "outcome": seat["outcome"]} for seat in record["seats"]],
    }

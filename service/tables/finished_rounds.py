"""Rounds that are over: correcting one, noting a dispute, and what each role may see of one."""

from collections.abc import Iterator
from contextlib import contextmanager

from service.games.game import Json, Refusal
from service.games.shapes import Record
from service.ledger.closed import ClosedRound, closed_round
from service.ledger.entry import Draft
from service.ledger.events.notes import DisputeNoted
from service.ledger.ledger import Ledger
from service.ledger.notes import Notes
from service.tables.commands import Caller, NoteDispute


def require_closed(ledger: Ledger, table: str, number: int) -> ClosedRound:
    if 0 < number < 2**53 and (closed := closed_round(ledger, table, number)):
        return closed
    raise Refusal("no_such_round", f"Table {table} has no finished round {number}.")


@contextmanager
def note_set_aside(
    notes: Notes, table: str, command_id: str, kind: str, fields: Json, caller: Caller
) -> Iterator[Json]:
    """Gives a command's fields, with a dispute's note replaced by its digest. The words go in the personal file.

    A table does this outside its lock, so that a slow or failed personal file holds up no play.
    """
    if kind != "note_dispute" or not caller.supervisor:  # without one it is refused, and nothing is stored
        yield fields
        return
    dispute = NoteDispute.model_validate(fields)
    with notes.keeping(dispute.note, table, command_id) as digest:
        yield {"target_round": dispute.target_round, "note_sha256": digest}


def note_dispute(ledger: Ledger, table: str, fields: Json) -> Draft:
    """Makes a dispute's entry from the fields that `note_set_aside` gave. It belongs to the round that it is about."""
    disputed = require_closed(ledger, table, fields["target_round"])
    return Draft.of(DisputeNoted(note="", note_sha256=fields["note_sha256"]), disputed.number)


def round_view(closed: ClosedRound, unturned: bool) -> Json:
    record = closed.record if unturned else closed.played_game.conceal(closed.record)
    corrections = [
        {"time_ms": entry.time_ms, "supervisor": entry.supervisor, "reason": entry.data["correction"]["reason"]}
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
        "concealed": not unturned,
    }


def summary(number: int, record: Record) -> Json:
    """A round's result without its cards."""
    seats = [{"seat": seat["seat"], "net": seat["net"], "outcome": seat["outcome"]} for seat in record["seats"]]
    result = {"status": record["status"], "house_net": record["house_net"], "corrected": bool(record["corrections"])}
    return {"round": number, **result, "seats": seats}

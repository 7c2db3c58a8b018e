"""Notes a dispute about a finished round. The ledger gets only the note's digest, so that its words can be erased."""

from collections.abc import Iterator
from contextlib import contextmanager

from service.games.game import Json, Refusal
from service.ledger.entry import Draft
from service.ledger.events.notes import DisputeNoted
from service.ledger.ledger import Ledger
from service.ledger.notes import Notes
from service.ledger.once import is_recent, is_retyped
from service.tables.commands import Caller, NoteDispute
from service.tables.context import CommandContext, TableWrite
from service.tables.finished_rounds import require_closed


@contextmanager
def note_set_aside(
    ledger: Ledger, notes: Notes, table: str, command_id: str, kind: str, fields: Json, caller: Caller
) -> Iterator[Json]:
    """Gives a command's fields, with a dispute's note replaced by its digest. The words go in the personal file.

    A table does this outside its lock, so that a slow or failed personal file holds up no play.
    """
    if kind != "note_dispute" or not caller.supervisor:  # without one it is refused, and nothing is stored
        yield fields
        return
    dispute = NoteDispute.model_validate(fields)
    for earlier in ledger.round_entries(table, dispute.target_round, DisputeNoted.type):
        is_own = earlier.supervisor == caller.supervisor and is_recent(earlier)
        # A command that is sent again is answered as before, so only one with a new id is refused.
        if is_own and is_retyped(dispute.note, notes.text(earlier)) and not ledger.receipt(table, command_id):
            raise Refusal("repeated", f"That dispute is on record for round {dispute.target_round} already.")
    with notes.keeping(dispute.note, table, command_id) as digest:
        yield {"target_round": dispute.target_round, "note_sha256": digest}


def note_dispute(context: CommandContext, fields: Json) -> TableWrite:
    """Gives a dispute's write, from the fields that `note_set_aside` gave. It belongs to the disputed round."""
    disputed = require_closed(context.ledger, context.table, fields["target_round"])
    noted = DisputeNoted(note="", note_sha256=fields["note_sha256"])
    return TableWrite(context.round, [Draft.of(noted, disputed.number)], context.caller)

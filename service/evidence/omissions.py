"""What a selection of the ledger lacks because it is still secret. None of this depends on a card."""

from collections.abc import Iterable, Iterator

from service.basics.formatting import counted
from service.evidence.snapshot import Snapshot
from service.evidence.trials import Trial, statements_of
from service.ledger.closed import ClosedRound, closed_round
from service.ledger.entry import Entry
from service.ledger.events.reporting import TrialDeclared
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.ledger.ledger import Ledger
from service.ledger.round_filter import RoundFilter

_MOST_NAMED = 10


def held_back(snapshot: Snapshot, selected: RoundFilter, mode: str, trial: Trial | None) -> Iterator[str]:
    """Gives a note on each part of a selection that the snapshot does not yet disclose."""
    wanted = _in_mode(selected, mode)
    if snapshot.is_held_back:
        yield from _after_as_of(snapshot, wanted, trial)
    for table in filter(wanted.has_table, snapshot.tables):
        if snapshot.as_of_at(table) < snapshot.as_of:
            yield from _after_hidden_hand(snapshot, wanted, table)
        waiting = [closed for closed in _waiting_for_deck(snapshot, table) if wanted.has_closed(closed)]
        if waiting:
            yield f"Left out until the deck that was waiting in the shuffler is dealt: {_named(waiting)}."


def concealed_hands(snapshot: Snapshot, selected: RoundFilter, mode: str) -> Iterator[str]:
    """Gives the note for an export that shows the cards of games between players, made from a ConcealedSnapshot."""
    closings = [closing for rounds in snapshot.hidden_hands.by_table.values() for closing in rounds.values()]
    hands = map(ClosedRound.of, snapshot.ledger.with_ids(closings))
    concealed = list(filter(_in_mode(selected, mode).has_closed, hands))
    if concealed:
        yield f"Given without their unturned cards, until the delay on those has passed: {_named(concealed)}."


def _in_mode(selected: RoundFilter, mode: str) -> RoundFilter:
    """Gives the filter for rounds that may belong to a selection. Their outcome is not asked, since it may change."""
    return selected.for_any_outcome()._replace(mode=mode)


def _after_as_of(snapshot: Snapshot, wanted: RoundFilter, trial: Trial | None) -> Iterator[str]:
    """Gives the notes for a snapshot whose as-of event was moved back by the delay."""
    ledger = snapshot.ledger
    closings = ledger.entries(RoundClosed.type, after=snapshot.as_of)
    rounds = sum(wanted.has_closed(ClosedRound.of(closing)) for closing in closings)
    later = f"All that came after event {snapshot.as_of} is left out until the delay on unturned cards has passed"
    yield f"{later}, with {counted(rounds, 'round')} of this selection." if rounds else f"{later}."
    corrections = ledger.entries(RoundCorrected.type, after=snapshot.as_of)
    yield from _corrected_since(_rounds_of(ledger, corrections, wanted), snapshot.as_of)
    if trial:
        last_statement = statements_of(ledger.entries(TrialDeclared.type), trial.name)[-1]
        if Trial.declared_in(last_statement) != trial:
            yield "The trial has been amended since, and is taken here as it stood before."


def _after_hidden_hand(snapshot: Snapshot, wanted: RoundFilter, table: str) -> Iterator[str]:
    """Gives the notes for a table whose chain stops before a hand that is within the delay."""
    table_as_of = snapshot.as_of_at(table)

    def rounds_with(event_type: str) -> list[ClosedRound]:
        later = snapshot.ledger.entries(event_type, after=table_as_of, as_of=snapshot.as_of)
        return _rounds_of(snapshot.ledger, (entry for entry in later if entry.chain == table), wanted)

    left_out = rounds_with(RoundClosed.type)
    if left_out:
        yield f"Left out until the delay on unturned cards has passed: {_named(left_out)}."
    yield from _corrected_since(rounds_with(RoundCorrected.type), table_as_of)


def _waiting_for_deck(snapshot: Snapshot, table: str) -> list[ClosedRound]:
    """Gives the rounds that were closed after the last one that a table may disclose."""
    last_disclosable = snapshot.last_closings.get(table)
    newest_first = []
    for closing in snapshot.ledger.chain_back(table, RoundClosed.type, as_of=snapshot.as_of_at(table)):
        if closing == last_disclosable:
            break
        newest_first.append(ClosedRound.of(closing))
    return newest_first[::-1]


def _rounds_of(ledger: Ledger, entries: Iterable[Entry], wanted: RoundFilter) -> list[ClosedRound]:
    """Gives the wanted rounds to which these entries belong, each once."""
    places = dict.fromkeys((entry.chain, entry.round or 0) for entry in entries)
    rounds = (closed_round(ledger, table, number) for table, number in places)
    return [closed for closed in rounds if closed and wanted.has_closed(closed)]


def _corrected_since(corrected: list[ClosedRound], as_of: int) -> Iterator[str]:
    given = [closed for closed in corrected if closed.closed_id <= as_of]
    if given:
        yield f"Corrected since, but given here without that correction: {_named(given)}."


def _named(rounds: list[ClosedRound]) -> str:
    names = ", ".join(f"{closed.table} round {closed.number}" for closed in rounds[:_MOST_NAMED])
    if len(rounds) > _MOST_NAMED:
        return f"{names} and {len(rounds) - _MOST_NAMED:,} more"
    return names

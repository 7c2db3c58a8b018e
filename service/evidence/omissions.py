"""What a selection of the ledger lacks because it is still secret. None of this depends on a card."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from operator import ne

from service.basics.formatting import counted
from service.evidence.selection import RoundFilter
from service.evidence.snapshot import Snapshot
from service.evidence.trials import Trial, statements_of
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED, ClosedRound, closed_round
from service.ledger.events.reporting import TrialDeclared

_MOST_NAMED = 10


def held_back(snapshot: Snapshot, bounds: RoundFilter, mode: str, trial: Trial | None) -> Iterator[str]:
    ledger, as_of = snapshot.ledger, snapshot.as_of

    def is_selected(closed: ClosedRound | None) -> bool:
        return bool(closed and closed.mode == mode and _may_be_within(bounds, closed))

    if snapshot.is_held_back:
        rounds = sum(is_selected(ClosedRound.of(entry)) for entry in ledger.entries(ROUND_CLOSED, after=as_of))
        places = dict.fromkeys(
            (entry.chain, entry.round or 0) for entry in ledger.entries(ROUND_CORRECTED, after=as_of)
        )
        corrected = [closed for place in places if (closed := closed_round(ledger, *place)) and is_selected(closed)]
        later = f"All that came after event {as_of} is left out until the delay on unturned cards has passed"
        yield f"{later}, with {counted(rounds, 'round')} of this selection." if rounds else f"{later}."
        if old := [closed for closed in corrected if closed.closed_id <= as_of]:
            yield f"Corrected since, but given here without that correction: {_named(old)}."
        if trial and Trial.declared_in(statements_of(ledger.entries(TrialDeclared.type), trial.name)[-1]) != trial:
            yield "The trial has been amended since, and is taken here as it stood before."
    for table in filter(bounds.has_table, snapshot.tables):
        table_as_of = snapshot.as_of_at(table)
        if table_as_of < as_of:
            yield from _stopped_early(snapshot, table, is_selected)
        is_later = partial(ne, snapshot.last_closings.get(table))
        later_closings = takewhile(is_later, ledger.chain_back(table, ROUND_CLOSED, as_of=table_as_of))
        if waiting := [*filter(is_selected, map(ClosedRound.of, later_closings))]:
            yield f"Left out until the deck that was waiting in the shuffler is dealt: {_named(waiting[::-1])}."


def concealed_hands(snapshot: Snapshot, bounds: RoundFilter, mode: str) -> Iterator[str]:
    """For an export that shows the cards of games between players, and was made from a ConcealedSnapshot."""
    closings = [closing for rounds in snapshot.hidden_hands.by_table.values() for closing in rounds.values()]
    hands = map(ClosedRound.of, snapshot.ledger.with_ids(closings))
    selected = [each for each in hands if each.mode == mode and _may_be_within(bounds, each)]
    if selected:
        yield f"Given without their unturned cards, until the delay on those has passed: {_named(selected)}."


def _may_be_within(bounds: RoundFilter, closed: ClosedRound) -> bool:
    """A sieve is not asked, since it would need the round's corrections."""
    return bounds._replace(sieves=()).has_closed(closed)


def _stopped_early(snapshot: Snapshot, table: str, is_selected: Callable[[ClosedRound | None], bool]) -> Iterator[str]:
    """What a table's chain lacks, where it stops before a hand that is within the delay."""
    ledger, table_as_of = snapshot.ledger, snapshot.as_of_at(table)

    def rounds_with(event_type: str) -> list[ClosedRound]:
        later = ledger.entries(event_type, after=table_as_of, as_of=snapshot.as_of)
        numbers = dict.fromkeys(entry.round or 0 for entry in later if entry.chain == table)
        rounds = (closed_round(ledger, table, number) for number in numbers)
        return [closed for closed in rounds if closed and is_selected(closed)]

    if left_out := rounds_with(ROUND_CLOSED):
        yield f"Left out until the delay on unturned cards has passed: {_named(left_out)}."
    if corrected := [closed for closed in rounds_with(ROUND_CORRECTED) if closed.closed_id <= table_as_of]:
        yield f"Corrected since, but given here without that correction: {_named(corrected)}."


def _named(rounds: list[ClosedRound]) -> str:
    names = ", ".join(f"{closed.table} round {closed.number}" for closed in rounds[:_MOST_NAMED])
    return names + f" and {len(rounds) - _MOST_NAMED:,} more" * (len(rounds) > _MOST_NAMED)

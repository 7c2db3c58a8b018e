"""Checks the journal of chips against the list of chips to move.

The journal is worked out from results that are checked elsewhere, and its accounts add up to zero by construction.
But what it says is owed at a seat, and what the screens list to be moved there, come from different fields. A tick
that names the wrong round, or a debt that is struck off the list and not taken over, sets the two apart.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from service.evidence.verify.chains import BadEvent
from service.evidence.verify.replay import UNPLAYABLE
from service.evidence.verify.withdrawals import EntriesOfRounds, RoundKey
from service.journal.rounds import money_by_seat
from service.ledger.adjustments import Adjustments
from service.ledger.closed import MONEY_STEPS, ClosedRound
from service.ledger.entry import Entry
from service.ledger.events.adjustments import AdjustmentMade, AdjustmentStep, ChipsMoved
from service.ledger.events.rounds import RoundClosed, RoundCorrected


class OwedCheck:
    """Notes the rounds whose debts may have changed, and checks them at the end."""

    def __init__(self, known: Adjustments) -> None:
        """`known` is kept up to date by the caller."""
        self._known = known
        self._steps: dict[RoundKey, list[Entry]] = defaultdict(list)
        self._changed_by: dict[RoundKey, Entry] = {}  # the latest entry that bears on each round's debts

    def trust(self, entry: Entry) -> None:
        """Takes a step from before a checkpoint. Its round is checked only if something has changed since."""
        if entry.type in MONEY_STEPS:
            self._steps[entry.chain, entry.read(AdjustmentStep).round].append(entry)

    def take(self, entry: Entry) -> None:
        self.trust(entry)
        for number in self._rounds_changed_by(entry):
            self._changed_by[entry.chain, number] = entry

    def _rounds_changed_by(self, entry: Entry) -> list[int | None]:
        match event := entry.event:
            case RoundCorrected():
                return [entry.round]
            case ChipsMoved():
                rounds = [event.round]
                adjustments = [event.adjustment]
            case AdjustmentMade():
                rounds = [event.shown.round] if any(seat.move for seat in event.shown.seats) else []
                adjustments = [each["adjustment"] for each in event.shown.facts.get("replaces", ())]
            case _:
                return []
        keys = [(entry.chain, adjustment) for adjustment in adjustments]
        return rounds + [self._known[key].round for key in keys if key in self._known]

    def check_end(self, results: Mapping[RoundKey, Sequence[Entry]], entries_of_rounds: EntriesOfRounds) -> int:
        """Says how many rounds it checked. `results` has the closing and corrections of those already read."""
        listed: dict[RoundKey, Counter[int]] = defaultdict(Counter)
        for adjustment in self._known.values():
            listed[adjustment.table, adjustment.round].update(adjustment.to_move)
        versions = {**results, **self._read(self._changed_by.keys() - results.keys(), entries_of_rounds)}
        checked = [key for key in self._changed_by if key in versions]
        for key in checked:
            self._check_round(key, versions[key], listed[key])
        return len(checked)

    def _read(self, rounds: set[RoundKey], entries_of_rounds: EntriesOfRounds) -> dict[RoundKey, list[Entry]]:
        results = defaultdict(list)
        for entry in entries_of_rounds(rounds) if rounds else ():
            key = (entry.chain, entry.round)
            is_result = entry.type in (RoundClosed.type, RoundCorrected.type)
            if is_result and entry.id < self._changed_by[key].id:  # tables may have played on since
                results[key].append(entry)
        return results

    def _check_round(self, key: RoundKey, versions: Sequence[Entry], listed: Counter[int]) -> None:
        closing, *corrections = versions
        try:
            seats = money_by_seat(ClosedRound.of(closing, [*corrections, *self._steps[key]]))
        except UNPLAYABLE:
            raise BadEvent(self._changed_by[key], "cannot be entered in the journal") from None
        for seat in sorted(seats.keys() | listed.keys()):
            owed = seats[seat].owed if seat in seats else 0
            if owed != listed[seat]:
                problem = f"leaves the chips to move at seat {seat} of round {closing.round} at odds with the journal"
                raise BadEvent(self._changed_by[key], problem)

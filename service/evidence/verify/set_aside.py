"""Checks the rounds that were set aside. Their play is not replayed, since it cannot be, and it counts nowhere.

Each must have been signed for, and its table must have gone on with the stacks and the arrangements that it had.
"""

from collections.abc import Iterable, Iterator, Sequence

from service.evidence.verify.chains import BadEvent
from service.evidence.verify.replay import UNPLAYABLE, SetAsideRounds
from service.evidence.verify.withdrawals import UNMET, EntriesOfRounds
from service.games.stacks import StackMove
from service.ledger.entry import Entry
from service.ledger.events.adjustments import AdjustmentMade
from service.ledger.events.rounds import RoundOpened
from service.ledger.events.table import RoundSetAside, StackMoved
from service.tables.adjustments.set_aside import corrections_of
from service.tables.rounds import Round, split_at_set_aside
from service.tables.salvage import arrangements_after, booked_stacks, last_opening


def set_aside_rounds(entries: Iterable[Entry]) -> SetAsideRounds:
    return {(entry.chain, entry.round): entry.seq for entry in entries if entry.type == RoundSetAside.type}


class SetAsideCheck:
    """Gathers a history's rounds that were set aside, and raises BadEvent for one that is not as it was signed for."""

    TYPES = frozenset({AdjustmentMade.type, RoundSetAside.type})

    def __init__(self) -> None:
        self._awaited: dict[str, Entry] = {}  # by table: an `adjustment_made` whose setting aside has yet to come
        self._signed: list[tuple[Entry, Entry]] = []  # each `adjustment_made`, with its `round_set_aside`

    def take(self, entry: Entry) -> None:
        if entry.type == RoundSetAside.type:
            if entry.chain not in self._awaited:
                raise BadEvent(entry, "sets a round aside for no adjustment")
            self._signed.append((self._awaited.pop(entry.chain), entry))
        elif entry.type == AdjustmentMade.type and entry.hash and _signs_for_setting_aside(entry):
            self._awaited[entry.chain] = entry

    def check_end(self, entries_of_rounds: EntriesOfRounds, *, has_every_round: bool) -> Iterator[str]:
        """Gives a line on each round that was set aside."""
        if has_every_round:
            for made in self._awaited.values():
                raise BadEvent(made, UNMET)
        for made, set_aside in self._signed:
            entries = list(entries_of_rounds([(set_aside.chain, set_aside.round)]))
            try:
                is_as_signed = _is_as_signed(made, set_aside, entries)
            except UNPLAYABLE:
                is_as_signed = False
            if not is_as_signed:
                raise BadEvent(set_aside, f"is not what was signed for in event {made.id}")
            yield (
                f"Round {set_aside.round} of table {set_aside.chain} was set aside in event {set_aside.id} and begun "
                "afresh. Its play before that counts nowhere, and was not played again."
            )


def _signs_for_setting_aside(made: Entry) -> bool:
    return made.is_readable and made.read(AdjustmentMade).shown.kind == "set_aside"


def _is_as_signed(made: Entry, set_aside: Entry, entries: Sequence[Entry]) -> bool:
    shown = made.read(AdjustmentMade).shown
    if (shown.round, shown.reason) != (set_aside.round, set_aside.read(RoundSetAside).reason):
        return False
    bookings = [entry.read(StackMoved) for entry in entries if made.seq < entry.seq < set_aside.seq]
    if [StackMove(each.kind, each.seat, each.amount) for each in bookings] != corrections_of(shown.seats):
        return False
    (opening,) = (entry for entry in entries if entry.seq == set_aside.seq + 1)
    fresh = Round.opened(opening.round or 0, opening.read(RoundOpened))
    if fresh.stacks != {each.seat: each.now for each in shown.seats if each.now}:
        return False

    _, before = split_at_set_aside([entry for entry in entries if entry.seq < made.seq])
    opened, since = last_opening(before)
    if opened is None:  # nothing is left to compare with
        return True
    has_its_stacks = booked_stacks(opened, since) == {each.seat: each.was for each in shown.seats if each.was}
    return has_its_stacks and arrangements_after(opened.arrangements, since) == fresh.arrangements

"""Checks that each withdrawal from paper takes back its whole entry, and nothing else.

A bundle may hold only some of a sheet's rounds. Then each round that it holds is checked, and the sums are not.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

from service.evidence.verify.chains import BadEvent
from service.evidence.verify.replay import UNPLAYABLE, require_same
from service.games.shapes import is_withdrawn
from service.journal.paper import totals_transfers
from service.journal.rounds import round_transfers
from service.journal.transfers import house_win
from service.ledger.closed import MONEY_STEPS, ClosedRound, round_of
from service.ledger.entry import Entry
from service.ledger.events.adjustments import AdjustmentMade, AdjustmentSummary
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.tables.adjustments.paper_withdrawal import withdrawing
from service.tables.commands import MOST_PAPER_ROUNDS

RoundKey = tuple[str, int | None]
EntriesOfRounds = Callable[[Collection[RoundKey]], Iterable[Entry]]
"""A function that gives all the entries of some rounds, each round's in order."""

UNMET = "was signed for, but what was written with it is missing"


class WithdrawalCheck:
    """Follows a history's withdrawals, and raises BadEvent for one that is wrong."""

    def __init__(self) -> None:
        self._steps: dict[RoundKey, list[Entry]] = defaultdict(list)  # those that bear on each round's money
        self._sheet_sizes: dict[tuple[str, int], int] = {}  # in rounds, by table and entry
        self._withdrawn: set[tuple[str, int]] = set()  # entries, by table
        self._of_rounds: list[Entry] = []  # each is an `adjustment_made`
        self._of_totals: dict[str, Entry] = {}  # by table, until its reversal follows
        self._totals: dict[tuple[str, int], PaperTotalsEntered] = {}  # by table and entry
        self._corrections: dict[RoundKey, Entry] = {}  # each round's first that says it is withdrawn

    def trust(self, entry: Entry) -> None:
        """Remembers what later withdrawals are judged by."""
        if entry.type in MONEY_STEPS:
            self._steps[entry.chain, round_of(entry)].append(entry)
        if entry.type == AdjustmentMade.type:
            shown = entry.read(AdjustmentMade).shown
            if shown.kind in ("paper_round", "paper_day"):
                self._sheet_sizes[entry.chain, entry.seq] = shown.facts.get("rounds", 1)
            elif _is_withdrawal(shown):
                self._withdrawn.add((entry.chain, shown.facts["entry"]))

    def take(self, entry: Entry) -> None:
        match event := entry.event:
            case AdjustmentMade() if _is_withdrawal(event.shown):
                self._take_withdrawal(entry, event.shown)
            case PaperTotalsEntered() if event.withdrawn:
                self._take_reversal(entry, event)
            case PaperTotalsEntered():
                self._totals[entry.chain, entry.seq] = event
            case RoundCorrected() if is_withdrawn(event.record):
                self._corrections.setdefault((entry.chain, entry.round), entry)
        self.trust(entry)

    def _take_withdrawal(self, made: Entry, shown: AdjustmentSummary) -> None:
        named = made.chain, shown.facts["entry"]
        if named in self._withdrawn:
            raise BadEvent(made, "withdraws an entry that was withdrawn before")
        if shown.facts["of"] == "totals":
            if made.chain in self._of_totals:
                raise BadEvent(self._of_totals[made.chain], UNMET)
            self._of_totals[made.chain] = made
            return
        if len(_rounds_of(made)) != self._sheet_sizes.get(named, shown.facts["rounds"]):
            raise BadEvent(made, "does not withdraw the whole of its entry")
        self._of_rounds.append(made)

    def _take_reversal(self, entry: Entry, reversal: PaperTotalsEntered) -> None:
        made = self._of_totals.pop(entry.chain, None)
        if made is None:
            raise BadEvent(entry, "withdraws totals, and nobody signed for that")
        facts = made.read(AdjustmentMade).shown.facts
        signed_for = facts["from_ms"], facts["to_ms"], facts["house_net"]
        booked = reversal.from_ms, reversal.to_ms, house_win(totals_transfers(entry))
        if not reversal.reversal or booked != signed_for:
            raise BadEvent(entry, f"is not what was signed for in event {made.id}")
        totals = self._totals.get((entry.chain, facts["entry"]))  # a checkpoint may have come between
        if totals and totals.reversed(reversal.reason, withdrawn=True) != reversal:
            raise BadEvent(entry, "does not reverse the totals that it withdraws")

    def check_end(self, entries_of_rounds: EntriesOfRounds, *, has_every_round: bool) -> None:
        """Makes each withdrawal of rounds again, from the rounds as they stood before it."""
        for made in self._of_totals.values():
            raise BadEvent(made, UNMET)
        played: dict[RoundKey, list[Entry]] = defaultdict(list)
        wanted = {key for made in self._of_rounds for key in _rounds_of(made)} | self._corrections.keys()
        for entry in entries_of_rounds(wanted) if wanted else ():
            played[entry.chain, entry.round].append(entry)
        for made in self._of_rounds:
            try:
                self._check_rounds(made, played, has_every_round)
            except UNPLAYABLE:
                raise BadEvent(made, "is a withdrawal that cannot be made") from None
        for key, correction in self._corrections.items():
            if not is_withdrawn(self._as_it_stood(played[key], correction).record):
                raise BadEvent(correction, "withdraws a round, and nobody signed for that")

    def _check_rounds(self, made: Entry, played: dict[RoundKey, list[Entry]], has_every_round: bool) -> None:
        shown = made.read(AdjustmentMade).shown
        facts = shown.facts
        keys = _rounds_of(made)
        held = [key for key in keys if played[key]]
        is_whole = len(held) == len(keys)
        if has_every_round and not is_whole:
            raise BadEvent(made, UNMET)
        if played[keys[0]] and not _begins_entry(played[keys[0]], facts["entry"]):
            raise BadEvent(made, "withdraws other rounds than those of its entry")

        win = 0
        for key in held:
            closed = self._as_it_stood(played[key], made)
            if not facts["from_ms"] <= closed.record.get("played_at_ms", 0) <= facts["to_ms"]:
                raise BadEvent(made, f"withdraws round {closed.number}, which is not of its entry")
            correction = self._corrections.pop(key, None)
            if correction is None or correction.time_ms != made.time_ms:
                raise BadEvent(made, UNMET)
            require_same(correction, withdrawing(closed, shown.reason), "is not what the withdrawal gives")
            self._check_chips(made, correction)
            win += house_win(round_transfers(closed))
        if is_whole and facts["house_net"] != -win:
            raise BadEvent(made, "does not withdraw the sum that was signed for")

    def _check_chips(self, made: Entry, correction: Entry) -> None:
        """Checks that the chips which a round is left to move are those that were signed for."""
        accounts = correction.read(RoundCorrected).record["corrections"][-1]["seats"]
        booked = [[correction.round, account["seat"], -account["paid"]] for account in accounts if account["paid"]]
        to_move = made.read(AdjustmentMade).shown.facts["to_move"]
        signed_for = [move for move in to_move if move[0] == correction.round]
        is_listed = any(made.id < step.id < correction.id for step in self._steps[correction.chain, correction.round])
        if booked != signed_for or (booked and not is_listed):
            raise BadEvent(correction, f"is not what was signed for in event {made.id}")

    def _as_it_stood(self, of_round: list[Entry], before: Entry) -> ClosedRound:
        closing = next(entry for entry in of_round if entry.type == RoundClosed.type)
        later = [*of_round, *self._steps[closing.chain, closing.round]]
        return ClosedRound.of(closing, [entry for entry in later if entry.id < before.id])


def _is_withdrawal(shown: AdjustmentSummary) -> bool:
    """Whether it is a whole withdrawal, and not the part of one that lists a round's chips."""
    return shown.kind == "paper_withdrawal" and shown.round is None


def _rounds_of(made: Entry) -> list[RoundKey]:
    facts = made.read(AdjustmentMade).shown.facts
    first = facts["first_round"]
    return [(made.chain, number) for number in range(first, first + min(facts["rounds"], MOST_PAPER_ROUNDS))]


def _begins_entry(of_round: list[Entry], seq: int) -> bool:
    """Whether a round is the first of the entry that has this place in the table's chain."""
    return any(entry.seq == seq + 1 for entry in of_round)

"""What a table must not offer after a restore, until a supervisor has said whether it was already done.

A restore states the doubts in a `RestoreNoted`, and each answer is a `RestoreChecked`. Only a doubt about the round in
play stops the table. The others outlast a round, and hold back only the chips that they are about.
"""

from collections.abc import Mapping
from typing import NamedTuple

from service.games.game import NEEDS_SUPERVISOR, Context, Json, Refusal
from service.games.money import Money
from service.games.observations import Fault
from service.games.stacks import GameWithStacks
from service.ledger.adjustments import Adjustment
from service.ledger.entry import Entry
from service.ledger.events.table import RestoreChecked, RestoreNoted
from service.ledger.ledger import Ledger
from service.tables.rounds import Round

RESTORE_EVENTS = (RestoreNoted.type, RestoreChecked.type)
UNCHECKED = "restore_unchecked"
"""The code of a refusal that a supervisor's answer would lift."""

_RESTORED = Fault("restored", "Records were lost. Was this round already paid?")


def as_held(current: Round) -> Round:
    """Gives a round as the screens see it while it is in doubt: held, so that they show no pay.

    The hold is never stored, since it would make the table forget a result that the answer may need.
    """
    for event in current.game.observe(current.state, _RESTORED, Context()):
        current = current.after(event, 0)
    return current


def has_stakes(current: Round) -> bool:
    """Whether a round could have gone on to be paid."""
    hold = current.game.view(as_held(current).state)["hold"]
    return hold is not None and hold["code"] == _RESTORED.code


def is_ready_to_finish(current: Round) -> bool:
    """Whether a round's whole result is on record."""
    return current.game.check(current.state, "finish", True) is None


class RestoreDoubts(NamedTuple):
    """One table's open questions."""

    round: bool = False  # whether the round in play may have been paid
    paid_seats: frozenset[int] = frozenset()  # those of this round that a supervisor says were paid
    stacks_since: int = 0  # the round from which the stacks are in doubt, or 0 if they are not
    last_stacks: Mapping[int, Money] | None = None  # as the replaced ledger had them, if it tells
    cashed_out: Mapping[int, Money] = {}  # by seat, as that ledger tells
    adjustments: frozenset[str] = frozenset()  # those whose chips may have moved
    last_kept_round: int = 0  # up to this one, a correction may repeat a lost one whose chips have moved
    not_moved: frozenset[str] = frozenset()  # the adjustments for which a supervisor has ruled that out

    @classmethod
    def before_round(cls, ledger: Ledger, table: str, number: int) -> "RestoreDoubts":
        """Gives the doubts that a round inherits."""
        clauses = "INDEXED BY events_by_type WHERE type IN (?, ?) AND chain = ? AND round < ? ORDER BY id"
        doubts = cls()
        for entry in ledger.select(clauses, *RESTORE_EVENTS, table, number):
            doubts = doubts.after(entry)
        return doubts.in_next_round()

    def in_next_round(self) -> "RestoreDoubts":
        return self._replace(round=False, paid_seats=frozenset())

    def covers(self, adjustment: Adjustment) -> bool:
        """Whether an adjustment's chips may have been moved in the lost time."""
        if adjustment.id in self.adjustments:
            return True
        is_of_kept_round = 0 < (adjustment.round or 0) <= self.last_kept_round
        return is_of_kept_round and bool(adjustment.to_move) and adjustment.id not in self.not_moved

    def after(self, entry: Entry) -> "RestoreDoubts":
        """Gives the doubts once an entry of RESTORE_EVENTS has been stored."""
        match event := entry.event:
            case RestoreNoted():
                return self._with_noted(event, entry.round or 0)
            case RestoreChecked(answer="not_paid") if self.stacks_since == entry.round:
                return self._replace(round=False)._without_stacks()  # nobody cashes out during a hand
            case RestoreChecked(answer="stacks_counted"):
                return self._without_stacks()
            case RestoreChecked(answer="not_moved"):
                answered = {event.adjustment}
                return self._replace(adjustments=self.adjustments - answered, not_moved=self.not_moved | answered)
            case RestoreChecked():
                return self._replace(round=False, paid_seats=self.paid_seats.union(event.seats))
        return self

    def _with_noted(self, noted: RestoreNoted, number: int) -> "RestoreDoubts":
        doubts = self._replace(round=self.round or noted.round, adjustments=self.adjustments.union(noted.adjustments))
        if noted.earlier_rounds:
            doubts = doubts._replace(last_kept_round=number - 1)
        if not noted.stacks:
            return doubts
        since = self.stacks_since or number
        return doubts._replace(stacks_since=since, last_stacks=noted.last_stacks, cashed_out=noted.cashed_out)

    def _without_stacks(self) -> "RestoreDoubts":
        return self._replace(stacks_since=0, last_stacks=None, cashed_out={})

    def refusal(self, current: Round, kind: str, supervised: bool) -> Refusal | None:
        """Says why one of the game's commands must wait for an answer, if it must."""
        game = current.game
        if self.round and kind != "void":
            code = UNCHECKED if supervised else NEEDS_SUPERVISOR
            return Refusal(code, "Records were lost. A supervisor must first say whether this round was already paid.")
        cashes_out = isinstance(game, GameWithStacks) and kind == game.cash_out
        are_known_to_be_wrong = self.last_stacks is not None
        return self.stacks_refusal() if cashes_out or are_known_to_be_wrong else None

    def stacks_refusal(self) -> Refusal | None:
        if not self.stacks_since:
            return None
        return Refusal(UNCHECKED, "Records were lost. A supervisor must first check the stacks.")

    def view(self, current: Round) -> Json | None:
        """Gives what the screens ask about the round and the stacks, or None if there is nothing to say."""
        if not (self.round or self.paid_seats or self.stacks_since):
            return None
        return {
            "round": self.round,
            "result_known": self.round and is_ready_to_finish(current),
            "paid_seats": sorted(self.paid_seats),
            "stacks": bool(self.stacks_since),
            "last_stacks": None if self.last_stacks is None else _by_seat(self.last_stacks),
            "cashed_out": _by_seat(self.cashed_out),
        }


def _by_seat(amounts: Mapping[int, Money]) -> dict[str, Money]:
    return {str(seat): amount for seat, amount in sorted(amounts.items())}

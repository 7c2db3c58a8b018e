"""What stays in sight at a table: pending adjustments, chips still to move, and a payout that waits for approval."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import to_builtins

from service.games.game import Json
from service.games.money import Money
from service.ledger.adjustments import Adjustment, follow
from service.ledger.entry import Entry
from service.ledger.events.adjustments import ADJUSTMENT_EVENTS, AdjustmentSummary
from service.ledger.events.rounds import RoundClosed
from service.ledger.events.table import PayoutWithheld, RoundSetAside, RulingCounted, RulingNoted
from service.ledger.login_holders import LoginHolders
from service.tables.debtors import Debtors
from service.tables.restore_doubts import RESTORE_EVENTS, RestoreDoubts
from service.tables.rulings import Rulings

MOST_LISTED = 20

_LISTED_FIELDS = ("id", "table", "status", "by", "time_ms", "resolved_by", *AdjustmentSummary.__struct_fields__)


class Outstanding(NamedTuple):
    """A table's unfinished business. The open adjustments and some doubts outlast a round. The rest ends with it."""

    open: Sequence[Adjustment] = ()  # those that are pending, or have chips to move
    withheld_above: Money | None = None  # the threshold under which a payout of this round first had to wait
    restore: RestoreDoubts = RestoreDoubts()
    rulings: Rulings = Rulings()
    is_unplayable: bool = False  # whether the round cannot be worked out, so that a blank one is shown
    is_unreadable: bool = False  # whether the open adjustments and the doubts cannot be worked out either

    def after(self, entry: Entry, reopened: Sequence[Adjustment] = ()) -> "Outstanding":
        """Gives what is outstanding once an entry has been stored. It may undo a tick of one of those `reopened`."""
        if entry.type in ADJUSTMENT_EVENTS:
            known = {(each.table, each.id): each for each in (*reopened, *self.open)}
            follow(known, entry)
            still_open = [each for each in known.values() if each.is_open]
            return self._replace(open=sorted(still_open, key=lambda each: each.first.seq))
        if entry.type == PayoutWithheld.type:
            return self._replace(withheld_above=entry.read(PayoutWithheld).above)
        if entry.type == RulingNoted.type:
            return self._replace(rulings=self.rulings.with_noted(entry.read(RulingNoted)))
        if entry.type == RulingCounted.type:
            return self._replace(rulings=self.rulings.with_counted(entry.read(RulingCounted)))
        if entry.type in RESTORE_EVENTS:
            return self._replace(restore=self.restore.after(entry))
        if entry.type in (RoundClosed.type, RoundSetAside.type):
            return Outstanding(self.open, restore=self.restore.in_next_round())
        return self

    @property
    def pending(self) -> list[Adjustment]:
        """The adjustments that wait for a second person."""
        return [each for each in self.open if each.status == "pending"]

    @property
    def in_doubt(self) -> dict[str, Adjustment]:
        """The adjustments, by id, whose chips may have been moved in the time that a restore lost."""
        return {each.id: each for each in self.open if self.restore.covers(each)}

    def void_waits(self, round_number: int) -> bool:
        """Whether a void of this round waits for a second person."""
        return any(each.kind == "void" and each.round == round_number for each in self.pending)

    def threshold(self, configured: Money | None) -> Money | None:
        """Gives the sum above which a payout waits. Raising the setting frees nothing that was already waiting."""
        thresholds = [each for each in (configured, self.withheld_above) if each is not None]
        return min(thresholds, default=None)

    def view(self, debtors: Debtors, holders: LoginHolders) -> Json:
        """Gives this part of the table's view. It lists the newest adjustments; the rest follow as those are done."""
        return {
            "adjustments": [self._listed(each, debtors, holders) for each in self.open[-MOST_LISTED:]],
            "adjustments_open": len(self.open),
            "restored": self.restore.view(debtors.current),
        }

    def _listed(self, adjustment: Adjustment, debtors: Debtors, holders: LoginHolders) -> Json:
        is_pending = adjustment.status == "pending"
        is_in_doubt = self.restore.covers(adjustment)
        moves = [{"seat": seat, "move": move} for seat, move in adjustment.to_move.items()]
        return {name: getattr(adjustment, name) for name in _LISTED_FIELDS} | {
            "seats": to_builtins(adjustment.seats),
            "to_move": [] if is_in_doubt else moves,
            "in_doubt": moves if is_in_doubt else [],
            **debtors.view(adjustment),
            "not_by": sorted(holders.people_behind(adjustment.by, adjustment.first.id)) if is_pending else [],
            "lapsed": adjustment.has_lapsed(debtors.current.number),
            "before_restore": is_in_doubt,
        }

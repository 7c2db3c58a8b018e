"""What stays in sight at a table: pending adjustments, chips still to move, and a payout that waits for approval."""

from collections.abc import Sequence
from typing import NamedTuple

from service.games.game import Json
from service.games.money import Money
from service.ledger.adjustments import Adjustment, Shown, follow
from service.ledger.closed import ROUND_CLOSED
from service.ledger.entry import Entry
from service.ledger.events.adjustments import ADJUSTMENT_EVENTS
from service.ledger.events.table import PayoutWithheld, RestoreNoted, RulingCounted, RulingNoted
from service.tables.adjustments.paper import ENTER_ROUND
from service.tables.adjustments.path import has_lapsed, void_waits
from service.tables.gate import allowed
from service.tables.rounds import Round
from service.tables.rulings import Rulings

MOST_LISTED = 20


class Outstanding(NamedTuple):
    epoch: int
    open: Sequence[Adjustment] = ()
    withheld_above: Money | None = None  # the threshold under which a payout of this round first had to wait
    restored: bool = False  # this round, or the stacks before it, came back from a backup
    rulings: Rulings = Rulings()

    def after(self, entry: Entry) -> "Outstanding":
        if entry.type in ADJUSTMENT_EVENTS:
            known = {(each.table, each.id): each for each in self.open}
            follow(known, entry)
            return self._replace(open=[each for each in known.values() if each.is_open])
        if entry.type == PayoutWithheld.type:
            return self._replace(withheld_above=entry.data["above"])
        if entry.type in (RulingNoted.type, RulingCounted.type):
            return self._replace(rulings=self.rulings.after(entry))
        if entry.type == RestoreNoted.type:
            return self._replace(restored=True)
        return Outstanding(self.epoch, self.open) if entry.type == ROUND_CLOSED else self

    def threshold(self, configured: Money | None) -> Money | None:
        """Raising or removing the setting releases nothing that was already waiting."""
        return min((each for each in (configured, self.withheld_above) if each is not None), default=None)

    def allowed(self, current: Round, supervised: bool, payout_waits: bool) -> list[str]:
        others = allowed(current, supervised, payout_waits)
        if void_waits(self.open, current):
            others = [kind for kind in others if kind not in current.game.paying]
        offered = {
            "enter_paper_rounds": ENTER_ROUND in others,
            "enter_paper_totals": supervised,
            "approve_adjustment": (pending := supervised and any(each.status == "pending" for each in self.open)),
            "decline_adjustment": pending,
            "chips_moved": any(each.to_move for each in self.open),
        }
        return [*others, *(kind for kind, may in offered.items() if may)]

    def view(self, current: Round) -> Json:
        """The newest come first into sight, and the rest as those are dealt with."""
        return {
            "adjustments": [self.listed(each, current) for each in self.open[-MOST_LISTED:]],
            "adjustments_open": len(self.open),
            "restored": self.restored,
        }

    def listed(self, each: Adjustment, current: Round) -> Json:
        names = ("id", "table", "status", "by", "time_ms", "resolved_by", *Shown.__annotations__)
        return {name: getattr(each, name) for name in names} | {
            "to_move": [{"seat": seat, "move": move} for seat, move in each.to_move.items()],
            "lapsed": each.status == "pending" and has_lapsed(each, current),
            "before_restore": each.first.epoch < self.epoch,
        }

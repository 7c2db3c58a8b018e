"""The one place where a table's view is built. Cards come only from the game's own `view`, the same for every role."""

from functools import cached_property
from itertools import count
from typing import NamedTuple

from service.basics.clock import now_ms
from service.basics.currency import in_currency
from service.config.settings import TableConfig
from service.games.game import Json
from service.games.money import Money
from service.games.shapes import View, with_own
from service.tables.adjustments.path import is_adjustment
from service.tables.gate import OPEN_TO_ANY_DEALER, is_watching, unapproved_payouts
from service.tables.setup import TableSetup
from service.tables.state import TableState

# Versions order the views of one run. A screen forgets them when it connects again, as the clock may have gone back.
_versions = count(now_ms() * 1000)


class TableHealth(NamedTuple):
    devices: list[Json]
    fault: str | None
    out_of_service: bool


class TableView:
    """A table at one moment. It never changes, so it is read without the table's lock and worked out only if asked."""

    def __init__(
        self, config: TableConfig, setup: TableSetup, standing: TableState, condition: TableHealth, currency: str
    ) -> None:
        current, seq, outstanding, last_round = standing
        self.round, self.changed_ms, self._setup, self._currency = current, now_ms(), setup, currency
        self.outstanding = outstanding
        self._approve_above = outstanding.threshold(config.approval_threshold(current.game.for_money(current.state)))
        self._table = {
            "table": config.id,
            "game": current.game.name,
            "title": current.game.title,
            "round": current.number,
            "seq": seq,
            "version": next(_versions),
            "mode": current.terms["mode"],
            "status": current.arrangements.status,
            "on_duty": current.arrangements.on_duty,
            "call": current.arrangements.call,
            "players": current.arrangements.players,
            "last_round": last_round,
            **condition._asdict(),
            **outstanding.view(current),
        }

    @cached_property
    def play(self) -> View:
        play = self.round.game.view(self.round.state)
        undo = play["undo"]
        return with_own(play, {"undo": in_currency(undo, self._currency)}) if undo else play

    @cached_property
    def next_limits(self) -> Json | None:
        """Limits that a supervisor has set while this round was in play."""
        arrangements, in_force = self.round.arrangements, self.round.terms["rules"].get("limits")
        coming = self._setup.terms(arrangements)["rules"].get("limits") if arrangements.limits else in_force
        return coming if coming != in_force and self._setup.game.name == self.round.game.name else None

    @cached_property
    def unapproved(self) -> dict[str, Money]:
        return unapproved_payouts(self.round, self.play, self._approve_above, self.outstanding.rulings)

    @cached_property
    def approval(self) -> Json | None:
        if not self.unapproved:
            return None
        rulings = self.outstanding.rulings
        approval: Json = {"seats": sorted(map(int, self.unapproved))}
        if rulings.uncounted(self.round, self.play).sum:
            approval["ruled_by"] = sorted(rulings.people)
        return approval

    @cached_property
    def _dealers(self) -> list[str]:
        return self.outstanding.allowed(self.round, False, bool(self.unapproved))

    @cached_property
    def _supervisors(self) -> list[str]:
        return self.outstanding.allowed(self.round, True, bool(self.unapproved))

    @cached_property
    def _adjustments(self) -> list[str]:
        return [kind for kind in self._supervisors if is_adjustment(self.round, kind)]

    def work_out(self) -> None:
        """Raises now whatever would otherwise fail on every screen that asks."""
        _ = self.play, self._dealers, self._supervisors

    def for_role(self, role: str, name: str | None = None) -> Json:
        """The view for somebody of this role. With no `name`, a dealer is taken to be the one on duty."""
        mine, more = [], []
        role = "" if self._table["out_of_service"] else role
        if name is not None and is_watching(self.round, role, name):
            mine = [kind for kind in self._dealers if kind in OPEN_TO_ANY_DEALER]
        elif role == "dealer":
            mine, more = self._dealers, [kind for kind in self._supervisors if kind not in self._dealers]
        elif role == "supervisor":
            mine = self._supervisors
        commands = {"allowed": mine, "allowed_supervised": more, "needs_preview": self._adjustments}
        own = {"approval": self.approval, "now_ms": now_ms(), "next_limits": self.next_limits}
        return {**self._table, **self.play, **commands, **own}

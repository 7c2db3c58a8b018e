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
from service.tables.adjustments.workflow import is_adjustment
from service.tables.gate import OPEN_TO_ANY_DEALER, allowed_commands, is_watching
from service.tables.large_payouts import unapproved_payouts
from service.tables.restore_doubts import as_held
from service.tables.setup import TableSetup
from service.tables.state import TableState

# Versions order the views of one run. A screen forgets them when it connects again, as the clock may have gone back.
_versions = count(now_ms() * 1000)


class TableHealth(NamedTuple):
    """The state of a table's devices and of its record."""

    devices: list[Json]
    fault: str | None  # why it refuses every command, in words
    out_of_service: bool
    settings_at_fault: bool  # whether that is why it is out of service
    stacks_left: Json | None  # what is known of the stacks, while the round cannot be worked out


class TableView:
    """A table at one moment. It never changes, so it is read without the table's lock and worked out only if asked."""

    def __init__(
        self,
        config: TableConfig,
        setup: TableSetup,
        state: TableState,
        outstanding: Json,
        health: TableHealth,
        currency: str,
    ) -> None:
        current = as_held(state.round) if state.outstanding.restore.round else state.round
        self.round = current
        self.changed_ms = now_ms()
        self._config = config
        self._setup = setup
        self._outstanding = state.outstanding
        self._is_closed = health.settings_at_fault
        self._currency = currency
        self._table = {
            "table": config.id,
            "game": current.game.name,
            "title": "Not yet opened" if health.settings_at_fault and not state.seq else current.game.title,
            "round": current.number,
            "seq": state.seq,
            "version": next(_versions),
            "mode": current.terms["mode"],
            "status": current.arrangements.status,
            "on_duty": current.arrangements.on_duty,
            "call": current.arrangements.call,
            "players": current.arrangements.players,
            "dealt_in": sorted(current.game.dealt_in(current.state)),
            "dealt_to": dict(current.dealt_to),
            "last_round": state.last_round,
            **health._asdict(),
            **outstanding,
        }

    def for_role(self, role: str, name: str | None = None) -> Json:
        """Gives the view for somebody of this role. With no `name`, a dealer is taken to be the one on duty."""
        allowed, allowed_supervised = self._commands_for(role, name)
        return {
            **self._table,
            **self.play,
            "allowed": allowed,
            "allowed_supervised": allowed_supervised,
            "needs_preview": self._adjustment_commands,
            "approval": self.approval,
            "now_ms": now_ms(),
            "next_limits": self.next_limits,
        }

    def work_out(self) -> None:
        """Builds the view now, to raise here whatever would otherwise fail on every screen that asks."""
        _ = self.play, self._dealer_commands, self._supervisor_commands

    @cached_property
    def play(self) -> View:
        """The game's own view."""
        play = self.round.game.view(self.round.state)
        doubts = self._outstanding.restore
        if doubts.round or doubts.paid_seats:
            unpaid = {seat: amount for seat, amount in play["to_pay"].items() if int(seat) not in doubts.paid_seats}
            play = with_own(play, {"to_pay": {} if doubts.round else unpaid})
        if not play["undo"]:
            return play
        return with_own(play, {"undo": in_currency(play["undo"], self._currency)})

    @cached_property
    def next_limits(self) -> Json | None:
        """The limits that a supervisor has set while this round was in play, if any."""
        arrangements = self.round.arrangements
        if not arrangements.limits or self._setup.game.name != self.round.game.name:
            return None
        coming: Json | None = self._setup.terms(arrangements)["rules"].get("limits")
        return None if coming == self.round.terms["rules"].get("limits") else coming

    @cached_property
    def unapproved(self) -> dict[str, Money]:
        """The payouts that wait for approval, by seat."""
        if self._outstanding.restore.round:
            return {}
        for_money = self.round.game.for_money(self.round.state)
        threshold = self._outstanding.threshold(self._config.approval_threshold(for_money))
        return unapproved_payouts(self.round, self.play, threshold, self._outstanding.rulings)

    @cached_property
    def approval(self) -> Json | None:
        """The seats that wait for approval, and whose rulings have led to that."""
        if not self.unapproved:
            return None
        rulings = self._outstanding.rulings
        approval: Json = {"seats": sorted(map(int, self.unapproved))}
        if rulings.uncounted(self.round, self.play).sum:
            approval["ruled_by"] = sorted(rulings.people)
        return approval

    def _commands_for(self, role: str, name: str | None) -> tuple[list[str], list[str]]:
        """Gives the commands that somebody may give alone, and those that they may give with a supervisor."""
        if self._is_closed:
            return [], []
        if name is not None and is_watching(self.round, role, name):
            return [kind for kind in self._dealer_commands if kind in OPEN_TO_ANY_DEALER], []
        if role == "dealer":
            supervised = [kind for kind in self._supervisor_commands if kind not in self._dealer_commands]
            return self._dealer_commands, supervised
        if role == "supervisor":
            return self._supervisor_commands, []
        return [], []

    @cached_property
    def _dealer_commands(self) -> list[str]:
        return allowed_commands(self.round, self._outstanding, supervised=False, payout_waits=bool(self.unapproved))

    @cached_property
    def _supervisor_commands(self) -> list[str]:
        return allowed_commands(self.round, self._outstanding, supervised=True, payout_waits=bool(self.unapproved))

    @cached_property
    def _adjustment_commands(self) -> list[str]:
        return [kind for kind in self._supervisor_commands if is_adjustment(self.round, kind)]

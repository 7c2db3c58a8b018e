"""All that a table remembers between commands. Every part of it is read back from the ledger at a start."""

from collections.abc import Sequence
from contextlib import suppress
from types import MappingProxyType
from typing import NamedTuple

from msgspec.structs import replace

from service.games.game import Event, Json
from service.games.money import Money
from service.ledger.adjustments import Adjustment, open_adjustments
from service.ledger.closed import closed_round
from service.ledger.entry import Entry
from service.ledger.events.rounds import RoundClosed, RoundCorrected, RoundOpened
from service.ledger.events.table import PayoutWithheld, RulingCounted
from service.ledger.ledger import Ledger
from service.tables.allowance import Allowance
from service.tables.debtors import Arrivals, arrivals_before, arrivals_in
from service.tables.finished_rounds import summary
from service.tables.large_payouts import unapproved_payouts
from service.tables.outstanding import Outstanding
from service.tables.restore_doubts import RestoreDoubts
from service.tables.rounds import Round, first_round, replay, round_in_play, split_at_set_aside
from service.tables.setup import TableSetup


class RebuiltRound(NamedTuple):
    """A round, and the entries from which it was rebuilt."""

    round: Round
    entries: list[Entry]

    @classmethod
    def of(cls, entries: list[Entry]) -> "RebuiltRound":
        return cls(replay(entries), entries)


class TableState(NamedTuple):
    """A table as its latest entry left it."""

    round: Round
    seq: int  # of that entry
    outstanding: Outstanding
    last_round: Json | None = None  # the result of the round before, without its cards
    arrivals: Arrivals = MappingProxyType({})  # before earlier rounds

    @classmethod
    def load(cls, ledger: Ledger, table: str, setup: TableSetup, replayed: RebuiltRound | None = None) -> "TableState":
        """Replays the table's round, unless that is given. Opens its first round if it has none."""
        if replayed is None:
            entries = round_in_play(ledger, table)
            if not entries:
                _, opening = first_round(setup)
                entries = ledger.append(table, opening)
            replayed = RebuiltRound.of(entries)
        current = replayed.round
        doubts = RestoreDoubts.before_round(ledger, table, current.number)
        outstanding = Outstanding(open_adjustments(ledger, table), restore=doubts)
        for entry in replayed.entries:
            outstanding = outstanding.after(entry)
        set_aside, standing = split_at_set_aside(replayed.entries)
        last_round = None
        if not set_aside and (last := closed_round(ledger, table, current.number - 1)):  # it may be what was at fault
            last_round = summary(last.number, last.mode, last.record)
        arrivals = arrivals_before(ledger, table, replay(standing[:1]))
        return cls(current, ledger.chain_latest(table)[0].seq, outstanding, last_round, arrivals)

    @classmethod
    def blank(cls, ledger: Ledger, table: str, setup: TableSetup) -> "TableState":
        """Gives an empty round under the right number, for a table whose round cannot be worked out."""
        current, _ = first_round(setup)
        if openings := ledger.chain_latest(table, RoundOpened.type):
            current = replace(current, number=openings[0].round or 1)
        latest = ledger.chain_latest(table)
        outstanding = Outstanding(is_unplayable=True, is_unreadable=True)
        with suppress(LookupError, TypeError, ValueError):
            doubts = RestoreDoubts.before_round(ledger, table, current.number + 1)
            outstanding = Outstanding(open_adjustments(ledger, table), restore=doubts, is_unplayable=True)
        return cls(current, latest[0].seq if latest else 0, outstanding)

    def after(self, following: Round, entries: Sequence[Entry], reopened: Sequence[Adjustment] = ()) -> "TableState":
        """Gives the state once these entries, which lead to the round `following`, have been stored."""
        outstanding = self.outstanding
        last_round = self.last_round
        last_number = following.number - 1
        for entry in entries:
            outstanding = outstanding.after(entry, reopened)
            if entry.round == last_number and entry.type == RoundClosed.type:
                closed = entry.read(RoundClosed)
                last_round = summary(last_number, closed.mode, closed.record)
            elif entry.round == last_number and entry.type == RoundCorrected.type and last_round:
                last_round = summary(last_number, last_round["mode"], entry.read(RoundCorrected).record)
        arrivals = self.arrivals
        if following.number != self.round.number:
            arrivals = {**arrivals, **arrivals_in(self.round)}
        return TableState(following, entries[-1].seq, outstanding, last_round, arrivals)

    def threshold_events(self, configured: Money | None, allowance: Allowance, now_ms: int) -> list[Event]:
        """Gives the events that must go on record in the same write that makes the round's results known.

        A ruling is counted if the allowance covers it. The threshold is recorded when a payout first waits, so that no
        change of setting can free that payout.
        """
        current = self.round
        rulings = self.outstanding.rulings
        threshold = self.outstanding.threshold(configured)
        if not rulings.before and (threshold is None or not _is_ready_to_pay(current)):
            return []  # most writes, which need not build the view

        events: list[Event] = []
        view = current.game.view(current.state)
        charge = rulings.uncounted(current, view)
        if charge.sum and allowance.covers(charge, threshold, now_ms):
            counted = RulingCounted(sorted(charge.people), charge.sum, charge.mode, charge.for_money)
            events.append(counted)
            rulings = rulings.with_counted(counted)
        if self.outstanding.withheld_above is None and unapproved_payouts(current, view, threshold, rulings):
            events.append(PayoutWithheld(threshold))
        return events


def _is_ready_to_pay(current: Round) -> bool:
    """Whether the game would now take any command that pays a player."""
    return any(current.game.check(current.state, kind, True) is None for kind in current.game.paying)

"""All that a table keeps in mind between commands. Every part of it is read back from the ledger at a start."""

from collections.abc import Sequence
from typing import NamedTuple

from service.games.game import Event, Json, Untyped
from service.games.money import Money
from service.ledger.adjustments import open_adjustments
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED, ROUND_OPENED, closed_round
from service.ledger.entry import Entry
from service.ledger.events.table import PayoutWithheld
from service.ledger.ledger import Ledger
from service.tables.adjustments.outstanding import Outstanding
from service.tables.allowance import Allowance
from service.tables.finished_rounds import summary
from service.tables.gate import unapproved_payouts
from service.tables.rounds import Round, first_round, replay, round_in_play
from service.tables.rulings import counted_event
from service.tables.setup import TableSetup


class ReplayedRound(NamedTuple):
    round: Round
    entries: list[Entry]

    @classmethod
    def of(cls, entries: list[Entry]) -> "ReplayedRound":
        return cls(replay(entries), entries)


class TableState(NamedTuple):
    round: Round
    seq: int
    outstanding: Outstanding
    last_round: Json | None = None

    @classmethod
    def load(cls, ledger: Ledger, table: str, setup: TableSetup, in_play: ReplayedRound | None = None) -> "TableState":
        """Replays the table's round unless that is given, and opens its first if it has none."""
        current, entries = in_play or ReplayedRound.of(
            round_in_play(ledger, table) or ledger.append(table, first_round(setup)[1])
        )
        last = closed_round(ledger, table, current.number - 1)
        outstanding = Outstanding(ledger.epoch, open_adjustments(ledger, table))
        standing = cls(current, 0, outstanding, summary(last.number, last.record) if last else None)
        return standing.after(current, entries)._replace(seq=ledger.chain_latest(table)[0].seq)

    @classmethod
    def blank(cls, ledger: Ledger, table: str, setup: TableSetup) -> "TableState":
        """For a table whose round cannot be worked out."""
        opened, last = (ledger.chain_latest(table, kind) for kind in (ROUND_OPENED, None))
        current = first_round(setup)[0]._replace(number=opened[0].round or 1 if opened else 1)
        return cls(current, last[0].seq if last else 0, Outstanding(ledger.epoch))

    def after(self, following: Round, entries: Sequence[Entry]) -> "TableState":
        _, _, outstanding, last_round = self
        for entry in entries:
            outstanding = outstanding.after(entry)
            if entry.type in (ROUND_CLOSED, ROUND_CORRECTED) and entry.round == following.number - 1:
                last_round = summary(following.number - 1, entry.data["record"])
        return TableState(following, entries[-1].seq, outstanding, last_round)

    def threshold_events(self, configured: Money | None, allowance: Allowance, now_ms: int) -> list[Event]:
        """The events that must go on record once the round's results are known, in the same write.

        A ruling is counted if the allowance covers it. The threshold is recorded when a payout first waits, so that no
        change of setting can release it.
        """
        current, outstanding = self.round, self.outstanding
        game, rulings, above = current.game, outstanding.rulings, outstanding.threshold(configured)
        if not rulings.before and (above is None or all(game.check(current.state, kind, True) for kind in game.paying)):
            return []  # most writes, which need not build the view
        view, events = game.view(current.state), []
        movement = rulings.uncounted(current, view)
        if movement.sum and allowance.covers(movement, above, now_ms):
            events.append(counted_event(movement))
            rulings = rulings._replace(counted=rulings.counted + movement.sum)
        if outstanding.withheld_above is None and unapproved_payouts(current, view, above, rulings):
            events.append(Untyped(PayoutWithheld.type, {"above": above}))
        return events
